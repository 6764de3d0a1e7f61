"""Finding a dependency's symbol by name, through the places where the workspace uses it."""

from __future__ import annotations

from itertools import islice

from outrider.index.model import Symbol
from outrider.index.queries.definitions import definitions
from outrider.index.queries.symbols import module_names
from outrider.index.resolve.resolver import Resolver

_FILES, _USES = 30, 5


def lookup(resolver: Resolver, name: str) -> list[Symbol]:
    *qualifiers, last = name.split(".")
    store = resolver.store
    found = (
        symbol
        for file in store.files(store.words.holding(last)[:_FILES])
        for ref in islice(file.facts.refs(last), _USES)
        for symbol in definitions(resolver, file, ref.line, ref.column)
    )
    return [
        symbol
        for symbol in dict.fromkeys(found)
        if store.workspace.is_installed(symbol.path)
        and set(qualifiers) <= {*module_names(symbol.path), *symbol.qualified.split(".")}
    ]
