"""The parts that a tour can stop at, each with what the index can say of it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache

from outrider.answers import onward
from outrider.answers.answer import (
    Block,
    Code,
    Listing,
    Phrase,
    Row,
    holder,
    names,
    quote,
    short_name,
)
from outrider.base.printable import counted
from outrider.base.tours import StepKind
from outrider.index.model import Symbol
from outrider.index.queries.symbols import role
from outrider.index.snapshot import CALLABLE, Snapshot
from outrider.index.wiring import links, queries
from outrider.index.wiring.model import SCHEDULED, End, Guard, Role, Wire

_LINES, _AROUND, _NAMES, _ROWS = 60, 12, 4, 3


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
    """Makes parts. The calls of each function are followed only once."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self.follow = cache(lambda symbol: onward.follow(snapshot, symbol))

    def wires(self, kind: str) -> list[Wire]:
        """The wires of a kind that have an end in the project's own code."""
        return [wire for wire in queries.wires(self.snapshot) if wire.kind == kind and own(wire)]

    def handler_of(self, wire: Wire) -> Symbol | None:
        """Of a wire's handlers, the longest."""
        found = [links.handler(self.snapshot, wire, end) for end in own(wire, "handles")]
        return max(found, key=size, default=None)

    def code(self, symbol: Symbol, lead: Phrase, kind: StepKind = "code", title: str = "") -> Part:
        """A function, a type or a file."""
        name = symbol.path if symbol.kind == "module" else short_name(symbol, "")
        blocks: list[Block] = [(lead, self.doings(symbol))]
        return Part(kind, title or name, name, symbol, self.lines_of(symbol), blocks)

    def handler(self, wire: Wire, symbol: Symbol) -> Part:
        """The code that a route, a job or an event runs."""
        what = "" if wire.kind == "route" else f"the {wire.kind} "
        who = "This function" if links.is_unnamed(symbol) else Code(short_name(symbol, ""))
        timers = [end for end in wire.ends if end.note.startswith(SCHEDULED)]
        guards = names((guard.name for guard in wire.guards), _NAMES)
        lead = (
            (who, f" handles {what}", Code(wire.name)),
            (", after ", guards) if guards else "",
            f", which runs {timers[0].note}." if timers else ".",
        )
        kind: StepKind = (
            "route" if wire.kind == "route" else "job" if wire.kind == "job" else "event"
        )
        part = self.code(
            symbol, lead, kind, f"{what}{wire.name}".replace("the ", "The ", bool(what))
        )
        part.name, part.wires = wire.name, [wire]
        elsewhere = [
            end
            for end in own(wire, "declares")
            if end.path != symbol.path
            or end.line < symbol.first_line - 1
            or end.line > symbol.last_line
        ]
        rows = self.rows("Registered", elsewhere[:1]) + self.rows("Sent", senders(wire)[:2])
        part.blocks.append(Listing("", rows, _ROWS))
        return part

    def sender(self, wire: Wire, end: End) -> Part:
        """The place that sends on a wire, such as a form or a test."""
        symbol, is_test = holder(self.snapshot, links.span_of(end)), role(end.path)[1]
        name = end.path.rpartition("/")[2] if symbol.kind == "module" else short_name(symbol, "")
        others = len(senders(wire)) - 1
        text = (
            (Code(name), " sends " if end.confirmed else " may send ", Code(wire.name)),
            f" on line {end.line}.",
            " Run it in a debugger to watch that request go through." if is_test else "",
            f" It is also sent from {counted(others, 'other place')}."
            * (others > 0 and not is_test),
        )
        title = f"A test of {wire.name}" if is_test else f"What sends {wire.name}"
        lines = self.lines_of(symbol, end.line)
        return Part("test" if is_test else "sender", title, name, symbol, lines, [text], [wire])

    def guard(self, guard: Guard, symbol: Symbol) -> Part:
        routes = self.wires("route")
        guarded = [wire for wire in routes if any(at.symbol == symbol for at in wire.guards)]
        share = f" runs before the handlers of {len(guarded):,} of {counted(len(routes), 'route')}."
        name = short_name(symbol, "")
        part = self.code(symbol, (Code(name), share), "guard", f"Before the handler: {name}")
        attached = Row(quote(self.snapshot, links.span_of(guard.place)), label="Attached")
        part.blocks.append(Listing("", [attached], 1))
        part.wires = guarded
        return part

    def table(self, wire: Wire) -> Part | None:
        """A table's model, or else the statement that makes it."""
        if not (declared := wire.having("declares")):
            return None
        end = declared[0]
        symbol = holder(self.snapshot, links.span_of(end))
        is_model = symbol.kind not in (*CALLABLE, "module")
        writes, reads = own(wire, "writes"), own(wire, "reads")
        members = self.snapshot.members(symbol) if is_model else []
        fields = names((at.name for at in members if at.kind == "field"), 2 * _NAMES)
        text = (
            (Code(symbol.name), " is the model of the table ") if is_model else "This declares ",
            (Code(wire.name), "."),
            (" Its fields are ", fields, ".") if fields else "",
            f" {counted(len(writes), 'place')} can write it and {len(reads):,} can read it.",
            (" Writers include ", writers, ".") if (writers := _holders(writes)) else "",
        )
        lines = self.lines_of(symbol) if is_model else self.paragraph(end.path, end.line)
        return Part("table", f"The table {wire.name}", wire.name, symbol, lines, [text], [wire])

    def doings(self, symbol: Symbol) -> Phrase:
        """Sentences on what a function certainly calls, writes and sends, or what a type holds."""
        if symbol.kind not in CALLABLE:
            inside = [at for at in self.snapshot.members(symbol) if at.kind in (*CALLABLE, "class")]
            largest = names((at.name for at in sorted(inside, key=size, reverse=True)), _NAMES)
            return (" Its members, largest first, are ", largest, ".") if largest else ""
        found = self.follow(symbol)
        edges = sorted((at for at in found.edges if not (at.guessed or at.wire)), key=found.worth)
        said = {" It calls ": [short_name(edge.target, "") for edge in reversed(edges)]}
        for verb in ("writes", "sends", "reads"):
            done = [at.wire.name for at in certain(found) if at.end.role == verb]
            said[f" On the way it {verb} " if len(said) == 1 else f" It {verb} "] = done
            said = {lead: items for lead, items in said.items() if items or lead == " It calls "}
        return tuple((lead, names(items, _NAMES), ".") for lead, items in said.items() if items)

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
    """A wire's ends outside tests, examples and copied code. With no roles, all such ends."""
    return [end for end in (wire.having(*roles) if roles else wire.ends) if is_own(end.path)]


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


def size(symbol: Symbol) -> int:
    return symbol.last_line - symbol.first_line + 1


def _holders(ends: list[End]) -> Phrase:
    counts = Counter(short_name(end.symbol, end.path) for end in ends if end.confirmed)
    return names((name for name, _ in counts.most_common(_ROWS)), _ROWS)
