"""What each way down a tree of routers gathers: a path, methods, a name and guards."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace
from itertools import filterfalse

from outrider.index.wiring.declarations import callers
from outrider.index.wiring.guards import Layer, layer, layer_of
from outrider.index.wiring.methods import methods_in
from outrider.index.wiring.model import Gap
from outrider.index.wiring.patterns import HOLE, OPEN, SLASH, UNKNOWN, Pattern
from outrider.index.wiring.picks import block
from outrider.index.wiring.routers import Link, Node, Routers
from outrider.index.wiring.rows import Middleware, Route
from outrider.index.wiring.terms import Term
from outrider.index.wiring.texts import texts_of
from outrider.index.wiring.tracing import functions, items

_MAX_PREFIXES, _MAX_CALLERS = 64, 4


@dataclass(frozen=True)
class Prefix:
    application: str
    pattern: Pattern = ()
    methods: tuple[str, ...] = ()
    name: str = ""
    layers: tuple[Layer, ...] = ()
    order: tuple[tuple[str, int, int], ...] = ()
    sites: tuple[Term, ...] = ()
    """Those that it has passed, outermost first."""
    held: Term | None = None
    """The last class that was held on the way."""
    is_firm: bool = True
    """False if it starts at a class, function or file that nothing holds."""


class Prefixes:
    def __init__(self, routers: Routers) -> None:
        self._routers, self._framework = routers, routers.framework
        self._known: dict[Node, list[Prefix]] = {}
        self._layers: dict[tuple[Middleware, Term, Pattern], Layer] = {}
        self.gaps: set[Gap] = set()

    def of(self, node: Node) -> list[Prefix]:
        """Each way down to a node, with the node's own part added."""
        if node not in self._known:
            self._known[node] = []  # for a router that is mounted within itself
            found = (own for above in self._above(node) for own in self._entered(node, above))
            self._known[node] = list(found)[:_MAX_PREFIXES]
        return self._known[node]

    def layers(self, node: Node, base: Pattern = (), child: Term | None = None) -> list[Layer]:
        """The middleware on a node, or that part of it which covers what a site adds to it."""
        found = []
        for row, site in node.middleware:
            is_ordered = row.covers != "all"
            is_later = self._runs_before(site, child, node) if child and is_ordered else None
            is_missed = is_later == (row.covers == "earlier")
            may_follow = (
                row.covers == "later routes" and child and not self._routers.is_mount(child)
            )
            if is_missed and not may_follow:
                continue
            if (key := (row, site, base)) not in self._layers:
                given = (item for term in row.guards(site) for item in items(term))
                is_mount = self._routers.is_mount(site)
                guards = filterfalse(self._routers.is_router, given) if is_mount else given
                self._layers[key] = layer_of(row, site, guards, base, self._framework.syntax)
            found.append(self._layers[key]._replace(since=site if is_missed else None))
        return found

    def in_force(self, prefix: Prefix, route: Node) -> list[Layer]:
        """The layers on a way down to a route, without those that are attached too late for it."""
        return [
            one
            for one in prefix.layers
            if not one.since or self._runs_before(one.since, route.site, route)
        ]

    def extended(self, pattern: Pattern, row: Route, path: str) -> Pattern:
        """A pattern with a path after it, which is written in a row's syntax."""
        own = (row.syntax or self._framework.syntax)(path)
        is_apart = self._framework.adds_slashes and own and own[0] != OPEN and path[0] != HOLE
        return (*pattern, *([SLASH] if is_apart else []), *own)

    def _above(self, node: Node) -> list[Prefix]:
        site, row = node.site, node.row
        if site.is_function and not node.links:  # a block that is no group, such as a loop's
            return self.of(self._routers.holder(next(site.around)))
        every = [prefix for link in node.links for prefix in self._through(link)]
        found = [prefix for prefix in every if _is_one_run(site, prefix)]
        if every and not found:
            return []
        if firm := [prefix for prefix in found if prefix.is_firm]:
            return firm
        # Routes on no router are on the framework's own.
        is_own = row is None or node.is_route
        application = self._framework.name if is_own else f"{site.file.path}:{site.line}"
        found = found or [Prefix(application, order=(site.position,), is_firm=False)]
        if row is None:
            return found
        if row.unmounted == "ignored":
            return []
        if row.unmounted == "partial" or node.is_lost:
            self.gaps.add(Gap("not mounted", site.place, site.name))
            found = [replace(prefix, pattern=(UNKNOWN,)) for prefix in found]
        return [replace(prefix, is_firm=True) for prefix in found]

    def _through(self, link: Link) -> Iterator[Prefix]:
        """A chain may start with a route, as `get(a).post(b)` does. The others are beside it."""
        parent = link.parent
        is_beside = link.site and parent.row and parent.row.gives_receiver
        for prefix in self._above(parent) if is_beside else self.of(parent):
            layers = (*prefix.layers, *self.layers(parent, prefix.pattern, link.site))
            order, held = (*prefix.order, link.order), link.held or prefix.held
            yield replace(prefix, layers=layers, order=order, held=held)

    def _entered(self, node: Node, above: Prefix) -> Iterator[Prefix]:
        row, site = node.row, node.site
        if row is None:
            yield above
            return
        given = (item for term in row.guards(site) for item in items(term))
        guards = [*reversed(node.wrappers.values()), *filterfalse(self._routers.is_router, given)]
        prefix = replace(
            above,
            methods=methods_in(row.methods(site)) or above.methods,
            name=above.name + "".join(texts_of(row.name(site))[:1]),
            layers=(*above.layers, layer(site, guards)) if guards else above.layers,
            sites=(*above.sites, site),
        )
        is_prefix = row.prefix and not node.is_route
        paths = row.prefix(site, above.sites) if row.prefix and is_prefix else row.path(site)
        for path in texts_of(paths) or [""]:
            yield replace(prefix, pattern=self.extended(above.pattern, row, path))

    def _runs_before(self, site: Term, other: Term, node: Node) -> bool | None:
        """Whether one call on a router runs before another. None if no block leads to both."""
        if block(site)[0].key == block(other)[0].key:
            return site.position < other.position
        own, others = dict(self._ways_in(site, node)), self._ways_in(other, node)
        return next((own[key].position < at.position for key, at in others if key in own), None)

    def _ways_in(self, call: Term, node: Node) -> Iterator[tuple[Hashable, Term]]:
        """A call with its block, then the only call that runs it for a router, and so on."""
        for _ in range(_MAX_CALLERS):
            around = block(call)[0]
            yield around.key, call
            if not around.is_function:
                return
            outer = [around.taker] if around.taker else callers(around, functions)
            if len(outer) > 1:
                outer = [at for at in outer if self._routers.is_given(node, at)]
            if len(outer) != 1:
                return
            call = outer[0]


def _is_one_run(site: Term, prefix: Prefix) -> bool:
    """Whether a site agrees with those above it, but for other calls of its own helper."""
    return all(site.agrees_with(above) for above in prefix.sites if above.key != site.key)
