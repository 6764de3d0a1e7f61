"""Walking a folder in another process, while this one is still importing its libraries."""

from __future__ import annotations

import contextlib
import os
import pickle
import subprocess
import sys
from itertools import accumulate
from pathlib import Path
from typing import TYPE_CHECKING

from outrider.workspace.processes import start_module
from outrider.workspace.spelling import real

if TYPE_CHECKING:
    from outrider.workspace.listing import Listing

_FEW_ENTRIES = 300
"""A tree with no more is walked sooner than a process starts."""
_walking: dict[Path, tuple[subprocess.Popen[bytes], bool]] = {}


def begin(folder: Path, *, is_asked: bool) -> None:
    """Starts the walk. If the question `is_asked` already, later changes need not be looked for."""
    with contextlib.suppress(OSError):
        if (root := real(folder)) not in _walking and _is_large(root):
            _walking[root] = start_module(__name__, str(root)), is_asked


def is_begun(root: Path) -> bool:
    """Whether a walk waits to be taken, as when the program is starting on a large tree."""
    return root in _walking


def take(root: Path) -> Listing | None:
    """The listing from a walk that was begun. None if there is none, or it failed."""
    from outrider.workspace.updating import restamped, update

    if root not in _walking:
        return None
    process, is_asked = _walking.pop(root)
    packed = process.communicate()[0]
    if process.returncode:
        return None
    listing: Listing = pickle.loads(packed)
    if not is_asked:
        update(listing, restamped(listing))
    return listing


def _is_large(root: Path) -> bool:
    sizes = (len(folders) + len(files) for _, folders, files in os.walk(root))
    return any(size > _FEW_ENTRIES for size in accumulate(sizes))


if __name__ == "__main__":
    import gc

    gc.disable()
    from outrider.base.process import exit_now
    from outrider.workspace.walk import walk

    pickle.dump(walk(Path(sys.argv[1])), sys.stdout.buffer)
    exit_now(0)
