"""What pressing a button or a link does: from its label to the request and the route's handler."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from outrider.answers import wire_report
from outrider.answers.answer import Block, Code, Listing, Pending, Phrase, Row, quote
from outrider.answers.ends import naming
from outrider.answers.intent import Press
from outrider.index.search.fulltext import stem
from outrider.index.search.query import words
from outrider.index.snapshot import CALLABLE, Snapshot
from outrider.index.wiring import links
from outrider.index.wiring.model import Place

if TYPE_CHECKING:
    from outrider.index.wiring.labels import Control, Request

_CONTROLS, _REQUESTS, _OTHERS, _HANDLER_LINES = 3, 3, 5, 30
_NEAR = 3
"""A GET that is more steps away may only fetch what the real request needs."""
_UNFOLLOWED = (
    "GraphQL, tRPC, XAML's commands, a form that a script submits and unknown clients "
    "are not followed."
)


def sections(snapshot: Snapshot, asked: Press) -> list[Pending]:
    """The way from each of the likeliest controls to its routes, then what the first runs."""
    wanted = set(map(stem, words(" ".join(asked.words))))
    controls = sorted(
        (replace(at, requests=tuple(sorted(at.requests, key=_rank))) for at in asked.controls),
        key=lambda at: (
            not at.requests,
            not any(request.confirmed for request in at.requests),
            -len(wanted & set(map(stem, words(at.element.path)))),
        ),
    )
    # Controls that send the same requests are told once, and one that sends none only if alone.
    sending = [at for at in controls if at.requests] or controls
    firsts = {tuple(r.wire.name for r in at.requests): at for at in reversed(sending)}
    told = [at for at in controls if any(at is first for first in firsts.values())][:_CONTROLS]
    found = [Pending("wiring", f"“{at.text}”", partial(way, at)) for at in told]
    if others := [at for at in controls if at not in told]:
        listing = Listing("", [_other(snapshot, at) for at in others], _OTHERS)
        doubt = "" if all(at.requests for at in others) or not told[0].requests else _UNFOLLOWED
        found.append(Pending.of("wiring", "Others with that label", listing, doubt))
    first = told[0]
    handlers = [
        links.handler(snapshot, request.wire, end)
        for request in first.requests
        for end in request.wire.having("handles")
    ]
    around = (snapshot.enclosing(at.path, at.line) for at in first.handlers)
    handlers += [symbol for symbol in around if symbol and symbol.kind in CALLABLE]
    for handler in handlers[:1]:
        found += wire_report.handler_sections(handler, asked.words, _HANDLER_LINES)
    return found


def way(control: Control, snapshot: Snapshot) -> list[Block]:
    """Each line from the element to the handler of each route, and none twice."""
    told: set[Place] = set()

    def rows(label: Phrase, places: Iterable[Place]) -> list[Row]:
        new = [at for at in dict.fromkeys(places) if at not in told]
        told.update(new)
        return [_row(snapshot, label, at) for at in new]

    def request(sent: Request) -> Listing:
        own = Place(sent.end.path, sent.end.line)
        steps = rows("", [at for at in sent.steps if at != own]) + rows("Sent", [own])
        steps += rows("To the URL", naming(snapshot, sent.wire, sent.end))
        steps += rows("By way of", sent.end.via)
        for label, role in (("Declared", "declares"), ("Handled", "handles")):
            steps += rows(label, (Place(e.path, e.line) for e in sent.wire.ends if e.role == role))
        title = "It sends " if sent.confirmed else "It may send ", Code(sent.wire.name)
        return Listing(title, steps, len(steps), is_numbered=True)

    opening = rows("Shown", [control.element]) + rows("Labelled", [control.label])
    opening += rows("Translated", control.translated[:1])
    blocks: list[Block] = [request(sent) for sent in control.requests[:_REQUESTS]]
    if rest := [
        _row(snapshot, Code(at.wire.name), at.steps[-1]) for at in control.requests[_REQUESTS:]
    ]:
        blocks.append(Listing("It also sends", rest, _OTHERS))
    if not blocks:
        opening += rows("Handled", control.handlers)
        blocks.append(f"No request to a known route was found behind it. {_UNFOLLOWED}")
    elif all(at.wire.name.startswith("GET ") and at.steps[_NEAR:] for at in control.requests):
        blocks.append(f"That is only the nearest request that was found. {_UNFOLLOWED}")
    return [Listing("", opening, len(opening)), *blocks]


def _other(snapshot: Snapshot, control: Control) -> Row:
    """One line for a control, with the request that it is likeliest to send."""
    note: Phrase = "no request was found"
    for sent in control.requests[:1]:
        note = "sends " if sent.confirmed else "may send ", Code(sent.wire.name)
    return _row(snapshot, "", control.element, note)


def _rank(request: Request) -> tuple[bool, bool]:
    """Sure requests first. Of those, one that changes something is likelier the point."""
    return not request.confirmed, request.wire.name.startswith("GET ")


def _row(snapshot: Snapshot, label: Phrase, place: Place, note: Phrase = "") -> Row:
    symbol = None if label else snapshot.enclosing(place.path, place.line)
    return Row(quote(snapshot, links.span_of(place)), symbol, label, note)
