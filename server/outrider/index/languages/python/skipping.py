"""Finds, by indentation alone, the functions and bodies that need not be parsed yet."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache

from outrider.index.languages.base.bodies import BYTES_TO_SKIP, Header, Skipped, Skipper
from outrider.index.languages.python.leaks import declared_names, last_leak

_BLANK = rb"\n[ \t\f]*+(?:\#.*+)?+"
_FUNCTION = re.compile(
    rb"""
    \n (?P<indent>[ \t]*+) (?:async\ def|def) \ (?P<name>\w++) \( (?=\s*+(?P<first>\w*+))
    (?: (?P<plain> (?:[^\n:\#()]++|\(\))*+ \): (?=\n))
      | (?:.*+ (?:(?<=[(,\[])\n | \n(?=(?P=indent)\))))*+ [^\n\#]*+ (?<=:) )
    (?P<body>(?: (?:%b)*? (?:\n++ (?P=indent) [ \t]++ .++)++ )++)
    (?=(?:%b(?=\n))*+ \n?+ (?P<next_indent>[ \t\f]*+))
    """
    % (_BLANK, _BLANK),
    re.VERBOSE,
)
_INDENT = re.compile(rb"\n([ \t]++)[^\s#]")
_DOUBLE, _SINGLE = b"\"'"
"""One byte is looked for many times faster than three are counted."""
_BEARS_ON_THE_REST = (b"global", b"nonlocal", b"isinstance", b"yield")
_BYTES_TO_CHECK = range(BYTES_TO_SKIP.stop, 50_000)
"""Such a body is parsed at once, which proves that the server can parse it. Only its walk waits."""
_STATEMENT, _AFTER_A_NAME = b"0", b"():0"
"""What stands in for the last bytes of a body, so that every node ends where it did."""


class Indentation(Skipper):
    is_sure = False

    def find(self, source: bytes) -> Iterator[Skipped]:
        """Plain functions that follow each other are skipped whole, as one statement.

        A plain one has its header on one line, with no annotation. If it may be decorated, the
        parser sees its name.
        """
        text = b"\n" + source
        run: list[Header] = []
        run_start = next_line = 0
        for found in _FUNCTION.finditer(text):
            indent, name, first, plain, body, next_indent = found.groups()
            if not indent.startswith(next_indent) or _is_open(body):
                continue
            line, end = found.start(), found.end() - 1
            start = end - len(body)
            leak, receiver = last_leak(body), first if indent else b""
            can_wait_whole = plain and leak < 0 and len(body) < BYTES_TO_SKIP.stop
            if run and not (can_wait_whole and line == next_line):
                yield _whole(run_start, run)
                run = []
            at = found.start("name") - 1
            # A decorator's line is not blank, and does not end in a colon.
            if can_wait_whole and (run or text[line - 1 : line] in b"\n:"):
                run_start = run_start if run else line + len(indent)
                run.append((name, at, at - line, end, declared_names(body, receiver)))
                next_line = found.start("next_indent") - 1 if next_indent == indent else -1
            elif can_wait_whole and b"\n" not in body[-len(_AFTER_A_NAME) :]:
                header = name, at, at - line, end, declared_names(body, receiver)
                hidden = at + len(name), end - len(_AFTER_A_NAME)
                yield Skipped(hidden[0], end, hidden, _AFTER_A_NAME, functions=(header,))
            elif leak < 0:
                names = declared_names(body, receiver)
                if len(body) in BYTES_TO_SKIP:
                    yield Skipped(start + 1, end, (start, end - 1), _STATEMENT, declares=names)
                elif len(body) in _BYTES_TO_CHECK and body[-1:].isascii():
                    yield Skipped(start + 1, end, (end - 1, end - 1), declares=names)
            elif tail := _tail(body, leak):
                names = declared_names(body[tail.start() :], receiver)
                hidden = start + tail.end(), end - 1
                start += tail.start() + 1
                yield Skipped(start, end, hidden, _STATEMENT, is_tail=True, declares=names)
        if run:
            yield _whole(run_start, run)


def _whole(start: int, run: list[Header]) -> Skipped:
    end = run[-1][3]
    return Skipped(start, end, (start, end - 1), _STATEMENT, functions=tuple(run))


def _tail(body: bytes, leak: int) -> re.Match[bytes] | None:
    """The start of the statements after the last that must be read at once, if they can wait."""
    indent = _INDENT.search(body)
    tail = _statement(indent[1]).search(body, leak) if indent else None
    if tail is None or len(body) - tail.end() not in BYTES_TO_SKIP:
        return None
    head = body[: tail.start()]
    return None if _is_open(head) or any(word in head for word in _BEARS_ON_THE_REST) else tail


def _is_open(code: bytes) -> bool:
    """Whether it ends in a string or a continued line, which may go on at any indentation."""
    return bool(
        (_DOUBLE in code and code.count(b'"""') % 2)
        or (_SINGLE in code and code.count(b"'''") % 2)
        or code.endswith(b"\\")
    )


@cache
def _statement(indent: bytes) -> re.Pattern[bytes]:
    return re.compile(rb"\n%b(?![\s#)\]}]|(?:else|elif|except|finally)\b)" % indent)
