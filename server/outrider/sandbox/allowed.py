"""The ignored paths that the user lets commands see. They are stored outside any workspace."""

from __future__ import annotations

import tempfile
from collections.abc import Sequence
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from outrider.base.errors import OutriderError
from outrider.base.folders import config_file
from outrider.workspace.files import Workspace
from outrider.workspace.ignoring import excluded_by_us
from outrider.workspace.secrets import is_secret

HISTORY = {".git", ".hg", ".svn", ".jj"}
_BY_FOLDER = TypeAdapter(dict[str, list[str]])


def allow(workspace: Workspace, paths: Sequence[str]) -> None:
    """Show these paths to this workspace's commands from now on. Blocks."""
    stored = _stored()
    for path in paths:
        file = workspace.file(workspace.find(path))
        root = next((at for at in workspace.folders.values() if at in file.parents), None)
        if root is None or not is_allowable(root, file):
            raise OutriderError(f"{path} cannot be allowed: it is secret, private or history.")
        stored[str(root)] = sorted({*stored.get(str(root), []), file.relative_to(root).as_posix()})
    _store().parent.mkdir(parents=True, exist_ok=True)
    with tempfile.NamedTemporaryFile(dir=_store().parent, delete=False) as draft:
        draft.write(_BY_FOLDER.dump_json(stored, indent=2))
    Path(draft.name).replace(_store())


def allowed(root: Path) -> set[Path]:
    """The files and folders that the user has allowed in a workspace folder."""
    return {root / path for path in _stored().get(str(root), [])}


def is_allowable(root: Path, file: Path) -> bool:
    """Whether nothing but git's rules could be hiding a file or folder."""
    inside = file / "_" if file.is_dir() else file
    secret = is_secret(file.as_posix()) or is_secret(inside.as_posix())
    return not (secret or HISTORY & {*file.relative_to(root).parts} or excluded_by_us(root, inside))


def _store() -> Path:
    return config_file().with_name("allowed-paths.json")


def _stored() -> dict[str, list[str]]:
    try:
        return _BY_FOLDER.validate_json(_store().read_bytes())
    except FileNotFoundError:
        return {}
    except (OSError, ValidationError):
        raise OutriderError(
            f"Cannot read {_store()}. It must be JSON that gives each folder a list of paths."
        ) from None
