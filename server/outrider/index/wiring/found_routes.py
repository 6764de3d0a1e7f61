"""Routes that code finds where no router is called, as in a tree of files or of objects."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from outrider.index import facts
from outrider.index.queries.symbols import module_names
from outrider.index.wiring import patterns
from outrider.index.wiring.guards import layer
from outrider.index.wiring.handlers import Handler, handlers
from outrider.index.wiring.model import Address, End, Guard, Place, Wire
from outrider.index.wiring.patterns import Pattern
from outrider.index.wiring.terms import Term
from outrider.index.wiring.tracing import trace

_ONLY_DEFINES = re.compile(
    r"(?:memo|forwardRef|observer|eventHandler|define(?:Event|WebSocket)Handler)$"
)
"""Wrappers that check nothing."""


def route(
    method: str,
    pattern: Pattern,
    declared: Place,
    handler: Term | None,
    guards: Iterable[Guard] = (),
    *,
    application: str = "",
    note: str = "",
    aliases: Iterable[str] = (),
) -> Wire:
    """A route for a `RouteFinder` to give. The note goes on its handler, if it has one."""
    found = _targets(handler) if handler else []
    ends = [End("handles", at.file.path, at.line, at.symbol, len(found) == 1) for at, _ in found]
    own = [end.line for end in ends if Place(end.path, 1) == declared]  # a file declares its own
    ends.append(End("declares", declared.path, own[0] if own else declared.line))
    ends[0] = replace(ends[0], note=note)
    wrappers = [at for _, every in found[:1] for at in every if not _ONLY_DEFINES.match(at.name)]
    wrapping = layer(handler, wrappers).guards if handler else ()
    pattern = patterns.joined([pattern])
    return Wire(
        "route",
        f"{method} {patterns.spelled(pattern)}",
        tuple(ends),
        aliases=tuple(aliases),
        guards=tuple(dict.fromkeys([*guards, *wrapping])),
        address=Address(method, pattern, application),
    )


def guards_at(terms: Iterable[Term], name: str = "") -> Iterator[Guard]:
    """Guards that are placed at their own declarations, since nothing attaches them."""
    for term in terms:
        for own, _ in _targets(term)[:1]:
            names = [one for one in (name, term.name, own.name) if one != facts.DEFAULT_EXPORT]
            stem = module_names(own.file.path)[-1]
            yield Guard(next(filter(None, names), stem), own.place, own.symbol)


def _targets(handler: Term) -> list[Handler]:
    """The functions behind a handler, or else the file or variable that stands for it."""
    if found := handlers(handler):
        return found
    ends = trace(handler, lambda at: at.is_module or bool(at.decl and at.decl.kind == "variable"))
    return [Handler(one) for one in (*ends, handler) if one.decl or one.is_module][:1]
