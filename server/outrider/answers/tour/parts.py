"""The parts that a tour can stop at, each with what the index can say of it."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from outrider.answers.answer import (
    Block,
    Code,
    Listing,
    Names,
    Phrase,
    Row,
    holder,
    joined,
    names,
    quote,
    short_name,
)
from outrider.answers.tour.calls import Calls
from outrider.base.printable import counted
from outrider.base.tours import StepKind
from outrider.index.model import Symbol
from outrider.index.queries import onward
from outrider.index.queries.layout import is_migration
from outrider.index.queries.symbols import role
from outrider.index.snapshot import CALLABLE, CONSTRUCTORS, Snapshot
from outrider.index.wiring import links, queries
from outrider.index.wiring.model import METHODS, SCHEDULED, End, Guard, Role, Wire, WireKind

SCREENFUL = 30
_LINES, _AROUND, _NAMES, _ROWS, _WEIGHED = 60, 12, 4, 3, 8
_UPKEEP = r"(?i)^(?:scripts?|tools|extra|contrib)/|\.rake$|seed(?:s|ers?)?[./]|(?:^|/)\.github/"


@dataclass
class Part:
    """The subject of one step."""

    kind: StepKind
    title: str
    name: str
    symbol: Symbol
    """What holds its lines, which may be a whole file."""
    lines: tuple[int, int]
    blocks: list[Block]
    wires: list[Wire] = field(default_factory=list)
    """Those that it handles, is, registers, guards or sends on, as its kind says."""


class Parts:
    """Makes parts."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self.follow = Calls(snapshot).follow

    def wires(self, kind: WireKind) -> list[Wire]:
        """The wires of a kind that have an end in the project's own code."""
        return list(filter(own, queries.wires(self.snapshot, kind)))

    def main_function(self, symbol: Symbol) -> Symbol | None:
        """A function itself. Of a class or a file, such as a page, the function that does most."""
        if symbol.kind in CALLABLE:
            return symbol
        inside = [at for at in self.snapshot.members(symbol) if at.kind in CALLABLE]
        if links.handled_by(self.snapshot, symbol):
            # Which member a framework runs is unknown, but not one that has a wire of its own.
            inside = [at for at in inside if not links.handled_by(self.snapshot, at)]
        longest = sorted(inside, key=size, reverse=True)[:_WEIGHED]
        return max(longest, key=self.richness, default=None)

    def richness(self, function: Symbol) -> int:
        """How much of the project a function shows: what it writes, sends, reads and calls."""
        found = self.follow(function)
        done = {(at.end.role, at.wire.name) for at in certain(found)}
        changed = len({at.wire.name for at in certain(found) if changes(at)})
        return 3 * min(changed, 3) + min(len(done) - changed, 2) + min(len(found.routes) // 3, 4)

    def handler_of(self, wire: Wire) -> Symbol | None:
        """Of a wire's handlers, the longest."""
        found = [links.handler(self.snapshot, wire, end) for end in own(wire, "handles")]
        return max(found, key=size, default=None)

    def code(self, symbol: Symbol, lead: Phrase, kind: StepKind = "code", title: str = "") -> Part:
        """A function, a type or a file."""
        name = name_of(symbol)
        blocks: list[Block] = [lead, *self.doings(symbol)]
        return Part(kind, title or name, name, symbol, self.lines_of(symbol), blocks)

    def handler(self, wire: Wire, symbol: Symbol) -> Part:
        """The code that a route, a job or an event runs."""
        is_route = wire.kind == "route"
        is_named = not links.is_unnamed(symbol) and symbol.name not in METHODS
        timers = [end.note for end in wire.ends if end.note.startswith(SCHEDULED)]
        nearest = [guard.name for guard in reversed(wire.guards) if not guard.name.startswith("(")]
        guards = names(nearest, _ROWS)
        lead: tuple[Phrase, ...] = (
            (Code(name_of(symbol)) if is_named else "This function", " handles "),
            ("" if is_route else f"the {wire.kind} ", Code(wire.name)),
            f", which runs {timers[0]}." if timers else ".",
            (" Its guards, nearest first, are ", guards, ".") if guards else "",
        )
        title = wire.name if is_route else f"The {wire.kind} {wire.name}"
        around = self.snapshot.enclosing(symbol.path, symbol.first_line)
        if wire.kind == "job" and not is_named and around and name_of(around) == wire.name:
            title = f"A job started in {wire.name}"
            lead = ("This function is a background job", *lead[2:])
        part = self.code(symbol, lead, wire.kind, title)
        part.name, part.wires = wire.name, [wire]
        declared = [
            end
            for end in own(wire, "declares")
            if end.path != symbol.path or not symbol.covers(end.line)
        ]
        rows = self.rows("Registered", declared[:1]) + self.rows("Sent", senders(wire)[:2])
        part.blocks.append(Listing("", rows, _ROWS))
        return part

    def sender(self, wire: Wire, end: End) -> Part:
        """The place that sends on a wire, such as a form or a test."""
        symbol, is_test = holder(self.snapshot, links.span_of(end)), role(end.path)[1]
        name, others = name_of(symbol), 0 if is_test else len(senders(wire)) - 1
        text = (
            (Code(name), " sends ", Code(wire.name)),
            (" at ", links.span_of(end), "."),
            " Run it in a debugger to watch that request go through." * is_test,
            f" {counted(others, 'other place')} may lead there too." * (others > 0),
        )
        title = f"A test of {wire.name}" if is_test else f"What leads to {wire.name}"
        lines = self.lines_of(symbol, end.line)
        return Part("test" if is_test else "sender", title, name, symbol, lines, [text], [wire])

    def guard(self, guard: Guard, symbol: Symbol) -> Part:
        routes = self.wires("route")
        guarded = [wire for wire in routes if any(at.symbol == symbol for at in wire.guards)]
        share = f" is set to run before {len(guarded):,} of {counted(len(routes), 'route')}."
        name = short_name(symbol, "")
        part = self.code(symbol, (Code(name), share), "guard", f"Before the handler: {name}")
        attached = Row(quote(self.snapshot, links.span_of(guard.place)), label="Attached")
        part.blocks.append(Listing("", [attached], 1))
        part.wires = guarded
        return part

    def doings(self, symbol: Symbol) -> list[Phrase]:
        """Sentences on what a function certainly calls, writes and sends, or what a type holds."""
        if symbol.kind not in CALLABLE:
            members = self.snapshot.members(symbol)
            inside = [at for at in members if at.kind in CALLABLE and not is_constructor(at)]
            inside = [at for at in inside if not at.name.startswith("_")]
            largest = names((at.name for at in sorted(inside, key=size, reverse=True)), _NAMES)
            return [("Its largest methods are ", largest, ".")] if inside[1:] else []
        found = self.follow(symbol)
        firsts = {at.target: at for at in reversed(found.edges) if not (at.guessed or at.wire)}
        edges = sorted(firsts.values(), key=found.worth, reverse=True)
        edges[:_NAMES] = sorted(edges[:_NAMES], key=lambda edge: edge.span)
        called = names((name_beside(edge.target, symbol) for edge in edges), _NAMES)
        done = [
            ("sends " if verb == "sends" else f"{verb} the table{'s' * _is_plural(wires)} ", wires)
            for verb in ("writes", "sends", "reads")
            if (
                wires := names(
                    (at.wire.name for at in certain(found) if at.end.role == verb), _ROWS
                )
            )
        ]
        return [
            ("It calls ", called, ".") if called else "",
            ("On the way it ", joined(done, "; "), ".") if done else "",
        ]

    def rows(self, label: str, ends: Iterable[End]) -> list[Row]:
        return [
            Row(
                quote(self.snapshot, links.span_of(at)),
                label=label,
                note="possibly" * (not at.confirmed),
            )
            for at in ends
        ]

    def lines_of(self, symbol: Symbol, line: int | None = None) -> tuple[int, int]:
        """All of a short symbol. Of a long one, its start or the lines around one of them."""
        if line and (symbol.kind == "module" or size(symbol) > _LINES):
            return self.paragraph(symbol.path, line)
        return symbol.first_line, min(symbol.last_line, symbol.first_line + _LINES - 1)

    def paragraph(self, path: str, line: int) -> tuple[int, int]:
        """A line and those after it, up to the next empty one."""
        text, last = self.snapshot.read(path), line
        while last < line + _AROUND and text.line(last + 1).strip():
            last += 1
        return line, last


def own(wire: Wire, *roles: Role) -> list[End]:
    """A wire's ends outside tests and copied code. With no roles, all such ends."""
    return [end for end in (wire.having(*roles) if roles else wire.ends) if is_own(end.path)]


def at_work(wire: Wire, *roles: Role) -> list[End]:
    """The same without migrations, seeds and maintenance scripts, which run now and then."""
    ends = own(wire, *roles)
    return [at for at in ends if not (is_migration(at.path) or re.search(_UPKEEP, at.path))]


def is_own(path: str) -> bool:
    return not any(role(path))


def senders(wire: Wire) -> list[End]:
    """The project's own senders: confirmed ones first, and mere links last."""
    return sorted(
        own(wire, "sends"), key=lambda at: (not at.confirmed, at.note in ("link", "named"))
    )


def certain(found: onward.Onward) -> list[onward.Effect]:
    """The effects that rest on no guess."""
    return [at for at in found.effects if at.end.confirmed and not any(e.guessed for e in at.route)]


def traffic(table: Wire) -> int:
    return len(at_work(table, "writes", "reads"))


def size(symbol: Symbol) -> int:
    return symbol.last_line - symbol.first_line + 1


def name_of(symbol: Symbol) -> str:
    """A file's name, a member's with its class, or for a constructor the class's."""
    if symbol.kind == "module":
        return symbol.path.rpartition("/")[2]
    name = short_name(symbol, "")
    return name.removesuffix(f".{symbol.name}") if is_constructor(symbol) else name


def is_constructor(symbol: Symbol) -> bool:
    return symbol.name in CONSTRUCTORS or symbol.qualified.endswith(f"{symbol.name}.{symbol.name}")


def name_beside(symbol: Symbol, other: Symbol) -> str:
    """A symbol's name, without its class if that is the other's too."""
    owners = {(at.path, at.qualified.removesuffix(at.name)) for at in (symbol, other)}
    return symbol.name if len(owners) == 1 else name_of(symbol)


def changes(effect: onward.Effect) -> bool:
    """False for a read, and for a request that only fetches."""
    address = effect.wire.address
    return effect.end.role != "reads" and not (address and address.method == "GET")


def _is_plural(listed: Phrase) -> bool:
    return isinstance(listed, Names) and len(listed.items) > 1
