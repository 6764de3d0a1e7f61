"""Which lines of which text an agent was shown. Citations are checked against this."""

from __future__ import annotations

import contextlib
import json
from collections.abc import Iterator
from functools import cache

from outrider.workspace.files import Workspace
from outrider.workspace.text import Text, Unreadable

MAX_LINE_CHARACTERS = 400
_FAR_COLUMN, _LEAD = 100, 30
"""A very long line is shown from this many bytes before a name that is this far along it."""


class Shown:
    """A record of the lines that were shown. Take source text from here, so that it is true."""

    def __init__(self) -> None:
        self._lines: dict[str, dict[Text, set[int]]] = {}
        self.searches: dict[tuple[str, str], int] = {}
        """How many lines each pattern matched in each scope."""

    def __bool__(self) -> bool:
        return bool(self._lines or self.searches)

    def copy(self) -> Shown:
        (other := Shown()).add(self)
        return other

    def add(self, other: Shown) -> None:
        self.searches |= other.searches
        for path, texts in other._lines.items():
            for text, numbers in texts.items():
                self._lines.setdefault(path, {}).setdefault(text, set()).update(numbers)

    def spans(self) -> Iterator[tuple[Text, int, int]]:
        """Each unbroken stretch of lines, as its text, first line and last line."""
        for texts in self._lines.values():
            for text, numbers in texts.items():
                yield from ((text, *span) for span in _stretches(numbers))

    def record(self) -> str:
        """As JSON for `restore`. It names each text by its hash, and holds none of it."""
        spans = [[text.path, text.digest, first, last] for text, first, last in self.spans()]
        return json.dumps(
            {"lines": spans, "searches": [[*key, count] for key, count in self.searches.items()]}
        )

    @classmethod
    def restore(cls, record: str, workspace: Workspace) -> Shown:
        """The lines of those files that have not changed since. Blocks."""
        shown, read, recorded = cls(), cache(workspace.read), json.loads(record)
        shown.searches = {
            (pattern, scope): count for pattern, scope, count in recorded.get("searches", [])
        }
        for path, digest, first, last in recorded.get("lines", []):
            with contextlib.suppress(Unreadable):
                if read(path).digest == digest:
                    shown.lines(read(path), first, last)
        return shown

    @property
    def paths(self) -> list[str]:
        return list(self._lines)

    def lines(self, text: Text, first: int, last: int, column: int = 0) -> list[str]:
        """Record these lines as shown and return them. A very long one is cut, near the column."""
        numbers = range(max(first, 1), min(last, len(text.lines)) + 1)
        if numbers:
            self._lines.setdefault(text.path, {}).setdefault(text, set()).update(numbers)
        return [_cut(text.line(number), column) for number in numbers]

    def line(self, text: Text, number: int, column: int = 0) -> str:
        """One line, without its indentation."""
        return "".join(self.lines(text, number, number, column)).strip()

    def numbered(self, text: Text, first: int, last: int) -> str:
        """Lines as a model reads them, each after its number."""
        lines = enumerate(self.lines(text, first, last), max(first, 1))
        return "\n".join(f"{number}\t{line}" for number, line in lines)

    def holds(self, words: str) -> bool:
        """Whether these words stand in a file that was shown, so that they may be a quotation."""
        return any(words in text.content for texts in self._lines.values() for text in texts)

    def stretches(self, path: str, first: int, last: int) -> list[tuple[int, int]]:
        """The unbroken parts of a range that were shown. None unless both of its ends were."""
        for numbers in reversed(self._lines.get(path, {}).values()):
            if first <= last and {first, last} <= numbers:
                return _stretches({number for number in numbers if first <= number <= last})
        return []

    def text_of(self, path: str, first: int, last: int) -> Text | None:
        """The latest text of which all these lines were shown."""
        for text, numbers in reversed(self._lines.get(path, {}).items()):
            if first <= last and all(number in numbers for number in range(first, last + 1)):
                return text
        return None


def _stretches(numbers: set[int]) -> list[tuple[int, int]]:
    firsts = sorted(number for number in numbers if number - 1 not in numbers)
    lasts = sorted(number for number in numbers if number + 1 not in numbers)
    return list(zip(firsts, lasts, strict=True))


def _cut(line: str, column: int) -> str:
    if len(line) > MAX_LINE_CHARACTERS and column > _FAR_COLUMN:
        line = "[…] " + line.encode(errors="replace")[column - _LEAD :].decode(errors="ignore")
    return line if len(line) <= MAX_LINE_CHARACTERS else f"{line[:MAX_LINE_CHARACTERS]} […]"
