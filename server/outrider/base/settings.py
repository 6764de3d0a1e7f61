"""Settings and their sources: the config file, the environment, the editor, flags."""

from __future__ import annotations

import json
import os
import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, SecretStr, ValidationError

from outrider.base.errors import OutriderError, invalid_fields
from outrider.base.folders import config_file

# A repository can carry editor settings, so the editor may set only what is harmless.
EDITOR_SETTINGS = frozenset({"verbose", "navigation"})
NONE = "none"
"""Clears what weaker sources set. With no model there is none for children either."""
_CLEARED = {
    "model": ["model", "child_model"],
    "child_model": ["child_model"],
    "base_url": ["base_url"],
}


def _listed(value: object) -> object:
    return json.loads(value) if isinstance(value, str) and value.lstrip().startswith("[") else value


Strings = Annotated[tuple[str, ...], BeforeValidator(_listed)]
"""In the environment, a JSON list."""


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    model: str | None = None
    child_model: str | None = None
    base_url: str | None = Field(None, pattern=r"^(https?://[^\s/]+\S*|none)$")
    api_key: SecretStr | None = None
    max_parallel: int = Field(4, ge=1)
    max_prompts: int = Field(16, ge=1)
    max_depth: int = Field(1, ge=0)
    max_child_requests: int = Field(25, ge=1)
    max_report_bytes: int = Field(16_000, ge=1_000)
    max_run_tokens: int = Field(2_000_000, ge=1)
    max_run_cost: float = Field(5.0, gt=0)
    max_editor_requests: int = Field(30, ge=1)
    context_window: int | None = Field(None, ge=2_048)
    allow_data_collection: bool = False
    max_output_tokens: int | None = Field(None, ge=1)
    stall_seconds: float = Field(300, gt=0)
    trace_url: str | None = Field(None, pattern=r"^https?://\S+$")
    trace_content: bool = False
    mode: Literal["default", "edit", "plan", "bypass"] = "default"
    allow: Strings = ()
    deny: Strings = ()
    sandbox: Literal["bubblewrap", "apptainer", "ssh", "docker", "modal", "daytona", "local"] = (
        "bubblewrap"
    )
    sandbox_target: str | None = None
    sandbox_mounts: Strings = ()
    dependencies: bool = False
    verbose: bool = False
    navigation: bool = False

    @property
    def main_model(self) -> str | None:
        """Where only one of the two models is named, it serves for both."""
        return self.model or self.child_model

    @property
    def children_model(self) -> str | None:
        return self.child_model or self.model

    def shown(self) -> dict[str, str]:
        """Each value as text, without the key or any credentials in the URL."""
        values = {name: "none" if value in (None, ()) else str(value) for name, value in self}
        hidden = re.compile(r"(?<=//).*(?=@)|(?<=\?).*")
        return values | {
            name: hidden.sub("***", values[name]) for name in ("base_url", "trace_url")
        }


@dataclass(frozen=True)
class Source:
    name: str
    values: Mapping[str, object]


def sources(
    flags: Mapping[str, object], editor: Mapping[str, object] | None = None
) -> list[Source]:
    """What each source sets, weakest first."""
    environment = {
        name: os.environ.get(f"OUTRIDER_{name.upper()}") for name in Settings.model_fields
    }
    return [
        Source(str(config_file()), _config()),
        Source("the environment", {name: value for name, value in environment.items() if value}),
        Source("the editor", {k: v for k, v in (editor or {}).items() if k in EDITOR_SETTINGS}),
        Source("a flag", {name: value for name, value in flags.items() if value is not None}),
    ]


def merge(layers: list[Source]) -> Settings:
    merged: dict[str, object] = {}
    denied: list[str] = []  # no source can lift another's rule
    for layer in layers:
        try:
            denied += Settings.model_validate(layer.values).deny
        except ValidationError as error:
            raise OutriderError(f"Bad setting in {layer.name}: {invalid_fields(error)}") from None
        merged |= layer.values
        for name, cleared in _CLEARED.items():
            if layer.values.get(name) == NONE:
                merged |= dict.fromkeys(cleared)
    return Settings.model_validate(merged | {"deny": denied})


def _config() -> dict[str, object]:
    try:
        return tomllib.loads(config_file().read_text(encoding="utf-8-sig"))
    except FileNotFoundError:
        return {}
    except (OSError, ValueError) as error:
        raise OutriderError(f"Cannot read {config_file()} as UTF-8 TOML: {error}") from None
