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
    names,
    quote,
    short_name,
)
from outrider.base.printable import counted
from outrider.index.model import Symbol
from outrider.index.queries.dependents import Reach
from outrider.index.snapshot import Snapshot
from outrider.index.wiring import links
from outrider.index.wiring.model import End, Wire

_ROWS, _NAMES = 6, 4


def framework_calls(snapshot: Snapshot, symbol: Symbol, *, is_used: bool) -> list[Block]:
    """The wires that a symbol handles or guards. With none, any sign that it is called."""
    blocks: list[Block] = []
    if handled := _handled(snapshot, symbol):
        verb = "calls" if any(end.confirmed for _, end in handled) else "may call"
        rows = [entry(snapshot, wire, end) for wire, end in handled]
        blocks.append(Listing(f"A framework {verb} it for", rows, _ROWS))
    if guarded := [wire.name for wire in links.guarded_by(snapshot, symbol)]:
        routes = counted(len(set(guarded)), "route")
        blocks.append((f"A framework calls it before {routes}: ", names(guarded, _NAMES), "."))
    return blocks or unseen.outside_callers(snapshot, symbol, is_used=is_used)


def is_wired(snapshot: Snapshot, symbol: Symbol) -> bool:
    """Whether it handles or guards a wire."""
    return bool(_handled(snapshot, symbol) or links.guarded_by(snapshot, symbol))


def reaching(snapshot: Snapshot, reach: Reach) -> Listing:
    """The wires whose handlers lead to a symbol, the nearest first."""
    rows = []
    for dependent in sorted(reach.everything(), key=lambda d: len(d.route)):
        steps = (Code(short_name(d.symbol, d.use.span.path)) for d in (dependent, *dependent.route))
        way = "through ", joined(steps, " → ")
        rows += [entry(snapshot, wire, wire.ends[0], way) for wire in dependent.wires]
    return Listing("Routes, jobs and events that reach it", rows, _ROWS)


def entry(snapshot: Snapshot, wire: Wire, handler: End, note: Phrase = "") -> Row:
    """A wire with the line that registers its handler."""
    span = links.span_of(handler.via[0] if handler.via else handler)
    if wire.kind == "route":
        span = links.span_of(next(iter(wire.having("declares")), handler))
    label = "" if wire.kind == "route" else f"the {wire.kind} ", Code(wire.name)
    return Row(quote(snapshot, span), label=label, note=note or handler.note)


def _handled(snapshot: Snapshot, symbol: Symbol) -> list[links.Link]:
    """A class handles what its methods do."""
    inside = snapshot.members(symbol) if symbol.kind == "class" else []
    return [link for at in (symbol, *inside) for link in links.handled_by(snapshot, at)]
