"""The tour of one flow: what sends a request, its handler, the calls that matter, and the data."""

from __future__ import annotations

import re
from itertools import islice, pairwise

from outrider.answers import survey, target, unseen, wire_names
from outrider.answers.answer import Code, plain
from outrider.answers.aspects import is_content
from outrider.answers.onward import Onward
from outrider.answers.tour.parts import (
    Part,
    Parts,
    certain,
    changes,
    name_beside,
    name_of,
    own,
    senders,
    size,
    traffic,
)
from outrider.base.errors import OutriderError
from outrider.base.printable import one_line
from outrider.index.model import Symbol
from outrider.index.queries.call_graph import Edge
from outrider.index.queries.symbols import role, role_of
from outrider.index.search.fulltext import stem
from outrider.index.search.query import MAX_QUERY_CHARACTERS, words
from outrider.index.search.roles import is_code
from outrider.index.snapshot import CALLABLE, Snapshot
from outrider.index.wiring import links
from outrider.index.wiring.model import ANY, METHODS, SCREEN, End, Wire

_CALLS, _TABLES, _WEIGHED, _ENOUGH, _CALLERS = 7, 2, 12, 4, 20
_SHORT, _LONG = 4, 15
"""Lines that a function needs for a step: if it leads to a write, and if not."""
_UNDOING = r"un(?!i|der)\w{3,}|(?:delet|destroy|remov|revok|cancel|disabl)\w*"
_SEARCHED = "Search found this for the topic."


def of_topic(parts: Parts, topic: str) -> list[Part]:
    """Starts at the wire or symbol that a topic names, and else at what search finds for it."""
    snapshot, topic = parts.snapshot, topic[:MAX_QUERY_CHARACTERS]
    if found := _of_any_wire(parts, wire_names.called(snapshot, topic), topic):
        return found
    is_a_name = " " not in topic and len(words(topic)) > 1
    if is_a_name and (symbols := target.declared(snapshot, topic)):
        return _through(parts, symbols[0], topic, "")
    said = list(filter(is_content, words(topic)))
    fitting = [wire_names.holding(snapshot, said, kind)[:_WEIGHED] for kind in links.RUNNING]
    found = _of_any_wire(parts, [wire for wires in fitting for wire in wires], topic)
    if len(found) < _ENOUGH:
        matched = survey.survey(snapshot, topic, snapshot.search(topic, survey.HITS)).chosen
        code = [at for at in matched if is_code(at.path) and not any(role_of(at))]
        code = [at for at in code if not _only_undoes(snapshot, at, topic)] or code
        if code and not found:
            found = _through(parts, code[0], topic, _SEARCHED)
        others = [at for at in code if all(at != part.symbol for part in found)]
        found += [parts.code(at, _SEARCHED) for at in others[: max(_ENOUGH - len(found), 0)]]
    if not found:
        nothing = plain(unseen.nothing(snapshot, f"matches {one_line(topic)!r}"))
        raise OutriderError(f"{nothing} Try words that the code itself uses, or a URL.")
    return found


def of_wire(parts: Parts, wire: Wire, calls: int = _CALLS, tables: int = _TABLES) -> list[Part]:
    """A sender, the handler, and some functions behind it with the tables that they write."""
    if not (symbol := parts.handler_of(wire)):
        return []
    function, entered = parts.main_function(symbol), _entered(parts, wire, symbol)
    is_a_change = wire.address and wire.address.method not in (ANY, "GET", SCREEN)
    member = function if function != symbol and is_a_change else None
    if member and not any(map(changes, parts.follow(member).effects)):
        return entered  # the class inherits what handles it, and its own members would mislead
    return [*entered, *_behind(parts, symbol, calls, tables)]


def tested(parts: Parts, wire: Wire) -> list[Part]:
    """A test that sends on a wire, if there is one."""
    tests = [end for end in wire.having("sends") if end.confirmed and role(end.path)[1]]
    tests.sort(key=lambda end: not (end.symbol and "test" in end.symbol.name.lower()))  # no helper
    return [parts.sender(wire, end) for end in tests[:1]]


def richness(parts: Parts, wire: Wire) -> int:
    """How much of the project a wire's flow shows. With no handler, it is 0."""
    handler = parts.handler_of(wire)
    function = handler and parts.main_function(handler)
    return parts.richness(function) + 2 * bool(senders(wire)) if function else 0


def _entered(parts: Parts, wire: Wire, handler: Symbol) -> list[Part]:
    before = [parts.sender(wire, end) for end in senders(wire)[:1] if end.confirmed]
    return [*before, parts.handler(wire, handler)]


def _through(parts: Parts, symbol: Symbol, topic: str, lead: str) -> list[Part]:
    """The way from a wire to a symbol, if there is one, and on from there."""
    ways = _ways_in(parts.snapshot, symbol)
    after = _behind(parts, symbol, _CALLS // 2 if ways else _CALLS, _TABLES)
    if not ways:
        return [parts.code(symbol, lead or (Code(name_of(symbol)), " is what you named.")), *after]
    wire, way = max(ways, key=lambda at: (_shared(at[0], topic), not _undoes(at[0], topic)))
    calls = [_called(parts, *pair) for pair in pairwise(way)]
    return [*_entered(parts, wire, way[0]), *calls, *after, *tested(parts, wire)]


def _shared(wire: Wire, topic: str) -> float:
    """How many of a topic's words a wire's name has. One that only ends a word counts half."""
    named = set(map(stem, words(wire.name)))
    return sum(
        1 if word in named else any(at.endswith(word) for at in named) / 2
        for word in set(map(stem, filter(is_content, words(topic))))
    )


def _undoes(wire: Wire, topic: str) -> bool:
    """Whether a wire takes something back, as `unfollow` and DELETE do, and the topic does not."""
    is_named, is_asked = (
        any(re.fullmatch(_UNDOING, word.lower()) for word in words(text))
        for text in (wire.name, topic)
    )
    return is_named and not is_asked


def _only_undoes(snapshot: Snapshot, symbol: Symbol, topic: str) -> bool:
    wires = [wire for wire, _ in links.handled_by(snapshot, symbol)]
    return bool(wires) and all(_undoes(wire, topic) for wire in wires)


def _ways_in(snapshot: Snapshot, symbol: Symbol) -> list[tuple[Wire, list[Symbol]]]:
    """Wires whose handlers lead to a function, nearest first, each with the functions between."""
    ways, found = [[symbol]], list[tuple[Wire, list[Symbol]]]()
    for way in islice(ways, _CALLERS):
        handled = links.handled_by(snapshot, way[0])
        found += [(wire, way) for wire, end in handled if end.confirmed]
        if not handled and way[0].kind in CALLABLE:
            callers = {use.within: None for use in snapshot.confirmed_callers(way[0])}
            seen = {known[0] for known in ways}
            ways += [[at, *way] for at in callers if at and at not in seen and not any(role_of(at))]
    return found


def _of_any_wire(parts: Parts, wires: list[Wire], topic: str) -> list[Part]:
    """The flow of the wire that does most, between a screen that leads to it and its test."""
    if wires and wires[0].kind not in links.RUNNING:
        return _of_data(parts, wires[0])
    wires = [wire for wire in wires if not _undoes(wire, topic)] or wires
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
    users: dict[Symbol, End] = {}
    for end in own(wire, "writes", "reads"):
        if end.confirmed and end.symbol and len(users) < _CALLS:
            users.setdefault(end.symbol, end)
    found = [table] if table else []
    for symbol, end in users.items():
        lead = (
            Code(name_of(symbol)),
            f" {end.role} ",
            Code(wire.name),
            " at ",
            links.span_of(end),
            ".",
        )
        found.append(part := parts.code(symbol, lead))
        part.lines = parts.lines_of(symbol, end.line)
    return found


def _behind(parts: Parts, start: Symbol, calls: int, tables: int) -> list[Part]:
    """What a symbol leads to: its main calls, then the tables that they write or else read."""
    if not (function := parts.main_function(start)):
        return []
    found = parts.follow(function)
    effects = list(filter(changes, certain(found))) or certain(found)
    used = {at.wire.name: at.wire for at in effects if at.wire.kind == "table"}
    edges = _main_calls(found, calls)
    lead = Code(name_of(function)), " does the most in ", Code(name_of(start)), "."
    way = [parts.code(function, lead)] if function != start else []
    way += [_called(parts, edge.caller, edge.target, edge.wire) for edge in edges]
    if not used and (handlers := [edge.target for edge in edges if edge.wire]):
        # The data lies further on than calls are followed at once, as in another service.
        return way + _behind(parts, max(handlers, key=parts.richness), calls // 2, tables)
    busiest = sorted(used.values(), key=traffic, reverse=True)[:tables]
    return way + list(filter(None, map(parts.table, busiest)))


def _main_calls(found: Onward, most: int) -> list[Edge]:
    """The calls on the way to what is written or sent, then long ones, in running order.

    The only guess among them is that a handler gets what is sent. The map dashes that arrow.
    """
    sure = [way for way in found.routes.values() if way and not any(at.guessed for at in way[:-1])]
    changing = list(filter(changes, found.effects))
    sent = {at.wire.name for at in changing}
    ways = [way for way in sure if way[-1].wire in sent]
    ways += [at.route for at in certain(found) if changes(at)]
    if len({edge.target for way in ways for edge in way}) < _ENOUGH:
        near = [way for way in sure if len(way) <= 2 and not way[-1].guessed]
        long = [way for way in near if size(way[-1].target) >= _LONG]
        ways += sorted(long, key=lambda way: -size(way[-1].target) / len(way))
    chosen: list[Symbol] = []
    for way in ways:
        new = [edge.target for edge in way if _is_worth_a_step(edge) and edge.target not in chosen]
        if not chosen or len(chosen) + len(new) <= most:  # half of a way leads nowhere
            chosen += new[:most]
    routes = [found.routes[symbol] for symbol in chosen]
    return [way[-1] for way in sorted(routes, key=lambda way: [edge.span.line for edge in way])]


def _is_worth_a_step(edge: Edge) -> bool:
    """False for a tiny function, and for one that is declared within its caller."""
    is_inner = edge.target.path == edge.caller.path and edge.caller.covers(edge.target.first_line)
    return bool(edge.wire) or (size(edge.target) >= _SHORT and not is_inner)


def _called(parts: Parts, caller: Symbol, symbol: Symbol, over: str = "") -> Part:
    """A function that another calls, by its name or `over` a wire."""
    for wire, _ in links.handled_by(parts.snapshot, symbol) if over else []:
        if wire.name == over:
            return parts.handler(wire, symbol)
    name, by = name_of(symbol), name_beside(caller, symbol)
    where = (" in ", Code(caller.path)) if name == by or by in METHODS else ""
    return parts.code(symbol, (Code(name), " is called by ", Code(by), where, "."))
