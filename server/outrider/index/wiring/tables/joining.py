"""Joins the ends of tables to wires."""

from __future__ import annotations

import re
from dataclasses import replace

from outrider.index.wiring.ends import joined
from outrider.index.wiring.model import ROLES, End, Found, Wire

_SETUP = re.compile(r"(?i)(?:\b|_)(?:migrat|alembic|seed|fixture)|\bschema\.rb$|\.sql$")


def joined_tables(found: list[tuple[str, Found]]) -> list[Wire]:
    """The tables that ends make. As in SQL, the case of a table's name does not matter."""
    declared = sorted((one for _, one in found), key=lambda one: _rank(one.end))
    spelling = {one.name.lower(): one.name for one in reversed(declared)}
    models = {alias for one in declared for alias in one.aliases}

    def respelled(one: Found) -> Found:
        is_model = one.name in models and not one.aliases  # as JPQL names it
        return one if is_model else replace(one, name=spelling[one.name.lower()])

    wires = joined("table", [(framework, respelled(one)) for framework, one in found])
    return [replace(wire, ends=tuple(sorted(wire.ends, key=_rank))) for wire in wires]


def _rank(end: End) -> tuple[int, bool, bool]:
    """Within a role, the model and the running application come before migrations and seeds."""
    return ROLES.index(end.role), end.note != "model", bool(_SETUP.search(end.path))
