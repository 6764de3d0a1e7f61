"""The requests that an editor can make. The SDK finds each method by its name."""

from __future__ import annotations

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, cast

import acp
from acp import RequestError, schema
from acp.connection import StreamDirection, StreamEvent

from outrider import __version__
from outrider.acp.editor import Editor
from outrider.acp.question import Block
from outrider.acp.session import MODE_OPTION, Session
from outrider.base.errors import OutriderError
from outrider.base.printable import one_line, printable
from outrider.base.settings import Settings
from outrider.service.conversations import new_id
from outrider.service.service import Service


class Agent:
    """A session is a conversation, under the same id. Those on one project share its index."""

    def __init__(self, settings: Callable[[], Settings]) -> None:
        self._settings = settings
        self._files = schema.FileSystemCapabilities()
        self._services: dict[frozenset[Path], Service] = {}
        self._sessions: dict[str, Session] = {}

    async def serve(self, transport: object) -> None:
        """Answer requests until the editor leaves."""
        try:
            await acp.run_agent(cast(acp.Agent, self), transport, observers=[self._after_reply])
        finally:
            await asyncio.gather(*(service.close() for service in self._services.values()))

    def on_connect(self, client: acp.Client) -> None:
        self._client = client

    async def initialize(
        self, client_capabilities: schema.ClientCapabilities | None = None, **_: Any
    ) -> schema.InitializeResponse:
        self._files = (client_capabilities and client_capabilities.fs) or self._files
        sessions = ("list", "delete", "resume", "close", "additionalDirectories")
        capabilities = {
            "loadSession": True,
            "promptCapabilities": {"embeddedContext": True},
            "sessionCapabilities": {name: {} for name in sessions},
        }
        return schema.InitializeResponse(
            protocol_version=acp.PROTOCOL_VERSION,
            agent_capabilities=schema.AgentCapabilities.model_validate(capabilities),
            agent_info=schema.Implementation(
                name="outrider", title="Outrider", version=__version__
            ),
            auth_methods=[],
        )

    async def new_session(
        self, cwd: str, additional_directories: list[str] | None = None, **_: Any
    ) -> schema.NewSessionResponse:
        with _refusing():
            session = await self._open(new_id(), self._service(cwd, additional_directories))
        self._sessions[session.id] = session
        return schema.NewSessionResponse(
            session_id=session.id, modes=session.modes(), config_options=session.options()
        )

    async def load_session(self, **request: Any) -> schema.LoadSessionResponse:
        session = await self._reopen(**request)
        await session.replay()
        return schema.LoadSessionResponse(modes=session.modes(), config_options=session.options())

    async def resume_session(self, **request: Any) -> schema.ResumeSessionResponse:
        session = await self._reopen(**request)
        return schema.ResumeSessionResponse(modes=session.modes(), config_options=session.options())

    async def list_sessions(self, cwd: str | None = None, **_: Any) -> schema.ListSessionsResponse:
        """The conversations of the open projects, or of the one in `cwd`. The newest come first."""
        with _refusing():
            [here] = self._service(cwd or str(Path.cwd())).workspace.folders.values()
            found = [
                schema.SessionInfo(
                    session_id=summary.conversation,
                    cwd=cwd or str(first),
                    additional_directories=list(map(str, others)) or None,
                    title=one_line(summary.title),
                    updated_at=datetime.fromtimestamp(summary.updated, UTC).isoformat(),
                )
                for service in list(self._services.values())
                for first, *others in [service.workspace.folders.values()]
                if cwd is None or first == here
                for summary in await asyncio.to_thread(service.archive.summaries)
            ]
        found.sort(key=lambda session: session.updated_at or "", reverse=True)
        return schema.ListSessionsResponse(sessions=found)

    async def delete_session(self, session_id: str, **_: Any) -> None:
        await self.close_session(session_id)
        with _refusing():
            for archive in [service.archive for service in self._services.values()]:
                stored = await asyncio.to_thread(archive.summaries)
                if any(summary.conversation == session_id for summary in stored):
                    await asyncio.to_thread(archive.delete, session_id)

    async def close_session(self, session_id: str, **_: Any) -> None:
        if session := self._sessions.pop(session_id, None):
            await session.stop()

    async def set_session_mode(self, session_id: str, mode_id: str, **_: Any) -> None:
        with _refusing():
            await self._session(session_id).set_mode(mode_id)

    async def set_config_option(
        self, session_id: str, config_id: str, value: str | bool, **_: Any
    ) -> schema.SetSessionConfigOptionResponse:
        with _refusing():
            if config_id != MODE_OPTION:
                raise OutriderError(f"There is no option {one_line(config_id)!r}.")
            await (session := self._session(session_id)).set_mode(str(value))
        return schema.SetSessionConfigOptionResponse(config_options=session.options())

    async def prompt(self, session_id: str, prompt: list[Block], **_: Any) -> schema.PromptResponse:
        with _refusing():
            return await self._session(session_id).prompt(prompt)

    async def cancel(self, session_id: str, **_: Any) -> None:
        if session := self._sessions.get(session_id):
            await session.stop()

    async def _after_reply(self, event: StreamEvent) -> None:
        """An editor drops updates for a new session until it has been given the session's id."""
        if event.direction is StreamDirection.OUTGOING:
            created = (event.message.get("result") or {}).get("sessionId", "")
            if session := self._sessions.get(created):
                await session.announce_commands()

    async def _open(self, session_id: str, service: Service) -> Session:
        service.start_upkeep()
        session = Session(service, Editor(self._client, self._files, session_id, service.workspace))
        await session.find_personas()
        return session

    async def _reopen(
        self, session_id: str, cwd: str, additional_directories: list[str] | None = None, **_: Any
    ) -> Session:
        with _refusing():
            if not (session := self._sessions.get(session_id)):
                session = await self._open(session_id, self._service(cwd, additional_directories))
                try:
                    await session.restore()
                except OutriderError as error:  # with this code, an editor starts a new session
                    raise _error(RequestError.resource_not_found(), error) from None
        self._sessions[session_id] = session
        await session.announce_commands()
        return session

    def _service(self, cwd: str, others: list[str] | None = None) -> Service:
        folders = [Path(folder) for folder in (cwd, *(others or []))]
        if not all(folder.is_absolute() for folder in folders):
            raise OutriderError("A session's folders must be absolute paths.")
        if (key := frozenset(folders)) not in self._services:
            self._services[key] = Service(folders, self._settings)
        return self._services[key]

    def _session(self, session_id: str) -> Session:
        if session_id not in self._sessions:
            raise RequestError.session_not_found(session_id)
        return self._sessions[session_id]


@contextmanager
def _refusing() -> Iterator[None]:
    """The SDK would report our error as an internal one, and editors would hide its text."""
    try:
        yield
    except OutriderError as error:
        raise _error(RequestError.invalid_params(), error) from None


def _error(kind: RequestError, cause: OutriderError) -> RequestError:
    return RequestError(kind.code, printable(str(cause)))
