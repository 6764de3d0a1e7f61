"""Walks a framework's routers, and gives each route its whole path, its handler and its guards."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import filterfalse

from outrider.index.wiring import patterns
from outrider.index.wiring.declarations import ancestors, holder_of
from outrider.index.wiring.handlers import Handler, handlers, method_of
from outrider.index.wiring.model import ANY, Address, End, Gap, Guard, Place, Wire
from outrider.index.wiring.patterns import HOLE, SLASH, UNKNOWN, Pattern
from outrider.index.wiring.picks import block
from outrider.index.wiring.routers import Link, Node, Routers
from outrider.index.wiring.rows import Endpoint, Framework, Middleware, Route
from outrider.index.wiring.terms import Reading, Term
from outrider.index.wiring.texts import texts, texts_of
from outrider.index.wiring.tracing import functions, items, trace

METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS", "TRACE", "CONNECT", "WS")
_WORDS = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_MAX_PREFIXES = 64


@dataclass(frozen=True)
class _Prefix:
    """What one way down from a root has gathered."""

    application: str
    pattern: Pattern = ()
    methods: tuple[str, ...] = ()
    name: str = ""
    guards: tuple[Guard, ...] = ()
    pending: tuple[tuple[Middleware, Term, Pattern], ...] = ()
    """Middleware, each with the path of its router, that may cover the routes below."""
    order: tuple[tuple[str, int, int], ...] = ()
    above: tuple[Term, ...] = ()
    held: Term | None = None
    is_firm: bool = True
    """False if it starts at a class, function or file that nothing holds."""


def methods_in(terms: Iterable[Term]) -> tuple[str, ...]:
    """The HTTP methods that some strings or names spell, such as `"get"` or `RequestMethod.GET`."""
    every = [item for term in terms for item in items(term)]
    names = [text if text != HOLE else item.name for item in every for text in texts(item)]
    words = (word.upper() for name in names for word in _WORDS.findall(name))
    return tuple(dict.fromkeys(word for word in words if word in METHODS))


def by_method(view: Term) -> list[Endpoint]:
    """The endpoints of a class whose methods are named `get`, `post` and so on."""
    found = ((name, method_of(view, name.lower())) for name in METHODS[:7])
    return [Endpoint(method, name) for name, method in found if method]


def routes(reading: Reading, framework: Framework) -> tuple[list[Wire], list[Gap]]:
    """A framework's routes, in the order in which they are registered."""
    walk = _Walk(Routers(reading, framework))
    found = [pair for node in list(walk.routers.nodes) if node.is_route for pair in walk.at(node)]
    found.sort(key=lambda pair: (pair[0].application, pair[0].order))
    whole = {wire.ends[-1].path + str(wire.ends[-1].line) for _, wire in found if _is_whole(wire)}
    wires: dict[object, Wire] = {}
    for turn, (_, wire) in enumerate(found):
        declared = wire.ends[-1]
        if wire.address and framework.chooses == "first":
            wire = replace(wire, address=replace(wire.address, turn=turn))
        if _is_whole(wire) or declared.path + str(declared.line) not in whole:
            wires.setdefault((wire.name, wire.ends[0].path, wire.ends[0].line), wire)
    return list(wires.values()), sorted({*walk.routers.gaps, *walk.gaps})


def _is_whole(wire: Wire) -> bool:
    return bool(wire.address and UNKNOWN not in wire.address.pattern)


class _Walk:
    def __init__(self, routers: Routers) -> None:
        self.routers, self._framework = routers, routers.framework
        self.gaps: list[Gap] = []
        self._known: dict[Node, list[_Prefix]] = {}

    def at(self, node: Node) -> Iterator[tuple[_Prefix, Wire]]:
        """The routes that one site makes."""
        row, site = node.row, node.site
        assert row
        site.reading.store.work.give_way()
        for prefix in self._prefixes(node):
            own = ((*pair, prefix.pattern) for pair in node.middleware)
            prefix = replace(prefix, pending=(*prefix.pending, *own))
            if row.endpoints:
                for number, endpoint in enumerate(row.endpoints(site, prefix.above[:-1])):
                    ordered = replace(prefix, order=(*prefix.order, ("", number, 0)))
                    yield from self._wires(row, site, ordered, endpoint)
            else:
                given = [item for term in row.handler(site) for item in items(term)]
                last = Endpoint(given[-1], guards=tuple(given[:-1])) if given else None
                yield from self._wires(row, site, prefix, last) if last else ()

    def _wires(
        self, row: Route, site: Term, prefix: _Prefix, endpoint: Endpoint
    ) -> Iterator[tuple[_Prefix, Wire]]:
        framework = self._framework
        found = handlers(endpoint.handler, framework.handler_method) if endpoint.handler else []
        found = [Handler(_override(one.target, prefix.held), one.wrappers) for one in found]
        pattern = patterns.joined([self._extended(prefix.pattern, row, endpoint.path)])
        guards = [*prefix.guards, *self._guards(site, endpoint.guards)]
        covering = list(prefix.pending)
        for target, wrappers in found[:1]:
            owner = target if target.is_class else prefix.held or holder_of(target)
            for holder in [*reversed(ancestors(owner) if owner else []), target]:
                covering += [(*pair, ()) for pair in self.routers.holder(holder).middleware]
            guards += self._guards(site, [*wrappers, *framework.guards(target)])
        name = found[0].target.name if found else ""
        outer = [
            guard
            for rule, at, base in covering
            if self._covers(rule, at, base, pattern, name)
            for guard in self._guards(at, rule.guards(at))
        ]
        callers = [at.place for at in site.bound.values() if at.call and not site.decorated]
        via = tuple(dict.fromkeys(at.place for at in prefix.above[:-1] if at.call))
        place = _written_at(row, site, callers)
        ends = [
            End("handles", *_place(one.target), one.target.symbol, len(found) == 1) for one in found
        ]
        around = site.reading.layout(site.file).enclosing.at(site.line) if site.line else None
        symbol = around if place == site.place else None
        ends.append(End("declares", place.path, place.line, symbol, via=via))
        is_named = endpoint.name or texts_of(row.name(site))
        alias = prefix.name + endpoint.name
        aliases = (alias,) if is_named and HOLE not in alias else ()
        for method in endpoint.methods.split() or prefix.methods or [ANY]:
            address = Address(method, pattern, prefix.application)
            title, every = f"{method} {patterns.spelled(pattern)}", dict.fromkeys([*outer, *guards])
            yield (
                prefix,
                Wire("route", title, tuple(ends), framework.name, aliases, tuple(every), address),
            )

    def _prefixes(self, node: Node) -> list[_Prefix]:
        """Each way down to a node, with the node's own part added."""
        if node not in self._known:
            self._known[node] = []  # a router that is mounted within itself
            found = (own for above in self._above(node) for own in self._entered(node, above))
            self._known[node] = list(found)[:_MAX_PREFIXES]
        return self._known[node]

    def _through(self, link: Link) -> list[_Prefix]:
        """A chain may start with a route, as `get(a).post(b)` does. The others are beside it."""
        is_beside = link.site and link.parent.row and link.parent.row.gives_receiver
        return self._above(link.parent) if is_beside else self._prefixes(link.parent)

    def _above(self, node: Node) -> list[_Prefix]:
        site, row = node.site, node.row
        found = [_below(link, at) for link in node.links for at in self._through(link)]
        if site.is_function and not node.links:  # a block that is no group, such as a loop's
            found = self._prefixes(self.routers.holder(next(site.around)))
            return [
                replace(prefix, pending=()) if not prefix.is_firm else prefix for prefix in found
            ]
        found = [prefix for prefix in found if all(map(site.agrees_with, prefix.above))]
        if node.links and not found and site.bound:
            return []
        if firm := [prefix for prefix in found if prefix.is_firm]:
            return firm
        root = _Prefix(f"{site.file.path}:{site.line}" if row else self._framework.name)
        if row is None:
            return found or [replace(root, is_firm=False)]
        if row.unmounted == "ignored":
            return []
        if row.unmounted == "partial" or node.is_lost:
            self.gaps.append(Gap("not mounted", site.place, site.name))
            return [replace(at, pattern=(UNKNOWN,), is_firm=True) for at in found or [root]]
        if not found and node.is_route:  # on the framework's own router
            root = _Prefix(self._framework.name, order=(site.position,))
        return [replace(at, is_firm=True) for at in found or [root]]

    def _entered(self, node: Node, above: _Prefix) -> Iterator[_Prefix]:
        row, site = node.row, node.site
        if row is None:
            yield above
            return
        guards = [item for term in row.guards(site) for item in items(term)]
        guards = [*reversed(node.wrappers.values()), *filterfalse(self.routers.is_router, guards)]
        prefix = replace(
            above,
            methods=methods_in(row.methods(site)) or above.methods,
            name=above.name + "".join(texts_of(row.name(site))[:1]),
            guards=(*above.guards, *self._guards(site, guards)),
            above=(*above.above, site),
        )
        paths = (
            row.prefix(site, above.above) if row.prefix and not node.is_route else row.path(site)
        )
        for path in texts_of(paths) or [""]:
            yield replace(prefix, pattern=self._extended(above.pattern, row, path))

    def _extended(self, pattern: Pattern, row: Route, path: str) -> Pattern:
        own = (row.syntax or self._framework.syntax)(path)
        is_apart = self._framework.adds_slashes and own and path[0] not in f"({HOLE}"
        is_apart = is_apart and own[0] != patterns.OPEN
        return (*pattern, *([SLASH] if is_apart else []), *own)

    def _covers(
        self, rule: Middleware, site: Term, base: Pattern, pattern: Pattern, handler: str
    ) -> bool:
        only, paths = texts_of(rule.only(site)), texts_of(rule.path(site))
        if (only and handler not in only) or handler in texts_of(rule.skips(site)):
            return False
        path = patterns.path_of(patterns.spelled(pattern))
        below = patterns.OPEN, SLASH, patterns.Piece("rest"), patterns.CLOSE
        starts = (
            patterns.joined([base, (SLASH,), self._framework.syntax(p), below]) for p in paths
        )
        return not paths or any(patterns.fit(start, path) is not None for start in starts)

    def _guards(self, site: Term, terms: Iterable[Term]) -> Iterator[Guard]:
        for item in (item for term in terms for item in items(term)):
            called = functions(item) if item.call else trace(item, lambda at: bool(at.call))
            called = [found for one in called for found in (functions(one) if one.call else [one])]
            own = next((one for one in called if one.is_function or one.is_class), None)
            if own and not own.name and self.routers.is_router(own):
                continue
            name = _label(item) or (own.name if own else "") or "(anonymous)"
            place = item.place if item.line else site.place
            yield Guard(name, place, own.symbol if own and own.name else None)


def _below(link: Link, prefix: _Prefix) -> _Prefix:
    """A prefix on its way from a router to one child, past the middleware that covers that."""

    def covers(rule: Middleware, site: Term) -> bool:
        if rule.covers == "all" or not link.site or block(site)[0].key != block(link.site)[0].key:
            return True
        return (site.position < link.order) == (rule.covers == "later")

    own = [(*pair, prefix.pattern) for pair in link.parent.middleware if covers(*pair)]
    order, pending = (*prefix.order, link.order), (*prefix.pending, *own)
    return replace(prefix, order=order, pending=pending, held=link.held or prefix.held)


def _label(guard: Term) -> str:
    """A guard as it is written. A name such as `new` says little without what comes before it."""
    while guard.callee.call:
        guard = guard.callee
    before = guard.receiver.name if guard.receiver else ""
    is_vague = re.fullmatch(r"(?i)new(_\w+)?|default|handler?|middleware|wrap", guard.name)
    return f"{before}.{guard.name}" if before and is_vague else guard.name


def _override(handler: Term, held: Term | None) -> Term:
    """The method that a class has in place of one that its base or interface was routed to."""
    holder = holder_of(handler) if held and handler.is_function else None
    if held and holder and holder.key in {base.key for base in ancestors(held)[1:]}:
        return method_of(held, handler.name) or handler
    return handler


def _written_at(row: Route, site: Term, callers: list[Place]) -> Place:
    """Where a route is declared. If a helper or a loop registers it, where its path is written."""
    paths = (one for term in row.path(site) for one in trace(term)) if site.bound else ()
    return callers[-1] if callers else next((one.place for one in paths if one.line), site.place)


def _place(term: Term) -> tuple[str, int]:
    return term.file.path, term.line
