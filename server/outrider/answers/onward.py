"""What a handler goes on to do: the functions that it calls, and the wires that those use."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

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
from outrider.index.queries.call_graph import (
    Edge,
    Route,
    edges_from,
    is_abstract,
    is_everywhere,
    overriding_edges,
)
from outrider.index.search.query import stems
from outrider.index.snapshot import CALLABLE, CONSTRUCTORS, Snapshot
from outrider.index.wiring import links
from outrider.index.wiring.model import End, Wire

_FUNCTIONS, _DEPTH, _OVERRIDES = 60, 6, 3
_CALLS, _EFFECTS, _TINY = 8, 8, 3
_HOPS, _HOP_LINES, _THIN = 3, 22, 18
_WORTH_A_HOP = 5
"""The least worth of a call whose code is shown: that of some 30 lines behind it."""
_VERBS = {"writes": "Writes", "sends": "Sends", "reads": "Reads"}


@dataclass(frozen=True)
class Effect:
    """A table that is read or written, or a request, event or job that is sent."""

    wire: Wire
    end: End
    route: Route
    """The calls from the handler to the function that it is in."""


@dataclass
class Onward:
    start: Symbol
    edges: list[Edge] = field(default_factory=list)
    """Every call that the start makes itself."""
    routes: dict[Symbol, Route] = field(default_factory=dict)
    """A shortest way to each function that was reached."""
    effects: list[Effect] = field(default_factory=list)
    is_cut: bool = False

    def worth(self, edge: Edge) -> float:
        """How much of the work lies behind a call."""
        ways = {at: [step.target for step in route] for at, route in self.routes.items()}
        behind = [at for at in ways if edge.target in ways[at]]
        done = [e for e in self.effects if any(step.target == edge.target for step in e.route)]
        size = sum(at.last_line - at.first_line + 1 for at in behind or [edge.target])
        changes = any(effect.end.role != "reads" for effect in done)
        return math.log2(size) + 2 * bool(done) + 6 * (changes or bool(edge.wire))


def follow(snapshot: Snapshot, start: Symbol) -> Onward:
    """Follows a function's calls, nearest first, within a fixed amount of work."""
    found = Onward(start, calls_from(snapshot, start), {start: ()})
    waiting = deque([start])
    for _ in range(_FUNCTIONS):
        if not waiting:
            break
        route = found.routes[symbol := waiting.popleft()]
        for edge in calls_from(snapshot, symbol) if route else found.edges:
            is_wanted = edge.how != "named" or not route or edge.wire
            if is_wanted and edge.target not in found.routes:
                found.routes[edge.target] = (*route, edge)
                is_worth_a_step = edge.target.last_line - edge.target.first_line >= _TINY
                found.is_cut |= len(route) >= _DEPTH
                if len(route) < _DEPTH and (is_worth_a_step or len(route) < 2):
                    waiting.append(edge.target)
    found.is_cut |= bool(waiting)
    found.effects = [
        Effect(wire, end, route)
        for symbol, route in found.routes.items()
        for wire, end in links.used_in(snapshot, symbol)
    ]
    return found


def calls_from(snapshot: Snapshot, caller: Symbol, sought: Collection[Symbol] = ()) -> list[Edge]:
    """A function's calls. One of an abstract method leads to its overrides, if they are few.

    If they are many, the call stays, and also leads to those that are `sought`.
    """
    edges = []
    for edge in edges_from(snapshot, caller):
        method, is_open = edge.target, is_abstract(snapshot, edge.target)
        is_quick = is_open and not is_everywhere(snapshot, method)
        below = overriding_edges(snapshot, edge, []) if is_quick else []
        if not 0 < len(below) <= _OVERRIDES:
            named = (at for at in sought if is_open and at.name == method.name)
            hits = [at for at in named if method in snapshot.bases(at)]
            below = [edge, *(overriding_edges(snapshot, edge, hits) if hits else [])]
        edges += below
    return edges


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
    limit = f"Calls were followed through the nearest {_FUNCTIONS} functions, so there may be more."
    return [Listing("On the way", rows, _EFFECTS), limit * found.is_cut]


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
