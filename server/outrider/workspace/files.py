"""The workspace: its folders, the files in them that may be read, and unsaved buffers."""

from __future__ import annotations

import asyncio
import copy
import os
import re
from bisect import insort
from collections.abc import AsyncIterator, Awaitable, Callable, Collection, Mapping, Sequence
from contextlib import asynccontextmanager
from contextvars import ContextVar
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from outrider.base.errors import OutriderError
from outrider.workspace.buffers import Buffers
from outrider.workspace.disk import Disk
from outrider.workspace.ignoring import Rules
from outrider.workspace.omissions import Omission
from outrider.workspace.secrets import is_secret
from outrider.workspace.spelling import behind_link, is_foreign, is_ordinary, real, slashed
from outrider.workspace.stamps import Stamp
from outrider.workspace.text import BINARY, TOO_LARGE, Text, Unreadable, from_bytes, read_bytes
from outrider.workspace.walk import would_list_all

if TYPE_CHECKING:
    from outrider.workspace.installed import Installed
    from outrider.workspace.watching import Watcher

_held: ContextVar[Workspace | None] = ContextVar("held", default=None)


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
        self._is_respelt = any(str(at) != str(opened) for at, opened in self._opened.items())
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
        self.disk = Disk(self._roots, self._disk_changed)
        self.watcher: Watcher | None = None
        self.ask_editor: Callable[[str], Awaitable[None]] | None = None
        """Fetches a named file's buffer, from an editor that does not report its changes."""
        self._buffers = Buffers()
        self._unsaved: dict[str, bool] = {}
        self._listeners: list[Callable[[set[str]], None]] = []

    def __contains__(self, path: str) -> bool:
        if path in self.disk.stamps or self.is_installed(path):
            return True
        if path not in self._buffers:
            return False
        unsaved = self._unsaved
        if path not in unsaved:
            unsaved[path] = bool(self.would_list_all([path]))
        return unsaved[path]

    def may_create(self, path: str) -> bool:
        """Whether nothing is there, and the rules would allow a file that was."""
        file = self.file(path)
        free = self.path(file) == path and path not in self and not os.path.lexists(file)
        return free and bool(self.would_list_all([path]))

    def would_list_all(self, paths: Collection[str]) -> set[str]:
        """Those of the paths that the rules would allow if each were a file."""
        by_root: dict[Path, dict[Path, str]] = {}
        for path in paths:
            if root := self._root_of(file := self.file(path)):
                by_root.setdefault(root, {})[file] = path
        return {at[file] for root, at in by_root.items() for file in would_list_all(root, at)}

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
    def subfolders(self) -> frozenset[Path]:
        return self.disk.folders()

    @property
    def secrets(self) -> list[str]:
        return self.disk.secrets()

    @property
    def repositories(self) -> list[str]:
        """The folders inside ours that hold a `.git`. Each path ends with a slash."""
        return self.disk.repositories()

    @cached_property
    def is_in_git(self) -> bool:
        """Whether a folder was in a git repository when this was first asked."""
        from outrider.workspace.repository import top_of

        return any(map(top_of, self.folders.values()))

    @property
    def projects(self) -> list[str]:
        """Each folder's name without a version, which is what its project is likely called."""
        names = (re.split(r"[-_]v?\d", folder.name)[0] for folder in self.folders.values())
        return list(filter(None, names))

    def paths(self) -> list[str]:
        """Every path that the rules allow, sorted. Some may prove binary or too large to read."""
        paths = self.disk.paths()
        for path in self._new_buffers():
            insort(paths, path)
        return paths

    def stamps(self) -> dict[str, Stamp | None]:
        """The `stamp` of each of `paths`, in no order."""
        stamps: dict[str, Stamp | None] = {**self.disk.stamps}
        return stamps | dict.fromkeys([*stamps.keys() & self.buffers(), *self._new_buffers()])

    def stamp(self, path: str) -> Stamp | None:
        """Changes when the file on disk does. None while a buffer stands in for it."""
        return None if path in self._buffers else self.disk.stamps.get(path)

    def read(self, path: str) -> Text:
        """The text at a path, or `Unreadable`. Use `find` first on a name from a user or model."""
        if (buffer := self._buffers.get(path)) is not None and path in self:
            return Text.of(path, buffer)
        return from_bytes(path, self.read_bytes(path))

    def read_bytes(self, path: str) -> bytes:
        """The file as it is on disk, with no key masked, or `Unreadable`."""
        if path not in self:
            omission = self.why_unread(path)
            raise Unreadable(path, omission.reason if omission else "no such file in the workspace")
        file = self.file(path)
        if behind_link(str(file)):
            raise Unreadable(path, "it has become a link")
        return read_bytes(path, file)

    def why_unread(self, path: str) -> Omission | None:
        """Why a file or folder is not read. None if it is, or if nothing is there."""
        try:
            if path in self:
                self.read(path)
                return None
            file = self.file(path)
        except Unreadable as error:
            if error.reason in (BINARY, TOO_LARGE):
                return Omission(path, "binary" if error.reason == BINARY else "large", error.reason)
            return Omission(path, "unreadable", error.reason) if path in self else None
        root = self._root_of(file)
        if root is None or ".." in file.parts or not os.path.lexists(file):
            return None
        name = file.relative_to(root).as_posix() + "/" * file.is_dir()
        if is_secret(f"{root.name}/{name}"):
            return Omission.secret(path)
        if file != root and (rule := Rules(root).hiding(name)):
            return Omission.ignored(path, rule)
        return None if file.is_dir() else Omission(path, "unreadable", "not an ordinary file")

    def check_read(self, name: str) -> None:
        """Raises `Unreadable`, with the rule or the cause, if something unread has this path."""
        if omission := self.why_unread(slashed(name).removeprefix("./")):
            raise Unreadable(name, omission.reason)

    def omissions(self) -> list[Omission]:
        """The ignored files and folders at which the walk stopped, and the secret files."""
        return self.disk.omissions()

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
        if self._is_respelt and (root := self._root_of(file)):
            file = self._opened[root] / file.relative_to(root)
        return file.as_uri()

    def buffers(self) -> dict[str, str]:
        """The text of each buffer with unsaved changes. No rule is applied, and no key masked."""
        return self._buffers.unsaved()

    def set_buffer(self, file: Path, content: str) -> None:
        """Take the editor's text. It stands in for the file only while it has unsaved changes."""
        if (path := self.path(file)) is not None and self._buffers.set(path, file, content):
            self._changed({path})

    def close_buffer(self, file: Path) -> None:
        """Go back to the disk: the buffer was closed or saved."""
        if (path := self.path(file)) is not None and self._buffers.close(path):
            self._changed({path})

    def with_texts(self, texts: Mapping[str, str]) -> Workspace:
        """The same files, with these texts in place of some. It hears of no later change."""
        other = copy.copy(self)
        other._buffers, other._unsaved, other._listeners, other.watcher = Buffers(), {}, [], None
        for path, content in texts.items():
            other._buffers.set(path, self.file(path), content)
        return other

    def subscribe(self, listener: Callable[[set[str]], None]) -> None:
        """Hear, on any thread, of paths that changed, came or went. The listener must be quick."""
        self._listeners.append(listener)

    def refresh(self) -> None:
        """Take in all that has happened on disk so far, and tell the listeners what differs."""
        if (watcher := self.watcher) and watcher.hears_all:
            watcher.catch_up()
        else:
            self.disk.walk()
        self._unsaved = {}

    async def caught_up(self) -> None:
        """Wait until all that has happened on disk so far is known, if the disk is watched."""
        if self.watcher and _held.get() is not self:
            await asyncio.to_thread(self.watcher.catch_up)

    @asynccontextmanager
    async def as_of_now(self, *, surely: bool = False) -> AsyncIterator[None]:
        """Catch up once, for all the queries of one request. Start no run inside it.

        `surely` also finds the changes that no watcher hears, as on a network drive.
        """
        await (asyncio.to_thread(self.refresh) if surely else self.caught_up())
        held = _held.set(self)
        try:
            yield
        finally:
            _held.reset(held)

    def _new_buffers(self) -> list[str]:
        """The allowed buffers that have no listed file."""
        unlisted = (path for path in self.buffers() if path not in self.disk.stamps)
        return [path for path in unlisted if path in self and not self.is_installed(path)]

    def _root_of(self, file: Path) -> Path | None:
        return next((root for root in self._roots.values() if file.is_relative_to(root)), None)

    def _disk_changed(self, paths: set[str]) -> None:
        unsaved, self._unsaved = self._unsaved, {}
        self._buffers.drop_saved(paths)
        self._changed(paths | set(unsaved))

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
