"""A change as a reviewer reads it: the symbols that it touches, and its numbered hunks."""

from __future__ import annotations

import asyncio
from collections.abc import Sequence

from outrider.base.printable import counted, listed
from outrider.citations.shown import MAX_LINE_CHARACTERS, Shown
from outrider.index.index import Index
from outrider.reports.browsing import RESULT_CHARACTERS
from outrider.workspace.changes import Change, DiffRow, changes

_ROWS, _FEW_PAGES = 200, 3


async def diff(
    index: Index,
    shown: Shown,
    base: str,
    skip: int,
    room: int = RESULT_CHARACTERS,
    within: Sequence[str] = (),
) -> str:
    """One page of what differs from `base`. `skip` counts rows of the whole listing."""
    found = await changes(index.workspace, base, within)
    where = f" in {listed(list(within))}, which is all that the user asked about" * bool(within)
    if not found:
        return f"Nothing differs from {base or 'the last commit'}{where}."
    lines = [f"{counted(len(found), 'file')} changed{where}. Numbers are lines of the new text."]
    size = 0
    listing = await asyncio.to_thread(lambda: [(at, at.rows()) for at in found])
    flat = [(change, rows, row) for change, rows in listing for row in rows]
    last, position = None, max(skip, 0)
    for change, rows, (sign, number, removed) in flat[position : position + _ROWS]:
        if size > min(room * 3 // 4, RESULT_CHARACTERS):
            break
        if change is not last:
            lines.append(await _heading(index, last := change, rows))
        if sign in "+ " and change.after:
            lines.append(f"{sign}{shown.numbered(change.after, number, number)}")
        else:
            lines.append(f"{sign}\t{removed[:MAX_LINE_CHARACTERS]}".rstrip())
        size, position = size + len(lines[-1]), position + 1
    if position < len(flat):
        lines.append(f"[{counted(len(flat) - position, 'more row')}. Go on with skip={position}.]")
        if (pages := -(-len(flat) // max(position - max(skip, 0), 1))) > _FEW_PAGES and skip <= 0:
            lines.append(f"[That is about {pages:,} pages: if you have `sweep`, use it instead.]")
    return "\n".join(lines)


async def _heading(index: Index, change: Change, rows: list[DiffRow]) -> str:
    if change.unseen:
        return f"\n{change.path} cannot be shown: {change.unseen}."
    if change.after is None:
        return f"\n{change.path} was deleted. Grep for the names that it declared."
    outline = await index.outline(change.path)
    touched: dict[str, None] = {}
    for number in sorted({number for sign, number, _ in rows if sign in "+-"}):
        if holding := [at for at in outline if at.covers(number)]:
            touched[f"{holding[-1].qualified} (line {holding[-1].span.line})"] = None
    state = "changed" if change.before else "is new"
    return f"\n{change.path} {state}" + (
        f", in {', '.join(list(touched)[:30])}:" if touched else ":"
    )
