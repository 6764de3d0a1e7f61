"""What a function goes on to do: the functions that it reaches, and the wires that those use."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Collection
from dataclasses import dataclass, field

from outrider.index.model import Symbol
from outrider.index.queries.call_graph import (
    Edge,
    Route,
    edges_from,
    is_abstract,
    overriding_edges,
)
from outrider.index.queries.dependents import is_everywhere
from outrider.index.snapshot import Snapshot
from outrider.index.wiring import links
from outrider.index.wiring.model import End, Wire

MAX_FUNCTIONS = 60
_DEPTH, _OVERRIDES, _TINY = 6, 3, 3


@dataclass(frozen=True)
class Effect:
    """A table that is read or written, or a request, event or job that is sent."""

    wire: Wire
    end: End
    route: Route
    """The calls from the handler to the function that it is in."""


@dataclass
class Onward:
    start: Symbol
    edges: list[Edge] = field(default_factory=list)
    """Every call that the start makes itself."""
    routes: dict[Symbol, Route] = field(default_factory=dict)
    """A shortest way to each function that was reached."""
    effects: list[Effect] = field(default_factory=list)
    is_cut: bool = False

    def worth(self, edge: Edge) -> float:
        """How much of the work lies behind a call."""
        ways = {at: [step.target for step in route] for at, route in self.routes.items()}
        behind = [at for at in ways if edge.target in ways[at]]
        done = [e for e in self.effects if any(step.target == edge.target for step in e.route)]
        size = sum(at.last_line - at.first_line + 1 for at in behind or [edge.target])
        changes = any(effect.end.role != "reads" for effect in done)
        return math.log2(size) + 2 * bool(done) + 6 * (changes or bool(edge.wire))


def follow(snapshot: Snapshot, start: Symbol) -> Onward:
    """Follows a function's calls, nearest first, within a fixed amount of work."""
    found = Onward(start, calls_from(snapshot, start), {start: ()})
    waiting = deque([start])
    for _ in range(MAX_FUNCTIONS):
        if not waiting:
            break
        route = found.routes[symbol := waiting.popleft()]
        for edge in calls_from(snapshot, symbol) if route else found.edges:
            is_wanted = edge.how != "named" or not route or edge.wire
            if is_wanted and edge.target not in found.routes:
                found.routes[edge.target] = (*route, edge)
                is_worth_a_step = edge.target.last_line - edge.target.first_line >= _TINY
                found.is_cut |= len(route) >= _DEPTH
                if len(route) < _DEPTH and (is_worth_a_step or len(route) < 2):
                    waiting.append(edge.target)
    found.is_cut |= bool(waiting)
    found.effects = [
        Effect(wire, end, route)
        for symbol, route in found.routes.items()
        for wire, end in links.used_in(snapshot, symbol)
    ]
    return found


def calls_from(snapshot: Snapshot, caller: Symbol, sought: Collection[Symbol] = ()) -> list[Edge]:
    """A function's calls. One of an abstract method leads to its overrides, if they are few.

    If they are many, the call stays, and also leads to those that are `sought`.
    """
    edges = []
    for edge in edges_from(snapshot, caller):
        method, is_open = edge.target, is_abstract(snapshot, edge.target)
        is_quick = is_open and not is_everywhere(snapshot, method)
        below = overriding_edges(snapshot, edge, []) if is_quick else []
        if not 0 < len(below) <= _OVERRIDES:
            named = (at for at in sought if is_open and at.name == method.name)
            hits = [at for at in named if method in snapshot.bases(at)]
            below = [edge, *(overriding_edges(snapshot, edge, hits) if hits else [])]
        edges += below
    return edges
