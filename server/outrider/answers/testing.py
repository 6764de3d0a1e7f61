"""The section on the tests that reach a symbol: the likeliest to catch a fault first, and why."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from outrider.answers.reach import Dependent, tests_of_methods
from outrider.answers.scanning import around
from outrider.answers.sources import read_all
from outrider.answers.subject import Subject
from outrider.answers.wording import in_test, is_test_code, names, user
from outrider.base.printable import counted
from outrider.citations.shown import Shown
from outrider.index.index import Index
from outrider.index.model import Reference, Symbol
from outrider.index.queries.symbols import module_names
from outrider.index.search.query import words
from outrider.index.search.roles import is_test
from outrider.reports.markdown import cite, code
from outrider.workspace.text import Text

_ROWS, _FILES = 6, 3
_CASE = re.compile(r"""\s*(?:it|test)(?:\.\w+)?\(\s*(['"`])(.{1,100}?)\1""")
_FIXTURE = re.compile(r"(?i)_|set_?up|tear_?down|before|after")


@dataclass(frozen=True)
class _Test:
    uses: list[Reference]
    through: Dependent | None

    @property
    def use(self) -> Reference:
        return self.uses[0]


async def tests(subject: Subject, shown: Shown) -> str:
    symbol, reach = subject.symbol, await subject.reach()
    references = [r for r in await subject.references() if in_test(r)]
    # A class that few tests name is made in their set-up. For the others, this takes seconds.
    is_sparse = len({use.within for use in reach.tests}) <= 2 * _ROWS
    routes = [
        (reach.tests, None),
        (await tests_of_methods(subject.index, symbol) if is_sparse else [], None),
        *((d.tests, d) for d in sorted(reach.everything(), key=lambda d: len(d.route))),
        ([r for r in references if symbol.kind == "module"], None),
        ([r for r in references if not r.confirmed], None),
        ([r for r in await subject.spelled() if in_test(r)], None),
    ]
    found = _each_once(routes)
    if symbol.kind == "module" and (beside := await _beside(subject.index, symbol.path)):
        return f"{beside}\n\n{await _listed(subject, found, shown)}" if found else beside
    if not found:
        return "No test was found that reaches it, though one may do so through other code."
    return await _listed(subject, found, shown)


async def _beside(index: Index, path: str) -> str:
    """The tests that need no import of a file: Rust's inside it, and Go's in its `_test.go`."""
    home = re.sub(r"\.go$", "_test.go", path)
    if is_test(path) or home not in await index.offload(index.workspace.paths):
        return ""
    own = [s.name for s in await index.outline(home) if s.kind == "function" and is_test_code(s)]
    own.sort(key=lambda name: not name.lower().startswith("test"))
    holder = "module" if home == path else f"file, {code(home)},"
    return f"Its own test {holder} holds {names(own, _ROWS)}." if own else ""


async def _listed(subject: Subject, found: list[_Test], shown: Shown) -> str:
    symbol = subject.symbol
    chosen = _best(found, symbol)
    texts = await read_all(subject.index, (test.use.span.path for test in chosen))
    rows = [_row(test, symbol, texts[test.use.span.path], shown) for test in chosen]
    if rest := [test for test in found if test not in chosen]:
        sure = [test for test in rest if test.use.confirmed]
        files = Counter(test.use.span.path for test in sure or rest)
        fullest = ", ".join(f"{code(path)} ({n:,})" for path, n in files.most_common(_FILES))
        rows.append(f"- {len(rest):,} more, {'most ' * (len(files) > _FILES)}in {fullest}")
    return f"{_totals(found)}\n\n" + "\n".join(rows)


def _each_once(routes: Iterable[tuple[list[Reference], Dependent | None]]) -> list[_Test]:
    """A test that reaches it in several ways keeps the first."""
    found: dict[tuple[str, Symbol | None], _Test] = {}
    for references, through in routes:
        grouped = defaultdict(list)
        for reference in references:
            grouped[reference.span.path, reference.within].append(reference)
        found = {key: _Test(uses, through) for key, uses in grouped.items()} | found
    return sorted(found.values(), key=lambda test: test.use.span)


def _totals(found: list[_Test]) -> str:
    kinds = Counter(
        "possibly" if not t.use.confirmed else "through other code" if t.through else "directly"
        for t in found
    )
    ways = [
        f"{kinds[way]:,} {way}"
        for way in ("directly", "through other code", "possibly")
        if kinds[way]
    ]
    files = counted(len({test.use.span.path for test in found}), "test file")
    return f"Reached from {counted(len(found), 'place')} in {files}: {', '.join(ways)}."


def _best(found: list[_Test], symbol: Symbol) -> list[_Test]:
    """Each choice makes the rest of its file count for less, so that one file cannot fill all."""
    scores = [_score(test, symbol) for test in found]
    left, chosen = set(range(len(found))), list[_Test]()
    while left and len(chosen) < _ROWS:
        taken = Counter(test.use.span.path for test in chosen)
        best = max(left, key=lambda at: (scores[at] - taken[found[at].use.span.path], -at))
        left.remove(best)
        chosen.append(found[best])
    return chosen


def _score(test: _Test, symbol: Symbol) -> float:
    use, wanted = test.use, set(words(f"{symbol.qualified} {symbol.path.rpartition('.')[0]}"))
    is_helper = use.within and (use.within.kind == "class" or _FIXTURE.match(use.within.name))
    return (
        2 * _is_named_after(use, symbol)
        + 1.5 * _is_in_its_file(use, symbol)
        + min(len(wanted & set(words(f"{use.span.path} {user(use)}"))), 4) / 4
        + min(len(test.uses), 5) / 5
        - 1.5 * len(test.through.route if test.through else [])
        + 2 * bool(use.within and use.within.name.lower().startswith("test"))
        - 2 * bool(is_helper)
        - 8 * (not use.confirmed)
    )


def _is_named_after(use: Reference, symbol: Symbol) -> bool:
    return use.within is not None and set(words(symbol.name)) <= set(words(user(use)))


def _is_in_its_file(use: Reference, symbol: Symbol) -> bool:
    """Like `test_cart.py`, `cart-spec.ts` or `cart/tests.py` for `cart`."""
    return _topic(use.span.path) == _topic(symbol.path)


def _topic(path: str) -> set[str]:
    parts = (set(words(part)) - {"test", "tests", "spec"} for part in reversed(module_names(path)))
    return next(filter(None, parts), set())


def _row(test: _Test, symbol: Symbol, text: Text, shown: Shown) -> str:
    use = test.use
    shown.line(text, use.span.line)
    verb = {"called": "calls", "imported": "imports", "extended": "extends"}.get(use.use, "uses")
    if test.through:
        reasons = ["through " + " → ".join(code(step.name) for step in test.through.route)]
    elif not use.confirmed:
        is_text = re.search(r"[\"'][\w$.:#]*$", around(text, use.span)[0])
        reasons = [
            "names it in a string" if is_text else "uses its name on something of unknown type"
        ]
    elif use.through and symbol.kind == "class":
        reasons = [f"calls its {names((r.through.name for r in test.uses if r.through), _FILES)}"]
    else:
        times = {1: "", 2: " twice"}.get(len(test.uses), f" {len(test.uses):,} times")
        reasons = [f"{verb} it{times}"]
    if _is_named_after(use, symbol):
        reasons.append("is named after it")
    elif _is_in_its_file(use, symbol):
        reasons.append("is in its module's test file")
    name = user(use) if use.within else _title(text, use.span.line)
    label = f"{code(name)} " if name else ""
    return f"- {label}{cite(use.span.path, use.span.line)}: {', and '.join(reasons)}"


def _title(text: Text, line: int) -> str:
    """Of the `it("…")` or `test("…")` around a line, since such a test declares nothing."""
    depth = 1_000
    for number in range(line, max(line - 200, 0), -1):
        source = text.line(number)
        if source.strip() and (indent := len(source) - len(source.lstrip())) < depth:
            if case := _CASE.match(source):
                return case[2]
            depth = indent
    return ""
