"""The two ends of a call path. Each is a symbol, a wire or a label on the screen."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, field

from outrider.answers import controls, target, wire_names, wire_question
from outrider.answers.answer import Block, Code, Listing, Row, quote
from outrider.answers.intent import Follow, Press
from outrider.base.errors import OutriderError
from outrider.index.model import Symbol
from outrider.index.snapshot import Snapshot
from outrider.index.wiring import links
from outrider.index.wiring.model import End, Wire

_VERBS = {"handles": " handles ", "writes": " writes ", "reads": " reads "}


@dataclass(frozen=True)
class Stop:
    symbols: list[Symbol]
    told: dict[Symbol, list[Block]] = field(default_factory=dict)
    """What joins each symbol to the wire or the label that was named."""


def stop(snapshot: Snapshot, name: str) -> Stop:
    """What a name means at an end of a path. Raises as `target.candidates` does if nothing.

    A table stands for the functions that write it, and any other wire for its handlers.
    """
    try:
        symbols = target.candidates(snapshot, name)
    except OutriderError:
        with suppress(target.UnknownSymbol):
            if (found := _wired(snapshot, name)).symbols:
                return found
        raise
    wires = [wire for symbol in symbols for wire in wire_names.standing_for(snapshot, symbol)]
    if all(symbol.kind in ("field", "variable", "module") for symbol in symbols):
        wires += wire_names.called(snapshot, name)
    found = _of_wires(snapshot, wires)
    return Stop([*symbols, *found.symbols], found.told)


def _wired(snapshot: Snapshot, name: str) -> Stop:
    asked = wire_question.by_target(snapshot, name, in_part=False)
    if isinstance(asked, Press):
        told = {
            links.handler(snapshot, request.wire, end): controls.way(control, snapshot)
            for control in reversed(asked.controls)
            for request in control.requests
            for end in request.wire.having("handles")
        }
        return Stop(list(told), told)
    return _of_wires(snapshot, list(asked.wires) if isinstance(asked, Follow) else [])


def _of_wires(snapshot: Snapshot, wires: list[Wire]) -> Stop:
    told: dict[Symbol, list[Block]] = {}
    for wire in wires:
        for end in wire.having("handles", "writes") or wire.having("reads"):
            if symbol := _holder(snapshot, wire, end):
                label = Code(symbol.qualified), _VERBS[end.role], Code(wire.name)
                span, note = links.span_of(end), "" if end.confirmed else "possibly"
                row = Row(quote(snapshot, span), label=label, note=note)
                told.setdefault(symbol, [Listing("", [row], 1)])
    return Stop(list(told), told)


def _holder(snapshot: Snapshot, wire: Wire, end: End) -> Symbol | None:
    if end.role == "handles":
        return links.handler(snapshot, wire, end)
    return links.unnamed_handler_at(snapshot, links.span_of(end)) or end.symbol
