"""Setting out many uses in little room: by area, and by the way in which they call."""

from __future__ import annotations

from collections import defaultdict

from outrider.answers.arguments import whole_call
from outrider.answers.sources import CALLABLE, read_all
from outrider.answers.wording import (
    in_test,
    is_common_name,
    is_own,
    names,
    place,
    user,
    varied,
)
from outrider.base.printable import counted
from outrider.citations.shown import Shown
from outrider.index.index import Index
from outrider.index.model import Reference, Symbol
from outrider.reports.markdown import code

_AREAS, _CALLERS = 5, 3
_NAMES, _MORE_NAMES = 6, 20
_DOUBTFUL_TESTS = 2


async def titled(
    index: Index, title: str, references: list[Reference], limit: int, shown: Shown
) -> list[str]:
    """In the order given. Generated files are only counted, as are tests unless they are all."""
    if not references:
        return []
    own = list(filter(is_own, references))
    told = own or list(filter(in_test, references))
    ordered = varied(told)
    limit = limit if own or references[0].confirmed else min(limit, _DOUBTFUL_TESTS)
    listed, rest = ordered[:limit], ordered[limit:]
    if listed and listed[0].confirmed:
        listed.sort(key=lambda reference: reference.span)
    lines = await rows(index, listed, shown)
    if rest:
        named = set(map(user, listed))
        unnamed = [user(reference) for reference in rest if user(reference) not in named]
        others = f", also in {names(unnamed, _NAMES)}" if unnamed else " in the same places"
        lines.append(f"- {len(rest):,} more{others if own else ' in tests'}")
    lines += _counted(set(references) - set(told))
    return [f"**{title}**", "\n".join(lines)]


async def by_area(
    index: Index, title: str, references: list[Reference], limit: int, shown: Shown
) -> list[str]:
    """Like `titled`, but a list that is too long is grouped by folder, the fullest first."""
    own = varied(list(filter(is_own, references)))
    areas = _areas(own)
    if len(own) <= limit or len(areas) == 1:
        return await titled(index, title, references, limit, shown)
    lines, spare = [], max(limit - min(len(areas), _AREAS), 0)
    for area, group in areas[:_AREAS]:
        turns = list({user(reference): reference for reference in reversed(group)}.values())
        turns.sort(key=group.index)
        listed = turns[: 1 + spare * len(group) // len(own)]
        everyone = f": {names(map(_local, turns), _NAMES + 2)}" if turns != listed else ""
        lines.append(f"- {code(area)} ({len(group):,}){everyone}")
        lines += [f"  {row}" for row in await rows(index, listed, shown)]
    if rest := [reference for _, group in areas[_AREAS:] for reference in group]:
        others = counted(len(areas) - _AREAS, "other folder")
        lines.append(f"- {len(rest):,} in {others}: {names(map(_local, rest), _NAMES)}")
    lines += _counted({reference for reference in references if not is_own(reference)})
    return [f"**{title}**", "\n".join(lines)]


async def called_by(index: Index, symbol: Symbol, shown: Shown) -> list[str]:
    """A few of the project's own calls of a function, unless they would be slow to find."""
    if symbol.kind not in CALLABLE or is_common_name(symbol):
        return []
    calls = varied(list(filter(is_own, (await index.callers(symbol)).confirmed)))
    texts = await read_all(index, (call.span.path for call in calls[:_CALLERS]))
    lines = [
        f"- called by {code(user(call))} at {place(shown, texts[call.span.path], call.span)}"
        for call in calls[:_CALLERS]
    ]
    if rest := calls[_CALLERS:]:
        lines.append(f"- and by {names(map(user, rest), _CALLERS)}")
    return ["\n".join(lines)] if lines else []


async def declarations(index: Index, symbols: list[Symbol], limit: int, shown: Shown) -> str:
    listed, rest = symbols[:limit], symbols[limit:]
    texts = await read_all(index, (symbol.path for symbol in listed))
    lines = [f"- {code(s.qualified)} {place(shown, texts[s.path], s.span)}" for s in listed]
    if rest:
        lines.append(f"- and {names((symbol.qualified for symbol in rest), _MORE_NAMES)}")
    return "\n".join(lines)


async def rows(index: Index, references: list[Reference], shown: Shown) -> list[str]:
    texts = await read_all(index, (reference.span.path for reference in references))
    return [
        "- "
        + (f"{code(user(r))} " if r.within else "")
        + whole_call(shown, texts[r.span.path], r.span)
        + (f" (through {code(r.through.qualified)})" if r.through else "")
        for r in references
    ]


def _counted(aside: set[Reference]) -> list[str]:
    tested = sum(map(in_test, aside))
    kinds = {"tests": tested, "generated or vendored files": len(aside) - tested}
    return [f"- {number:,} in {kind}" for kind, number in kinds.items() if number]


def _local(reference: Reference) -> str:
    return user(reference) if reference.within else "/".join(reference.span.path.split("/")[-2:])


def _areas(references: list[Reference]) -> list[tuple[str, list[Reference]]]:
    """Folders at the first depth that splits the uses, with none holding nearly all of them."""
    groups: dict[str, list[Reference]] = {}
    for depth in range(1, 1 + max((r.span.path.count("/") for r in references), default=0) or 1):
        groups = defaultdict(list)
        for reference in references:
            folder = "/".join(reference.span.path.split("/")[:-1][:depth])
            groups[f"{folder or '.'}/"].append(reference)
        if max(map(len, groups.values())) <= 0.75 * len(references):
            break
    return sorted(groups.items(), key=lambda pair: -len(pair[1])) or [("./", references)]
