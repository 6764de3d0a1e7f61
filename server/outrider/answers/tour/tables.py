"""The step for a table: its model, its columns and what writes it."""

from __future__ import annotations

import re

from outrider.answers.answer import Block, Code, Listing, Phrase, holder, names
from outrider.answers.tour.parts import Part, Parts, at_work, name_of
from outrider.base.printable import counted
from outrider.index.queries.layout import is_migration
from outrider.index.snapshot import CALLABLE, Snapshot
from outrider.index.wiring import links
from outrider.index.wiring.model import End, Wire
from outrider.index.wiring.tables.columns import column_names, fields, statement
from outrider.index.wiring.tables.names import squashed

_NAMES, _LINES = 8, 60


def table(parts: Parts, wire: Wire) -> Part | None:
    """A table's model, or else the statement that makes it."""
    if not (declared := wire.having("declares")):
        return None
    snapshot, end = parts.snapshot, declared[0]
    symbol = holder(snapshot, links.span_of(end))
    is_model = symbol.kind in ("class", "interface", "type") and not is_migration(end.path)
    lead = "This is the model of the table " if is_model else "This declares the table "
    owned = fields(snapshot, symbol).values() if is_model else []
    contents, made = _contents(snapshot, wire, [at.name for own in owned for at in own])
    blocks: list[Block] = [(lead, Code(wire.name), ".", contents, _use(wire))]
    blocks.append(Listing("", parts.rows("Made", [at for at in made if at != end]), 1))
    if is_model:
        lines = parts.lines_of(symbol)
    else:
        symbol, inside = snapshot.whole_file(end.path), statement(snapshot, end)[1:_LINES]
        lines = (end.line, inside[-1]) if inside else parts.paragraph(end.path, end.line)
    return Part("table", f"The table {wire.name}", wire.name, symbol, lines, blocks, [wire])


def _contents(snapshot: Snapshot, wire: Wire, held: list[str]) -> tuple[Phrase, list[End]]:
    """A model's fields or, since some ORMs leave them to the schema, columns and their source."""
    for end in wire.having("declares"):
        if columns := column_names(snapshot, end):
            if len({*map(squashed, held)} & {*map(squashed, columns)}) >= min(len(columns), 2):
                break
            is_old = is_migration(end.path) or "migrat" in end.path.lower()
            said = "Its fields are" if end.note == "model" else "Its columns are"
            said = "It was first made with the columns" if is_old else said
            return (f" {said} ", names(columns, _NAMES), "."), [end]
    return (" Its fields are ", names(held, _NAMES), ".") if held else "", []


def _use(wire: Wire) -> Phrase:
    """How many places write and read a table, and two writers: those that add rows, if any do."""
    writes, reads = at_work(wire, "writes"), at_work(wire, "reads")
    counts = [
        f"{verb} in {counted(len(ends), 'place')}"
        for verb, ends in (("written", writes), ("read", reads))
        if ends
    ]
    holders = {at.symbol: None for at in writes if at.confirmed}
    writers = [name_of(at) for at in holders if at and at.kind in CALLABLE]
    writers.sort(key=lambda name: not re.match(r"(?i)(?:.*\.)?(?:create|insert|store|add)", name))
    return (
        f" The index found it {' and '.join(counts)}." if counts else "",
        (" Writers include ", names([*dict.fromkeys(writers)][:2], 2), ".") if writers else "",
    )
