"""The code that items depend on without showing it, so that an edit there can be noticed."""

from __future__ import annotations

import hashlib
from collections.abc import Iterator
from functools import cache

from outrider.answers.sets.evidence import WHOLE_LINES, Evidence, Passage, whole
from outrider.index.model import Symbol
from outrider.index.queries import call_graph, definitions
from outrider.index.queries.dependents import is_everywhere
from outrider.index.queries.symbols import entity_of
from outrider.index.resolve.resolver import Resolver
from outrider.index.snapshot import CALLABLE, Snapshot

_STEPS = 3


def reach_digests(items: list[Evidence], snapshot: Snapshot) -> list[str]:
    """For each item, a hash of the text of all that it uses within a few steps."""

    @cache
    def uses(passage: Passage) -> frozenset[Symbol]:
        return frozenset(_used(snapshot, passage))

    @cache
    def onward(symbol: Symbol) -> frozenset[Symbol]:
        # A large class leads everywhere. Its methods are followed where they are called.
        if symbol.kind not in CALLABLE and symbol.last_line - symbol.first_line >= WHOLE_LINES:
            return frozenset()
        is_open = call_graph.is_abstract(snapshot, symbol)
        is_open = is_open and not is_everywhere(snapshot, symbol)
        overrides = snapshot.implementations(symbol) if is_open else []
        return uses(whole(snapshot, symbol)).union(overrides)

    @cache
    def digest(symbol: Symbol) -> bytes:
        return hashlib.sha256(ascii((symbol.path, whole(snapshot, symbol).lines)).encode()).digest()

    def reach(item: Evidence) -> str:
        found = latest = set(_class_settings(snapshot, item)).union(*map(uses, item.passages))
        for _ in range(_STEPS - 1):
            latest = set[Symbol]().union(*map(onward, latest)) - found
            found = found | latest
        return hashlib.sha256(b"".join(sorted(map(digest, found)))).hexdigest()

    return [reach(item) for item in items]


def _used(snapshot: Snapshot, passage: Passage) -> list[Symbol]:
    """What these lines name, or possibly call, that is declared elsewhere."""
    path, lines = passage.text.path, range(passage.first, passage.last + 1)
    if not (file := snapshot.store.file(path)):
        return []
    refs = [ref for _, ref in file.facts.refs_on(passage.first, passage.last) if not ref.is_type]
    holders = {snapshot.enclosing(path, line) for line in lines}
    functions = sorted((at for at in holders if at and at.kind in CALLABLE), key=lambda at: at.span)

    def named(resolver: Resolver) -> Iterator[Symbol]:
        """One resolver serves both, since the calls are among the names."""
        for ref in refs:
            yield from definitions.meant(resolver, file, ref)
        for entity in filter(None, (entity_of(snapshot.store, at) for at in functions)):
            for call in definitions.callees(resolver, entity):
                yield from call.targets if call.span.line in lines else ()

    return [
        at
        for at in snapshot.resolve(lambda resolver: list(named(resolver)))
        if at.kind != "module" and not (at.path == path and at.span.line in lines)
    ]


def _class_settings(snapshot: Snapshot, item: Evidence) -> list[Symbol]:
    """The fields of a method's class, which a framework may read, as with `permission_classes`."""
    method = snapshot.enclosing(item.path, item.line) if item.passages else None
    owner = method and snapshot.owner(method)
    return [at for at in snapshot.members(owner) if at.kind == "field"] if owner else []
