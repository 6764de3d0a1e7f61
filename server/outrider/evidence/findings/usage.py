"""The sections of a symbol's report that say who uses it."""

from __future__ import annotations

import asyncio
import re
from collections import defaultdict

from outrider.evidence.findings.sources import read_all
from outrider.evidence.findings.wording import count, names, place, user, varied
from outrider.evidence.markdown import code
from outrider.evidence.shown import Shown
from outrider.index.index import Index
from outrider.index.model import Reference, Symbol, Use
from outrider.index.search.query import words
from outrider.index.search.roles import is_test

_MANY, _FEW = 12, 5
_POSSIBLE = "Possible (what the name means there is unknown)"
_MEMBER = re.compile(r"[?!]?(?:\.|->|::)([\w$]+)(\()?")
_USE_TITLES: dict[Use, str] = {
    "assigned": "Assigned",
    "called": "Called",
    "passed": "Passed",
    "member": "Used through a member",
    "read": "Read",
}
_TYPE_TITLES = _USE_TITLES | {"called": "Constructed", "read": "Named as a type or a value"}


class Usage:
    """Its sections share one search for references, which for a common name is long."""

    def __init__(self, index: Index, symbol: Symbol) -> None:
        self._index, self._symbol = index, symbol
        self._found: list[Reference] | None = None
        self._finding = asyncio.Lock()

    async def callers(self, shown: Shown) -> str:
        """Accounts for every call of the name."""
        index, name = self._index, code(self._symbol.name)
        found = await index.callers(self._symbol)
        total = len(found.confirmed) + len(found.possible) + found.excluded
        held = [
            reference
            for reference in await self._references()
            if reference.confirmed and reference.use in ("passed", "assigned", "read")
        ]
        room = max(_MANY - sum(not is_test(call.span.path) for call in found.confirmed), _FEW)
        parts = [
            f"{count(total, 'call')} of the name {name}: {len(found.confirmed):,} confirmed, "
            f"{len(found.possible):,} possible, {found.excluded:,} excluded."
            if total
            else f"Nothing in this workspace calls it by the name {name}.",
            *await _group(index, "Confirmed", found.confirmed, _MANY, shown),
            *await _group(index, _POSSIBLE, found.possible, room, shown),
            *await _group(index, "Passed, stored or read without a call", held, _FEW, shown),
        ]
        if found.skipped:
            parts.append(f"Could not be parsed, and may hold more: {names(found.skipped, _FEW)}.")
        return "\n\n".join(parts)

    async def uses(self, shown: Shown) -> str:
        references = await self._references()
        sure = [reference for reference in references if reference.confirmed]
        is_value = self._symbol.kind in ("field", "variable")
        groups = {
            title: group
            for use, title in (_USE_TITLES if is_value else _TYPE_TITLES).items()
            if (group := [reference for reference in sure if reference.use == use])
        }
        if is_value:
            groups |= await _by_member(self._index, groups.pop(_USE_TITLES["member"], []))
        parts, room = [], max(_MANY // (len(groups) or 1), _FEW)
        for title, group in groups.items():
            parts += await _group(self._index, title, group, room, shown)
        unsure = [reference for reference in references if not reference.confirmed]
        parts += await _group(self._index, _POSSIBLE, unsure, _FEW, shown)
        if importers := [r.span.path for r in varied(sure) if r.use == "imported"]:
            parts.append(f"Imported by {names(importers, _FEW)}.")
        if not parts:
            return "It is only extended." if sure else "Nothing in this workspace refers to it."
        return "\n\n".join(parts)

    async def tests(self, shown: Shown) -> str:
        """Tests that use it or, failing that, one of its users. Those named after it lead."""
        index, symbol = self._index, self._symbol
        references = [r for r in await self._references() if r.use != "imported"]
        sure = [reference for reference in references if reference.confirmed]
        if direct := _in_tests(sure, symbol):
            return await _tests(index, "Used directly in", direct, shown)
        parts = []
        for caller in list(dict.fromkeys(r.within for r in varied(sure) if r.within))[:_FEW]:
            if indirect := _in_tests((await index.callers(caller)).confirmed, symbol):
                lead = f"Used by {code(caller.qualified)}, which is called in"
                parts.append(await _tests(index, lead, indirect, shown))
                break
        if unsure := _in_tests(references, symbol):
            parts.append(await _tests(index, "Possibly used in", unsure, shown))
        none = "No test was found that uses it, though one may reach it through other code."
        return "\n\n".join(parts) or none

    async def _references(self) -> list[Reference]:
        async with self._finding:
            if self._found is None:
                self._found = await self._index.references(self._symbol)
        return self._found


async def _by_member(index: Index, references: list[Reference]) -> dict[str, list[Reference]]:
    """Uses such as `signal.send(…)` under the member used, for the few commonest members."""
    texts = await read_all(index, (reference.span.path for reference in references))
    groups: dict[str, list[Reference]] = defaultdict(list)
    for reference in references:
        line = texts[reference.span.path].line(reference.span.line).encode(errors="replace")
        used = _MEMBER.match(line[reference.span.end_column :].decode(errors="ignore"))
        groups[code(f".{used[1]}{'(…)' if used[2] else ''}") if used else ""].append(reference)
    named = sorted(filter(None, groups), key=lambda title: -len(groups[title]))[:_FEW]
    rest = [r for title, group in groups.items() if title not in named for r in group]
    return {title: groups[title] for title in named} | ({"Other members": rest} if rest else {})


def _in_tests(references: list[Reference], symbol: Symbol) -> list[Reference]:
    """One for each test."""
    subject = set(words(symbol.qualified))
    firsts = {(r.span.path, user(r)): r for r in reversed(references) if is_test(r.span.path)}
    return sorted(
        firsts.values(),
        key=lambda r: (-len(subject & set(words(f"{r.span.path} {user(r)}"))), r.span),
    )


async def _tests(index: Index, lead: str, references: list[Reference], shown: Shown) -> str:
    files = count(len({reference.span.path for reference in references}), "test file")
    rows = await _rows(index, references[:_FEW], shown)
    if rest := references[_FEW:]:
        rows.append(f"- {len(rest):,} more, in {names((r.span.path for r in rest), 3)}")
    return f"{lead} {files}:\n\n" + "\n".join(rows)


async def _group(
    index: Index, title: str, references: list[Reference], limit: int, shown: Shown
) -> list[str]:
    """A titled list. Uses in tests are only counted, unless there are no others."""
    if not references:
        return []
    own = [reference for reference in references if not is_test(reference.span.path)]
    ordered = varied(own or references)
    listed = ordered[:limit]
    if listed[0].confirmed:
        listed.sort(key=lambda reference: reference.span)
    rows = await _rows(index, listed, shown)
    if rest := ordered[limit:]:
        unlisted = [user(r) for r in rest if user(r) not in set(map(user, listed))]
        others = f", also in {names(unlisted, limit)}" if unlisted else " in the same places"
        rows.append(f"- {len(rest):,} more{others}")
    if own and len(own) < len(references):
        rows.append(f"- {len(references) - len(own):,} in tests")
    return [f"**{title}**", "\n".join(rows)]


async def _rows(index: Index, references: list[Reference], shown: Shown) -> list[str]:
    texts = await read_all(index, (reference.span.path for reference in references))
    return [
        "- "
        + (f"{code(user(r))} " if r.within else "")
        + place(shown, texts[r.span.path], r.span)
        + (f" (through {code(r.through.qualified)})" if r.through else "")
        for r in references
    ]
