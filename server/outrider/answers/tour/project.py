"""The tour of a whole project: what it is, where it starts, one request, and what all rests on."""

from __future__ import annotations

from collections import Counter

from outrider.answers.answer import Block, Code, Listing, Row, holder, joined, names, quote
from outrider.answers.tour import flow
from outrider.answers.tour.parts import Part, Parts, is_own, own, size
from outrider.base.printable import counted
from outrider.index.model import Symbol
from outrider.index.queries.layout import Layout, layout
from outrider.index.search.fulltext import stem
from outrider.index.search.query import words
from outrider.index.snapshot import CALLABLE
from outrider.index.wiring import links
from outrider.index.wiring.model import KINDS, SCREEN, End, Wire

_FOLDERS, _NAMES, _STARTS, _WEIGHED, _CALLS, _TABLES = 6, 5, 2, 16, 2, 2
_CORES, _CORES_OF_A_LIBRARY, _CANDIDATES, _SUBSTANTIAL = 2, 5, 12, 8


def of_project(parts: Parts) -> list[Part]:
    found = layout(parts.snapshot)
    tables = sorted(parts.wires("table"), key=lambda wire: -len(own(wire, "writes", "reads")))
    request = _best(parts, _about_the_data(parts.wires("route"), tables[:_TABLES]))
    background = [_best(parts, parts.wires(kind)) for kind in ("job", "event")]
    tour = [
        *_about(parts, found),
        *_starts(parts, found),
        *_router(parts),
        *(_guarded_flow(parts, request) if request else []),
        *filter(None, map(parts.table, tables[:_TABLES])),
        *(
            part
            for wire in background
            if wire
            for part in flow.of_wire(parts, wire, 0)
            if part.kind == wire.kind
        ),
        *_settings(parts),
    ]
    tour += _cores(parts, found, tour, _CORES if request else _CORES_OF_A_LIBRARY)
    return tour + (flow.tested(parts, request) if request else [])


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
        (f"The index found {', '.join(wired)}", (", by way of ", used) if used else "", ".")
        if wired
        else "",
    ]
    return [Part("about", "What this project is", path, snapshot.whole_file(path), lines, blocks)]


def _starts(parts: Parts, found: Layout) -> list[Part]:
    """The programs that lead to most code, or else what a manifest or a library offers."""
    snapshot = parts.snapshot
    served = {end.path for wire in parts.wires("route") for end in own(wire, "declares", "handles")}
    programs = [at for at in found.entries if at.kind == "program"][:_WEIGHED]

    def reach(symbol: Symbol) -> int:
        reached = parts.follow(symbol).routes if symbol.kind in CALLABLE else {}
        return len(reached) + _WEIGHED * any(at.path in served for at in reached)

    programs.sort(key=lambda at: -reach(holder(snapshot, at.span)))
    others = sorted(
        (at for at in found.entries if at.kind != "program"), key=lambda at: at.kind != "library"
    )
    # A program that leads nowhere is a script, and says less than the manifest does.
    leading = [
        at
        for at in programs
        if reach(holder(snapshot, at.span)) > 1
        or "main" in at.span.path.lower()
        or holder(snapshot, at.span).kind in CALLABLE
    ]
    starts = []
    for entry in (leading or others or programs)[:1]:
        symbol = holder(snapshot, entry.span)
        lead = {
            "program": "A program starts here.",
            "declared": "The manifest declares this entry point.",
            "library": "This is what the library offers to its users.",
        }.get(entry.kind, "Most files name this type.")
        part = parts.code(symbol, lead, "start", "Where it starts")
        part.lines = parts.lines_of(symbol, entry.span.line)
        rows = [Row(quote(snapshot, at.span)) for at in found.entries if at != entry]
        part.blocks.append(Listing("Other entry points", rows, _STARTS + 1))
        starts.append(part)
    return starts


def _router(parts: Parts) -> list[Part]:
    """The file that registers most routes."""
    routes = parts.wires("route")
    files = _by_file(
        [
            (wire, end)
            for wire in routes
            for end in (own(wire, "declares") or own(wire, "handles"))[:1]
        ]
    )
    mounts = _by_file(
        [
            (wire, End("declares", at.path, at.line))
            for wire in routes
            for end in own(wire)
            if end.role != "sends"
            for at in end.via
            if at.path != end.path
        ]
    )
    if not files:
        return []
    most = max([files[0], *mounts[:1]], key=lambda found: len({wire.name for wire, _ in found}))
    wires, path = list({wire.name: wire for wire, _ in most}.values()), most[0][1].path
    others = names((found[0][1].path for found in files if found[0][1].path != path), _STARTS + 1)
    text = (
        f"{len(wires):,} of {counted(len(routes), 'route')} are registered or mounted here: ",
        (names((wire.name for wire in wires), _NAMES), "."),
        (" Routes are also declared in ", others, ".") if others else "",
    )
    symbol, lines = _stretch(parts, [end for _, end in most])
    name = path.rpartition("/")[2]
    return [Part("router", "How requests find their code", name, symbol, lines, [text], wires)]


def _guarded_flow(parts: Parts, request: Wire) -> list[Part]:
    """A request's flow, with the longest of its guards before its handler."""
    found = flow.of_wire(parts, request, _CALLS)
    guards = {at.symbol: at for at in request.guards if at.symbol and is_own(at.symbol.path)}
    if guards:
        symbol = max(guards, key=size)
        found.insert(found[0].kind == "sender", parts.guard(guards[symbol], symbol))
    return found


def _settings(parts: Parts) -> list[Part]:
    """The source file that reads most settings."""
    settings = parts.wires("setting")
    reads = [(wire, end) for wire in settings for end in own(wire, "reads") if not end.via]
    if not (files := _by_file(reads)) or len(files[0]) < _STARTS:
        return []
    here = list({wire.name: wire for wire, _ in files[0]}.values())
    here.sort(key=lambda wire: -len(own(wire, "reads")))
    text = (
        f"{len(here):,} of {counted(len(settings), 'setting')} are read here. The most used are ",
        (names((wire.name for wire in here), _NAMES), "."),
    )
    symbol, lines = _stretch(parts, [end for _, end in files[0]])
    name = symbol.path.rpartition("/")[2]
    return [Part("setting", "How it is configured", name, symbol, lines, [text], here)]


def _cores(parts: Parts, found: Layout, tour: list[Part], most: int) -> list[Part]:
    """Of the most imported files, the declarations that most other files use."""
    snapshot, seen = parts.snapshot, {part.symbol.path for part in tour if part.kind != "start"}
    users: dict[Symbol, list[str]] = {}
    for path in [
        path for path, _ in found.imported.most_common() if path not in seen and is_own(path)
    ][:_CANDIDATES]:
        declared = snapshot.members(snapshot.whole_file(path))
        sizeable = [at for at in declared if size(at) >= _SUBSTANTIAL]
        named = {at: len(snapshot.store.holding(at.name, only_code=True)) for at in sizeable}
        for symbol in sorted(named, key=lambda at: -named[at] * size(at).bit_length())[:1]:
            uses = [use.span.path for use in snapshot.references(symbol) if use.confirmed]
            users[symbol] = [
                at for at, _ in Counter(uses).most_common() if at != path and is_own(at)
            ]
    ranked = sorted(users, key=lambda at: -len(users[at]) * size(at).bit_length() ** 2)
    return [
        parts.code(
            symbol,
            (
                Code(symbol.name),
                f" is used in {len(users[symbol]):,} other files, most of all in ",
                Code(users[symbol][0]),
                ".",
            ),
            "core",
            f"Much depends on {symbol.name}",
        )
        for symbol in ranked[:most]
        if len(users[symbol]) > 1
    ]


def _about_the_data(routes: list[Wire], tables: list[Wire]) -> list[Wire]:
    """Routes that change something first, and of those the ones that name a much used table."""
    nouns = {stem(word) for table in tables for word in words(table.name)}

    def rank(wire: Wire) -> tuple[bool, bool, bool]:
        method = wire.address.method if wire.address else ""
        is_named = bool(nouns.intersection(map(stem, words(wire.name))))
        return method in ("GET", "DELETE", SCREEN), not is_named, not own(wire, "sends")

    return sorted(routes, key=rank)


def _best(parts: Parts, wires: list[Wire]) -> Wire | None:
    """Of the first few wires that have a handler, the one that shows most."""
    handled = [wire for wire in wires if own(wire, "handles")][:_WEIGHED]
    return max(handled, key=lambda wire: flow.richness(parts, wire), default=None)


def _by_file(ends: list[links.Link]) -> list[list[links.Link]]:
    """Ends in groups by file, that with most wires first."""
    files: dict[str, list[links.Link]] = {}
    for wire, end in ends:
        files.setdefault(end.path, []).append((wire, end))
    return sorted(files.values(), key=lambda found: -len({wire.name for wire, _ in found}))


def _stretch(parts: Parts, ends: list[End]) -> tuple[Symbol, tuple[int, int]]:
    """The screenful of a file that holds most of some ends, and what it lies in."""
    lines = sorted({end.line for end in ends})
    screens = [
        [line for line in lines[at : at + 30] if line < first + 30]
        for at, first in enumerate(lines)
    ]
    best = max(screens, key=len)
    return parts.snapshot.whole_file(ends[0].path), (best[0], best[-1])
