"""The workspace: its folders, the files in them that may be read, and unsaved buffers."""

from __future__ import annotations

import os
import re
import threading
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from outrider.base.errors import OutriderError
from outrider.workspace.secrets import is_secret
from outrider.workspace.spelling import behind_link, is_foreign, is_ordinary, real, slashed
from outrider.workspace.text import Text, Unreadable, load
from outrider.workspace.walk import Stamp, walk, would_list

if TYPE_CHECKING:
    from outrider.workspace.installed import Installed


class Workspace:
    """Safe to use from any thread. Methods that touch the disk block, except the buffer ones.

    A *path* is relative to the folder, with forward slashes. With several folders it starts with
    the folder's name. A *file* is an absolute `Path`.
    """

    def __init__(self, folders: Sequence[Path], *, dependencies: bool = False) -> None:
        for folder in folders:
            if not folder.is_dir():
                raise OutriderError(f"{folder} is not a folder. Name the project's root folder.")
        self._opened = {real(at): real(at) if ".." in at.parts else at.absolute() for at in folders}
        """Each folder as the user spells it, which may be through a link or a mapped drive."""
        self.folders = _prefixes(list(self._opened))
        self._roots = {
            f"{self.path(folder)}/".replace("/./", "/").removeprefix("./"): folder
            for folder in sorted(self._opened, key=lambda folder: -len(folder.parts))
        }
        """Each is walked by itself, innermost first, since an outer folder may ignore an inner."""
        self.installed: Installed | None = None
        """A dependency's path is absolute when its environment is outside the folders."""
        if dependencies:
            from outrider.workspace import installed

            self.installed = installed.Installed(self.folders.values())
        self.subfolders: frozenset[Path] = frozenset()
        self.secrets: list[str] = []
        self._disk: dict[str, Stamp] | None = None
        self._buffers: dict[str, str] = {}
        self._assumed: set[str | None] = set()
        self._unsaved: dict[str, bool] = {}
        self._listeners: list[Callable[[set[str]], None]] = []
        self._walking = threading.RLock()

    def __contains__(self, path: str) -> bool:
        if path in self._listing() or self.is_installed(path):
            return True
        if path not in self._buffers:
            return False
        unsaved = self._unsaved
        if path not in unsaved:
            unsaved[path] = self._would_list(self.file(path))
        return unsaved[path]

    def may_create(self, path: str) -> bool:
        """Whether nothing is there, and the rules would allow a file that was."""
        file = self.file(path)
        free = self.path(file) == path and path not in self and not os.path.lexists(file)
        return free and self._would_list(file)

    def is_installed(self, path: str) -> bool:
        """Whether it is a file of a dependency that may be read."""
        try:
            return self.installed is not None and self.installed.allows(self.file(path))
        except Unreadable:
            return False

    def package(self, path: str) -> str | None:
        """For a file of a dependency, its name and version."""
        return (
            self.installed.package(self.file(path))
            if self.installed and self.is_installed(path)
            else None
        )

    @property
    def projects(self) -> list[str]:
        """Each folder's name without a version, which is what its project is likely called."""
        names = (re.split(r"[-_]v?\d", folder.name)[0] for folder in self.folders.values())
        return list(filter(None, names))

    def paths(self) -> list[str]:
        """Every path that the rules allow, sorted. Some may prove binary or too large to read."""
        new = [path for path in list(self._buffers) if path in self and not self.is_installed(path)]
        return sorted({*self._listing(), *new})

    def stamp(self, path: str) -> Stamp | None:
        """Changes when the file on disk does. None while a buffer stands in for it."""
        return None if path in self._buffers else self._listing().get(path)

    def read(self, path: str) -> Text:
        """The text at a path, or `Unreadable`. Use `find` first on a name from a user or model."""
        if path not in self:
            raise Unreadable(path, "no such file in the workspace, or an ignore rule covers it")
        if (buffer := self._buffers.get(path)) is not None:
            return Text.of(path, buffer)
        file = self.file(path)
        if behind_link(str(file)):
            raise Unreadable(path, "it has become a link")
        return load(path, file)

    def find(self, name: str) -> str:
        """The path that a relative or absolute name leads to, after links. It may not exist."""
        try:
            file = Path(name)
            file = file if file.is_absolute() else self.file(slashed(name).removeprefix("./"))
            path = self.path(file)
        except (ValueError, OSError):
            raise Unreadable(name, "not a valid path") from None
        if not is_ordinary(file):
            raise Unreadable(name, "Windows gives such a name a special meaning")
        if path is None:
            raise Unreadable(name, "it is outside the workspace")
        if is_secret(path):
            raise Unreadable(name, "files like it hold secrets, and are never read")
        return path

    def file(self, path: str) -> Path:
        if self.installed and Path(path).is_absolute():
            return Path(path)
        for prefix, folder in self.folders.items():
            if f"{path}/".startswith(prefix):
                return folder / path[len(prefix) :]
        raise Unreadable(path, f"paths start with one of {', '.join(self.folders)}")

    def path(self, file: Path) -> str | None:
        """None for a file that, after links, is outside the workspace."""
        if not is_ordinary(file) or is_foreign(file, [*self._opened, *self._opened.values()]):
            return None
        file = real(file)
        for prefix, folder in self.folders.items():
            if file.is_relative_to(folder):
                return prefix + file.relative_to(folder).as_posix()
        return file.as_posix() if self.installed and self.installed.covers(file) else None

    def uri(self, path: str) -> str:
        """Under the folder as it was opened: to an editor, another spelling is another file."""
        file = self.file(path)
        if root := self._root_of(file):
            file = self._opened[root] / file.relative_to(root)
        return file.as_uri()

    def assume(self, file: Path, content: str) -> None:
        """A buffer that the editor holds but does not report. It lasts until the file is saved."""
        self.set_buffer(file, content)
        self._assumed.add(self.path(file))

    def buffers(self) -> dict[str, str]:
        """The editor's text by path. No rule has been applied to it, and no key masked."""
        return dict(self._buffers)

    def set_buffer(self, file: Path, content: str) -> None:
        self._assumed.discard(path := self.path(file))
        if path is not None and self._buffers.get(path) != content:
            self._buffers[path] = content
            self._changed({path})

    def close_buffer(self, file: Path) -> None:
        if (path := self.path(file)) is not None and self._buffers.pop(path, None) is not None:
            self._changed({path})

    def subscribe(self, listener: Callable[[set[str]], None]) -> None:
        """Hear, on any thread, of paths that changed, came or went. The listener must be quick."""
        self._listeners.append(listener)

    def refresh(self) -> None:
        """Walk the folders again, and tell the listeners what differs."""
        with self._walking:
            listings = {prefix: walk(folder) for prefix, folder in self._roots.items()}
            now = {
                prefix + path: stamp
                for prefix, listing in listings.items()
                for path, stamp in listing.files.items()
            }
            before, self._disk = self._disk, now
            unsaved, self._unsaved = self._unsaved, {}
            self.secrets = sorted({p + path for p, at in listings.items() for path in at.secrets})
            self.subfolders = frozenset().union(*(at.folders for at in listings.values()))
            if before is not None and before != now:
                differing = {path for path, _ in before.items() ^ now.items()}
                for path in differing & self._assumed:
                    self._buffers.pop(path, None)
                self._changed(differing | set(unsaved))

    def _root_of(self, file: Path) -> Path | None:
        return next((root for root in self._roots.values() if file.is_relative_to(root)), None)

    def _would_list(self, file: Path) -> bool:
        return (root := self._root_of(file)) is not None and would_list(root, file)

    def _listing(self) -> Mapping[str, Stamp]:
        if self._disk is None:
            with self._walking:
                if self._disk is None:
                    self.refresh()
        return self._disk or {}

    def _changed(self, paths: set[str]) -> None:
        for listener in self._listeners:
            listener(paths)


def _prefixes(folders: list[Path]) -> dict[str, Path]:
    """Folders by the prefix of their paths. One inside another is reached through the outer one."""
    outer = [a for a in folders if not any(b in a.parents for b in folders)]
    if len(outer) == 1:
        return {"": outer[0]}
    named: dict[str, Path] = {}
    for number, folder in enumerate(outer, 1):
        name = folder.name or folder.drive.strip("\\:").rpartition("\\")[2]  # as for `D:\`
        named[f"{name}-{number}/" if f"{name}/" in named else f"{name}/"] = folder
    return named
