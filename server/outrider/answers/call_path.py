"""The chain of calls that leads from one symbol to another, and how any chain is listed."""

from __future__ import annotations

import heapq
import itertools
import time
from posixpath import commonpath, dirname

from outrider.answers.answer import Block, Code, Listing, Phrase, Row, gist, quote, short_name
from outrider.base.printable import counted
from outrider.index.model import Symbol
from outrider.index.queries.call_graph import (
    Route,
    doubtful_edges,
    edges_from,
    overriding_edges,
)
from outrider.index.snapshot import CALLABLE, Snapshot

MAX_STEPS, _HOP_LINES = 600, 12
# A certain call costs 1. A guess must save more than a hop to be preferred.
_GUESS, _LOOKING_WIDER, _PER_FOLDER = 2.5, 2.5, 0.75
_VERBS = {"called": "calls", "read": "reads the property", "passed": "passes on"}
_GUESSES = {
    "named": "the name fits, but the receiver's type is not known",
    "override": "it stands in for ",
    "stored": "it is stored from ",
    "supplied": "it is supplied from ",
    "passed": "what receives it may call it",
}


def find_route(
    snapshot: Snapshot, starts: list[Symbol], ends: list[Symbol], seconds: float
) -> tuple[Route, str]:
    """A short route with few guesses, or why none was found. A class stands for its methods."""
    goals, origins = _functions(snapshot, ends), _functions(snapshot, starts)
    goals = [goal for goal in goals if goal not in origins] or goals
    origins = [origin for origin in origins if origin not in goals] or origins
    # What a goal overrides is cheap to find from below, and costly from above.
    below = {base: goal for goal in goals for base in snapshot.bases(goal)}
    order, seen, steps = itertools.count(), set[Symbol](), 0
    queue: list[tuple[float, int, Symbol, Route, bool]] = [
        (0, next(order), origin, (), False) for origin in origins
    ]
    deadline = time.monotonic() + seconds
    while queue:
        rank, _, symbol, route, wider = heapq.heappop(queue)
        if route and symbol in goals:
            return route, ""
        if symbol in seen and not wider:
            continue
        if (steps := steps + 1) > MAX_STEPS or time.monotonic() > deadline:
            # A route that was seen is better than none, though a shorter one may exist.
            return next((r for _, _, s, r, _ in sorted(queue) if r and s in goals), ()), (
                f"The search stopped at its limit, after {counted(len(seen), 'function')}, so "
                "there may be one. Start nearer, or work back through the callers."
            )
        seen.add(symbol)
        if wider:
            onward = [(*route, edge) for edge in doubtful_edges(snapshot, symbol, goals)]
            others = overriding_edges(snapshot, route[-1], []) if route else []
            onward += [(*route[:-1], edge) for edge in others]
        else:
            edges = edges_from(snapshot, symbol)
            for edge in [edge for edge in edges if edge.target in below]:
                edges += overriding_edges(snapshot, edge, [below[edge.target]])
            onward = [(*route, edge) for edge in edges]
            heapq.heappush(queue, (rank + _LOOKING_WIDER, next(order), symbol, route, True))
        for longer in onward:
            cost = sum(_GUESS if edge.guessed else 1 for edge in longer)
            rank = cost + _remaining(snapshot, longer[-1].target, goals)
            heapq.heappush(queue, (rank, next(order), longer[-1].target, longer, False))
    return (), (
        f"All calls that the index can see were followed, in {counted(len(seen), 'function')}. It "
        "cannot see through a registry, reflection, a dependency or most receivers of unknown type."
    )


def hops(snapshot: Snapshot, route: Route) -> list[Block]:
    """Calls as numbered hops, each with its line, and with every guess marked."""
    rows = []
    for edge in route:
        verb = f" {_VERBS.get(edge.how, 'may call')} "
        caller, target = (Code(short_name(at, "")) for at in (edge.caller, edge.target))
        label: Phrase = caller, verb, target
        if edge.wire:
            sends = " may send " if edge.guessed else " sends "
            label = caller, sends, Code(edge.wire), " to ", target
        origin = quote(snapshot, edge.origin) if edge.origin else ""
        why = "the wire's name only partly fits" if edge.wire else _GUESSES.get(edge.how, "")
        guess: Phrase = ("a guess: ", why, origin) if edge.guessed else ""
        rows.append(Row(quote(snapshot, edge.span), edge.caller, label, guess))
    start = route[0].caller
    lead = "From ", Code(short_name(start, "")), " at ", quote(snapshot, start.span)
    return [lead, Listing("", rows, len(rows), is_numbered=True)]


def along(snapshot: Snapshot, route: Route) -> list[Block]:
    """Each function of a route, around the call that leads on."""
    stops = [(edge.caller, {edge.span.line: 1.0}) for edge in route] + [(route[-1].target, {})]
    return [gist(snapshot, symbol, _HOP_LINES, weights) for symbol, weights in stops]


def _functions(snapshot: Snapshot, symbols: list[Symbol]) -> list[Symbol]:
    found = []
    for at in symbols:
        inside = snapshot.outline(at.path) if at.kind == "module" else snapshot.members(at)
        found += [member for member in inside if member.kind in CALLABLE] or [at]
    return found


def _remaining(snapshot: Snapshot, symbol: Symbol, goals: list[Symbol]) -> float:
    """An estimate of the cost still to come: less where a goal is named, or lies near."""
    body = "\n".join(snapshot.read(symbol.path).lines[symbol.first_line : symbol.last_line])
    if symbol in goals or any(goal.name in body for goal in goals):
        return symbol not in goals
    here, folders = f"/{dirname(symbol.path)}", {f"/{dirname(goal.path)}" for goal in goals}
    below = (there.removeprefix(commonpath([here, there])).strip("/") for there in folders)
    return 2 + _PER_FOLDER * min(rest.count("/") + bool(rest) for rest in below)
