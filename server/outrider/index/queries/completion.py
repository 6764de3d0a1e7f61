"""Symbols and files by a piece of their name, as it is typed."""

from __future__ import annotations

import heapq
import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from outrider.index.model import Symbol
from outrider.index.queries.symbols import outline, role
from outrider.index.resolve.values import VARIABLE_KINDS
from outrider.index.search.passages import module
from outrider.index.storage.store import File, Store

_SHORTEST = 2
_Rank = tuple[bool, bool, int, bool, int, str]


class _Match(NamedTuple):
    rank: _Rank
    place: int
    """In its file's outline."""
    symbol: Symbol | None
    """None for the file itself."""


class Completion:
    """Opens files in the order of the best rank that their names allow, so it opens few."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._role = cache(role)

    def matching(self, typed: str, limit: int, *, files: bool) -> list[Symbol]:
        """Source first; then whole names, their starts, and other parts. A file is a `module`."""
        typed = typed.strip().lower()
        best = heapq.nsmallest(limit, self._files(typed) if files else (), key=_order)
        bounds = sorted(self._bounds(typed)) if len(typed) >= _SHORTEST and limit > 0 else []
        paths = {bound[-1]: bound for bound in bounds}
        for file in self._store.files(list(paths)):
            if len(best) == limit and best[-1].rank < paths[file.path]:
                break
            best = heapq.nsmallest(limit, [*best, *self._symbols(file, typed)], key=_order)
        return [match.symbol or module(match.rank[-1], 1, 1) for match in best]

    def _files(self, typed: str) -> Iterator[_Match]:
        for path in self._store.paths:
            if typed in (lower := path.lower()):
                fit = max(1, _fit(lower.rpartition("/")[2], typed))
                yield _Match((*self._role(path), fit, False, len(path), path), -1, None)

    def _bounds(self, typed: str) -> Iterator[_Rank]:
        """For each file that may have a match, a rank that none of its symbols can beat."""
        piece = typed.rpartition(".")[2]
        holding = re.compile(rf"{re.escape(piece)}.*")
        paths = self._store.words.resembling(max(re.split(r"\W", typed), key=len))
        for path in self._store.work.through("Looking for names", paths):
            if (names := self._store.declared_names(path)) is None or piece != typed:
                if names is None or piece in names.lower():
                    yield (*self._role(path), 0, False, 0, path)
            elif piece in (names := names.lower().replace(".", "\n")):
                fit = 0 if f"\n{piece}\n" in names else 1 if f"\n{piece}" in names else 2
                length = min(map(len, holding.findall(names)))
                yield (*self._role(path), fit, False, length, path)

    def _symbols(self, file: File, typed: str) -> Iterator[_Match]:
        for place, symbol in enumerate(outline(file)):
            qualified = symbol.qualified.lower()
            name = ".".join(qualified.split(".")[-1 - typed.count(".") :])
            if typed in name:
                fit, minor = _fit(name, typed), symbol.kind in VARIABLE_KINDS
                rank = (*self._role(file.path), fit, minor, len(qualified), file.path)
                yield _Match(rank, place, symbol)


def _order(match: _Match) -> tuple[_Rank, int]:
    return match.rank, match.place


def _fit(name: str, typed: str) -> int:
    return [name == typed, name.startswith(typed), typed in name, True].index(True)
