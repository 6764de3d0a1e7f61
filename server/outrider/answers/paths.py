"""The chain of calls that leads from one symbol to another."""

from __future__ import annotations

import heapq
import itertools
import time
from dataclasses import dataclass
from posixpath import commonpath, dirname

from outrider.answers.links import (
    Link,
    Route,
    doubtful_from,
    links_from,
    overriding,
    supplied_to,
)
from outrider.answers.sources import CALLABLE, members, read
from outrider.base.printable import counted
from outrider.index.index import Index
from outrider.index.model import Symbol

MAX_STEPS, MAX_SECONDS = 600, 15
# A certain call costs 1. A guess must save more than a hop to be preferred.
_GUESS, _LOOKING_WIDER, _PER_FOLDER = 2.5, 2.5, 0.75


@dataclass(frozen=True)
class CallPath:
    links: Route
    """Empty when none was found."""
    read: int
    """How many functions' calls were followed."""
    stopped: bool
    """Whether a limit ended the search with calls still to follow."""

    @property
    def shortfall(self) -> str:
        """Why there is no path, and how far that can be trusted."""
        functions = counted(self.read, "function")
        if self.stopped:
            return (
                f"The search stopped at its limit, after {functions}, so there may be one. "
                "Start nearer, or work back through the callers."
            )
        return (
            f"All calls that the index can see were followed, in {functions}. It cannot see "
            "through a registry, reflection, a dependency or most receivers of unknown type."
        )


async def call_path(
    index: Index, starts: list[Symbol], ends: list[Symbol], seconds: float = MAX_SECONDS
) -> CallPath:
    """A short path with few guesses. A class or a file stands for its functions."""
    goals = await _functions(index, ends)
    origins = await _functions(index, starts)
    goals = [goal for goal in goals if goal not in origins] or goals
    origins = [origin for origin in origins if origin not in goals] or origins
    # What a goal overrides is cheap to find from below, and costly from above.
    below = {base: goal for goal in goals for base in await index.bases(goal)}
    order = itertools.count()
    queue: list[tuple[float, int, Symbol, Route, bool]] = [
        (0, next(order), origin, (), False) for origin in origins
    ]
    seen: set[Symbol] = set()
    deadline = time.monotonic() + seconds
    steps = 0
    while queue:
        rank, _, symbol, route, wider = heapq.heappop(queue)
        if route and symbol in goals:
            return CallPath(route, len(seen), stopped=False)
        if symbol in seen and not wider:
            continue
        if (steps := steps + 1) > MAX_STEPS or time.monotonic() > deadline:
            # A path that was seen is better than none, though a shorter one may exist.
            reached = [r for _, _, s, r, _ in sorted(queue) if r and s in goals]
            return CallPath(reached[0] if reached else (), len(seen), stopped=True)
        seen.add(symbol)
        if wider:
            links = await supplied_to(index, symbol) + await doubtful_from(index, symbol, goals)
            onward = [(*route, link) for link in links]
            if route:
                onward += [(*route[:-1], link) for link in await overriding(index, route[-1])]
        else:
            onward = [(*route, link) for link in await links_from(index, symbol)]
            onward += [
                (*route, link)
                for call in [r[-1] for r in onward if r[-1].target in below]
                for link in await overriding(index, call, [below[call.target]])
            ]
            heapq.heappush(queue, (rank + _LOOKING_WIDER, next(order), symbol, route, True))
        for longer in onward:
            target = longer[-1].target
            rank = sum(map(_cost, longer)) + await _remaining(index, target, goals)
            heapq.heappush(queue, (rank, next(order), target, longer, False))
    return CallPath((), len(seen), stopped=False)


async def _functions(index: Index, symbols: list[Symbol]) -> list[Symbol]:
    found = []
    for symbol in symbols:
        if symbol.kind == "module":
            inside = await index.outline(symbol.path)
        else:
            inside = [] if symbol.kind in CALLABLE else await members(index, symbol)
        found += [s for s in inside if s.kind in CALLABLE] or [symbol]
    return found


def _cost(link: Link) -> float:
    return _GUESS if link.guessed else 1


async def _remaining(index: Index, symbol: Symbol, goals: list[Symbol]) -> float:
    """An estimate of the cost still to come: less where a goal is named, or lies near."""
    if symbol in goals:
        return 0
    body = "\n".join((await read(index, symbol.path)).lines[symbol.first_line : symbol.last_line])
    if any(goal.name in body for goal in goals):
        return 1
    here = dirname(symbol.path)
    apart = min(
        _depth(there) - _depth(commonpath([here, there]))
        for there in {dirname(goal.path) for goal in goals}
    )
    return 2 + _PER_FOLDER * apart


def _depth(folder: str) -> int:
    return folder.count("/") + bool(folder)
