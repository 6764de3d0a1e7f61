"""Tells from its text whether a function's body may declare something that others can see."""

from __future__ import annotations

import re
from bisect import bisect_left
from functools import cache

_KEYWORDS = {
    "def": r"\s",
    "class": r"\s+[^\s:(\[]+\s*[:(\[]",
    "import": r"\b",
    "global": r"\s",
    "nonlocal": r"\s",
    "type": r" +[^\s=\[]+ *[=\[]",
}
"""Each with what follows it in a statement."""
_ASSIGNED = r"=(?!=)|: *[^\s#]|[,)\]][^=\n(]*=(?!=)|,\n[\w\s,.*]*[)\]] ="
"""What follows a target: alone, annotated, in a tuple, and in a tuple of several lines."""


class Leaks:
    """The offsets at which one file may define, import or set a field. Too many cost only time."""

    def __init__(self, source: bytes) -> None:
        self._source = source
        self._keywords = sorted(
            found.start() for pattern in _keywords() for found in pattern.finditer(source)
        )

    def within(self, start: int, end: int, receiver: str) -> bool:
        first = bisect_left(self._keywords, start)
        if first < len(self._keywords) and self._keywords[first] < end:
            return True
        return bool(receiver and _field_set(receiver).search(self._source, start, end))


@cache
def _keywords() -> list[re.Pattern[bytes]]:
    """Each starts with its word, which `re` finds many times faster than any of several."""
    return [re.compile(rf"{w}(?<![\w.]{w}){after}".encode()) for w, after in _KEYWORDS.items()]


@cache
def _field_set(receiver: str) -> re.Pattern[bytes]:
    name = re.escape(receiver)
    bound = rf"(?<=\bas {name})\.|(?<=\bfor {name})\.|\.\w++(?:[,)\]][\w ,.)\]]*)? in .*:"
    return re.compile(rf"{name}(?:\.[^\s.,:=()\[\]]++ *+(?:{_ASSIGNED})|{bound})".encode())
