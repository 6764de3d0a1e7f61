"""The process that watches folders, and writes a `Notice` a line when something in them changes.

watchfiles holds the GIL while it sets its watches. In the server, that would stop every reply for
as long, and again whenever a folder came or went.

It reads a line of folders, and then requests: numbers that count up. To answer one it touches a
marker file and waits to hear of that. Events come in order, so by then it has all earlier ones.
"""

import json
import os
import queue
import shutil
import sys
import threading
import time
from pathlib import Path
from typing import NamedTuple

_PAUSE_SECONDS = 0.25
_MARKER_SECONDS = 0.1


class Notice(NamedTuple):
    answered: int
    """The latest request that it covers."""
    names: list[str]
    complete: bool
    """If not, other files may have changed too."""


def _serve(markers: Path, folders: list[str], *, by_tree: bool) -> None:
    import watchfiles

    requests: queue.SimpleQueue[int] = queue.SimpleQueue()
    threading.Thread(target=_read_requests, args=[requests, markers], daemon=True).start()
    wanted = {markers, *map(Path, folders)}
    batches = watchfiles.watch(
        *(folder for folder in wanted if not (by_tree and wanted.intersection(folder.parents))),
        recursive=by_tree,
        watch_filter=None,
        debounce=50,
        step=1,
        rust_timeout=1,
        yield_on_timeout=True,
        ignore_permission_denied=True,
    )
    next(batches)
    answered = 0
    _write(Notice(answered, [], complete=False))  # for what changed before the watches were set
    while True:
        try:
            answered = requests.get(timeout=_PAUSE_SECONDS)
            marker = markers / str(answered)
            marker.touch()
        except queue.Empty:
            marker = None
        heard = {Path(name) for _, name in next(batches)}
        deadline = time.monotonic() + _MARKER_SECONDS
        while marker and marker not in heard and time.monotonic() < deadline:
            heard |= {Path(name) for _, name in next(batches)}
        near = (at for at in heard if at.parent in wanted or at in wanted)
        names = [str(at) for at in near if markers not in (at, at.parent)]
        if marker or names:
            _write(Notice(answered, names, complete=marker is None or marker in heard))
        if marker:
            marker.unlink()


def _write(notice: Notice) -> None:
    print(json.dumps(notice), flush=True)


def _read_requests(requests: queue.SimpleQueue[int], markers: Path) -> None:
    for line in sys.stdin:
        requests.put(int(line))
    shutil.rmtree(markers, ignore_errors=True)  # the server has gone
    os._exit(0)


if __name__ == "__main__":
    _, unit, markers = sys.argv
    _serve(Path(markers).resolve(), json.loads(sys.stdin.readline()), by_tree=unit == "tree")
