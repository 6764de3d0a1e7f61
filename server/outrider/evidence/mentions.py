"""Finding `path:line` in text, in the spellings that models use."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

_RANGE = r"L?(\d{1,7})(?:(?:[-–—]|\.\.| [-–] (?=L?\d+(?:$|[,.;)])))L?(\d{1,7}))?(?!\d)"
# After a comma and a space, a number is another line only where no words follow it.
_LINES = re.compile(
    rf"(?::|#(?=L)){_RANGE}(?::\d+)?(?:,{_RANGE}|, {_RANGE}(?=$|[,;)\]]|\.(?!\d)))*"
)
_ASCII_PATH = re.compile(r"[A-Za-z0-9_./\\@+~$-]")
_NAME = re.compile(r"(?:(?<!\w)[A-Za-z]:(?=[\\/]))?(?:[\w./\\@+~$-]|\[[\w.]+\]|\(\w+\)(?=/))+$")
_FILE = re.compile(r"\.[A-Za-z]\w*$|/[A-Za-z][\w-]*$|^[A-Z][a-z]+file$")
_HOST = re.compile(r"^//|^[\w.-]+\.(com|org|net|io|dev|local|internal)$")
_SLICE = re.compile(r"[A-Za-z0-9_]\[$|\{$")  # as in rows[self.start:2] or {item.name:20}
_LONGEST_PATH = 400


@dataclass(frozen=True)
class Mention:
    start: int
    end: int
    name: str
    ranges: list[tuple[int, int]]


def mentions(text: str, known: Sequence[str]) -> Iterator[Mention]:
    """A `known` path is recognised whatever it holds. Any other must look like a file's name."""
    searched = 0
    for lines in _LINES.finditer(text):
        before = text[max(searched, lines.start() - _LONGEST_PATH) : lines.start()]
        if name := _name(before, known):
            numbers = re.findall(_RANGE, re.sub(r"(?<=\d):\d+", "", lines[0]))
            ranges = [(int(first), int(last or first)) for first, last in numbers]
            yield Mention(lines.start() - len(name), lines.end(), name, ranges)
        searched = lines.end()


def _name(before: str, known: Sequence[str]) -> str | None:
    whole = [
        path
        for path in known
        if before.endswith(path) and not _ASCII_PATH.match(before[: -len(path)][-1:])
    ]
    if whole:
        return max(whole, key=len)
    word = before.rpartition(" ")[2]
    name = _NAME.search(word)
    if not name or _SLICE.search(word[: name.start()]) or _HOST.search(name[0]):
        return None
    return name[0] if _FILE.search(name[0]) else None
