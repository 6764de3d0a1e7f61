"""What depends on a symbol: its users, their callers and so on, within a fixed amount of work."""

from __future__ import annotations

import asyncio
import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import partial

from outrider.answers.scanning import readable
from outrider.answers.sources import CALLABLE, members, owner
from outrider.answers.wording import in_test, is_common_name, user
from outrider.index.index import Index
from outrider.index.model import Reference, Symbol
from outrider.index.search.roles import is_example, is_generated, is_source

LEVELS = 4
VERY_COMMON_CALLS = 500
"""Going through more calls of one name takes seconds."""
_SEARCHES, _CALLS, _METHODS = 30, 1_200, 20
_CALLS_PER_FILE = 2


@dataclass(eq=False)
class Dependent:
    """A declaration or a file's top level, outside the tests, that uses what is one level down."""

    symbol: Symbol | None
    use: Reference
    below: Dependent | None
    """None when it uses the subject itself."""
    users: list[Dependent] = field(default_factory=list)
    """Weightiest first. Each dependent stands once in the whole tree, as near as it can."""
    tests: list[Reference] = field(default_factory=list)
    followed: bool = False

    @property
    def name(self) -> str:
        return user(Reference(self.use.span, self.symbol, self.use.use, True))

    @property
    def route(self) -> list[Dependent]:
        """From itself down to the one that uses the subject."""
        return [self, *self.below.route] if self.below else [self]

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


async def follow(index: Index, subject: Symbol, uses: list[Reference]) -> Reach:
    """Level by level from the subject's confirmed uses, along confirmed calls only."""
    seen: set[Symbol | str] = {subject}
    direct = await index.in_one_go(partial(_dependents, index, uses, None, seen))
    level, searches, calls = direct, 0, 0
    for _ in range(LEVELS - 1):
        targets = {d: await _called_as(index, d.symbol) for d in level[:_SEARCHES] if d.symbol}
        common = {symbol.name for symbol in targets.values() if is_common_name(symbol)}
        costs = await asyncio.to_thread(_costs, index, common) if calls < _CALLS else {}
        for dependent, called in targets.items():
            if searches >= _SEARCHES or calls >= _CALLS:
                break
            if costs.get(called.name, 0) <= VERY_COMMON_CALLS:
                found = await index.callers(called)
                searches += 1
                seen_calls = len(found.confirmed) + len(found.possible) + found.excluded
                calls += max(seen_calls, costs.get(called.name, 0))
                dependent.followed = True
                dependent.tests = [call for call in found.confirmed if in_test(call)]
                dependent.users = await index.in_one_go(
                    partial(_dependents, index, found.confirmed, dependent, seen)
                )
        level = [above for dependent in _ranked(level) for above in dependent.users]
    reach = Reach(_ranked(direct), [use for use in uses if in_test(use)])
    for dependent in reach.everything():
        dependent.users = _ranked(dependent.users)
    return reach


async def tests_of_methods(index: Index, holder: Symbol) -> list[Reference]:
    """Calls in tests of a class's own public methods, each `through` the method."""
    inside = await members(index, holder) if holder.kind == "class" else []
    methods = [s for s in inside if s.kind == "method" and s.name[0].isalpha()][:_METHODS]
    costs = await asyncio.to_thread(_costs, index, {method.name for method in methods})
    found, calls = [], 0
    for method in sorted(methods, key=lambda method: costs[method.name]):
        if (calls := calls + costs[method.name]) <= VERY_COMMON_CALLS:
            confirmed = (await index.callers(method)).confirmed
            found += [replace(r, through=method) for r in confirmed if in_test(r) and not r.through]
    return found


def _ranked(dependents: list[Dependent]) -> list[Dependent]:
    """Among equals, one in the file of what it calls leads: it is usually the public way in."""
    return sorted(
        dependents,
        key=lambda d: (-d.weight, not d.below or d.below.use.span.path != d.use.span.path),
    )


async def _dependents(
    index: Index, uses: list[Reference], below: Dependent | None, seen: set[Symbol | str]
) -> list[Dependent]:
    found = []
    for use in uses:
        if in_test(use):
            continue
        symbol = use.within
        # A closure is a part of the function around it.
        while symbol and symbol.kind == "function" and (outer := await owner(index, symbol)):
            if outer.kind not in CALLABLE:
                break
            symbol = outer
        if (key := symbol or use.span.path) not in seen:
            seen.add(key)
            found.append(Dependent(symbol, use, below))
    return found


async def _called_as(index: Index, symbol: Symbol) -> Symbol:
    """A constructor or a special method runs for whoever makes an instance."""
    is_special = symbol.name == "constructor" or symbol.name[:2] == symbol.name[-2:] == "__"
    return (await owner(index, symbol) if is_special else None) or symbol


def _costs(index: Index, names: set[str]) -> dict[str, int]:
    """The work of finding each name's callers, counted in calls, from the text alone. Blocks."""
    counts = dict.fromkeys(names, 0)
    paths = filter(is_source, index.workspace.paths() if names else [])
    for text in readable(index.workspace, paths):
        for name in filter(text.content.__contains__, names):
            counts[name] += _CALLS_PER_FILE + text.content.count(f"{name}(")
    return counts
