"""Stamps, which tell that a file has changed without reading it."""

import os
from pathlib import Path

Stamp = tuple[int, int, int]
"""Changes whenever a file's text does."""


def stamp_of(status: os.stat_result) -> Stamp:
    """Tools can put back the time of writing, and on Windows `st_ctime` is that of creation."""
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size


def stamp_at(name: str | Path) -> Stamp | None:
    """The stamp of whatever has this name, not following a link. None if nothing has."""
    try:
        return stamp_of(os.lstat(name))
    except OSError:
        return None
