"""Which files git tracks. Git is asked again only when its index has changed.

This needs no check of whose repository it is: a name only counts if such a file is here.
"""

from __future__ import annotations

import os
from functools import lru_cache
from pathlib import Path

from outrider.workspace.git import NoHistory, run_git
from outrider.workspace.stamps import Stamp, stamp_at

_known: dict[Path, tuple[Stamp, frozenset[str]]] = {}


def tracked(top: Path, folder: Path) -> frozenset[str]:
    """The paths in a folder that git tracks and has checked out, or none if git cannot say.

    While they stay the same, so does the object: comparing them costs nothing.
    """
    if not ((files := git_files(top)) and (stamp := stamp_at(files[0]))):
        return frozenset()
    if folder not in _known or _known[folder][0] != stamp:
        try:
            listed = run_git(folder, f"--work-tree={top}", "ls-files", "-z", "-t")
        except NoHistory:
            listed = b""
        rows = listed.decode(errors="replace").split("\0")
        names = frozenset(row[2:] for row in rows if row[:1] in ("H", "M"))
        same = folder in _known and _known[folder][1] == names
        _known[folder] = stamp, _known[folder][1] if same else names
    return _known[folder][1]


def git_files(top: Path) -> tuple[Path, ...]:
    """Where git keeps its index and its `info/exclude`, or nothing if that is unknown."""
    if os.path.isdir(top / ".git"):  # noqa: PTH112 (it never raises)
        return top / ".git/index", top / ".git/info/exclude"
    return _linked_files(top, stamp) if (stamp := stamp_at(top / ".git")) else ()


@lru_cache(maxsize=1024)
def _linked_files(top: Path, _changed: Stamp) -> tuple[Path, ...]:
    try:
        places = run_git(top, "rev-parse", "--git-path", "index", "--git-path", "info/exclude")
    except NoHistory:
        return ()
    return tuple(top / place for place in os.fsdecode(places).splitlines())
