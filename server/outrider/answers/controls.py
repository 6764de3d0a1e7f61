"""What pressing a button or a link does: from its label to the request and the route's handler."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial
from typing import TYPE_CHECKING

from outrider.answers import unseen, wire_report
from outrider.answers.answer import Block, Code, Listing, Pending, Phrase, Row, quote
from outrider.answers.intent import Press
from outrider.index.snapshot import CALLABLE, Snapshot
from outrider.index.wiring import links, queries
from outrider.index.wiring.model import Place

if TYPE_CHECKING:
    from outrider.index.wiring.labels import Control, Request

_CONTROLS, _REQUESTS, _OTHERS, _HANDLER_LINES = 3, 3, 5, 30
_GUESS = "These requests were picked for sharing words with the question, and not by a label."
_UNFOLLOWED = (
    "GraphQL, tRPC, XAML's commands, a form that a script submits and unknown clients "
    "are not followed."
)


def sections(snapshot: Snapshot, asked: Press) -> list[Pending]:
    """The way from the likeliest controls to their routes, then what the first runs.

    Requests that fit the question's words better are given as a guess.
    """
    meant, others, guesses = queries.ranked(snapshot, asked.controls, asked.words)
    # Controls that send the same requests are told once.
    firsts = {tuple(r.wire.name for r in at.requests): at for at in reversed(meant)}
    told = [at for at in meant if at in firsts.values()][:_CONTROLS]
    found = [Pending("wiring", f"“{at.text}”", partial(way, at)) for at in told]
    if asked.unfound:
        none = f"None was found that reads “{asked.unfound}”, though a label may come from data."
        found.append(Pending.of("wiring", "Controls", unseen.none(snapshot, none, only_code=False)))
    if ways := [_request(snapshot, at, set()) for at in guesses[:_REQUESTS]]:
        found.append(Pending.of("guess", "A guess", _GUESS, *ways))
    if others := [at for at in (*meant, *others) if at not in told]:
        listing = Listing("", [_other(snapshot, at) for at in others], _OTHERS)
        is_said = all(at.requests for at in others) or not all(at.requests for at in told)
        title = "Others with that label" if told else f"Labelled “{others[0].text}”"
        found.append(Pending.of("wiring", title, listing, "" if is_said else _UNFOLLOWED))
    if not told:
        return found
    handlers = [
        links.handler(snapshot, request.wire, end)
        for request in told[0].requests
        for end in request.wire.having("handles")
    ]
    around = (snapshot.enclosing(at.path, at.line) for at in told[0].handlers)
    handlers += [symbol for symbol in around if symbol and symbol.kind in CALLABLE]
    for handler in handlers[:1]:
        found += wire_report.handler_sections(handler, asked.words, _HANDLER_LINES)
    return found


def way(control: Control, snapshot: Snapshot) -> list[Block]:
    """Each line from the element to the handler of each route, and none twice."""
    told: set[Place] = set()
    rows = partial(_rows, snapshot, told)
    opening = rows("Shown", [control.element]) + rows("Labelled", [control.label])
    opening += rows("Translated", control.translated[:1])
    blocks: list[Block] = [_request(snapshot, sent, told) for sent in control.requests[:_REQUESTS]]
    if rest := [
        _row(snapshot, Code(at.wire.name), at.steps[-1]) for at in control.requests[_REQUESTS:]
    ]:
        blocks.append(Listing("It also sends", rest, _OTHERS))
    if not blocks:
        opening += rows("Handled", control.handlers)
        none = f"No request to a known route was found behind it. {_UNFOLLOWED}"
        blocks.append(unseen.none(snapshot, none))
    elif all(sent.is_far_read for sent in control.requests):
        blocks.append(f"That is only the nearest request that was found. {_UNFOLLOWED}")
    return [Listing("", opening, len(opening)), *blocks]


def _request(snapshot: Snapshot, sent: Request, told: set[Place]) -> Listing:
    rows, own = partial(_rows, snapshot, told), Place(sent.end.path, sent.end.line)
    steps = rows("", [at for at in sent.steps if at != own])
    if sent.end.role == "sends":
        steps += rows("Sent", [own])
        steps += rows("To the URL", links.spelling_line(snapshot, sent.wire, sent.end))
        steps += rows("By way of", sent.end.via)
    for label, role in (("Declared", "declares"), ("Handled", "handles")):
        steps += rows(label, (Place(e.path, e.line) for e in sent.wire.ends if e.role == role))
    title = "It sends " if sent.confirmed else "It may send ", Code(sent.wire.name)
    return Listing(title, steps, len(steps), is_numbered=True)


def _rows(snapshot: Snapshot, told: set[Place], label: Phrase, at: Iterable[Place]) -> list[Row]:
    new = [place for place in dict.fromkeys(at) if place not in told]
    told.update(new)
    return [_row(snapshot, label, place) for place in new]


def _other(snapshot: Snapshot, control: Control) -> Row:
    """One line for a control, with the request that it is likeliest to send."""
    note: Phrase = "no request was found"
    for sent in control.requests[:1]:
        note = "sends " if sent.confirmed else "may send ", Code(sent.wire.name)
    return _row(snapshot, "", control.element, note)


def _row(snapshot: Snapshot, label: Phrase, place: Place, note: Phrase = "") -> Row:
    symbol = None if label else snapshot.enclosing(place.path, place.line)
    return Row(quote(snapshot, links.span_of(place)), symbol, label, note)
