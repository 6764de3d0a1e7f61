"""The code of a file, written out as plain source, with the way back to where each part stands.

All text here has one character for each byte (it is decoded as Latin-1), so offsets count bytes.
"""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable
from functools import cached_property
from operator import attrgetter
from typing import NamedTuple

from outrider.index.file_facts import Facts
from outrider.index.model import MentionKind


class Piece(NamedTuple):
    """A part of the code that stands for the file's text from `start` to `end`."""

    at: int
    size: int
    start: int
    end: int


class Projection:
    """A reader adds the file's code in any order, with whatever glue makes it a whole program."""

    def __init__(self, text: str, language: str, outside: MentionKind) -> None:
        self.text, self.language = text, language
        self.finish: Callable[[Facts], None] | None = None
        """Adds to the facts what the code cannot say. It sees the file's own positions."""
        self._kinds = [(0, outside)]
        self._parts: list[str] = []
        self._pieces: list[Piece] = []
        self._size = 0

    def copy(self, start: int, end: int) -> None:
        """Adds some of the file's text as it is."""
        self.spell(self.text[start:end], start, end)

    def spell(self, code: str, start: int, end: int) -> None:
        """Adds code that the file writes in another way, as an escape or a kebab-case tag."""
        if code:
            self._pieces.append(Piece(self._size, len(code), start, end))
            self.glue(code)

    def glue(self, code: str) -> None:
        """Adds code that is not in the file. No name in it counts as a use."""
        self._parts.append(code)
        self._size += len(code)

    def mark(self, start: int, end: int, kind: MentionKind) -> None:
        """Says what a stretch of the file is, where it is not code. Call it in the file's order."""
        self._kinds += [(start, kind), (end, self._kinds[0][1])]

    @cached_property
    def code(self) -> str:
        return "".join(self._parts)

    def start_in_file(self, at: int) -> int | None:
        """Where the character at an offset of the code is written. None for glue."""
        piece = self._piece_before(at)
        if piece is None or at >= piece.at + piece.size:
            return None
        return min(piece.start + at - piece.at, piece.end)

    def next_in_file(self, at: int) -> int:
        """The same, but glue gives the place of the text that follows it."""
        if (start := self.start_in_file(at)) is not None:
            return start
        following = bisect_right(self._pieces, at, key=attrgetter("at"))
        return self._pieces[following].start if following < len(self._pieces) else 0

    def end_in_file(self, at: int) -> int:
        """Where the last of the file's text ends that comes before an offset of the code."""
        if (piece := self._piece_before(at - 1)) is None:
            return 0
        is_whole = at >= piece.at + piece.size
        return piece.end if is_whole else min(piece.start + at - piece.at, piece.end)

    def in_code(self, offset: int) -> int | None:
        """The offset in the code of one in the file. None if no code is written there."""
        number = bisect_right(self._in_file_order, offset, key=attrgetter("start")) - 1
        if number < 0 or offset >= (piece := self._in_file_order[number]).end:
            return None
        return piece.at + min(offset - piece.start, piece.size - 1)

    def kind_outside(self, offset: int) -> MentionKind:
        """What the file has at an offset where it has no code."""
        return self._kinds[bisect_right(self._kinds, offset, key=lambda pair: pair[0]) - 1][1]

    def _piece_before(self, at: int) -> Piece | None:
        number = bisect_right(self._pieces, at, key=attrgetter("at")) - 1
        return self._pieces[number] if number >= 0 else None

    @cached_property
    def _in_file_order(self) -> list[Piece]:
        return sorted(self._pieces, key=attrgetter("start"))


class Lines:
    """Converts between offsets and places in one text. Lines are one-based."""

    def __init__(self, text: str) -> None:
        self._starts = [0]
        for line in text.split("\n"):
            self._starts.append(self._starts[-1] + len(line) + 1)

    def offset(self, line: int, column: int = 0) -> int:
        return self._starts[min(line, len(self._starts)) - 1] + column

    def place(self, offset: int) -> tuple[int, int]:
        line = bisect_right(self._starts, offset)
        return line, offset - self._starts[line - 1]
