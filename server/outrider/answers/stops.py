"""The two ends of a call path. Each is a symbol, a wire or a label on the screen."""

from __future__ import annotations

from contextlib import suppress

from outrider.answers import controls, target, wire_names, wire_question
from outrider.answers.answer import Block, Code, Listing, Row, quote
from outrider.answers.ends import doubt
from outrider.answers.intent import Follow, Press
from outrider.base.errors import OutriderError
from outrider.index.model import Symbol
from outrider.index.snapshot import Snapshot
from outrider.index.wiring import links
from outrider.index.wiring.model import End, Wire

_VERBS = {"handles": " handles ", "writes": " writes ", "reads": " reads "}
Stop = dict[Symbol, list[Block]]
"""The symbols that an end may be, each with what joins it to the wire or label that was named."""


def stop(snapshot: Snapshot, name: str) -> Stop:
    """What a name means at an end of a path. Raises as `target.candidates` does if nothing.

    A table stands for the functions that write it, and any other wire for its handlers.
    """
    try:
        symbols = target.candidates(snapshot, name)
    except OutriderError:
        with suppress(target.UnknownSymbol):
            if found := _wired(snapshot, name):
                return found
        raise
    wires = [wire for symbol in symbols for wire in wire_names.standing_for(snapshot, symbol)]
    if all(symbol.kind in ("field", "variable", "module") for symbol in symbols):
        wires += wire_names.called(snapshot, name)
    return {symbol: [] for symbol in symbols} | _of_wires(snapshot, wires)


def _wired(snapshot: Snapshot, name: str) -> Stop:
    asked = wire_question.by_target(snapshot, name, in_part=False)
    if isinstance(asked, Press):
        return {
            links.handler(snapshot, request.wire, end): controls.way(control, snapshot)
            for control in reversed(asked.controls)
            for request in control.requests
            for end in request.wire.having("handles")
        }
    return _of_wires(snapshot, list(asked.wires) if isinstance(asked, Follow) else [])


def _of_wires(snapshot: Snapshot, wires: list[Wire]) -> Stop:
    told = Stop()
    for wire in wires:
        for end in wire.having("handles", "writes") or wire.having("reads"):
            if symbol := _holder(snapshot, wire, end):
                label = Code(symbol.qualified), _VERBS[end.role], Code(wire.name)
                row = Row(quote(snapshot, links.span_of(end)), label=label, note=doubt(end))
                told.setdefault(symbol, [Listing("", [row], 1)])
    return told


def _holder(snapshot: Snapshot, wire: Wire, end: End) -> Symbol | None:
    if end.role == "handles":
        return links.handler(snapshot, wire, end)
    return links.unnamed_handler_at(snapshot, links.span_of(end)) or end.symbol
