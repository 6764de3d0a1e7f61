"""What a reviewer is told of a change before its first request."""

from __future__ import annotations

import asyncio

from outrider.answers import branch
from outrider.base.errors import OutriderError
from outrider.citations.shown import Shown
from outrider.index.index import Index
from outrider.reports.briefing import briefing
from outrider.workspace.branches import bases_for_review

_CHARACTERS = 14_000


async def prime_review(index: Index, prompt: str, shown: Shown, room: int) -> str:
    """What the change affects, against a branch that the prompt names or else the usual base.

    Empty if the two cannot be compared: the reviewer's `diff` then says why.
    """
    try:
        bases = await asyncio.to_thread(bases_for_review, index.workspace, prompt)
        return await briefing(
            index, await branch.sections(index, bases), shown, min(room, _CHARACTERS)
        )
    except OutriderError:
        return ""
