"""The ends of a wire as rows."""

from __future__ import annotations

from collections.abc import Iterable

from outrider.answers.answer import Phrase, Row, joined, quote
from outrider.index.queries.layout import is_migration
from outrider.index.queries.symbols import role, role_of
from outrider.index.snapshot import Snapshot
from outrider.index.wiring import links
from outrider.index.wiring.model import End, Place, Wire

_STEPS, _ARGUMENT_LINES = 2, 8


def end_rows(
    snapshot: Snapshot, wire: Wire, ends: Iterable[End], told: set[Place], lead: Phrase = ""
) -> list[Row]:
    """A row for each end, the project's own first. A line that leads to several is quoted once."""
    rows = []
    for end in sorted(ends, key=role_at):
        told.add(Place(end.path, end.line))
        steps = [at for at in (*naming(snapshot, wire, end), *end.via) if at not in told][:_STEPS]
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


def naming(snapshot: Snapshot, wire: Wire, end: End) -> list[Place]:
    """The line that spells a wire's name, if that is not an end's own.

    It is a decorator of a declaring class, or an argument of a request that takes several lines.
    """
    text, symbol, near, name = snapshot.read(end.path), end.symbol, range(0), wire.name
    if end.role == "declares" and symbol and symbol.span.line == end.line:
        near = range(symbol.first_line, end.line)
    elif end.role == "sends" and wire.address:
        fixed = [piece.text.rstrip("/") for piece in wire.address.pattern if piece.kind == "text"]
        name = "/" + "".join(fixed).rpartition("/")[2]
        is_open = text.line(end.line).rstrip().endswith(("(", "{"))
        near = range(end.line + 1, end.line + _ARGUMENT_LINES * is_open)
    return [Place(end.path, n) for n in near if name in text.line(n)][:1]
