"""The ends of a wire as rows."""

from __future__ import annotations

from collections.abc import Iterable

from outrider.answers.answer import Phrase, Row, joined, quote
from outrider.index.queries.layout import is_migration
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
        way = *links.spelling_line(snapshot, wire, end), *end.via
        steps = [at for at in way if at not in told][:_STEPS]
        told.update(steps)
        via = ("by way of ", joined((quote(snapshot, links.span_of(at)) for at in steps), " and "))
        note = joined(filter(None, (lead, doubt(end), end.note, via if steps else "")), "; ")
        rows.append(Row(quote(snapshot, links.span_of(end)), end.symbol, note=note))
    return rows


def doubt(end: End) -> str:
    return "" if end.confirmed else "possibly"


def role_at(end: End) -> tuple[bool, ...]:
    """Sorts ends in source before those in migrations, then tests, then copies."""
    return *(role_of(end.symbol) if end.symbol else role(end.path)), is_migration(end.path)
