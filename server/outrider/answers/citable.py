"""A symbol's lines for a model, set out so that citing them is a matter of copying."""

from __future__ import annotations

from outrider.answers.excerpts import listing
from outrider.citations.shown import Shown
from outrider.index.model import Symbol
from outrider.reports.markdown import cite
from outrider.workspace.text import Text


def citable(shown: Shown, text: Text, symbol: Symbol, numbers: list[int]) -> str:
    """Each unbroken stretch stands under its citation, so that no cited range spans a gap."""
    rows = listing(given := Shown(), text, numbers)
    shown.add(given)
    labels = (cite(text.path, first, last) for _, first, last in given.spans())
    lines = [f"{symbol.qualified} {next(labels, '')}"]
    lines += [f"{row} {next(labels)}" if row.strip() == "⋮" else row for row in rows]
    last = max(numbers, default=symbol.first_line - 1)
    if any(line.strip() for line in text.lines[last : symbol.last_line]):
        lines.append(f"[It goes on. Read with start={last + 1}, end={symbol.last_line}.]")
    return "\n".join(lines)
