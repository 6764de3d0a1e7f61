"""Settings and their sources: the config file, the environment, the editor, flags."""

from __future__ import annotations

import contextlib
import json
import math
import os
import re
import tomllib
from collections.abc import Mapping
from typing import Annotated, Literal

from msgspec import Meta, Struct
from msgspec.structs import asdict

from outrider.base.errors import OutriderError
from outrider.base.fields import Invalid, checked, fields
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
_BOOLEANS = {
    **dict.fromkeys(["yes", "y", "on", "t"], "true"),
    **dict.fromkeys(["no", "n", "off", "f"], "false"),
}

Count = Annotated[int, Meta(ge=1)]
Amount = Annotated[float, Meta(gt=0)]
_ADDRESS = "an address that starts with http:// or https://"
Url = Annotated[str, Meta(pattern=r"^https?://\S+\Z", description=_ADDRESS)]
BaseUrl = Annotated[str, Meta(pattern=r"^(https?://[^\s/]+\S*|none)\Z", description=_ADDRESS)]
Strings = tuple[str, ...]
"""In the environment, a JSON list."""


class Settings(Struct, frozen=True):
    model: str | None = None
    child_model: str | None = None
    base_url: BaseUrl | None = None
    api_key: str | None = None
    max_parallel: Count = 4
    max_prompts: Count = 16
    max_depth: Annotated[int, Meta(ge=0)] = 1
    max_child_requests: Count = 25
    max_report_bytes: Annotated[int, Meta(ge=1_000)] = 16_000
    max_run_tokens: Count = 2_000_000
    max_run_cost: Amount = 5.0
    max_editor_requests: Count = 30
    context_window: Annotated[int, Meta(ge=2_048)] | None = None
    allow_data_collection: bool = False
    max_output_tokens: Count | None = None
    stall_seconds: Amount = 300
    trace_url: Url | None = None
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

    def __post_init__(self) -> None:
        if endless := [name for name, value in asdict(self).items() if value == math.inf]:
            raise Invalid(f"{endless[0]}: Expected a finite number")

    def __repr__(self) -> str:
        return f"Settings({self.shown()})"

    def __rich_repr__(self) -> list[tuple[str, str]]:
        return list(self.shown().items())

    @property
    def main_model(self) -> str | None:
        """Where only one of the two models is named, it serves for both."""
        return self.model or self.child_model

    @property
    def children_model(self) -> str | None:
        return self.child_model or self.model

    def shown(self) -> dict[str, str]:
        """Each value as text, without the key or any credentials in the URL."""
        given = asdict(self) | {"api_key": self.api_key and "*" * 10}
        values = {name: "none" if at in (None, ()) else str(at) for name, at in given.items()}
        hidden = re.compile(r"(?<=//).*(?=@)|(?<=\?).*")
        return values | {
            name: hidden.sub("***", values[name]) for name in ("base_url", "trace_url")
        }


class Source(Struct, frozen=True):
    name: str
    values: Mapping[str, object]


def sources(
    flags: Mapping[str, object], editor: Mapping[str, object] | None = None
) -> list[Source]:
    """What each source sets, weakest first."""
    environment = {
        name: os.environ.get(f"OUTRIDER_{name.upper()}") for name in Settings.__struct_fields__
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
            denied += _read(layer.values).deny
        except Invalid as error:
            raise OutriderError(f"Bad setting in {layer.name}: {error}") from None
        merged |= layer.values
        for name, cleared in _CLEARED.items():
            if layer.values.get(name) == NONE:
                merged |= dict.fromkeys(cleared)
    return _read(merged | {"deny": denied})


def _read(values: Mapping[str, object]) -> Settings:
    return checked(
        Settings, {name: _spelled(name, at) for name, at in values.items()}, strict=False
    )


def _spelled(name: str, value: object) -> object:
    """Reads the spellings of lists, booleans and numbers that msgspec does not know."""
    if not (isinstance(value, str) and (field := fields(Settings).get(name))):
        return value
    text = value.strip()
    if field.type is bool:
        return _BOOLEANS.get(text.lower(), text)
    if field.type == Strings and text.startswith("["):
        try:
            return json.loads(text)
        except ValueError as error:
            raise Invalid(f"{name}: Expected a JSON list ({error})") from None
    if field.type != str | None and not isinstance(field.default, str | tuple):
        with contextlib.suppress(ValueError):
            return float(text)  # msgspec makes an integer of one that is whole
    return value


def _config() -> dict[str, object]:
    try:
        return tomllib.loads(config_file().read_text(encoding="utf-8-sig"))
    except FileNotFoundError:
        return {}
    except (OSError, ValueError) as error:
        raise OutriderError(f"Cannot read {config_file()} as UTF-8 TOML: {error}") from None
