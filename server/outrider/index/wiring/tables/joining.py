"""Joins the ends of tables to wires."""

from __future__ import annotations

import re
from dataclasses import replace

from outrider.index.search.roles import is_test
from outrider.index.wiring.ends import joined
from outrider.index.wiring.model import ROLES, End, Found, Wire
from outrider.index.wiring.tables.names import singular, squashed

_SETUP = re.compile(r"(?i)(?:\b|_)(?:migrat|alembic|seed|fixture)|\bschema\.rb$|\.sql$")


def joined_tables(found: list[tuple[str, Found]]) -> list[Wire]:
    """The tables that ends make. As in SQL, the case of a table's name does not matter.

    A naming strategy may put underscores where the rules do not, so a name that no migration has
    goes to one that differs only by those. Libraries differ in which words have no plural, so a
    model's table that no migration has goes to its singular, if a migration has that.
    """
    found = [(name, one) for name, one in found if not _is_in_test(one.end)]
    every = sorted((one for _, one in found), key=lambda one: _rank(one.end), reverse=True)
    migrated = [one.name for one in every if one.end.role == "declares" and one.end.note != "model"]
    exact = {name.lower(): name for name in migrated}
    loose = {squashed(name): name for name in (*(one.name for one in every), *migrated)}
    models = {alias for one in every for alias in one.aliases}
    tables = {one.name for one in every if one.aliases}
    for name in tables if migrated else ():
        own = None if name.lower() in exact else exact.get(singular(name).lower())
        if own and own not in tables:
            loose[squashed(name)] = own

    def respelled(one: Found) -> Found:
        if one.name in models and one.name not in tables:  # as JPQL names it
            return one
        return replace(one, name=exact.get(one.name.lower()) or loose[squashed(one.name)])

    wires = joined("table", [(framework, respelled(one)) for framework, one in found])
    return [replace(wire, ends=_ranked(wire)) for wire in wires]


def _is_in_test(end: End) -> bool:
    return is_test(end.path) or bool(end.symbol and end.symbol.is_inline_test)


def _ranked(wire: Wire) -> tuple[End, ...]:
    """A name that is only ever read from may be a subquery's, so its ends are only possible."""
    is_table = wire.having("declares", "writes")
    ends = wire.ends if is_table else [replace(end, confirmed=False) for end in wire.ends]
    return tuple(sorted(ends, key=_rank))


def _rank(end: End) -> tuple[int, bool, bool, bool]:
    """Within a role: the model, the running application, its cascades, migrations and seeds."""
    is_setup, is_cascade = bool(_SETUP.search(end.path)), "cascade" in end.note
    return ROLES.index(end.role), end.note != "model", is_setup, is_cascade
