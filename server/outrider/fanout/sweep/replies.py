"""Reads each item's answer out of a child's reply. What could be read two ways is left out."""

from __future__ import annotations

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from typing import cast

from outrider.base.printable import one_line
from outrider.base.sweeps import Answer

_REASON_CHARACTERS = 600
_NUMBERED = re.compile(
    r"(?im)^(?P<indent>[ \t]*)[ \t>#|`\[(*+-]*(?:items?|number)?[ #]*(?P<number>\d{1,3})"
    r"(?P<more>(?: ?(?:[,&\u2013-]|and|to) ?\d{1,3})*)(?=[\s.:)\]|,])"
)
_ANSWER = re.compile(
    r"(?im)(?:^|[:|.)\]>=\u2013\u2014-])[ \t`_]*(yes|no|unclear)[_`]*"
    r"(?=[ \t]*(?:$|[:|,.;(`\u2013\u2014]|-\s|\S+:\d)"
    r"|(?<!no) | (?:it|the|this|there|because|since)\b)"
)
"""A no must stand apart: "No check is made" may be the reason for a yes."""
_BOTH = re.compile(r"(?i)\byes:?(?: and | or |, |/)no(?: or\b|\s*[:,.;(\u2013\u2014-]|$)")
_DOUBT = re.compile(r"(?i)\b(?:not sure|unsure|(?:cannot|can't) (?:tell|say|determine))\b")
_CORRECTION = re.compile(r"(?i)\bitem (\d{1,3}) (?:should be|is actually) (yes|no|unclear)\b")
_CLOSING = re.compile(r"(?im)^\W*(?:overall|(?:in )?summary|all |the rest|the others)")
_BOLD_ANSWER = re.compile(r"(?i)\*\*(yes|no|unclear)\*\*")
_DECORATION = re.compile(r"(?s)\A.*</think>|\*\*|[\u2600-\u27bf\ufe0f\U0001f7e0-\U0001f7eb]")
"""Reasoning that a server left in the reply, bold type, and ticks and crosses."""


def stated(report: str, *, is_single: bool = False) -> dict[int, tuple[Answer, str]]:
    """The answer and the reason for each number, in a list, a table, JSON or under headings.

    The answer for a batch that `is_single` needs no number.
    """
    report = _as_lines(_DECORATION.sub("", _BOLD_ANSWER.sub(r"\1:", report)))
    if is_single and not _NUMBERED.search(report):
        report = f"1. {report}"
    found = defaultdict[int, list[tuple[Answer, str]]](list)
    for number, answer in _CORRECTION.findall(report):
        found[int(number)].append((answer.lower(), ""))
    for number, words in _entries(report):
        found[number] += _answers(words)
    return {number: said[-1] for number, said in found.items() if len(dict(said)) == 1}


def _as_lines(report: str) -> str:
    """A JSON list of objects becomes a line for each. Any other reply stays as it is."""
    with suppress(ValueError, AttributeError, RecursionError):
        rows = json.loads(report.strip().strip("`").removeprefix("json"))
        return "\n".join(": ".join(map(str, row.values())) for row in rows)
    return report


def _entries(report: str) -> Iterator[tuple[int, str]]:
    """Each number with its words. A nested list is no entry, nor is a line on several items."""
    heads = list(_NUMBERED.finditer(report))
    margin = min((len(head["indent"]) for head in heads), default=0)
    heads = [head for head in heads if len(head["indent"]) <= margin + 1]
    ends = [*(head.start() for head in heads), len(report)][1:]
    for head, end in zip(heads, ends, strict=True):
        if not head["more"]:
            own, newline, below = report[head.end() : end].partition("\n")
            below = _CLOSING.split(below)[0]
            yield int(head["number"]), own + newline + below


def _answers(words: str) -> list[tuple[Answer, str]]:
    """The first answer with its reason, after any that contradict it."""
    # Quoted code is blanked, so that a `no` in it is not taken for an answer.
    prose = re.sub(r"`[^`\n]*`", _blanked, words)
    if not (said := _ANSWER.search(prose)) or _BOTH.match(prose, said.start(1)):
        return []
    after = words[said.end() :].lstrip(" \t\n:|,.;-\u2013\u2014").split("\n\n")[0]
    before = words[: said.start()].strip(" \t\n:|,.;)]-=")
    answer = "unclear" if _DOUBT.search(before) else said[1].lower()
    # A reason may come before its answer. Else only a name does.
    reason = f"{before} {after}" if len(after.split()) < 2 else after
    reason = one_line(reason.strip(" \n|"), _REASON_CHARACTERS)
    reason = reason.rpartition(" ")[0] if len(reason) == _REASON_CHARACTERS else reason
    rest = prose[said.end() :]
    if not before:  # below a plain answer, only a line that is labelled as one can contradict it
        labelled = re.findall(r"(?im)^\W*(?:final )?(?:answer|verdict)(:.*)", rest)
        rest = "\n".join([rest.partition("\n")[0], *labelled])
    later = _ANSWER.findall(rest)
    rivals = [] if answer == "unclear" else [(at.lower(), "") for at in later]
    return cast(list[tuple[Answer, str]], [*rivals, (answer, reason)])


def _blanked(span: re.Match[str]) -> str:
    is_answer = span[0].strip("`").lower() in ("yes", "no", "unclear")
    return span[0] if is_answer else f"`{'x' * (len(span[0]) - 2)}`"
