"""How the outside world gets to a symbol: the routes, jobs and events that run it."""

from __future__ import annotations

from outrider.answers import unseen
from outrider.answers.answer import (
    Block,
    Code,
    Listing,
    Phrase,
    Row,
    joined,
    quote,
    sentence,
    short_name,
)
from outrider.answers.ends import end_rows, role_at
from outrider.base.printable import counted
from outrider.index.model import Symbol
from outrider.index.queries.dependents import Dependent, Reach
from outrider.index.snapshot import CONSTRUCTORS, Snapshot
from outrider.index.wiring import links
from outrider.index.wiring.model import End, Place, Wire

_ROWS, _NAMES = 6, 4


def framework_calls(snapshot: Snapshot, symbol: Symbol, *, is_used: bool) -> list[Block]:
    """The wires that a symbol handles or guards. With none, any sign that it is called."""
    blocks: list[Block] = []
    symbol = _made_by(snapshot, symbol)
    if handled := _handled(snapshot, symbol):
        verb = "calls" if any(end.confirmed for _, end in handled) else "may call"
        rows = [entry(snapshot, wire, end) for wire, end in handled]
        blocks.append(Listing(f"A framework {verb} it for", rows, _ROWS))
        blocks.append(senders(snapshot, "Sent to it by", [wire for wire, _ in handled]))
    if guarded := [wire.name for wire in links.guarded_by(snapshot, symbol)]:
        routes = counted(len(set(guarded)), "route")
        blocks.append(sentence(f"A framework calls it before {routes}: ", guarded, _NAMES))
    return blocks or unseen.outside_callers(snapshot, symbol, is_used=is_used)


def is_wired(snapshot: Snapshot, symbol: Symbol) -> bool:
    """Whether it handles or guards a wire."""
    symbol = _made_by(snapshot, symbol)
    return bool(_handled(snapshot, symbol) or links.guarded_by(snapshot, symbol))


def reaching(snapshot: Snapshot, reach: Reach, limit: int = _ROWS) -> Listing:
    """The wires whose handlers lead to a symbol, the nearest first."""
    rows = []
    for dependent in sorted(reach.everything(), key=lambda d: (not is_run(d), len(d.route))):
        chain = dependent, *dependent.route
        if chain[-1].use.wire and not chain[-1].use.is_call:
            continue  # a redirect to a handler does not run it
        steps = joined((Code(short_name(d.symbol, d.use.span.path)) for d in chain), " → ")
        way = "through " if is_run(dependent) else "possibly through ", steps
        rows += [entry(snapshot, wire, _own_end(wire, dependent), way) for wire in dependent.wires]
    return Listing("Routes, jobs and events that reach it", rows, limit)


def senders(snapshot: Snapshot, title: str, wires: list[Wire], limit: int = _ROWS) -> Listing:
    """What sends on some wires, the project's own code first."""
    told: set[Place] = set()
    ends = [(wire, end) for wire in dict.fromkeys(wires) for end in wire.having("sends")]
    rows = [
        row
        for wire, end in sorted(ends, key=lambda link: role_at(link[1]))
        if Place(end.path, end.line) not in told
        for row in end_rows(snapshot, wire, [end], told, Code(wire.name))
    ]
    return Listing(title, rows, limit)


def entry(snapshot: Snapshot, wire: Wire, handler: End, note: Phrase = "") -> Row:
    """A wire with the line that registers its handler."""
    span = links.span_of(handler.via[0] if handler.via else handler)
    declared = [end for end in wire.having("declares") if wire.kind == "route" or end.note]
    if declared:  # a route's registration, or a job's schedule
        span, note = links.span_of(declared[0]), note or declared[0].note
    label = Code(wire.name) if wire.kind == "route" else (f"the {wire.kind} ", Code(wire.name))
    return Row(quote(snapshot, span), label=label, note=note or handler.note)


def is_run(dependent: Dependent) -> bool:
    """False if the way passes a class, which may only register a callback, or may miss its end."""
    return not dependent.is_doubtful and all(
        d.use.confirmed and d.symbol and d.symbol.kind != "class" for d in dependent.route
    )


def _own_end(wire: Wire, handler: Dependent) -> End:
    """Of an event's several handlers, this one."""
    return min(wire.having("handles"), key=lambda end: end.symbol != handler.symbol)


def _made_by(snapshot: Snapshot, symbol: Symbol) -> Symbol:
    """The class of a constructor, since whatever uses that makes one. Else the symbol itself."""
    owner = snapshot.owner(symbol) if symbol.kind == "method" else None
    return owner if owner and symbol.name in (*CONSTRUCTORS, owner.name) else symbol


def _handled(snapshot: Snapshot, symbol: Symbol) -> list[links.Link]:
    """A class handles what its methods do."""
    inside = snapshot.members(symbol) if symbol.kind == "class" else []
    return [link for at in (symbol, *inside) for link in links.handled_by(snapshot, at)]
