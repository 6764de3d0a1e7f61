"""Which of the middleware above a route covers it, and what each guard is called."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from outrider.index.wiring import patterns
from outrider.index.wiring.model import Guard
from outrider.index.wiring.patterns import CLOSE, OPEN, SLASH, Pattern, Piece
from outrider.index.wiring.rows import Middleware
from outrider.index.wiring.syntaxes import Syntax
from outrider.index.wiring.terms import Term
from outrider.index.wiring.texts import texts_of
from outrider.index.wiring.tracing import functions, items, trace

_ALL_BELOW = OPEN, SLASH, Piece("rest"), CLOSE
_VAGUE = re.compile(r"(?i)new(_\w+)?|default|handler?|middleware|wrap")


class Layer(NamedTuple):
    """The guards that one site attaches, with the limits that it sets."""

    guards: tuple[Guard, ...]
    paths: Sequence[Pattern] = ()
    only: Sequence[str] = ()
    skips: Sequence[str] = ()
    removes: bool = False
    since: Term | None = None
    """If set, it covers only the routes that are added after this call."""


def layer(site: Term, terms: Iterable[Term]) -> Layer:
    """Guards that cover every route below their site."""
    return Layer(tuple(_guard(site, item) for term in terms for item in items(term)))


def layer_of(
    row: Middleware, site: Term, guards: Iterable[Term], base: Pattern, syntax: Syntax
) -> Layer:
    """The guards of a `Middleware` row, on a router whose path is `base`."""
    paths = []
    for path in texts_of(row.path(site)):
        below = _ALL_BELOW if path.endswith("*") or not row.needs_star else ()
        paths.append(patterns.joined([base, (SLASH,), syntax(path.rstrip("/*")), below]))
    only, skips = texts_of(row.only(site)), texts_of(row.skips(site))
    return Layer(layer(site, guards).guards, paths, only, skips, row.removes)


def covering(layers: Iterable[Layer], pattern: Pattern, handler: str) -> tuple[Guard, ...]:
    """The guards that a request passes on its way to the handler of this name."""
    found: list[Guard] = []
    path = patterns.path_of(re.sub("[()]", "", patterns.spelled(pattern)))
    for guards, paths, only, skips, removes, _ in layers:
        is_below = not paths or any(patterns.fit(one, path) is not None for one in paths)
        if is_below and handler not in skips and (handler in only or not only):
            removed = {guard.name for guard in guards}
            found = [at for at in found if at.name not in removed] if removes else [*found, *guards]
    return tuple(dict.fromkeys(found))


def _guard(site: Term, given: Term) -> Guard:
    values = trace(given, lambda at: bool(at.call))
    reached = (found for one in values for found in (functions(one) if one.call else [one]))
    own = next((one for one in reached if one.name and (one.is_function or one.is_class)), None)
    place = given.place if given.line and given.file is site.file else site.place
    return Guard(
        _label(given) or (own.name if own else "(anonymous)"), place, own.symbol if own else None
    )


def _label(guard: Term) -> str:
    """A guard as it is written. A name such as `new` says little without what comes before it."""
    while guard.callee.call:
        guard = guard.callee
    before = guard.receiver.name if guard.receiver else ""
    return f"{before}.{guard.name}" if before and _VAGUE.fullmatch(guard.name) else guard.name
