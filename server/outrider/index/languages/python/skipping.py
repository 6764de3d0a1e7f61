"""Finds, by indentation alone, the bodies of functions that need not be parsed yet."""

from __future__ import annotations

import re
from collections.abc import Iterator

from outrider.index.languages.base.bodies import BYTES_TO_SKIP, Skipped, Skipper
from outrider.index.languages.python.leaks import may_leak, sets_field

_BLANK = rb"\n[ \t\f]*+(?:\#.*+)?+"
_FUNCTION = re.compile(
    rb"""
    \n (?P<indent>[ \t]*+) (?:async\ def|def) \ \w++ \( (?=\s*+(?P<first>\w*+))
    (?:.*+(?<=[(,\[])\n)*+ [^\n\#]*+ (?<=:)
    (?P<body>(?: (?:%b)*? \n (?P=indent) [ \t]++ .++ )++)
    (?=(?:%b(?=\n))*+ \n?+ (?P<next_indent>[ \t\f]*+))
    """
    % (_BLANK, _BLANK),
    re.VERBOSE,
)


class Indentation(Skipper):
    is_sure = False
    stand_in = b"0"
    """In place of a body's last byte, so that every node ends where it did."""

    def find(self, source: bytes) -> Iterator[Skipped]:
        for found in _FUNCTION.finditer(b"\n" + source):
            indent, first, body, next_indent = found.groups()
            if len(body) not in BYTES_TO_SKIP or not indent.startswith(next_indent):
                continue
            # A string or a continued line may go on at any indentation.
            if body.count(b'"""') % 2 or body.count(b"'''") % 2 or body.endswith(b"\\"):
                continue
            receivers = {first or b"self", b"self"} if indent else ()
            if not (may_leak(body) or any(sets_field(body, name) for name in receivers)):
                end = found.end() - 1
                yield Skipped(end - len(body) + 1, end, (end - len(body), end - 1))
