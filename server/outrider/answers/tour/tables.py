"""The step for a table: its model, its columns and what writes it."""

from __future__ import annotations

import re
from itertools import takewhile

from outrider.answers.answer import Block, Code, Listing, Phrase, holder, names
from outrider.answers.tour.parts import Part, Parts, at_work, name_of
from outrider.base.printable import counted
from outrider.index.model import Symbol
from outrider.index.queries.layout import is_migration
from outrider.index.snapshot import CALLABLE, Snapshot
from outrider.index.wiring import links
from outrider.index.wiring.model import End, Wire
from outrider.index.wiring.tables.names import squashed

_NAMES, _LINES = 8, 60
_NO_FIELD = r"[A-Z_]{4,}|_\w+"
"""Constants, and a class's or a library's own attributes."""
_OPTION = r"\b(?:static|const)\b|\bprotected .*\$\w+ *="
"""How the line of a field reads that tells the ORM about the model, and holds no row's data."""
_MAKES = r"(?i)create|^\s*model\b"
_COLUMN = (
    r"""(?i)\s*(?:[$\w]+(?:\.|->)(?!\w*(?:index|unique|primary|constraint|key)|foreign\b)\w+"""
    r"""[( ]\s*["':](\w+)"""
    r"""|(?!(?:constraint|primary|unique|foreign|index|check|fulltext|references|on)\b"""
    r"""|character set|key [^\n]*\()"""
    r"""["`\[]?(\w+)["`\]]?\s+\w)"""
)
"""A line such as `t.string "name"`, or such as `name TEXT`."""


def table(parts: Parts, wire: Wire) -> Part | None:
    """A table's model, or else the statement that makes it."""
    if not (declared := wire.having("declares")):
        return None
    snapshot, end = parts.snapshot, declared[0]
    symbol = holder(snapshot, links.span_of(end))
    is_model = symbol.kind in ("class", "interface", "type") and not is_migration(end.path)
    lead = "This is the model of the table " if is_model else "This declares the table "
    fields = _fields(snapshot, symbol) if is_model else []
    contents, made = _contents(snapshot, wire, fields)
    blocks: list[Block] = [(lead, Code(wire.name), ".", contents, _use(wire))]
    blocks.append(Listing("", parts.rows("Made", [at for at in made if at != end]), 1))
    if is_model:
        lines = parts.lines_of(symbol)
    else:
        symbol, inside = snapshot.whole_file(end.path), len(_block(snapshot, end))
        lines = (end.line, end.line + inside) if inside else parts.paragraph(end.path, end.line)
    return Part("table", f"The table {wire.name}", wire.name, symbol, lines, blocks, [wire])


def _fields(snapshot: Snapshot, model: Symbol) -> list[str]:
    """Its own, then those that it inherits from the project's classes."""
    lineage = [model]
    for at in lineage:
        lineage += [base for base in snapshot.bases(at) if base not in lineage]
    found = [
        at.name
        for owner in lineage
        for at in snapshot.members(owner)
        if at.kind == "field" and not re.fullmatch(_NO_FIELD, at.name)
        if not re.search(_OPTION, snapshot.read(at.path).line(at.span.line))
    ]
    return list(dict.fromkeys(found))


def _contents(snapshot: Snapshot, wire: Wire, fields: list[str]) -> tuple[Phrase, list[End]]:
    """A model's fields or, since some ORMs leave them to the schema, columns and their source."""
    for end in wire.having("declares"):
        if columns := _columns(snapshot, end):
            if len({*map(squashed, fields)} & {*map(squashed, columns)}) >= min(len(columns), 2):
                break
            is_old = is_migration(end.path) or "migrat" in end.path.lower()
            said = "Its fields are" if end.note == "model" else "Its columns are"
            said = "It was first made with the columns" if is_old else said
            return (f" {said} ", names(columns, _NAMES), "."), [end]
    return (" Its fields are ", names(fields, _NAMES), ".") if fields else "", []


def _columns(snapshot: Snapshot, end: End) -> list[str]:
    """Those that a statement makes a table with, if it gives each a line."""
    if not re.search(_MAKES, snapshot.read(end.path).line(end.line)):
        return []
    found = (re.match(_COLUMN, line) for line in _block(snapshot, end))
    return list(dict.fromkeys(at[1] or at[2] for at in found if at))


def _block(snapshot: Snapshot, end: End) -> list[str]:
    """The lines after an end's own that are indented further."""
    first, *rest = snapshot.read(end.path).lines[end.line - 1 : end.line + _LINES]
    deeper = rf"\s{{{len(first) - len(first.lstrip()) + 1}}}|\s*$"
    inside = "\n".join(takewhile(lambda line: re.match(deeper, line), rest)).rstrip()
    return inside.split("\n") if inside else []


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
