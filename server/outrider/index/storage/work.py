"""What the index's thread is doing: long work reports, stops and gives way through this."""

from __future__ import annotations

import threading
from collections.abc import Callable, Collection, Iterator
from concurrent.futures import Future, wait
from typing import TypeVar

from outrider.index.model import Progress

T = TypeVar("T")

_POLL_SECONDS = 0.02


class Cancelled(Exception):
    """Nobody waits for this work any longer."""


class Work:
    """For the index's thread, except that any may read `progress`."""

    def __init__(self) -> None:
        self.cancelled = threading.Event()
        """That of the running query."""
        self.run_quick_queries: Callable[[], None] = lambda: None
        self.progress: Progress | None = None

    def step(self) -> None:
        """Raises `Cancelled` if the query was."""
        if self.cancelled.is_set():
            raise Cancelled

    def give_way(self) -> None:
        """Like `step`, and runs any quick queries that wait. They may use all of the store."""
        self.step()
        self.run_quick_queries()

    def through(self, doing: str, items: Collection[T]) -> Iterator[T]:
        """Yields the items, with a `step` before each. Of nested loops, the outermost reports."""
        reports = self.progress is None
        try:
            for done, item in enumerate(items):
                self.step()
                if reports:
                    self.progress = Progress(doing, done, len(items))
                yield item
        finally:
            if reports:
                self.progress = None

    def wait(self, future: Future[T]) -> T:
        """Waits for a worker's result, unless the query is cancelled first."""
        while not future.done():
            self.step()
            wait([future], _POLL_SECONDS)
        return future.result()
