"""Tells apart the nameless functions that one function or file puts on schedules."""

from __future__ import annotations

import re

from outrider.index import facts
from outrider.index.wiring.declarations import written
from outrider.index.wiring.patterns import HOLE
from outrider.index.wiring.picks import Pick, argument, first, nothing
from outrider.index.wiring.terms import MODULE, Term
from outrider.index.wiring.texts import texts_of
from outrider.index.wiring.tracing import entry

_IDS = ("id", "name")
_LOGGING = re.compile(r"(?i)(?:^|\.)_?(?:log|logger|logging|console|debug)(?:\.|$)")


def told_apart(name: Pick, run: Pick, given: Pick = nothing) -> Pick:
    """Picks a job's `name`, unless that is only the function in which several are scheduled.

    Then the job is named by the id that it is `given` or that is written beside it, or else by
    what the closure that it is to `run` calls, or else by its line.
    """

    def pick(site: Term) -> list[Term]:
        usual = name(site)
        closures = [one for one in run(site) if not one.name and one.symbol == site.symbol]
        if not (closures and _siblings(site)):
            return usual
        ids = texts_of(first(given, argument(None, *_IDS), _ids_beside)(site))
        own = next((text for text in ids if text and HOLE not in text), "")
        own = own or _work(closures[0])
        return [site.literal(own or f"{text} at line {site.line}") for text in texts_of(usual)]

    return pick


def _siblings(site: Term) -> list[Term]:
    """The other calls of the same name in its function."""
    return [at for at in site.calls(site.name) if at.key != site.key and at.symbol == site.symbol]


def _ids_beside(site: Term) -> list[Term]:
    """Those of an object that is passed to a call, or that holds its result."""
    maps = (one for one in written(site.at(MODULE)) if isinstance(one.expr, facts.Items))
    holders = [one for one in maps if site.expr in getattr(one.expr, "values", ())]
    return [
        value for one in (*site.arguments, *holders) for key in _IDS for value in entry(one, key)
    ]


def _work(closure: Term) -> str:
    """The call that a closure makes, as it is written, if it makes no other but to log."""
    inside = (at for at in closure.calls_within() if next(at.around).key == closure.key)
    spelled = {".".join(one.name for one in (at.receiver, at) if one) for at in inside}
    own = [name for name in spelled if not _LOGGING.search(name)]
    return own[0] if len(own) == 1 else ""
