"""MCP progress: one line on how a call stands, which also keeps the client from timing out."""

from __future__ import annotations

import asyncio
import itertools
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from mcp.server.mcpserver import Context

from outrider.base.runs import ChildEvent, Event
from outrider.base.sweeps import progress
from outrider.fanout.run import Run
from outrider.index.index import Index
from outrider.service.progress import WORKING, in_words

QUIET_SECONDS = 2.0
"""The longest time without a notice. A call that ends sooner, with no news, sends none."""


class Progress:
    """The listener of one run."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._changed = asyncio.Event()
        self._latest = ""

    def __call__(self, event: Event) -> None:
        if isinstance(event, ChildEvent):
            child = event.state
            self._latest = f"child {child.id}: {child.step or child.status}"
            self._changed.set()

    async def until_done(self, run: Run) -> None:
        with _reporting(self._context, lambda: self._line(run), self._changed):
            await run.done.wait()

    def _line(self, run: Run) -> str:
        children = run.state.children
        done = f"{sum(not child.live for child in children)} of {len(children)} done"
        done = progress(run.state.items) if run.state.items else done
        parts = [done, str(run.state.usage), self._latest] if children else [run.state.step]
        return " · ".join(filter(None, parts))


@contextmanager
def reporting_index(context: Context, index: Index) -> Iterator[None]:
    """Say what the index is doing, for as long as a call waits for it."""
    with _reporting(context, lambda: in_words(index.progress() or WORKING), asyncio.Event()):
        yield


@contextmanager
def _reporting(context: Context, line: Callable[[], str], news: asyncio.Event) -> Iterator[None]:
    async def report() -> None:
        # The protocol wants a number that grows with each notice, so it counts them.
        for notice in itertools.count(1):
            with suppress(TimeoutError):
                async with asyncio.timeout(QUIET_SECONDS):
                    await news.wait()
            news.clear()
            await context.report_progress(notice, message=line())

    reporting = asyncio.create_task(report())
    try:
        yield
    finally:
        reporting.cancel()
