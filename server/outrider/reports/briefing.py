"""Answers as a model gets them: in reply to a tool call, or before its first request."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import accumulate

from outrider.answers.answer import Excerpt, Pending, Section
from outrider.answers.priming import priming
from outrider.base.requests import Attachment
from outrider.citations.shown import MAX_LINE_CHARACTERS, Shown
from outrider.index.index import Index
from outrider.reports.render import for_models
from outrider.reports.rows import PAGE_ROWS

PRIMING_CHARACTERS, SEARCH_HITS = 5_000, 12


def reply(answer: list[Section], shown: Shown, skip: int = 0, room: float = math.inf) -> str:
    """A tool's result. One section is paged from `skip` on, and several are brief and titled.

    Pages and excerpts are shortened until it fits in `room` characters, or a page has one row.
    """
    most, largest = None, room
    while True:
        spare, sections = Shown(), [_within(section, largest) for section in answer]
        if len(sections) == 1:
            text = for_models(sections[0], spare, skip, most)
        else:
            text = "\n\n".join(filter(None, (_titled(section, spare) for section in sections)))
        if len(text) <= room or most == 1:
            shown.add(spare)
            return text
        most, largest = (most or PAGE_ROWS) * 2 // 3, largest * 2 / 3


async def prime(
    index: Index,
    prompt: str,
    shown: Shown,
    attachments: Sequence[Attachment] = (),
    room: int = PRIMING_CHARACTERS,
) -> str:
    """What the index knows of a prompt, or nothing when the prompt matches nothing."""
    pending = await index.query(partial(priming, prompt, attachments))
    return await briefing(index, pending, shown, min(room, PRIMING_CHARACTERS))


async def briefing(index: Index, pending: list[Pending], shown: Shown, room: int) -> str:
    """As many of some sections as fit in `room` characters and add a line to those before.

    Each is first tried on a spare record, so that one which is left out is not counted as read.
    """
    parts, told, largest = [], Shown(), room // 2
    for section in [await at.section(index) for at in pending]:
        text = _titled(_within(section, largest), spare := Shown())
        is_new = not spare or not all(told.text_of(t.path, *lines) for t, *lines in spare.spans())
        if text and is_new and len(text) + 2 <= room:
            told.add(spare)
            parts.append(text)
            room -= len(text) + 2
    shown.add(told)
    return "\n\n".join(parts)


def _titled(section: Section, shown: Shown) -> str:
    text = for_models(section, shown)
    return f"## {section.title}\n{text}" if text and section.title else text


def _within(section: Section, room: float) -> Section:
    """The section with each of its excerpts cut to `room` characters."""
    blocks = list(section.blocks)
    for at, block in enumerate(blocks):
        if isinstance(block, Excerpt):
            sizes = accumulate(len(block.text.line(n)[:MAX_LINE_CHARACTERS]) for n in block.lines)
            blocks[at] = replace(block, lines=block.lines[: sum(size <= room for size in sizes)])
    return replace(section, blocks=blocks)
