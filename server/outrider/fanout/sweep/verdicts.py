"""Checks what each of a child's verdicts cites."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from outrider.answers.sets.evidence import Evidence, Passage
from outrider.base.citation import Citation
from outrider.base.sweeps import Answer
from outrider.citations.check import check
from outrider.citations.shown import Shown
from outrider.fanout.sweep.replies import stated
from outrider.reports.markdown import code
from outrider.workspace.files import Workspace


class Verdict(NamedTuple):
    answer: Answer
    reason: str
    """Checked Markdown, on one line."""
    citations: list[Citation]
    is_backed: bool
    """It cites lines that the child read, and that are not just those of another item."""


def verdicts(
    report: str, items: list[Evidence], shown: Shown, workspace: Workspace
) -> dict[int, Verdict]:
    """By each item's place in `items`, from 0. One with no answer, or two, is left out."""
    found = {}
    for number, (answer, reason) in stated(report, is_single=len(items) == 1).items():
        if not 1 <= number <= len(items):
            continue
        item = items[number - 1]
        # Its file is named first, so that a bare line number is taken to be in that.
        checked = check(f"{code(item.path)}\n\nSo: {reason}", shown, workspace)
        reason = checked.markdown.partition("\n\nSo:")[2].strip()
        read = [at for at in checked.citations if at.verified]
        is_backed = not item.passages or _is_backed(read, item, items)
        found[number - 1] = Verdict(answer, reason, checked.citations, is_backed)
    return found


def _is_backed(read: list[Citation], item: Evidence, items: list[Evidence]) -> bool:
    """Code that items share backs a verdict only if no line of another item is cited with it.

    A model that skips an item and numbers on cites the next item's lines, and often their guard.
    """
    others = [at for other in items if other is not item for at in other.passages]
    mine = [at for at in read if _is_in(at, item.passages)]
    if any(_is_in(at, item.passages[:1]) or not _is_in(at, others) for at in mine):
        return True
    return bool(read) and not any(_is_in(at, others) for at in read if at not in mine)


def _is_in(citation: Citation, passages: Sequence[Passage]) -> bool:
    return any(
        text.path == citation.path and first <= citation.end_line and citation.line <= last
        for text, first, last in passages
    )
