"""Answers as a model gets them: in reply to a tool call, or before its first request."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import accumulate

from outrider.answers.answer import Block, Excerpt, Pending, Section
from outrider.answers.priming import priming
from outrider.base.requests import Attachment
from outrider.citations.shown import MAX_LINE_CHARACTERS, Shown
from outrider.index.index import Index
from outrider.reports.render import for_models
from outrider.reports.rows import PAGE_ROWS

PRIMING_CHARACTERS, SEARCH_HITS = 5_000, 12


def reply(answer: list[Section], shown: Shown, skip: int = 0) -> str:
    """A tool's result. One section is paged from `skip` on, and several are brief and titled."""
    if len(answer) == 1:
        return for_models(answer[0], shown, skip)
    return "\n\n".join(filter(None, (_titled(section, shown) for section in answer)))


def reply_within(answer: list[Section], shown: Shown, skip: int, room: int) -> str:
    """`reply`, shortened until it fits in `room` characters, with a word on what is left out.

    Later sections go first. Then the one that remains gets a shorter page and shorter excerpts.
    """
    kept, most, largest = list(answer), PAGE_ROWS, room
    text = reply(kept, spare := Shown(), skip)
    while len(text) > room and most > 1:
        if len(kept) > 1:
            kept.pop()
            text = reply(kept, spare := Shown(), skip)
        else:
            most, largest = most * 2 // 3, largest * 2 // 3
            short = replace(kept[0], blocks=[_within(block, largest) for block in kept[0].blocks])
            text = for_models(short, spare := Shown(), skip, most)
    shown.add(spare)
    left_out = ", ".join(section.title for section in answer[len(kept) :])
    return f"{text}\n[No room for: {left_out}.]" if left_out else text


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
        section = replace(section, blocks=[_within(block, largest) for block in section.blocks])
        text = _titled(section, spare := Shown())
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


def _within(block: Block, room: int) -> Block:
    """An excerpt with only the lines that fit, and any other block as it is."""
    if not isinstance(block, Excerpt):
        return block
    sizes = accumulate(len(block.text.line(n)[:MAX_LINE_CHARACTERS]) for n in block.lines)
    return replace(block, lines=block.lines[: sum(size <= room for size in sizes)])
