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
from typing import IO

from outrider.base.streams import take_streams
from outrider.index.facts import Facts

MAX_MEMORY_BYTES = 280_000_000
_NICENESS = 3
"""With a worker on every core, the server must still be first to answer the editor."""
_FILES_A_FUNCTION = 12
"""A function works on many files, and so has the time of this many."""
_MEASURE_SECONDS = 0.05
_WALK_DEPTH, _PACK_DEPTH = 20_000, 200


def send(stream: IO[bytes], *messages: bytes) -> None:
    stream.write(b"".join(len(message).to_bytes(4) + message for message in messages))
    stream.flush()


def receive(stream: IO[bytes]) -> bytes:
    header = stream.read(4)
    message = stream.read(int.from_bytes(header))
    if len(header) < 4 or len(message) < int.from_bytes(header):
        raise EOFError
    return message


def is_function(task: str) -> bool:
    return ":" in task


def deadline(task: str, seconds_a_file: float) -> float:
    return seconds_a_file * (_FILES_A_FUNCTION if is_function(task) else 1)


def perform(task: str, request: bytes) -> bytes:
    """Runs a function named as `module:name`, or packs the facts of a text in a language."""
    if is_function(task):
        return bytes(resolve_name(task)(request))
    sys.setrecursionlimit(_WALK_DEPTH)
    facts = extract(task, request)
    sys.setrecursionlimit(_PACK_DEPTH)  # what packs within this, the server can unpack
    try:
        return facts.pack()
    finally:
        sys.setrecursionlimit(_WALK_DEPTH)


def extract(language_name: str, source: bytes) -> Facts:
    from outrider.index.languages.tools import tools

    grammar, extractor = tools(language_name)
    return extractor.extract(grammar, source)


def _serve(seconds: float) -> None:
    """Answers a task and a request with the result, or with nothing and a reason."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    _limit()
    gc.disable()
    stdin, stdout = take_streams()
    requests: queue.SimpleQueue[tuple[bytes, bytes]] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(stdin, requests), daemon=True).start()
    replies: list[bytes] = []
    while True:
        task, request = requests.get()
        _end_after(deadline(task.decode(), seconds))
        packed, reason = b"", ""
        try:
            packed = perform(task.decode(), request)
        except RecursionError:
            reason = "nested too deeply"
        except MemoryError:
            os._exit(1)
        except Exception as error:
            reason = f"its syntax tree could not be read ({error!r})"
        _end_after(0)
        replies += packed, reason.encode(errors="replace")
        if requests.empty():  # the parent is woken once for a batch
            send(stdout, *replies)
            replies.clear()
        gc.collect(0)


def _end_after(seconds: float) -> None:
    """Sets when this process is killed, even if it is stuck in C. With 0, it is not."""
    if sys.platform != "win32":
        signal.setitimer(signal.ITIMER_REAL, seconds)
    elif seconds:  # this starts a thread each time, which takes as long as parsing a small file
        faulthandler.dump_traceback_later(seconds, exit=True)
    else:
        faulthandler.cancel_dump_traceback_later()


def _listen(stdin: IO[bytes], requests: queue.SimpleQueue[tuple[bytes, bytes]]) -> None:
    """The pipe closes however the parent ends, and this thread sees that even mid-parse."""
    try:
        while True:
            requests.put((receive(stdin), receive(stdin)))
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
