"""An agent's edits, made by the editor, so that they land in the buffer and can be undone."""

from __future__ import annotations

import asyncio
import contextlib
import re
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException
from pygls.workspace import TextDocument

from outrider.base.errors import OutriderError
from outrider.base.printable import one_line
from outrider.base.user import Edit
from outrider.lsp.positions import Positions, file_of
from outrider.workspace import editing
from outrider.workspace.files import Workspace
from outrider.workspace.text import Text, decode

if TYPE_CHECKING:
    from outrider.lsp.session import Session

_APPLY_SECONDS = 30
_REPORT_SECONDS = 1
"""Editors hold a change back for a moment before they report it."""


async def apply(session: Session, workspace: Workspace, edit: Edit) -> None:
    path, file = edit.path, workspace.file(edit.path)
    _check_client(session, edit)

    def is_reported() -> bool:
        document = _document(session, workspace, path)
        return not document or workspace.buffers().get(path) in (None, document.source)

    await _briefly_until(session, is_reported)
    saved = await asyncio.to_thread(_saved, workspace, file)
    before = workspace.buffers().get(path, saved)
    await asyncio.to_thread(editing.current, workspace, edit)
    if workspace.buffers().get(path, saved) != before:
        raise _overtaken(edit)
    document = _document(session, workspace, path)
    # Where the editor has yet to report our last edit, the version that we know is out of date.
    version = document.version if document and is_reported() else None
    target = lsp.OptionalVersionedTextDocumentIdentifier(
        uri=document.uri if document else workspace.uri(path), version=version
    )
    await _send(session, edit, target, _text_edit(session.positions, before, edit))

    saved = await asyncio.to_thread(_saved, workspace, file)

    def now() -> str:
        return Text.of(path, workspace.buffers().get(path, saved)).content

    if now() == Text.of(path, before).content or (edit.digest is None and not now().strip()):
        workspace.assume(file, editing.applied(before, edit))
    # The user's typing is never masked. Neovim drops an edit that it overtook, and reports success.
    elif not await _briefly_until(session, lambda: edit.text.strip() in now()):
        raise _overtaken(edit)


def _check_client(session: Session, edit: Edit) -> None:
    can = session.client_capabilities.workspace
    if not (can and can.apply_edit):
        raise OutriderError(
            "This editor takes no edits (it lacks workspace/applyEdit). "
            "Use `outrider ask` in a terminal to change files."
        )
    operations = can.workspace_edit and can.workspace_edit.resource_operations
    if edit.digest is None and lsp.ResourceOperationKind.Create not in (operations or []):
        raise OutriderError(f"This editor cannot create files. Ask the user to create {edit.path}.")


def _document(session: Session, workspace: Workspace, path: str) -> TextDocument | None:
    """The editor may know the file by another spelling, or through a link."""
    document: TextDocument
    for document in session.workspace.text_documents.values():
        if (file := file_of(document.uri)) and workspace.path(file) == path:
            return document
    return None


def _saved(workspace: Workspace, file: Path) -> str:
    """The text on disk, unmasked. After the refresh, only a later save ends what is assumed."""
    workspace.refresh()
    try:
        return decode(file.read_bytes())[0]
    except OSError:
        return ""


def _text_edit(positions: Positions, before: str, edit: Edit) -> lsp.TextEdit:
    lines = re.split(r"\r\n|\r|\n", before)
    end = lsp.Position(edit.end, 0)
    if not before:  # past the end, or Neovim keeps its empty buffer's one line below the new text
        end = lsp.Position(1, 0)
    elif edit.end >= len(lines):  # the last line has no line end
        end = lsp.Position(len(lines) - 1, positions.width(lines[-1]))
    text = edit.text.replace("\n", editing.line_end(before))
    return lsp.TextEdit(lsp.Range(lsp.Position(edit.start, 0), end), text)


async def _send(
    session: Session,
    edit: Edit,
    target: lsp.OptionalVersionedTextDocumentIdentifier,
    change: lsp.TextEdit,
) -> None:
    can = session.client_capabilities.workspace
    versioned = lsp.TextDocumentEdit(target, [change])
    if edit.digest is None:
        whole = lsp.WorkspaceEdit(document_changes=[lsp.CreateFile(target.uri), versioned])
    elif can and can.workspace_edit and can.workspace_edit.document_changes:
        whole = lsp.WorkspaceEdit(document_changes=[versioned])
    else:
        whole = lsp.WorkspaceEdit(changes={target.uri: [change]})
    params = lsp.ApplyWorkspaceEditParams(whole, "Outrider")
    try:
        reply = await asyncio.wait_for(session.workspace_apply_edit_async(params), _APPLY_SECONDS)
    except TimeoutError:
        raise OutriderError(
            f"The editor did not say whether it changed {edit.path}. Read it before going on."
        ) from None
    except JsonRpcException as error:
        reply = lsp.ApplyWorkspaceEditResult(False, str(error.message))
    if not (reply and reply.applied):
        reason = one_line((reply and reply.failure_reason) or "it gave no reason", 200)
        raise OutriderError(f"The editor did not change {edit.path}: {reason.rstrip('.')}.")


async def _briefly_until(session: Session, condition: Callable[[], bool]) -> bool:
    with contextlib.suppress(TimeoutError):
        async with asyncio.timeout(_REPORT_SECONDS):
            while not condition():
                session.synced.clear()
                await session.synced.wait()
    return condition()


def _overtaken(edit: Edit) -> OutriderError:
    return OutriderError(f"{edit.path} changed while the edit was under way. Read it again first.")
