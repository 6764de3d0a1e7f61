"""The tests that reach a symbol: the likeliest to catch a fault first, and why."""

from __future__ import annotations

from collections import Counter, defaultdict
from dataclasses import dataclass

from outrider.answers import unseen
from outrider.answers.answer import Block, Code, Listing, Phrase, Row, joined, names, quote
from outrider.answers.impact import name_of
from outrider.answers.subject import Subject
from outrider.base.printable import counted
from outrider.index.model import Mention, Reference, Symbol
from outrider.index.queries.dependents import Dependent, in_test, tests_of_methods
from outrider.index.queries.excerpts import test_title
from outrider.index.queries.symbols import module_names, role_of
from outrider.index.search.query import words
from outrider.index.search.roles import is_test
from outrider.index.snapshot import Snapshot

_ROWS = 6
_HELPERS = ("_", "setup", "set_up", "teardown", "tear_down", "before", "after")
_VERBS = {"called": "calls", "imported": "imports", "extended": "extends"}


@dataclass(frozen=True)
class _Test:
    uses: list[Reference | Mention]
    route: list[Dependent]
    """The code between the test and the symbol."""

    @property
    def way(self) -> str:
        is_sure = isinstance(self.uses[0], Reference) and self.uses[0].confirmed
        if self.route:
            return "possibly" if self.route[0].is_doubtful else "through other code"
        return "directly" if is_sure else "possibly"


def tests(subject: Subject, snapshot: Snapshot) -> list[Block]:
    symbol, found = subject.symbol, reaching_tests(subject, snapshot)
    beside = _beside(snapshot, symbol.path) if symbol.kind == "module" else ""
    if not found:
        none = "No test was found that reaches it, though one may do so through other code."
        return [beside or unseen.none(snapshot, none)]
    # Each test makes the rest of its file count for less, so that one file cannot fill the list.
    turns, ranks = Counter[str](), {}
    for score, at in sorted((-_score(test, symbol), at) for at, test in enumerate(found)):
        ranks[at] = score + turns[path := found[at].uses[0].span.path]
        turns[path] += 1
    rows = [_row(snapshot, found[at], symbol) for at in sorted(ranks, key=ranks.__getitem__)]
    ways = ", ".join(f"{n:,} {way}" for way, n in Counter(test.way for test in found).items())
    totals = f"{counted(len(found), 'place')} in {counted(len(turns), 'test file')}: {ways}"
    return [beside, f"Reached from {totals}.", Listing("", rows, _ROWS)]


def reaching_tests(subject: Subject, snapshot: Snapshot) -> list[_Test]:
    """Each test once, with its surest way to the symbol."""
    symbol, reach = subject.symbol, subject.reach(snapshot)
    # A class that few tests name is made in their set-up. For the others, this takes seconds.
    is_sparse = len({use.within for use in reach.tests}) <= 2 * _ROWS
    ways = [
        _Test([*reach.tests], []),
        _Test([*tests_of_methods(snapshot, symbol)] if is_sparse else [], []),
        _Test([*subject.uses(snapshot, confirmed=True)] if symbol.kind == "module" else [], []),
        *(
            _Test([*dependent.tests], [dependent, *dependent.route])
            for dependent in sorted(reach.everything(), key=lambda d: (d.is_doubtful, len(d.route)))
        ),
        _Test([*subject.uses(snapshot, confirmed=False)], []),
        _Test([*subject.leads(snapshot)] if subject.is_distinct else [], []),
    ]
    found: dict[tuple[str, Symbol | None], _Test] = {}
    for way in ways:
        grouped = defaultdict(list)
        for use in filter(in_test, way.uses):
            grouped[use.span.path, use.within].append(use)
        found |= {key: _Test(uses, way.route) for key, uses in grouped.items() if key not in found}
    return list(found.values())


def _beside(snapshot: Snapshot, path: str) -> Phrase:
    """The tests that need no import of a file: Rust's inside it, and Go's in its `_test.go`."""
    home = f"{path.removesuffix('.go')}_test.go" if path.endswith(".go") else path
    inside = snapshot.outline(home) if home in snapshot.workspace and not is_test(path) else []
    own = [s.name for s in inside if s.kind == "function" and role_of(s)[1]]
    own.sort(key=lambda name: not name.lower().startswith("test"))
    holder = "module" if home == path else ("file, ", Code(home), ",")
    return ("Its own test ", holder, " holds ", names(own, _ROWS), ".") if own else ""


def _score(test: _Test, symbol: Symbol) -> float:
    """How likely a test is to catch a fault in a symbol."""
    path, within = test.uses[0].span.path, test.uses[0].within
    name = within.name.lower() if within else ""
    wanted = set(words(f"{symbol.qualified} {symbol.path.rpartition('.')[0]}"))
    return (
        2 * _is_named_after(within, symbol)
        + 1.5 * (_topic(path) == _topic(symbol.path))
        + min(len(wanted & set(words(f"{path} {within.qualified if within else ''}"))), 4) / 4
        + min(len(test.uses), 5) / 5
        - 1.5 * len(test.route)
        + 2 * name.startswith("test")
        - 2 * (name.startswith(_HELPERS) or (within is not None and within.kind == "class"))
        - 8 * (test.way == "possibly")
    )


def _is_named_after(test: Symbol | None, symbol: Symbol) -> bool:
    return test is not None and set(words(symbol.name)) <= set(words(test.qualified))


def _topic(path: str) -> set[str]:
    """The words that a file is about: "cart" for `cart.py`, `test_cart.py` and `cart/tests.py`."""
    parts = (set(words(part)) - {"test", "tests", "spec"} for part in reversed(module_names(path)))
    return next(filter(None, parts), set())


def _row(snapshot: Snapshot, test: _Test, symbol: Symbol) -> Row:
    use = test.uses[0]
    reason: Phrase = "uses its name on something of unknown type"
    if isinstance(use, Mention):
        reason = "names it in a string"
    elif test.route:
        steps = joined((Code(name_of(step)) for step in test.route), " → ")
        reason = "possibly " * (test.way == "possibly"), "through ", steps
    elif use.wire:
        reason = "sends " if use.confirmed else "may send ", Code(use.wire)
    elif use.through and symbol.kind == "class":
        reason = "calls its ", Code(use.through.name)
    elif use.confirmed:
        times = {1: "", 2: " twice"}.get(len(test.uses), f" {len(test.uses):,} times")
        reason = f"{_VERBS.get(use.use, 'uses')} it{times}"
    if _is_named_after(use.within, symbol):
        reason = reason, ", and is named after it"
    elif _topic(use.span.path) == _topic(symbol.path):
        reason = reason, ", and is in its module's test file"
    line = quote(snapshot, use.span)
    title = "" if use.within else test_title(line.source.text(), use.span.line)
    return Row(line, use.within, title and Code(title), reason)
