"""Stamps, which tell that a file has changed without reading it."""

import os
import time
from pathlib import Path

Stamp = tuple[int, int, int]
"""Changes whenever a file's text does."""
_TICK_NS = 2_000_000_000
"""The coarsest clock of a disk."""


def stamp_of(status: os.stat_result) -> Stamp:
    """Tools can put back the time of writing, and on Windows `st_ctime` is that of creation."""
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size


def stamp_at(name: str | Path) -> Stamp | None:
    """The stamp of whatever has this name, not following a link. None if nothing has."""
    try:
        return stamp_of(os.lstat(name))
    except OSError:
        return None


def target_stamp(name: Path) -> Stamp | None:
    """The stamp of the file that a name leads to, through any link."""
    try:
        return stamp_of(name.stat())
    except OSError:
        return None


def settled(stamp: Stamp | None) -> Stamp | None:
    """The stamp, if it is old enough that any further change will give another."""
    return stamp if stamp and abs(time.time_ns() - stamp[0]) > _TICK_NS else None
