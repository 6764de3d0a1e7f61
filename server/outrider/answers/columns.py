"""The code that gives a table its columns."""

from __future__ import annotations

import re

from msgspec.structs import replace

from outrider.answers.answer import Excerpt, Pending, holder
from outrider.answers.ends import role_at
from outrider.answers.intent import Follow
from outrider.index.model import Symbol
from outrider.index.snapshot import Snapshot
from outrider.index.wiring import links
from outrider.index.wiring.model import End, Wire
from outrider.index.wiring.tables.columns import creates, fields, statement

_LINES, _BASES = 50, 3
_SCHEMA = r"(?:^|/)(?:schema|structure)\.\w+$"


def sections(snapshot: Snapshot, wire: Wire, asked: Follow) -> list[Pending]:
    """A table's block in the schema, or else its model's fields, or else what created it.

    Only a question gets them, and not one that asks for the table's writers or readers.
    """
    if wire.kind != "table" or asked.role or not asked.words:
        return []
    ends = wire.having("declares")
    for end in sorted(ends, key=lambda at: (role_at(at)[:2], not _in_schema(at), role_at(at))):
        symbol = holder(snapshot, links.span_of(end))
        is_model = symbol.kind == "class" and symbol.span.line == end.line
        code = _of_model(snapshot, symbol) if is_model else _of_statement(snapshot, symbol, end)
        if code:
            is_whole = is_model or _in_schema(end) or not ends[1:]
            caveat = "" if is_whole else "Its other declarations may change these."
            return [Pending.of("code", f"Columns of {wire.name}", *code, caveat)]
    return []


def _in_schema(end: End) -> bool:
    return bool(re.search(_SCHEMA, end.path))


def _of_model(snapshot: Snapshot, model: Symbol) -> list[Excerpt]:
    """The fields of a model and of its nearest bases."""
    found = []
    for owner, own in [*fields(snapshot, model).items()][: 1 + _BASES]:
        lines = [n for at in own for n in range(at.first_line, at.last_line + 1)]
        found += [_excerpt(snapshot, owner, [owner.span.line, *lines])] if lines else []
    return found


def _of_statement(snapshot: Snapshot, symbol: Symbol, end: End) -> list[Excerpt]:
    lines = [*statement(snapshot, end)]
    return [_excerpt(snapshot, symbol, lines)] if creates(snapshot, end) else []


def _excerpt(snapshot: Snapshot, symbol: Symbol, lines: list[int]) -> Excerpt:
    """Some lines, which are said to go on only if they are too many to give."""
    shortened = replace(symbol, last_line=max(lines))
    return Excerpt(snapshot.read(symbol.path), shortened, lines[:_LINES], lines[0])
