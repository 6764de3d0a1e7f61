"""The search for a chain of calls that leads from one symbol to another."""

from __future__ import annotations

import heapq
import itertools
import time
from posixpath import commonpath, dirname
from typing import NamedTuple

from outrider.index.model import Symbol
from outrider.index.queries.call_graph import Route, doubtful_edges, edges_from, overriding_edges
from outrider.index.snapshot import CALLABLE, Snapshot

MAX_STEPS = 600
# A certain call costs 1. A guess must save more than a hop to be preferred.
_GUESS, _LOOKING_WIDER, _PER_FOLDER = 2.5, 2.5, 0.75


class PathSearch(NamedTuple):
    route: Route
    """Empty if none was found."""
    functions: int
    """How many had their calls followed."""
    is_cut: bool = False
    """Whether the search ran out of steps or time."""


def find_route(
    snapshot: Snapshot, starts: list[Symbol], ends: list[Symbol], seconds: float
) -> PathSearch:
    """Seeks a short route with few guesses. A class stands for its methods."""
    goals, origins = _functions(snapshot, ends), _functions(snapshot, starts)
    goals = [goal for goal in goals if goal not in origins] or goals
    origins = [origin for origin in origins if origin not in goals] or origins
    # What a goal overrides is cheap to find from below, and costly from above.
    below = {base: goal for goal in goals for base in snapshot.bases(goal)}
    order, seen, steps = itertools.count(), set[Symbol](), 0
    queue: list[tuple[float, int, Symbol, Route, bool]] = [
        (0, next(order), origin, (), False) for origin in origins
    ]
    deadline = time.monotonic() + seconds
    while queue:
        rank, _, symbol, route, wider = heapq.heappop(queue)
        if route and symbol in goals:
            return PathSearch(route, len(seen))
        if symbol in seen and not wider:
            continue
        if (steps := steps + 1) > MAX_STEPS or time.monotonic() > deadline:
            # A route that was seen is better than none, though a shorter one may exist.
            route = next((r for _, _, s, r, _ in sorted(queue) if r and s in goals), ())
            return PathSearch(route, len(seen), is_cut=True)
        seen.add(symbol)
        if wider:
            onward = [(*route, edge) for edge in doubtful_edges(snapshot, symbol, goals)]
            others = overriding_edges(snapshot, route[-1], []) if route else []
            onward += [(*route[:-1], edge) for edge in others]
        else:
            edges = edges_from(snapshot, symbol)
            for edge in [edge for edge in edges if edge.target in below]:
                edges += overriding_edges(snapshot, edge, [below[edge.target]])
            onward = [(*route, edge) for edge in edges]
            heapq.heappush(queue, (rank + _LOOKING_WIDER, next(order), symbol, route, True))
        for longer in onward:
            cost = sum(_GUESS if edge.guessed else 1 for edge in longer)
            rank = cost + _remaining(snapshot, longer[-1].target, goals)
            heapq.heappush(queue, (rank, next(order), longer[-1].target, longer, False))
    return PathSearch((), len(seen))


def _functions(snapshot: Snapshot, symbols: list[Symbol]) -> list[Symbol]:
    found = []
    for at in symbols:
        inside = snapshot.outline(at.path) if at.kind == "module" else snapshot.members(at)
        found += [member for member in inside if member.kind in CALLABLE] or [at]
    return found


def _remaining(snapshot: Snapshot, symbol: Symbol, goals: list[Symbol]) -> float:
    """An estimate of the cost still to come: less where a goal is named, or lies near."""
    body = "\n".join(snapshot.read(symbol.path).lines[symbol.first_line : symbol.last_line])
    if symbol in goals or any(goal.name in body for goal in goals):
        return symbol not in goals
    here, folders = f"/{dirname(symbol.path)}", {f"/{dirname(goal.path)}" for goal in goals}
    below = (there.removeprefix(commonpath([here, there])).strip("/") for there in folders)
    return 2 + _PER_FOLDER * min(rest.count("/") + bool(rest) for rest in below)
