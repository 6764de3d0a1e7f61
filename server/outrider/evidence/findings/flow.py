"""Following calls from what search found, to show how the pieces of an answer connect."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass

from outrider.evidence.findings.links import Link, links_from
from outrider.evidence.findings.sources import members, read_all
from outrider.index.index import Index
from outrider.index.model import Hit, Symbol
from outrider.index.search.query import Term
from outrider.index.search.relevance import matches

_STARTS, _DEPTH, _BEAM = 5, 6, 5
_GOALS = 5
_PER_HOP, _PER_GUESS = 0.85, 0.8
_NAME_WEIGHT = 1.0
_WORN = 0.4
_WORTH_KEEPING = 0.5

_Route = tuple[Link, ...]


@dataclass(frozen=True)
class Flow:
    """A tree of calls. Each link comes after the one that leads to its caller."""

    start: Symbol
    links: list[Link]
    goals: list[Symbol]
    """The symbols for whose sake links were kept, best first."""

    @property
    def symbols(self) -> list[Symbol]:
        return [self.start, *(link.target for link in self.links)]

    def route(self, symbol: Symbol) -> list[Symbol]:
        """From the start to a symbol of the tree."""
        above = next((link.caller for link in self.links if link.target == symbol), None)
        return [*self.route(above), symbol] if above else [symbol]


async def trace(
    index: Index, terms: list[Term], origins: list[Hit], hits: list[Hit]
) -> Flow | None:
    """The tree of calls, from one of the best origins, that touches most of what was asked."""
    walk = _Walk(index, terms, hits)
    best, best_worth = None, 0.0
    for start, score in await walk.starts(origins):
        flow, worth = walk.prune(start, await walk.routes(start))
        if flow.links and worth * score > best_worth:
            best, best_worth = flow, worth * score
    return best


class _Walk:
    def __init__(self, index: Index, terms: list[Term], hits: list[Hit]) -> None:
        self._index, self._terms = index, terms
        self._found = {hit.symbol: hit.score / hits[0].score for hit in hits}
        self._links: dict[Symbol, list[Link]] = {}
        self._holds: dict[Symbol, dict[Term, float]] = {}

    async def starts(self, origins: list[Hit]) -> list[tuple[Symbol, float]]:
        """The best functions. A class stands for the method of it that fits best."""
        starts: dict[Symbol, float] = {}
        for hit in origins:
            inside = await members(self._index, hit.symbol) if hit.symbol.kind == "class" else []
            options = [s for s in (hit.symbol, *inside) if s.kind in ("function", "method")]
            await self._weigh(options)
            if options:
                starts.setdefault(max(options, key=self._worth), self._found[hit.symbol])
            if len(starts) == _STARTS:
                break
        return list(starts.items())

    async def routes(self, start: Symbol) -> dict[Symbol, _Route]:
        """A shortest route to each symbol reached. Only the best of each level are followed."""
        routes: dict[Symbol, _Route] = {start: ()}
        level = [start]
        for _ in range(_DEPTH):
            reached = []
            for caller in level:
                if caller not in self._links:
                    self._links[caller] = await links_from(self._index, caller)
                for link in self._links[caller]:
                    if link.target not in routes:
                        routes[link.target] = (*routes[caller], link)
                        reached.append(link.target)
            await self._weigh(reached)
            level = sorted(reached, key=lambda s: -self._worth(s) * _trust(routes[s]))[:_BEAM]
        return routes

    def prune(self, start: Symbol, routes: dict[Symbol, _Route]) -> tuple[Flow, float]:
        """Keep the routes to a few symbols, each adding words that those before it lack."""
        wear: dict[Term, float] = defaultdict(float, self._holds[start])
        kept: dict[Symbol, _Route] = {start: ()}
        gains: dict[Symbol, float] = {}

        def gain(symbol: Symbol) -> float:
            new = tuple(link for link in routes[symbol] if link.target not in kept)
            return self._worth(symbol, wear) * _trust(new)

        while len(gains) < _GOALS and (rest := [s for s in routes if s not in kept]):
            goal = max(rest, key=gain)
            if gain(goal) <= _WORTH_KEEPING * max(gains.values(), default=0):
                break
            gains[goal] = gain(goal)
            for term, strength in self._holds[goal].items():
                wear[term] += strength / _GOALS
            kept |= {link.target: routes[link.target] for link in routes[goal]}
        order = sorted(kept.values(), key=lambda r: [(x.span, x.target.span) for x in r])
        flow = Flow(start, [route[-1] for route in order if route], list(gains))
        return flow, self._worth(start) + sum(gains.values())

    def _worth(self, symbol: Symbol, wear: dict[Term, float] | None = None) -> float:
        words = sum(
            term.weight * strength * _WORN ** (wear or {}).get(term, 0)
            for term, strength in self._holds[symbol].items()
        )
        return float(words * (1 + self._found.get(symbol, 0)))

    async def _weigh(self, symbols: list[Symbol]) -> None:
        new = [symbol for symbol in symbols if symbol not in self._holds]
        texts = await read_all(self._index, (symbol.path for symbol in new))
        bodies = ["\n".join(texts[s.path].lines[s.first_line - 1 : s.last_line]) for s in new]
        names = [symbol.qualified for symbol in new]
        in_bodies, in_names = await self._index.offload(
            lambda: (matches(self._terms, bodies), matches(self._terms, names))
        )
        for symbol, body, name in zip(new, in_bodies, in_names, strict=True):
            self._holds[symbol] = {
                term: body.get(term, 0) + _NAME_WEIGHT * name.get(term, 0) for term in body | name
            }


def _trust(route: _Route) -> float:
    return _PER_HOP ** len(route) * _PER_GUESS ** sum(link.guessed for link in route)
