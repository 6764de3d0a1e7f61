"""Finding cited lines again after edits, from a short string that holds none of their text.

Lines such as `save()` stand in many places, so a fingerprint also describes their surroundings. Its
*anchors* are the nearest lines above and below that stood only once in the file. Each anchor that
is still there votes for the copy that lies where it should. Indentation never counts.

A fingerprint is hashes of the first cited line and of them all, then the number of other copies
that the file had, then the anchors. Reports and conversations store it, so it must stay readable.
"""

from __future__ import annotations

import hashlib
import re
import string
from bisect import bisect_left
from collections import defaultdict
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from outrider.workspace.text import Text

_ANCHORS_A_SIDE = 3
_LINE_HASH, _HASHES = 4, 14
"""Characters in one line's hash, and in the two hashes that a fingerprint starts with."""
_DIGITS = string.digits + string.ascii_letters
_MOST = len(_DIGITS) - 1
"""The largest number that is stored. Greater ones are stored as this."""


class Located(NamedTuple):
    line: int
    """Where the lines start now or, if they are stale, about where they stood."""
    stale: bool
    """They changed, are gone, or cannot be told from a copy of them."""


class _Anchor(NamedTuple):
    hash: str
    is_above: bool
    gap: int
    """Lines between it and the cited ones."""
    copies: int
    """Copies of the cited lines that start in that gap."""


def fingerprint(text: Text, first: int, last: int) -> str:
    """Describe these lines so that `locate` can find them in a later text."""
    hashes = _hash(text.lines[first - 1 : first])[:_LINE_HASH] + _hash(text.lines[first - 1 : last])
    lines, where = _stripped(text)
    cited, size = lines[first - 1 : last], last - first + 1
    copies = [n for n in where[cited[0]] if lines[n - 1 : n - 1 + size] == cited]

    def anchor(line: int) -> str:
        numbers = _between(line, first, size, copies)
        return _hash([lines[line - 1]])[:_LINE_HASH] + "".join(map(_digit, numbers))

    def side(numbers: range) -> str:
        unique = (n for n in numbers if lines[n - 1] and len(where[lines[n - 1]]) == 1)
        return "".join(map(anchor, islice(unique, _ANCHORS_A_SIDE)))

    above, below = side(range(first - 1, 0, -1)), side(range(last + 1, len(lines) + 1))
    return f"{hashes}{_digit(len(copies) - 1)}{above}_{below}"


def locate(text: Text, first: int, last: int, mark: str) -> Located:
    """Find the lines that were `first` to `last` when `mark` was made their fingerprint."""
    size, where = last - first + 1, _lines_by_hash(text)
    copies = [
        n
        for n in where.get(mark[:_LINE_HASH], [])
        if _hash(text.lines[n - 1 : n - 1 + size]) == mark[_LINE_HASH:_HASHES]
    ]
    had_copies, anchors = mark[_HASHES : _HASHES + 1] not in ("", "0"), _anchors(mark)
    if len(copies) == 1 and not had_copies:
        return Located(copies[0], stale=False)
    present = [(anchor, where[anchor.hash]) for anchor in anchors if anchor.hash in where]
    votes = {
        start: sum(max(_vote(anchor, n, start, size, copies) for n in at) for anchor, at in present)
        for start in copies
    }
    most = max(votes.values(), default=0)
    is_decided = most > 0 or (had_copies and not anchors)
    best = [start for start in copies if is_decided and votes[start] == most]
    if first in best or len(best) == 1:
        return Located(first if first in best else best[0], stale=False)
    for anchor, at in sorted(present, key=lambda pair: (not pair[0].is_above, pair[0].gap)):
        if len(at) == 1 and anchor.gap < _MOST:
            start = at[0] + 1 + anchor.gap if anchor.is_above else at[0] - anchor.gap - size
            return Located(min(max(start, 1), len(text.lines)), stale=True)
    return Located(first, stale=True)


def completed(text: Text, first: int, last: int, mark: str) -> str:
    """A fingerprint of 0.1.0, which is only the hashes, with the surroundings from its own text."""
    whole = fingerprint(text, first, last)
    return whole if whole[:_HASHES] == mark else mark


def _vote(anchor: _Anchor, line: int, start: int, size: int, copies: list[int]) -> int:
    """How well the copy at `start` agrees with an anchor that is now at `line`."""
    gap, between = _between(line, start, size, copies)
    if (line < start) != anchor.is_above or between != anchor.copies:
        return -2
    return 4 if gap == anchor.gap else 1


def _between(line: int, start: int, size: int, copies: list[int]) -> tuple[int, int]:
    """How many lines, and how many copies, lie between a line and the copy at `start`."""
    low, high = (line + 1, start) if line < start else (start + size, line)
    count = bisect_left(copies, high) - bisect_left(copies, low)
    return min(high - low, _MOST), min(count, _MOST)


def _anchors(mark: str) -> list[_Anchor]:
    above, _, below = mark[_HASHES + 1 :].partition("_")
    return [
        _Anchor(line, is_above, _DIGITS.find(gap), _DIGITS.find(copies))
        for side, is_above in ((above, True), (below, False))
        for line, gap, copies in re.findall(f"(.{{{_LINE_HASH}}})(.)(.)", side)
    ]


@lru_cache(maxsize=4)
def _stripped(text: Text) -> tuple[list[str], dict[str, list[int]]]:
    """The lines without their indentation, and the numbers at which each stands."""
    lines, numbers = [line.strip() for line in text.lines], defaultdict(list)
    for number, line in enumerate(lines, 1):
        numbers[line].append(number)
    return lines, dict(numbers)


@lru_cache(maxsize=4)
def _lines_by_hash(text: Text) -> dict[str, list[int]]:
    numbers: dict[str, list[int]] = defaultdict(list)
    for line, found in _stripped(text)[1].items():
        numbers[_hash([line])[:_LINE_HASH]] += found
    return {key: sorted(found) for key, found in numbers.items()}


def _digit(number: int) -> str:
    return _DIGITS[min(number, _MOST)]


def _hash(lines: list[str]) -> str:
    data = "\n".join(line.strip() for line in lines).encode(errors="replace")
    return hashlib.sha256(data).hexdigest()[: _HASHES - _LINE_HASH]
