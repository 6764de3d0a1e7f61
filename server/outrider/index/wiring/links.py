"""Wires as edges: whoever sends on a route, an event or a job calls its handlers.

`Snapshot.callers` and `Snapshot.callees` add these to the calls by name, so all that follows calls
crosses wires too.
"""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, field

from outrider.index.languages import language_of
from outrider.index.model import Call, Doubt, Reference, Span, Symbol, Use
from outrider.index.queries.symbols import role
from outrider.index.resolve.values import FUNCTION_KINDS, VARIABLE_KINDS, Entity
from outrider.index.snapshot import Snapshot
from outrider.index.wiring import queries
from outrider.index.wiring.model import End, Place, Wire, WireKind

RUNNING: tuple[WireKind, ...] = ("route", "job", "event")
"""The kinds of wire that run code."""
Link = tuple[Wire, End]
WIRED_LANGUAGES = frozenset(
    ("python", "javascript", "typescript", "go", "java", "kotlin", "rust", "csharp", "php", "ruby")
)
"""Those of the frameworks. They are named here so that other code need not load any rules."""


@dataclass
class _Ends:
    handling: list[Link] = field(default_factory=list)
    sending: list[Link] = field(default_factory=list)


def may_be_wired(path: str) -> bool:
    """False for source in a language that no framework is for, which so pays nothing for wires."""
    language = language_of(path)
    return not language or bool(
        {language.name, (language.parent or language).name} & WIRED_LANGUAGES
    )


def handled_by(snapshot: Snapshot, symbol: Symbol) -> list[Link]:
    """The routes, jobs and events that run a symbol, each with the end that says so."""
    ends = _ends_in(snapshot, symbol.path).handling
    near = [link for link in ends if link[1].line == symbol.span.line or link[1].symbol == symbol]
    return [link for link in near if handler(snapshot, *link).span == symbol.span]


def guarded_by(snapshot: Snapshot, symbol: Symbol) -> list[Wire]:
    """The routes whose requests pass through a symbol before their handlers."""
    routes = queries.wiring(snapshot, "route").wires if may_be_wired(symbol.path) else []
    return [wire for wire in routes if any(guard.symbol == symbol for guard in wire.guards)]


def callers(snapshot: Snapshot, symbol: Symbol) -> list[Reference]:
    """The senders on the wires that a symbol handles, as uses of it. Most are calls."""
    found: dict[Span, Reference] = {}
    for wire, own in handled_by(snapshot, symbol):
        for end in wire.having("sends"):
            is_sure, span = own.confirmed and end.confirmed, span_of(end)
            is_call = _is_call(end)
            how: Use = "called" if is_call else "read"
            doubt: Doubt | None = None if is_sure else "wire"
            use = Reference(span, end.symbol, how, is_sure, None, doubt, is_call, wire.name)
            found[span] = use if is_sure else found.get(span, use)
    return list(found.values())


def callees(snapshot: Snapshot, symbol: Symbol) -> list[Call]:
    """What a symbol sends, as a call of each handler."""
    return [
        Call(span_of(sent), wire.name, [handler(snapshot, wire, end)], is_sure, wire.name)
        for wire, sent in _ends_in(snapshot, symbol.path).sending
        if symbol.covers(sent.line) and _is_call(sent)
        for end in wire.having("handles")
        for is_sure in [sent.confirmed and end.confirmed]
    ]


def used_in(snapshot: Snapshot, symbol: Symbol) -> list[Link]:
    """The tables that a symbol's own lines read or write, and what they send."""
    searches = snapshot.store.searches
    if "table links" not in searches:
        found = searches["table links"] = defaultdict(list)
        for wire in queries.wiring(snapshot, "table").wires:
            for end in wire.having("writes", "reads"):
                found[end.path].append((wire, end))
    sent = [link for link in _ends_in(snapshot, symbol.path).sending if _is_call(link[1])]
    used: list[Link] = [*searches["table links"].get(symbol.path, []), *sent]
    return [link for link in used if symbol.covers(link[1].line)]


def handler(snapshot: Snapshot, wire: Wire, end: End) -> Symbol:
    """The code that handles a wire. A function that has no name takes the wire's."""
    if end.symbol and end.symbol.first_line <= end.line <= end.symbol.span.line:
        return end.symbol
    if not (entity := unnamed_function(snapshot, end.path, end.line)):
        return end.symbol or snapshot.whole_file(end.path)
    last = entity.decl.last_line
    return Symbol(wire.name, wire.name, "function", span_of(end), end.line, last)


def unnamed_handler_at(snapshot: Snapshot, span: Span) -> Symbol | None:
    """The innermost handler around a place that has no name, or only that of a variable."""
    links = _ends_in(snapshot, span.path).handling
    found = (handler(snapshot, *link) for link in links if link[1].line <= span.line)
    nameless = (at for at in found if is_unnamed(at) or at.kind in VARIABLE_KINDS)
    around = [at for at in nameless if at.covers(span.line)]
    return max(around, key=lambda at: at.first_line, default=None)


def is_unnamed(symbol: Symbol) -> bool:
    """Whether it is a handler that only its wire gives a name."""
    return symbol.kind == "function" and symbol.span.end_column == 0


def unnamed_function(snapshot: Snapshot, path: str, line: int) -> Entity | None:
    """The longest function that starts on a line."""
    if not (file := snapshot.store.file(path)):
        return None
    file.facts.refs_on(line, line)  # reads the bodies around it
    found = [
        Entity(file, number)
        for number, decl in enumerate(file.facts.decls)
        if decl.line == line and decl.kind in FUNCTION_KINDS
    ]
    return max(found, key=lambda entity: entity.decl.last_line, default=None)


def span_of(end: End | Place) -> Span:
    return Span(end.path, end.line, 0, 0)


def _is_call(sent: End) -> bool:
    """A link or a redirect only names a route. A test that builds a URL goes on to request it."""
    return sent.note not in ("link", "named") or role(sent.path)[1]


def _ends_in(snapshot: Snapshot, path: str) -> _Ends:
    """The ends in a file that make edges. They are remembered until a file changes."""
    searches = snapshot.store.searches
    if not may_be_wired(path):
        return _Ends()
    if "links" not in searches:
        found = defaultdict[str, _Ends](_Ends)
        for wire in [wire for kind in RUNNING for wire in queries.wiring(snapshot, kind).wires]:
            for end in wire.having("handles", "sends"):
                own = found[end.path]
                (own.handling if end.role == "handles" else own.sending).append((wire, end))
        searches["links"] = found
    known: _Ends = searches["links"][path]
    return known
