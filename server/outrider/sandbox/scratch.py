"""Private folders for what commands write."""

from __future__ import annotations

import contextlib
import os
import shutil
import tempfile
from pathlib import Path


def new_scratch() -> Path:
    return Path(tempfile.mkdtemp(prefix="outrider-sandbox-")).resolve()


def discard(folder: Path) -> None:
    """Commands and overlayfs leave folders that even their owner cannot enter."""
    for parent, names, _ in os.walk(folder):
        for name in names:
            if not (inner := Path(parent, name)).is_symlink():
                with contextlib.suppress(OSError):
                    inner.chmod(0o700)
    shutil.rmtree(folder, ignore_errors=True)


def write_like(file: Path, copy: Path, data: bytes) -> None:
    """Write a stand-in for `file`, which may not exist."""
    copy.parent.mkdir(parents=True, exist_ok=True)
    copy.write_bytes(data)
    with contextlib.suppress(OSError):
        shutil.copymode(file, copy)
