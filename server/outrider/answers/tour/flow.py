"""The tour of one flow: what sends a request, its handler, the calls that matter, and the data."""

from __future__ import annotations

from outrider.answers import survey, target, unseen, wire_names
from outrider.answers.answer import Code, plain, short_name
from outrider.answers.aspects import is_content
from outrider.answers.onward import Onward
from outrider.answers.tour.parts import Part, Parts, certain, own, senders, size
from outrider.base.errors import OutriderError
from outrider.base.printable import one_line
from outrider.index.model import Symbol
from outrider.index.queries.call_graph import Edge
from outrider.index.queries.symbols import role, role_of
from outrider.index.search.query import MAX_QUERY_CHARACTERS, words
from outrider.index.search.roles import is_code
from outrider.index.snapshot import CALLABLE
from outrider.index.wiring import links
from outrider.index.wiring.model import SCREEN, Wire

_CALLS, _TABLES, _WEIGHED, _ENOUGH, _SHORT = 5, 2, 12, 5, 4


def of_topic(parts: Parts, topic: str) -> list[Part]:
    """Starts at the wire or symbol that a topic names, and else at what search finds for it."""
    snapshot, topic = parts.snapshot, topic[:MAX_QUERY_CHARACTERS]
    if found := _of_any_wire(parts, wire_names.called(snapshot, topic)):
        return found
    is_a_name = " " not in topic and len(words(topic)) > 1
    if is_a_name and (symbols := target.declared(snapshot, topic)):
        return of_symbol(parts, symbols[0], "This is what you named.")
    said = list(filter(is_content, words(topic)))
    fitting = [
        at for kind in links.RUNNING for at in wire_names.holding(snapshot, said, kind)[:_WEIGHED]
    ]
    found = _of_any_wire(parts, fitting)
    if len(found) < _ENOUGH:
        matched = survey.survey(snapshot, topic, snapshot.search(topic, survey.HITS))
        for symbol in matched.chosen:
            is_new = all(symbol != part.symbol for part in found)
            if (
                len(found) < _ENOUGH
                and is_new
                and is_code(symbol.path)
                and not any(role_of(symbol))
            ):
                found += of_symbol(parts, symbol, "Search found this for the topic.")
    if not found:
        nothing = plain(unseen.nothing(snapshot, f"matches {one_line(topic)!r}"))
        raise OutriderError(f"{nothing} Try words that the code itself uses, or a URL.")
    return found


def of_wire(parts: Parts, wire: Wire, calls: int = _CALLS) -> list[Part]:
    """A sender, the handler, and up to `calls` functions behind it with the tables they write."""
    if not (symbol := parts.handler_of(wire)):
        return []
    before = [parts.sender(wire, end) for end in senders(wire)[:1] if end.confirmed]
    return [*before, parts.handler(wire, symbol), *_behind(parts, symbol, calls)]


def of_symbol(parts: Parts, symbol: Symbol, lead: str) -> list[Part]:
    if handled := links.handled_by(parts.snapshot, symbol):
        return of_wire(parts, handled[0][0]) or [parts.code(symbol, lead)]
    return [parts.code(symbol, lead), *_behind(parts, symbol, _CALLS)]


def tested(parts: Parts, wire: Wire) -> list[Part]:
    """A test that sends on a wire, if there is one."""
    tests = [end for end in wire.having("sends") if end.confirmed and role(end.path)[1]]
    return [parts.sender(wire, end) for end in tests[:1]]


def richness(parts: Parts, wire: Wire) -> int:
    """How much of the project a wire's handler shows: what it writes, sends, reads and calls."""
    if not (symbol := parts.handler_of(wire)):
        return -1
    if symbol.kind not in CALLABLE:
        return 0
    found = parts.follow(symbol)
    done = {(at.end.role, at.wire.name) for at in certain(found)}
    changes = sum(verb != "reads" for verb, _ in done)
    return (
        3 * min(changes, 3)
        + min(len(done) - changes, 2)
        + min(len(found.routes) // 3, 4)
        + 2 * bool(senders(wire))
    )


def _of_any_wire(parts: Parts, wires: list[Wire]) -> list[Part]:
    """The flow of the wire that does most, between a screen that leads to it and its test."""
    if wires and wires[0].kind not in links.RUNNING:
        return _of_data(parts, wires[0])
    ranked = sorted(wires, key=lambda wire: -richness(parts, wire))
    if not ranked or not (found := of_wire(parts, ranked[0])):
        return []
    screens = [at for at in wires if at.address and at.address.method in (SCREEN, "GET")]
    before = [
        parts.handler(wire, symbol)
        for wire in screens[:1]
        if wire != ranked[0] and (symbol := parts.handler_of(wire))
    ]
    return [*before, *found, *tested(parts, ranked[0])]


def _of_data(parts: Parts, wire: Wire) -> list[Part]:
    """A table or a setting, then the functions that use it."""
    table = parts.table(wire) if wire.kind == "table" else None
    users = {end.symbol: end for end in reversed(own(wire, "writes", "reads")) if end.confirmed}
    return [*filter(None, [table])] + [
        parts.code(symbol, (f"Line {end.line} {end.role} ", Code(wire.name), "."))
        for symbol, end in list(reversed(users.items()))[:_CALLS]
        if symbol
    ]


def _behind(parts: Parts, start: Symbol, calls: int) -> list[Part]:
    if start.kind not in CALLABLE:
        return []
    found = parts.follow(start)
    written = [at for at in certain(found) if at.end.role == "writes"]
    used = written or [at for at in certain(found) if at.end.role == "reads"]
    tables = {at.wire.name: at.wire for at in used}
    return [
        *(_called(parts, edge) for edge in _main_calls(found, calls)),
        *filter(None, map(parts.table, list(tables.values())[:_TABLES])),
    ]


def _main_calls(found: Onward, most: int) -> list[Edge]:
    """The calls on the way to what is written or sent, then the weightiest, in running order."""
    ways = [at.route for at in certain(found) if at.end.role != "reads"]
    sure = [way for way in found.routes.values() if way and not any(at.guessed for at in way)]
    ways = [way for way in sure if way[-1].wire] + ways
    ways += sorted(sure, key=lambda way: -size(way[-1].target) / len(way))
    chosen: dict[Symbol, None] = {}
    for way in ways:
        for edge in way:
            is_inner = edge.target.path == edge.caller.path and edge.caller.covers(
                edge.target.first_line
            )
            if len(chosen) < most and (edge.wire or size(edge.target) >= _SHORT) and not is_inner:
                chosen[edge.target] = None
    in_order = sorted(chosen, key=lambda at: [edge.span.line for edge in found.routes[at]])
    return [found.routes[symbol][-1] for symbol in in_order]


def _called(parts: Parts, edge: Edge) -> Part:
    for wire, _ in links.handled_by(parts.snapshot, edge.target):
        if wire.name == edge.wire:
            return parts.handler(wire, edge.target)
    name, caller = (Code(short_name(at, "")) for at in (edge.target, edge.caller))
    return parts.code(edge.target, (name, " is called by ", caller, "."))
