"""Tells what a handler goes on to do: its code, its calls, and what those write and send."""

from __future__ import annotations

import math
from collections.abc import Sequence

from outrider.answers.answer import (
    Block,
    Code,
    Excerpt,
    Listing,
    Phrase,
    Row,
    joined,
    quote,
    short_name,
)
from outrider.index.model import Symbol
from outrider.index.queries import excerpts
from outrider.index.queries.call_graph import Edge
from outrider.index.queries.onward import MAX_FUNCTIONS, Effect, Onward, follow
from outrider.index.search.query import stems
from outrider.index.snapshot import CALLABLE, CONSTRUCTORS, Snapshot
from outrider.index.wiring import links

_CALLS, _EFFECTS = 8, 8
_HOPS, _HOP_LINES, _THIN = 3, 22, 18
_WORTH_A_HOP = 5
"""The least worth of a call whose code is shown: that of some 30 lines behind it."""
_VERBS = {"writes": "Writes", "sends": "Sends", "reads": "Reads"}


def code(snapshot: Snapshot, found: Onward, room: int) -> Excerpt:
    """The start's code. Of a long one, the lines that lead to most."""
    symbol, text = found.start, snapshot.read(found.start.path)
    if symbol.last_line - symbol.first_line <= room * 5 // 4 or not found.edges:
        return Excerpt(text, symbol, excerpts.gist(text, symbol, room * 5 // 4), symbol.span.line)
    worth = {edge.span.line: found.worth(edge) for edge in sorted(found.edges, key=found.worth)}
    worth |= {effect.end.line: math.inf for effect in found.effects if not effect.route}
    lines = set(excerpts.opening(text, symbol))
    best = sorted(worth, key=lambda line: -worth[line])[: room // 2]
    lines.update(best)
    # Around a call stands what decides whether it is made, and what is done with its result.
    near = (n for far in range(1, room) for line in best for n in (line - far, line + far))
    lines.update(n for n in near if len(lines) < room and symbol.covers(n))
    return Excerpt(text, symbol, sorted(lines), symbol.span.line)


def hops(snapshot: Snapshot, found: Onward, asked: Sequence[str] = ()) -> list[Block]:
    """The code of the few functions to which the start leaves most of its work, or those do.

    One counts for more if its name has a word of `asked`, or if the start calls it and is short or
    in the same file.
    """
    start, wanted = found.start, stems(" ".join(asked))

    def worth(edge: Edge) -> float:
        callee, caller = edge.target, edge.caller
        is_asked = wanted & stems(callee.name) - stems(caller.name)
        is_helper = caller == start and callee.path == start.path
        is_thin = caller == start and start.last_line - start.first_line < _THIN
        return found.worth(edge) + 3 * bool(is_asked) + 4 * (is_helper or is_thin) - edge.guessed

    edges = [route[-1] for route in found.routes.values() if route]
    edges = [at for at in edges if at.target.kind in CALLABLE and not _lies_in(at.target, start)]
    shown = [start]
    for _ in range(_HOPS):
        following = (at for at in edges if at.caller in shown and at.target not in shown)
        if (best := max(following, key=worth, default=None)) and worth(best) >= _WORTH_A_HOP:
            shown.append(best.target)
    return [code(snapshot, follow(snapshot, callee), _HOP_LINES) for callee in shown[1:]]


def calls(snapshot: Snapshot, found: Onward) -> Listing:
    """The declarations of what the start calls, those that do most first."""
    edges = {edge.target: edge for edge in reversed(found.edges)}
    rows = [
        Row(quote(snapshot, edge.target.span), edge.target, note=_how(edge))
        for edge in sorted(edges.values(), key=lambda edge: (-found.worth(edge), edge.span))
        if not _lies_in(edge.target, found.start)
    ]
    return Listing("It calls", rows, _CALLS)


def effects(snapshot: Snapshot, found: Onward, asked: Sequence[str] = ()) -> list[Block]:
    """What is written and sent on the way, then what is read. What `asked` names comes first."""
    wanted = stems(" ".join(asked))

    def rank(effect: Effect) -> tuple[object, ...]:
        is_asked = effect.wire.kind != "route" and wanted >= stems(effect.wire.name)
        return effect.end.role == "reads", not is_asked, not effect.end.confirmed, len(effect.route)

    firsts: dict[tuple[str, str, str], Effect] = {}
    for effect in sorted(found.effects, key=rank):
        firsts.setdefault((effect.wire.kind, effect.wire.name, effect.end.role), effect)
    rows = [row for effect in firsts.values() for row in _rows(snapshot, effect)]
    limit = f"Calls were followed through the nearest {MAX_FUNCTIONS} functions"
    return [Listing("On the way", rows, _EFFECTS), f"{limit}, so there may be more." * found.is_cut]


def _lies_in(inner: Symbol, outer: Symbol) -> bool:
    return inner.path == outer.path and outer.covers(inner.span.line)


def _how(edge: Edge) -> Phrase:
    if edge.wire:
        return "may handle " if edge.guessed else "handles ", Code(edge.wire)
    return "a guess" if edge.guessed and edge.target.name not in CONSTRUCTORS else ""


def _rows(snapshot: Snapshot, effect: Effect) -> list[Row]:
    """An effect's line, then the handlers of what it sends."""
    wire, end = effect.wire, effect.end
    kind = "" if wire.kind == "route" else f"the {wire.kind} "
    steps = [Code(short_name(edge.target, "")) for edge in effect.route]
    is_sure = end.confirmed and not any(edge.guessed for edge in effect.route)
    way = ("through ", joined(steps, " → ")) if steps else ""
    note = joined(filter(None, ("" if is_sure else "possibly", way)), " ")
    label = f"{_VERBS[end.role]} {kind}", Code(wire.name)
    rows = [Row(quote(snapshot, links.span_of(end)), label=label, note=note)]
    handlers = wire.having("handles") if end.role == "sends" and effect.route else []
    return rows + [
        Row(quote(snapshot, links.span_of(at)), label=(Code(wire.name), " is handled"))
        for at in handlers[:1]
    ]
