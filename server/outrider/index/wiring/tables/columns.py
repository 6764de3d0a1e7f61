"""Reads what a table holds: its model's fields, or the columns of the statement that makes it."""

from __future__ import annotations

import re

from outrider.index.model import Symbol
from outrider.index.snapshot import Snapshot
from outrider.index.wiring.model import End

_LINES = 100
_NO_FIELD = r"[A-Z_]{4,}|_(?!id$)\w+"
"""Constants, and a class's or a library's own attributes."""
_CAPITALISED = (".go", ".cs")
"""In these, a name such as `UUID` is an ordinary field's."""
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
_ALTERING = r"(?i)\W*(?:\w+\.)?(?:alter|drop|add|change|remove|rename)"
_ON_ONE_LINE = r"(?i)create table.*\(.+\)"


def fields(snapshot: Snapshot, model: Symbol) -> dict[Symbol, list[Symbol]]:
    """The fields that hold a row's data, by class: the model, then its bases in the workspace."""
    return {
        owner: [
            at
            for at in snapshot.members(owner)
            if at.kind == "field" and not _is_constant(at)
            if not re.search(_OPTION, snapshot.read(at.path).line(at.span.line))
        ]
        for owner in (model, *snapshot.bases(model))
    }


def statement(snapshot: Snapshot, end: End) -> range:
    """An end's line, with those that are indented under it."""
    text, last = snapshot.read(end.path), end.line
    depth = len(text.line(last)) - len(text.line(last).lstrip())
    for number, line in enumerate(text.lines[last : last + _LINES], last + 1):
        if line[: depth + 1].strip():
            break
        last = number if line.strip() else last
    return range(end.line, last + 1)


def creates(snapshot: Snapshot, end: End) -> bool:
    """Whether an end's statement gives a table its columns, and does not only alter some."""
    opening = snapshot.read(end.path).line(end.line)
    has_columns = statement(snapshot, end)[1:] or re.search(_ON_ONE_LINE, opening)
    return bool(has_columns) and not re.match(_ALTERING, opening)


def column_names(snapshot: Snapshot, end: End) -> list[str]:
    """Those that a statement makes a table with, if it gives each a line."""
    opening, *inside = map(snapshot.read(end.path).line, statement(snapshot, end))
    found = (re.match(_COLUMN, line) for line in inside if re.search(_MAKES, opening))
    return list(dict.fromkeys(at[1] or at[2] for at in found if at))


def _is_constant(field: Symbol) -> bool:
    is_acronym = field.name.isalpha() and field.path.endswith(_CAPITALISED)
    return bool(re.fullmatch(_NO_FIELD, field.name)) and not is_acronym
