"""The report on one symbol: what it is, who uses it, what it uses, and who changed it."""

from __future__ import annotations

from functools import partial

from outrider.evidence.findings import excerpts
from outrider.evidence.findings.inquiry import Inquiry
from outrider.evidence.findings.links import calls_of
from outrider.evidence.findings.sources import members, read, read_all
from outrider.evidence.findings.usage import Usage
from outrider.evidence.findings.wording import count, names, place
from outrider.evidence.markdown import cite, code, prose
from outrider.evidence.shown import Shown
from outrider.index.index import Index
from outrider.index.model import Call, Symbol
from outrider.index.search.roles import is_test
from outrider.workspace.git import NoHistory, line_history

_DEFINITION_LINES = 24
_ROWS = 8
_MEMBERS = 30
_COMMITS = 5


def symbol_inquiries(index: Index, symbol: Symbol) -> list[Inquiry]:
    """Most useful first, and only those that suit the kind of symbol."""
    usage = Usage(index, symbol)
    callers, uses = Inquiry("Callers", usage.callers), Inquiry("Uses", usage.uses)
    callees = Inquiry("Callees", partial(_callees, index, symbol))
    below = Inquiry(
        "Subclasses" if symbol.kind == "class" else "Implementations",
        partial(_implementations, index, symbol),
    )
    tests = Inquiry("Tests", usage.tests)
    middle = {
        "function": [callers, callees, tests],
        "method": [callers, callees, below, tests],
        "class": [uses, below, tests],
        "interface": [below, uses, tests],
        "module": [],
    }.get(symbol.kind, [uses, tests])
    return [
        Inquiry("Definition", partial(_definition, index, symbol)),
        *middle,
        Inquiry("History", partial(_history, index, symbol)),
    ]


async def _definition(index: Index, symbol: Symbol, shown: Shown) -> str:
    text = await read(index, symbol.path)
    inside = [] if symbol.kind in ("function", "method") else await members(index, symbol)
    is_long = symbol.last_line - symbol.first_line > _DEFINITION_LINES
    if inside and is_long and symbol.kind != "module":
        lines = excerpts.opening(text, symbol)
    else:
        lines = excerpts.gist(text, symbol, _DEFINITION_LINES)
    shown.line(text, symbol.span.line)
    size = count(symbol.last_line - symbol.first_line + 1, "line")
    where = cite(symbol.path, symbol.span.line)
    parts = [
        f"{symbol.kind.capitalize()} {code(symbol.qualified)} at {where}, {size}.",
        excerpts.block(shown, text, symbol, lines),
    ]
    if symbol.kind in ("class", "interface", "method") and (bases := await index.bases(symbol)):
        verb = "Overrides" if symbol.kind == "method" else "Inherits from"
        parts += [f"{verb}:", await _declarations(index, bases, shown)]
    if is_long:
        inside.sort(key=lambda member: member.name.startswith(("_", "#")))
        for title, is_value in (("Declares", False), ("Holds", True)):
            if group := [m.name for m in inside if (m.kind in ("field", "variable")) == is_value]:
                parts.append(f"{title} {names(group, _MEMBERS)}.")
    return "\n\n".join(parts)


async def _callees(index: Index, symbol: Symbol, shown: Shown) -> str:
    calls = await calls_of(index, symbol)
    if not calls:
        return "It calls nothing."
    firsts: dict[tuple[Symbol, ...], Call] = {}
    for call in sorted(calls, key=lambda call: not call.confirmed):
        if call.targets:
            firsts.setdefault(tuple(call.targets), call)
    sure = [call for call in firsts.values() if call.confirmed]
    texts = await read_all(index, (call.targets[0].path for call in sure[:_ROWS]))
    rows = [
        f"- {code(target.qualified)} {place(shown, texts[target.path], target.span)}"
        for target in (call.targets[0] for call in sure[:_ROWS])
    ]
    if rest := [call.targets[0].qualified for call in sure[_ROWS:]]:
        rows.append(f"- and {names(rest, _MEMBERS)}")
    parts = ["\n".join(rows)]
    if unsure := [call.name for call in firsts.values() if not call.confirmed]:
        parts.append(f"On receivers of unknown type: {names(unsure, _MEMBERS)}.")
    if outside := [call.name for call in calls if not call.targets]:
        parts.append(f"Outside the workspace, or not known until run: {names(outside, _MEMBERS)}.")
    return "\n\n".join(filter(None, parts))


async def _implementations(index: Index, symbol: Symbol, shown: Shown) -> str:
    if found := await index.implementations(symbol):
        return await _declarations(index, found, shown)
    verb = {"method": "overrides", "interface": "implements"}.get(symbol.kind, "extends")
    return f"Nothing in this workspace {verb} it."


async def _declarations(index: Index, symbols: list[Symbol], shown: Shown) -> str:
    ordered = sorted(symbols, key=lambda symbol: is_test(symbol.path))
    texts = await read_all(index, (symbol.path for symbol in ordered[:_ROWS]))
    rows = [f"- {code(s.qualified)} {place(shown, texts[s.path], s.span)}" for s in ordered[:_ROWS]]
    if rest := ordered[_ROWS:]:
        rows.append(f"- {len(rest):,} more: {names((s.qualified for s in rest), _ROWS)}")
    return "\n".join(rows)


async def _history(index: Index, symbol: Symbol, shown: Shown) -> str:
    text = await read(index, symbol.path)
    try:
        commits = await line_history(
            index.workspace, text, symbol.first_line, symbol.last_line, _COMMITS + 1
        )
    except NoHistory as error:
        return prose(str(error))
    rows = [f"- {code(c.id)} {c.date}, {prose(c.author)}: {prose(c.subject)}" for c in commits]
    if len(rows) > _COMMITS:
        rows[_COMMITS:] = ["- and earlier commits"]
    return "\n".join(rows) or "These lines have not been committed."
