"""Requests that change or save one of the editor's buffers."""

from __future__ import annotations

import asyncio
import contextlib
import re
from pathlib import Path

from lsprotocol import types as lsp
from msgspec import Struct
from pygls.exceptions import JsonRpcException
from pygls.workspace import TextDocument

from outrider.base.errors import OutriderError
from outrider.base.fields import Invalid
from outrider.base.printable import one_line
from outrider.base.uris import file_of
from outrider.base.user import Save, Saved
from outrider.lsp.connection import Connection
from outrider.lsp.positions import Positions
from outrider.workspace import editing
from outrider.workspace.files import Workspace
from outrider.workspace.user import Unconfirmed

SAVE = "outrider/save"
_REPLY_SECONDS = 30
_REPORT_SECONDS = 1
"""Editors hold a change back for a moment before they report it."""


class Buffer(Struct, frozen=True):
    """The editor's buffer of a file, which it may have yet to open."""

    connection: Connection
    workspace: Workspace
    path: str

    @property
    def document(self) -> TextDocument | None:
        """What the editor has reported. It may know the file by another spelling, or a link."""
        document: TextDocument
        for document in self.connection.workspace.text_documents.values():
            if (file := file_of(document.uri)) and self.workspace.path(file) == self.path:
                return document
        return None

    @property
    def uri(self) -> str:
        return document.uri if (document := self.document) else self.workspace.uri(self.path)

    @property
    def file(self) -> Path:
        return self.workspace.file(self.path)

    async def replace(self, old: str, new: str) -> None:
        """Have the editor turn `old`, which it holds, into `new`, as a step that can be undone."""
        document, can = self.document, self.connection.client_capabilities.workspace
        # Until the editor has reported `old`, the version that we know is out of date.
        version = document.version if document and same(document.source, old) else None
        change = _text_edit(self.connection.positions, old, new)
        if can and can.workspace_edit and can.workspace_edit.document_changes:
            target = lsp.OptionalVersionedTextDocumentIdentifier(uri=self.uri, version=version)
            whole = lsp.WorkspaceEdit(document_changes=[lsp.TextDocumentEdit(target, [change])])
        else:
            whole = lsp.WorkspaceEdit(changes={self.uri: [change]})
        params = lsp.ApplyWorkspaceEditParams(whole, "Outrider")
        try:
            request = self.connection.workspace_apply_edit_async(params)
            reply = await asyncio.wait_for(request, _REPLY_SECONDS)
        except TimeoutError:
            raise self._silent("changed") from None
        except JsonRpcException as error:
            reply = lsp.ApplyWorkspaceEditResult(False, str(error.message))
        if not (reply and reply.applied):
            reason = one_line((reply and reply.failure_reason) or "it gave no reason", 200)
            raise OutriderError(f"The editor did not change {self.path}: {reason.rstrip('.')}.")

    async def save(self, text: str) -> bool:
        """Have the editor save the buffer, unless it holds anything but `text`."""
        params = Save(uri=self.uri, text=_bare(text)).wire()
        try:
            request = self.connection.protocol.send_request_async(SAVE, params)
            return Saved.from_wire(await asyncio.wait_for(request, _REPLY_SECONDS)).saved
        except (TimeoutError, Invalid):
            raise self._silent("saved") from None
        except JsonRpcException as error:
            reason = one_line(str(error.message), 200).rstrip(".")
            raise OutriderError(f"The editor did not save {self.path}: {reason}.") from None

    def holds(self, text: str) -> bool:
        """Whether the editor last reported this text, or does not report the buffer at all."""
        return (document := self.document) is None or same(document.source, text)

    async def until_it_holds(self, text: str) -> None:
        """Wait briefly for the editor to report a text. Neovim first reports half-made ones."""
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(_REPORT_SECONDS):
                while not self.holds(text):
                    self.connection.synced.clear()
                    await self.connection.synced.wait()

    def _silent(self, verb: str) -> Unconfirmed:
        return Unconfirmed(
            f"The editor did not say whether it {verb} {self.path}. Read it before going on."
        )


def same(one: str, other: str) -> bool:
    """Whether two texts are equal but for a BOM, their line ends and a final newline."""
    return _bare(one).removesuffix("\n") == _bare(other).removesuffix("\n")


def _bare(text: str) -> str:
    return editing.with_lf(text.removeprefix("\ufeff"))


def _text_edit(positions: Positions, old: str, new: str) -> lsp.TextEdit:
    first, last, text = editing.difference(old, new)
    lines, end = re.split(r"\r\n|\r|\n", old), lsp.Position(last, 0)
    if not old:  # past the end, or Neovim keeps its empty buffer's one line below the new text
        end = lsp.Position(1, 0)
    elif last >= len(lines):  # the last line has no line end
        end = lsp.Position(len(lines) - 1, positions.width(lines[-1]))
    return lsp.TextEdit(lsp.Range(lsp.Position(first, 0), end), text)
