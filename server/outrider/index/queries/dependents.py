"""What depends on a symbol: its users, their callers and so on, within a fixed amount of work."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, field

from msgspec.structs import replace

from outrider.index.model import Mention, Reference, Symbol
from outrider.index.queries.symbols import role, role_of
from outrider.index.search.roles import is_example, is_generated
from outrider.index.snapshot import CALLABLE, CONSTRUCTORS, Snapshot
from outrider.index.storage.words import Scope
from outrider.index.wiring import links
from outrider.index.wiring.model import Wire

LEVELS = 4
_SEARCHES, _CALLS, _METHODS = 30, 1_200, 20
VERY_COMMON = 500
"""Going through more calls of one name takes seconds."""


@dataclass(eq=False)
class Dependent:
    """A declaration or a file's top level, outside the tests, that uses what is one level down."""

    symbol: Symbol | None
    use: Reference
    route: list[Dependent]
    """Those between it and the subject, nearest first."""
    users: list[Dependent] = field(default_factory=list)
    """Weightiest first. Each dependent stands once in the whole tree, as near as it can."""
    tests: list[Reference] = field(default_factory=list)
    followed: bool = False
    wires: list[Wire] = field(default_factory=list)
    """The routes, jobs and events that it handles. Their senders are among its users."""
    may_miss: bool = False
    """Its use is of a base's method that has other implementations too."""

    @property
    def is_doubtful(self) -> bool:
        """Whether any call on its way to the subject may run another implementation."""
        return any(step.may_miss for step in (self, *self.route))

    @property
    def weight(self) -> float:
        """How much rests on it. Each level counts half, and tests show how much it is used."""
        aside = is_example(self.use.span.path) or is_generated(self.use.span.path)
        own = 1 + math.log2(1 + len(self.tests)) / 2
        return (own + sum(above.weight for above in self.users) / 2) / (4 if aside else 1)

    def above(self) -> Iterator[Dependent]:
        for dependent in self.users:
            yield dependent
            yield from dependent.above()


@dataclass(frozen=True)
class Reach:
    users: list[Dependent]
    """Weightiest first."""
    tests: list[Reference]
    """Uses of the subject itself in tests."""

    def everything(self) -> list[Dependent]:
        return [*self.users, *(above for direct in self.users for above in direct.above())]


def reach(snapshot: Snapshot, subject: Symbol, uses: list[Reference]) -> Reach:
    """The tree of what depends on a symbol: its confirmed uses, then their confirmed callers."""
    seen: set[Symbol | str] = {subject}
    direct = _dependents(snapshot, uses, [], seen)
    level, searches, calls = direct, 0, 0
    for _ in range(LEVELS - 1):
        names = {one.symbol.name for one in level[: _SEARCHES - searches] if one.symbol}
        snapshot.store.words.holding_each(names, "code")  # one pass over a tree with no index
        for dependent in level:
            if not dependent.symbol or searches >= _SEARCHES or calls >= _CALLS:
                continue
            # A constructor or a special method runs for whoever makes an instance.
            called = dependent.symbol
            if called.name in CONSTRUCTORS or called.name[:2] == called.name[-2:] == "__":
                called = snapshot.owner(called) or called
            if (work := cost(snapshot, called)) <= VERY_COMMON:
                found, searches = snapshot.confirmed_callers(called), searches + 1
                calls, dependent.followed = calls + work, True
            else:  # a wire leads to a handler called `get` with no search for that name
                found = [
                    at for at in links.callers(snapshot, called) if at.confirmed and at.is_call
                ]
            dependent.tests = list(filter(in_test, found))
            dependent.users = _dependents(snapshot, found, [dependent, *dependent.route], seen)
        level = [above for dependent in _ranked(level) for above in dependent.users]
    whole = Reach(_ranked(direct), list(filter(in_test, uses)))
    for dependent in whole.everything():
        dependent.users = _ranked(dependent.users)
    return whole


def tests_of_methods(snapshot: Snapshot, holder: Symbol) -> list[Reference]:
    """Calls in tests of a class's own public methods, each `through` the method."""
    inside = snapshot.members(holder) if holder.kind == "class" else []
    methods = [s for s in inside if s.kind == "method" and s.name[0].isalpha()][:_METHODS]
    costs, found, calls = {method: cost(snapshot, method) for method in methods}, [], 0
    for method in sorted(costs, key=costs.__getitem__):
        if (calls := calls + costs[method]) <= VERY_COMMON:
            confirmed = snapshot.confirmed_callers(method)
            found += [replace(r, through=method) for r in confirmed if in_test(r) and not r.through]
    return found


def in_test(at: Reference | Mention) -> bool:
    return (role_of(at.within) if at.within else role(at.span.path))[1]


def is_own(at: Reference | Mention) -> bool:
    """Whether it is neither in a test, nor in a built or vendored copy."""
    return not (in_test(at) or role(at.span.path)[0])


def is_inside(use: Reference, symbol: Symbol) -> bool:
    """Whether a use is in the symbol's own declaration, and so does not keep it alive."""
    return use.span.path == symbol.path and symbol.covers(use.span.line)


def cost(snapshot: Snapshot, symbol: Symbol) -> int:
    """The work of finding its callers, counted in calls. Opening a file is worth two."""
    if links.is_unnamed(symbol):
        return 0
    known: dict[str, int] = snapshot.store.searches.setdefault("costs", {})
    if (name := symbol.name) not in known:
        opening = 2 * len(paths := snapshot.store.holding(name, only_code=True))
        texts = snapshot.scan(paths if opening <= VERY_COMMON else [])
        known[name] = opening + sum(text.content.count(f"{name}(") for text in texts)
    return known[name]


def is_everywhere(snapshot: Snapshot, method: Symbol, scope: Scope = "parsed") -> bool:
    """Whether both its name and its type's are so common that its overrides take seconds."""
    return min(spread(snapshot, method, scope)) > VERY_COMMON // 2


def spread(snapshot: Snapshot, method: Symbol, scope: Scope = "parsed") -> list[int]:
    """How many files hold a method's name, and how many its type's."""
    named = method, snapshot.owner(method) or method
    return [len(snapshot.store.words.holding(at.name, scope)) for at in named]


def _ranked(dependents: list[Dependent]) -> list[Dependent]:
    """Sorts by weight. Of equals, one in its callee's file leads, as the likely public way in."""
    return sorted(
        dependents,
        key=lambda d: (-d.weight, not d.route or d.route[0].use.span.path != d.use.span.path),
    )


def _dependents(
    snapshot: Snapshot, uses: list[Reference], route: list[Dependent], seen: set[Symbol | str]
) -> list[Dependent]:
    found = []
    for use in uses:
        if in_test(use):
            continue
        symbol = use.within
        # A closure is a part of the function around it, unless it handles a wire.
        while symbol and (outer := snapshot.owner(symbol)) and outer.kind in CALLABLE:
            if links.handled_by(snapshot, symbol):
                break
            symbol = outer
        symbol = links.unnamed_handler_at(snapshot, use.span) or symbol
        if (key := symbol or use.span.path) not in seen:
            seen.add(key)
            handled = links.handled_by(snapshot, symbol) if symbol else []
            # Tests that send to it cost no search, so they count even where the search stops.
            sent = links.callers(snapshot, symbol) if symbol and handled else []
            tests = [at for at in sent if at.confirmed and at.is_call and in_test(at)]
            wires, may_miss = [at for at, _ in handled], _has_rivals(snapshot, use.through)
            found.append(Dependent(symbol, use, route, [], tests, wires=wires, may_miss=may_miss))
    return found


def _has_rivals(snapshot: Snapshot, base: Symbol | None) -> bool:
    """Whether a method has several implementations outside the tests, or is too common to tell."""
    if not base or base.kind != "method":
        return False
    known: dict[Symbol, bool] = snapshot.store.searches.setdefault("rivals", {})
    if base not in known:
        known[base] = is_everywhere(snapshot, base, "code") or (
            sum(not any(role_of(at)) for at in snapshot.implementations(base)) > 1
        )
    return known[base]
