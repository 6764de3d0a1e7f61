"""Lists the items of each kind of set."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial
from itertools import islice

from outrider.answers import unseen, wires
from outrider.answers.answer import Phrase, plain
from outrider.answers.sets.changes import changed
from outrider.answers.sets.evidence import (
    Evidence,
    Listed,
    Passage,
    around,
    check_count,
    near,
    whole,
)
from outrider.answers.target import subject
from outrider.base.printable import counted, listed
from outrider.base.sweeps import MAX_ITEMS, ItemSet
from outrider.index.index import Index
from outrider.index.snapshot import Snapshot
from outrider.index.wiring import links, queries
from outrider.index.wiring.model import Wire
from outrider.workspace import matching
from outrider.workspace.text import Unreadable

_CONTEXT_LINES, _NEAR_DECLARATION = 80, 15
"""The first is for code that many items share: what they call or implement, or a guard."""
_BY_FILES = "Sweep one folder at a time with files:GLOB, or some lines with matches:REGEX."


async def list_items(index: Index, over: ItemSet) -> Listed:
    """In order of path and line, so that related code stands together."""
    if over.kind == "changes":
        found = await changed(index, over.argument)
    elif over.kind == "matches":
        await index.workspace.caught_up()
        paths = await index.may_match(over.argument, index.workspace.paths())
        found = await index.query(partial(_matches, paths, over.argument))
    elif over.kind == "routes":
        found = await index.query(_routes)
    else:
        lister = {"callers": _callers, "implementations": _implementations, "files": _files}
        found = await index.query(partial(lister[over.kind], over.argument))
    return found._replace(items=sorted(found.items, key=lambda at: (at.path, at.line, at.name)))


def _callers(name: str, snapshot: Snapshot) -> Listed:
    """Each line that calls it or may. Of what is not called, such as a field, each use."""
    called = subject(snapshot, name)
    symbol, accounting = called.symbol, called.accounting(snapshot)
    uses = called.uses(snapshot, confirmed=False) + called.uses(snapshot, confirmed=True)
    uses = [use for use in uses if use.use != "imported" or symbol.kind == "module"]
    is_called = called.is_callable or symbol.kind == "class"
    calls = {(at.span.path, at.span.line): at for at in uses if at.is_call or not is_called}
    check_count(calls, f"Name one class's method, as in callers:Class.method. {_BY_FILES}")
    callee = whole(snapshot, symbol, _CONTEXT_LINES)
    items = [
        Evidence(
            path,
            line,
            use.within.qualified if use.within else path,
            (*around(snapshot, path, line), callee),
            "" if use.confirmed else "possible caller",
            f"The item is the use of {symbol.qualified} on that line.",
        )
        for (path, line), use in calls.items()
    ]
    spans = [use.span for use in uses] + [lead.span for lead in called.leads(snapshot)]
    others = {(at.path, at.line) for at in spans} - set(calls)
    places = listed([f"{path}:{line}" for path, line in sorted(others)], 3)
    named = f"Not among the items: {counted(len(others), 'line')} with its name but no call"
    gaps = unseen.hiding_uses(accounting.gaps) if items else _not_read(snapshot)
    return Listed(items, _notes([places and f"{named}, at {places}.", gaps]))


def _implementations(name: str, snapshot: Snapshot) -> Listed:
    base = subject(snapshot, name)
    check_count(found := base.implementations(snapshot), f"Name a subtype. {_BY_FILES}")
    items = []
    for symbol in found:
        # In Go and Rust, a type's methods do not lie within it.
        apart = [at for at in snapshot.members(symbol) if not symbol.covers(at.first_line)]
        passages = [whole(snapshot, at) for at in (symbol, *apart)]
        passages.append(whole(snapshot, base.symbol, _CONTEXT_LINES))
        items.append(Evidence(symbol.path, symbol.span.line, symbol.qualified, tuple(passages)))
    return Listed(items, _notes([_not_read(snapshot)]))


def _routes(snapshot: Snapshot) -> Listed:
    wiring = queries.wiring(snapshot, "route")
    check_count(wiring.wires, _BY_FILES)
    items = [_route(snapshot, wire) for wire in wiring.wires]
    return Listed(items, _notes([*wires.missing(snapshot, "route"), _not_read(snapshot)]))


def _route(snapshot: Snapshot, wire: Wire) -> Evidence:
    """Its handler, the lines that declare it, and its guards."""
    handlers = [links.handler(snapshot, wire, end) for end in wire.having("handles")]
    passages = [whole(snapshot, handler) for handler in handlers]
    places = [(end.path, end.line) for end in wire.having("declares")]
    for path, line in places + [(at.place.path, at.place.line) for at in wire.guards]:
        if not any(at.text.path == path and at.first <= line <= at.last for at in passages):
            passages += near(snapshot.read(path), [line], 0 if handlers else _NEAR_DECLARATION)
    passages += [whole(snapshot, at.symbol, _CONTEXT_LINES) for at in wire.guards if at.symbol]
    guards = ", ".join(guard.name for guard in wire.guards)
    first, note = wire.ends[0], "" if handlers else "no handler was found"
    detail = guards and f"Before its handler, a request passes: {guards}."
    return Evidence(first.path, first.line, wire.name, tuple(passages), note, detail)


def _files(pattern: str, snapshot: Snapshot) -> Listed:
    paths = matching.glob(snapshot.workspace, pattern)
    check_count(paths, "Name a smaller folder or one kind of file, as in files:src/api/**/*.py.")
    if not paths:
        snapshot.workspace.check_read(pattern)
    items, unread = [], []
    for path in paths:
        try:
            text = snapshot.read(path)
            items.append(Evidence(path, 1, path, (Passage(text, 1, len(text.lines)),)))
        except Unreadable as error:
            unread.append(f"{path} ({error.reason})")
    left_out = f"Not among the items, as they cannot be read: {listed(unread, 3)}."
    return Listed(items, _notes([left_out * bool(unread), unseen.not_read(snapshot)]))


def _matches(paths: list[str], pattern: str, snapshot: Snapshot) -> Listed:
    found = matching.grep(snapshot.workspace, pattern, paths, ignore_case=False)
    places = list(islice(((path, n) for path, lines in found for n in lines), MAX_ITEMS + 1))
    check_count(places, "Make the pattern stricter, or sweep a folder with files:GLOB.")
    items = []
    for path, line in places:
        name = symbol.qualified if (symbol := snapshot.enclosing(path, line)) else path
        detail = f"The item is the match of /{pattern}/ on that line."
        items.append(Evidence(path, line, name, tuple(around(snapshot, path, line)), "", detail))
    return Listed(items, _notes([unseen.not_read(snapshot)]))


def _not_read(snapshot: Snapshot) -> Phrase:
    return unseen.not_read(snapshot, only_code=True)


def _notes(phrases: Iterable[Phrase]) -> list[str]:
    return list(filter(None, map(plain, phrases)))
