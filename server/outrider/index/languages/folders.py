"""Arithmetic on the workspace's paths, which are relative and use `/` on every system."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import takewhile
from posixpath import dirname, join, normpath


def joined(*steps: str) -> str:
    """With `.` and `..` followed. The top folder is empty."""
    path = normpath(join(*steps))
    return "" if path == "." else path


def above(path: str) -> list[str]:
    """The folders that hold a path, nearest first."""
    folders = [dirname(path)]
    while folders[-1] != dirname(folders[-1]):
        folders.append(dirname(folders[-1]))
    return folders


def shared_steps(one: str, other: str) -> int:
    pairs = zip(one.split("/"), other.split("/"), strict=False)
    return sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], pairs))


def nearest(paths: Iterable[str], to: str) -> list[str]:
    """At most one: the path that shares most folders with another."""
    return sorted(paths, key=lambda path: (-shared_steps(path, to), path))[:1]
