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

_LINES, _BASES = 50, 3
_SCHEMA = r"(?:^|/)(?:schema|structure)\.\w+$"
_ALTERING = r"(?i)\W*(?:\w+\.)?(?:alter|drop|add|change|remove|rename)"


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
        if code := _fields(snapshot, symbol) if is_model else _block(snapshot, symbol, end.line):
            is_whole = is_model or _in_schema(end) or not ends[1:]
            caveat = "" if is_whole else "Its other declarations may change these."
            return [Pending.of("code", f"Columns of {wire.name}", *code, caveat)]
    return []


def _in_schema(end: End) -> bool:
    return bool(re.search(_SCHEMA, end.path))


def _fields(snapshot: Snapshot, model: Symbol) -> list[Excerpt]:
    """The fields of a model and of its nearest bases, without their constants."""
    found = []
    for owner in (model, *snapshot.bases(model)[:_BASES]):
        fields = [at for at in snapshot.members(owner) if at.kind == "field"]
        fields = [at for at in fields if not (at.name.isupper() and "_" in at.name)]
        if lines := [n for at in fields for n in range(at.first_line, at.last_line + 1)]:
            found.append(_excerpt(snapshot, owner, [owner.span.line, *lines]))
    return found


def _block(snapshot: Snapshot, symbol: Symbol, first: int) -> list[Excerpt]:
    """A line that creates a table, with those that are indented under it."""
    text, last = snapshot.read(symbol.path), first
    depth = len(text.line(first)) - len(opening := text.line(first).lstrip())
    for number, line in enumerate(text.lines[first : first + 2 * _LINES], first + 1):
        if line[: depth + 1].strip():
            break
        last = number if line.strip() else last
    is_whole = last > first or re.search(r"(?i)create table.*\(.+\)", opening)
    if not is_whole or re.match(_ALTERING, opening):
        return []
    return [_excerpt(snapshot, symbol, [*range(first, last + 1)])]


def _excerpt(snapshot: Snapshot, symbol: Symbol, lines: list[int]) -> Excerpt:
    """Some lines, which are said to go on only if they are too many to give."""
    shortened = replace(symbol, last_line=max(lines))
    return Excerpt(snapshot.read(symbol.path), shortened, lines[:_LINES], lines[0])
