"""Reads the verdicts in a child's report, and checks what each cites."""

from __future__ import annotations

import re
from typing import NamedTuple, cast

from outrider.answers.sets.evidence import Evidence
from outrider.base.citation import Citation
from outrider.base.printable import one_line
from outrider.base.sweeps import Answer
from outrider.citations.check import check
from outrider.citations.shown import Shown
from outrider.reports.markdown import code
from outrider.workspace.files import Workspace

_REASON_CHARACTERS = 600
_NUMBERED = re.compile(r"(?im)^[ \t>#|`\[(*+-]*(?:item|number)?[ #]*(\d{1,3})(?=[\s.:)\]|,])")
_ANSWER = re.compile(
    r"(?im)(?:^|[:|.)\]>=\u2013\u2014-])[ \t`_]*(yes|no|unclear)[_`]*"
    r"(?=[ \t]*(?:$|[:|,.;(`\u2013\u2014]|-\s|\S+:\d)"
    r"|(?<!no) | (?:it|the|this|there|because|since)\b)"
)
"""A no must stand apart: "No check is made" may be the reason for a yes."""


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
    for number, (answer, reason) in stated(report).items():
        if not 1 <= number <= len(items):
            continue
        item = items[number - 1]
        # Its file is named first, so that a bare line number is taken to be in that.
        checked = check(f"{code(item.path)}\n\nSo: {reason}", shown, workspace)
        reason = checked.markdown.partition("\n\nSo:")[2].strip()
        read = [at for at in checked.citations if at.verified]
        is_backed = not item.passages or any(
            _is_in(at, item) or not any(_is_in(at, other) for other in items) for at in read
        )
        found[number - 1] = Verdict(answer, reason, checked.citations, is_backed)
    return found


def stated(report: str) -> dict[int, tuple[Answer, str]]:
    """The answer and the reason that follow each number, in a list, a table or under headings."""
    _, *pieces = _NUMBERED.split(report.replace("**", ""))
    found: dict[int, list[tuple[Answer, str]]] = {}
    for number, words in zip(pieces[::2], pieces[1::2], strict=True):
        if said := _ANSWER.search(words):
            after = words[said.end() :].lstrip(" \t\n:|,.;-\u2013\u2014").split("\n\n")[0]
            # A reason may come before its answer. Else only a name does.
            before = words[: said.start()].strip(" \t\n:|,.;)]-=") if len(after.split()) < 2 else ""
            reason = one_line(f"{before} {after}".strip(" \n|"), _REASON_CHARACTERS)
            reason = reason.rpartition(" ")[0] if len(reason) == _REASON_CHARACTERS else reason
            found.setdefault(int(number), []).append((cast(Answer, said[1].lower()), reason))
    return {number: said[-1] for number, said in found.items() if len(dict(said)) == 1}


def _is_in(citation: Citation, item: Evidence) -> bool:
    return any(
        text.path == citation.path and first <= citation.end_line and citation.line <= last
        for text, first, last in item.passages
    )
