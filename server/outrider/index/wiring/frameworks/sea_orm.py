"""Tables of SeaORM. The `Model`, `Entity` and `ActiveModel` of a table share one module."""

from __future__ import annotations

from outrider.index.queries.symbols import module_names
from outrider.index.wiring import picks
from outrider.index.wiring.declarations import (
    import_path,
)
from outrider.index.wiring.picks import keyword
from outrider.index.wiring.rows import (
    RUST,
    Calls,
    Framework,
)
from outrider.index.wiring.tables.names import (
    text,
)
from outrider.index.wiring.tables.orms import with_orm
from outrider.index.wiring.tables.rows import Access, Model, Orm
from outrider.index.wiring.terms import Term

_MADE = ("Entity", "ActiveModel")


def _module_name(attribute: Term) -> list[Term]:
    inline = (one.name for one in attribute.around if one.decl and one.decl.kind == "module")
    return [attribute.literal(next(inline, module_names(attribute.file.path)[-1]))]


def _generated(term: Term) -> list[Term]:
    """The module of `cake::Entity`, which a macro declares, under any name it is imported by."""
    if term.call:
        return []
    if term.receiver and term.name in _MADE:
        return [term.literal(term.receiver.name)]
    *_, module, name = ["", "", *import_path(term).split(".")]
    if name in _MADE or module == "prelude":
        return [term.literal(module if name in _MADE else name)]
    if term.name in _MADE:
        return [term.literal(module_names(term.file.path)[-1])]
    return []


SEA_ORM = with_orm(
    Framework("SeaORM", RUST, ("sea_orm",), ()),
    Orm(
        (
            Model(
                Calls("sea_orm", any_origin=True),
                lambda attribute: text(keyword("table_name")(attribute)),
                holder=picks.decorated_class,
                aliases=_module_name,
            ),
            Access("writes", "insert_many update_many delete_many delete_by_id"),
            Access("writes", "insert update save delete", on="any"),
            Access("reads", "find find_by_id"),
        ),
        managers="into_active_model",
        fetches="one all",
        scalars="count",
        loose=_generated,
    ),
)
