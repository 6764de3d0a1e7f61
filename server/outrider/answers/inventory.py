"""All wires of a kind, one line for each."""

from __future__ import annotations

from collections import Counter
from itertools import groupby

from outrider.answers import unseen
from outrider.answers.answer import (
    Block,
    Code,
    Excerpt,
    Listing,
    Pending,
    Row,
    declarations,
    names,
    quote,
)
from outrider.answers.intent import Inventory
from outrider.answers.wire_names import shared
from outrider.answers.wires import missing
from outrider.base.printable import counted
from outrider.index.queries.symbols import role
from outrider.index.search.query import words
from outrider.index.snapshot import Snapshot
from outrider.index.wiring import links, queries
from outrider.index.wiring.model import SCHEDULED, End, Place, Wire, WireKind

_ROWS, _NAMES, _IN_AN_OVERVIEW = 40, 60, 6
_FILES, _REGISTRATIONS = 4, 6


def listed(asked: Inventory, snapshot: Snapshot) -> list[Block]:
    """The wires with a line each, and what may be missing."""
    wiring = queries.wiring(snapshot, asked.kind)
    wires = _ranked(wiring.wires, asked.words)
    if asked.which == "registrations":
        fitting = [wire for wire in wires if shared(wire, asked.words)]
        return _registrations(snapshot, asked.kind, fitting if fitting[1:] else wires)
    lead = f"{counted(len(wires), asked.kind)}."
    if asked.which == "scheduled":
        wires = [wire for wire in wires if timer(wire)]
        lead = f"{counted(len(wires), 'job')} on a schedule." if wires else "No schedule was found."
    if not wires:
        return [unseen.none(snapshot, lead), *missing(snapshot, asked.kind)]
    if fitting := [wire for wire in wires if shared(wire, asked.words)]:
        wires, lead = fitting, f"{lead} These have words of the question in their names:"
    # A setting that nothing reads is only named, since its line holds little but its value.
    used = [wire for wire in wires if wire.kind != "setting" or wire.having("reads")]
    unread = names((wire.name for wire in wires if not wire.having("reads")), _NAMES)
    others = ("Declared, and not found to be read: ", unread, ".") if used != wires else ""
    rows = [_row(snapshot, wire) for wire in used]
    return [lead, Listing("", rows, _ROWS), others, *missing(snapshot, asked.kind)]


def entry_points(snapshot: Snapshot) -> list[Pending]:
    """For an overview: the files that declare most routes, then the jobs and the events."""
    blocks: list[Block] = []
    if routes := queries.wiring(snapshot, "route").wires:
        by_file: dict[str, list[Wire]] = {}
        for wire in routes:
            by_file.setdefault(_main_end(wire).path, []).append(wire)
        rows = [
            Row(
                quote(snapshot, links.span_of(_main_end(own[0]))),
                label=names((wire.name for wire in own), 2),
            )
            for own in sorted(by_file.values(), key=lambda own: -len(own))
        ]
        title = f"{counted(len(routes), 'route')}, in {counted(len(rows), 'file')}"
        blocks.append(Listing(title, rows, _IN_AN_OVERVIEW))
    for kind in ("job", "event"):
        wires = [w for w in queries.wiring(snapshot, kind).wires if w.having("handles") or timer(w)]
        rows = [_row(snapshot, wire) for wire in _ranked(wires, ())]
        blocks += [Listing(counted(len(rows), kind), rows, _IN_AN_OVERVIEW // 2)] if rows else []
    return [Pending.of("entry points", "Routes, jobs and events", *blocks)] if blocks else []


def _registrations(snapshot: Snapshot, kind: WireKind, wires: list[Wire]) -> list[Block]:
    """The files in which most wires are registered, with those lines and what the lines call."""
    ends = [end for wire in wires for end in wire.having("declares", "handles")]
    joining = _by_file([at for end in ends for at in end.via])[:_FILES]
    declared = _by_file([Place(end.path, end.line) for end in ends if end.role == "declares"])
    files = dict(joining + declared[: _FILES // 2])
    files = files or dict(_by_file([Place(end.path, end.line) for end in ends])[:_FILES])
    excerpts = [
        Excerpt(snapshot.read(path), snapshot.whole_file(path), lines[:_REGISTRATIONS], lines[0])
        for path, lines in files.items()
    ]
    used = Counter(
        target
        for path, lines in joining
        for line in lines
        if (holder := snapshot.enclosing(path, line))
        for call in snapshot.callees(holder)
        if call.span.line == line and call.confirmed
        for target in call.targets
    )
    common = [target for target, count in used.most_common(2) if count > 1]
    lead = f"This is how the existing {kind}s are registered."
    return [lead, *excerpts, declarations(snapshot, "They call", common, len(common))]


def _by_file(places: list[Place]) -> list[tuple[str, list[int]]]:
    """The project's own files with their lines, the fullest first."""
    own = sorted({at for at in places if not any(role(at.path))})
    files = [(path, [at.line for at in group]) for path, group in groupby(own, lambda at: at.path)]
    return sorted(files, key=lambda pair: -len(pair[1]))


def _ranked(wires: list[Wire], asked: tuple[str, ...]) -> list[Wire]:
    """Those that have the words asked for, then those on a schedule, then the most used."""

    def rank(wire: Wire) -> tuple[object, ...]:
        own = [end for end in wire.ends if not any(role(end.path))]
        return not own, -shared(wire, asked), not timer(wire), 0 if wire.address else -len(own)

    return sorted(wires, key=rank)


def _row(snapshot: Snapshot, wire: Wire) -> Row:
    end = timer(wire) or _main_end(wire)
    return Row(quote(snapshot, links.span_of(end)), label=Code(wire.name), note=end.note)


def _main_end(wire: Wire) -> End:
    """A route's or a table's declaration, a setting's first reader, and else the handler."""
    wanted = {"setting": "reads", "route": "declares", "table": "declares"}.get(
        wire.kind, "handles"
    )
    named = set(words(wire.name)) if wire.kind == "setting" else set()

    def rank(end: End) -> tuple[object, ...]:
        """A file that is named after a setting is likely where it matters."""
        is_home = bool(
            named.intersection(words(f"{end.path} {end.symbol.name if end.symbol else ''}"))
        )
        return role(end.path), end.role != wanted, bool(named and end.via), not is_home

    return min(wire.ends, key=rank)


def timer(wire: Wire) -> End | None:
    """The end that puts a job on a schedule."""
    return next((end for end in wire.ends if end.note.startswith(SCHEDULED)), None)
