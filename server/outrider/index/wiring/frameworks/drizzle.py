"""Tables of Drizzle."""

from __future__ import annotations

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

DRIZZLE = with_orm(
    Framework("Drizzle", JAVASCRIPT, ("drizzle-orm",), ()),
    Orm(
        (
            Model(
                Calls("pgTable mysqlTable sqliteTable table createTable pgView"),
                lambda call: text(argument(0)(call)),
            ),
            Access("writes", "insert update delete", argument(0)),
            Access("reads", "from innerJoin leftJoin rightJoin fullJoin $count", argument(0)),
            Access("reads", "findMany findFirst"),
        ),
        loose=lambda term: (
            [term.literal(term.name)] if term.receiver and term.receiver.name == "query" else []
        ),
    ),
)
