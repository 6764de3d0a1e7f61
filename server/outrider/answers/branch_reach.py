"""What reaches a branch's changed symbols: callers, routes, jobs, screens and tests."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from outrider.answers import wires
from outrider.answers.answer import Block, Code, Listing, Phrase, Row, names, quote, short_name
from outrider.answers.entries import entry, is_wired
from outrider.answers.subject import Subject
from outrider.answers.tests import reaching_tests
from outrider.base.printable import counted
from outrider.index.changes.comparison import Comparison
from outrider.index.model import Mention, Reference, Symbol
from outrider.index.queries.dependents import VERY_COMMON, cost, is_own
from outrider.index.queries.excerpts import test_title
from outrider.index.queries.symbols import role, role_of
from outrider.index.snapshot import CALLABLE, Snapshot
from outrider.index.wiring import links, queries
from outrider.index.wiring.model import SCREEN_NOTE, Place, Wire

ROWS, NAMES = 12, 4
MAX_FOLLOWED = 60


class _Way(NamedTuple):
    """How a test gets to a symbol."""

    use: Reference | Mention
    steps: int
    is_sure: bool


class Followed:
    """The changed symbols outside the tests, with the searches that the sections share."""

    def __init__(self, comparison: Comparison) -> None:
        self.comparison = comparison
        present = [at.symbol for at in comparison.symbols if at.how != "removed"]
        own = [symbol for symbol in present if not any(role_of(symbol))]
        self.subjects = list(map(Subject, own[:MAX_FOLLOWED]))
        left = [at for at in comparison.stranded if at.fault not in ("text", "unknown")]
        left = [at for at in left if at.within.kind != "module" and not any(role_of(at.within))]
        users = list(dict.fromkeys(at.within for at in left))
        searched = {user: Subject(user) for user in users[:MAX_FOLLOWED]}
        self.left_out = list(map(name_of, own[MAX_FOLLOWED:] + users[MAX_FOLLOWED:]))
        self.affected = [(subject, subject.symbol) for subject in self.subjects]
        """Each with its change. No search finds the callers left behind, so they are here too."""
        self.affected += dict.fromkeys(
            (searched[at.within], at.change.symbol) for at in left if at.within in searched
        )
        self.tests = [symbol for symbol in present if role_of(symbol) == (False, True)]


def name_of(symbol: Symbol) -> str:
    if links.is_unnamed(symbol):
        return symbol.name
    is_file = symbol.kind == "module" and symbol.span.end_column == 0
    return short_name(None if is_file else symbol, symbol.path)


def callers(followed: Followed, snapshot: Snapshot) -> list[Block]:
    """Each direct user outside the tests once. Those that did not change themselves come first."""
    users: dict[Symbol | str, tuple[Reference, list[str]]] = {}
    for confirmed in (True, False):
        for subject in followed.subjects:
            for use in filter(is_own, subject.uses(snapshot, confirmed=confirmed)):
                if use.use != "imported" and use.within != subject.symbol:
                    first, used = users.setdefault(use.within or use.span.path, (use, []))
                    used += [name_of(subject.symbol)] * (first.confirmed == confirmed)
    if not users:
        but = ", other than those left behind" * bool(followed.comparison.stranded)
        return [f"No use of a changed symbol was found outside the tests{but}."]
    changed = {subject.symbol for subject in followed.subjects}
    groups: dict[str, list[Row]] = {"Unchanged": [], "Changed too": [], "Possible": []}
    for use, used in users.values():
        group = "Changed too" if use.within in changed else "Unchanged"
        row = Row(quote(snapshot, use.span), use.within, note=("uses ", names(used, NAMES)))
        groups[group if use.confirmed else "Possible"].append(row)
    return [
        Listing(title, rows, ROWS if title == "Unchanged" else NAMES)
        for title, rows in groups.items()
    ]


def entries(followed: Followed, snapshot: Snapshot) -> list[Block]:
    """The wires that run changed code, by kind, and the nearest first."""
    ways = [
        (is_sure, steps, wire, name_of(changed))
        for subject, changed in followed.affected
        for wire, steps, is_sure in _wires(subject, snapshot)
    ]
    reached: dict[Wire, tuple[bool, list[str]]] = {}
    for is_sure, _, wire, name in sorted(ways, key=lambda way: (not way[0], way[1])):
        was_sure, known = reached.setdefault(wire, (is_sure, []))
        known += [name] * (was_sure == is_sure)
    notes: dict[Wire, Phrase] = dict.fromkeys(
        _declared_anew(followed, snapshot), "a line that declares it changed"
    )
    for wire, (is_sure, known) in reached.items():
        notes[wire] = "reaches " if is_sure else "may reach ", names(known, NAMES)
    groups: dict[str, list[Row]] = defaultdict(list)
    for wire, note in notes.items():
        is_screen = any(end.note == SCREEN_NOTE for end in wire.ends)
        row = entry(snapshot, wire, wire.ends[0], note)
        groups["screen" if is_screen else wire.kind].append(replace(row, label=Code(wire.name)))
    listings: list[Block] = [
        Listing(counted(len(rows), kind), rows, ROWS) for kind, rows in groups.items()
    ]
    return listings or ["None was found that reaches a changed symbol."]


def tests(followed: Followed, snapshot: Snapshot) -> list[Block]:
    """The test files that changed or reach a change, those that reach the most changes first."""
    cases, reached = defaultdict[str, list[str]](list), defaultdict[str, list[str]](list)
    ways = [
        (way, name_of(at))
        for at, found in _tests_by_change(followed, snapshot).items()
        for way in found
    ]
    first: dict[str, _Way] = {}
    for way, name in sorted(ways, key=lambda pair: (not pair[0].is_sure, pair[0].steps)):
        use, path = way.use, way.use.span.path
        if first.setdefault(path, way).is_sure == way.is_sure:
            title = test_title(snapshot.read(path), use.span.line) or (
                use.within and use.within.name
            )
            cases[path] += [title] if title else []
            reached[path].append(name)
    files = followed.comparison.files
    edited = [path for path in files if files[path].change.after and role(path) == (False, True)]
    edited = list(dict.fromkeys([*edited, *(symbol.path for symbol in followed.tests)]))
    broken = [at.span.path for at in followed.comparison.stranded if role_of(at.within)[1]]
    sure: list[Row] = []
    possible: list[Row] = []
    for path in sorted(first, key=lambda at: (at not in edited, -len(set(reached[at])))):
        is_sure = first[path].is_sure
        inside = (", in ", names(cases[path], NAMES)) if cases[path] else ""
        note = "reaches " if is_sure else "may reach ", names(reached[path], NAMES), inside
        (sure if is_sure else possible).append(
            Row(quote(snapshot, first[path].use.span), note=note)
        )
    return [
        Listing(f"{counted(len(sure), 'file')} with tests that reach a change", sure, 2 * ROWS),
        Listing("Possibly", possible, NAMES),
        ("Test files that changed: ", names(edited, 2 * ROWS), ".") if edited else "",
        ("With a use that is or may be left behind: ", names(broken, ROWS), ".") if broken else "",
        "" if first or broken else "No test was found that reaches a changed symbol.",
    ]


def untested(followed: Followed, snapshot: Snapshot) -> list[Block]:
    """The changed symbols that no test is confirmed to reach, each with any reason for doubt."""
    rows, tested = [], _tests_by_change(followed, snapshot)
    for subject in followed.subjects:
        symbol, found = subject.symbol, tested[subject.symbol]
        if not any(way.is_sure for way in found):
            note: Phrase = ""
            if found:
                note = "though ", names((way.use.span.path for way in found), 2), " may"
            elif beyond := stops(subject, snapshot):
                note = "though the search stopped at ", names(beyond, 2)
            rows.append(Row(quote(snapshot, symbol.span), symbol, Code(name_of(symbol)), note))
    if not rows:
        return ["A test reaches each symbol that was followed." if followed.subjects else "None."]
    return [
        f"No test was found that reaches {len(rows):,} of {len(followed.subjects):,}. "
        "A test that drives a browser, or gets there through a framework, may still run them.",
        Listing("", sorted(rows, key=lambda row: bool(row.note)), 2 * ROWS),
    ]


def stops(subject: Subject, snapshot: Snapshot) -> list[str]:
    """The dependents whose own callers were not looked for."""
    everything = subject.reach(snapshot).everything()
    return [name_of(at.symbol) for at in everything if at.symbol and not at.followed]


def missing_wires(snapshot: Snapshot) -> list[Phrase]:
    """Why routes, jobs or events may be missing."""
    return [why for kind in links.RUNNING for why in wires.missing(snapshot, kind, is_asked=False)]


def _tests_by_change(followed: Followed, snapshot: Snapshot) -> dict[Symbol, list[_Way]]:
    """Of the tests of a caller that was left behind, only the confirmed ones count."""
    found = defaultdict[Symbol, list[_Way]](list)
    for subject, changed in followed.affected:
        ways = _tests(subject, snapshot)
        found[changed] += [way for way in ways if way.is_sure or subject.symbol == changed]
    return found


def _tests(subject: Subject, snapshot: Snapshot) -> list[_Way]:
    """The tests that reach a symbol. One that builds a router need not run its handlers."""
    ways = []
    for test in reaching_tests(subject, snapshot):
        used = [*(step.symbol for step in test.route[1:]), subject.symbol]
        only_registers = any(
            symbol and not step.use.is_call and is_wired(snapshot, symbol)
            for step, symbol in zip(test.route, used, strict=False)
        )
        is_sure = test.way != "possibly" and not only_registers
        ways.append(_Way(test.uses[0], len(test.route), is_sure))
    return ways


def _wires(subject: Subject, snapshot: Snapshot) -> Iterator[tuple[Wire, int, bool]]:
    """Each wire that leads to a symbol, in how many steps, and whether it surely runs it."""
    symbol = subject.symbol
    if symbol.kind == "module":
        symbol = snapshot.whole_file(symbol.path)
    starts = [(symbol, 0, True)]
    for dependent in subject.reach(snapshot).everything():
        chain = [dependent, *dependent.route]
        # A link or a redirect to a handler does not run it.
        if dependent.symbol and not any(at.use.wire and not at.use.is_call for at in chain):
            is_sure = all(at.symbol and at.symbol.kind != "class" for at in dependent.route)
            starts.append((dependent.symbol, len(chain), is_sure))
    for start, steps, is_sure in starts:
        handled = links.handled_by(snapshot, start)
        yield from ((wire, steps, is_sure and end.confirmed) for wire, end in handled)
        yield from ((wire, steps + 1, is_sure) for wire in links.guarded_by(snapshot, start))
        # A framework reads a view's fields and calls its hooks, with no call in the workspace.
        holder = snapshot.owner(start) if start.kind != "class" else start
        if holder and holder.kind not in CALLABLE and not handled and _is_hook(snapshot, start):
            for member in (holder, *snapshot.members(holder)):
                yield from ((wire, steps, False) for wire, _ in links.handled_by(snapshot, member))


def _is_hook(snapshot: Snapshot, symbol: Symbol) -> bool:
    """Whether it is a class, a field, or a method that no code here is known to call."""
    return symbol.kind not in CALLABLE or (
        cost(snapshot, symbol) > VERY_COMMON
        or not any(map(is_own, snapshot.callers(symbol).confirmed))
    )


def _declared_anew(followed: Followed, snapshot: Snapshot) -> list[Wire]:
    """The wires that a changed line declares, mounts or guards."""
    written = {Place(path, n) for path, at in followed.comparison.files.items() for n in at.written}

    def places(wire: Wire) -> Iterator[Place]:
        yield from (guard.place for guard in wire.guards)
        for end in wire.having("declares", "handles"):
            yield from (Place(end.path, end.line), *end.via)

    every = (wire for kind in links.RUNNING for wire in queries.wiring(snapshot, kind).wires)
    return [wire for wire in every if not written.isdisjoint(places(wire))]
