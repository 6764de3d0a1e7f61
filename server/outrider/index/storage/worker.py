"""The process that parses. A small file can crash or hang a grammar, and then only this dies."""

from __future__ import annotations

import contextlib
import faulthandler
import gc
import os
import queue
import signal
import sys
import threading
import time
from pkgutil import resolve_name
from typing import IO, TYPE_CHECKING, Any, cast

import msgspec

from outrider.base.streams import take_streams
from outrider.index.file_facts import Facts

if TYPE_CHECKING:
    from outrider.index.languages.builder import Stages

MAX_MEMORY_BYTES = 280_000_000
_NICENESS = 3
"""With a worker on every core, the server must still be first to answer the editor."""
_FILES_A_FUNCTION = 12
"""A function works on many files, and so has the time of this many."""
_MEASURE_SECONDS = 0.05
_WALK_DEPTH, _PACK_DEPTH = 20_000, 200


Task = tuple[str, bytes]
"""A language's name and a text, or a function as `module:name` and its argument."""
Reply = bytes | str
"""The result, or the reason why there is none."""


def send(stream: IO[bytes], batch: list[Task] | list[Reply]) -> None:
    message = msgspec.msgpack.encode(batch)
    stream.write(len(message).to_bytes(4) + message)
    stream.flush()


def receive(stream: IO[bytes]) -> list[Any]:
    header = stream.read(4)
    message = stream.read(int.from_bytes(header))
    if len(header) < 4 or len(message) < int.from_bytes(header):
        raise EOFError
    return msgspec.msgpack.decode(message, type=list)


def is_function(task: str) -> bool:
    return ":" in task


def deadline(task: str, seconds_a_file: float) -> float:
    return seconds_a_file * (_FILES_A_FUNCTION if is_function(task) else 1)


def extract(language_name: str, source: bytes) -> Facts:
    stages = _extracting(language_name, source)
    try:
        while True:
            next(stages)
    except StopIteration as end:
        return cast(Facts, end.value)


def perform(batch: list[Task]) -> list[Reply]:
    """Takes all tasks through one stage before the next, so the CPU's caches hold its code."""
    running = {number: _replying(*task) for number, task in enumerate(batch)}
    replies: list[Reply] = [""] * len(batch)
    while running:
        for number, stages in list(running.items()):
            try:
                next(stages)
            except StopIteration as end:
                replies[number] = end.value
                del running[number]
    return replies


def _replying(task: str, request: bytes) -> Stages[Reply]:
    try:
        if is_function(task):
            return bytes(resolve_name(task)(request))
        return _packed((yield from _extracting(task, request)))
    except RecursionError:
        return "nested too deeply"
    except MemoryError:
        os._exit(1)
    except Exception as error:
        return f"its syntax tree could not be read ({error!r})"


def _extracting(language_name: str, source: bytes) -> Stages[Facts]:
    from outrider.index.languages.tools import tools

    grammar, extractor = tools(language_name)
    return extractor.extract(grammar, source)


def _packed(facts: Facts) -> bytes:
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(_PACK_DEPTH)  # what packs within this, the server can unpack
    try:
        return facts.pack()
    finally:
        sys.setrecursionlimit(limit)


def _serve(seconds: float) -> None:
    """Answers each batch of tasks. A batch of small files has the time of one."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    _limit()
    gc.disable()
    sys.setrecursionlimit(_WALK_DEPTH)
    stdin, stdout = take_streams()
    batches: queue.SimpleQueue[list[Task]] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(stdin, batches), daemon=True).start()
    while True:
        batch = batches.get()
        _end_after(deadline(batch[0][0], seconds))
        replies = perform(batch)
        _end_after(0)
        send(stdout, replies)
        gc.collect(0)


def _end_after(seconds: float) -> None:
    """Sets when this process is killed, even if it is stuck in C. With 0, it is not."""
    if sys.platform != "win32":
        signal.setitimer(signal.ITIMER_REAL, seconds)
    elif seconds:  # this starts a thread each time, which takes as long as parsing a small file
        faulthandler.dump_traceback_later(seconds, exit=True)
    else:
        faulthandler.cancel_dump_traceback_later()


def _listen(stdin: IO[bytes], batches: queue.SimpleQueue[list[Task]]) -> None:
    """The pipe closes however the parent ends, and this thread sees that even mid-parse."""
    try:
        while True:
            batches.put(receive(stdin))
    finally:
        os._exit(0)


def _limit() -> None:
    if sys.platform == "win32":
        import psutil

        psutil.Process().nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
    else:
        import resource

        os.nice(_NICENESS)
        signal.signal(signal.SIGALRM, signal.SIG_DFL)  # the parent may have left it ignored
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGALRM])
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    if sys.platform == "linux":
        with contextlib.suppress(ValueError, OSError):  # the limit is lower already
            resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY_BYTES, MAX_MEMORY_BYTES))
    else:
        threading.Thread(target=_end_when_too_large, daemon=True).start()


def _end_when_too_large() -> None:
    """Only Linux enforces a limit on memory. A parse lets other threads run, so one measures."""
    import psutil

    process = psutil.Process()
    while process.memory_info().rss <= MAX_MEMORY_BYTES:
        time.sleep(_MEASURE_SECONDS)
    os._exit(1)


if __name__ == "__main__":
    _serve(float(sys.argv[1]))
