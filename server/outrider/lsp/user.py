"""The user, as a run that acts reaches them through their editor."""

from __future__ import annotations

import asyncio

from outrider.base.errors import OutriderError
from outrider.base.user import Rewrite
from outrider.lsp.connection import Connection
from outrider.lsp.editing import Buffer, same
from outrider.workspace import editing
from outrider.workspace.files import Workspace

RELOAD = "outrider/reload"


class EditorUser:
    """An edit goes through the editor's buffer where it can, so that undo works."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._writing = asyncio.Lock()

    @property
    def is_present(self) -> bool:
        client, window = self._connection, self._connection.client_capabilities.window
        return client.wants_events or client.lists_actions or bool(window and window.show_message)

    @property
    def can_save(self) -> bool:
        return self._connection.saves

    async def write(self, workspace: Workspace, rewrite: Rewrite) -> None:
        buffer, before, after = self._buffer(workspace, rewrite.path), rewrite.before, rewrite.after
        async with self._writing:
            await asyncio.to_thread(editing.check, workspace, rewrite)
            if before is not None and after is not None and self._connection.takes_edits:
                if not self.can_save:
                    await _update(buffer, rewrite, after)
                # Saving the old text shows that the editor holds just that, reported or not.
                elif before != rewrite.saved or await buffer.save(before):
                    await _update_and_save(buffer, before, after)
                    return
            await asyncio.to_thread(editing.write, workspace, rewrite)
            self.reload()

    async def save(self, workspace: Workspace, paths: list[str]) -> None:
        for path in paths:
            buffer, text = self._buffer(workspace, path), workspace.buffers().get(path)
            if text is not None:
                if not await buffer.save(text):
                    raise OutriderError(f"The editor did not save {path}.")
                workspace.close_buffer(buffer.file)
        await asyncio.to_thread(workspace.refresh)

    def reload(self) -> None:
        if self.can_save:
            self._connection.protocol.notify(RELOAD, {})

    def _buffer(self, workspace: Workspace, path: str) -> Buffer:
        return Buffer(self._connection, workspace, path)


async def _update_and_save(buffer: Buffer, before: str, after: str) -> None:
    await buffer.replace(before, after)
    # Neovim drops an edit that typing overtook, and reports success. It then refuses to save.
    if not await buffer.save(after):
        raise OutriderError(
            f"The editor did not save {buffer.path}, which may have been typed in meanwhile. "
            "Read it again first."
        )
    # A late report would pass for the user's unsaved typing.
    saved = await asyncio.to_thread(editing.saved_text, buffer.workspace, buffer.path)
    await buffer.until_it_holds(saved or "")
    await asyncio.to_thread(buffer.workspace.refresh)


async def _update(buffer: Buffer, rewrite: Rewrite, after: str) -> None:
    """Bring an open buffer to the new text. It may be older than the disk: Helix never reloads."""
    if document := buffer.document:
        held = document.source
        if buffer.path in buffer.workspace.buffers() and not same(held, rewrite.before or ""):
            raise _overtaken(buffer.path)
        if held != after:
            await buffer.replace(held, after)
            await buffer.until_it_holds(after)
            if not (buffer.holds(after) or buffer.holds(held)):
                raise _overtaken(buffer.path)


def _overtaken(path: str) -> OutriderError:
    return OutriderError(f"{path} changed while the edit was under way. Read it again first.")
