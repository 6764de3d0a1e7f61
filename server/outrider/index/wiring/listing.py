"""Routes that a framework's own code lists whole, where no tree of rows can describe them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import KW_ONLY, dataclass
from posixpath import dirname

from outrider.index import facts
from outrider.index.model import Symbol
from outrider.index.queries.symbols import role
from outrider.index.wiring import patterns
from outrider.index.wiring.model import ANY, SCREEN_NOTE, Address, End, Gap, Guard, Place, Wire
from outrider.index.wiring.patterns import HOLE, UNKNOWN, Pattern
from outrider.index.wiring.picks import block
from outrider.index.wiring.rows import RouteFinder
from outrider.index.wiring.terms import Reading, Term
from outrider.workspace.text import Unreadable


@dataclass(frozen=True)
class Listed:
    """A route with all its parts worked out."""

    methods: tuple[str, ...]
    """If empty, all."""
    pattern: Pattern
    declared: Place
    handler: Term | Place | None
    """A place is a page or template, which is shown with no function before it."""
    _: KW_ONLY
    application: str
    names: tuple[str, ...] = ()
    guards: tuple[Guard, ...] = ()
    via: tuple[Place, ...] = ()
    note: str = ""
    suffix: Pattern = ()
    """What a URL may end in as well, and the route's name leaves out, such as a format."""


def listing(
    find: Callable[[Reading], Iterable[Listed | Gap]], *, is_ordered: bool = False
) -> RouteFinder:
    """The row for code that lists routes. Of ordered ones, the first that matches is chosen."""

    def wires(reading: Reading) -> Iterator[Wire | Gap]:
        for number, one in enumerate(find(reading)):
            reading.store.work.give_way()
            turn = number if is_ordered else None
            yield from [one] if isinstance(one, Gap) else _wires(reading, one, turn)

    return RouteFinder(wires)


def modules(reading: Reading, paths: Iterable[str]) -> list[Term]:
    """Those of some files that exist, are parsed and are no tests."""
    own = sorted(path for path in set(paths) & reading.store.paths if not role(path)[1])
    return list(map(reading.module, reading.store.files(own)))


def classes_in(module: Term) -> list[Term]:
    """The named classes that a file declares, at any depth."""
    decls = enumerate(module.file.facts.decls)
    return [module.at(facts.Declared(n)) for n, one in decls if one.kind == "class" and one.name]


def statements(holder: Term) -> list[Term]:
    """The calls that a function, block or file makes itself, and not in a block within it."""

    def by_block() -> dict[object, list[facts.Expr]]:
        found = defaultdict(list)
        for call in holder.reading.module(holder.file).calls_within():
            found[block(call)[0].key].append(call.expr)
        return found

    known: dict[object, list[facts.Expr]]
    known = holder.reading.once(("statements", holder.file.path), by_block, {})
    return list(map(holder.at, known.get(holder.key, ())))


def lines_of(reading: Reading, path: str) -> list[str]:
    """A file's lines, or none if it cannot be read."""

    def read() -> list[str]:
        with suppress(Unreadable):
            return list(reading.store.read(path).lines) if path else []
        return []

    return reading.once(("lines", path), read, [])


def folders_above(path: str) -> Iterator[str]:
    """The folders around a file, innermost first, each with a final slash. The root is empty."""
    while (path := dirname(path)).strip("/"):
        yield f"{path}/"
    yield ""


def _around(reading: Reading, place: Place) -> Symbol | None:
    files = reading.store.files([place.path])
    return next((reading.layout(file).enclosing.at(place.line) for file in files), None)


def _wires(reading: Reading, route: Listed, turn: int | None) -> Iterator[Wire | Gap]:
    pattern, at, handler = patterns.joined([route.pattern]), route.declared, route.handler
    if UNKNOWN in pattern[1:]:
        yield Gap("unknown path", at)
    via = tuple(dict.fromkeys(place for place in route.via if place != at))
    ends = [End("declares", at.path, at.line, _around(reading, at), via=via, note=route.note)]
    if handler:
        symbol = handler.symbol if isinstance(handler, Term) else _around(reading, handler)
        place = handler.place if isinstance(handler, Term) else handler
        note = SCREEN_NOTE * isinstance(handler, Place)
        ends.insert(0, End("handles", place.path, place.line, symbol, note=note))
    aliases = tuple(dict.fromkeys(name for name in route.names if name and HOLE not in name))
    guards = tuple(dict.fromkeys(route.guards))
    for method in route.methods or [ANY]:
        name = f"{method} {patterns.spelled(pattern)}"
        address = Address(method, (*pattern, *route.suffix), route.application, turn)
        yield Wire("route", name, tuple(ends), "", aliases, guards, address)
