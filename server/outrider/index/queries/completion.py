"""Symbols and files by a piece of their name, as it is typed."""

from __future__ import annotations

import heapq
import re
from collections.abc import Iterator

from outrider.index.model import Symbol
from outrider.index.queries.symbols import outline, role
from outrider.index.resolve.values import VARIABLE_KINDS
from outrider.index.search.passages import module
from outrider.index.storage.store import Store

_SHORTEST = 2
_Rank = tuple[bool, bool, int, bool, int, str]


class Completion:
    """Remembers each file's names, so that a keystroke unpacks only the files that it lists."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._names: dict[str, tuple[str | None, str]] = {}

    def matching(self, typed: str, limit: int, *, files: bool) -> list[Symbol]:
        """Source first; then whole names, their starts, and other parts. A file is a `module`."""
        typed = typed.strip().lower()
        ranked = [*self._symbols(typed), *(self._files(typed) if files else ())]
        found = []
        for rank, at in heapq.nsmallest(limit, ranked):
            path = rank[-1]
            if at < 0:
                found.append(module(path, 1, 1))
            elif file := self._store.file(path):
                found += outline(file)[at : at + 1]
        return found

    def _files(self, typed: str) -> Iterator[tuple[_Rank, int]]:
        for path in self._store.paths:
            if typed in (lower := path.lower()):
                name = lower.rpartition("/")[2]
                yield (*role(path), max(1, _fit(name, typed)), False, len(path), path), -1

    def _symbols(self, typed: str) -> Iterator[tuple[_Rank, int]]:
        if len(typed) < _SHORTEST:
            return
        words = self._store.words
        paths = words.resembling(max(re.split(r"\W", typed), key=len))
        stale = [p for p in paths if p not in self._names or self._names[p][0] != words.digest(p)]
        self._names |= {path: (words.digest(path), "") for path in stale}
        for file in self._store.files(stale):
            names = (f"{at.qualified.lower()}\t{at.kind}" for at in outline(file))
            self._names[file.path] = words.digest(file.path), "\n".join(names)
        for path in paths:
            if typed not in (rows := self._names[path][1]):
                continue
            for at, row in enumerate(rows.split("\n")):
                qualified, _, kind = row.rpartition("\t")
                name = ".".join(qualified.split(".")[-1 - typed.count(".") :])
                if typed in name:
                    minor = kind in VARIABLE_KINDS
                    yield (*role(path), _fit(name, typed), minor, len(qualified), path), at


def _fit(name: str, typed: str) -> int:
    return [name == typed, name.startswith(typed), typed in name, True].index(True)
