"""Personas: Markdown files whose YAML front matter says what an agent is for and may use."""

from __future__ import annotations

import re
from functools import lru_cache
from importlib import resources
from importlib.resources.abc import Traversable
from typing import Literal

import yaml
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from outrider.base.errors import OutriderError, invalid_fields
from outrider.base.folders import personas_folder
from outrider.base.printable import one_line

ToolName = Literal["read", "glob", "grep", "lsp", "agent"]
DEFAULT_MAIN, DEFAULT_CHILD = "guide", "explore"
_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(.*?)^---[ \t]*$(.*)", re.DOTALL | re.MULTILINE)


class Persona(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    description: str = Field(min_length=1)
    subagent: bool = False
    tools: list[ToolName]
    instructions: str = Field(min_length=1)
    """The file's body."""


class Catalogue:
    """The built-in personas, then the user's own, by file name. A file is read when it is used."""

    def __init__(self) -> None:
        folders = [resources.files("outrider_personas") / "", personas_folder()]
        self._files = {
            file.name.removesuffix(".md"): file
            for folder in folders
            if folder.is_dir()
            for file in sorted(folder.iterdir(), key=lambda file: file.name)
            if file.name.endswith(".md") and not file.name.startswith(".")
        }

    def main(self, name: str | None) -> Persona:
        return self._choose(name or DEFAULT_MAIN, subagent=False)

    def child(self, name: str) -> Persona:
        return self._choose(name, subagent=True)

    def choices(self, *, subagent: bool) -> dict[str, Persona]:
        return {name: p for name, p in self.load()[0].items() if p.subagent == subagent}

    def load(self) -> tuple[dict[str, Persona], list[str]]:
        """The good personas, and what is wrong with the others."""
        personas, problems = {}, []
        for name, file in self._files.items():
            try:
                personas[name] = _read(file)
            except OutriderError as error:
                problems.append(str(error))
        return personas, problems

    def _choose(self, name: str, *, subagent: bool) -> Persona:
        if name not in self._files:
            problem = f"There is no agent named {one_line(name)!r}"
        elif (persona := _read(self._files[name])).subagent == subagent:
            return persona
        elif subagent:
            problem = f"{name!r} is a main agent, and cannot be a child"
        else:
            problem = f"{name!r} is a subagent, and cannot be the main agent"
        raise OutriderError(
            f"{problem}. Choose from: {', '.join(self.choices(subagent=subagent))}."
        )


def _read(file: Traversable) -> Persona:
    try:
        parts = _FRONT_MATTER.fullmatch(file.read_text(encoding="utf-8-sig"))
        fields = parts and _yaml(parts[1])
        if parts and isinstance(fields, dict):
            return Persona.model_validate({**fields, "instructions": parts[2].strip()})
        problem = "it must start with `description` and `tools` between two lines of ---"
    except ValidationError as error:
        problem = invalid_fields(error)
    except (OSError, ValueError, RecursionError, yaml.YAMLError) as error:
        problem = one_line(str(error), 300)
    raise OutriderError(f"Bad persona file {file}: {problem}")


@lru_cache
def _yaml(front_matter: str) -> object:
    return yaml.safe_load(front_matter)
