"""The sections of a symbol's report that say who uses it."""

from __future__ import annotations

import re
from collections import defaultdict

from outrider.answers.arguments import typical
from outrider.answers.listings import by_area, titled
from outrider.answers.scanning import SCANNED, around, span_of
from outrider.answers.sources import constructor, owner, read, read_all
from outrider.answers.subject import Subject
from outrider.answers.wording import is_own, names, varied
from outrider.base.printable import counted
from outrider.citations.shown import Shown
from outrider.index.index import Index
from outrider.index.model import Reference, Symbol, Use
from outrider.index.search.roles import is_generated
from outrider.reports.markdown import code

_MANY, _FEW, _FEWEST = 8, 4, 2
_POSSIBLE = "Possible (what the name means there is unknown)"
_POSSIBLY_HELD = "Possibly passed, stored or read"
_SPELLED = "Named in a string or in configuration"
_MEMBER = re.compile(r"[?!]?(?:\.|->|::)([\w$]+)(\()?")
_COPY = re.compile(r"\s*self\.\w+(?::[^=]+)? *= *(?:\w+\()?(\w+)\)?(?: or | if | *#|$)")
_USE_TITLES: dict[Use, str] = {
    "assigned": "Assigned",
    "called": "Called",
    "passed": "Passed",
    "member": "Used through a member",
    "read": "Read",
}
_TYPE_TITLES = _USE_TITLES | {"called": "Constructed", "read": "Named as a type or a value"}


async def callers(subject: Subject, shown: Shown) -> str:
    """Accounts for every call of the name."""
    index, name = subject.index, code(subject.symbol.name)
    found = await subject.callers()
    total = len(found.confirmed) + len(found.possible) + found.excluded
    called = {call.span for call in found.confirmed}
    held = [
        r
        for r in await subject.references()
        if r.confirmed and r.use in ("passed", "assigned", "read") and r.span not in called
    ]
    # As in `task.delay()` or `handler.call(this)`. A property's member is that of its value.
    selected = [r for r in await subject.references() if r.confirmed and r.use == "member"]
    selected = selected if subject.symbol.kind == "function" else []
    # When nothing calls it, a namesake that is passed on may be how it comes to run.
    is_called = any(map(is_own, [*found.confirmed, *held, *selected]))
    unsure = [r for r in await subject.references() if not r.confirmed and r.use != "called"]
    leads = [] if is_called else [r for r in unsure if is_own(r) and r not in found.possible]
    scope = " (tests were not searched)" if await subject.is_very_common() else ""
    room = max(_MANY - sum(map(is_own, found.confirmed)), _FEWEST)
    # Calls from tests must not bury the only uses outside them.
    others = [*found.possible, *held, *selected, *leads]
    buries = not any(map(is_own, found.confirmed)) and any(map(is_own, others))
    parts = [
        f"{counted(total, 'call')} of the name {name}: {len(found.confirmed):,} confirmed, "
        f"{len(found.possible):,} possible, {found.excluded:,} excluded."
        if total
        else f"Nothing in this workspace calls it by the name {name}.",
        *await by_area(index, "Confirmed", found.confirmed, _FEWEST if buries else _MANY, shown),
        *await titled(index, _POSSIBLE, found.possible, room, shown),
        *await titled(index, f"Passed, stored or read without a call{scope}", held, _FEW, shown),
        *await titled(index, _USE_TITLES["member"], selected, _FEW, shown),
        *await titled(index, _POSSIBLY_HELD, leads, _FEW, shown),
        *await titled(index, _SPELLED, await subject.spelled(), _FEW, shown),
    ]
    if len(found.confirmed) > _MANY:
        parts += await typical(index, found.confirmed, shown)
    if found.skipped:
        skipped = names(sorted(found.skipped, key=is_generated), _FEWEST)
        parts.append(f"Could not be parsed, and may hold more: {skipped}.")
    return "\n\n".join(parts)


async def uses(subject: Subject, shown: Shown) -> str:
    """Of a type, a variable or a field, by what is done with it."""
    index, references = subject.index, await subject.references()
    sure = [reference for reference in references if reference.confirmed]
    is_value = subject.symbol.kind in ("field", "variable")
    groups = {
        title: group
        for use, title in (_USE_TITLES if is_value else _TYPE_TITLES).items()
        if (group := [reference for reference in sure if reference.use == use])
    }
    if is_value:
        groups |= await _by_member(index, groups.pop(_USE_TITLES["member"], []))
    if given := await _keywords(index, subject.symbol, sure):
        groups = {"Given to the constructor by keyword": given} | groups
    parts, room = [], max(_MANY // (len(groups) or 1), _FEWEST + 1)
    for title, group in sorted(groups.items(), key=lambda pair: not any(map(is_own, pair[1]))):
        parts += await (by_area if room == _MANY else titled)(index, title, group, room, shown)
    unsure = [reference for reference in references if not reference.confirmed]
    parts += await titled(index, _POSSIBLE, unsure, _FEW, shown)
    parts += await titled(index, _SPELLED, await subject.spelled(), _MANY, shown)
    if importing := [r.span.path for r in varied(sure) if r.use == "imported"]:
        parts.append(f"Imported by {names(importing, _FEW)}.")
    if not parts:
        return "It is only extended." if sure else "Nothing in this workspace refers to it."
    return "\n\n".join(parts)


async def importers(subject: Subject, shown: Shown) -> str:
    spelled = await titled(subject.index, _SPELLED, await subject.spelled(), _FEW, shown)
    if not (found := await subject.references()):
        return "\n\n".join(["No import in this workspace names it.", *spelled])
    lead = "Its package is imported" if subject.symbol.path.endswith(".go") else "Imported"
    title = f"{lead} by {counted(len(found), 'file')}"
    return "\n\n".join(await by_area(subject.index, title, found, _MANY, shown) + spelled)


async def _keywords(index: Index, field: Symbol, uses: list[Reference]) -> list[Reference]:
    """The `size=…` in calls of a Python class whose constructor has `self.size = size`."""
    holder = await owner(index, field) if field.kind == "field" else None
    if not (function := await constructor(index, holder) if holder else None):
        return []
    text, parameters = await read(index, field.path), set()
    for at in [field.span, *(r.span for r in uses if r.use == "assigned")]:
        is_inside = at.path == text.path and function.first_line < at.line <= function.last_line
        if is_inside and (copy := _COPY.match(text.line(at.line)[:SCANNED])):
            source = span_of(text, at.line, *copy.span(1))
            found = await index.definitions(at.path, at.line, source.column)
            parameters |= {s for s in found if function.span < s.span < at}
    return [
        use
        for parameter in sorted(parameters, key=lambda s: s.span)
        for use in await index.references(parameter)
        if use.confirmed and use.use == "assigned" and use.within != function
    ]


async def _by_member(index: Index, references: list[Reference]) -> dict[str, list[Reference]]:
    """Uses such as `signal.send(…)` under the member used, for the few commonest members."""
    texts = await read_all(index, (reference.span.path for reference in references))
    groups: dict[str, list[Reference]] = defaultdict(list)
    for reference in references:
        used = _MEMBER.match(around(texts[reference.span.path], reference.span)[1])
        groups[code(f".{used[1]}{'(…)' if used[2] else ''}") if used else ""].append(reference)
    named = sorted(filter(None, groups), key=lambda title: -len(groups[title]))[:_FEW]
    rest = [r for title, group in groups.items() if title not in named for r in group]
    return {title: groups[title] for title in named} | ({"Other members": rest} if rest else {})
