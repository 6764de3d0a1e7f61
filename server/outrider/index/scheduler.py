"""The index's one thread, and the order in which it runs what is asked of it."""

from __future__ import annotations

import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any

from msgspec import Struct, field

from outrider.index.storage.parsers import Closed
from outrider.index.storage.store import Store

_MAX_RUNNING = 3
"""Each job that overtakes another lies on the same stack."""
_MAX_RESTARTS = 2


class Job(Struct):
    """`work` must be safe to abandon and to run again."""

    work: Callable[[], Any]
    is_quick: bool
    cancelled: threading.Event = field(default_factory=threading.Event)
    result: Future[Any] = field(default_factory=Future)
    restarts: int = 0


class _Outdated(Exception):
    """Files changed under a job, and a quick one is waiting to see them."""


class Scheduler:
    """Runs jobs in turn. A quick one goes first, and runs in the middle of a long one.

    A job sees one state of the files. If they have changed when a quick one comes, the long one
    starts again after it. That happens only twice, so that typing cannot hold it up for ever.
    """

    def __init__(self, store: Store, close: Callable[[], None]) -> None:
        self._store, self._close = store, close
        self._quick: deque[Job] = deque()
        self._long: deque[Job] = deque()
        self._running: list[Job] = []
        self._arrival = threading.Condition()
        self._thread: threading.Thread | None = None
        self._closed = False
        store.work.run_quick_queries = self._overtake

    def is_current_thread(self) -> bool:
        return threading.current_thread() is self._thread

    def submit(self, job: Job) -> None:
        with self._arrival:
            if self._closed:
                raise Closed
            if self._thread is None:
                self._thread = threading.Thread(
                    target=self._serve, name="outrider-index", daemon=True
                )
                self._thread.start()
            (self._quick if job.is_quick else self._long).append(job)
            self._arrival.notify()

    def close(self) -> None:
        """Takes no more jobs. The thread ends after those that it has."""
        with self._arrival:
            self._closed = True
            self._arrival.notify()

    def _serve(self) -> None:
        while job := self._next():
            self._run(job)
        self._close()

    def _next(self) -> Job | None:
        with self._arrival:
            self._arrival.wait_for(lambda: self._quick or self._long or self._closed)
            waiting = self._quick or self._long
            return waiting.popleft() if waiting else None

    def _run(self, job: Job) -> None:
        if not (job.restarts or job.result.set_running_or_notify_cancel()):
            return
        work, outer = self._store.work, self._store.work.cancelled
        work.cancelled = job.cancelled
        self._running.append(job)
        try:
            if len(self._running) == 1:
                self._store.sync()
            job.result.set_result(job.work())
        except _Outdated:
            job.restarts += 1
            self._long.appendleft(job)
        except Exception as error:
            job.result.set_exception(error)
        finally:
            self._running.pop()
            work.cancelled = outer
            if not self._running:
                work.progress = None

    def _overtake(self) -> None:
        while self._quick and len(self._running) < _MAX_RUNNING:
            if not self._store.is_behind():
                self._run(self._quick.popleft())
            elif len(self._running) == 1 and self._running[0].restarts < _MAX_RESTARTS:
                raise _Outdated
            else:
                return
