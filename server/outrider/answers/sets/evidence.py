"""An item of a sweep, with the code by which it is to be judged."""

from __future__ import annotations

from collections.abc import Iterable, Sized
from dataclasses import dataclass
from typing import NamedTuple

from outrider.base.errors import OutriderError
from outrider.base.sweeps import MAX_ITEMS
from outrider.index.model import Symbol
from outrider.index.snapshot import CALLABLE, Snapshot
from outrider.workspace.text import Text

WHOLE_LINES = 150
"""A function of up to this many lines is given whole for a line in it."""
_IN_FUNCTION, _OUTSIDE = 40, 8
"""Else this many lines are given on each side."""


class Passage(NamedTuple):
    text: Text
    first: int
    last: int

    @property
    def lines(self) -> list[str]:
        return self.text.lines[self.first - 1 : self.last]


@dataclass(frozen=True)
class Evidence:
    path: str
    line: int
    name: str
    passages: tuple[Passage, ...]
    """Its own code first. Empty for what was in a deleted file."""
    note: str = ""
    """For the user and the model. It holds no line numbers, which edits elsewhere would change."""
    detail: str = ""
    """For the model alone, such as the lines that a change removed. Likewise."""


class Listed(NamedTuple):
    items: list[Evidence]
    notes: list[str]
    """Sentences on what may be missing."""


def check_count(found: Sized, advice: str) -> None:
    if len(found) > MAX_ITEMS:
        raise OutriderError(f"That set has over {MAX_ITEMS:,} items, which is the limit. {advice}")


def whole(snapshot: Snapshot, symbol: Symbol, most: int | None = None) -> Passage:
    """A symbol's lines, or the first `most` of them."""
    last = min(symbol.last_line, symbol.first_line + most - 1) if most else symbol.last_line
    return Passage(snapshot.read(symbol.path), symbol.first_line, last)


def around(snapshot: Snapshot, path: str, line: int) -> list[Passage]:
    """The function that holds a line, or as much as is near the line, and how that begins."""
    text, symbol = snapshot.read(path), snapshot.enclosing(path, line)
    if symbol is None:
        return near(text, [line], _OUTSIDE)
    if symbol.kind not in CALLABLE:
        return near(text, [line, symbol.span.line], _OUTSIDE)
    if symbol.last_line - symbol.first_line < WHOLE_LINES:
        return [whole(snapshot, symbol)]
    return near(text, [line, symbol.span.line], _IN_FUNCTION, symbol)


def near(
    text: Text, lines: Iterable[int], reach: int, within: Symbol | None = None
) -> list[Passage]:
    """Some lines with `reach` more on each side. Passages that touch are joined."""
    top, bottom = (within.first_line, within.last_line) if within else (1, len(text.lines))
    found: list[Passage] = []
    for line in sorted(lines):
        first = max(line - reach, top)
        if found and first <= found[-1].last + 1:
            first = found.pop().first
        found.append(Passage(text, first, min(line + reach, bottom)))
    return found
