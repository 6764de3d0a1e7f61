"""What a reviewer is told of a change before its first request."""

from __future__ import annotations

import asyncio
from functools import partial

from outrider.answers import branch
from outrider.answers.review_scope import asked_about
from outrider.base.errors import OutriderError
from outrider.base.printable import listed
from outrider.base.requests import Request
from outrider.citations.shown import Shown
from outrider.index.index import Index
from outrider.reports.briefing import briefing
from outrider.workspace.branches import bases_for_review

_CHARACTERS = 14_000


async def prime_review(index: Index, request: Request, shown: Shown, room: int) -> str:
    """What the change affects, against a branch that the request names or else the usual base.

    Empty if the two cannot be compared: the reviewer's `diff` then says why.
    """
    try:
        bases = await asyncio.to_thread(
            bases_for_review, index.workspace, " ".join(request.prompts)
        )
        within = await index.query(partial(asked_about, request, list(bases.values())))
        sections = await branch.sections(index, bases, within)
        scope = f"This covers only {listed(within)}, as the user asked.\n\n" * bool(within)
        return scope + await briefing(index, sections, shown, min(room, _CHARACTERS))
    except OutriderError:
        return ""
