"""The ends of a wire as rows."""

from __future__ import annotations

from collections.abc import Iterable

from outrider.answers.answer import Phrase, Row, joined, quote
from outrider.index.queries.symbols import role, role_of
from outrider.index.snapshot import Snapshot
from outrider.index.wiring import links
from outrider.index.wiring.model import End, Place, Wire

_STEPS = 2


def end_rows(
    snapshot: Snapshot, wire: Wire, ends: Iterable[End], told: set[Place], lead: Phrase = ""
) -> list[Row]:
    """A row for each end, the project's own first. A line that leads to several is quoted once."""
    rows = []
    for end in sorted(ends, key=role_at):
        told.add(Place(end.path, end.line))
        steps = [at for at in _naming(snapshot, wire, end) or end.via if at not in told][:_STEPS]
        told.update(steps)
        via = ("by way of ", joined((quote(snapshot, links.span_of(at)) for at in steps), " and "))
        note = joined(filter(None, (lead, doubt(end), end.note, via if steps else "")), "; ")
        rows.append(Row(quote(snapshot, links.span_of(end)), end.symbol, note=note))
    return rows


def doubt(end: End) -> str:
    return "" if end.confirmed else "possibly"


def role_at(end: End) -> tuple[bool, bool]:
    """Sorts ends in source before those in tests, and both before those in copies."""
    return role_of(end.symbol) if end.symbol else role(end.path)


def _naming(snapshot: Snapshot, wire: Wire, end: End) -> list[Place]:
    """The decorators of a declaring class that give the wire its name."""
    is_own = end.role == "declares" and end.symbol and end.symbol.span.line == end.line
    above = range(end.symbol.first_line, end.line) if end.symbol and is_own else ()
    return [Place(end.path, n) for n in above if wire.name in snapshot.read(end.path).line(n)]
