"""The tour of a whole project: what it is, where it starts, one request, and what all rests on."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable
from functools import partial
from posixpath import basename, dirname

from outrider.answers.answer import Block, Code, Listing, Row, holder, joined, names, quote
from outrider.answers.tour import flow
from outrider.answers.tour.calls import is_logging
from outrider.answers.tour.parts import (
    SCREENFUL,
    Part,
    Parts,
    certain,
    changes,
    is_own,
    own,
    senders,
    size,
    traffic,
)
from outrider.answers.tour.settings import configuration
from outrider.answers.tour.tables import table
from outrider.base.printable import counted
from outrider.index.languages import language_of
from outrider.index.model import Symbol
from outrider.index.queries.accounting import confirmed_each
from outrider.index.queries.entry_points import EntryPoint
from outrider.index.queries.layout import Layout, layout
from outrider.index.queries.symbols import module_names
from outrider.index.search.fulltext import stem
from outrider.index.search.query import words
from outrider.index.search.roles import is_example
from outrider.index.snapshot import CALLABLE
from outrider.index.wiring.model import ANY, KINDS, SCREEN, Place, Wire, WireKind

_FOLDERS, _NAMES, _FEW, _LEAST_USERS = 6, 5, 3, 5
_WEIGHED, _CALLS, _TABLES = 16, 3, 2
_CORES, _CORES_OF_A_LIBRARY, _CANDIDATES, _SUBSTANTIAL, _MOST_FILES = 2, 6, 12, 8, 1_000
_CHANGING = 10
"""What it counts for, in choosing a request, that a route changes something."""
_ADVERTISED = 3
"""How many times a table's traffic counts if the project's description names it."""
_ACCESS = r"(?i)auth|login|logged|session|permission|user"
_EVERY_PROJECT = r"(?i)^(?:user|app|application|project|client|source)s?$"
"""Words that a description uses for the software and its audience, and seldom for its data."""
_HOUSEKEEPING = r"(?i)(?:user|role|permission|session|token|setting|config|profile|group)s?"
"""Tables that most applications have, and that say little about this one."""
_ENTRIES = {
    "program": "A program starts here.",
    "server": "The web server is set up here.",
    "declared": "The manifest declares this entry point.",
    "library": "This is what the library offers to its users.",
    "most used type": "Nothing declares an entry point, and most files name this type.",
}
_Placed = tuple[Wire, Place]


def of_project(parts: Parts) -> list[Part]:
    found = layout(parts.snapshot)
    tables, subject = _main_tables(parts, found)
    request = _typical_request(parts, found, tables[:_NAMES], subject)
    handler = parts.handler_of(request) if request else None
    tour = [
        *_about(parts, found),
        *_start(parts, found, handler),
        *([*_router(parts, request), *_guarded_flow(parts, request)] if request else []),
        *filter(None, (table(parts, wire) for wire in tables[:_TABLES])),
    ]
    kinds: list[WireKind] = ["job", "event"]
    unseen = [kind for kind in kinds if all(part.kind != kind for part in tour)]
    tour += [part for kind in unseen for part in _background(parts, kind)]
    tour += _cores(parts, found, tour, handler)
    return [*tour, *configuration(parts), *(flow.tested(parts, request) if request else [])]


def _main_tables(parts: Parts, found: Layout) -> tuple[list[Wire], Wire | None]:
    """The much used tables in order, and the first again if the project's description names it."""
    text = " ".join(parts.snapshot.read(at.path).line(at.line) for at in found.about)
    said = set(_stems(re.sub(r"\w+://\S+", "", text)))
    tables = [wire for wire in parts.wires("table") if traffic(wire) >= _FEW]
    named = [
        wire
        for wire in tables
        if any(set(noun) <= said for noun in _nouns(wire))
        if not re.search(_EVERY_PROJECT, wire.name)
    ]

    def weight(wire: Wire) -> float:
        if any(re.fullmatch(_HOUSEKEEPING, name) for name in (wire.name, *wire.aliases)):
            return traffic(wire) / _ADVERTISED
        # `order` gains from `order_items`.
        lead = _stems(wire.name)
        dependents = [at for at in tables if _stems(at.name)[:-1] == lead]
        total = traffic(wire) + sum(map(traffic, dependents)) / 2
        return total * (_ADVERTISED if wire in named else 1)

    tables = sorted(tables, key=weight, reverse=True)
    return tables, next((wire for wire in tables[:1] if wire in named), None)


def _nouns(table: Wire) -> list[list[str]]:
    """The stems of a table's name, and of its model's."""
    return [stems for name in (table.name, *table.aliases) if (stems := _stems(name))]


def _stems(text: str) -> list[str]:
    return list(map(stem, words(text)))


def _about(parts: Parts, found: Layout) -> list[Part]:
    """What the project says of itself, its largest folders, and how many wires it has."""
    snapshot = parts.snapshot
    if found.about:
        path = found.about[-1].path
        said = [span.line for span in found.about if span.path == path]
        lines = said[0], said[-1]
    elif found.parts:
        lines = parts.paragraph(path := found.parts[0].files[0].path, 1)
    else:
        return []
    folders = [
        (Code(f"{part.folder or '.'}/"), f" ({counted(part.lines, 'line')})")
        for part in found.parts[:_FOLDERS]
    ]
    wired = [counted(count, kind) for kind in KINDS if (count := len(parts.wires(kind)))]
    frameworks = Counter(at.framework for kind in ("route", "table") for at in parts.wires(kind))
    used = names((name for name, _ in frameworks.most_common() if name), _NAMES)
    blocks: list[Block] = [
        ("Most of the code is in ", joined(folders, ", "), ".") if folders else "",
        (f"The index found {', '.join(wired)}", (", declared with ", used) if used else "", ".")
        if wired
        else "",
    ]
    return [Part("about", "What this project is", path, snapshot.whole_file(path), lines, blocks)]


def _start(parts: Parts, found: Layout, handler: Symbol | None) -> list[Part]:
    """The program that leads to most code, or else what a manifest or a library offers."""
    snapshot = parts.snapshot
    served = {end.path for wire in parts.wires("route") for end in own(wire, "declares", "handles")}

    def worth(entry: EntryPoint) -> int:
        """0 for a script, and for a program that has nothing to do with the routes."""
        symbol, folder = holder(snapshot, entry.span), dirname(entry.span.path)
        if entry.kind == "server":
            return 3 + bool(handler and handler.path.startswith(folder))
        if entry.kind != "program":
            return 2 if entry.kind == ("declared" if served else "library") else 1
        if _is_all_program(symbol):
            is_home = handler and handler.path.startswith(folder)
            return 3 + _WEIGHED * bool(is_home) + any(at.startswith(folder) for at in served)
        if symbol.kind not in CALLABLE:
            return 3 * (basename(symbol.path).strip("_").startswith(("main", "manage")))
        reached = parts.follow(symbol).routes
        is_server = any(at.path in served for at in reached)
        is_server |= any(path.startswith(folder) for path in served)
        return 2 + len(reached) + _WEIGHED * is_server if is_server or len(reached) > 1 else 0

    entry = max(found.entries[: 2 * _WEIGHED], key=worth, default=None)
    if not entry or not worth(entry):
        return []
    symbol = holder(snapshot, entry.span)
    part = parts.code(symbol, _ENTRIES[entry.kind], "start", "Where it starts")
    part.lines = parts.lines_of(symbol, entry.span.line)
    if entry.kind == "declared":
        part.lines = entry.span.line, entry.span.line
    elif entry.kind == "server" and symbol.kind in CALLABLE:
        part.lines = parts.lines_of(symbol)
    elif _is_all_program(symbol):
        part.lines = entry.span.line, min(symbol.last_line, entry.span.line + SCREENFUL - 1)
    rows = [Row(quote(snapshot, at.span)) for at in found.entries if at != entry]
    part.blocks.append(Listing("Other entry points", rows[:_FEW], _FEW))
    return [part]


def _is_all_program(start: Symbol) -> bool:
    """Whether what holds an entry point is a C# or PHP file of top-level statements."""
    return start.kind == "module" and start.path.endswith((".cs", ".php"))


def _router(parts: Parts, request: Wire) -> list[Part]:
    """The list of routes that a request is in. Without one, the file that mounts most routes."""
    routes = parts.wires("route")
    files = _by_file((wire, place) for wire in routes for place in _registrations(wire))
    on_its_way = {place.path: place.line for place in _registrations(request)}
    handlers = {end.path for end in request.having("handles")}
    lists = {end.path for end in own(request, "declares")} - handlers
    large = [at for at in files if at in on_its_way and len(_wires(files[at])) >= _FEW]
    if not large:
        return []
    path = next((at for at in large if at in lists), large[0])
    wires = _wires(files[path])
    others = names((at for at in files if at != path and not is_example(at)), _FEW)
    share = "All" if len(wires) == len(routes) else f"{len(wires):,} of"
    text = (
        "Routes are declared beside their handlers. " * (path in handlers),
        f"{share} {counted(len(routes), 'route')} are registered or mounted here, ",
        ("such as ", Code(request.name), "."),
        (" Routes are also joined up in ", others, ".") if others else "",
    )
    lines = _fullest_screen(files[path], on_its_way[path])
    symbol = parts.snapshot.whole_file(path)
    return [
        Part("router", "How requests find their code", basename(path), symbol, lines, [text], wires)
    ]


def _registrations(route: Wire) -> list[Place]:
    """Where a route is mounted, then where it is declared."""
    ends = own(route, "declares") or own(route, "handles")
    return [
        *(at for end in own(route, "declares", "handles") for at in end.via),
        *(Place(at.path, at.line) for at in ends),
    ]


def _guarded_flow(parts: Parts, request: Wire) -> list[Part]:
    """A request's flow with the nearest of its guards that checks access, if there is one."""
    found = flow.of_wire(parts, request, _CALLS, 1)
    guards = {at.symbol: at for at in request.guards if at.symbol and is_own(at.symbol.path)}
    checks = [at for at in guards if re.search(_ACCESS, at.qualified)]
    checks.sort(key=lambda at: size(at) > _FEW)  # a tiny one only marks the route for another
    for symbol in checks[-1:]:
        found.insert(found[0].kind == "sender", parts.guard(guards[symbol], symbol))
    return found


def _background(parts: Parts, kind: WireKind) -> list[Part]:
    """The job or the event whose handler does most, unless that is next to nothing."""
    handled = [wire for wire in parts.wires(kind) if own(wire, "handles")][:_WEIGHED]
    wire = max(handled, key=partial(flow.richness, parts), default=None)
    symbol = wire and flow.richness(parts, wire) >= _FEW and parts.handler_of(wire)
    return [parts.handler(wire, symbol)] if wire and symbol else []


def _cores(parts: Parts, found: Layout, tour: list[Part], handler: Symbol | None) -> list[Part]:
    """Of the most imported files, the declarations that most other files use.

    A tour that follows a request keeps to its handler's language and the project's main one.
    """
    snapshot, seen = parts.snapshot, {at.symbol for at in tour}
    paths = [path for path, _ in found.imported.most_common() if is_own(path)]
    if handler:
        lines = Counter[str]()
        for source in (source for part in found.parts for source in part.files):
            lines[_language(source.path)] += source.lines
        toured = {_language(handler.path), *(name for name, _ in lines.most_common(1))}
        paths = [path for path in paths if _language(path) in toured]
    paths, most = paths[:_CANDIDATES], _CORES if handler else _CORES_OF_A_LIBRARY
    declared = [at for path in paths for at in snapshot.members(snapshot.whole_file(path))]
    sizeable = [at for at in declared if size(at) >= _SUBSTANTIAL and at not in seen]
    # A namespace is in every file, and so is a logger.
    sizeable = [at for at in sizeable if at.kind != "module" and not is_logging(at)]

    def weight(symbol: Symbol, files: int) -> int:
        return files * size(symbol).bit_length() ** 2

    # Counting the files that hold a name is cheap, and resolving them is not.
    named = {at: len(snapshot.store.holding(at.name, only_code=True)) for at in sizeable}
    rare = [at for at in sizeable if named[at] <= _MOST_FILES]
    users = {}
    rare.sort(key=lambda at: -weight(at, min(named[at], 3 * found.imported[at.path])))
    for symbol, own_uses in snapshot.account_each(rare[:_CANDIDATES], confirmed_each).items():
        uses = Counter(use.span.path for use in own_uses.references if use.confirmed)
        users[symbol] = [
            path for path, _ in uses.most_common() if path != symbol.path and is_own(path)
        ]
    shared = [at for at in users if len(users[at]) >= (_LEAST_USERS if handler else 2)]
    ranked = sorted(shared, key=lambda at: -weight(at, len(users[at])))
    return [_core(parts, symbol, users[symbol]) for symbol in ranked[:most]]


def _language(path: str) -> str:
    return language.name if (language := language_of(path)) else ""


def _core(parts: Parts, symbol: Symbol, users: list[str]) -> Part:
    count = f" is used in {len(users):,} other files, most of all in "
    module = "".join(module_names(symbol.path)[-1:])
    is_namesake = set(words(symbol.name)) <= set(words(module))
    title = f"Much depends on {symbol.name}" + f", in {module}" * (not is_namesake)
    return parts.code(symbol, (Code(symbol.name), count, Code(users[0]), "."), "core", title)


def _typical_request(
    parts: Parts, found: Layout, tables: list[Wire], subject: Wire | None
) -> Wire | None:
    """A route that changes something, is named after a much used table, and does a good deal.

    One that is named after `subject`, or else after one of the first tables, is preferred.
    """
    nouns = [noun for wire in tables for noun in _nouns(wire)]
    main = [noun for wire in tables[: 1 if subject else _TABLES] for noun in _nouns(wire)]
    if not tables:  # the most imported files are the next best guide to what it is about
        paths = [path for path, _ in found.imported.most_common(_CANDIDATES)]
        nouns = list(filter(None, (_stems(basename(at).partition(".")[0]) for at in paths)))

    def fitness(wire: Wire) -> int:
        method = wire.address.method if wire.address else "POST"
        said = _stems(re.sub(r"{.*?}", "", wire.name))
        is_named = any(set(noun) <= set(said) for noun in nouns)
        ends_so = any(said[-len(noun) :] == noun for noun in nouns)
        is_main = any(said[-len(noun) :] == noun for noun in main)
        named = 2 * is_named + 5 * ends_so + (4 if subject else 2) * is_main
        is_a_change = method not in ("GET", "DELETE", SCREEN)
        return _CHANGING * is_a_change + 2 * (method == "POST") + named + bool(senders(wire))

    known = [wire for wire in parts.wires("route") if re.search(r"/(?!…)", wire.name)]
    handled = [wire for wire in known if own(wire, "handles")]
    likely = sorted(handled, key=fitness, reverse=True)[:_WEIGHED]

    def worth(wire: Wire) -> int:
        """A route that takes any method is a mere page unless it writes a main table."""
        is_page = wire.address and wire.address.method == ANY and not _writes(parts, wire, tables)
        return fitness(wire) + flow.richness(parts, wire) - _CHANGING * bool(is_page)

    return max(likely, key=worth, default=None)


def _writes(parts: Parts, route: Wire, tables: list[Wire]) -> bool:
    function = (handler := parts.handler_of(route)) and parts.main_function(handler)
    effects = certain(parts.follow(function)) if function else []
    return any(changes(at) and at.wire in tables[:_TABLES] for at in effects)


def _by_file(places: Iterable[_Placed]) -> dict[str, list[_Placed]]:
    """Places by their file, that with most wires first."""
    files: dict[str, list[_Placed]] = {}
    for wire, place in places:
        files.setdefault(place.path, []).append((wire, place))
    return dict(sorted(files.items(), key=lambda file: -len(_wires(file[1]))))


def _wires(places: list[_Placed]) -> list[Wire]:
    return list({id(wire): wire for wire, _ in places}.values())


def _fullest_screen(places: list[_Placed], around: int) -> tuple[int, int]:
    """The stretch of a file that holds most of some places, and the line `around`."""
    lines = sorted({place.line for _, place in places})
    screens = [lines[at : bisect_left(lines, first + SCREENFUL)] for at, first in enumerate(lines)]
    best = max((screen for screen in screens if around in screen), key=len)
    return best[0], best[-1]
