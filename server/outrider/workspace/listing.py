"""What a walk found."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from outrider.workspace.ignoring import OWN_IGNORE_FILE
from outrider.workspace.stamps import Stamp

RULE_FILES = (".gitignore", OWN_IGNORE_FILE)


@dataclass
class Listing:
    """Paths are relative to the root, with forward slashes.

    A folder's path ends with a slash, and the root's is empty.
    """

    root: Path
    top: Path | None = None
    """The top folder of the repository that holds the root."""
    files: dict[str, Stamp] = field(default_factory=dict)
    folders: dict[str, Stamp | None] = field(default_factory=dict)
    """No stamp is kept for one so fresh that another change might leave its stamp the same."""
    secrets: set[str] = field(default_factory=set)
    ignored: set[str] = field(default_factory=set)
    """The files and folders at which the walk stopped."""
    repositories: set[str] = field(default_factory=set)
    """The folders below the root that hold a `.git`."""
    rules: dict[Path, Stamp | None] = field(default_factory=dict)
    """The files that say what is ignored, inside the root and outside it."""
    tracked: dict[str, tuple[Path, frozenset[str]]] = field(default_factory=dict)
    """For the root and each repository in it: git's top folder, and the names that it tracks."""
    missing: set[str] = field(default_factory=set)
    """What git tracks, but is not on the disk."""


class Parts:
    """Some files and folders of a tree, each named without a final slash, and all below them."""

    def __init__(self, paths: Collection[str]) -> None:
        self.paths = frozenset(paths)
        self.above = {folder for path in paths for folder in folders_above(path)}

    def __contains__(self, path: str) -> bool:
        return path.rstrip("/") in self.paths or any(
            folder[:-1] in self.paths for folder in folders_above(path)
        )


def as_folder(path: str) -> str:
    return path and f"{path}/"


def folder_of(path: str) -> str:
    """The folder that holds a file or folder."""
    return path[: path.rfind("/", 0, -1) + 1]


def folders_above(path: str) -> Iterator[str]:
    """The folders that hold a file or folder, innermost first."""
    while path:
        yield (path := folder_of(path))
