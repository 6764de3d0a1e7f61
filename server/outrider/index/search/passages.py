"""Cutting a file into the pieces that search ranks. Each line belongs to one piece."""

from __future__ import annotations

import itertools
import re
from collections.abc import Sequence

from msgspec import Struct

from outrider.index.model import Span, Symbol
from outrider.index.search.roles import is_document
from outrider.workspace.text import Text

_FEWEST_LINES, _MOST_LINES = 12, 60
_HEAD_CHARACTERS, _SUMMARY_CHARACTERS = 1_500, 300
_COMMENT = r"(?:[ \t]*(?:#|//|/?\*|-- ).*\n)+"
_SENTENCE_END = r"(?<=\w)\.\s|\n[^\w\n]*\n"


class Passage(Struct, frozen=True):
    symbol: Symbol
    content: str
    lines: Sequence[int]

    @property
    def is_minor(self) -> bool:
        """Whether it is anything less than a function or a type."""
        return self.symbol.kind in ("field", "variable", "module")

    @property
    def summary(self) -> str:
        """The first sentence of the comment above it, or else of its docstring."""
        head = self.content[:_HEAD_CHARACTERS]
        found = re.match(_COMMENT, head) or re.search(r'(?s)""".*?(?:"""|$)', head)
        text = re.sub(r"^\W+", "", found[0]) if found else ""
        return re.split(_SENTENCE_END, text)[0][:_SUMMARY_CHARACTERS]


def passages(text: Text, outline: list[Symbol]) -> list[Passage]:
    """A declaration has the comment above it, and not those inside it. Overloads are one."""
    outline = [symbol for symbol in outline if symbol.kind != "module"]
    if not outline:
        return _sections(text)
    symbols = [
        module(text.path, 1, len(text.lines)),
        *sorted(outline, key=lambda symbol: (symbol.first_line, -symbol.last_line)),
    ]
    owners = [0] * len(text.lines)
    for _, group in itertools.groupby(enumerate(symbols[1:], 1), lambda pair: pair[1].qualified):
        overloads = dict(group)
        longest = max(overloads, key=lambda n: symbols[n].last_line - symbols[n].first_line)
        for symbol in overloads.values():
            start = comment_start(text, symbol.first_line) - 1
            end = min(symbol.last_line, len(owners))
            if start < end and not _is_detail(symbol, symbols[owners[start]]):
                owners[start:end] = [longest] * (end - start)
    lines: list[list[int]] = [[] for _ in symbols]
    for number, owner in enumerate(owners, 1):
        lines[owner].append(number)
    source = ["", *text.lines]
    told = {symbol.qualified for symbol, own in zip(symbols, lines, strict=True) if own}
    return [
        Passage(symbol, "\n".join([source[number] for number in own]), own)
        for symbol, own in zip(symbols, lines, strict=True)
        if own or symbol.qualified not in told
    ]


def module(path: str, first: int, last: int, heading: str = "") -> Symbol:
    """Lines of a file, as a symbol named after their heading or the file."""
    name = heading.replace("`", "") or path.rpartition("/")[2]
    return Symbol(name, name, "module", Span(path, first, 0, 0), first, last)


def comment_start(text: Text, line: int) -> int:
    """Where the comment that stands right above a line starts. With none, the line itself."""
    while text.line(line - 1).lstrip().startswith(("#", "//", "/*", "* ", "*/", "-- ")) or (
        text.line(line - 1).strip() == "*"
    ):
        line -= 1
    return line


def _is_detail(symbol: Symbol, around: Symbol) -> bool:
    """Whether it is best read as a part of the function around it."""
    is_short = around.last_line - around.first_line < _MOST_LINES
    return around.kind in ("function", "method") and (
        is_short or symbol.kind in ("field", "variable")
    )


def _sections(text: Text) -> list[Passage]:
    headings = _headings(text) if is_document(text.path) else {}
    starts, heading = {1: headings.get(1, "")}, headings.get(1, "")
    start = 1
    for number, line in enumerate(text.lines, 1):
        length = number - start
        opens_block = line.strip() and not text.line(number - 1).strip()
        long_enough = _MOST_LINES // 2 if headings or line[:1].isspace() else _FEWEST_LINES
        if number in headings or length >= _MOST_LINES or (opens_block and length >= long_enough):
            start, heading = number, headings.get(number, heading)
            starts[start] = heading
    ends = [*list(starts)[1:], len(text.lines) + 1]
    return [
        Passage(
            module(text.path, first, end - 1, name),
            "\n".join(text.lines[first - 1 : end - 1]),
            range(first, end),
        )
        for (first, name), end in zip(starts.items(), ends, strict=True)
    ]


def _headings(text: Text) -> dict[int, str]:
    """Marked with `#` or `=` in front, or underlined."""
    headings, fenced = {}, False
    for number, line in enumerate(text.lines, 1):
        fenced ^= line.startswith("```")
        if fenced or len(line) > 120:
            continue
        if marked := re.match(r"(?:#+|=+) +(\S.*)", line):
            headings[number] = marked[1].strip()
        elif re.fullmatch(r"([-=~^*])\1{2,}", line) and text.line(number - 1)[:1].strip():
            headings[number - 1] = text.line(number - 1).strip()[:120]
    return headings
