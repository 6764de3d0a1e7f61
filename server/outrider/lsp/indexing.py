"""The index's work as the editor shows it."""

from __future__ import annotations

import itertools

from msgspec.structs import asdict

from outrider.index.model import IndexState, Progress
from outrider.lsp.bars import Bar
from outrider.lsp.connection import Connection
from outrider.service.progress import follow, in_words
from outrider.service.service import Service

_numbers = itertools.count(1)


async def announce(connection: Connection, service: Service) -> None:
    """Show a bar while the index takes long, and send its state to a client that wants events."""
    index = service.index
    bar: Bar | None = None
    told: IndexState | None = None

    def show(progress: Progress | None) -> None:
        nonlocal bar, told
        state = index.state()
        if connection.wants_events and state != told:
            connection.protocol.notify("outrider/index", asdict(told := state))
        if progress is None or service.runs.states:  # a run's own bar tells how far the index is
            if bar:
                bar.update("" if progress else "Done", None, live=False)
            bar = None
        # A client that gets the state shows the first fill in its own way.
        elif connection.shows_progress and (state.ready or not connection.wants_events):
            bar = bar or Bar(connection, f"outrider/index/{next(_numbers)}", "Outrider: index")
            percentage = min(100, 100 * progress.done // max(1, progress.total))
            bar.update(in_words(progress), percentage, live=True)

    show(None)
    try:
        await follow(index, show)
    finally:
        if bar:
            bar.update("", None, live=False)
