"""The section on what a change to a symbol could break."""

from __future__ import annotations

from outrider.answers.reach import LEVELS, Dependent, Reach
from outrider.answers.sources import read_all
from outrider.answers.subject import Subject
from outrider.answers.wording import is_own, names, user
from outrider.base.printable import counted
from outrider.citations.shown import Shown
from outrider.reports.markdown import cite, code

_ROWS, _NAMES, _FEW = 6, 16, 4
_NOTHING = "Nothing in this workspace, outside its tests, is known to depend on it."


async def impact(subject: Subject, shown: Shown) -> str:
    reach = await subject.reach()
    certain = {direct.name for direct in reach.users}
    unsure = [r for r in await subject.references() if not r.confirmed and is_own(r)]
    doubtful = [user(r) for r in unsure if user(r) not in certain]
    spelled = [user(r) for r in await subject.spelled() if is_own(r)]
    none = "No use outside the tests is confirmed." if doubtful or spelled else _NOTHING
    parts = [_extent(reach) if reach.users else none]
    leading, rest = reach.users[:_ROWS], reach.users[_ROWS:]
    texts = await read_all(subject.index, (direct.use.span.path for direct in leading))
    rows = []
    for number, direct in enumerate(leading, 1):
        span = direct.use.span
        shown.line(texts[span.path], span.line)
        rows.append(f"{number}. {code(direct.name)} {cite(span.path, span.line)}{_above(direct)}")
    parts.append("\n".join(rows))
    if rest:
        parts.append(f"Also directly: {names((direct.name for direct in rest), _NAMES)}.")
    if doubtful:
        parts.append(f"Possibly, and not followed: {names(doubtful, _FEW)}.")
    if spelled:
        parts.append(f"By its name in a string, and not followed: {names(spelled, _FEW)}.")
    if stops := [d.name for d in reach.everything() if d.symbol and not d.followed]:
        parts.append(
            f"More may lie beyond {names(stops, _FEW)}: the search stops after {LEVELS} levels, "
            "at very common names and at a limit on its work."
        )
    return "\n\n".join(filter(None, parts))


def _extent(reach: Reach) -> str:
    everything = reach.everything()
    files = counted(len({dependent.use.span.path for dependent in everything}), "file")
    further = len(everything) - len(reach.users)
    return (
        f"A change reaches {counted(len(reach.users), 'place')} directly"
        + (f" and {further:,} more through them" if further else "")
        + f", in {files} outside the tests."
        + (" Those on which most rests come first." if len(reach.users) > 1 else "")
    )


def _above(direct: Dependent) -> str:
    """Its weightiest chain of callers."""
    chain = [direct]
    while chain[-1].users:
        chain.append(chain[-1].users[0])
    others = len(list(direct.above())) - len(chain) + 1
    hops = "".join(f" ← {code(dependent.name)}" for dependent in chain[1:])
    return hops + (f", and {others:,} more" if others else "")
