"""The questions that can be asked about wires. Importing this loads no framework's rules."""

from __future__ import annotations

import hashlib
import marshal
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec
import zstandard

from outrider.index.model import Symbol
from outrider.index.queries.excerpts import STRING
from outrider.index.queries.layout import is_migration
from outrider.index.search import roles
from outrider.index.search.query import words
from outrider.index.snapshot import Snapshot
from outrider.index.storage.cache import fingerprint
from outrider.index.storage.store import Store
from outrider.index.wiring import catalogue
from outrider.index.wiring.choosing import RouteTable
from outrider.index.wiring.model import (
    ANY,
    HUGE_TREE,
    KINDS,
    METHODS,
    SCREEN,
    End,
    Place,
    Role,
    Wire,
    WireKind,
    Wiring,
)
from outrider.index.wiring.patterns import HOLE, path_of
from outrider.workspace.stamps import settled, stamp_at
from outrider.workspace.text import Text

if TYPE_CHECKING:
    from outrider.index.wiring.labels import Control
    from outrider.index.wiring.likeness import Ranking

_METHOD = re.compile(rf"(?i)({'|'.join(METHODS)}|{ANY}|{SCREEN})\s+(.+)")
_QUOTED = re.compile(r"""(?=(["'`])([^"'`\n]{1,300})\1)""")
_INTERPOLATION = re.compile(r"[$#]?\{+[^{}]*\}+|<%.*?%>|%[sdv]|\$\w+")
_OF_DATA = frozenset({"table", "tablename", "db", "sql", "query", "collection"})
_NAMING_TABLE = re.compile(r"(?i)(?:__tablename__|db_table|\$table|table_?name)\s*[=:]")
_LONGEST_LINE = 5_000
"""A longer line is data, and judging each of its strings would take minutes."""
_MAX_SEARCHED = 400
ARGUMENT_LINES = 8
"""How far below the start of a request its URL is looked for."""


def wiring(snapshot: Snapshot, kind: WireKind) -> Wiring:
    """All wires of a kind, and what may be missing. It is remembered until a file changes."""
    return _sent(snapshot) if kind == "route" else surveyed(snapshot, kind)


@cache
def sent_from(languages: frozenset[str]) -> Callable[[Snapshot, WireKind], Wiring]:
    """A cheaper `wiring`, whose routes may lack the senders in tests and in other languages."""

    def source(snapshot: Snapshot, kind: WireKind) -> Wiring:
        is_partial = kind == "route" and ("wiring", "senders") not in snapshot.store.searches
        return _sent(snapshot, languages) if is_partial else wiring(snapshot, kind)

    return source


def surveyed(snapshot: Snapshot, kind: WireKind) -> Wiring:
    """The same for the least work, but that routes lack their senders."""

    def find() -> Wiring:
        if not any(kind in one.kinds for one in catalogue.signed(snapshot.store)):
            return Wiring()
        from outrider.index.wiring.survey import survey

        return survey(snapshot.store, kind)

    return _remembered(snapshot.store, kind, find)


def wires(snapshot: Snapshot, kind: WireKind | None = None, name: str = "") -> list[Wire]:
    """The wires of one kind or of all, or those of them that have a name.

    A route's name may be a pattern or a URL, with or without a method. The route that the
    framework would choose comes first.
    """
    found: list[Wire] = []
    for one in (kind,) if kind else KINDS:
        every = wiring(snapshot, one).wires
        found += _named(every, one, name.strip()) if name.strip() else every
    return found


def kinds_worth_asking(snapshot: Snapshot, name: str) -> tuple[WireKind, ...]:
    """The kinds to look in for a name that nothing says is a wire's, such as an acronym.

    In a huge tree, tables and settings take long to find. They count there only if the name is in
    a file that shows a sign of them.
    """
    store = snapshot.store
    if len(store.paths) <= HUGE_TREE:
        return KINDS
    holders = set(store.holding(name))
    near = [one for one, paths in catalogue.signed(store).items() if not holders.isdisjoint(paths)]
    costly = ("table", "setting")
    return tuple(at for at in KINDS if at not in costly or any(at in one.kinds for one in near))


def controls(snapshot: Snapshot, text: str) -> list[Control]:
    """The elements that show a text on the screen, with what using each sends."""
    from outrider.index.wiring import labels

    return labels.controls(snapshot, text)


def ranked(snapshot: Snapshot, labelled: Sequence[Control], said: Sequence[str]) -> Ranking:
    """Which of some controls, or which other requests, the words of a description may mean."""
    from outrider.index.wiring import likeness

    return likeness.ranked(snapshot, labelled, said)


def ends_in(snapshot: Snapshot, symbol: Symbol) -> list[tuple[Wire, End]]:
    """The ends that a symbol is, or has within its lines, each with its wire."""
    return [
        (wire, end)
        for wire in wires(snapshot)
        for end in wire.ends
        if end.path == symbol.path and symbol.covers(end.line)
    ]


def with_possible_ends(snapshot: Snapshot, wire: Wire) -> Wire:
    """A wire with the strings that match it, in any file, where no rule has found an end."""
    routes = wiring(snapshot, "route").wires if wire.address else []
    ends = [end for one in (wire, *routes) for end in one.ends]
    known = {Place(end.path, end.line) for end in ends}.union(*(end.via for end in ends))
    table, names = RouteTable(routes), [wire.name]
    if wire.address:
        fixed = [piece.text for piece in wire.address.pattern if piece.kind == "text"]
        names = re.findall(r"\w+", " ".join(fixed))[-1:]

    def is_meant(text: str, path: str, line: int) -> bool:
        if wire.kind == "table":  # its name is an everyday word, and most strings of it are labels
            source = snapshot.read(path).line(line)
            is_setup = is_migration(path) or path.endswith(".sql")
            if roles.is_test(path) or is_setup or _NAMING_TABLE.search(source):
                return False
            is_given = re.search(rf"\w\w\(\s*.{re.escape(text)}\W", source)
            return text == wire.name and bool(is_given or not _OF_DATA.isdisjoint(words(source)))
        if not wire.address:
            return text == wire.name
        url = _INTERPOLATION.sub(HOLE, text)
        is_path = url.lstrip(HOLE).startswith("/") and names[0] in url and " " not in url
        if not (is_path and any(one.name == wire.name for one in table.reached(url, "")[0])):
            return False
        return not _is_spoken_for(snapshot, wire, url, Place(path, line), table)

    role: Role = "reads" if wire.kind in ("table", "setting") else "sends"
    found = [
        End(role, path, line, snapshot.enclosing(path, line), confirmed=False)
        for name in names
        for path, line, text in _strings(snapshot, name)
        if Place(path, line) not in known and is_meant(text, path, line)
    ]
    # A string in a decorator declares something, as the prefix on a controller does.
    found = [end for end in found if not (end.symbol and end.line < end.symbol.span.line)]
    guessed = _through_its_class(snapshot, wire) if wire.kind == "table" else []
    lines = {(end.path, end.line) for end in guessed}
    found = [end for end in found if (end.path, end.line) not in lines]
    guessed = [end for end in guessed if Place(end.path, end.line) not in known]
    return replace(wire, ends=(*wire.ends, *dict.fromkeys((*guessed, *found))))


def _is_spoken_for(snapshot: Snapshot, route: Wire, url: str, at: Place, table: RouteTable) -> bool:
    """Whether a URL is spelled whole by another route, or is an argument of a known request."""
    matching, path = table.matching(url.lstrip(HOLE)), path_of(url.lstrip(HOLE))
    spelling = {one.name for one in matching if one.name.partition(" ")[2] == path}
    if spelling and route.name not in spelling:
        return True
    sent = (end for one in matching for end in one.having("sends") if end.path == at.path)
    above = [end.line for end in sent if 0 < at.line - end.line < ARGUMENT_LINES]
    calls = ("".join(snapshot.read(at.path).lines[line - 1 : at.line - 1]) for line in above)
    return any(call.count("(") > call.count(")") for call in calls)


def _through_its_class(snapshot: Snapshot, table: Wire) -> list[End]:
    from outrider.index.wiring.tables.holders import guessed_ends
    from outrider.index.wiring.terms import Reading

    if len(snapshot.store.paths) > HUGE_TREE:
        return []
    return snapshot.resolve(lambda resolver: guessed_ends(Reading(resolver), table))


def string_at(text: Text, line: int, column: int) -> str:
    """The shortest quoted text around a cursor, with a `HOLE` for each value put into it."""
    source = text.line(line)
    at = len(source.encode(errors="replace")[:column].decode(errors="ignore"))
    around = [found[2] for found in _quoted(source) if found.start() <= at <= found.end(2)]
    return _INTERPOLATION.sub(HOLE, min(around, key=len, default=""))


def _quoted(source: str) -> Iterator[re.Match[str]]:
    """A line's strings, and those within each. A template's may be in the same quotes."""
    yield from (found for found in _QUOTED.finditer(source) if found[2].startswith("/"))
    for found in STRING.finditer(source):
        yield found
        yield from STRING.finditer(source, *found.span(2))


def _named(every: list[Wire], kind: WireKind, name: str) -> list[Wire]:
    if kind == "route":
        method, url = found.groups() if (found := _METHOD.fullmatch(name)) else ("", name)
        method = "" if method.upper() == ANY else method.upper()
        return RouteTable(every).matching(url, method)
    exact = [wire for wire in every if name in (wire.name, *wire.aliases)]
    return exact or [w for w in every if name.lower() in map(str.lower, (w.name, *w.aliases))]


def _strings(snapshot: Snapshot, word: str) -> Iterator[tuple[str, int, str]]:
    """The quoted texts on the lines that hold a word, outside documents, data and copies."""
    paths = snapshot.store.holding(word)
    paths = [path for path in paths if not (roles.is_bulk(path) or roles.is_document(path))]
    for text in snapshot.scan(sorted(paths, key=roles.is_test)[:_MAX_SEARCHED]):
        if roles.is_minified(text.path, text.content):
            continue
        for number, line in enumerate(text.lines, 1):
            if len(line) <= _LONGEST_LINE and word in line:
                yield from ((text.path, number, found[2]) for found in _QUOTED.finditer(line))


def _sent(snapshot: Snapshot, only: frozenset[str] = frozenset()) -> Wiring:
    def find() -> Wiring:
        if not (routes := surveyed(snapshot, "route")).wires:
            return routes  # with nothing to reach, senders are not looked for
        from outrider.index.wiring.survey import senders_added

        return senders_added(snapshot.store, routes, only)

    return _remembered(snapshot.store, " ".join(["senders", *sorted(only)]), find)


def _remembered(store: Store, part: str, find: Callable[[], Wiring]) -> Wiring:
    searches, key = store.searches, ("wiring", part)
    if key not in searches:
        slot, state = _slot(store, part), _state(store)
        found = _stored(store, slot, state)
        if found is None:
            found = find()
            if state:
                store.cache.put({slot: state + zstandard.compress(msgspec.msgpack.encode(found))})
        searches[key] = found
    known: Wiring = searches[key]
    return known


def _stored(store: Store, slot: str, state: bytes) -> Wiring | None:
    if state and (value := store.cache.get(slot)) and value.startswith(state):
        with suppress(msgspec.DecodeError):
            return msgspec.msgpack.decode(zstandard.decompress(value[len(state) :]), type=Wiring)
    return None


def _slot(store: Store, part: str) -> str:
    folders = hashlib.sha256(ascii(store.workspace.folders).encode()).hexdigest()
    return f"wiring {part} {folders}"


def _state(store: Store) -> bytes:
    """A digest of all that the wires depend on. Empty while that cannot be told, or is unsaved."""
    if "wiring state" not in store.searches:
        stamps = store.workspace.stamps()
        known = [stamp for stamp in stamps.values() if stamp]
        is_still = len(known) == len(stamps) and (not known or all(map(settled, known)))
        state = b""
        if is_still and not store.workspace.installed:
            paths = sorted(stamps)
            listing = "\0".join([_version(), *paths]).encode(errors="surrogatepass")
            state = hashlib.sha256(listing + marshal.dumps([stamps[p] for p in paths], 2)).digest()
        store.searches["wiring state"] = state
    return bytes(store.searches["wiring state"])


@cache
def _version() -> str:
    """Changes with the code of the extractors, the resolver and the rules."""
    code = [catalogue.FILE, *sorted(Path(__file__).parents[1].rglob("*.py"))]
    return fingerprint((), ascii([(at.name, stamp_at(at)) for at in code]))
