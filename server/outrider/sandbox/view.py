"""What a confined command may see of the workspace."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from outrider.workspace.files import Workspace
from outrider.workspace.ignoring import excluded_by_us
from outrider.workspace.secrets import is_secret, mask_keys
from outrider.workspace.spelling import is_junction
from outrider.workspace.text import Unreadable, load
from outrider.workspace.walk import Stamp, stamp_of

_DEPENDENCIES = {"node_modules", "site-packages"}
_HISTORY = {".git", ".hg", ".svn", ".jj"}
_KEY_MARKS = [b"PRIVATE KEY", "PRIVATE KEY".encode("utf-16-le")[:-1]]


@dataclass
class View:
    """The workspace at one moment. A hidden folder stands for all that is in it."""

    files: dict[Path, Stamp] = field(default_factory=dict)
    links: list[Path] = field(default_factory=list)
    replaced: dict[Path, bytes] = field(default_factory=dict)
    """Unsaved text, of new files too, and files with their keys masked."""
    hidden: list[Path] = field(default_factory=list)
    dependencies: list[Path] = field(default_factory=list)


class Viewer:
    """Blocks. Remembers which files hold keys, so that only changed ones are read again."""

    def __init__(self, workspace: Workspace, mounts: Sequence[Path]) -> None:
        self._workspace, self._mounts = workspace, mounts
        self._masked: dict[Path, tuple[Stamp, bytes | None]] = {}

    def look(self) -> View:
        workspace, view = self._workspace, View()
        workspace.refresh()
        listed = {workspace.file(path) for path in workspace.paths()}
        for root in workspace.folders.values():
            self._visit(root, listed, view)
        for path, content in workspace.buffers().items():
            if (file := workspace.file(path)) in listed and not _is_saved(file, content):
                view.replaced[file] = mask_keys(content).encode(errors="replace")
        return view

    def _visit(self, root: Path, listed: set[Path], view: View) -> None:
        # A workspace folder may lie inside one that an outer workspace folder ignores.
        open_folders = {at for folder in self._workspace.subfolders for at in folder.parents}
        open_folders |= self._workspace.subfolders
        for entry, folders in _entries(root, view):
            file = Path(entry.path)
            if entry.is_symlink():  # it is followed inside the sandbox
                view.links.append(file)
            elif file in listed and entry.is_file():
                self._add(file, view)
            elif not entry.is_dir():
                view.hidden.append(file)
            elif self._is_dependency(root, file):
                view.dependencies.append(file)
                _hide_secrets(file, view)
            elif file in open_folders:
                folders.append(entry.path)
            else:
                view.hidden.append(file)

    def _is_dependency(self, root: Path, folder: Path) -> bool:
        if folder in self._workspace.subfolders or folder.name in _HISTORY:
            return False
        installed = folder.name in _DEPENDENCIES or any(
            os.path.lexists(folder / mark) for mark in ("pyvenv.cfg", "conda-meta")
        )
        return folder in self._mounts or (installed and not excluded_by_us(root, folder / "_"))

    def _add(self, file: Path, view: View) -> None:
        try:
            stamp = stamp_of(file.lstat())
            if file not in self._masked or self._masked[file][0] != stamp:
                self._masked[file] = stamp, _masked_file(file)
        except OSError:
            view.hidden.append(file)
            return
        view.files[file] = stamp
        if (masked := self._masked[file][1]) is not None:
            view.replaced[file] = masked


def masked(data: bytes) -> bytes:
    """The same bytes, but for private keys."""
    encoding = {b"\xff\xfe": "utf-16-le", b"\xfe\xff": "utf-16-be"}.get(data[:2], "latin-1")
    text = data.decode(encoding, errors="replace")
    return data if (safe := mask_keys(text)) == text else safe.encode(encoding)


def _masked_file(file: Path) -> bytes | None:
    """None if it holds no key. A large file is read whole only if it may."""
    with file.open("rb") as stream:
        window = b""
        while not any(mark in window for mark in _KEY_MARKS):
            if not (block := stream.read(1 << 20)):
                return None
            window = window[-32:] + block
    data = file.read_bytes()
    return None if (safe := masked(data)) == data else safe


def _is_saved(file: Path, content: str) -> bool:
    with contextlib.suppress(Unreadable):
        return load(file.name, file).content == mask_keys(content.replace("\r\n", "\n"))
    return False


def _hide_secrets(dependency: Path, view: View) -> None:
    for entry, folders in _entries(dependency, view):
        if entry.is_symlink() or (os.name == "nt" and is_junction(os.lstat(entry))):
            continue
        if entry.is_dir() and entry.name not in _HISTORY:
            folders.append(entry.path)
        elif not entry.is_file() or (is_secret(entry.path) and not _is_public(Path(entry.path))):
            view.hidden.append(Path(entry.path))


def _is_public(file: Path) -> bool:
    """Libraries fail without their bundles of certificates, which are named like keys."""
    with contextlib.suppress(OSError):
        data = file.read_bytes() if file.suffix == ".pem" else b""
        return b"BEGIN CERTIFICATE" in data and b"PRIVATE KEY" not in data
    return False


def _entries(top: Path, view: View) -> Iterator[tuple[os.DirEntry[str], list[str]]]:
    """Each entry, with the list to which the caller adds the folders that it wants visited."""
    folders = [str(top)]
    while folders:
        folder = folders.pop()
        try:
            with os.scandir(folder) as scan:
                entries = list(scan)
        except OSError:
            view.hidden.append(Path(folder))
            continue
        for entry in entries:
            yield entry, folders
