"""Works out all wires of one kind, by applying the rules of each framework that is in use.

It is done in parts, which `Store.recall` keeps, so an edit costs only the parts that it touches.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Set
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import TypeVar

from outrider.index.queries.symbols import role
from outrider.index.resolve.resolver import Resolver
from outrider.index.search.roles import is_example, is_minified
from outrider.index.storage.store import Store
from outrider.index.wiring import catalogue, ends
from outrider.index.wiring.config_files import content_of
from outrider.index.wiring.declarations import dotted, import_path, is_under
from outrider.index.wiring.model import KINDS, SCREEN, Found, Gap, Place, WireKind, Wiring
from outrider.index.wiring.patterns import HOLE
from outrider.index.wiring.routes import routes
from outrider.index.wiring.rows import Framework, Wired
from outrider.index.wiring.senders import with_senders
from outrider.index.wiring.setting_uses import passed_on, unfollowed
from outrider.index.wiring.sites import Search, is_by_file
from outrider.index.wiring.tables.joining import joined_tables
from outrider.index.wiring.terms import Reading

T = TypeVar("T")
_ByFile = dict[str, list[Found]]


def survey(store: Store, kind: WireKind) -> Wiring:
    """The wires of a kind. Routes come without their senders, which cost several times as much."""
    parts, used = _Parts(store, kind), catalogue.in_use(store, kind)
    if kind == "route":
        ruled = store.work.through("Finding routes", [one for one in used if one.rows])
        each = [parts.kept(one, partial(routes, framework=one)) for one in ruled]
        wires = [wire for own, _ in each for wire in own]
        gaps = [gap for _, own in each for gap in own]
        served = (wire for wire in wires if not wire.name.startswith(f"{SCREEN} "))
        found = Wiring(wires, sorted({wire.framework for wire in served}), gaps)
    elif kind in ("table", "setting"):  # their rows share most of their work
        found = parts.kept(kind, lambda reading: _of_data(reading, parts.ruled, kind))
    else:
        every = list(parts.ends())
        wires, gaps = ends.joined(kind, every), ends.unfollowed_uses([end for _, end in every])
        found = Wiring(wires, sorted({name for name, end in every if end.name.strip(HOLE)}), gaps)
    gaps = [*found.gaps, *parts.read(partial(_unknown, used=used))]
    for one in used:
        if any(row.kind == kind for row in one.unseen):
            gaps += parts.kept((one, "unseen", kind), partial(_unseen, framework=one, kind=kind))
    if kind in ("event", "job", "table"):
        idle = {one: at for one, at in used.items() if one.name not in found.frameworks}
        gaps += parts.read(partial(_fruitless, idle=idle, kind=kind))
    return replace(found, gaps=gaps)


def senders_added(store: Store, found: Wiring, only: Set[str]) -> Wiring:
    """The routes of a survey with their senders.

    If `only` names languages, most senders in other languages and in tests are left out.
    """
    parts = _Parts(store, "route")
    sent = [end for _, end in parts.ends(only)]
    wires, strays = parts.read(lambda reading: with_senders(reading, found.wires, sent))
    return replace(found, wires=wires, strays=strays)


class _Parts:
    """Runs the parts of one kind's survey, each on a resolver of its own."""

    def __init__(self, store: Store, kind: WireKind) -> None:
        self._store, self._kind = store, kind
        used = catalogue.in_use(store, None if kind == "route" else kind)  # senders count too
        self.ruled = tuple(one for one in used if one.rows and one.has_rules(kind))
        self._only_tested = frozenset(
            one
            for one, paths in used.items()
            if one.packages and one.signs is None and paths and all(role(at)[1] for at in paths)
        )
        self._packages = tuple(dotted(name) for one in self.ruled for name in one.packages)
        with_proxies = (catalogue.load(one) for one in catalogue.entries() if one.has_proxies)
        self._proxies = dict(pair for one in with_proxies for pair in one.proxies)

    def read(self, work: Callable[[Reading], T]) -> T:
        reading = Reading(Resolver(self._store), self._packages)
        reading.proxies, reading.only_tested = self._proxies, self._only_tested
        try:
            return work(reading)
        finally:
            reading.forget()

    def kept(
        self,
        part: Hashable,
        work: Callable[[Reading], T],
        mend: Callable[[T, Set[str]], T] | None = None,
    ) -> T:
        """What `read` gives, now or from an earlier version: see `Recall.of`."""
        key = part, self.ruled, self._only_tested
        return self._store.recall.of(key, partial(self.read, work), mend)

    def ends(self, only: Set[str] = frozenset()) -> Iterator[tuple[str, Found]]:
        """What the rows find, each end with the name of its framework."""
        ruled = (one for one in self.ruled if not only or catalogue.is_for(one, only))
        rows = [(one, row) for one in ruled for row in ends.rows_for(one, self._kind)]
        doing = f"Finding {'request' if self._kind == 'route' else self._kind}s"
        for one, row in self._store.work.through(doing, rows):
            if isinstance(row, Wired) and is_by_file(row.at):
                by_file = self._by_file(one, row, in_tests=False)
                if not only:
                    by_file = by_file | self._by_file(one, row, in_tests=True)
                found = [end for path in sorted(by_file) for end in by_file[path]]
            else:
                found = self.kept((one, row), partial(ends.found_by_row, framework=one, row=row))
            yield from ((one.name, end) for end in found)

    def _by_file(self, one: Framework, row: Wired, *, in_tests: bool) -> _ByFile:
        def is_meant(path: str) -> bool:
            return role(path)[1] == in_tests

        def mend(old: _ByFile, changed: Set[str]) -> _ByFile:
            among = set(filter(is_meant, changed)).__contains__
            new = self.read(lambda reading: ends.found_by_file(reading, one, row, among))
            return {path: found for path, found in old.items() if path not in changed} | new

        work = partial(ends.found_by_file, framework=one, row=row, among=is_meant)
        return self.kept((one, row, in_tests), work, mend)


def _of_data(reading: Reading, ruled: tuple[Framework, ...], kind: WireKind) -> Wiring:
    """The tables or the settings."""
    each = reading.store.work.through(f"Finding {kind}s", ruled)
    every = [(one.name, end) for one in each for end in ends.found_by(reading, one, kind)]
    names = sorted({name for name, _ in every})
    if kind == "table":
        return Wiring(joined_tables(every), names)
    wires = ends.joined(kind, every)
    return Wiring(passed_on(wires), names, unfollowed(reading, wires))


def _unknown(reading: Reading, used: dict[Framework, list[str]]) -> list[Gap]:
    """The frameworks that have no rules, and the files of the others that were not parsed."""
    skipped, gaps = reading.store.skipped(), list[Gap]()
    for framework, paths in used.items():
        if framework.rows:
            unparsed = [path for path in paths if path in skipped and not role(path)[0]]
            unparsed = [
                path for path in unparsed if not is_minified(path, content_of(reading, path))
            ]
            gaps += [Gap("not parsed", Place(path, 1), framework.name) for path in unparsed]
        else:
            places = islice(_imports(reading, framework, paths), 1)
            gaps += [Gap("unknown framework", place, framework.name) for place in places]
    return gaps


def _unseen(reading: Reading, framework: Framework, kind: WireKind) -> list[Gap]:
    search = Search(reading, framework, in_tests=False)
    rows = (row for row in framework.unseen if row.kind == kind)
    return [Gap(row.reason, site.place) for row in rows for site in search.sites(row.at)]


def _fruitless(reading: Reading, idle: dict[Framework, list[str]], kind: WireKind) -> list[Gap]:
    """Where frameworks that gave no end are imported, if they are for this kind of wire alone."""
    return [
        Gap("nothing found", place, one.name)
        for one, paths in idle.items()
        if one.rows and not any(one.has_rules(other) for other in KINDS if other != kind)
        for place in islice(_imports(reading, one, paths), 1)
    ]


def _imports(reading: Reading, framework: Framework, paths: list[str]) -> Iterator[Place]:
    """Where those of some files that are no tests import a framework."""
    packages = tuple(map(dotted, framework.packages))
    own = [path for path in paths if packages and not any(role(path))]
    for file in reading.store.files(sorted(own, key=is_example)):
        module = reading.module(file)
        for ref in file.facts.imports():
            if is_under(import_path(module.at(ref.expr)), packages):
                yield Place(file.path, ref.line)
                break
