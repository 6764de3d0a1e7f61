"""Tables of Prisma's schema, and the client's calls on them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from outrider.index.wiring.mentions import end_at
from outrider.index.wiring.model import End, Found
from outrider.index.wiring.picks import keyword
from outrider.index.wiring.rows import (
    JAVASCRIPT,
    Calls,
    Finder,
    Framework,
    Wired,
)
from outrider.index.wiring.sites import Search
from outrider.index.wiring.tables.names import (
    read,
)
from outrider.index.wiring.terms import Reading, Term
from outrider.index.wiring.tracing import entries, functions

_MODEL = re.compile(r"(?ms)^[ \t]*(?:model|view)\s+(\w+)\s*\{(.*?)^[ \t]*\}")
_MAPPED = re.compile(r'(?m)^\s*@@map\(\s*(?:name:\s*)?"([^"]+)"')
_MAX_NESTING = 3
_WRITES = (
    "create createMany createManyAndReturn update updateMany updateManyAndReturn upsert "
    "delete deleteMany"
)
_READS = (
    "findUnique findUniqueOrThrow findFirst findFirstOrThrow findMany count aggregate groupBy "
    "findRaw aggregateRaw"
)


def _models(reading: Reading) -> list[Found]:
    def find() -> Iterator[Found]:
        for schema in read(reading, (p for p in reading.store.paths if p.endswith(".prisma"))):
            for model in _MODEL.finditer(schema.content):
                line = schema.content.count("\n", 0, model.start()) + 1
                table = mapped[1] if (mapped := _MAPPED.search(model[2])) else model[1]
                end = End("declares", schema.path, line, note="model")
                yield Found("table", table, end, (model[1],))

    return reading.once("prisma models", lambda: list(find()), [])


def _table(call: Term) -> list[Term]:
    """That of `client.user.create(…)`, whose client is often too wrapped to be recognised."""
    delegate = call.receiver
    if not (delegate and delegate.receiver and not delegate.call) or functions(call):
        return []
    name = delegate.name[:1].upper() + delegate.name[1:]
    tables = [one.name for one in _models(call.reading) if {name, delegate.name} & {*one.aliases}]
    is_client = re.search(r"(?i)prisma|client|db|database|tr?x|trans|^t$", delegate.receiver.name)
    has_options = tables and keyword("data", "where", "select", "include")(call)
    return list(map(call.literal, tables)) if is_client or has_options else []


def _nested(reading: Reading) -> Iterator[Found]:
    """The writes through a relation, as in `data: { lines: { create: … } }`."""
    calls = Calls("create update upsert", any_origin=True, when=_table)
    for call in Search(reading, PRISMA, in_tests=False).sites(calls):
        for table in _table(call):
            for data in keyword("data", "create", "update")(call):
                for target in _written_through(table.name, data, _MAX_NESTING):
                    end = end_at("writes", call)
                    yield Found("table", target, replace(end, note=f"nested in {table.name}"))


def _written_through(table: str, data: Term, depth: int) -> Iterator[str]:
    related = _relations(data.reading)
    for field, given in entries(data) if depth else ():
        for verb, inner in entries(given) if (target := related.get((table, field.name))) else ():
            if target and verb.name in (*_WRITES.split(), "connectOrCreate"):
                yield target
                yield from _written_through(target, inner, depth - 1)


def _relations(reading: Reading) -> dict[tuple[str, str], str]:
    """By a table and a field of its model, the table that the field leads to."""

    def find() -> Iterator[tuple[tuple[str, str], str]]:
        tables = {one.aliases[0]: one.name for one in _models(reading)}
        for schema in read(reading, {one.end.path for one in _models(reading)}):
            for name, body in _MODEL.findall(schema.content):
                fields = re.findall(r"(?m)^[ \t]*(\w+)[ \t]+(\w+)", body)
                yield from (((tables[name], at), tables[to]) for at, to in fields if to in tables)

    return reading.once("prisma relations", lambda: dict(find()), {})


PRISMA: Framework = Framework(
    "Prisma",
    JAVASCRIPT,
    ("@prisma/client",),
    (
        Finder("table", _models),
        Finder("table", _nested),
        Wired(Calls(_WRITES, any_origin=True, when=_table), "table", "writes", _table),
        Wired(Calls(_READS, any_origin=True, when=_table), "table", "reads", _table),
    ),
    sign_files=r"\.prisma$",
)
