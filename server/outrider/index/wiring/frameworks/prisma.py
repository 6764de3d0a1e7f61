"""Tables of Prisma's schema, and the client's calls on them."""

from __future__ import annotations

import re
from collections.abc import Iterator

from outrider.index.wiring.model import End, Found
from outrider.index.wiring.picks import keyword
from outrider.index.wiring.rows import (
    JAVASCRIPT,
    Calls,
    Finder,
    Framework,
    Wired,
)
from outrider.index.wiring.tables.names import (
    read,
)
from outrider.index.wiring.terms import Reading, Term
from outrider.index.wiring.tracing import functions

_MODEL = re.compile(r"(?ms)^[ \t]*(?:model|view)\s+(\w+)\s*\{(.*?)^[ \t]*\}")
_MAPPED = re.compile(r'(?m)^\s*@@map\(\s*(?:name:\s*)?"([^"]+)"')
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


PRISMA = Framework(
    "Prisma",
    JAVASCRIPT,
    ("@prisma/client",),
    (
        Finder("table", _models),
        Wired(Calls(_WRITES, any_origin=True, when=_table), "table", "writes", _table),
        Wired(Calls(_READS, any_origin=True, when=_table), "table", "reads", _table),
    ),
    sign_files=r"\.prisma$",
)
