"""The process that watches folders, and says on request what has changed in them.

watchfiles holds the GIL while it sets its watches, which in the server would stop every reply.

Each request is a line: a list of folders to watch from now on, often empty. The reply is a
`Notice`. Between requests nothing runs but the thread that collects the system's events. To reply,
it touches a marker file and waits to hear of that. Events come in order, so by then it has all
earlier ones.
"""

from __future__ import annotations

import json
import os
import re
import sys
import time
from collections.abc import Generator
from pathlib import Path
from typing import Any, NamedTuple

_MARKER_SECONDS = 0.1
_MOST_WATCHERS = 4
"""Folders cannot be added to a watcher, and a user may have only so many of them."""
_SHARED_DISK = r"nfs|cifs|smb|9p|fuse|afs|afp|vbox|virtiofs|drvfs|lustre|ceph|gpfs|dav|prl"

_Batches = Generator[set[tuple[Any, str]], None, None]


class Notice(NamedTuple):
    names: list[str]
    complete: bool
    """If not, other files may have changed too."""
    local: bool
    """If not, another machine may write to the folders, and that goes unheard."""


def _serve(markers: str, *, by_tree: bool) -> None:
    wanted: set[str] = set()
    watchers: list[_Batches] = []
    local = True
    for number, line in enumerate(sys.stdin):
        old, new = list(watchers), set(json.loads(line))
        if new:
            wanted |= new
            local = local and _are_local(new)
            if by_tree or len(watchers) == _MOST_WATCHERS:
                # One that has become a link would take over the watch of the folder it leads to.
                wanted = new | {at for at in wanted - new if os.path.realpath(at) == at}
                watchers, new = [], wanted
            watchers.append(_watch(markers, new, by_tree=by_tree))
        (marker := Path(markers, str(number))).touch()
        heard = [_until(str(marker), batches) for batches in {*old, *watchers}]
        marker.unlink()
        near = (at for at in set().union(*heard) if at in wanted or os.path.dirname(at) in wanted)  # noqa: PTH120
        names = [at for at in near if not at.startswith(markers)]
        print(json.dumps(Notice(names, all(str(marker) in at for at in heard), local)), flush=True)
        for batches in set(old).difference(watchers):
            batches.close()


def _watch(markers: str, folders: set[str], *, by_tree: bool) -> _Batches:
    """Fails if the system has no more watches, which `ignore_permission_denied` would hide."""
    import watchfiles

    if by_tree:
        folders = {at for at in folders if folders.isdisjoint(map(str, Path(at).parents))}
    batches = watchfiles.watch(
        markers,
        *(folder for folder in folders if os.access(folder, os.R_OK)),
        recursive=by_tree,
        watch_filter=None,
        debounce=50,
        step=1,
        rust_timeout=1,
        yield_on_timeout=True,
        force_polling=False,
        ignore_permission_denied=False,
    )
    next(batches)
    return batches


def _until(marker: str, batches: _Batches) -> set[str]:
    heard, deadline = set[str](), time.monotonic() + _MARKER_SECONDS
    while marker not in heard and time.monotonic() < deadline:
        heard |= {name for _, name in next(batches)}
    return heard


def _are_local(folders: set[str]) -> bool:
    import psutil

    is_local = {
        at.mountpoint: not (re.search(_SHARED_DISK, at.fstype) or "remote" in at.opts.split(","))
        for at in psutil.disk_partitions(all=True)
    }

    def on_local_disk(folder: Path) -> bool:
        mounts = (at for at in map(str, (folder, *folder.parents)) if at in is_local)
        return is_local.get(next(mounts, ""), False)

    tops = (at for at in folders if at in is_local or os.path.dirname(at) not in folders)  # noqa: PTH120
    return all(on_local_disk(Path(top)) for top in tops)


if __name__ == "__main__":
    import tempfile

    with tempfile.TemporaryDirectory(prefix="outrider-", ignore_cleanup_errors=True) as scratch:
        _serve(os.path.realpath(scratch), by_tree=sys.argv[1] == "tree")
