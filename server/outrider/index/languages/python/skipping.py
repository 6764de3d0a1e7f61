"""Finds, by indentation alone, the bodies of functions that need not be parsed yet."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache

from outrider.index.languages.base.bodies import BYTES_TO_SKIP, Skipped, Skipper
from outrider.index.languages.python.leaks import last_leak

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
_INDENT = re.compile(rb"\n([ \t]++)[^\s#]")
_BEARS_ON_THE_REST = (b"global", b"nonlocal", b"isinstance", b"yield")


class Indentation(Skipper):
    is_sure = False
    stand_in = b"0"
    """In place of a body's last byte, so that every node ends where it did."""

    def find(self, source: bytes) -> Iterator[Skipped]:
        for found in _FUNCTION.finditer(b"\n" + source):
            indent, first, body, next_indent = found.groups()
            if not indent.startswith(next_indent) or _is_open(body):
                continue
            end = found.end() - 1
            start = end - len(body)
            if (leak := last_leak(body, first if indent else b"")) < 0:
                if len(body) in BYTES_TO_SKIP:
                    yield Skipped(start + 1, end, (start, end - 1))
            elif tail := _tail(body, leak):
                yield Skipped(start + tail.start() + 1, end, (start + tail.end(), end - 1), True)


def _tail(body: bytes, leak: int) -> re.Match[bytes] | None:
    """The start of the statements after the last that declares something, if they can wait."""
    indent = _INDENT.search(body)
    tail = _statement(indent[1]).search(body, leak) if indent else None
    if tail is None or len(body) - tail.end() not in BYTES_TO_SKIP:
        return None
    head = body[: tail.start()]
    return None if _is_open(head) or any(word in head for word in _BEARS_ON_THE_REST) else tail


def _is_open(code: bytes) -> bool:
    """Whether it ends in a string or a continued line, which may go on at any indentation."""
    return bool(code.count(b'"""') % 2 or code.count(b"'''") % 2 or code.endswith(b"\\"))


@cache
def _statement(indent: bytes) -> re.Pattern[bytes]:
    return re.compile(rb"\n%b(?![\s#)\]}]|(?:else|elif|except|finally)\b)" % indent)
