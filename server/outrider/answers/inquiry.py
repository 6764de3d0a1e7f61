"""One piece of work for an index child."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from outrider.citations.shown import Shown


@dataclass(frozen=True)
class Inquiry:
    title: str
    """Short plain text."""
    run: Callable[[Shown], Awaitable[str]]
    """Returns Markdown with no top heading. Each line that it cites is recorded as shown."""


def saying(title: str, markdown: str) -> Inquiry:
    """One whose answer is known already, and cites nothing."""

    async def run(shown: Shown) -> str:
        return markdown

    return Inquiry(title, run)
