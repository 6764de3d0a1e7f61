"""Tables of GORM. Any struct that a query is given is a model."""

from __future__ import annotations

from outrider.index import facts
from outrider.index.languages.go import ELEMENT
from outrider.index.wiring import picks
from outrider.index.wiring.declarations import (
    classes,
    declarations,
)
from outrider.index.wiring.origins import origins
from outrider.index.wiring.picks import argument, arguments
from outrider.index.wiring.rows import (
    GO,
    Calls,
    Framework,
)
from outrider.index.wiring.tables.names import (
    declared_type,
    plural,
    snake,
    text,
)
from outrider.index.wiring.tables.orms import with_orm
from outrider.index.wiring.tables.rows import Access, Model, Opens, Orm
from outrider.index.wiring.terms import Term
from outrider.index.wiring.tracing import results


def _struct(term: Term) -> list[Term]:
    """The struct that a value is, or is a slice of."""
    found = classes(term) or classes(term.at(facts.Operation(term.expr, ELEMENT)))
    for variable in [] if found else declarations(term):
        for kind in declared_type(variable):
            found += picks.then(picks.type_argument(), declarations)(kind)
    return [one for one in found if one.decl and one.decl.kind == "class" and one.name][:1]


def _table(model: Term) -> str:
    named = text(picks.then(picks.member("TableName"), results)(model))
    return named or plural(snake(model.name))


def _is_directed(call: Term) -> bool:
    """Whether its chain names the table, so that the argument only takes or gives values."""
    return any(one.name in ("Model", "Table", "Raw") for one in call.earlier)


def _is_direct(call: Term) -> bool:
    return not _is_directed(call) and any("gorm" in origin for origin in origins(call.callee))


def _given(call: Term) -> list[Term]:
    return picks.then(arguments(0, None if call.name == "AutoMigrate" else 1), _struct)(call)


_WRITES = "Create CreateInBatches Save Delete Updates FirstOrCreate"
_READS = "Find First Last Take FindInBatches FirstOrInit"

GORM = with_orm(
    Framework("GORM", GO, ("gorm.io/gorm", "github.com/jinzhu/gorm"), ()),
    Orm(
        (
            Model(
                Calls(
                    f"AutoMigrate Model {_WRITES} {_READS}",
                    when=lambda call: not _is_directed(call),
                ),
                _table,
                holder=_given,
                by_holder=True,
            ),
            Opens("Model", _given),
            Opens("G", picks.type_argument()),
            Opens("Table", argument(0), by_name=True, when=_is_direct),
            Access("writes", f"{_WRITES} Update UpdateColumn UpdateColumns"),
            Access("writes", _WRITES, picks.first(_given, argument(0)), on="any", when=_is_direct),
            Access("reads", f"{_READS} Count Pluck Scan Rows"),
            Access("reads", _READS, _given, on="any", when=_is_direct),
        ),
    ),
)
