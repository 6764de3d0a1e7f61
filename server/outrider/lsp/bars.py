"""A progress bar in the editor."""

from __future__ import annotations

import asyncio
from collections.abc import Callable

from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException

from outrider.lsp.connection import CLIENT_SECONDS, Connection


class Bar:
    """Shows the latest message, so a slow client never holds up the work."""

    def __init__(
        self,
        connection: Connection,
        token: lsp.ProgressToken,
        title: str,
        cancel: Callable[[], None] | None = None,
        create: bool = True,
    ) -> None:
        self._progress, self._token = connection.work_done_progress, token
        self._latest: tuple[str, int | None, bool] = ("", None, True)
        self._changed = asyncio.Event()
        self.task = connection.spawn(self._show(title, cancel, create))

    def update(self, message: str, percentage: int | None, *, live: bool) -> None:
        if self._latest != (message, percentage, live):
            self._latest = message, percentage, live
            self._changed.set()

    async def _show(self, title: str, cancel: Callable[[], None] | None, create: bool) -> None:
        progress, token = self._progress, self._token
        try:
            if create:
                await asyncio.wait_for(progress.create_async(token), CLIENT_SECONDS)
        except (TimeoutError, JsonRpcException):
            return
        message, percentage, live = self._latest
        self._changed.clear()
        begin = lsp.WorkDoneProgressBegin(
            title=title, cancellable=bool(cancel), message=message, percentage=percentage
        )
        progress.begin(token, begin)
        if cancel:
            progress.tokens[token].add_done_callback(lambda _: cancel())
        while live:
            await self._changed.wait()
            self._changed.clear()
            message, percentage, live = self._latest
            if live:
                progress.report(
                    token, lsp.WorkDoneProgressReport(message=message, percentage=percentage)
                )
        progress.end(token, lsp.WorkDoneProgressEnd(message=message))
