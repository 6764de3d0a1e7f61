"""Following calls from what search found, to show how the pieces of an answer connect."""

from __future__ import annotations

import math
import re
from collections import defaultdict
from dataclasses import dataclass
from functools import partial

from outrider.answers.links import Link, Route, is_abstract, links_from, overriding
from outrider.answers.sources import CALLABLE, members, read, read_all
from outrider.index.index import Index
from outrider.index.model import Hit, Symbol
from outrider.index.search.query import Term
from outrider.index.search.relevance import matches

_STARTS, _DEPTH, _BEAM = 5, 6, 5
_GOALS = 5
_PER_HOP, _PER_GUESS = 0.85, 0.8
_PER_CALLBACK = 1.6
"""What is handed a function decides when the rest of the caller runs, and what its errors do."""
_NAME_WEIGHT = 1.0
_OVERRIDES = 3
_FORWARDER_LINES, _HANDLER_LINES = 2, 4
_ACCESSOR_LINES, _SLIGHT = 3, 0.25
_CATCHES = r"\bcatch ?[({]|^\s*(?:except|rescue)\b|\brecover\(\)"
_WORN = 0.4
_WORTH_KEEPING = 0.5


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
    index: Index, terms: list[Term], origins: list[Hit], hits: list[Hit], *, to_handler: bool
) -> Flow | None:
    """The tree of calls, from one of the best origins, that touches most of what was asked.

    With `to_handler`, it goes by way of what catches the errors of the origin's callback, if any.
    """
    walk = _Walk(index, terms, hits)
    best, best_worth = None, 0.0
    for start, score in await walk.starts(origins):
        routes = await walk.routes(start)
        stem = await walk.handler(routes) if to_handler else ()
        if stem:
            beyond = await walk.routes(stem[-1].target)
            before = {start, *(link.target for link in stem)}
            routes = {
                symbol: (*stem, *route)
                for symbol, route in beyond.items()
                if not any(link.target in before for link in route)
            }
            routes |= {start: ()} | {x.target: stem[: at + 1] for at, x in enumerate(stem)}
        flow, worth = walk.prune(start, routes, stem)
        # Only handing on to a namesake, as to the method that it overrides, tells nothing.
        leads_on = any(link.target.name != start.name for link in flow.links)
        if leads_on and worth * score > best_worth:
            best, best_worth = flow, worth * score
    return best


class _Walk:
    def __init__(self, index: Index, terms: list[Term], hits: list[Hit]) -> None:
        self._index, self._terms = index, terms
        self._found = {hit.symbol: hit.score / hits[0].score for hit in hits}
        self._links: dict[Symbol, list[Link]] = {}
        self._bodies: dict[Symbol, bool] = {}
        self._accessors: set[Symbol] = set()
        self._holds: dict[Symbol, dict[Term, float]] = {}

    async def starts(self, origins: list[Hit]) -> list[tuple[Symbol, float]]:
        """The best functions. A class stands for the method of it that fits best."""
        starts: dict[Symbol, float] = {}
        considered: set[Symbol] = set()
        for hit in origins:
            inside = await members(self._index, hit.symbol) if hit.symbol.kind == "class" else []
            options = [s for s in (hit.symbol, *inside) if s.kind in CALLABLE]
            if options and hit.symbol not in considered:
                starts.setdefault(await self._main(options), self._found[hit.symbol])
            considered.update(options)
            if len(starts) == _STARTS:
                break
        return list(starts.items())

    async def routes(self, start: Symbol) -> dict[Symbol, Route]:
        """A shortest route to each symbol reached. Only the best of each level are followed."""
        routes: dict[Symbol, Route] = {start: ()}
        level = [start]
        for _ in range(_DEPTH):
            reached = []
            for caller in level:
                if caller not in self._links:
                    self._links[caller] = await self._onward(caller)
                for link in self._links[caller]:
                    if link.target not in routes:
                        routes[link.target] = (*routes[caller], link)
                        reached.append(link.target)
            await self._weigh(reached)
            level = sorted(reached, key=lambda s: -self._worth(s) * _trust(routes[s]))[:_BEAM]
        return routes

    async def handler(self, routes: dict[Symbol, Route]) -> Route:
        """From the call that takes the innermost callback to the nearest catch, and its call."""
        handing = [route for route in routes.values() if route and route[0].with_callback]
        for route in sorted(handing, key=lambda route: (-route[0].span.line, len(route))):
            target = route[-1].target
            lines = (await read(self._index, target.path)).lines
            for number in range(target.first_line, target.last_line + 1):
                if re.search(_CATCHES, lines[number - 1]):
                    near = range(number, number + _HANDLER_LINES)
                    reactions = [x for x in await self._onward(target) if x.span.line in near]
                    passed = {route[0].caller, *(link.target for link in route)}
                    return (*route, *[x for x in reactions if x.target not in passed][:1])
        return ()

    def prune(self, start: Symbol, routes: dict[Symbol, Route], stem: Route) -> tuple[Flow, float]:
        """Keep `stem`, and routes to a few symbols that each add words that those before lack."""
        wear: dict[Term, float] = defaultdict(float, self._holds[start])
        kept: dict[Symbol, Route] = {start: ()} | {x.target: routes[x.target] for x in stem}
        gains = {x.target: max(self._worth(y.target) for y in stem) for x in stem[-1:]}

        def gain(symbol: Symbol) -> float:
            new = tuple(link for link in routes[symbol] if link.target not in kept)
            is_slight = symbol in self._accessors and symbol not in self._found
            return self._worth(symbol, wear) * _trust(new) * (_SLIGHT if is_slight else 1)

        while len(gains) < _GOALS and (rest := [s for s in routes if s not in kept]):
            goal = max(rest, key=gain)
            if gain(goal) <= _WORTH_KEEPING * max(gains.values(), default=0):
                break
            gains[goal] = gain(goal)
            for term, strength in self._holds[goal].items():
                wear[term] += strength / _GOALS
            kept |= {link.target: routes[link.target] for link in routes[goal]}
            # A function that only forwards to one other is no place to stop.
            onward = [s for s, route in routes.items() if route and route[-1].caller == goal]
            if _length(goal) <= _FORWARDER_LINES and len(onward) == 1:
                kept[onward[0]] = routes[onward[0]]
        order = sorted(kept.values(), key=lambda r: [(x.span, x.target.span) for x in r])
        flow = Flow(start, [route[-1] for route in order if route], list(gains))
        return flow, self._worth(start) + sum(gains.values())

    async def _main(self, methods: list[Symbol]) -> Symbol:
        """The best hit whose own name was asked for, or else one that fits and does much."""
        await self._weigh(methods)
        own = await self._index.offload(partial(matches, self._terms, [s.name for s in methods]))
        if named := [
            s for s, terms in zip(methods, own, strict=True) if terms and s in self._found
        ]:
            return max(named, key=self._found.__getitem__)
        return max(methods, key=lambda s: self._worth(s) * math.log(1 + _length(s)))

    async def _onward(self, caller: Symbol) -> list[Link]:
        """A call of an abstract method leads on to those that implement it, if they are few."""
        links = []
        for link in await links_from(self._index, caller):
            if link.target not in self._bodies:
                self._bodies[link.target] = not await is_abstract(self._index, link.target)
            below = [] if self._bodies[link.target] else await overriding(self._index, link)
            fitting = below if len(below) <= _OVERRIDES else []
            links += fitting or [link, *(x for x in below if x.target in self._found)]
        return links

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
        self._accessors |= {
            symbol
            for symbol, body in zip(new, bodies, strict=True)
            if _length(symbol) <= _ACCESSOR_LINES and "(" not in body.partition("\n")[2]
        }
        names = [symbol.qualified for symbol in new]
        in_bodies, in_names = await self._index.offload(
            lambda: (matches(self._terms, bodies), matches(self._terms, names))
        )
        for symbol, body, name in zip(new, in_bodies, in_names, strict=True):
            self._holds[symbol] = {
                term: body.get(term, 0) + _NAME_WEIGHT * name.get(term, 0) for term in body | name
            }


def _length(symbol: Symbol) -> int:
    return symbol.last_line - symbol.first_line + 1


def _trust(route: Route) -> float:
    trust = _PER_HOP ** len(route) * _PER_GUESS ** sum(link.guessed for link in route)
    return trust * (_PER_CALLBACK if route and route[0].with_callback else 1)
