"""Answers as a model gets them: in reply to a tool call, or before its first request."""

from __future__ import annotations

import math
from collections.abc import Sequence

from outrider.answers.answer import ASIDE, Pending, Section
from outrider.answers.priming import priming
from outrider.base.printable import one_line
from outrider.base.requests import Attachment
from outrider.citations.shown import Shown
from outrider.index.index import Index
from outrider.reports import fitting
from outrider.reports.render import for_models
from outrider.reports.rows import PAGE_ROWS

PRIMING_CHARACTERS, SEARCH_HITS = 7_500, 12
_ASIDE_CHARACTERS = 6_000
"""A section that is only an aside must end within this many."""
_NOTE_CHARACTERS = 140
_SCALES = 1, 0.6, 0.3


def reply(answer: list[Section], shown: Shown, skip: int = 0, room: float = math.inf) -> str:
    """A tool's result. One section is paged from `skip` on, and several are brief and titled.

    A page and its excerpts are shortened until they fit in `room` characters, or it has one row.
    """
    if len(answer) != 1:
        return _fitted(answer, shown, room)
    most, largest = None, room
    while True:
        text = for_models(fitting.within(answer[0], largest), spare := Shown(), skip, most)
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
    pending = await priming(index, prompt, attachments)
    sections = [part for at in pending for part in fitting.with_asides(await at.section(index))]
    return _fitted(sections, shown, min(room, PRIMING_CHARACTERS))


async def briefing(index: Index, pending: list[Pending], shown: Shown, room: int) -> str:
    """Works out some sections, and gives as much of them as fits in `room` characters."""
    return _fitted([await at.section(index) for at in pending], shown, room)


def _fitted(sections: list[Section], shown: Shown, room: float) -> str:
    """Each section in turn, shortened if it must be. Those that still do not fit are named.

    Each is first tried on a spare record, so that what is left out is not counted as read.
    """
    parts, told, left_out, used = list[str](), Shown(), list[str](), 0
    for section in fitting.merged(sections):
        is_aside = section.kind == ASIDE
        limit = min(room - _NOTE_CHARACTERS, _ASIDE_CHARACTERS if is_aside else math.inf)
        fresh = fitting.without(section, told)
        for scale in _SCALES[:1] if is_aside else _SCALES:
            sized = fitting.scaled(fresh, scale, told, spare := Shown())
            text = _titled(fitting.within(sized, room * scale / 2), spare)
            if used + len(text) <= limit:
                told.add(spare)
                parts += filter(None, [text])
                used += len(text) + 2 * bool(text)
                break
        else:
            left_out += [] if is_aside else [section.title or "more code"]
    shown.add(told)
    titles = one_line(", ".join(dict.fromkeys(left_out)), _NOTE_CHARACTERS - 30)
    return "\n\n".join([*parts, f"[No room for: {titles}.]"] if titles else parts)


def _titled(section: Section, shown: Shown) -> str:
    text = for_models(section, shown)
    return f"## {section.title}\n{text}" if text and section.title else text
