"""What the server keeps for one client: its folders, their services, and its settings."""

from __future__ import annotations

import asyncio
import contextlib
from collections.abc import Mapping
from pathlib import Path

from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException

from outrider.base.errors import OutriderError
from outrider.base.runs import RunState
from outrider.base.settings import Settings, merge, sources
from outrider.base.uris import file_of
from outrider.lsp.connection import CLIENT_SECONDS, Connection, plain
from outrider.lsp.findings import Findings
from outrider.lsp.indexing import announce
from outrider.lsp.relay import ModelRelay
from outrider.lsp.user import EditorUser
from outrider.service.service import Service


class Session(Connection):
    service: Service

    def __init__(self, flags: Mapping[str, object]) -> None:
        super().__init__()
        self.user = EditorUser(self)
        self.verbose = False
        self.relay = ModelRelay(self.protocol)
        self.service = self._serving([])
        self.findings = Findings(self)
        self.latest: RunState | None = None
        """The run that was started last, if it is of this workspace."""
        self._elsewhere: dict[frozenset[Path], Service] = {}
        self._flags = flags
        self._editor: Mapping[str, object] = {}
        self._announcing: asyncio.Task[None] | None = None

    @property
    def services(self) -> list[Service]:
        return [self.service, *self._elsewhere.values()]

    def service_on(self, folders: list[Path]) -> Service:
        """A report may be continued from an editor that has another project open, or none."""
        key = frozenset(folders)
        if key == frozenset(self.service.workspace.folders.values()):
            return self.service
        if key not in self._elsewhere:
            self._elsewhere[key] = self._serving(folders)
            for document in self.workspace.text_documents.values():
                self.sync(document.uri)
        return self._elsewhere[key]

    def _serving(self, folders: list[Path]) -> Service:
        return Service(folders, self.settings, self.relay, self.user)

    def settings(self) -> Settings:
        return merge(sources(self._flags, self._editor))

    def configure(self, options: object) -> None:
        """Take the editor's settings, given bare or under `outrider`."""
        if isinstance(options, dict):
            section = options.get("outrider", options)
            self._editor = {**self._editor, **section} if isinstance(section, dict) else {}
        try:
            self.verbose = self.settings().verbose
        except OutriderError as error:
            self.say(str(error), lsp.MessageType.Error)

    def open_folders(self, folders: list[Path]) -> None:
        self.service.keep_fresh([folder for folder in folders if folder.is_dir()])
        if self._announcing:
            self.announce_index()
        for document in self.workspace.text_documents.values():
            self.sync(document.uri)

    def sync(self, uri: str) -> None:
        if file := file_of(uri):
            for service in self.services:
                service.workspace.set_buffer(file, self.workspace.get_text_document(uri).source)
            self.synced.set()
            self.findings.check()

    def cancel(self, run: str | None, child: int | None) -> None:
        for service in self.services:
            service.runs.cancel(run, child)

    def answer(self, run: str, prompt: int, answer: str | None) -> None:
        for service in self.services:
            service.runs.answer(run, prompt, answer)

    async def show(self, uri: str, *, take_focus: bool) -> bool:
        """Asked whatever the client advertises: Helix can open a document and does not say so."""
        request = self.window_show_document_async(
            lsp.ShowDocumentParams(uri, take_focus=take_focus)
        )
        with contextlib.suppress(TimeoutError, JsonRpcException):
            shown = await asyncio.wait_for(request, CLIENT_SECONDS)
            return bool(shown and shown.success)
        return False

    def say(self, message: str, kind: lsp.MessageType) -> None:
        self.window_show_message(lsp.ShowMessageParams(kind, f"Outrider: {plain(message)}"))

    def announce_index(self) -> None:
        if self._announcing:
            self._announcing.cancel()
        self._announcing = self.spawn(announce(self, self.service))

    async def close(self) -> None:
        await asyncio.gather(*(service.close() for service in self.services))
