"""What a reviewer is told of a change before its first request."""

from __future__ import annotations

import asyncio
import re

from outrider.answers import branch
from outrider.base.errors import OutriderError
from outrider.citations.shown import Shown
from outrider.index.index import Index
from outrider.reports.briefing import briefing
from outrider.workspace.branches import usual_bases

_CHARACTERS = 14_000


async def prime_review(index: Index, prompt: str, shown: Shown, room: int) -> str:
    """What the change affects, against a branch that the prompt names or else the usual base.

    Empty if the two cannot be compared: the reviewer's `diff` then says why.
    """
    words = {word.rstrip(".") for word in re.findall(r"[\w./-]+", prompt)}
    is_local = words & {"uncommitted", "unstaged", "staged", "unsaved"}
    try:
        bases = "HEAD" if is_local else await asyncio.to_thread(usual_bases, index.workspace, words)
        return await briefing(
            index, await branch.sections(index, bases), shown, min(room, _CHARACTERS)
        )
    except OutriderError:
        return ""
