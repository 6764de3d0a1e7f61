"""The pool of processes that parse files and index their words."""

from __future__ import annotations

import contextlib
import itertools
import os
import queue
import subprocess
import sys
import threading
import time
from concurrent.futures import Future
from functools import cache

from msgspec import Struct, field

from outrider.base.errors import OutriderError
from outrider.index.languages.language import Language
from outrider.index.storage import worker
from outrider.workspace.processes import start_module

DEADLINE_SECONDS = 10.0
_MAX_WORKERS = 16
_IDLE_SECONDS = 60
_BYTES_A_WORKER = 250_000
"""Parsing this much takes about as long as starting a worker."""
_BATCH_BYTES = 100_000
"""A query may wait for a worker to parse this much, which takes about 10 ms."""


class Unparsable(Exception):
    """Its message says why, in words that follow a path."""


class Refused(Unparsable):
    """The text itself is the cause, so trying again would change nothing."""


class Closed(OutriderError):
    def __init__(self) -> None:
        super().__init__("The index was closed. Ask again.")


class _Job(Struct, order=True):
    rank: tuple[bool, int]
    """No two are equal, so the other fields are never compared."""
    task: str = ""
    """A language's name, or a function as `module:name`."""
    request: bytes = b""
    result: Future[bytes] = field(default_factory=Future)

    @property
    def is_in_background(self) -> bool:
        """Whether it is a file that no query waits for."""
        return self.rank[0] and bool(self.task) and not worker.is_function(self.task)


class Parsers:
    """A thread for each worker feeds it. Workers start when there is work, and end when idle."""

    def __init__(self) -> None:
        self._jobs: queue.PriorityQueue[_Job] = queue.PriorityQueue()
        self._order = itertools.count()
        self._lock = threading.Lock()
        self._threads = self._unfinished = self._submitted_bytes = 0
        self._processes: set[subprocess.Popen[bytes]] = set()
        self._closed = False

    def submit(self, language: Language, source: bytes, *, urgent: bool) -> Future[bytes]:
        """The packed facts, or `Unparsable`."""
        return self.call(language.name, source, urgent=urgent)

    def call(self, task: str, request: bytes, *, urgent: bool) -> Future[bytes]:
        """Runs a function from bytes to bytes, named as `module:name`. It may be `Unparsable`."""
        job = _Job((not urgent, next(self._order)), task, request)
        with self._lock:
            if self._closed:
                raise Closed
            self._jobs.put(job)
            self._unfinished += 1
            self._submitted_bytes = len(request) + (self._submitted_bytes if self._threads else 0)
            if worker.is_function(task):  # its request does not tell how much work it is
                self._submitted_bytes += _BYTES_A_WORKER
            worthwhile = 2 + self._submitted_bytes // _BYTES_A_WORKER
            if self._threads < min(self._unfinished, worthwhile, cores()):
                self._threads += 1
                threading.Thread(target=self._feed, name="outrider-parser", daemon=True).start()
        return job.result

    def warm_up(self) -> None:
        """Starts the first two workers, by giving each a task that does nothing."""
        for _ in range(2):
            self.call("builtins:bytes", b"", urgent=False)

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for process in self._processes:
                process.kill()
            for _ in range(self._threads):
                self._jobs.put(_Job((True, next(self._order))))

    def _feed(self) -> None:
        process = None
        while first := self._next():
            batches = [self._batch(first)]
            while batches:
                jobs = batches.pop()
                try:
                    if process is None or process.poll() is not None:
                        self._stop(process)
                        process = self._start()
                    outcomes = _parse(process, jobs)
                except (Unparsable, OutriderError) as error:
                    if len(jobs) > 1:  # trying each alone tells which was at fault
                        batches += [[job] for job in reversed(jobs)]
                        continue
                    outcomes = [Closed() if self._closed else error]
                self._finish(len(jobs))
                for job, outcome in zip(jobs, outcomes, strict=True):
                    if isinstance(outcome, bytes):
                        job.result.set_result(outcome)
                    else:
                        job.result.set_exception(outcome)
        self._stop(process)

    def _batch(self, first: _Job) -> list[_Job]:
        """Adds more small files to one that can wait, since each exchange costs as much as one."""
        jobs, size = [first], len(first.request)
        with contextlib.suppress(queue.Empty):
            while first.is_in_background and size < _BATCH_BYTES:
                job = self._jobs.get_nowait()
                if not job.is_in_background or (size := size + len(job.request)) > _BATCH_BYTES:
                    self._jobs.put(job)
                    break
                if self._begin(job):
                    jobs.append(job)
        return jobs

    def _next(self) -> _Job | None:
        while True:
            with contextlib.suppress(queue.Empty):
                job = self._jobs.get(timeout=_IDLE_SECONDS)
                if not job.task:
                    return None
                if self._begin(job):
                    return job
                continue
            with self._lock:
                if self._jobs.empty():
                    self._threads -= 1
                    return None

    def _begin(self, job: _Job) -> bool:
        """False if it was cancelled."""
        if not (is_wanted := job.result.set_running_or_notify_cancel()):
            self._finish(1)
        return is_wanted

    def _finish(self, count: int) -> None:
        with self._lock:
            self._unfinished -= count

    def _start(self) -> subprocess.Popen[bytes]:
        if self._closed:
            raise Closed
        try:
            process = start_module(worker.__name__, str(DEADLINE_SECONDS))
        except OSError as error:
            raise OutriderError(f"Cannot start a parser with {sys.executable}: {error}.") from None
        with self._lock:
            self._processes.add(process)
            if self._closed:
                process.kill()
        return process

    def _stop(self, process: subprocess.Popen[bytes] | None) -> None:
        if process:
            with self._lock:
                self._processes.discard(process)
            with contextlib.suppress(OSError), process:
                process.kill()


def _parse(process: subprocess.Popen[bytes], jobs: list[_Job]) -> list[bytes | Exception]:
    """Raises `Unparsable` if the worker dies."""
    stdin, stdout, started = process.stdin, process.stdout, time.monotonic()
    assert stdin and stdout
    try:
        worker.send(stdin, [(job.task, job.request) for job in jobs])
        replies: list[worker.Reply] = worker.receive(stdout)
    except (OSError, EOFError):
        process.wait()
        seconds = worker.deadline(jobs[0].task, DEADLINE_SECONDS)
        if time.monotonic() - started >= seconds:
            raise Unparsable(f"parsing took over {seconds:g} s") from None
        raise Unparsable("it crashed the parser or ran it out of memory") from None
    return [Refused(reply) if isinstance(reply, str) else reply for reply in replies]


@cache
def cores() -> int:
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(usable or 1, _MAX_WORKERS)
