"""Tables of Drizzle."""

from __future__ import annotations

from outrider.index.wiring.patterns import HOLE
from outrider.index.wiring.picks import argument
from outrider.index.wiring.rows import (
    JAVASCRIPT,
    Calls,
    Framework,
)
from outrider.index.wiring.tables.names import (
    text,
)
from outrider.index.wiring.tables.orms import with_orm
from outrider.index.wiring.tables.rows import Access, Model, Orm
from outrider.index.wiring.terms import Term
from outrider.index.wiring.texts import texts_of
from outrider.index.wiring.tracing import results, trace

_MAKERS = (
    "pgTable mysqlTable sqliteTable singlestoreTable table createTable "
    "pgView pgMaterializedView mysqlView sqliteView"
)
_JOINS = "innerJoin leftJoin rightJoin fullJoin crossJoin"


def _table(call: Term) -> str:
    """The name that is given, within what the function of a `pgTableCreator` puts around it."""
    name = text(argument(0)(call))
    creators = (one for one in trace(call.callee) if one.name.endswith("TableCreator"))
    naming = (function for one in creators for at in one.arguments for function in trace(at))
    forms = texts_of(value for function in naming for value in results(function))
    return next(
        (form.replace(HOLE, name) for form in forms if name and form.count(HOLE) == 1), name
    )


DRIZZLE = with_orm(
    Framework("Drizzle", JAVASCRIPT, ("drizzle-orm",), ()),
    Orm(
        (
            Model(Calls(_MAKERS), _table),
            Access("writes", "insert update delete", argument(0)),
            Access("reads", f"from $count {_JOINS}", argument(0)),
            Access("reads", "findMany findFirst"),
        ),
        loose=lambda term: (
            [term.literal(term.name)] if term.receiver and term.receiver.name == "query" else []
        ),
    ),
)
