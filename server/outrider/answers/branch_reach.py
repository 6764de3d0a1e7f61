"""What reaches a branch's changed symbols: callers, routes, jobs, screens and tests."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import Generic, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from outrider.answers.answer import (
    Block,
    Code,
    Listing,
    Phrase,
    Row,
    names,
    quote,
    sentence,
    short_name,
)
from outrider.answers.entries import entry, is_run, is_wired
from outrider.answers.impact import stops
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
from outrider.index.wiring.model import SCREEN_NOTE, Place, Wire, WireKind, Wiring

T = TypeVar("T")
K = TypeVar("K")
ROWS, NAMES = 12, 4
MAX_FOLLOWED = 60
_DECLARED_ANEW = "a line that declares it changed"


class _Way(Struct, Generic[T], frozen=True):
    """How a use or a wire gets to a changed symbol."""

    start: T
    changed: Symbol
    is_sure: bool
    steps: int = 0


class Followed:
    """The changed symbols outside the tests, with the searches that the sections share."""

    def __init__(self, comparison: Comparison) -> None:
        self.comparison = comparison
        present = [at.symbol for at in comparison.symbols if at.how != "removed"]
        own = [symbol for symbol in present if not any(role_of(symbol))]
        left = [at for at in comparison.stranded if at.fault not in ("text", "unknown")]
        left = [at for at in left if at.within.kind != "module" and not any(role_of(at.within))]
        users = list(dict.fromkeys(at.within for at in left))
        subjects = Subject.together(own[:MAX_FOLLOWED] + users[:MAX_FOLLOWED])
        self.subjects = [subjects[symbol] for symbol in own[:MAX_FOLLOWED]]
        searched = {user: subjects[user] for user in users[:MAX_FOLLOWED]}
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
    ways = (
        _Way(use, subject.symbol, confirmed)
        for confirmed in (True, False)
        for subject in followed.subjects
        for use in subject.uses(snapshot, confirmed=confirmed)
        if is_own(use) and use.use != "imported" and use.within != subject.symbol
    )
    users = _surest(ways, lambda use: use.within or use.span.path)
    if not users:
        but = ", other than those left behind" * bool(followed.comparison.stranded)
        return [f"No use of a changed symbol was found outside the tests{but}."]
    changed = {subject.symbol for subject in followed.subjects}
    groups: dict[str, list[Row]] = {"Unchanged": [], "Changed too": [], "Possible": []}
    for own in users.values():
        use, used = own[0].start, names((name_of(way.changed) for way in own), NAMES)
        group = "Changed too" if use.within in changed else "Unchanged"
        row = Row(quote(snapshot, use.span), use.within, note=("uses ", used))
        groups[group if use.confirmed else "Possible"].append(row)
    return [
        Listing(title, rows, ROWS if title == "Unchanged" else NAMES)
        for title, rows in groups.items()
    ]


def entries(followed: Followed, snapshot: Snapshot) -> list[Block]:
    """The wires that run changed code, by kind, and the nearest first."""
    ways = (way for pair in followed.affected for way in _wires(snapshot, *pair))
    notes: dict[Wire, Phrase] = dict.fromkeys(_declared_anew(followed, snapshot), _DECLARED_ANEW)
    notes |= {wire: _reaches(own) for wire, own in _surest(ways, lambda wire: wire).items()}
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
    found = _surest(_tests(followed, snapshot), lambda use: use.span.path)
    files = followed.comparison.files
    edited = [path for path in files if files[path].change.after and role(path) == (False, True)]
    edited = list(dict.fromkeys([*edited, *(symbol.path for symbol in followed.tests)]))
    broken = [at.span.path for at in followed.comparison.stranded if role_of(at.within)[1]]
    sure, possible = list[Row](), list[Row]()
    for path in sorted(found, key=lambda p: (p not in edited, -len({w.changed for w in found[p]}))):
        ways = found[path]
        cases = filter(None, (_case(snapshot, way.start) for way in ways))
        note = _reaches(ways), sentence(", in ", cases, NAMES, "")
        row = Row(quote(snapshot, ways[0].start.span), note=note)
        (sure if ways[0].is_sure else possible).append(row)
    return [
        Listing(f"{counted(len(sure), 'file')} with tests that reach a change", sure, 2 * ROWS),
        Listing("Possibly", possible, NAMES),
        sentence("Test files that changed: ", edited, 2 * ROWS),
        sentence("With a use that is or may be left behind: ", broken, ROWS),
        "" if found or broken else "No test was found that reaches a changed symbol.",
    ]


def untested(followed: Followed, snapshot: Snapshot) -> list[Block]:
    """The changed symbols that no test is confirmed to reach, each with any reason for doubt."""
    rows, tested = [], defaultdict(list)
    for way in _tests(followed, snapshot):
        tested[way.changed].append(way)
    for subject in followed.subjects:
        symbol, found = subject.symbol, tested[subject.symbol]
        if not any(way.is_sure for way in found):
            may = sentence("though ", (way.start.span.path for way in found), 2, " may")
            beyond = stops(subject.reach(snapshot))
            note = may or sentence("though the search stopped at ", beyond, 2, "")
            rows.append(Row(quote(snapshot, symbol.span), symbol, Code(name_of(symbol)), note))
    if not rows:
        return ["A test reaches each symbol that was followed." if followed.subjects else "None."]
    return [
        f"No test was found that reaches {len(rows):,} of {len(followed.subjects):,}. "
        "A test that drives a browser, or gets there through a framework, may still run them.",
        Listing("", sorted(rows, key=lambda row: bool(row.note)), 2 * ROWS),
    ]


def _surest(ways: Iterable[_Way[T]], key: Callable[[T], K]) -> dict[K, list[_Way[T]]]:
    """Ways by where they start, the shortest first. A doubtful one stays only if none is sure."""
    groups: dict[K, list[_Way[T]]] = defaultdict(list)
    for way in sorted(ways, key=lambda way: (not way.is_sure, way.steps)):
        if not (group := groups[key(way.start)]) or group[0].is_sure == way.is_sure:
            group.append(way)
    return groups


def _reaches(ways: list[_Way[T]]) -> Phrase:
    changed = names((name_of(way.changed) for way in ways), NAMES)
    return "reaches " if ways[0].is_sure else "may reach ", changed


def _case(snapshot: Snapshot, use: Reference | Mention) -> str:
    """The title or the name of the test that holds a use, if it is in one."""
    title = test_title(snapshot.read(use.span.path), use.span.line)
    return title or (use.within.name if use.within else "")


def _tests(followed: Followed, snapshot: Snapshot) -> Iterator[_Way[Reference | Mention]]:
    """The tests that reach each change. Through a caller left behind, only the sure ones count."""
    for subject, changed in followed.affected:
        for test in reaching_tests(subject, snapshot):
            # A test that builds a router need not run its handlers.
            used = [*(step.symbol for step in test.route[1:]), subject.symbol]
            only_registers = any(
                symbol and not step.use.is_call and is_wired(snapshot, symbol)
                for step, symbol in zip(test.route, used, strict=False)
            )
            is_sure = test.way != "possibly" and not only_registers
            if is_sure or subject.symbol == changed:
                yield _Way(test.uses[0], changed, is_sure, len(test.route))


def _wires(snapshot: Snapshot, subject: Subject, changed: Symbol) -> Iterator[_Way[Wire]]:
    """The wires that lead to a changed symbol, or to a caller that the change left behind."""
    symbol = subject.symbol
    if symbol.kind == "module":
        symbol = snapshot.whole_file(symbol.path)
    starts = [(symbol, 0, True)]
    for dependent in subject.reach(snapshot).everything():
        chain = [dependent, *dependent.route]
        # A link or a redirect to a handler does not run it.
        if dependent.symbol and not any(at.use.wire and not at.use.is_call for at in chain):
            starts.append((dependent.symbol, len(chain), is_run(dependent)))
    for start, steps, is_sure in starts:
        handled = links.handled_by(snapshot, start)
        yield from (_Way(wire, changed, is_sure and end.confirmed, steps) for wire, end in handled)
        yield from (
            _Way(at, changed, is_sure, steps + 1) for at in links.guarded_by(snapshot, start)
        )
        # A framework reads a view's fields and calls its hooks, with no call in the workspace.
        holder = snapshot.owner(start) if start.kind != "class" else start
        if holder and holder.kind not in CALLABLE and not handled:
            members = holder, *snapshot.members(holder)
            beside = [wire for one in members for wire, _ in links.handled_by(snapshot, one)]
            if beside and _is_hook(snapshot, start):  # which takes a search
                yield from (_Way(wire, changed, False, steps) for wire in beside)


def _is_hook(snapshot: Snapshot, symbol: Symbol) -> bool:
    """Whether it is a class, a field, or a method that no code here is known to call."""
    return symbol.kind not in CALLABLE or (
        cost(snapshot, symbol) > VERY_COMMON
        or not any(map(is_own, snapshot.callers(symbol).confirmed))
    )


def _declared_anew(followed: Followed, snapshot: Snapshot) -> list[Wire]:
    """The wires that a changed line declares, mounts or guards."""
    written = {Place(path, n) for path, at in followed.comparison.files.items() for n in at.written}
    kinds = links.running_in(snapshot, followed.comparison.files)

    def places(wire: Wire) -> Iterator[Place]:
        yield from (guard.place for guard in wire.guards)
        for end in wire.having("declares", "handles"):
            yield from (Place(end.path, end.line), *end.via)

    def among(source: Callable[[Snapshot, WireKind], Wiring]) -> list[Wire]:
        every = (wire for kind in kinds for wire in source(snapshot, kind).wires)
        return [wire for wire in every if not written.isdisjoint(places(wire))]

    return among(queries.surveyed) and among(queries.wiring)  # finding the senders takes long
