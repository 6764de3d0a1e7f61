"""Finds, by indentation alone, the bodies of functions that need not be parsed yet.

Text in a string can look like a function, so the extractor checks each find against the tree.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from outrider.index.languages.python.leaks import may_leak

_BYTES_TO_SKIP = range(24, 8_000)
"""A smaller body is quicker to walk than to come back to. The server parses a skipped one itself,
and it takes more text than this to nest blocks so deeply that the grammar crashes."""
_BLANK = rb"\n[ \t\f]*+(?:\#.*+)?+"
_FUNCTION = re.compile(
    rb"""
    \n (?P<indent>[ \t]*+) (?P<keyword>async\ def|def) \ \w++ \( (?=\s*+(?P<first>\w*+))
    (?:.*+(?<=[(,\[])\n)*+ [^\n\#]*+ (?<=:)
    (?P<body>(?: (?:%b)*? \n (?P=indent) [ \t]++ .++ )++)
    (?=(?:%b(?=\n))*+ \n?+ (?P<next_indent>[ \t\f]*+))
    """
    % (_BLANK, _BLANK),
    re.VERBOSE,
)


class Skipped(NamedTuple):
    """A function whose body declares nothing for others. The offsets are in bytes."""

    start: int
    body_start: int
    end: int
    receiver: str
    """The name whose fields the body is known not to set."""


def skippable(source: bytes) -> Iterator[Skipped]:
    for found in _FUNCTION.finditer(b"\n" + source):
        indent, _, first, body, next_indent = found.groups()
        if len(body) not in _BYTES_TO_SKIP or not indent.startswith(next_indent):
            continue
        # A string or a continued line may go on at any indentation.
        if body.count(b'"""') % 2 or body.count(b"'''") % 2 or body.endswith(b"\\"):
            continue
        receiver = first.decode() if indent else ""
        if not may_leak(body, receiver):
            end = found.end() - 1
            yield Skipped(found.start("keyword") - 1, end - len(body), end, receiver)
