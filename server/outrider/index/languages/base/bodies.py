"""Finds, by text alone, the bodies of functions that need not be parsed until they are asked about.

Text can mislead, so the extractor checks each find against the tree that is parsed without them.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from tree_sitter import Range

BYTES_TO_SKIP = range(24, 8_000)
"""A smaller body is quicker to walk than to come back to. The server parses a skipped one itself,
and it takes more text than this to nest blocks so deeply that a grammar crashes."""
_OPENING = re.compile(rb"\{[ \t\r]*+\n\s*+")
_HEADER_BYTES = 600
_REMARK = re.compile(rb"//.*|\#.*|\[[^\[\]]*+\]")
_GROUP = re.compile(rb"\((?:[^()]++|\((?:[^()]++|\([^()]*+\))*+\))*+\)")
_LIKE_C = rb"""(?sx) \A
    (?!.*(?: \b(?:if|for|foreach|while|switch|catch|using|lock|try|synchronized)\s*\(
           | \b(?:class|interface|record|struct|union|enum|new)\s+[\w.]+
             \s*(?:[(<:]|extends|implements|\Z)
           | = | ->\s*\Z ))
    .*[\w>]\s*\(\)"""
_NOT_BRACES = bytes(set(range(256)) - set(b"{}"))

Header = tuple[bytes, int, int, int, tuple[str, ...]]
"""A function's name, the offset and column of that, its end, and what its body `declares`."""


class Skipped(NamedTuple):
    """The byte offsets of a body, and of the part of it that the first parse leaves out."""

    start: int
    end: int
    hidden: tuple[int, int]
    stand_in: bytes = b""
    """What the parser reads just after the hidden part, if that cannot simply be left out."""
    is_tail: bool = False
    """It is only the last statements of a body, whose first are read at once."""
    declares: tuple[str, ...] = ()
    """See `facts.Body.declares`."""
    functions: tuple[Header, ...] = ()
    """If there are any, it is no body but these whole functions, side by side."""


class Skipper:
    """How a language finds the bodies that can wait. This one finds none."""

    prefix = b""
    """What must come before a body for it to parse alone: `<?php`, or `fun f()`."""
    is_sure = True
    """If not, a syntax error in what is left may come from a body that was cut short."""

    def find(self, source: bytes) -> Iterable[Skipped]:
        """In order. Each names in `declares` whatever it declares that is seen from outside."""
        return ()


class Braces(Skipper):
    """Finds the bodies that are in braces, from the end of a line to the start of another."""

    def __init__(
        self, leaks: bytes, header: bytes = _LIKE_C, prefix: bytes = b"", *, nests: bool = False
    ) -> None:
        """`leaks` is found in any body that may declare a type, an import or a listed symbol.

        `header` is found in the text before a function's brace, once its comments are dropped and
        its parentheses emptied. `nests` looks for more functions in a body that cannot wait.
        """
        self._leaks, self._header, self.prefix, self._nests = leaks, header, prefix, nests

    def find(self, source: bytes) -> Iterator[Skipped]:
        leaks, is_header = re.compile(self._leaks).search, re.compile(self._header).search
        position = len(self.prefix)
        while opening := _OPENING.search(source, position):
            start, position = opening.span()
            if not is_header(_header(source, start)):
                continue
            line = source[source.rfind(b"\n", 0, start) + 1 : start]
            inner = position - source.rfind(b"\n", 0, position) - 1
            indent = min(len(line) - len(line.lstrip()), max(inner - 1, 0))
            if source[position : position + 1] == b"}":
                continue
            if not (closing := _closing(indent).search(source, position)):
                continue
            end = closing.end()
            body = source[start + 1 : end - 1]
            if len(body) in BYTES_TO_SKIP and _is_whole(body) and not leaks(body):
                yield Skipped(start, end, (start + 1, end - 1))
            elif self._nests:
                continue
            position = end


class Keywords(Skipper):
    """Finds the bodies that are between a line such as `def f(a)` and an `end` as far indented."""

    is_sure = False

    def __init__(self, leaks: bytes, header: bytes) -> None:
        self._leaks = re.compile(leaks).search
        lines = rb"(?:\n(?:\1[ \t].*+|[ \t\r]*+(?=\n)))++"
        self._function = re.compile(rb"\n([ \t]*+)(?:%b)\r?(%b)\n\1end\b" % (header, lines))

    def find(self, source: bytes) -> Iterator[Skipped]:
        for found in self._function.finditer(source):
            start, end = found.span(self._function.groups)
            if end - start in BYTES_TO_SKIP and not self._leaks(source, start, end):
                yield Skipped(start + 1, end, (start + 1, end))


def ranges_without(source: bytes, skipped: Iterable[Skipped]) -> list[Range]:
    """The parts of a text that are left for the first parse."""
    ranges, start, point = [], 0, (0, 0)
    for first, last in (one.hidden for one in skipped):
        before = advanced(source, start, point, first)
        ranges.append(Range(point, before, start, first))
        start, point = last, advanced(source, first, before, last)
    return [*ranges, Range(point, advanced(source, start, point, len(source)), start, len(source))]


def advanced(source: bytes, start: int, point: tuple[int, int], end: int) -> tuple[int, int]:
    """The row and column of the offset `end`, given those of `start`."""
    return point[0] + source.count(b"\n", start, end), end - source.rfind(b"\n", 0, end) - 1


def _header(source: bytes, brace: int) -> bytes:
    """The declaration before a brace, in the form that `Braces` describes."""
    text = source[max(brace - _HEADER_BYTES, 0) : brace].rpartition(b"*/")[2]
    last = text.rpartition(b";\n")[2]  # the patterns are slow, so most earlier statements go first
    text = last if last.count(b"(") >= last.count(b")") else text
    text = _GROUP.sub(b"()", _REMARK.sub(b"", text))
    return text[max(map(text.rfind, (b";", b"{", b"}"))) + 1 :]


@cache
def _closing(indent: int) -> re.Pattern[bytes]:
    return re.compile(rb"\n[ \t]{0,%d}+\}" % indent)


def _is_whole(body: bytes) -> bool:
    """Whether it closes each brace, comment, long string and `#if` that it opens."""
    braces = body.translate(None, _NOT_BRACES)
    while b"{}" in braces:
        braces = braces.replace(b"{}", b"")
    return not (
        braces
        or body.rfind(b"/*") > body.rfind(b"*/")
        or body.count(b"`") % 2
        or body.count(b'"""') % 2
        or body.count(b"#if") != body.count(b"#endif")
    )
