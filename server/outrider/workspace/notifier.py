"""The process that watches folders, and writes a line whenever something in them changes.

watchfiles holds the GIL while it sets its watches. In the server, that would stop every reply for
as long, and again whenever a folder came or went.
"""

import json
import os
import sys
import threading
from pathlib import Path


def _serve(folders: list[str], *, by_tree: bool) -> None:
    import watchfiles

    threading.Thread(target=_end_with_parent, daemon=True).start()
    wanted = set(map(Path, folders))
    batches = watchfiles.watch(
        *(folder for folder in wanted if not (by_tree and wanted.intersection(folder.parents))),
        recursive=by_tree,
        watch_filter=lambda _, name: not wanted.isdisjoint([Path(name), Path(name).parent]),
        rust_timeout=500,
        yield_on_timeout=True,
        ignore_permission_denied=True,
    )
    for number, changes in enumerate(batches):
        # The first line is for what changed between the last walk and the start of watching.
        if changes or number == 0:
            print(flush=True)


def _end_with_parent() -> None:
    sys.stdin.read()
    os._exit(0)


if __name__ == "__main__":
    _serve(json.loads(sys.stdin.readline()), by_tree=sys.argv[1] == "tree")
