"""Files and lines as people and their tools write them, on this machine or on another."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path, PureWindowsPath

from outrider.base.errors import OutriderError
from outrider.index.model import Symbol
from outrider.index.search.roles import FOLDER_FILES
from outrider.workspace.files import Workspace
from outrider.workspace.omissions import Omission
from outrider.workspace.text import Unreadable

MAX_CHOICES = 12


class Ambiguous(OutriderError):
    def __init__(self, problem: str, rows: list[str], symbols: Sequence[Symbol] = ()) -> None:
        self.symbols = symbols
        more = [f"and {len(rows) - MAX_CHOICES} more"] if len(rows) > MAX_CHOICES else []
        lead = f"{problem}. Give one of these places:"
        super().__init__("\n  ".join([lead, *rows[:MAX_CHOICES], *more]))


def as_place(written: str) -> tuple[str, int, str | None] | None:
    """The file, the line and any name after it, as grep, a compiler or a traceback gives them."""
    forms = (
        r"(?P<file>.+?):(?P<line>\d{1,9})(?:-\d+|:\d+|:(?P<name>\D.*))?:?",
        r"(?P<file>.+?)#L(?P<line>\d{1,9})(?:-L?\d+)?",
        r"(?P<file>.+?\.\w+)\((?P<line>\d{1,9})(?:, ?\d+)?\):?",
        r'(?:File )?"(?P<file>.+?)", line (?P<line>\d{1,9})(?:, in .*)?',
    )
    for form in forms:
        if place := re.fullmatch(form, written):
            return place["file"], int(place["line"]), place.groupdict().get("name")
    return None


def path_of(workspace: Workspace, name: str) -> str:
    """The file that is named by its path, by an ending that only it has, or by a copy elsewhere.

    A folder is named by the file that stands for it.
    """
    paths = workspace.paths()
    if name in paths:
        return workspace.find(name)
    name = name.replace("\\", "/").removeprefix("./").rstrip("/") or name
    if not PureWindowsPath(name).root:
        found = ending_in(paths, name) or _in_folder(paths, name)
    else:
        # A bare file name is too little to tell that a file elsewhere is a copy of one here.
        copies = [path for path in copied_to(paths, name) if "/" in _as_installed(path)]
        found = [] if _is_here(workspace, name) else copies
    if len(found) > 1:
        raise Ambiguous(f"{name} could be any of {len(found)} files", found)
    return workspace.find(found[0] if found else name)


def unread_among(workspace: Workspace, names: list[str], files: list[Path]) -> tuple[Omission, ...]:
    """Why some attached files are not read, and those of some names that are a file or a folder.

    A line or a symbol may follow a name.
    """
    paths = (name.partition(":")[0].replace("\\", "/").removeprefix("./") for name in names)
    meant = ((ending_in(workspace.paths(), path) or [path])[0] for path in paths if path)
    found = *map(workspace.why_unread, meant), *(_why_unattached(workspace, at) for at in files)
    return tuple(filter(None, dict.fromkeys(found)))


def ending_in(paths: list[str], name: str) -> list[str]:
    """The path that is the name, or else those that end in it."""
    return [name] if name in paths else [path for path in paths if path.endswith(f"/{name}")]


def copied_to(paths: list[str], name: str) -> list[str]:
    """The paths that a longer name ends in, as that of an installed copy does. The longest win."""
    found = [path for path in paths if name.endswith(f"/{_as_installed(path)}")]
    longest = max((len(_as_installed(path)) for path in found), default=0)
    found = [path for path in found if len(_as_installed(path)) == longest]
    return [path for path in found if name.endswith(f"/{path}")][:1] or found


def _why_unattached(workspace: Workspace, file: Path) -> Omission | None:
    try:
        workspace.read(workspace.find(str(file)))
    except Unreadable as error:
        path = workspace.path(file)
        known = workspace.why_unread(path) if path else None
        return known or Omission(path or file.name, "unreadable", error.reason)
    return None


def _as_installed(path: str) -> str:
    return f"/{path}".rpartition("/src/")[2].removeprefix("/")


def _is_here(workspace: Workspace, name: str) -> bool:
    try:
        return workspace.find(name) in workspace
    except Unreadable:
        return False


def _in_folder(paths: list[str], folder: str) -> list[str]:
    inside = [path for path in paths if path.startswith(f"{folder}/")]
    face = rf"{re.escape(folder)}/(?:{'|'.join(FOLDER_FILES)})\.\w+"
    return [path for path in inside if re.fullmatch(face, path)][:1] or inside
