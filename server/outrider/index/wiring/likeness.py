"""How well requests fit a description, such as "the bin beside an account", that gives no label."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import takewhile
from typing import NamedTuple

from outrider.index.queries.symbols import role
from outrider.index.search.fulltext import stem
from outrider.index.search.query import stems, words
from outrider.index.snapshot import Snapshot
from outrider.index.wiring import queries
from outrider.index.wiring.actions import MAX_ROUTES, Request
from outrider.index.wiring.labels import Control
from outrider.index.wiring.markup import is_page, is_script
from outrider.index.wiring.model import SCREEN, SCREEN_NOTE, End, Wire

_READ, _BEFORE, _AFTER = 60, 3, 6
_SAME = {
    "delete": "delete remove destroy trash bin revoke",
    "post": "post add create store new",
    "put": "put patch update edit save rename change",
    "sort": "sort order reorder drag move position",
    "reset": "reset regenerate rotate",
}
"""Words that stand for each other less surely than for themselves."""
_KIN = {stem(word): key for key, alike in _SAME.items() for word in alike.split()}
_PLACE, _KINDRED, _NEARBY = 0.7, 0.6, 0.4
"""What a word counts for if it is not in the name of the route, its handler or its sender."""
_UNASKED = 0.04
"""What a route loses for each of its words that the description lacks."""
_UNSENT, _READS, _SHOWS = 0.8, 0.8, 0.65
"""What is left of a score if no sender is known, if it is a GET, and if it only leads to a page."""
_BY_SURENESS = 0.5, 0.8, 1
_RIVAL, _PEER, _FAR_BETTER = 0.6, 0.85, 1.3
"""Shares of the best score: of a guess or a control that is given too, and of a guess that wins."""


class Ranking(NamedTuple):
    """What a description may mean, each list with the likeliest first."""

    meant: list[Control]
    """The controls that fit about as well as the best. None, if a guess fits far better."""
    others: list[Control]
    guesses: list[Request]
    """The requests that fit better than any of the controls."""


def ranked(snapshot: Snapshot, controls: Sequence[Control], said: Sequence[str]) -> Ranking:
    """Ranks the controls that have a label, and all requests, by the words of a description."""
    likeness = _Likeness(snapshot, [*said, *(at.text for at in controls)])
    scored = sorted(map(likeness.of_control, controls), key=lambda at: -at[0])
    every = [at for _, at in scored]
    scored = [at for at in scored if _is_in_a_named_file(at[1], said)] or scored
    top, sureness = (scored[0][0], scored[0][1].sureness) if scored else (0, 0)
    sent = {one.wire.name: one.end.note for _, first in scored[:1] for one in first.requests}
    fitting = list(takewhile(lambda at: at[1].wire.name not in sent, likeness.best()))
    best = fitting[0][0] if fitting else 0
    # A link may only open the form that is meant, so a guess need not fit clearly better.
    bar = top * bool(sent) / (1 if "link" in sent.values() else _PEER)
    peers = (at for score, at in scored if score >= top * _PEER and at.sureness >= sureness)
    meant = [] if sent and best > top * _FAR_BETTER else list(peers)
    others = [at for at in every if at not in meant]
    return Ranking(meant, others, [at for score, at in fitting if score > max(bar, best * _RIVAL)])


class _Likeness:
    """Scores requests by the words that they share with a description. Rare words count most."""

    def __init__(self, snapshot: Snapshot, said: Iterable[str]) -> None:
        self._snapshot = snapshot
        every = queries.wiring(snapshot, "route").wires
        self._routes = [wire for wire in every if not wire.name.startswith(SCREEN)]
        held = Counter(word for wire in self._routes for word in _own(wire))
        self._weights = {
            word: math.log(2 + len(self._routes) / (3 + held[word]))
            for word in stems(" ".join(said))
        }

    def best(self) -> list[tuple[float, Request]]:
        """For each route that fits, the request that fits most, and the best of those first.

        A route with no known sender in a browser has its own first end in place of one.
        """
        sent = [(wire, _sent_by_a_browser(wire)) for wire in self._routes]
        reached = Counter((end.path, end.line) for _, ends in sent for end in ends)
        every = [
            Request(wire, end, (), confirmed=False)
            for wire, ends in sent
            for end in [at for at in ends if reached[at.path, at.line] <= MAX_ROUTES]
            or wire.ends[:1]
        ]
        every.sort(key=lambda one: -self._score(one, "", "", ""))
        scored = sorted(((self.of(one), one) for one in every[:_READ]), key=lambda at: -at[0])
        firsts: dict[End, tuple[float, Request]] = {}
        for score, one in scored:
            if score and not self._weights.keys().isdisjoint(_own(one.wire)):
                firsts.setdefault((one.wire.having("handles") or one.wire.ends)[0], (score, one))
        return list(firsts.values())

    def of(self, request: Request, label: str = "", path: str = "") -> float:
        """A request's score, with the label and the file of its control if those are known."""
        end = request.end
        lines = self._snapshot.read(end.path).lines if end.role == "sends" else []
        near = " ".join(lines[max(end.line - 1 - _BEFORE, 0) : end.line + _AFTER])
        return self._score(request, label, path, near[:2000])

    def of_control(self, control: Control) -> tuple[float, Control]:
        """A control's score, and the control with the request that fits best first."""
        label, path = control.text, control.element.path
        scores = {one: self.of(one, label, path) for one in control.requests}
        requests = sorted(scores, key=lambda one: (not one.confirmed, -scores[one]))
        own = sum(self._weights.get(word, 0) for word in stems(label) | stems(path)) * _PLACE
        score = max(scores.values(), default=own) * _BY_SURENESS[control.sureness]
        return score, replace(control, requests=tuple(requests))

    def _score(self, request: Request, label: str, path: str, near: str) -> float:
        wire, end = request.wire, request.end
        is_sent, own = end.role == "sends", _own(wire)
        sender = end.symbol.qualified if is_sent and end.symbol else ""
        named = own | stems(sender) | stems(label)
        paths = (path, end.path, *(at.path for at in wire.having("handles")))
        placed = {word for one in paths for word in stems(" ".join(one.split("/")[-3:]))}
        kin = {_KIN[word] for word in named if word in _KIN}

        def share(word: str) -> float:
            tiers = (1, word in named), (_PLACE, word in placed), (_KINDRED, _KIN.get(word) in kin)
            return next((worth for worth, holds in tiers if holds), _NEARBY * (word in around))

        around = stems(near)
        score = sum(weight * share(word) for word, weight in self._weights.items())
        score /= 1 + _UNASKED * len(own - self._weights.keys())
        if end.note in ("link", "named") or wire.ends[0].note == SCREEN_NOTE:
            score *= _READS if label else _SHOWS
        elif wire.name.startswith("GET "):
            score *= _READS
        return score * (1 if is_sent else _UNSENT)


def _is_in_a_named_file(control: Control, said: Sequence[str]) -> bool:
    """Whether a description spells the name of a control's file, and that is no plain word."""
    name = control.element.path.rpartition("/")[2]
    return any(words(at)[1:] and at in (name, name.partition(".")[0]) for at in said)


def _sent_by_a_browser(wire: Wire) -> list[End]:
    sent = (end for end in wire.having("sends") if is_script(end.path) or is_page(end.path))
    return [end for end in sent if not any(role(end.path))]


def _own(wire: Wire) -> frozenset[str]:
    """The words of a route's method, fixed text and names, and of its handlers' names."""
    pieces = wire.address.pattern if wire.address else ()
    fixed = (piece.text for piece in pieces if piece.kind == "text")
    handlers = (end.symbol.qualified for end in wire.having("handles") if end.symbol)
    return stems(" ".join((wire.name.partition(" ")[0], *fixed, *wire.aliases, *handlers)))
