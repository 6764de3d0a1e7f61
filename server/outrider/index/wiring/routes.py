"""A framework's routes as wires, each with its whole path, its handler and its guards."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from outrider.index.wiring import patterns
from outrider.index.wiring.conditions import is_switched_off
from outrider.index.wiring.declarations import ancestors, holder_of
from outrider.index.wiring.guards import Layer, covering, layer
from outrider.index.wiring.handlers import handlers, method_of
from outrider.index.wiring.model import ANY, Address, End, Gap, Place, Wire
from outrider.index.wiring.patterns import HOLE, UNKNOWN
from outrider.index.wiring.prefixes import Prefix, Prefixes
from outrider.index.wiring.routers import Node, Routers
from outrider.index.wiring.rows import Endpoint, Framework, Route, RouteFinder
from outrider.index.wiring.terms import Reading, Term
from outrider.index.wiring.tracing import items, trace


class _Made(NamedTuple):
    wire: Wire
    address: Address
    declared: Place
    order: tuple[object, ...]

    @property
    def identity(self) -> object:
        """The same for all ways down to one registration of one handler."""
        return self.declared, tuple(self.wire.having("handles"))


def routes(reading: Reading, framework: Framework) -> tuple[list[Wire], list[Gap]]:
    """A framework's routes in the order in which they are registered, and what they may lack.

    A route that is known whole is not listed again for a way to it that is known in part.
    """
    routers = Routers(reading, framework)
    prefixes, found = Prefixes(routers), list[_Made]()
    for node in [node for node in routers.nodes if node.is_route]:
        reading.store.work.give_way()
        found += _made_by(node, routers, prefixes)
    whole = {at.identity for at in found if UNKNOWN not in at.address.pattern}
    wires: dict[object, Wire] = {}
    gaps = {*routers.gaps, *prefixes.gaps}
    for turn, made in enumerate(sorted(found, key=lambda at: at.order)):
        wire, address, declared, _ = made
        unknown = address.pattern if wire.having("handles") else address.pattern[:1]
        if UNKNOWN in unknown and made.identity in whole:
            continue
        if UNKNOWN in address.pattern[1:] or address.pattern == (UNKNOWN,):
            gaps.add(Gap("unknown path", declared))
        address = replace(address, turn=turn) if framework.chooses == "first" else address
        key = wire.name, wire.ends[0].path, wire.ends[0].line
        wires.setdefault(key, replace(wire, address=address))
    finders = (row for row in framework.rows if isinstance(row, RouteFinder))
    own = dict.fromkeys(one for row in finders for one in row.find(reading))
    gaps |= {one for one in own if isinstance(one, Gap)}
    every = [*wires.values(), *(one for one in own if isinstance(one, Wire))]
    if framework.url_rules:
        every, doubts = framework.url_rules(reading, every)
        gaps.update(doubts)
    return [_belonging_to(framework, wire) for wire in every], sorted(gaps)


def _belonging_to(framework: Framework, wire: Wire) -> Wire:
    address = wire.address and replace(wire.address, ignores_case=framework.ignores_case)
    return replace(wire, framework=framework.name, address=address)


def _made_by(node: Node, routers: Routers, prefixes: Prefixes) -> Iterator[_Made]:
    """The routes of one site: one for each way down to it, each endpoint and each method."""
    row, site, framework = node.row, node.site, routers.framework
    assert row
    for prefix in prefixes.of(node):
        if is_switched_off(site, prefix.sites):
            continue
        declared = _declaration(row, site, prefix)
        above = [*prefixes.in_force(prefix, node), *prefixes.layers(node, prefix.pattern)]
        for number, endpoint in enumerate(_endpoints(row, site, prefix)):
            pattern = patterns.joined([prefixes.extended(prefix.pattern, row, endpoint.path)])
            targets, own_layers, is_sure = _handled(site, endpoint, prefix, routers, prefixes)
            layers = [*above, *own_layers]
            guards = covering(layers, pattern, targets[0].name if targets else "")
            ends = [End("handles", at.file.path, at.line, at.symbol, is_sure) for at in targets]
            alias = prefix.name + endpoint.name
            aliases = (alias,) if (endpoint.name or row.name(site)) and HOLE not in alias else ()
            for method in endpoint.methods.split() or prefix.methods or [ANY]:
                name = f"{method} {patterns.spelled(pattern)}"
                yield _Made(
                    Wire("route", name, (*ends, declared), framework.name, aliases, guards),
                    Address(method, pattern, prefix.application),
                    Place(declared.path, declared.line),
                    (prefix.application, prefix.order, number),
                )


def _endpoints(row: Route, site: Term, prefix: Prefix) -> Iterable[Endpoint]:
    """Of several handlers the last answers, and those before it guard it."""
    if row.endpoints:
        return row.endpoints(site, prefix.sites[:-1])
    given = [item for term in row.handler(site) for item in items(term)]
    return [Endpoint(given[-1], guards=tuple(given[:-1]))] if given else []


def _handled(
    site: Term, endpoint: Endpoint, prefix: Prefix, routers: Routers, prefixes: Prefixes
) -> tuple[list[Term], list[Layer], bool]:
    """An endpoint's handlers, the guards of them and their class, and whether one is sure."""
    framework, layers = routers.framework, [layer(site, endpoint.guards)]
    found = handlers(endpoint.handler, framework.handler_method) if endpoint.handler else []
    targets = [_override(one.target, prefix.held) for one in found]
    for target, (_, wrappers) in zip(targets[:1], found, strict=False):
        owner = endpoint.holder or (target if target.is_class else prefix.held or holder_of(target))
        holders = {one.key: one for one in [*reversed(ancestors(owner) if owner else []), target]}
        layers.append(layer(site, wrappers))
        layers += [one for at in holders.values() for one in prefixes.layers(routers.holder(at))]
        layers.append(layer(target, framework.guards(target, owner)))
        if framework.default_guards:
            layers.append(Layer(tuple(framework.default_guards(site, target, owner))))
    return targets, layers, len(found) == 1 and not found[0].is_guess


def _override(handler: Term, held: Term | None) -> Term:
    """The method that a class has in place of one that its base or interface was routed to."""
    holder = holder_of(handler) if held and handler.is_function else None
    if held and holder and holder.key in {base.key for base in ancestors(held)[1:]}:
        return method_of(held, handler.name) or handler
    return handler


def _declaration(row: Route, site: Term, prefix: Prefix) -> End:
    """Where a route is registered: by a helper's caller, a loop's item, or else the site itself."""
    callers = [at for at in site.bound.values() if at.call and not site.decorated]
    paths = [one for term in row.path(site) for one in trace(term)] if site.bound else []
    own = next((one for one in (*callers[-1:], *paths) if one.line), site)
    via = dict.fromkeys(at.place for at in prefix.sites if at.call and at.place != own.place)
    around = own.reading.layout(own.file).enclosing.at(own.line)
    return End("declares", own.file.path, own.line, around, via=tuple(via))
