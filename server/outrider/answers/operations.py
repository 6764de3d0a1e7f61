"""The body of a model's `lsp` tool: plain text, each place as `path:line` with its line."""

from __future__ import annotations

import asyncio
import re
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Literal

from outrider.answers import excerpts
from outrider.answers.citable import citable
from outrider.answers.hops import hop_texts, plain_hops
from outrider.answers.links import calls_of
from outrider.answers.naming import UnknownSymbol, candidates, find_symbol
from outrider.answers.overview import PLAIN, overview
from outrider.answers.paths import call_path
from outrider.answers.scanning import readable
from outrider.answers.sources import read, read_all
from outrider.answers.spelled import in_strings
from outrider.answers.wording import quote, varied
from outrider.base.errors import OutriderError
from outrider.base.printable import counted
from outrider.citations.shown import Shown
from outrider.index.index import Index
from outrider.index.model import Reference, Span, Symbol
from outrider.index.search.roles import is_generated, is_source, is_test
from outrider.workspace.git import NoHistory
from outrider.workspace.history import Commit, introduction, line_history
from outrider.workspace.text import Text

Operation = Literal[
    "search",
    "outline",
    "definition",
    "references",
    "callers",
    "callees",
    "implementations",
    "path",
    "overview",
    "history",
    "introduced",
]

_HITS = 12
_ROWS = 30
_OUTLINE_ROWS = 100
_DEFINITION_LINES = 60
_COMMITS = 10
_TRACED_FILES, _MAX_STRING = 6, 400

_Row = tuple[Span, str]


async def operate(index: Index, shown: Shown, operation: Operation, target: str) -> str:
    """`target` is as the `lsp` tool describes it. A symbol is anything that `find_symbol` takes."""
    of_text: dict[Operation, Callable[[Index, Shown, str], Awaitable[str]]] = {
        "search": _search,
        "path": _path,
        "overview": _overview,
        "history": _history,
        "introduced": _introduced,
    }
    try:
        if operation in of_text:
            return await of_text[operation](index, shown, target)
        symbol = await find_symbol(index, target)
    except UnknownSymbol as error:
        return f"No match. {error}"
    except NoHistory as error:
        return str(error)
    operations: dict[Operation, Callable[[Index, Shown, Symbol], Awaitable[str]]] = {
        "outline": _outline,
        "definition": _definition,
        "references": _references,
        "callers": _callers,
        "callees": _callees,
        "implementations": _implementations,
    }
    if symbol.kind == "module" and operation not in ("outline", "definition"):
        return f"No match. {symbol.path} is a file: take a symbol from its outline for {operation}."
    return await operations[operation](index, shown, symbol)


async def _search(index: Index, shown: Shown, query: str) -> str:
    if hits := await index.search(query, _HITS):
        rows = [_declared(hit.symbol) for hit in hits]
        return await _table(index, shown, "Best matches first:", rows)
    return f"No match. No file's text or path has any of the words in {query[:200]!r}."


async def _outline(index: Index, shown: Shown, symbol: Symbol) -> str:
    inside = [
        member for member in await index.outline(symbol.path) if symbol.covers(member.span.line)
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
    return citable(shown, text, symbol, excerpts.gist(text, symbol, _DEFINITION_LINES))


async def _references(index: Index, shown: Shown, symbol: Symbol) -> str:
    references, spelled = await index.references(symbol), await in_strings(index, symbol)
    if not (references or spelled):
        return f"No match. Nothing in the workspace refers to {_title(symbol)}."
    ordered = sorted(varied(references), key=lambda r: (not r.confirmed, r.use == "imported"))
    rows = [_used(r, r.use if r.confirmed else f"possibly {r.use}") for r in ordered]
    rows += [_used(r, "named in a string or configuration") for r in varied(spelled)]
    title = f"{counted(len(rows), 'line')} with a reference to {_title(symbol)}:"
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
        files = counted(len(found.skipped), "file")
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
    title = f"{counted(len(found), 'implementation')} of {_title(symbol)}:"
    return await _table(index, shown, title, list(map(_declared, found)))


async def _path(index: Index, shown: Shown, target: str) -> str:
    ends = re.split(r"->|→|\sto\s", target)
    if len(ends) != 2:
        raise OutriderError("Give the two ends of the path, as in `main -> Store.save`.")
    starts, goals = [await candidates(index, end) for end in ends]
    path = await call_path(index, starts, goals)
    if not path.links:
        between = f"from {ends[0].strip()} to {ends[1].strip()}"
        return f"No match. No call path was found {between}. {path.shortfall}"
    title = f"A call path from {_title(path.links[0].caller)} to {_title(path.links[-1].target)}"
    hops = plain_hops(await hop_texts(index, path.links), path.links, shown)
    return f"{title}. There may be others.\n{hops}"


async def _overview(index: Index, shown: Shown, target: str) -> str:
    sections = (await index.offload(partial(overview, index.workspace))).sections()
    told = [f"{title}:\n{tell(PLAIN, shown)}" for title, tell in sections.items()]
    return "\n\n".join(told) or "No match. There is no README, manifest or source file. Try glob."


async def _history(index: Index, shown: Shown, target: str) -> str:
    if lines := re.fullmatch(r"(.+):(\d{1,9})-(\d{1,9})", target.strip().strip("`")):
        first, last = int(lines[2]), int(lines[3])
        if last < first:
            raise OutriderError(f"Give the first line before the last, as in {last}-{first}.")
        text = await read(index, (await find_symbol(index, f"{lines[1]}:{first}")).path)
        last = min(last, len(text.lines))
    else:
        symbol = await find_symbol(index, target)
        text, first, last = await read(index, symbol.path), symbol.first_line, symbol.last_line
    history = await line_history(index.workspace, text, first, last, _COMMITS + 1)
    if not history.commits:
        return f"No match. Lines {first}-{last} of {text.path} have not been committed."
    rows = list(map(_commit, history.commits))
    if len(rows) > _COMMITS:
        rows[_COMMITS:] = ["Earlier commits are left out."]
    elif history.cut:
        rows.append(history.cut)
    return "\n".join([f"Latest commits to lines {first}-{last} of {text.path}:", *rows])


async def _introduced(index: Index, shown: Shown, string: str) -> str:
    if (
        not string.strip()
        or len(string) > _MAX_STRING
        or not string.replace("\t", "").isprintable()
    ):
        raise OutriderError(f"Give text from one line, in 1 to {_MAX_STRING} characters.")
    holders = await asyncio.to_thread(_holding, index, string)
    if not holders:
        return f"No match. No file holds {string!r} now, and text that is gone is not searched."
    rows = [f"The commit that first put {string!r} in each file that holds it now:"]
    for text in holders[:_TRACED_FILES]:
        try:
            commit = await introduction(index.workspace, text, string)
            label = _commit(commit) if commit else "not committed"
        except NoHistory as error:
            label = str(error)
        line = next(n for n, source in enumerate(text.lines, 1) if string in source)
        rows.append(f"{text.path}:{line} [{label}] {quote(shown, text, line)}")
    if rest := holders[_TRACED_FILES:]:
        rows.append(f"{counted(len(rest), 'more file')} left out. Give a longer string.")
    return "\n".join(rows)


def _holding(index: Index, string: str) -> list[Text]:
    paths = sorted(index.workspace.paths(), key=lambda p: (is_test(p), not is_source(p)))
    return [text for text in readable(index.workspace, paths) if string in text.content]


def _commit(commit: Commit) -> str:
    return f"{commit.id} {commit.date} {commit.author[:60]}: {commit.subject[:200]}"


async def _table(
    index: Index, shown: Shown, title: str, rows: list[_Row], limit: int = _ROWS
) -> str:
    """Built and vendored copies are only counted, unless there is nothing else."""
    own = [row for row in rows if not is_generated(row[0].path)] or rows
    texts = await read_all(index, (span.path for span, _ in own[:limit]))
    lines = [
        f"{span.path}:{span.line} [{label}] {quote(shown, texts[span.path], span.line)}"
        for span, label in own[:limit]
    ]
    if rest := own[limit:]:
        tests = sum(is_test(span.path) for span, _ in rest)
        lines.append(f"{len(rest)} more left out, {tests} of them in tests. Grep can list them.")
    if copies := len(rows) - len(own):
        lines.append(f"{copies} in generated or vendored files left out. Grep can list them.")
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
