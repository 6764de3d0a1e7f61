"""The connection to one client: what that client can do, and the documents that it has open."""

from __future__ import annotations

import asyncio
from collections.abc import Coroutine
from typing import Any

from lsprotocol import types as lsp
from pygls.lsp.server import LanguageServer

from outrider import __version__
from outrider.base.printable import printable
from outrider.lsp.lazy_types import converter
from outrider.lsp.positions import Positions

CLIENT_SECONDS = 10
"""How long the client gets to answer a request that needs no person."""


class Connection(LanguageServer):
    def __init__(self) -> None:
        # With whole texts, client and server cannot disagree about where lines break.
        # Unlike pygls's converter, lsprotocol's leaves our own messages as plain JSON.
        sync = lsp.TextDocumentSyncKind.Full
        super().__init__("outrider", __version__, sync, converter_factory=converter)
        self.positions = Positions()
        self.wants_events = False
        self.wants_child_progress = True
        self.saves = False
        """Whether the client answers `outrider/save`."""
        self.synced = asyncio.Event()
        """Set whenever the editor reports a text."""
        self._tasks: set[asyncio.Task[None]] = set()

    def spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task

    @property
    def lists_actions(self) -> bool:
        documents = self.client_capabilities.text_document
        return bool(documents and documents.code_action)

    @property
    def shows_progress(self) -> bool:
        window = self.client_capabilities.window
        return bool(window and window.work_done_progress)

    @property
    def takes_edits(self) -> bool:
        workspace = self.client_capabilities.workspace
        return bool(workspace and workspace.apply_edit)


def plain(message: str) -> str:
    """A message with no link in it. VS Code makes one, even to a command, of `[text](target)`."""
    return printable(message).replace("](", "] (")
