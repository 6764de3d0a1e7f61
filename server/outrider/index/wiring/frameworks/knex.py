"""Tables of Knex's queries and migrations, and of Objection's models."""

from __future__ import annotations

from outrider.index.wiring import picks
from outrider.index.wiring.model import Role
from outrider.index.wiring.origins import origins
from outrider.index.wiring.picks import argument
from outrider.index.wiring.rows import (
    JAVASCRIPT,
    Calls,
    Declarations,
    Framework,
    Wired,
)
from outrider.index.wiring.tables.names import (
    singular,
    text,
)
from outrider.index.wiring.tables.orms import migration, with_orm
from outrider.index.wiring.tables.rows import Access, Model, Opens, Orm
from outrider.index.wiring.terms import Term
from outrider.index.wiring.tracing import entries, results


def _is_knex(call: Term) -> bool:
    """Whether the chain starts at a connection, by its origin or by the names that one is given."""
    start = [*call.earlier, call][0]
    names = {start.name, start.receiver.name if start.receiver else ""}
    is_named = bool(names & {"knex", "db", "trx", "tx", "database"})
    return is_named or any(origin.startswith("knex") for origin in origins(start.callee))


def _table_name(member: Term) -> str:
    return text(results(member) or [member])


_WRITES = (
    "insert insertGraph* update upsert upsertGraph* patch del delete deleteById truncate increment "
    "decrement insertAndFetch updateAndFetch* patchAndFetch*"
)
_OPENS = "knex db trx tx database table from into"
_ALTERS = (
    "createTable createTableIfNotExists alterTable table renameTable dropTable dropTableIfExists"
)
_JOINS = "join innerJoin leftJoin leftOuterJoin rightJoin rightOuterJoin fullOuterJoin crossJoin"


def _is_on_schema(call: Term) -> bool:
    return any(one.receiver and one.receiver.name == "schema" for one in (*call.earlier, call))


def _is_query(call: Term) -> bool:
    return _is_knex(call) and not _is_on_schema(call)


def _named(call: Term) -> list[Term]:
    """The table that a call starts with, which may be given as `{ alias: "table" }`."""
    given = argument(0)(call)
    aliased = {alias.name: table for one in given for alias, table in entries(one)}
    is_connection = "client" in aliased  # `knex(options)` looks the same
    return list(aliased.values()) if aliased and not is_connection else given


def _besides(role: Role, names: str) -> Wired:
    """A row for calls that name a table and leave their query on its own."""
    name = picks.edited(_named, lambda text: text.partition(" ")[0].rpartition(".")[2])
    return Wired(Calls(names, any_origin=True, when=_is_on_table), "table", role, name)


def _is_on_table(call: Term) -> bool:
    """An array's `join` is given only a separator."""
    return len(call.arguments) > 1 and _is_query(call)


def _is_insertion(call: Term) -> bool:
    return _is_query(call) and any(one.name == "insert" for one in call.earlier)


KNEX = with_orm(
    Framework(
        "Knex",
        JAVASCRIPT,
        ("knex", "objection"),
        (
            migration(Calls(_ALTERS, any_origin=True, when=_is_on_schema), argument(0)),
            _besides("reads", _JOINS),
            _besides("writes", "batchInsert"),
        ),
    ),
    Orm(
        (
            Model(Declarations("tableName"), _table_name, holder=picks.enclosing_class),
            Opens(_OPENS, _named, by_name=True, when=_is_query),
            Access("writes", _WRITES),
            Access("writes", "into", picks.itself, when=_is_insertion),
            Access("reads", _OPENS, picks.itself, when=_is_query),
            Access("reads", "query"),
        ),
        managers="$query",
        fetches="first findOne findById *AndFetch*",
        scalars="count pluck then map",
        loose=lambda term: (
            [term.literal(singular(term.name))]
            if not term.call and term.receiver and term.receiver.name == "models"
            else []
        ),
    ),
)
