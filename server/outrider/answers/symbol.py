"""The report on one symbol: what it is, who uses it, what it uses, and who changed it."""

from __future__ import annotations

from functools import partial

from outrider.answers import excerpts, usage
from outrider.answers.impact import impact
from outrider.answers.imports import as_imported, imported
from outrider.answers.inquiry import Inquiry
from outrider.answers.listings import declarations
from outrider.answers.neighbourhood import neighbourhood
from outrider.answers.sources import constructor, members, read
from outrider.answers.subject import Subject
from outrider.answers.testing import tests
from outrider.answers.wording import names
from outrider.base.printable import counted
from outrider.citations.shown import Shown
from outrider.index.index import Index
from outrider.index.model import Call, Symbol
from outrider.index.search.roles import is_test
from outrider.reports.markdown import cite, code, prose
from outrider.workspace.git import NoHistory
from outrider.workspace.history import line_history

_DEFINITION_LINES = 14
_ROWS, _NAMES = 5, 3
_MEMBERS = 20
_COMMITS = 5


def symbol_inquiries(index: Index, symbol: Symbol) -> list[Inquiry]:
    return sections(Subject(index, symbol))


def sections(subject: Subject) -> list[Inquiry]:
    """Most useful first, and only those that suit the kind of symbol."""
    callers, uses = ("Callers", usage.callers), ("Uses", usage.uses)
    callees, breaks, tested = ("Callees", _callees), ("Impact", impact), ("Tests", tests)
    below = ("Subclasses" if subject.symbol.kind == "class" else "Implementations", _below)
    around = ("Neighbourhood", neighbourhood)
    middle = {
        "function": [callers, breaks, tested, callees, around],
        "method": [callers, breaks, tested, callees, below, around],
        "class": [uses, below, breaks, tested, around],
        "interface": [below, uses, breaks, tested, around],
        "module": [("Uses", usage.importers), ("Imports", _imports), tested, around],
    }.get(subject.symbol.kind, [uses, breaks, tested, around])
    return [
        Inquiry(title, partial(section, subject))
        for title, section in [("Definition", _definition), *middle, ("History", _history)]
    ]


async def _definition(subject: Subject, shown: Shown) -> str:
    index, symbol = subject.index, subject.symbol
    text = await read(index, symbol.path)
    inside = [] if subject.is_callable else await members(index, symbol)
    is_long = symbol.last_line - symbol.first_line >= _DEFINITION_LINES
    lines = excerpts.documented(text, symbol, _DEFINITION_LINES)
    if not is_long or not (inside or len(lines) > _DEFINITION_LINES // 2):
        lines = sorted({*lines, *excerpts.gist(text, symbol, _DEFINITION_LINES - 4)})
    elif made_by := await constructor(index, symbol):
        lines += excerpts.opening(text, made_by)
    elif symbol.kind == "module" and len(lines) == 1:  # with no documentation, its signatures tell
        lines = [m.span.line for m in inside if m.kind != "variable"][
            : _DEFINITION_LINES // 2
        ] or lines
    shown.line(text, symbol.span.line)
    size = counted(symbol.last_line - symbol.first_line + 1, "line")
    where = cite(symbol.path, symbol.span.line)
    lead = f"{symbol.kind.capitalize()} {code(symbol.qualified)} at {where}, {size}."
    parts = [
        " ".join([lead, *await _relatives(subject, shown)]),
        excerpts.block(shown, text, symbol, lines),
    ]
    if is_long or any(not symbol.covers(m.span.line) for m in inside):
        inside = [m for m in inside if symbol.is_inline_test or not m.is_inline_test]
        inside.sort(key=lambda member: member.name.startswith(("_", "#")))
        for title, is_value in (("Declares", False), ("Holds", True)):
            if group := [m.name for m in inside if (m.kind in ("field", "variable")) == is_value]:
                parts.append(f"{title} {names(group, _MEMBERS)}.")
    return "\n\n".join(parts)


async def _relatives(subject: Subject, shown: Shown) -> list[str]:
    """A sentence on what it overrides or inherits from, and one on what overrides it."""
    kind, sentences = subject.symbol.kind, []
    if kind in ("class", "interface", "method") and (bases := await subject.bases()):
        nearest, further = bases[0], [base.qualified for base in bases[1:]]
        shown.line(await read(subject.index, nearest.path), nearest.span.line)
        sentences.append(
            f"{'Overrides' if kind == 'method' else 'Inherits from'} {code(nearest.qualified)} at "
            f"{cite(nearest.path, nearest.span.line)}"
            + (f", then {names(further, _NAMES)}." if further else ".")
        )
    if kind == "method" and (below := await subject.implementations()):
        sentences.append(f"Overridden by {names((s.qualified for s in below), _NAMES)}.")
    return sentences


async def _imports(subject: Subject, shown: Shown) -> str:
    found = await imported(subject.index, subject.symbol.path)
    text, rows = await read(subject.index, subject.symbol.path), []
    for path, taken in list(found.items())[: 2 * _ROWS]:
        shown.line(text, line := taken[0][0].line)
        what = names((s.name for _, s in taken if s.kind != "module"), _NAMES)
        source = code(as_imported(path))
        rows.append(f"- {what + ' from ' if what else ''}{source}, at {cite(text.path, line)}")
    if rest := [*map(as_imported, found)][2 * _ROWS :]:
        rows.append(f"- and from {names(rest, _NAMES)}")
    return "\n".join(rows) or "It imports nothing from this workspace."


async def _callees(subject: Subject, shown: Shown) -> str:
    index = subject.index
    calls = await subject.callees()
    if not calls:
        return "It calls nothing."
    firsts: dict[tuple[Symbol, ...], Call] = {}
    for call in sorted(calls, key=lambda call: not call.confirmed):
        if call.targets:
            firsts.setdefault(tuple(call.targets), call)
    sure = [call.targets[0] for call in firsts.values() if call.confirmed]
    parts = [await declarations(index, sure, _ROWS, shown)]
    if unsure := [call.name for call in firsts.values() if not call.confirmed]:
        parts.append(f"On receivers of unknown type: {names(unsure, _MEMBERS)}.")
    if outside := [call.name for call in calls if not call.targets]:
        parts.append(f"Outside the workspace, or not known until run: {names(outside, _MEMBERS)}.")
    return "\n\n".join(filter(None, parts))


async def _below(subject: Subject, shown: Shown) -> str:
    if not (symbols := await subject.implementations()):
        verb = {"method": "overrides", "interface": "implements"}.get(
            subject.symbol.kind, "extends"
        )
        return f"Nothing in this workspace {verb} it."
    ordered = sorted(symbols, key=lambda symbol: is_test(symbol.path))
    listed = [symbol for symbol in ordered if not is_test(symbol.path)][:_ROWS] or ordered[:_ROWS]
    rows = [await declarations(subject.index, listed, _ROWS, shown)]
    if rest := ordered[len(listed) :]:
        where = " in tests" * is_test(rest[0].path)
        others = names((s.qualified for s in rest), _ROWS if where else _MEMBERS)
        rows.append(f"- {len(rest):,} more{where}: {others}")
    return "\n".join(rows)


async def _history(subject: Subject, shown: Shown) -> str:
    index, symbol = subject.index, subject.symbol
    text = await read(index, symbol.path)
    try:
        history = await line_history(
            index.workspace, text, symbol.first_line, symbol.last_line, _COMMITS + 1
        )
    except NoHistory as error:
        return prose(str(error))
    rows = [
        f"- {code(c.id)} {c.date}, {prose(c.author)}: {prose(c.subject)}" for c in history.commits
    ]
    if len(rows) > _COMMITS:
        rows[_COMMITS:] = ["- and earlier commits"]
    elif history.cut:
        rows.append(f"\n{prose(history.cut)}")
    return "\n".join(rows) or "These lines have not been committed."
