"""The trees that one framework's routers, mounts and routes form."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, field
from functools import partial

from outrider.index import facts
from outrider.index.wiring.declarations import ancestors, callers, classes, declarations
from outrider.index.wiring.handlers import handlers, method_of
from outrider.index.wiring.heirs import extended_base, heirs
from outrider.index.wiring.model import Gap
from outrider.index.wiring.patterns import HOLE
from outrider.index.wiring.picks import nothing, receiver
from outrider.index.wiring.rows import Framework, Middleware, Route
from outrider.index.wiring.sites import Search, variants
from outrider.index.wiring.terms import Reading, Term, name_of
from outrider.index.wiring.texts import texts_of
from outrider.index.wiring.tracing import functions, items, returned, step, trace

_LIKELY = r"""(?:<.*>)?\(\s*[fr]?["'`](?:[A-Z]+ )?["'`/]|\.(?:use|Use)\("""
"""What follows the name of a method that is given a path."""
_MAX_DEPTH = _STRIDE = 8


@dataclass(eq=False)
class Node:
    """A site of a `Route` row, or a class, function or file that routes are added to."""

    site: Term
    row: Route | None = None
    links: list[Link] = field(default_factory=list)
    """To what is above it."""
    middleware: list[tuple[Middleware, Term]] = field(default_factory=list)
    wrappers: dict[Hashable, Term] = field(default_factory=dict)
    """The calls that it is passed through on its way to being mounted, innermost first."""
    is_used: bool = False
    """Something is on it."""
    is_mount: bool = False
    is_lost: bool = False
    """It is on a router that could not be found."""

    @property
    def is_route(self) -> bool:
        row = self.row
        return bool(row and not self.is_mount and (row.handler is not nothing or row.endpoints))


@dataclass(frozen=True, eq=False)
class Link:
    parent: Node
    order: tuple[str, int, int]
    """Among the children of the parent."""
    held: Term | None = None
    """The class that the parent holds, if the child is that or one of its bases."""
    site: Term | None = None
    """The call that adds the child to the parent."""


class Routers:
    """Finds a framework's sites, and what each is on and holds."""

    def __init__(self, reading: Reading, framework: Framework) -> None:
        self.framework, self._reading = framework, reading
        self._search = Search(reading, framework, in_tests=False)
        self._rows = [row for row in framework.rows if isinstance(row, Route)]
        self._sites: dict[Hashable, list[Node]] = {}
        self._holders: dict[Hashable, Node] = {}
        self._on: dict[Node, list[Node]] = {}
        self._mounted: dict[Node, bool] = {}
        self.nodes: list[Node] = []
        self.gaps: list[Gap] = []

        for row in self._rows:
            for site in self._search.sites(row.at, _LIKELY):
                self._add(site, row)
        self.nodes.sort(key=lambda node: node.site.position)
        for node in self.nodes:  # tracing adds to the list
            self._attach(node)
        for guard in framework.rows:
            if isinstance(guard, Middleware):
                for site in self._search.sites(guard.at, _LIKELY):
                    picked = guard.on(site)
                    own = self._heirs(picked, site) or [
                        *self._routers(picked),
                        *self._bases(picked),
                    ]
                    for node in own:
                        node.middleware.append((guard, site))
        for node in self.nodes:
            self._attach(node)
            self._mount(node)

    def holder(self, term: Term) -> Node:
        """The node of a class, function or file."""
        if term.key not in self._holders:
            self._holders[term.key] = Node(Term(term.reading, term.file, term.expr))
        return self._holders[term.key]

    def is_mount(self, site: Term) -> bool:
        """Whether a call puts routers below itself, as `use(guard, router)` does."""
        return any(node.is_mount for node in self._sites.get(site.key, ()))

    def is_router(self, term: Term) -> bool:
        return any(node.row or node.is_used for node in self._held(term))

    def is_given(self, node: Node, call: Term) -> bool:
        """Whether a router is among the arguments of a call."""
        return node in self._routers(call.arguments)

    def _add(self, site: Term, row: Route) -> None:
        def knowledge(variant: Term) -> int:
            paths = texts_of(row.path(variant))
            given = (item for term in row.handler(variant) for item in items(term))
            known = sum(len(handlers(term, self.framework.handler_method)[:1]) for term in given)
            held = [one for term in row.holds(variant) for one in trace(term)]
            known += sum(not one.is_variable for one in held[:1])
            known += HOLE not in texts_of(row.methods(variant))
            return known + min((-path.count(HOLE) for path in paths), default=0)

        made = self._sites.setdefault(site.key, [])
        if not any(node.row is row for node in made):
            found = [Node(variant, row) for variant in variants(site, knowledge)]
            made += found
            self.nodes += found

    def _made_by(self, call: Term) -> list[Node]:
        """The nodes of a call, of those variants that agree with how it was reached."""
        if call.key not in self._sites:
            self._sites[call.key] = []
            plain = Term(call.reading, call.file, call.expr)
            for row in self._rows:
                if self._search.matches(row.at, plain):
                    self._add(plain, row)
        return [node for node in self._sites[call.key] if node.site.agrees_with(call)]

    def _attach(self, node: Node) -> list[Node]:
        """Puts a node on its routers, and gives those."""
        if node not in self._on and node.row:
            self._on[node] = []
            for call in node.site.earlier[_STRIDE::_STRIDE]:  # a chain may be hundreds long
                for other in self._made_by(call):
                    self._attach(other)
            picked = node.row.on(node.site)
            inheriting = self._heirs(picked, node.site)
            found = inheriting or [at for at in self._routers(picked) if at is not node]
            if not inheriting and self._bases(picked) and _has_no_path(node):
                node.is_lost = True  # a base's helper, which no subclass is seen to call
                return []
            self._on[node] = found
            node.links += [Link(parent, node.site.position, site=node.site) for parent in found]
            for parent in found:
                parent.is_used = True
                for outer in parent.site.around if parent.site.is_function else ():
                    self.holder(outer).is_used |= not outer.is_class
            ends = (one for term in picked for one in trace(term))
            node.is_lost = not any(at.row for at in found) and any(t.is_variable for t in ends)
            node.is_lost |= bool(inheriting)
        return self._on.get(node, [])

    def _mount(self, node: Node) -> bool:
        """Puts what a node holds below it. False if it was meant to hold routers and has none."""
        if node.row is None:
            return node.is_used
        if node not in self._mounted:
            self._mounted[node] = True
            given = [item for term in node.row.holds(node.site) for item in items(term)]
            for number, item in enumerate(given):
                self._hold(node, item, number)
            self._mounted[node] = node.is_mount or node.is_used or node.is_route or not given
        return self._mounted[node]

    def _hold(self, node: Node, item: Term, number: int) -> None:
        own, values = {node, *self._attach(node)}, trace(item)
        held = next((one for one in values if one.is_class), None)
        found = [child for child in self._held(item) if child not in own and self._mount(child)]
        if not found:
            inner = (child for at in self._delegates(item) for child in self._held(at))
            found = [child for child in dict.fromkeys(inner) if child.row and child not in own]
        for child in found:
            child.links.append(Link(node, ("", number, 0), held))
        node.is_mount |= bool(found)
        only_mounts = node.row and node.row.guards is nothing and not node.is_route
        if only_mounts and not found and any(one.is_variable or not one.expr for one in values):
            self.gaps.append(Gap("not followed", node.site.place, item.name))

    def _delegates(self, given: Term) -> list[Term]:
        """What an object that serves requests passes them on to, or has embedded to serve them."""
        if not (name := self.framework.handler_method):
            return []
        found: list[Term] = []
        for one in (given, *trace(given)):
            if method := method_of(one, name):
                calls = method.calls_within()
                found += [call.receiver for call in calls if call.name == name and call.receiver]
            elif isinstance(one.expr, facts.Items):
                found += _embedded(one)
        return found

    def _heirs(self, terms: list[Term], site: Term) -> list[Node]:
        """A router that a base class makes is another one in each subclass, which stands for it."""
        found = ((term, one) for term in terms for one in heirs(term, site))
        return [self.holder(one) for term, one in found if self._is_plain(term)]

    def _bases(self, terms: list[Term]) -> list[Node]:
        """What a base class puts on its router guards the handlers of all its subclasses."""
        own = (at for at in terms if at.receiver and isinstance(at.receiver.expr, facts.This))
        return [self.holder(one) for at in own for one in extended_base(at) if self._is_plain(at)]

    def _is_plain(self, term: Term) -> bool:
        """Whether a term holds a router with no path of its own, which is not an application."""
        made = [(node.row, node.site) for node in self._routers([term]) if node.row]
        return bool(made) and all(r.unmounted == "partial" and not r.path(at) for r, at in made)

    def _held(self, term: Term) -> list[Node]:
        named = trace(term, lambda one: isinstance(one.expr, facts.Member))
        found = [*self._routers([term], is_held=True), *self._heirs(named, term)]
        bases = (base for node in found if not node.row for base in ancestors(node.site)[1:])
        return [*found, *map(self.holder, bases)]

    def _routers(self, terms: list[Term], depth: int = 0, *, is_held: bool = False) -> list[Node]:
        """The nodes that some terms may hold. What is held may be wrapped, as in `logged(mux)`."""
        deeper = partial(self._routers, depth=depth + 1, is_held=is_held)
        found: list[Node] = []
        for term in terms if depth < _MAX_DEPTH else ():
            for one in trace(term, _is_junction, to_callers=True):
                own = list(self._at(one, deeper))
                if is_held and one.call and not any(node.row or node.is_used for node in own):
                    own = [node for node in deeper(one.arguments) if node.row or node.is_used]
                    for node in own if functions(one) else ():
                        node.wrappers[one.key] = one
                found += own
        return list(dict.fromkeys(found))

    def _at(self, term: Term, routers: Callable[[list[Term]], list[Node]]) -> Iterator[Node]:
        if term.call:
            yield from self._result(term, routers)
        elif term.is_function or term.is_class or term.is_module:
            yield self.holder(term)
        elif _is_junction(term):  # a function may be given its router by the framework
            if term.is_first_parameter:
                yield self.holder(next(term.around))
            yield from routers(step(term, to_callers=True))
        elif isinstance(term.expr, facts.Member) and term.receiver:  # such as `app.router`
            yield from (node for node in routers([term.receiver]) if node.row)
        elif isinstance(term.expr, facts.Super):  # a subclass adds to what the framework gives
            yield from routers(_objects(term)[-1:])
        elif isinstance(term.expr, facts.This) or (term.decl and term.decl.flags & facts.RECEIVER):
            made = [call for kind in classes(term) for call in callers(kind, functions)]
            yield from routers(_embedded(term)) or routers(made)
        elif isinstance(term.expr, facts.Items | facts.Text):
            yield from routers([item for item in items(term) if item.key != term.key])

    def _result(self, call: Term, routers: Callable[[list[Term]], list[Node]]) -> list[Node]:
        """A call gives the router that it makes, or else its receiver, as in a chain."""
        if made := self._made_by(call):
            return [found for node in made for found in self._gives(node)]
        if functions(call):
            return routers(returned(call))
        while (before := call.receiver) and before.call and not self._made_by(before):
            if functions(before):
                break
            call = before
        return [node for node in routers(receiver(call)) if node.row or node.site.is_function]

    def _gives(self, node: Node) -> list[Node]:
        if node.row and node.row.gives_receiver and node.site.receiver:
            on = self._attach(node)
            return [at for at in on if at.row or at.site.is_function] or [node]
        return [node]


def _has_no_path(node: Node) -> bool:
    return bool(node.row and texts_of(node.row.path(node.site)) == [HOLE])


def _objects(base: Term) -> list[Term]:
    """The objects whose methods or properties were entered on the way to a `super()`."""
    receivers = (use.receiver for use in base.bound.values())
    return [at for at in receivers if at and not isinstance(at.expr, facts.This | facts.Super)]


def _embedded(instance: Term) -> list[Term]:
    """The fields that hold the bases of an object, in a language that embeds them."""
    bases = [base for kind in classes(instance) if kind.decl for base in kind.decl.bases]
    return [field for base in bases for field in declarations(instance.member(name_of(base)))]


def _is_junction(term: Term) -> bool:
    """A call may make a router, and a parameter may be handed one."""
    return bool(term.call) or term.is_parameter
