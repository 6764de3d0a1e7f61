"""The calls that a tour follows: those that do a function's own work."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import replace
from functools import cache, cached_property, partial

from outrider.index.model import Symbol
from outrider.index.queries import onward
from outrider.index.queries.call_graph import Edge, Route, overriding_edges
from outrider.index.snapshot import CALLABLE, Snapshot
from outrider.index.wiring import queries

_SAMPLE, _COMMON = 12, 5
"""A function is plumbing if, of so many handlers, so many reach it."""


class Calls:
    """Follows each function's calls once."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._all = cache(partial(onward.follow, snapshot))
        self._settled = cache(self._settle)
        self.follow = cache(self._follow)

    def _follow(self, start: Symbol) -> onward.Onward:
        """What a function leads to, other than through its decorators, logging and plumbing."""
        found = self._all(start)
        plumbing = set() if start in self._plumbing else self._plumbing

        def is_work(route: Route) -> bool:
            return not any(_is_incidental(edge) or edge.target in plumbing for edge in route)

        def settled(route: Route) -> Route:
            return tuple(map(self._settled, route))

        return replace(
            found,
            edges=[self._settled(edge) for edge in found.edges if not _is_incidental(edge)],
            routes={at: settled(route) for at, route in found.routes.items() if is_work(route)},
            effects=[
                replace(at, route=settled(at.route)) for at in found.effects if is_work(at.route)
            ],
        )

    @cached_property
    def _plumbing(self) -> set[Symbol]:
        """What handlers from all over the project reach, such as getting the current user."""
        ends = (at for wire in queries.wires(self._snapshot, "route") for at in wire.ends)
        symbols = (at.symbol for at in ends if at.role == "handles")
        handlers = list({at: None for at in symbols if at and at.kind in CALLABLE})
        sample = handlers[:: len(handlers) // _SAMPLE][:_SAMPLE] if handlers[_SAMPLE:] else []
        reached = Counter(at for handler in sample for at in self._all(handler).routes)
        return {at for at, count in reached.items() if count >= _COMMON}

    def _settle(self, edge: Edge) -> Edge:
        """A call of an interface's method is no guess if only one class implements it."""
        if edge.how != "override":
            return edge
        called = replace(edge, how="called")
        overrides = [
            override
            for call in self._snapshot.callees(edge.caller)
            if call.confirmed and call.span == edge.span
            for method in call.targets
            for override in overriding_edges(self._snapshot, replace(called, target=method), [])
        ]
        return called if len(overrides) == 1 else edge


def is_logging(symbol: Symbol) -> bool:
    return re.search(r"(?i)logger", symbol.qualified) is not None


def _is_incidental(edge: Edge) -> bool:
    """Whether a call only logs, or is a decorator above its caller's name."""
    return is_logging(edge.target) or edge.span.line < edge.caller.span.line
