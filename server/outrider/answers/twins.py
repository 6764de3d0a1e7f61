"""The other things that a question's words may mean, in brief, so that a model can choose."""

from __future__ import annotations

import re
from itertools import pairwise

from outrider.answers import intent, target, wire_names, wire_report
from outrider.answers.answer import Listing, Pending, Row, declarations, quote
from outrider.index.model import Span, Symbol
from outrider.index.queries.symbols import role_of
from outrider.index.search.fulltext import stem
from outrider.index.search.query import words
from outrider.index.search.roles import is_template
from outrider.index.snapshot import Snapshot

_FEW, _HITS, _LONGEST = 3, 20, 600
_DRAWN = re.compile(r"\.(?:[jt]sx|vue|svelte|astro)$|\.component\.ts$")


def other_meanings(snapshot: Snapshot, asked: intent.Intent, question: str) -> list[Pending]:
    """A symbol's namesakes, a screen's table beside the database's, or the other way round."""
    match asked:
        case intent.Explore():
            title = "Others of that name, which this is not about"
            namesakes = _namesakes(snapshot, asked, question)
            return _listed(title, declarations(snapshot, "", namesakes, _FEW).rows)
        case intent.Follow() if asked.wires[0].kind == "table":
            found = [at for name in _tables(question) for at in _on_screen(snapshot, name)]
            rows = declarations(snapshot, "", found, _FEW).rows
            rows = rows or [row for name in _tables(question) for row in _in_markup(snapshot, name)]
            return _listed("If a table on the screen was meant", rows)
        case intent.About():
            spelled = (wire_names.spelled(snapshot, [at], ["table"]) for at in _tables(question))
            return [wire_report.ends_section(wires[0]) for wires in spelled if wires][:1]
    return []


def _namesakes(snapshot: Snapshot, asked: intent.Explore, question: str) -> list[Symbol]:
    """The project's other declarations of a name that the question gives with no owner."""
    symbol = target.find(snapshot, asked.target)
    if not re.search(rf"(?<![\w.:#]){re.escape(symbol.name)}(?!\w)", question):
        return []
    return [
        at
        for at in snapshot.lookup(symbol.name)
        if at.path != symbol.path and at.kind != "field" and not any(role_of(at))
    ]


def _tables(question: str) -> list[str]:
    """Each word that stands before "table"."""
    said = re.findall(r"\w+", question.lower()) if len(question) <= _LONGEST else []
    return [name for name, after in pairwise(said) if after == "table"]


def _on_screen(snapshot: Snapshot, name: str) -> list[Symbol]:
    """The components and templates that are named as a table of something."""
    wanted, files = set(map(stem, words(f"{name} table"))), dict[str, Symbol]()
    for symbol in (hit.symbol for hit in snapshot.search(f"{name} table", _HITS)):
        own = set(map(stem, words(f"{symbol.path} {symbol.qualified}")))
        if _is_drawn(symbol.path) and wanted <= own:
            files.setdefault(symbol.path, symbol)
    return list(files.values())


def _in_markup(snapshot: Snapshot, name: str) -> list[Row]:
    """The first `<table>` of each template or component whose path has a word."""
    drawn = filter(_is_drawn, snapshot.workspace.paths())
    named = [path for path in drawn if stem(name) in map(stem, words(path))][:_HITS]
    return [
        Row(quote(snapshot, Span(text.path, line, 0, 0)))
        for text in snapshot.scan(named)
        for line in [n for n, source in enumerate(text.lines, 1) if "<table" in source][:1]
    ]


def _is_drawn(path: str) -> bool:
    return bool(_DRAWN.search(path)) or is_template(path)


def _listed(title: str, rows: list[Row]) -> list[Pending]:
    return [Pending.of("declarations", title, Listing("", rows, _FEW))] if rows else []
