"""The body of a model's `lsp` tool: plain text, each place as `path:line` with its line."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from typing import Literal

from outrider.evidence.findings import excerpts
from outrider.evidence.findings.links import calls_of
from outrider.evidence.findings.naming import UnknownSymbol, find_symbol
from outrider.evidence.findings.sources import read, read_all
from outrider.evidence.findings.wording import count, quote, varied
from outrider.evidence.shown import Shown
from outrider.index.index import Index
from outrider.index.model import Reference, Span, Symbol
from outrider.index.search.roles import is_test
from outrider.workspace.git import NoHistory, line_history

Operation = Literal[
    "search",
    "outline",
    "definition",
    "references",
    "callers",
    "callees",
    "implementations",
    "history",
]

_HITS = 12
_ROWS = 30
_OUTLINE_ROWS = 100
_DEFINITION_LINES = 60
_COMMITS = 10

_Row = tuple[Span, str]


async def operate(index: Index, shown: Shown, operation: Operation, target: str) -> str:
    """`target` is a query for `search`, and otherwise anything that `find_symbol` takes."""
    if operation == "search":
        return await _search(index, shown, target)
    try:
        symbol = await find_symbol(index, target)
    except UnknownSymbol as error:
        return f"No match. {error}"
    operations: dict[Operation, Callable[[Index, Shown, Symbol], Awaitable[str]]] = {
        "outline": _outline,
        "definition": _definition,
        "references": _references,
        "callers": _callers,
        "callees": _callees,
        "implementations": _implementations,
        "history": _history,
    }
    if symbol.kind == "module" and operation not in ("outline", "definition", "history"):
        return f"No match. {symbol.path} is a file: take a symbol from its outline for {operation}."
    return await operations[operation](index, shown, symbol)


async def _search(index: Index, shown: Shown, query: str) -> str:
    if hits := await index.search(query, _HITS):
        rows = [_declared(hit.symbol) for hit in hits]
        return await _table(index, shown, "Best matches first:", rows)
    return f"No match. No file's text or path has any of the words in {query[:200]!r}."


async def _outline(index: Index, shown: Shown, symbol: Symbol) -> str:
    inside = [
        member
        for member in await index.outline(symbol.path)
        if symbol.first_line <= member.span.line <= symbol.last_line
    ]
    if not inside:
        return f"No match. The index knows no declarations in {symbol.path}. Read the file."
    # With too many, fields go first, then whatever is nested deepest.
    by_worth = sorted(inside, key=lambda s: (s.kind == "field", s.qualified.count(".")))
    text = await read(index, symbol.path)
    lines = [f"Declared in {symbol.path}:"] + [
        f"{s.path}:{s.span.line} {'  ' * s.qualified.count('.')}{quote(shown, text, s.span.line)}"
        + (f" (to {s.last_line})" if s.last_line > s.span.line else "")
        for s in sorted(by_worth[:_OUTLINE_ROWS], key=lambda s: s.span)
    ]
    if len(inside) > _OUTLINE_ROWS:
        lines.append(f"{len(inside) - _OUTLINE_ROWS} more left out. Ask for a class's outline.")
    return "\n".join(lines)


async def _definition(index: Index, shown: Shown, symbol: Symbol) -> str:
    text = await read(index, symbol.path)
    numbers = excerpts.gist(text, symbol, _DEFINITION_LINES)
    lines = [f"{_title(symbol)}, to line {symbol.last_line}:"]
    lines += excerpts.listing(shown, text, numbers)
    if numbers[-1] < symbol.last_line:
        lines.append(f"Lines {numbers[-1] + 1}-{symbol.last_line} are left out. Read them.")
    return "\n".join(lines)


async def _references(index: Index, shown: Shown, symbol: Symbol) -> str:
    references = await index.references(symbol)
    if not references:
        return f"No match. Nothing in the workspace refers to {_title(symbol)}."
    ordered = sorted(varied(references), key=lambda r: (not r.confirmed, r.use == "imported"))
    rows = [_used(r, r.use if r.confirmed else f"possibly {r.use}") for r in ordered]
    title = f"{count(len(rows), 'line')} with a reference to {_title(symbol)}:"
    return await _table(index, shown, title, rows)


async def _callers(index: Index, shown: Shown, symbol: Symbol) -> str:
    found = await index.callers(symbol)
    parts = [
        f"Calls of {_title(symbol)}: {len(found.confirmed)} confirmed, {len(found.possible)} "
        f"possible, {found.excluded} of that name excluded."
    ]
    for title, group, limit in (
        ("Confirmed:", found.confirmed, _ROWS),
        ("Possible (what the name means there is unknown):", found.possible, _ROWS // 2),
    ):
        if group:
            parts.append(await _table(index, shown, title, list(map(_used, varied(group))), limit))
    if not found.confirmed and not found.possible:
        parts.append("It may be passed or stored and called by another name: try references.")
    if found.skipped:
        files = count(len(found.skipped), "file")
        parts.append(f"{files} could not be parsed: {', '.join(found.skipped[:5])}")
    return "\n".join(parts)


async def _callees(index: Index, shown: Shown, symbol: Symbol) -> str:
    calls = await calls_of(index, symbol)
    if not calls:
        return f"No match. {_title(symbol)} makes no calls."
    rows: dict[str, Span] = {}
    for call in calls:
        if call.targets:
            targets = " or ".join(map(_title, call.targets[:3]))
            rows.setdefault(f"{'calls' if call.confirmed else 'may call'} {targets}", call.span)
    table = [(span, label) for label, span in rows.items()]
    lines = [await _table(index, shown, f"Calls made by {_title(symbol)}:", table)]
    if outside := list(dict.fromkeys(call.name for call in calls if not call.targets)):
        more = f" and {len(outside) - _ROWS} more" if len(outside) > _ROWS else ""
        lines.append(f"Outside the workspace or unknown: {', '.join(outside[:_ROWS])}{more}")
    return "\n".join(lines)


async def _implementations(index: Index, shown: Shown, symbol: Symbol) -> str:
    found = sorted(await index.implementations(symbol), key=lambda s: is_test(s.path))
    if not found:
        return f"No match. Nothing in the workspace extends or overrides {_title(symbol)}."
    title = f"{count(len(found), 'implementation')} of {_title(symbol)}:"
    return await _table(index, shown, title, list(map(_declared, found)))


async def _history(index: Index, shown: Shown, symbol: Symbol) -> str:
    text = await read(index, symbol.path)
    first, last = symbol.first_line, symbol.last_line
    try:
        commits = await line_history(index.workspace, text, first, last, _COMMITS + 1)
    except NoHistory as error:
        return str(error)
    if not commits:
        return f"No match. Lines {first}-{last} of {symbol.path} have not been committed."
    lines = [f"{c.id} {c.date} {c.author[:60]}: {c.subject[:200]}" for c in commits]
    if len(lines) > _COMMITS:
        lines[_COMMITS:] = ["Earlier commits are left out."]
    return "\n".join([f"Latest commits to lines {first}-{last} of {symbol.path}:", *lines])


async def _table(
    index: Index, shown: Shown, title: str, rows: list[_Row], limit: int = _ROWS
) -> str:
    texts = await read_all(index, (span.path for span, _ in rows[:limit]))
    lines = [
        f"{span.path}:{span.line} [{label}] {quote(shown, texts[span.path], span.line)}"
        for span, label in rows[:limit]
    ]
    if rest := rows[limit:]:
        tests = sum(is_test(span.path) for span, _ in rest)
        lines.append(f"{len(rest)} more left out, {tests} of them in tests. Grep can list them.")
    return "\n".join([title, *lines])


def _title(symbol: Symbol) -> str:
    return f"{symbol.qualified} ({symbol.path}:{symbol.span.line})"


def _declared(symbol: Symbol) -> _Row:
    name = "text" if symbol.kind == "module" else f"{symbol.kind} {symbol.qualified}"
    return symbol.span, f"{name}, to {symbol.last_line}"


def _used(reference: Reference, use: str = "") -> _Row:
    within = f"in {reference.within.qualified}" if reference.within else "at top level"
    through = f", through {reference.through.qualified}" if reference.through else ""
    return reference.span, f"{use} {within}{through}".strip()
