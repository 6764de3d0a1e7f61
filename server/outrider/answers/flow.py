"""Following calls from what search found, to show how the pieces of an answer may connect."""

from __future__ import annotations

import math
from functools import cache, partial

from outrider.answers.onward import calls_from
from outrider.index.model import Hit, Symbol
from outrider.index.queries.call_graph import Route
from outrider.index.search.query import Term
from outrider.index.search.relevance import matches
from outrider.index.snapshot import CALLABLE, Snapshot

_STARTS, _DEPTH, _BEAM = 5, 6, 5
_PER_HOP, _PER_GUESS = 0.85, 0.8
"""What is left of a symbol's worth after each hop, and after each guessed one."""
_WORN, _WORTH_A_HOP = 0.4, 0.5
"""What is left of a word's weight if the start holds it, and a hop's least share of the best."""


def best_route(snapshot: Snapshot, terms: list[Term], origins: list[Hit], hits: list[Hit]) -> Route:
    """The calls that lead from one of the best origins to most of what else was asked, if any."""
    walk = _Walk(snapshot, terms, hits)
    scores = {
        route: score * (walk.worth(start) + gain)
        for start, score in walk.starts(origins)
        for route in walk.routes(start)
        if (gain := walk.gain(route))
        # Only handing on to a namesake, as to the method that it overrides, tells nothing.
        if any(edge.target.name != start.name for edge in route)
    }
    return max(scores, key=scores.__getitem__, default=())


class _Walk:
    """Follows calls, and scores what it meets by the question's words."""

    def __init__(self, snapshot: Snapshot, terms: list[Term], hits: list[Hit]) -> None:
        self._snapshot, self._terms = snapshot, terms
        self._found = {hit.symbol: hit.score / hits[0].score for hit in hits}
        self._calls = cache(partial(calls_from, snapshot, sought=self._found))
        self._holds: dict[Symbol, dict[Term, float]] = {}

    def starts(self, origins: list[Hit]) -> list[tuple[Symbol, float]]:
        """The best functions. A class stands for the method of it that fits best."""
        starts: dict[Symbol, float] = {}
        considered: set[Symbol] = set()
        for hit in origins:
            inside = self._snapshot.members(hit.symbol) if hit.symbol.kind == "class" else []
            options = [s for s in (hit.symbol, *inside) if s.kind in CALLABLE]
            if options and hit.symbol not in considered:
                starts.setdefault(self._main(options), self._found[hit.symbol])
            considered.update(options)
            if len(starts) == _STARTS:
                break
        return list(starts.items())

    def routes(self, start: Symbol) -> list[Route]:
        """A shortest route to each symbol reached. Only the best of each level are followed."""
        routes: dict[Symbol, Route] = {start: ()}
        level = [start]
        for _ in range(_DEPTH):
            known = len(routes)
            for caller in level:
                for edge in self._calls(caller):
                    routes.setdefault(edge.target, (*routes[caller], edge))
            self._weigh(reached := list(routes)[known:])
            level = sorted(reached, key=lambda s: -self.worth(s) * _trust(routes[s]))[:_BEAM]
        return list(filter(None, routes.values()))

    def worth(self, symbol: Symbol, after: Symbol | None = None) -> float:
        """How well a symbol fits the question. Words that `after` holds too count less."""
        met = self._holds[after] if after else {}
        words = sum(
            term.weight * strength * _WORN ** met.get(term, 0)
            for term, strength in self._holds[symbol].items()
        )
        return float(words * (1 + self._found.get(symbol, 0)))

    def gain(self, route: Route) -> float:
        """What a route adds to its start. A hop that adds little is only a way to another."""
        gains = [self.worth(edge.target, after=route[0].caller) for edge in route]
        least = _WORTH_A_HOP * max(gains)
        return sum(gain * _trust(route[:n]) for n, gain in enumerate(gains, 1) if gain > least)

    def _main(self, methods: list[Symbol]) -> Symbol:
        """Picks the best hit whose own name was asked for, or else a long method that fits."""
        self._weigh(methods)
        own = matches(self._terms, [method.name for method in methods])
        if named := [s for s, has in zip(methods, own, strict=True) if has and s in self._found]:
            return max(named, key=self._found.__getitem__)
        return max(methods, key=lambda s: self.worth(s) * math.log(2 + s.last_line - s.first_line))

    def _weigh(self, symbols: list[Symbol]) -> None:
        """Notes which terms each symbol's code and name hold."""
        new = [symbol for symbol in symbols if symbol not in self._holds]
        bodies = [self._snapshot.read(s.path).lines[s.first_line - 1 : s.last_line] for s in new]
        in_bodies = matches(self._terms, ["\n".join(lines) for lines in bodies])
        in_names = matches(self._terms, [symbol.qualified for symbol in new])
        for symbol, body, name in zip(new, in_bodies, in_names, strict=True):
            self._holds[symbol] = {t: body.get(t, 0) + name.get(t, 0) for t in body | name}


def _trust(route: Route) -> float:
    return _PER_HOP ** len(route) * _PER_GUESS ** sum(edge.guessed for edge in route)
