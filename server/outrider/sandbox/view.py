"""What a confined command may see of the workspace."""

import contextlib
import os
import stat
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from outrider.sandbox.allowed import HISTORY, allowed, is_allowable
from outrider.workspace.files import Workspace
from outrider.workspace.secrets import MARKS, is_secret, mask_keys
from outrider.workspace.stamps import Stamp, stamp_of

_PACKAGES, _ENVIRONMENT_MARKS = ("node_modules", "site-packages"), ("pyvenv.cfg", "conda-meta")
DEPENDENCY_MARKS = (*_PACKAGES, *_ENVIRONMENT_MARKS)
_KEY_MARKS = [mark.encode(form).rstrip(b"\0") for mark in MARKS for form in ("ascii", "utf-16-le")]
Visitor = Callable[[str, os.DirEntry[str]], bool]
Version = Stamp | str | None
"""A file's stamp, a link's target, or None for a folder."""


@dataclass
class View:
    """The workspace at one moment, by path. A hidden folder stands for all that is in it."""

    listed: dict[str, Stamp]
    shown: dict[str, Version] = field(default_factory=dict)
    """What is copied: listed files, and the ignored ones that the user has allowed."""
    hidden: list[str] = field(default_factory=list)
    dependencies: list[str] = field(default_factory=list)

    def changes_since(self, earlier: Mapping[str, Version]) -> tuple[list[str], list[str]]:
        """The paths that are new or changed, parents first, and those gone, parents last."""
        changed = [path for path, version in self.shown.items() if earlier.get(path, ()) != version]
        return changed, sorted(earlier.keys() - self.shown.keys(), reverse=True)


def look(workspace: Workspace, mounts: Collection[Path], *, copy_node_modules: bool) -> View:
    """Sort the workspace into what is shown, hidden or an installed dependency. Blocks."""
    workspace.refresh()
    view, granted = View(dict(workspace.disk.stamps)), allowed(workspace)
    # What is wanted may lie inside an ignored folder.
    tops = granted | {at for at in workspace.subfolders if at.parent not in workspace.subfolders}
    entered = workspace.subfolders | {at for file in tops for at in file.parents}

    def show(path: str, entry: os.DirEntry[str]) -> bool:
        view.shown[path] = version(entry)
        return True

    def sort(path: str, entry: os.DirEntry[str]) -> bool:
        if entry.is_symlink() or (path in view.listed and os.access(entry, os.R_OK)):
            return show(path, entry)  # a link is followed inside the sandbox
        file = Path(entry)
        marks = (mark for mark in _ENVIRONMENT_MARKS if f"{path}/{mark}" not in view.listed)
        is_installed = entry.name in _PACKAGES and file not in workspace.subfolders
        is_installed |= any(os.access(f"{entry.path}/{mark}", os.F_OK) for mark in marks)
        if entry.is_dir() and (file in mounts or (is_installed and is_allowable(workspace, file))):
            view.dependencies.append(path)
            if copy_node_modules and entry.name == "node_modules" and show(path, entry):
                visit(file, f"{path}/", lambda at, it: not _is_private(at, it) and show(at, it))
            return False
        is_granted = granted and granted & {file, *file.parents} and is_allowable(workspace, file)
        is_ordinary = (entry.is_dir() or entry.is_file()) and os.access(entry, os.R_OK)
        if is_ordinary and (is_granted or (entry.is_dir() and file in entered)):
            return show(path, entry)
        view.hidden.append(path)
        return False

    for prefix, root in workspace.folders.items():
        visit(root, prefix, sort)
    return view


def secrets_in(dependencies: list[Path]) -> set[Path]:
    """The files and folders to hide in these folders of installed packages. Blocks."""
    secrets = set()

    def sort(path: str, entry: os.DirEntry[str]) -> bool:
        if is_private := _is_private(path, entry):
            secrets.add(Path(entry))
        return not is_private

    for dependency in dependencies:
        visit(dependency, "", sort)
    return secrets


def visit(folder: Path, prefix: str, each: Visitor, *, unlock: bool = False) -> None:
    """Call `each` with every path and entry, parents first. It says whether to enter a folder."""
    folders = [(os.fspath(folder), prefix)]
    for name, above in folders:
        if unlock:  # commands leave folders that even their owner cannot enter
            Path(name).chmod(0o755)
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


def masked_file(file: Path) -> bytes | None:
    """A file's bytes with its private keys masked, or None if it has none."""
    with file.open("rb") as stream:  # a large one is read whole only if it may hold a key
        blocks = iter(lambda: stream.read(1 << 20) + stream.readline(), b"")
        if not any(mark in block for block in blocks for mark in _KEY_MARKS):
            return None
    return None if (safe := masked(data := file.read_bytes())) == data else safe


def _is_private(path: str, entry: os.DirEntry[str]) -> bool:
    """Whether to hide something in a dependency. Libraries need their bundles of certificates."""
    if entry.is_symlink() or entry.is_dir() or (entry.is_file() and not is_secret(path)):
        return entry.name in HISTORY and entry.is_dir(follow_symlinks=False)
    is_pem = path.endswith(".pem") and entry.is_file() and os.access(entry, os.R_OK)
    data = Path(entry).read_bytes() if is_pem else b""
    return b"BEGIN CERTIFICATE" not in data or b"PRIVATE KEY" in data
