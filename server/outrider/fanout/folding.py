"""Children's reports as their parent reads them, within one shared byte budget."""

from __future__ import annotations

import re

from outrider.base.printable import one_line
from outrider.base.runs import ChildState
from outrider.citations.check import is_grounded

CUT = "\n[Cut here. The user can see the whole report.]"


def fold(children: list[ChildState], budget: int) -> str:
    """The budget covers the reports. Their headings are short, and always there."""
    room = shares([len(child.report.encode()) for child in children], budget)
    return "\n\n".join(
        f"{_heading(child)}\n{cut(child.report, share)}".rstrip()
        for child, share in zip(children, room, strict=True)
    )


def _heading(child: ChildState) -> str:
    notes = [f"{child.status}.", one_line(child.cause or "", 300)]
    if child.report and not is_grounded(child):
        notes.append("It cites no line that it read.")
    status = " ".join(filter(None, notes))
    return f"## Child {child.id}: {one_line(child.prompt, 200)}\nStatus: {status}"


def shares(sizes: list[int], budget: int) -> list[int]:
    """Equal shares, except that what a short text leaves goes to the others."""
    given = [0] * len(sizes)
    for served, at in enumerate(sorted(range(len(sizes)), key=sizes.__getitem__)):
        given[at] = min(sizes[at], budget // (len(sizes) - served))
        budget -= given[at]
    return given


def cut(report: str, share: int) -> str:
    data = report.encode()
    if len(data) <= share:
        return report
    kept = data[: max(0, share - len(CUT))].decode(errors="ignore")
    # Half a citation would name another line, and a whole one could have lost its mark.
    torn = re.search(r"`?[^\s`]{0,400}:[\d-]*`?( \([a-z ]*)?\s*$", kept[-420:])
    return kept.removesuffix(torn[0] if torn else "") + CUT
