"""Remembers the resolver's answers, and bounds its recursion."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

T = TypeVar("T")

_MAX_DEPTH = 48
_MAX_STEPS = 20_000
"""For one outermost question."""
_MAX_REMEMBERED = 50_000
_ABSENT: Any = object()


class Memo:
    def __init__(self) -> None:
        self._known: dict[Hashable, Any] = {}
        self._older: dict[Hashable, Any] = {}
        """The answers that have not been asked for since `age` was last called."""
        self._open: dict[Hashable, int] = {}
        self._steps = 0
        self._cut_at = _MAX_DEPTH
        """The shallowest open question that the current answer had to do without."""
        self.cuts = 0
        """How often a question has got a stand-in. Work that leaves this as it was is whole."""

    def once(self, key: Hashable, compute: Callable[[], T], *, circular: T, too_deep: T) -> T:
        """Computes the answer to the question `key`, or returns the one that it remembers.

        A question that depends on itself gets `circular`, and one past the limits `too_deep`.
        An answer that was built on either is partial, and is not remembered for others.
        """
        known: T = self._known.get(key, _ABSENT)
        if known is not _ABSENT:
            return known
        if self._older and (known := self._older.pop(key, _ABSENT)) is not _ABSENT:
            self._known[key] = known
            return known
        depth = len(self._open)
        if key in self._open:
            self._cut_at = min(self._cut_at, self._open[key])
            self.cuts += 1
            return circular
        if depth == 0:
            self._steps = 0
            if len(self._known) > _MAX_REMEMBERED:
                self.age()
        self._steps += 1
        if depth >= _MAX_DEPTH or self._steps > _MAX_STEPS:
            self._cut_at = 0
            self.cuts += 1
            return too_deep
        outer, self._cut_at = self._cut_at, _MAX_DEPTH
        self._open[key] = depth
        try:
            answer = compute()
        except RecursionError:  # the expressions between the questions were deep as well
            answer, self._cut_at = too_deep, 0
            self.cuts += 1
        del self._open[key]
        if self._cut_at >= depth:
            self._known[key] = answer
            self._cut_at = outer
        else:
            self._cut_at = min(outer, self._cut_at)
        return answer

    def shortcut(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Like `once`, for a step that cannot depend on itself but through another question."""
        known: T = self._known.get(key, _ABSENT)
        if known is _ABSENT:
            cuts, known = self.cuts, compute()
            if self.cuts == cuts:
                self._known[key] = known
        return known

    def knows(self, key: Hashable) -> bool:
        """Whether it remembers an answer, which is then a whole one."""
        return key in self._known or key in self._older

    def age(self) -> None:
        """Drops the answers that nothing has asked for since the last call.

        What every file needs, such as the lineage of a common base class, so stays known.
        """
        self._older, self._known = self._known, {}

    def forget(self) -> None:
        """Drops the answers, and with them the files that they keep in memory."""
        self._older, self._known = {}, {}
