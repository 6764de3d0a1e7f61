"""Symfony's event dispatcher, Messenger and scheduler."""

from __future__ import annotations

import re
from collections.abc import Iterator

from outrider.index.wiring import picks
from outrider.index.wiring.mentions import declared, end_at, modules_with
from outrider.index.wiring.messages import (
    as_written,
    holder,
    method,
    qualified,
    scheduled,
    taken_types,
)
from outrider.index.wiring.model import Found
from outrider.index.wiring.patterns import HOLE
from outrider.index.wiring.picks import argument, first, then
from outrider.index.wiring.rows import PHP, Calls, Finder, Framework, Wired
from outrider.index.wiring.terms import Reading, Term
from outrider.index.wiring.texts import texts_of
from outrider.index.wiring.tracing import entries, results


def _event(term: Term) -> list[Term]:
    """A name as text, a library's constant such as `KernelEvents::REQUEST`, or a class."""
    if texts := [text for text in texts_of([term]) if HOLE not in text]:
        return list(map(term.literal, texts))
    if term.receiver and term.name.isupper():
        return [term.literal(f"{term.receiver.name}::{term.name}")]
    return picks.class_name(picks.itself)(term)


def _subscribers(reading: Reading) -> Iterator[Found]:
    for module in modules_with(reading, PHP, "getSubscribedEvents"):
        for listing in (one for one in declared(module) if one.name == "getSubscribedEvents"):
            for event, given in (pair for value in results(listing) for pair in entries(value)):
                for one in then(holder, method(*texts_of([given])))(listing):
                    end = end_at("handles", one, via=[listing])
                    yield from (Found("event", name, end) for name in texts_of(_event(event)))


def _handled(site: Term) -> list[Term]:
    """The first argument of `AsMessageHandler` is a bus."""
    pick = argument(0, "event") if site.name == "AsEventListener" else argument(2, "handles")
    return pick(site)


def _marked(site: Term) -> list[Term]:
    """On a class, the method is the one given, or `onOrderSent` for `order.sent`, or `__invoke`."""
    words = (re.split(r"[\W_]", event) for event in texts_of(_handled(site)))
    implied = ("on" + "".join(word[:1].upper() + word[1:] for word in some) for some in words)
    named = method(*texts_of(argument(None, "method")(site)), *implied, "__invoke")
    return picks.decorated_function(site) or then(picks.decorated_class, named)(site)


SYMFONY = Framework(
    "Symfony",
    PHP,
    tuple(
        f"Symfony\\{name}"
        for name in (
            "Component\\EventDispatcher",
            "Contracts\\EventDispatcher",
            "Component\\Messenger",
            "Component\\Scheduler",
        )
    ),
    (
        Finder("event", _subscribers),
        Wired(
            Calls("AsEventListener AsMessageHandler"),
            "event",
            "handles",
            first(then(_handled, _event), then(_marked, taken_types)),
            place=_marked,
        ),
        Wired(
            Calls("dispatch"),
            "event",
            "sends",
            first(then(argument(1), _event), then(argument(0), _event)),
        ),
        *scheduled(Calls("AsCronTask AsPeriodicTask"), qualified(_marked), as_written, _marked),
    ),
)
