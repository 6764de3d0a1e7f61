"""The ignored paths that the user lets commands see: a list that is kept outside any workspace."""

import os
from collections.abc import Sequence
from pathlib import Path

from outrider.base.errors import OutriderError
from outrider.base.folders import config_file
from outrider.workspace.files import Workspace
from outrider.workspace.ignoring import excluded_by_us
from outrider.workspace.secrets import is_secret

HISTORY = {".git", ".hg", ".svn", ".jj"}
_STORE = "allowed-paths.txt"


def allow(workspace: Workspace, paths: Sequence[str]) -> None:
    """Show these paths to this workspace's commands from now on. Blocks."""
    files = [workspace.file(workspace.find(path)) for path in paths]
    for path, file in zip(paths, files, strict=True):
        if not (is_allowable(workspace, file) and str(file).isprintable()):
            raise OutriderError(f"{path} cannot be allowed: only what git ignores can be.")
    config_file().parent.mkdir(parents=True, exist_ok=True)
    with config_file().with_name(_STORE).open("ab") as store:
        store.write(b"".join(b"\n" + os.fsencode(file) for file in files))


def allowed(workspace: Workspace) -> set[Path]:
    store = config_file().with_name(_STORE)
    files = map(Path, os.fsdecode(store.read_bytes()).splitlines() if store.exists() else ())
    return {file for file in files if is_allowable(workspace, file)}


def is_allowable(workspace: Workspace, file: Path) -> bool:
    """Whether nothing but git's rules could be hiding a file or folder of the workspace."""
    root = next((at for at in workspace.folders.values() if at in file.parents), None)
    inside = file / "_" if file.is_dir() else file
    if root is None or is_secret(inside.as_posix()) or HISTORY & {*file.relative_to(root).parts}:
        return False
    return not excluded_by_us(root, inside)
