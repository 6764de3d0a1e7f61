"""Walking a folder in another process, while this one is still importing its libraries."""

from __future__ import annotations

import contextlib
import pickle
import subprocess
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from outrider.workspace.processes import start_module
from outrider.workspace.spelling import real

if TYPE_CHECKING:
    from outrider.workspace.listing import Listing

_walking: dict[Path, subprocess.Popen[bytes]] = {}


def begin(folder: Path) -> None:
    with contextlib.suppress(OSError):
        if (root := real(folder)) not in _walking and root.is_dir():
            _walking[root] = start_module(__name__, str(root))


def take(root: Path) -> Listing | None:
    """The listing from a walk that was begun, which may be out of date. None if there is none."""
    if (process := _walking.pop(root, None)) is None:
        return None
    packed = process.communicate()[0]
    return None if process.returncode else pickle.loads(packed)


if __name__ == "__main__":
    import gc

    gc.disable()
    from outrider.base.process import exit_now
    from outrider.workspace.walk import walk

    pickle.dump(walk(Path(sys.argv[1])), sys.stdout.buffer)
    exit_now(0)
