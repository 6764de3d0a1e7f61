"""Tables of Diesel's schema, and the queries on them."""

from __future__ import annotations

import re
from collections.abc import Iterator

from outrider.index.search.roles import is_test
from outrider.index.wiring import picks
from outrider.index.wiring.declarations import (
    classes,
    declarations,
)
from outrider.index.wiring.model import End, Found
from outrider.index.wiring.picks import argument, keyword
from outrider.index.wiring.rows import (
    RUST,
    Calls,
    Finder,
    Framework,
    Wired,
)
from outrider.index.wiring.tables.names import (
    read,
)
from outrider.index.wiring.terms import Reading, Term

_TABLE = re.compile(
    r"""\btable!\s*[{(](?:\s|//.*|use\s[^;]*;|#\[(?!sql_name).*)*+"""
    r"""(?:#\[sql_name\s*=\s*"(?P<table>[^"]+)"\]\s*)?(?:\w+\.)?(?P<module>\w+)"""
)
_READS = (
    "belonging_to query "
    "filter find select load first get_results order order_by count inner_join left_join into_boxed"
)


def _schema(reading: Reading) -> dict[str, Found]:
    """The tables, by the names of the modules that `table!` makes for them."""

    def find() -> Iterator[tuple[str, Found]]:
        for schema in read(reading, reading.store.words.holding("diesel table")):
            for one in _TABLE.finditer(schema.content):
                line = schema.content.count("\n", 0, one.start("module")) + 1
                end = End("declares", schema.path, line, note="model")
                yield one["module"], Found("table", one["table"] or one["module"], end)

    return reading.once("diesel schema", lambda: dict(find()), {})


def _table(term: Term) -> list[Term]:
    """That of `users::table`, of `users` from its `dsl`, or of a query that starts with one."""
    schema = _schema(term.reading)
    while term.call and term.receiver:
        if term.name in ("belonging_to", "query") and term.receiver.name[:1].isupper():
            return [term.literal(term.receiver.name)]  # a struct, whose name leads to its table
        term = term.receiver
    if term.receiver and term.name == "table":
        name = term.receiver.name
    elif held := [one for one in declarations(term) if one.is_variable]:
        values = (one.at(one.decl.value) for one in held if one.decl and one.decl.value)
        return term.reading.once(
            ("diesel", term.key), lambda: [t for v in values for t in _table(v)], []
        )
    else:
        name = term.name if not term.receiver or term.receiver.name == "dsl" else ""
    return [term.literal(schema[name].name)] if name in schema else []


def _is_read(call: Term) -> bool:
    """Whether it starts a query that is not given to a write."""
    if call.earlier or is_test(call.file.path) or not _table(call):
        return False
    writes = (one for name in ("update", "delete") for one in call.calls(name))
    links = {one.key for one in (call, *call.chain)}
    return not any(given.key in links for write in writes for given in write.arguments)


def _is_write(call: Term) -> bool:
    return not is_test(call.file.path) and (
        not call.receiver or call.receiver.name in ("diesel", "dsl")
    )


def _written(call: Term) -> list[Term]:
    """The table that a write is given, or the struct of the row."""
    return picks.then(argument(0), picks.first(_table, picks.then(classes, picks.own_name)))(call)


DIESEL = Framework(
    "Diesel",
    RUST,
    ("diesel",),
    (
        Finder("table", lambda reading: _schema(reading).values()),
        Wired(
            Calls("diesel", any_origin=True, when=picks.decorated_class),
            "table",
            "declares",
            picks.then(keyword("table_name"), _table),
            aliases=picks.then(picks.decorated, picks.own_name),
            place=picks.decorated,
        ),
        Wired(
            Calls(
                "insert_into insert_or_ignore_into replace_into update delete",
                any_origin=True,
                when=_is_write,
            ),
            "table",
            "writes",
            _written,
            only_joins=True,
        ),
        Wired(
            Calls(_READS, any_origin=True, when=_is_read), "table", "reads", _table, only_joins=True
        ),
    ),
)
