"""Where control can go from a function: its calls, and those through a stored callable."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace

from outrider.evidence.findings.sources import members, read
from outrider.index.index import Index
from outrider.index.model import Call, Reference, Span, Symbol
from outrider.index.search.roles import is_generated, is_test

_CALLABLE = ("function", "method")
_CONSTRUCTORS = ("__init__", "constructor")
_ASSIGNMENTS, _COPIES, _NAMES = 3, 4, 24


@dataclass(frozen=True)
class Link:
    caller: Symbol
    span: Span
    """Where the call is made."""
    target: Symbol
    guessed: bool
    stored: Span | None = None
    """For a call of a field or a variable: where the target is picked up to be stored in it."""


async def links_from(index: Index, caller: Symbol) -> list[Link]:
    """In the order of the calls, certain ones first. None leads from a project into its tests."""
    links = []
    for call in await index.callees(caller):
        targets = [t for t in call.targets if _is_aside(caller) or not _is_aside(t)]
        if not call.confirmed and len(targets) > 1:
            continue
        for target in targets:
            if target.kind in ("field", "variable"):
                stored = await _stored_in(index, target) if call.confirmed else {}
                links += [Link(caller, call.span, s, True, span) for s, span in stored.items()]
            else:
                links.append(
                    Link(caller, call.span, await _entry(index, target), not call.confirmed)
                )
    links = [link for link in links if link.target.kind in _CALLABLE]
    return sorted(links, key=lambda link: link.guessed)


async def calls_of(index: Index, caller: Symbol) -> list[Call]:
    """Its calls. One of its own variables or parameters is no answer to what is called."""
    own = f"{caller.qualified}."
    return [
        replace(call, targets=[])
        if all(t.kind == "variable" and t.qualified.startswith(own) for t in call.targets)
        else call
        for call in await index.callees(caller)
    ]


def _is_aside(symbol: Symbol) -> bool:
    return is_test(symbol.path) or is_generated(symbol.path)


async def _entry(index: Index, target: Symbol) -> Symbol:
    inside = await members(index, target) if target.kind == "class" else []
    return next((member for member in reversed(inside) if member.name in _CONSTRUCTORS), target)


async def _stored_in(index: Index, holder: Symbol) -> dict[Symbol, Span]:
    """Callables named, and not called, on the way to an assignment of the holder."""
    # A variable is seldom assigned far from where it is declared, and its name may be everywhere.
    references = await index.references(holder) if holder.kind == "field" else []
    assignments = [
        r for r in references if r.use == "assigned" and r.confirmed and not is_test(r.span.path)
    ]
    around = [
        symbol
        for symbol in await index.outline(holder.path)
        if symbol.kind in _CALLABLE and symbol.first_line <= holder.span.line <= symbol.last_line
    ]
    declared = Reference(holder.span, around[-1] if around else None, "assigned", True)
    found: dict[Symbol, Span] = {}
    for assignment in [declared, *assignments[:_ASSIGNMENTS]]:
        text = await read(index, assignment.span.path)
        first = assignment.within.first_line if assignment.within else assignment.span.line
        for span in _feeding(text.lines, assignment.span, first):
            for symbol in await index.definitions(span.path, span.line, span.column):
                if symbol.kind in (*_CALLABLE, "class"):
                    found.setdefault(await _entry(index, symbol), span)
    return found


def _feeding(lines: list[str], assigned: Span, first: int) -> list[Span]:
    """The names whose values may flow into an assignment, through copies from line `first` on.

    It reads single lines of text, which holds for any language and is why the links are guesses.
    """
    spans: list[Span] = []
    pending, seen = [assigned.line], {assigned.line}
    for _ in range(_COPIES):
        wanted = set()
        for number in pending:
            line = lines[number - 1][:400] if number <= len(lines) else ""
            start = line.find("=") + 1 or len(line)
            for name in re.compile(r"(?<![\w$])[\w$]++(?!\s*[(.])").finditer(line, start):
                column = len(line[: name.start()].encode(errors="replace"))
                spans.append(Span(assigned.path, number, column, column + len(name[0].encode())))
                wanted.add(name[0])
        pending = [
            number
            for number, line in enumerate(lines[first - 1 : assigned.line], first)
            if number not in seen
            and (copy := re.match(r"\s*(?:\w+ )?([\w$]+)(?:: [^=]+)? :?= ", line))
            and copy[1] in wanted
        ]
        seen.update(pending)
    return spans[:_NAMES]
