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


def last_leak(body: bytes, first_parameter: bytes) -> int:
    """The last offset at which it may define, import or set a field, or -1.

    A wrong find costs only time.
    """
    last = -1
    for word, statement in _leaks(first_parameter):
        if word in body:  # several times faster than `re`
            for found in statement.finditer(body, max(last, 0)):
                last = found.start()
    return last


def sets_field(body: bytes, receiver: bytes) -> bool:
    return bool(_field_set(receiver).search(body))


@cache
def _leaks(first_parameter: bytes) -> list[tuple[bytes, re.Pattern[bytes]]]:
    """Each with a word that it holds. A nested function may set the fields of `self`."""
    statements = [
        (word.encode(), re.compile(rf"{word}(?<![\w.]{word}){after}".encode()))
        for word, after in _KEYWORDS.items()
    ]
    receivers = sorted({first_parameter, b"self"} - {b""})
    return statements + [(name + b".", _field_set(name)) for name in receivers]


@cache
def _field_set(receiver: bytes) -> re.Pattern[bytes]:
    name = re.escape(receiver.decode())
    bound = rf"(?<=\bas {name})\.|(?<=\bfor {name})\.|\.\w++(?:[,)\]][\w ,.)\]]*)? in .*:"
    return re.compile(rf"{name}(?:\.[^\s.,:=()\[\]]++ *+(?:{_ASSIGNED})|{bound})".encode())
