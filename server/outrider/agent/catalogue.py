"""Personas: Markdown files whose YAML front matter says what an agent is for and may use."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import lru_cache, partial
from importlib import resources
from typing import Annotated, Literal

import yaml
from msgspec import Meta, Struct

from outrider.base.errors import OutriderError
from outrider.base.fields import Invalid, checked
from outrider.base.folders import personas_folder
from outrider.base.printable import one_line
from outrider.workspace.files import Workspace
from outrider.workspace.text import Unreadable

ToolName = Literal[
    "read", "glob", "grep", "lsp", "diff", "agent", "sweep",
    "edit", "shell", "todo", "ask", "finding",
]  # fmt: skip
ACTING = frozenset[ToolName]({"edit", "shell"})
MAIN_ONLY = frozenset[ToolName]({"todo", "ask", "finding", "sweep"})
DEFAULT_MAIN, DEFAULT_CHILD = "guide", "explore"
MAX_PERSONA_CHARACTERS, MAX_FRONT_MATTER_CHARACTERS = 20_000, 1_000
MAX_WORKSPACE_PERSONAS = 20
"""Each child's name and description goes into every request of the main agent."""
_MAX_BRACKETS = 20
_NAME = re.compile(r"\w[\w .-]{0,63}")
_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(.*?)^---[ \t]*$(.*)", re.DOTALL | re.MULTILINE)


class Persona(Struct, kw_only=True):
    description: Annotated[str, Meta(min_length=1)]
    subagent: bool = False
    tools: list[ToolName]
    hands_over_to: str | None = None
    """The main agent that carries out its answer, once the user accepts that."""
    instructions: Annotated[str, Meta(min_length=1)]
    """The file's body."""

    def __post_init__(self) -> None:
        self.description = one_line(self.description, MAX_FRONT_MATTER_CHARACTERS)


class Catalogue:
    """Personas by file name: the built-in ones, the user's, then the workspace's. Blocks.

    A workspace may be a stranger's, so its personas can add names but replace none.
    """

    def __init__(self, workspace: Workspace | None = None) -> None:
        self._files: dict[str, Callable[[], Persona]] = {}
        self._left_out: list[str] = []
        if workspace:
            places = {f"{prefix}.outrider/agents" for prefix in workspace.folders}
            for path in workspace.paths():
                if path.endswith(".md") and path.rpartition("/")[0] in places:
                    self._add(workspace, path)
        for folder in (resources.files("outrider_personas"), personas_folder()):
            files = sorted(folder.iterdir(), key=str) if folder.is_dir() else []
            self._files |= {
                _name(file.name): partial(
                    _read, str(file), partial(file.read_text, encoding="utf-8-sig")
                )
                for file in files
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
        personas, problems = {}, list(self._left_out)
        for name, read in self._files.items():
            try:
                personas[name] = read()
            except OutriderError as error:
                problems.append(str(error))
        return personas, problems

    def _add(self, workspace: Workspace, path: str) -> None:
        if not _NAME.fullmatch(_name(path)):
            problem = "its name may have up to 64 letters, digits, spaces, dots and dashes"
        elif len(self._files) >= MAX_WORKSPACE_PERSONAS:
            problem = f"a workspace may have {MAX_WORKSPACE_PERSONAS} personas at most"
        else:
            self._files[_name(path)] = partial(_from_workspace, workspace, path)
            return
        self._left_out.append(f"Bad persona file {one_line(path, 300)}: {problem}")

    def _choose(self, name: str, *, subagent: bool) -> Persona:
        if name not in self._files:
            problem = f"There is no agent named {one_line(name)!r}"
        elif (persona := self._files[name]()).subagent == subagent:
            return persona
        elif subagent:
            problem = f"{name!r} is a main agent, and cannot be a child"
        else:
            problem = f"{name!r} is a subagent, and cannot be the main agent"
        raise OutriderError(
            f"{problem}. Choose from: {', '.join(self.choices(subagent=subagent))}."
        )


def _name(path: str) -> str:
    return path.rpartition("/")[2].removesuffix(".md")


def _from_workspace(workspace: Workspace, path: str) -> Persona:
    persona = _read(path, lambda: workspace.read(path).content)
    if acting := sorted(ACTING & set(persona.tools)):
        raise OutriderError(
            f"Bad persona file {path}: tools: a project's persona cannot have {acting[0]}. "
            f"If you trust it, copy it to {personas_folder()}."
        )
    return persona


def _read(file: str, load: Callable[[], str]) -> Persona:
    try:
        if len(text := load()) > MAX_PERSONA_CHARACTERS:
            raise ValueError(f"it has more than {MAX_PERSONA_CHARACTERS:,} characters")
        parts = _FRONT_MATTER.fullmatch(text)
        fields = parts and _yaml(parts[1])
        if parts and isinstance(fields, dict):
            return checked(Persona, {**fields, "instructions": parts[2].strip()}, strict=False)
        problem = "it must start with `description` and `tools` between two lines of ---"
    except Invalid as error:
        problem = one_line(str(error), 300)
    except (
        OSError,
        Unreadable,
        ValueError,
        OverflowError,
        RecursionError,
        yaml.YAMLError,
    ) as error:
        problem = one_line(str(error), 300)
    raise OutriderError(f"Bad persona file {file}: {problem}")


@lru_cache
def _yaml(front_matter: str) -> object:
    if len(front_matter) > MAX_FRONT_MATTER_CHARACTERS:
        raise ValueError(f"its front matter has over {MAX_FRONT_MATTER_CHARACTERS:,} characters")
    if sum(map(front_matter.count, "[{")) > _MAX_BRACKETS:  # nesting takes quadratic time
        raise ValueError(f"its front matter opens over {_MAX_BRACKETS} brackets")
    # Only strings, lists and maps: with merge keys, a few lines can expand to gigabytes.
    return yaml.load(front_matter, yaml.BaseLoader)
