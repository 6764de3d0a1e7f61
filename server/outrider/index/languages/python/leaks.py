"""Tells from its text whether a function's body may declare something that others can see."""

from __future__ import annotations

import re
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


def may_leak(body: bytes) -> bool:
    """Whether it may define or import. A wrong yes costs only time."""
    for word, statement in _statements():  # noqa: SIM110 (a generator is slower)
        if word in body and statement.search(body):  # `in` is several times faster than `re`
            return True
    return False


def sets_field(body: bytes, receiver: bytes) -> bool:
    return bool(_field_set(receiver).search(body))


@cache
def _statements() -> list[tuple[bytes, re.Pattern[bytes]]]:
    return [
        (word.encode(), re.compile(rf"{word}(?<![\w.]{word}){after}".encode()))
        for word, after in _KEYWORDS.items()
    ]


@cache
def _field_set(receiver: bytes) -> re.Pattern[bytes]:
    name = re.escape(receiver.decode())
    bound = rf"(?<=\bas {name})\.|(?<=\bfor {name})\.|\.\w++(?:[,)\]][\w ,.)\]]*)? in .*:"
    return re.compile(rf"{name}(?:\.[^\s.,:=()\[\]]++ *+(?:{_ASSIGNED})|{bound})".encode())
