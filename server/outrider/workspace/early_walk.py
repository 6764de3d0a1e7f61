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
    """The first listing of a large tree. None for a small one, or if its walk failed."""
    from outrider.workspace.updating import restamped, update

    if root not in _walking:
        from outrider.workspace.kept_listing import current_listing

        return current_listing(root) if _is_large(root) else None
    process, is_asked = _walking.pop(root)
    assert process.stdin and process.stdout
    try:
        listing: Listing = pickle.load(process.stdout)
        if not is_asked:  # each process looks at half of the stamps
            os.write(process.stdin.fileno(), b"?")
            update(listing, restamped(listing, 0, 2) + pickle.load(process.stdout))
        return listing
    except (EOFError, pickle.UnpicklingError, BrokenPipeError):
        return None
    finally:
        with process:
            process.kill()


def _is_large(root: Path) -> bool:
    sizes = (len(folders) + len(files) for _, folders, files in os.walk(root))
    return any(size > _FEW_ENTRIES for size in accumulate(sizes))


def _serve(root: Path) -> None:
    """Sends the listing and, when asked, the changes since then to its half of that."""
    from outrider.workspace.kept_listing import current_listing
    from outrider.workspace.updating import restamped

    listing = current_listing(root)
    pickle.dump(listing, sys.stdout.buffer)
    sys.stdout.flush()
    if sys.stdin.buffer.read(1):
        pickle.dump(restamped(listing, 1, 2), sys.stdout.buffer)


if __name__ == "__main__":
    import gc

    gc.disable()
    from outrider.base.process import exit_now

    _serve(Path(sys.argv[1]))
    exit_now(0)
