"""What a confined command may see of the workspace."""

from __future__ import annotations

import contextlib
import os
import stat
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from outrider.sandbox.allowed import HISTORY, allowed, is_allowable
from outrider.workspace.files import Workspace
from outrider.workspace.secrets import is_secret, mask_keys
from outrider.workspace.walk import Stamp, stamp_of

ENVIRONMENT_MARKS = ("pyvenv.cfg", "conda-meta")
_KEY_MARKS = [b"PRIVATE KEY", "PRIVATE KEY".encode("utf-16-le")[:-1]]
Visitor = Callable[[str, os.DirEntry[str]], bool]
Version = Stamp | str | None
"""A file's stamp, a link's target, or None for a folder."""


@dataclass
class View:
    """The workspace at one moment, by path. A hidden folder stands for all that is in it."""

    listed: set[str]
    shown: dict[str, Version] = field(default_factory=dict)
    """What is copied: listed files, and the ignored ones that the user has allowed."""
    hidden: list[str] = field(default_factory=list)
    dependencies: list[str] = field(default_factory=list)

    def changes_since(self, earlier: Mapping[str, Version]) -> tuple[list[str], list[str]]:
        """The paths that are new or changed, parents first, and those gone, parents last."""
        changed = [path for path, version in self.shown.items() if earlier.get(path, ()) != version]
        return changed, sorted(earlier.keys() - self.shown.keys(), reverse=True)

    def size(self, paths: list[str]) -> int:
        return sum(stamp[2] for stamp in map(self.shown.get, paths) if isinstance(stamp, tuple))


def look(workspace: Workspace, mounts: Collection[Path], *, copy_node_modules: bool) -> View:
    """Sort the workspace into what is shown, hidden or an installed dependency. Blocks."""
    workspace.refresh()
    view, granted = View(set(workspace.paths())), allowed(workspace)
    entered = {at for file in (*granted, *workspace.subfolders) for at in file.parents}
    entered |= workspace.subfolders

    def sort(path: str, entry: os.DirEntry[str]) -> bool:
        is_folder = entry.is_dir(follow_symlinks=False)
        if is_folder and (Path(entry) in mounts or _is_dependency(workspace, view, path)):
            view.dependencies.append(path)
            if copy_node_modules and entry.name == "node_modules":
                view.shown[path] = None
                secrets = set(secrets_in(Path(entry)))
                visit(
                    entry,
                    f"{path}/",
                    lambda at, inner: inner.path not in secrets and show(at, inner),
                )
            return False
        if not entry.is_symlink():  # a link is followed inside the sandbox
            wanted = Path(entry) in entered if is_folder else path in view.listed
            if not wanted and granted and not granted.isdisjoint(Path(entry, "_").parents):
                wanted = is_allowable(workspace, Path(entry))
            if not (wanted and (is_folder or entry.is_file()) and os.access(entry, os.R_OK)):
                view.hidden.append(path)
                return False
        return show(path, entry)

    def show(path: str, entry: os.DirEntry[str]) -> bool:
        view.shown[path] = version(entry)
        return True

    for prefix, root in workspace.folders.items():
        visit(root, prefix, sort)
    return view


def _is_dependency(workspace: Workspace, view: View, path: str) -> bool:
    folder = workspace.file(path)
    marks = [mark for mark in ENVIRONMENT_MARKS if f"{path}/{mark}" not in view.listed]
    named = folder.name in ("node_modules", "site-packages") and folder not in workspace.subfolders
    installed = named or any(os.access(f"{folder}/{mark}", os.F_OK) for mark in marks)
    return installed and is_allowable(workspace, folder)


def secrets_in(dependency: Path) -> list[str]:
    """The files and folders to hide in a folder of installed packages. Blocks."""
    secrets = []

    def sort(path: str, entry: os.DirEntry[str]) -> bool:
        if entry.is_symlink() or (entry.is_dir() and entry.name not in HISTORY):
            return True
        if not entry.is_file() or (is_secret(path) and not _is_public(Path(entry))):
            secrets.append(entry.path)
        return False

    visit(dependency, "", sort)
    return secrets


def visit(folder: os.PathLike[str], prefix: str, each: Visitor) -> None:
    """Call `each` with every path and entry, parents first. It says whether to enter a folder."""
    folders = [(os.fspath(folder), prefix)]
    for name, above in folders:
        with contextlib.suppress(FileNotFoundError, PermissionError), os.scandir(name) as entries:
            for entry in entries:
                with contextlib.suppress(FileNotFoundError):
                    if each(above + entry.name, entry) and entry.is_dir(follow_symlinks=False):
                        folders.append((entry.path, f"{above}{entry.name}/"))


def version(file: os.PathLike[str]) -> Version:
    if stat.S_ISLNK((status := os.lstat(file)).st_mode):
        return os.readlink(file)  # noqa: PTH115 (it must not be normalised)
    return None if stat.S_ISDIR(status.st_mode) else stamp_of(status)


def masked(data: bytes) -> bytes:
    """The same bytes, but for private keys."""
    encoding = {b"\xff\xfe": "utf-16-le", b"\xfe\xff": "utf-16-be"}.get(data[:2], "latin-1")
    text = data.decode(encoding, errors="replace")
    return data if (safe := mask_keys(text)) == text else safe.encode(encoding)


def without_keys(file: Path) -> bytes | None:
    """A file's bytes with its private keys masked, or None if it has none."""
    with file.open("rb") as stream:  # a large one is read whole only if it may hold a key
        window = b""
        while not any(mark in window for mark in _KEY_MARKS):
            if not (block := stream.read(1 << 20)):
                return None
            window = window[-32:] + block
    return None if (safe := masked(data := file.read_bytes())) == data else safe


def _is_public(file: Path) -> bool:
    """Libraries fail without their bundles of certificates, which are named like keys."""
    data = file.read_bytes() if file.suffix == ".pem" and os.access(file, os.R_OK) else b""
    return b"BEGIN CERTIFICATE" in data and b"PRIVATE KEY" not in data
