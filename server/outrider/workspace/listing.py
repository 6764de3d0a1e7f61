"""What a walk found, and whether that still holds."""

from __future__ import annotations

import os
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path

from outrider.workspace.ignoring import OWN_IGNORE_FILE
from outrider.workspace.stamps import Stamp, stamp_at
from outrider.workspace.tracking import tracked

RULE_FILES = (".gitignore", OWN_IGNORE_FILE)


@dataclass
class Listing:
    """Paths are relative to the root, with forward slashes."""

    root: Path
    files: dict[str, Stamp] = field(default_factory=dict)
    folders: dict[Path, Stamp] = field(default_factory=dict)
    secrets: list[str] = field(default_factory=list)
    ignored: set[str] = field(default_factory=set)
    """The files and folders at which the walk stopped. A folder's path ends with a slash."""
    repositories: list[str] = field(default_factory=list)
    """The folders below the root that hold a `.git`. Each path ends with a slash."""
    rules: dict[Path, Stamp | None] = field(default_factory=dict)
    """The ignore files that apply but are not listed."""
    tracked: dict[tuple[Path, Path], frozenset[str]] = field(default_factory=dict)
    """What git tracked, by its top folder and the folder that was asked about."""

    def changed(self) -> list[Path]:
        """The files and folders whose stamps differ now."""
        start = os.path.join(self.root, "")  # noqa: PTH118
        files = (path for path, was in self.files.items() if stamp_at(start + path) != was)
        folders = (folder for folder, was in self.folders.items() if stamp_at(folder) != was)
        return [*folders, *(self.root / path for path in files)]

    def restamp(self, files: Collection[Path]) -> dict[str, Stamp] | None:
        """Record and return the new stamps among these files. None if only a walk can tell."""
        if any(stamp_at(file) != was for file, was in self.rules.items()) or any(
            (now := tracked(*place)) is not was and now != was
            for place, was in self.tracked.items()
        ):
            return None
        stamps = {}
        for file in files:
            if not file.is_relative_to(self.root):
                continue
            path, stamp = file.relative_to(self.root).as_posix(), stamp_at(file)
            if file in self.folders:
                if stamp != self.folders[file]:
                    return None
            elif path not in self.files:
                if bool(stamp) != (
                    path in self.secrets or not self.ignored.isdisjoint([path, f"{path}/"])
                ):
                    return None
            elif stamp != self.files[path]:
                if not stamp or file.name in RULE_FILES or file.is_symlink() or not file.is_file():
                    return None
                stamps[path] = stamp
        self.files |= stamps
        return stamps
