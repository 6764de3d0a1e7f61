"""Tells from its text what a function's body may declare that others can see.

A wrong find costs only time.
"""

from __future__ import annotations

import re
from functools import cache

_REACHING_OUT = rb"""[ \t\f]*+ (?:
    import\b | from\b[^\n\\]*?(?:\bimport\b|\\) | global\s | nonlocal\s
    | type\ +[^\s=\[]+\ *[=\[] )"""
_STATEMENTS = [re.compile(start + _REACHING_OUT, re.VERBOSE) for start in (rb"\n", b":", b";")]
"""`re` finds each of three first bytes several times faster than any of the three."""
_NAME = rb"[\w\x80-\xff]++"
_DEFINITION = re.compile(
    rb"\n[ \t\f]*+(?:(class)|def|async\s+def)[\s\\]+(%b)\s*+(?:\(\s*+(\w*+)|[:\[])" % _NAME
)
_TARGETS = re.compile(rb"(?:[\n;]|\):)[ \t(\[]*+([\w\x80-\xff \t,=:*]*)(?:[)\]] *+)?[=:]")
"""The names at the start of an assignment or an annotation."""
_ASSIGNED = rb"=(?!=)|: *[^\s#]|[,)\]][^=\n(]*=(?!=)|,\n[\w\s,.*]*[)\]] ="
"""What follows a target: alone, annotated, in a tuple, and in a tuple of several lines."""


def last_leak(body: bytes) -> int:
    """An offset in the last statement that must be read at once, such as an import, or -1."""
    last = -1
    for statement in _STATEMENTS:
        while found := statement.search(body, max(last, 0)):
            last = found.start() + 1
    return last


def declared_names(body: bytes, first_parameter: bytes) -> tuple[str, ...]:
    """The names of the functions, classes and fields that it may declare."""
    names, receivers, has_class = [], {first_parameter or b"self", b"self"}, False
    for keyword, name, first in _DEFINITION.findall(body):
        names.append(name)
        has_class = has_class or bool(keyword)
        if has_class and first and not keyword:
            receivers.add(first)
    if has_class:
        names += re.findall(_NAME, b" ".join(_TARGETS.findall(body)))
    for receiver in receivers:
        if _field_set(receiver).search(body):
            names += _possible_fields(receiver).findall(body)
    return tuple(sorted(map(bytes.decode, set(names)))) if names else ()


@cache
def _field_set(name: bytes) -> re.Pattern[bytes]:
    bound = rb"(?<=\bas %b)\.|(?<=\bfor %b)\.|\.\w++(?:[,)\]][\w ,.)\]]*)? in .*:" % (name, name)
    return re.compile(rb"%b(?:\.%b *+(?:%b)|%b)" % (name, _NAME, _ASSIGNED, bound))


@cache
def _possible_fields(receiver: bytes) -> re.Pattern[bytes]:
    """Looser than `_field_set`, so that it finds every target of a tuple."""
    return re.compile(rb"%b\.(%b)(?=[\s\\]*+(?:[=:,)\]#]|in\b))" % (receiver, _NAME))
