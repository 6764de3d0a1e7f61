"""Recording how to take an edit back, and working out a file's text without its edits."""

from __future__ import annotations

import contextlib
import hashlib
from pathlib import PurePosixPath

from outrider.base.errors import OutriderError
from outrider.base.user import Rewrite, Undo
from outrider.workspace import editing
from outrider.workspace.files import Workspace


def undo_of(path: str, before: str | None, after: str) -> Undo:
    start, end, text = editing.difference(after, before or "")
    return Undo(
        path=path, before=_digest(before), after=_digest(after), start=start, end=end, text=text
    )


def missing_folders(workspace: Workspace, path: str) -> tuple[str, ...]:
    """The folders that creating a file would make. Blocks."""
    folders = map(str, PurePosixPath(path).parents[:-1])
    return tuple(at for at in folders if not workspace.file(f"{at}/_").parent.exists())


def remove_made_folders(workspace: Workspace, undos: list[Undo]) -> None:
    """Remove the folders that these edits made, if they are empty. Blocks."""
    for path in sorted({at for undo in undos for at in undo.folders}, reverse=True):
        with contextlib.suppress(OSError, OutriderError):
            if (folder := workspace.file(path)).resolve() == folder:
                folder.rmdir()


def reversal(workspace: Workspace, undos: list[Undo]) -> Rewrite:
    """The rewrite that takes back all the edits of one file, given in order. Blocks.

    An edit that the file does not show is passed over: the user undid it, or a crash kept it from
    being made. Refuses unless the others lead back to the very text that the first edit found.
    """
    path = undos[0].path
    if path in workspace.buffers():
        raise OutriderError("it has unsaved changes")
    text = saved = editing.saved_text(workspace, path)
    for undo in reversed(undos):
        if text is not None and _digest(text) == undo.after:
            text = undo.before and editing.spliced(text, undo.start, undo.end, undo.text)
    if _digest(text) != undos[0].before:
        raise OutriderError(
            "it has been moved or deleted" if saved is None else "something else has changed it"
        )
    return Rewrite(path, saved, saved, text)


def _digest(text: str | None) -> str | None:
    """Line ends do not count, since an editor may even them out when it saves."""
    if text is None:
        return None
    return hashlib.sha256(editing.with_lf(text).encode(errors="replace")).hexdigest()[:32]
