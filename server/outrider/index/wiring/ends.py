"""Reads the ends that `Wired` and `Finder` rows describe, and joins them to wires by name."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from outrider.index.search.roles import is_test
from outrider.index.wiring.handlers import handlers
from outrider.index.wiring.methods import methods_in
from outrider.index.wiring.model import ROLES, End, Found, Gap, Place, Wire, WireKind
from outrider.index.wiring.patterns import HOLE
from outrider.index.wiring.rows import Calls, Finder, Framework, Wired
from outrider.index.wiring.sites import Search, is_by_file, variants
from outrider.index.wiring.terms import Reading, Term
from outrider.index.wiring.texts import texts_of

_MAX_FRUITLESS = 30
"""Callers in a row that say nothing of a URL. After those it is taken to be data."""
_UNFOLLOWED = HOLE * 2
"""In place of a name, at a call that is surely a framework's and gave none. It makes no wire."""


def found_by(reading: Reading, framework: Framework, kind: WireKind) -> Iterator[Found]:
    """The ends of one kind that a framework's rows find."""
    for row in rows_for(framework, kind):
        yield from found_by_row(reading, framework, row)


def rows_for(framework: Framework, kind: WireKind) -> list[Finder | Wired]:
    return [row for row in framework.rows if isinstance(row, Finder | Wired) and row.kind == kind]


def found_by_row(reading: Reading, framework: Framework, row: Finder | Wired) -> list[Found]:
    if isinstance(row, Finder):
        return list(row.find(reading))
    sites = _search(reading, framework, row).sites(row.at)
    return [found for site in sites for found in _found_at(framework, row, site)]


def found_by_file(
    reading: Reading, framework: Framework, row: Wired, among: Callable[[str], bool]
) -> dict[str, list[Found]]:
    """The ends of a row that `is_by_file`, by the file of the site that each comes from."""
    assert is_by_file(row.at)
    found: dict[str, list[Found]] = {}
    for site in _search(reading, framework, row).calls(row.at, among):
        found.setdefault(site.file.path, []).extend(_found_at(framework, row, site))
    return found


def joined(kind: WireKind, found: Iterable[tuple[str, Found]]) -> list[Wire]:
    """The wires that ends make, each end given with its framework. An alias leads to its wire."""
    every = [(framework, one) for framework, one in found if one.name.strip(HOLE)]
    every += list(_inherited(every))
    names = {one.name for _, one in every if one.aliases}
    aliased = defaultdict[str, set[str]](set)
    for _, one in every:
        for alias in set(one.aliases) - names:
            aliased[alias].add(one.name)
    groups = defaultdict[str, list[tuple[str, Found]]](list)
    for framework, one in every:
        meant = sorted(aliased.get(one.name, [one.name]))
        end = replace(one.end, confirmed=one.end.confirmed and len(meant) == 1)
        for name in meant:
            groups[name].append((framework, replace(one, end=end)))
    return [
        Wire(
            kind,
            name.replace(HOLE, "…"),
            ordered(one.end for _, one in group),
            next(framework for framework, one in group if not one.only_joins),
            tuple(sorted({alias for _, one in group for alias in one.aliases} - {name})),
        )
        for name, group in sorted(groups.items())
        if not all(one.only_joins or is_test(one.end.path) for _, one in group)
    ]


def unfollowed_uses(found: list[Found]) -> list[Gap]:
    """The calls of a framework, outside tests, from which no row got a name."""
    named = [one.end for one in found if one.name.strip(HOLE)]
    followed = {at for end in named for at in (Place(end.path, end.line), *end.via)}
    places = {Place(one.end.path, one.end.line) for one in found if one.name == _UNFOLLOWED}
    return [Gap("unknown use", at) for at in sorted(places - followed) if not is_test(at.path)]


def ordered(ends: Iterable[End]) -> tuple[End, ...]:
    """By role, the confirmed first, and one for each role on a line."""
    found: dict[object, End] = {}
    for end in sorted(ends, key=lambda e: (ROLES.index(e.role), not e.confirmed, e.path, e.line)):
        found.setdefault((end.role, end.path, end.line), end)
    return tuple(found.values())


def _inherited(every: list[tuple[str, Found]]) -> Iterator[tuple[str, Found]]:
    """A message is sent on the wires of its bases too, and has their handlers on its own."""
    heirs = defaultdict[str, set[str]](set)
    for framework, one in every:
        for base in one.bases:
            heirs[base] |= set() if is_test(one.end.path) else {one.name}
            yield framework, replace(one, name=base, only_joins=True)
    for framework, one in every:
        for heir in sorted(heirs.get(one.name, ())) if one.end.role == "handles" else ():
            end = replace(one.end, note=f"listens for {one.name}")
            yield framework, replace(one, name=heir, end=end)


def _search(reading: Reading, framework: Framework, row: Wired) -> Search:
    return Search(reading, framework, in_tests=row.role == "sends" or row.kind == "table")


def _found_at(framework: Framework, row: Wired, site: Term) -> Iterator[Found]:
    fruitless = 0

    def knowledge(variant: Term) -> int:
        """An unknown part that fills a segment of a URL is a parameter, and no lack."""
        nonlocal fruitless
        if row.kind == "route" and fruitless > _MAX_FRUITLESS:
            return -1
        names = [name.replace(f"/{HOLE}", "/") for name in texts_of(row.name(variant))]
        known = sum(len(name.replace(HOLE, "").strip("/")) > 0 for name in names[:1])
        fruitless = 0 if known else fruitless + 1
        known += len(methods_in(row.method(variant))[:1])
        if row.kind == "route":  # `/api/items` says more than `/api/…`
            known += max((len(re.findall(r"/\w", name)) for name in names), default=0)
        return known - min((name.count(HOLE) for name in names), default=1)

    is_named = False
    for variant in variants(site, knowledge):
        aliases = tuple(name for name in texts_of(row.aliases(variant)) if HOLE not in name)
        methods, bases = methods_in(row.method(variant)) or ("",), texts_of(row.bases(variant))
        for end in _ends(framework, row, variant):
            for name in texts_of(row.name(variant)):
                is_named = is_named or bool(name.strip(HOLE))
                for method in methods:
                    yield Found(row.kind, name, end, aliases, method, row.only_joins, tuple(bases))
    is_sure = isinstance(row.at, Calls) and not (row.at.any_origin or row.only_joins)
    if is_sure and not is_named and row.kind in ("event", "job"):
        yield Found(row.kind, _UNFOLLOWED, End(row.role, site.file.path, site.line))


def _ends(framework: Framework, row: Wired, site: Term) -> Iterator[End]:
    """An end in a wrapper is put at the call of the wrapper that gives the name."""
    calls = [site, *(call for call in site.bound.values() if call.call)]
    note = " ".join(texts_of(row.note(site))).replace(HOLE, "…")
    for picked in row.place(site):
        found = handlers(picked, framework.handler_method) if row.role == "handles" else []
        own = picked if picked.line and picked.key != site.key else calls[-1]
        for place in [handler.target for handler in found] or [own]:
            via = tuple(call.place for call in reversed(calls) if call.place != place.place)
            yield End(row.role, place.file.path, place.line, place.symbol, row.confirmed, via, note)
