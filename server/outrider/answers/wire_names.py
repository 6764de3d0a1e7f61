"""Finds the wires that some text names, by looking its parts up among the workspace's own."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from outrider.answers import target, unseen
from outrider.answers.answer import plain
from outrider.answers.intent import Follow, Target
from outrider.answers.places import Ambiguous
from outrider.answers.subject import Subject
from outrider.base.errors import OutriderError
from outrider.base.requests import Cursor
from outrider.index.model import Symbol
from outrider.index.search.fulltext import stem
from outrider.index.search.query import words
from outrider.index.search.roles import is_path
from outrider.index.snapshot import Snapshot
from outrider.index.wiring import links, patterns, queries
from outrider.index.wiring.choosing import RouteTable
from outrider.index.wiring.model import KINDS, METHODS, SCREEN, Place, Wire, WireKind
from outrider.workspace.text import Text

_MOST_READ = 200
URL = re.compile(
    rf"""(?:\b(?i:({"|".join(METHODS)}))(?:s(?= to ))?\s+(?:\w+\s+){{0,2}})?[`"']?(?<![\w./])"""
    r"""((?:https?://[^/\s]+|localhost:\d+|[\w-]*)/[^\s`"',]*)"""
)


def at_url(snapshot: Snapshot, url: str, method: str = "") -> list[Wire]:
    """The route that takes a URL or is a pattern. With no method, one for each that it takes.

    A URL may lack the route's prefix. A catch-all is not taken for what was meant.
    """
    path = _path_of(url)
    if url == "/":
        return [wire for wire in queries.wires(snapshot, "route", f"{method} /") if _is_root(wire)]
    table = RouteTable(queries.wiring(snapshot, "route").wires)
    ending = f"{patterns.HOLE}/{path.lstrip(f'/{patterns.HOLE}')}"
    tries = (path, method), (path, method or SCREEN), (ending, method)
    reached = next(filter(None, (table.reached(*one)[0] for one in tries)), [])
    if reached and not url.startswith("/") and is_path(snapshot.workspace.paths(), url):
        # A folder or a file that exists is not the value of a route's parameter.
        reached = [wire for wire in reached if set(words(url)[-1:]) <= set(words(wire.name))]
    return reached or (at_url(snapshot, url) if method else [])


def only_ends_in(url: str, route: Wire) -> bool:
    """Whether a route that `at_url` found for a URL has a prefix that the URL lacks."""
    path = _path_of(url)
    return not url[:1].isalnum() and not RouteTable([route]).matching(path)


def _path_of(url: str) -> str:
    return patterns.path_of(url.removeprefix("localhost:").lstrip("0123456789"))


def called(snapshot: Snapshot, name: str, kinds: Sequence[WireKind] = KINDS) -> list[Wire]:
    """The wires that have a name or an alias, in that case, and else those of a URL."""
    if (url := URL.fullmatch(name)) and (found := at_url(snapshot, url[2], (url[1] or "").upper())):
        return found
    # Senders cost several times as much as routes, so they wait until a route has the name.
    every = [
        wire
        for kind in kinds
        if any(name in (at.name, *at.aliases) for at in queries.surveyed(snapshot, kind).wires)
        for wire in queries.wires(snapshot, kind)
    ]
    own = [wire for wire in every if name == wire.name]
    return own or [wire for wire in every if name in wire.aliases]


def spelled(snapshot: Snapshot, said: Sequence[str], kinds: Sequence[WireKind]) -> list[Wire]:
    """The wires whose name is some words, however it joins or inflects them.

    A name may also end in its kind, as `SendMailJob` does.
    """
    wanted = _stems(" ".join(said))
    return [
        wire
        for kind in kinds
        for wire in queries.wiring(snapshot, kind).wires
        if wanted and any(own in (wanted, (*wanted, stem(kind))) for own in _names(wire))
    ]


def holding(snapshot: Snapshot, said: Sequence[str], kind: WireKind) -> list[Wire]:
    """The wires with all of some words in their names or their handlers', the closest first."""
    wanted, sizes = set(_stems(" ".join(said))), []
    for wire in queries.wiring(snapshot, kind).wires:
        handlers = [end.symbol for end in wire.having("handles") if end.symbol]
        names = [*_names(wire), *(_stems(symbol.qualified) for symbol in handlers)]
        if wanted and (fitting := [len(name) for name in names if wanted <= set(name)]):
            sizes.append((min(fitting), wire))
    return [wire for _, wire in sorted(sizes, key=lambda pair: pair[0])]


def shared(wire: Wire, said: Iterable[str]) -> int:
    """How many of some words are in a wire's name."""
    return len(set(_stems(" ".join(said))) & set(_stems(wire.name)))


def doing(snapshot: Snapshot, said: Sequence[str], kind: WireKind) -> list[Wire]:
    """The wires whose names and handlers' code have most of some words, and over half of them."""
    wanted, counts = set(_stems(" ".join(said))), []
    for wire in queries.wiring(snapshot, kind).wires[:_MOST_READ]:
        held = {word for name in _names(wire) for word in name}
        for end in wire.having("handles"):
            symbol = links.handler(snapshot, wire, end)
            lines = snapshot.read(symbol.path).lines[symbol.first_line - 1 : symbol.last_line]
            held.update(map(stem, set(words("\n".join(lines)))))
        counts.append((len(wanted & held), wire))
    most = max((count for count, _ in counts), default=0)
    return [wire for count, wire in counts if count == most > len(wanted) / 2]


def standing_for(snapshot: Snapshot, symbol: Symbol) -> list[Wire]:
    """The events, jobs and tables that a class is, and the settings that a field is."""
    if symbol.kind in ("function", "method", "module") or not links.may_be_wired(symbol.path):
        return []
    is_value = symbol.kind in ("field", "variable")
    kinds: tuple[WireKind, ...] = ("setting",) if is_value else ("event", "job", "table")
    return [
        wire
        for kind in kinds
        for wire in queries.wires(snapshot, kind)
        if symbol.name in (wire.name, *wire.aliases)
        if wire.kind in ("event", "job")
        or any(end.path == symbol.path and symbol.covers(end.line) for end in wire.ends)
    ]


def or_subject(snapshot: Snapshot, named: Target) -> Subject | Follow:
    """The wires that a URL or a string under a cursor names, or else the symbol that is meant.

    Any other name is a wire's only if no symbol has it.
    """
    wires = []
    if isinstance(named, Cursor):
        text = snapshot.read(snapshot.workspace.find(str(named.file)))
        wires = _at_cursor(snapshot, text, named.line, named.column)
    try:
        return Follow(tuple(wires)) if wires else target.subject(snapshot, named)
    except OutriderError as error:
        is_unknown = isinstance(named, str) and not (isinstance(error, Ambiguous) and error.symbols)
        if is_unknown and (wires := called(snapshot, str(named).strip())):
            return Follow(tuple(wires))
        url = URL.fullmatch(str(named).strip())
        if url and (url[1] or "://" in url[2]):
            unknown = f"No route was found that takes {named}. `outrider wiring route` lists them."
            raise target.UnknownSymbol(plain(unseen.none(snapshot, unknown))) from error
        raise


def _at_cursor(snapshot: Snapshot, text: Text, line: int, column: int) -> list[Wire]:
    """The wires that the string under a cursor names. Those with an end on its line come first."""
    if not (string := queries.string_at(text, line, column)):
        return []
    here = [wire for wire in queries.wires(snapshot) if Place(text.path, line) in _places(wire)]
    named = called(snapshot, string)
    if not named and string.lstrip(patterns.HOLE).startswith("/") and string.strip("/"):
        named = at_url(snapshot, string.lstrip(patterns.HOLE))
    # The string may be only a part of the name, such as a route's path without its prefix.
    parts = set(words(string))
    partly = [w for w in here if parts & set(words(" ".join((w.name, *w.aliases)))) or not parts]
    return [wire for wire in named if wire in here] or partly or named


def _places(wire: Wire) -> Iterator[Place]:
    for end in wire.ends:
        yield from (Place(end.path, end.line), *end.via)


def _is_root(wire: Wire) -> bool:
    return wire.name.endswith(" /")


def _names(wire: Wire) -> list[tuple[str, ...]]:
    """Its names as stems. A dotted one also goes by its last part."""
    own = (wire.name, *wire.aliases)
    endings = (name.rpartition(".")[2] for name in own if "." in name and wire.kind == "job")
    return list(map(_stems, (*own, *endings)))


@cache
def _stems(name: str) -> tuple[str, ...]:
    return tuple(map(stem, words(name)))
