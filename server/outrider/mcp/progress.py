"""A run as MCP progress: one line, sent whenever it changes."""

from __future__ import annotations

import asyncio

from mcp.server.mcpserver import Context

from outrider.base.runs import ChildEvent, Event
from outrider.base.sweeps import progress
from outrider.fanout.run import Run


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
        reporting = asyncio.create_task(self._report(run))
        try:
            await run.done.wait()
        finally:
            reporting.cancel()

    async def _report(self, run: Run) -> None:
        # The protocol wants a number that grows with each notice, so it counts them.
        notices, children = 0, run.state.children
        while await self._changed.wait():
            self._changed.clear()
            notices += 1
            done = f"{sum(not child.live for child in children)} of {len(children)} done"
            done = progress(run.state.items) if run.state.items else done
            line = " · ".join(filter(None, [done, str(run.state.usage), self._latest]))
            await self._context.report_progress(notices, message=line)
