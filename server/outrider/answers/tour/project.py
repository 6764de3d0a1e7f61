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
from outrider.answers.tour.parts import Part, Parts, is_own, own, senders, size, traffic
from outrider.base.printable import counted
from outrider.index.languages import language_of
from outrider.index.model import Symbol
from outrider.index.queries.entry_points import EntryPoint
from outrider.index.queries.layout import Layout, layout
from outrider.index.queries.symbols import module_names
from outrider.index.search.fulltext import stem
from outrider.index.search.query import words
from outrider.index.snapshot import CALLABLE
from outrider.index.wiring.model import KINDS, SCREEN, Place, Wire, WireKind

_FOLDERS, _NAMES, _FEW, _SCREEN, _SHARE = 6, 5, 3, 30, 0.2
_WEIGHED, _CALLS, _TABLES = 16, 3, 2
_CORES, _CORES_OF_A_LIBRARY, _CANDIDATES, _SUBSTANTIAL, _MOST_FILES = 2, 6, 12, 8, 1_000
_ADVERTISED = 3
"""How many times a table's traffic counts if the project's description names it."""
_ACCESS = r"(?i)auth|login|logged|session|permission|user"
_EVERY_PROJECT = r"(?i)^(?:user|app|application|project|client|source)s?$"
"""Words that a description uses for the software and its audience, and seldom for its data."""
_ENTRIES = {
    "program": "A program starts here.",
    "declared": "The manifest declares this entry point.",
    "library": "This is what the library offers to its users.",
    "most used type": "Nothing declares an entry point, and most files name this type.",
}
_Placed = tuple[Wire, Place]


def of_project(parts: Parts) -> list[Part]:
    found = layout(parts.snapshot)
    tables, subject = _main_tables(parts, found)
    request = _typical_request(parts, tables[:_NAMES], subject)
    handler = parts.handler_of(request) if request else None
    tour = [
        *_about(parts, found),
        *_start(parts, found, handler),
        *([*_router(parts, request), *_guarded_flow(parts, request)] if request else []),
        *filter(None, map(parts.table, tables[:_TABLES])),
        *_background(parts, "job"),
        *_background(parts, "event"),
    ]
    tour += _cores(parts, found, tour, handler)
    return [*tour, *_settings(parts), *(flow.tested(parts, request) if request else [])]


def _main_tables(parts: Parts, found: Layout) -> tuple[list[Wire], Wire | None]:
    """The much used tables in order, and the first again if the project's description names it."""
    text = " ".join(parts.snapshot.read(at.path).line(at.line) for at in found.about)
    said = set(_stems(re.sub(r"\w+://\S+", "", text)))
    tables = [wire for wire in parts.wires("table") if traffic(wire) >= _FEW]
    named = [
        wire
        for wire in tables
        if any(set(_stems(name)) <= said for name in (wire.name, *wire.aliases))
        if not re.search(_EVERY_PROJECT, wire.name)
    ]
    tables.sort(key=lambda wire: -traffic(wire) * (_ADVERTISED if wire in named else 1))
    return tables, next((wire for wire in tables[:1] if wire in named), None)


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
        (Code(f"{part.folder or '.'}/"), f" ({counted(len(part.files), 'file')})")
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
    if _is_all_program(symbol):
        part.lines = entry.span.line, min(symbol.last_line, entry.span.line + _SCREEN - 1)
    rows = [Row(quote(snapshot, at.span)) for at in found.entries if at != entry]
    part.blocks.append(Listing("Other entry points", rows[:_FEW], _FEW))
    return [part]


def _is_all_program(start: Symbol) -> bool:
    """Whether what holds an entry point is a C# or PHP file of top-level statements."""
    return start.kind == "module" and start.path.endswith((".cs", ".php"))


def _router(parts: Parts, request: Wire) -> list[Part]:
    """Of the files that register or mount a request's route, the one with most routes."""
    routes = parts.wires("route")
    files = _by_file((wire, place) for wire in routes for place in _registrations(wire))
    on_its_way = {place.path: place.line for place in _registrations(request)}
    path = next((path for path in files if path in on_its_way), "")
    if len(wires := _wires(files.get(path, []))) < _FEW:
        return []
    others = names((other for other in files if other != path), _FEW)
    text = (
        f"{len(wires):,} of {counted(len(routes), 'route')} are registered or mounted here, ",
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
    """A request's flow with one of its guards: the nearest check of access, or else the longest."""
    found = flow.of_wire(parts, request, _CALLS, 1)
    guards = {at.symbol: at for at in request.guards if at.symbol and is_own(at.symbol.path)}
    if guards:
        checks = [at for at in guards if re.search(_ACCESS, at.qualified)]
        symbol = checks[-1] if checks else max(guards, key=size)
        found.insert(found[0].kind == "sender", parts.guard(guards[symbol], symbol))
    return found


def _background(parts: Parts, kind: WireKind) -> list[Part]:
    """The job or the event whose handler does most, unless that is next to nothing."""
    handled = [wire for wire in parts.wires(kind) if own(wire, "handles")][:_WEIGHED]
    wire = max(handled, key=partial(flow.richness, parts), default=None)
    symbol = wire and flow.richness(parts, wire) and parts.handler_of(wire)
    return [parts.handler(wire, symbol)] if wire and symbol else []


def _settings(parts: Parts) -> list[Part]:
    """The file that declares or reads most settings, if that is a good share of them."""
    settings = parts.wires("setting")
    files = _by_file(
        (wire, Place(end.path, end.line)) for wire in settings for end in own(wire) if not end.via
    )
    path = next(iter(files), "")
    here = sorted(_wires(files.get(path, [])), key=traffic, reverse=True)
    if len(here) < max(_FEW, len(settings) * _SHARE):
        return []
    text = (
        f"{len(here):,} of {counted(len(settings), 'setting')} are declared or read here. ",
        ("The most used are ", names((wire.name for wire in here), _NAMES), "."),
    )
    symbol, lines = parts.snapshot.whole_file(path), _fullest_screen(files[path])
    return [Part("setting", "How it is configured", basename(path), symbol, lines, [text], here)]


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
    sizeable = [at for at in sizeable if at.kind != "module"]  # a namespace is in every file

    def weight(symbol: Symbol, files: int) -> int:
        return files * size(symbol).bit_length() ** 2

    # Counting the files that hold a name is cheap, and resolving them is not.
    named = {at: len(snapshot.store.holding(at.name, only_code=True)) for at in sizeable}
    rare = [at for at in sizeable if named[at] <= _MOST_FILES]
    users = {}
    for symbol in sorted(
        rare, key=lambda at: -weight(at, min(named[at], 3 * found.imported[at.path]))
    )[:_CANDIDATES]:
        uses = Counter(use.span.path for use in snapshot.references(symbol) if use.confirmed)
        users[symbol] = [
            path for path, _ in uses.most_common() if path != symbol.path and is_own(path)
        ]
    ranked = sorted(
        (at for at in users if users[at][1:]), key=lambda at: -weight(at, len(users[at]))
    )
    return [_core(parts, symbol, users[symbol]) for symbol in ranked[:most]]


def _language(path: str) -> str:
    return language.name if (language := language_of(path)) else ""


def _core(parts: Parts, symbol: Symbol, users: list[str]) -> Part:
    count = f" is used in {len(users):,} other files, most of all in "
    module = "".join(module_names(symbol.path)[-1:])
    is_namesake = set(words(symbol.name)) <= set(words(module))
    title = f"Much depends on {symbol.name}" + f", in {module}" * (not is_namesake)
    return parts.code(symbol, (Code(symbol.name), count, Code(users[0]), "."), "core", title)


def _typical_request(parts: Parts, tables: list[Wire], subject: Wire | None) -> Wire | None:
    """A route that changes something, is named after a much used table, and does a good deal.

    One that is named after `subject`, the table that the project is about, is preferred.
    """
    nouns = [_stems(table.name) for table in tables]
    main = _stems(subject.name) if subject else []

    def fitness(wire: Wire) -> int:
        changes = not wire.address or wire.address.method not in ("GET", "DELETE", SCREEN)
        said = _stems(re.sub(r"{.*?}", "", wire.name))
        is_named = any(set(noun) <= set(said) for noun in nouns)
        ends_so = any(said[-len(noun) :] == noun for noun in nouns)
        is_main = bool(main) and said[-len(main) :] == main
        return 6 * changes + 2 * is_named + 5 * ends_so + 4 * is_main + bool(senders(wire))

    known = [wire for wire in parts.wires("route") if re.search(r"/(?!…)", wire.name)]
    handled = [wire for wire in known if own(wire, "handles")]
    likely = sorted(handled, key=fitness, reverse=True)[:_WEIGHED]
    return max(likely, key=lambda wire: fitness(wire) + flow.richness(parts, wire), default=None)


def _by_file(places: Iterable[_Placed]) -> dict[str, list[_Placed]]:
    """Places by their file, that with most wires first."""
    files: dict[str, list[_Placed]] = {}
    for wire, place in places:
        files.setdefault(place.path, []).append((wire, place))
    return dict(sorted(files.items(), key=lambda file: -len(_wires(file[1]))))


def _wires(places: list[_Placed]) -> list[Wire]:
    return list({id(wire): wire for wire, _ in places}.values())


def _fullest_screen(places: list[_Placed], around: int | None = None) -> tuple[int, int]:
    """The stretch of a file that holds most of some places, and the line `around` if given."""
    lines = sorted({place.line for _, place in places})
    screens = [lines[at : bisect_left(lines, first + _SCREEN)] for at, first in enumerate(lines)]
    best = max((screen for screen in screens if around in (None, *screen)), key=len)
    return best[0], best[-1]
