"""What depends on a symbol: its users, their callers and so on, within a fixed amount of work."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial

from outrider.evidence.findings.wording import in_test, user
from outrider.index.index import Index
from outrider.index.model import Reference, Symbol
from outrider.index.search.query import words
from outrider.index.search.roles import is_example, is_generated

LEVELS = 4
_SEARCHES, _CALLS = 30, 1_200
_SMALL_TREE_FILES = 400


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
        for dependent in level:
            if searches >= _SEARCHES or calls >= _CALLS:
                break
            if dependent.symbol and (called := await _called_as(index, dependent.symbol)):
                found = await index.callers(called)
                searches += 1
                calls += len(found.confirmed) + len(found.possible) + found.excluded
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
        while symbol and symbol.kind == "function" and (owner := await _owner(index, symbol)):
            if owner.kind not in ("function", "method"):
                break
            symbol = owner
        if (key := symbol or use.span.path) not in seen:
            seen.add(key)
            found.append(Dependent(symbol, use, below))
    return found


async def _called_as(index: Index, symbol: Symbol) -> Symbol | None:
    """What to find the callers of, unless that would take too long."""
    is_special = symbol.name == "constructor" or symbol.name[:2] == symbol.name[-2:] == "__"
    if is_special:  # it runs for whoever makes an instance
        symbol = await _owner(index, symbol) or symbol
    # In a large tree, a one-word member or type has namesakes that take seconds to rule out.
    is_common = symbol.kind != "function" and len(words(symbol.name)) < 2 and symbol.name[0] != "_"
    return None if is_common and index.state().parsable > _SMALL_TREE_FILES else symbol


async def _owner(index: Index, symbol: Symbol) -> Symbol | None:
    name = symbol.qualified.rpartition(".")[0]
    outline = await index.outline(symbol.path) if name else []
    around = (s for s in outline if s.first_line <= symbol.span.line <= s.last_line)
    return next((s for s in around if s.qualified == name), None)
