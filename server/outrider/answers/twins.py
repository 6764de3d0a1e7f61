"""The other things that a question's words may mean, in brief, so that a model can choose."""

from __future__ import annotations

import re
from itertools import pairwise

from outrider.answers import intent, target
from outrider.answers.answer import Listing, Pending, Row, declarations, quote
from outrider.answers.aspects import is_content
from outrider.index.queries.screen_tables import screen_tables
from outrider.index.queries.symbols import role_of
from outrider.index.snapshot import Snapshot

_FEW, _LONGEST = 3, 600


def namesakes(snapshot: Snapshot, asked: intent.Explore, question: str) -> list[Pending]:
    """The project's other declarations of a name that the question gives with no owner."""
    symbol = target.find(snapshot, asked.target)
    if not re.search(rf"(?<![\w.:#]){re.escape(symbol.name)}(?!\w)", question):
        return []
    others = [
        at
        for at in snapshot.lookup(symbol.name)
        if at.path != symbol.path and at.kind != "field" and not any(role_of(at))
    ]
    rows = declarations(snapshot, "", others, _FEW).rows
    return _listed("Others of that name, which this is not about", rows)


def on_screen(snapshot: Snapshot, asked: intent.Follow) -> list[Pending]:
    """The screen's table that a question about the database's may mean. Nothing writes to one."""
    if asked.wires[0].kind != "table" or asked.role == "writes" or "table" not in asked.words:
        return []
    named = [*tables(" ".join(asked.words)), asked.wires[0].name]
    spans = screen_tables(snapshot, named[0])
    rows = [Row(quote(snapshot, at), snapshot.enclosing(at.path, at.line)) for at in spans]
    return _listed("If a table on the screen was meant", rows)


def tables(question: str) -> list[str]:
    """Each word that stands before "table", and may be its name."""
    said = re.findall(r"\w+", question.lower()) if len(question) <= _LONGEST else []
    return [name for name, after in pairwise(said) if after == "table" and is_content(name)]


def _listed(title: str, rows: list[Row]) -> list[Pending]:
    return [Pending.of("declarations", title, Listing("", rows, _FEW))] if rows else []
