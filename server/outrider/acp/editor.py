"""The editor of one session: its chat, and its buffers."""

from __future__ import annotations

import asyncio
from contextlib import suppress
from dataclasses import dataclass

import acp
from acp import RequestError, schema
from pydantic import ValidationError

from outrider.base.errors import OutriderError
from outrider.base.printable import one_line
from outrider.base.uris import required_file
from outrider.base.user import Rewrite
from outrider.workspace import editing
from outrider.workspace.files import Workspace
from outrider.workspace.text import Unreadable
from outrider.workspace.user import Unconfirmed

Update = (
    schema.UserMessageChunk
    | schema.AgentMessageChunk
    | schema.ToolCallStart
    | schema.ToolCallProgress
    | schema.AgentPlanUpdate
    | schema.AvailableCommandsUpdate
    | schema.CurrentModeUpdate
    | schema.ConfigOptionUpdate
    | schema.SessionInfoUpdate
)
_REPLY_SECONDS = 30


@dataclass(frozen=True)
class Editor:
    """It is a run's `User`. It reports no typing, so a file's text is fetched when it matters."""

    client: acp.Client
    files: schema.FileSystemCapabilities
    session: str
    workspace: Workspace
    is_present = True

    async def send(self, *updates: Update) -> None:
        for update in updates:
            await self.client.session_update(self.session, update)

    async def say(self, markdown: str) -> None:
        if markdown:
            await self.send(
                schema.AgentMessageChunk(content=schema.TextContentBlock(text=markdown))
            )

    async def choose(self, call: schema.ToolCallUpdate, options: list[str]) -> str | None:
        """The option that the user picks. The last one means no, and so does no valid answer."""
        offered = [
            schema.PermissionOption(option_id=str(number), name=option, kind="allow_once")
            for number, option in enumerate(options)
        ]
        offered[-1].kind = "reject_once"
        with suppress(RequestError, ValidationError, ConnectionError):
            outcome = (await self.client.request_permission(self.session, call, offered)).outcome
            if isinstance(outcome, schema.AllowedOutcome):
                return next((at.name for at in offered if at.option_id == outcome.option_id), None)
        return None

    def file(self, path: str) -> str:
        """The absolute path under which the editor knows a file."""
        return str(required_file(self.workspace.uri(path)))

    async def fetch(self, name: str) -> None:
        """Take the editor's text of a file that may be read. If it gives none, nothing changes."""
        if not self.files.read_text_file:
            return
        with suppress(Unreadable, RequestError, ValidationError, TimeoutError, ConnectionError):
            path = await asyncio.to_thread(self.workspace.find, name)
            await asyncio.to_thread(self.workspace.read, path)  # refuses what the rules hide
            request = self.client.read_text_file(self.session, self.file(path))
            reply = await asyncio.wait_for(request, _REPLY_SECONDS)
            self.workspace.set_buffer(self.workspace.file(path), reply.content)

    async def fetch_again(self) -> None:
        """Drop the unsaved texts of an earlier turn, and take what the editor holds now."""
        for path in self.workspace.buffers():
            self.workspace.close_buffer(self.workspace.file(path))
            await self.fetch(path)

    @property
    def can_save(self) -> bool:
        """Without a way to read a buffer, writing it could overwrite the user's typing."""
        return bool(self.files.read_text_file and self.files.write_text_file)

    async def write(self, workspace: Workspace, rewrite: Rewrite) -> None:
        """Write through the editor where that keeps the file's form, so that its undo works."""
        path = rewrite.path
        await self.fetch(path)
        await asyncio.to_thread(editing.check, workspace, rewrite)
        if self.can_save and rewrite.after is not None and await self._is_plain(rewrite):
            await self._write_buffer(path, rewrite.after)
        if await asyncio.to_thread(editing.saved_text, workspace, path) in (
            rewrite.saved,
            rewrite.before,
        ):
            await asyncio.to_thread(editing.write, workspace, rewrite)
        if path in workspace.buffers():
            workspace.close_buffer(workspace.file(path))
        await asyncio.to_thread(workspace.refresh)

    async def save(self, workspace: Workspace, paths: list[str]) -> None:
        for path in paths:
            await self.fetch(path)
            saved = await asyncio.to_thread(editing.saved_text, workspace, path)
            if (text := editing.unsaved_text(workspace, path, saved)) != saved:
                await self.write(workspace, Rewrite(path, saved, text, text))

    def reload(self) -> None:
        """The protocol cannot ask for that. Editors watch their files."""

    async def _is_plain(self, rewrite: Rewrite) -> bool:
        """Whether the file is there, in UTF-8 with no BOM and no CR. Editors differ on the rest."""
        if rewrite.saved is None or "\r" in rewrite.saved:
            return False
        data = await asyncio.to_thread(self.workspace.read_bytes, rewrite.path)
        return data == rewrite.saved.encode()

    async def _write_buffer(self, path: str, text: str) -> None:
        try:
            request = self.client.write_text_file(self.session, self.file(path), text)
            await asyncio.wait_for(request, _REPLY_SECONDS)
        except RequestError as error:
            reason = one_line(str(error), 200).rstrip(".")
            raise OutriderError(f"The editor did not change {path}: {reason}.") from None
        except (TimeoutError, ConnectionError, ValidationError):
            raise Unconfirmed(
                f"The editor did not say whether it changed {path}. Read it before going on."
            ) from None
