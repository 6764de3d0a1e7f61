"""Tells a chain of calls as numbered hops, with the code along it."""

from __future__ import annotations

from outrider.answers.answer import Block, Code, Listing, Phrase, Row, gist, quote, short_name
from outrider.base.printable import counted
from outrider.index.queries.call_graph import Route
from outrider.index.queries.call_path import PathSearch
from outrider.index.snapshot import Snapshot

_HOP_LINES = 12
_VERBS = {"called": "calls", "read": "reads the property", "passed": "passes on"}
_GUESSES = {
    "named": "the name fits, but the receiver's type is not known",
    "override": "it stands in for ",
    "stored": "it is stored from ",
    "supplied": "it is supplied from ",
    "passed": "what receives it may call it",
}


def shortfall(search: PathSearch) -> str:
    """Why a search that found no path may have missed one."""
    functions = counted(search.functions, "function")
    if search.is_cut:
        return (
            f"The search stopped at its limit, after {functions}, so there may be one. Start "
            "nearer, or work back through the callers."
        )
    return (
        f"All calls that the index can see were followed, in {functions}. It cannot see through "
        "a registry, a framework's callbacks, reflection, a dependency or most receivers of "
        "unknown type."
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
