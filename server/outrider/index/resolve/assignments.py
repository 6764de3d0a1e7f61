"""Which of a name's assignments in one scope may hold at a place."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Sequence

from outrider.index import facts
from outrider.index.facts import Decl

_ANYWHERE = facts.DEFERRED | facts.SECONDARY


def reaching(decls: list[Decl], numbers: Sequence[int], at: int) -> list[int]:
    """The assignments that may hold at an offset: the last sure to have run, and any since."""
    sure = max((decls[n].at for n in numbers if decls[n].at <= at <= decls[n].until), default=0)
    return [
        n
        for n in numbers
        if sure <= decls[n].at <= at
        or sure <= decls[n].loop <= at < decls[n].at
        or decls[n].flags & _ANYWHERE
    ]


class Timeline:
    """A name's assignments by offset, so that a use need not go through thousands of them."""

    def __init__(self, decls: list[Decl], numbers: Sequence[int]) -> None:
        self._decls = decls
        self._ordered = sorted(numbers, key=lambda n: decls[n].at)
        self._out_of_order = [
            n for n in numbers if decls[n].loop != facts.END or decls[n].flags & _ANYWHERE
        ]

    def near(self, at: int) -> list[int]:
        """Those that `reaching` needs to see for an offset."""
        decls, found, sure = self._decls, set(self._out_of_order), 0
        for place in reversed(range(bisect_right(self._ordered, at, key=lambda n: decls[n].at))):
            if (decl := decls[self._ordered[place]]).at < sure:
                break
            found.add(self._ordered[place])
            sure = decl.at if at <= decl.until else sure
        return sorted(found)
