"""Following calls from the best matches of a question, to show how they may connect."""

from __future__ import annotations

import math
from functools import cache, partial

from outrider.index.model import Symbol
from outrider.index.queries.call_graph import Route
from outrider.index.queries.onward import calls_from
from outrider.index.queries.symbols import role_of
from outrider.index.queries.windows import Window
from outrider.index.snapshot import CALLABLE, Snapshot

_STARTS, _ENDS, _DEPTH, _BEAM = 4, 15, 4, 3
_COST_OF_A_HOP = 0.02
_PER_HOP, _PER_GUESS = 0.85, 0.8
"""What is left of a symbol's worth after each hop, and after each guessed one."""


def best_route(snapshot: Snapshot, found: list[Window], quoted: list[Symbol]) -> Route:
    """The calls that join most of the `quoted` functions, if any do.

    It starts at one. It ends at another, or at a match that has a word which the best one lacks.
    """
    shares = {at.symbol: at.share for at in reversed(found)}
    words = {at.symbol: at.words for at in found}
    ends = [*quoted, *(at for at in list(words)[:_ENDS] if words[at] - found[0].words)]
    calls = cache(partial(calls_from, snapshot, sought=ends))

    def worth(route: Route) -> float:
        total, trust = math.sqrt(shares.get(route[0].caller, 0)), 1.0
        for edge in route:
            trust *= _PER_HOP * _PER_GUESS**edge.guessed
            total += trust * (math.sqrt(shares.get(edge.target, 0)) - _COST_OF_A_HOP)
        return total

    joining = []
    for start in [at for at in quoted if at.kind in CALLABLE and not role_of(at)[1]][:_STARTS]:
        routes: dict[Symbol, Route] = {start: ()}
        level = [start]
        for _ in range(_DEPTH):
            known = len(routes)
            for edge in (edge for caller in level for edge in calls(caller)):
                routes.setdefault(edge.target, (*routes[edge.caller], edge))
            level = sorted(list(routes)[known:], key=lambda at: -worth(routes[at]))[:_BEAM]
        # Only handing on to a namesake, as to the method that it overrides, tells nothing.
        joining += [routes[at] for at in ends if at in routes and at.name != start.name]
    return max(joining, key=worth, default=())
