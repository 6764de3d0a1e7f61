"""Tells from its text what a function's body may declare that others can see.

A wrong find costs only time.
"""

from __future__ import annotations

import re

from outrider.index.facts import ANY_CLASS

_REACHING_OUT = rb"""[ \t\f]*+ (?:
    import\b | from\b[^\n\\]*?(?:\bimport\b|\\) | global\s | nonlocal\s
    | type\ +[^\s=\[]+\ *[=\[] )"""
_STATEMENTS = {at: re.compile(b"[%c]%b" % (at, _REACHING_OUT), re.VERBOSE) for at in b"\n:;"}
"""`re` finds each of three first bytes several times faster than any of the three."""
_NAME = rb"[\w\x80-\xff]++"
_DEFINITION = re.compile(
    rb"\n[ \t\f]*+(?:(class)|def|async\s+def)[\s\\]+(%b)\s*+(?:\(\s*+(\w*+)|[:\[])" % _NAME
)
_TARGETS = re.compile(rb"(?:[\n;]|\):)[ \t(\[]*+([\w\x80-\xff \t,=:*]*)(?:[)\]] *+)?[=:]")
"""The names at the start of an assignment or an annotation."""
_ASSIGNED = rb"=(?!=)|: *[^\s#]|[,)\]][^=\n(]*=(?!=)|,\n[\w\s,.*]*[)\]] ="
"""What follows a target: alone, annotated, in a tuple, and in a tuple of several lines."""
_BOUND = rb"(?<=\bas self\.)|(?<=\bfor self\.)|\w++(?:[,)\]][\w ,.)\]]*)? in .*:"
_FIELD_SET = re.compile(rb"self\.(?!\w++[(.])(?:%b *+(?:%b)|%b)" % (_NAME, _ASSIGNED, _BOUND))
_POSSIBLE_FIELD = re.compile(rb"self\.(%b)(?=[\s\\]*+(?:[=:,)\]#]|in\b))" % _NAME)
"""Looser than `_FIELD_SET`, so that it finds every target of a tuple."""


def last_leak(body: bytes) -> int:
    """An offset in the last statement that must be read at once, such as an import, or -1."""
    last = -1
    for first_byte, statement in _STATEMENTS.items():
        while first_byte in body and (found := statement.search(body, max(last, 0))):
            last = found.start() + 1
    return last


def declared_names(body: bytes, first_parameter: bytes) -> tuple[str, ...]:
    """The names of the functions, classes and fields that it may declare."""
    definitions = _DEFINITION.findall(body)
    if not definitions and first_parameter in (b"", b"self") and not _FIELD_SET.search(body):
        return ()  # as most do
    names, receivers, has_class = [], {first_parameter or b"self", b"self"}, False
    for keyword, name, first in definitions:
        names.append(name)
        has_class = has_class or bool(keyword)
        if has_class and first and not keyword:
            receivers.add(first)
    if has_class:
        names.append(ANY_CLASS.encode())
        names += re.findall(_NAME, b" ".join(_TARGETS.findall(body)))
    for receiver in receivers:
        # A pattern for each receiver would take longer to compile than all of this does to run.
        code = body if receiver == b"self" else body.replace(receiver + b".", b"self.")
        if _FIELD_SET.search(code):
            names += _POSSIBLE_FIELD.findall(code)
    return tuple(sorted(map(bytes.decode, set(names)))) if names else ()
