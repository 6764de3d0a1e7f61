"""Wires as edges: whoever sends on a route, an event or a job calls its handlers.

`Snapshot.callers` and `Snapshot.callees` add these to the calls by name, so all that follows calls
crosses wires too.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Collection

from outrider.index.languages import language_of
from outrider.index.model import Call, Doubt, Reference, Span, Symbol, Use
from outrider.index.queries.symbols import role
from outrider.index.resolve.values import FUNCTION_KINDS, VARIABLE_KINDS, Entity
from outrider.index.snapshot import Snapshot
from outrider.index.wiring import catalogue, queries
from outrider.index.wiring.model import End, Place, Role, Wire, WireKind, Wiring

RUNNING: tuple[WireKind, ...] = ("route", "job", "event")
"""The kinds of wire that run code."""
Link = tuple[Wire, End]
_Source = Callable[[Snapshot, WireKind], Wiring]
"""`queries.wiring`, or a cheaper query until it is known that all senders are wanted."""
WIRED_LANGUAGES = frozenset(
    ("python", "javascript", "typescript", "go", "java", "kotlin", "rust", "csharp", "php", "ruby")
)
"""Those of the frameworks. They are named here so that other code need not load any rules."""
_COMMENT = re.compile(r"(?s)(?<!\S)(?:/\*.*?\*/|//[^\n]*)")


def may_be_wired(path: str) -> bool:
    """False for source in a language that no framework is for, which so pays nothing for wires."""
    language = language_of(path)
    return not language or bool(
        {language.name, (language.parent or language).name} & WIRED_LANGUAGES
    )


def handled_by(snapshot: Snapshot, symbol: Symbol) -> list[Link]:
    """The routes, jobs and events that run a symbol, each with the end that says so."""

    def among(source: _Source) -> list[Link]:
        ends = _ends_in(snapshot, symbol.path, source, RUNNING, "handles")
        near = [at for at in ends if at[1].line == symbol.span.line or at[1].symbol == symbol]
        return [link for link in near if handler(snapshot, *link).span == symbol.span]

    found = among(queries.surveyed)
    return among(queries.wiring) if any(wire.kind == "route" for wire, _ in found) else found


def guarded_by(snapshot: Snapshot, symbol: Symbol) -> list[Wire]:
    """The routes whose requests pass through a symbol before their handlers."""

    def among(source: _Source) -> list[Wire]:
        routes = source(snapshot, "route").wires
        return [wire for wire in routes if any(guard.symbol == symbol for guard in wire.guards)]

    may_guard = may_be_wired(symbol.path) and _has_own(snapshot, symbol.path, "route")
    return among(queries.wiring) if may_guard and among(queries.surveyed) else []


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
    found: dict[object, Call] = {}
    for wire, sent in sent_by(snapshot, symbol):
        for end in wire.having("handles"):
            is_sure, own = sent.confirmed and end.confirmed, handler(snapshot, wire, end)
            # An event is on the wires of its bases too.
            key = sent, own, wire.kind == "event" or wire.name
            found.setdefault(key, Call(span_of(sent), wire.name, [own], is_sure, wire.name))
    return list(found.values())


def sent_by(snapshot: Snapshot, symbol: Symbol) -> list[Link]:
    """The requests, jobs and events that a symbol's own lines send."""

    def among(source: _Source) -> list[Link]:
        sent = _ends_in(snapshot, symbol.path, source, RUNNING, "sends")
        return [link for link in sent if symbol.covers(link[1].line) and _is_call(link[1])]

    may_send = role(symbol.path)[1] or among(queries.sent_from(_languages(symbol.path)))
    return among(queries.wiring) if may_send else []


def used_in(snapshot: Snapshot, symbol: Symbol) -> list[Link]:
    """The tables that a symbol's own lines read or write, and what they send."""
    if not may_be_wired(symbol.path):  # SQL in strings is found in any language
        from outrider.index.wiring.tables.statements import CLUE

        lines = snapshot.read(symbol.path).lines[symbol.first_line - 1 : symbol.last_line]
        if not CLUE.search(_COMMENT.sub("", "\n".join(lines))):
            return []
    tables = _by_file(snapshot, queries.wiring, ("table",), "writes", "reads").get(symbol.path, [])
    return [link for link in tables if symbol.covers(link[1].line)] + sent_by(snapshot, symbol)


def handler(snapshot: Snapshot, wire: Wire, end: End) -> Symbol:
    """The code that handles a wire. A function that has no name takes the wire's."""
    if end.symbol and end.symbol.first_line <= end.line <= end.symbol.span.line:
        return end.symbol
    if not (entity := unnamed_function(snapshot, end.path, end.line)):
        return end.symbol or snapshot.whole_file(end.path)
    last = entity.decl.last_line
    return Symbol(wire.name, wire.name, "function", span_of(end), end.line, last)


def running(snapshot: Snapshot, wire: Wire, end: End) -> list[Symbol]:
    """The `handler`, or if that is a method of an interface, the project's own implementations."""
    symbol = handler(snapshot, wire, end)
    owner = snapshot.owner(symbol) if symbol.kind == "method" else None
    found = snapshot.implementations(symbol) if owner and owner.kind == "interface" else []
    return [at for at in found if not any(role(at.path))] or [symbol]


def unnamed_handler_at(snapshot: Snapshot, span: Span) -> Symbol | None:
    """The innermost handler around a place that has no name, or only that of a variable."""
    links = _ends_in(snapshot, span.path, queries.surveyed, RUNNING, "handles")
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


def spelling_line(snapshot: Snapshot, wire: Wire, end: End) -> list[Place]:
    """The line that spells a wire's name, if that is not an end's own.

    It is a decorator of a declaring class, or an argument of a request that takes several lines.
    """
    text, symbol, near, name = snapshot.read(end.path), end.symbol, range(0), wire.name
    if end.role == "declares" and symbol and symbol.span.line == end.line:
        near = range(symbol.first_line, end.line)
    elif end.role == "sends" and wire.address:
        fixed = [piece.text.rstrip("/") for piece in wire.address.pattern if piece.kind == "text"]
        name = "/" + "".join(fixed).rpartition("/")[2]
        is_open = text.line(end.line).rstrip().endswith(("(", "{"))
        near = range(end.line + 1, end.line + queries.ARGUMENT_LINES * is_open)
    return [Place(end.path, n) for n in near if name in text.line(n)][:1]


def span_of(end: End | Place) -> Span:
    return Span(end.path, end.line, 0, 0)


def _is_call(sent: End) -> bool:
    """A link or a redirect only names a route. A test that builds a URL goes on to request it."""
    return sent.note not in ("link", "named") or role(sent.path)[1]


def _ends_in(
    snapshot: Snapshot, path: str, source: _Source, kinds: tuple[WireKind, ...], *roles: Role
) -> list[Link]:
    """The ends of some kinds and roles in a file."""
    if not may_be_wired(path):
        return []
    is_sent = "sends" in roles  # any language may send to a route
    kinds = tuple(k for k in kinds if (is_sent and k == "route") or _has_own(snapshot, path, k))
    return _by_file(snapshot, source, kinds, *roles).get(path, [])


def running_in(snapshot: Snapshot, paths: Collection[str]) -> list[WireKind]:
    """The kinds of wire that run code, of those that some files may declare or handle."""
    return [kind for kind in RUNNING if any(_has_own(snapshot, path, kind) for path in paths)]


def _has_own(snapshot: Snapshot, path: str, kind: WireKind) -> bool:
    """False if only other languages have such wires: a page's events cost its server nothing."""
    languages = _languages(path)
    signed = catalogue.signed(snapshot.store)
    return any(kind in one.kinds and catalogue.is_for(one, languages) for one in signed)


def _languages(path: str) -> frozenset[str]:
    """Those whose frameworks can find an end in a file. A template may be any language's."""
    is_source = (language := language_of(path)) and language.name in WIRED_LANGUAGES
    return frozenset(catalogue.languages_of(path)) if is_source else WIRED_LANGUAGES


def _by_file(
    snapshot: Snapshot, source: _Source, kinds: tuple[WireKind, ...], *roles: Role
) -> dict[str, list[Link]]:
    """They are remembered until a file changes."""
    searches, key = snapshot.store.searches, ("links", source, kinds, roles)
    if key not in searches:
        found = defaultdict[str, list[Link]](list)
        for wire in [wire for kind in kinds for wire in source(snapshot, kind).wires]:
            for end in wire.having(*roles):
                found[end.path].append((wire, end))
        searches[key] = found
    known: dict[str, list[Link]] = searches[key]
    return known
