"""Functions as values: those that a line passes on, and those that a variable or a field holds."""

from __future__ import annotations

import re

from outrider.answers.scanning import SCANNED, span_of
from outrider.answers.sources import CALLABLE, constructor, read
from outrider.index.index import Index
from outrider.index.model import Reference, Span, Symbol
from outrider.index.search.roles import is_test
from outrider.workspace.text import Text

ARGUMENT = r"(?:^|[(,]|\w=)\s*((?:[\w$]+\.)*+)([\w$]++)(?=\s*[,)])"
_ASSIGNMENTS, _COPIES, _NAMES = 3, 4, 24


async def passed(
    index: Index, text: Text, lines: range, among: set[str] | None = None
) -> dict[Symbol, Span]:
    """The functions that these lines give as arguments."""
    spans: dict[str, Span] = {}
    for number in lines:
        line = text.line(number)[:SCANNED]
        for name in re.finditer(ARGUMENT, line):
            if among is None or name[2] in among:
                spans.setdefault(name[1] + name[2], span_of(text, number, *name.span(2)))
    found: dict[Symbol, Span] = {}
    for span in list(spans.values())[:_NAMES]:
        for symbol in await index.definitions(span.path, span.line, span.column):
            if symbol.kind in CALLABLE and not await is_property(index, symbol):
                found.setdefault(symbol, span)
    return found


async def is_property(index: Index, symbol: Symbol) -> bool:
    """Naming one gives its value, not the function."""
    head = (await read(index, symbol.path)).lines[symbol.first_line - 1 : symbol.span.line]
    return any(re.match(r"\s*(?:@[\w.]*property\b|(?:\w+ )*get \w)", line) for line in head)


async def stored_in(index: Index, holder: Symbol) -> dict[Symbol, Span]:
    """Callables named, and not called, on the way to an assignment of the holder."""
    # A variable is seldom assigned far from where it is declared, and its name may be everywhere.
    references = await index.references(holder) if holder.kind == "field" else []
    assignments = [
        r for r in references if r.use == "assigned" and r.confirmed and not is_test(r.span.path)
    ]
    around = [
        symbol
        for symbol in await index.outline(holder.path)
        if symbol.kind in CALLABLE and symbol.covers(holder.span.line)
    ]
    declared = Reference(holder.span, around[-1] if around else None, "assigned", True)
    found: dict[Symbol, Span] = {}
    for assignment in [declared, *assignments[:_ASSIGNMENTS]]:
        text = await read(index, assignment.span.path)
        first = assignment.within.first_line if assignment.within else assignment.span.line
        for span in _feeding(text, assignment.span, first):
            for symbol in await index.definitions(span.path, span.line, span.column):
                if symbol.kind in (*CALLABLE, "class"):
                    found.setdefault(await constructor(index, symbol) or symbol, span)
    return found


def _feeding(text: Text, assigned: Span, first: int) -> list[Span]:
    """The names whose values may flow into an assignment, through copies from line `first` on.

    It reads single lines of text, which holds for any language and is why the links are guesses.
    """
    spans: list[Span] = []
    pending, seen = [assigned.line], {assigned.line}
    for _ in range(_COPIES):
        wanted = set()
        for number in pending:
            line = text.line(number)[:SCANNED]
            start = line.find("=") + 1 or len(line)
            for name in re.compile(r"(?<![\w$])[\w$]++(?!\s*[(.])").finditer(line, start):
                spans.append(span_of(text, number, *name.span()))
                wanted.add(name[0])
        pending = [
            number
            for number, line in enumerate(text.lines[first - 1 : assigned.line], first)
            if number not in seen
            and (copy := re.match(r"\s*(?:\w+ )?([\w$]+)(?:: [^=]+)? :?= ", line))
            and copy[1] in wanted
        ]
        seen.update(pending)
    return spans[:_NAMES]
