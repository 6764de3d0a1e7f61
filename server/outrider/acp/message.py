"""A run's answer as a chat message, which can only be added to.

Text that is sent cannot be marked or linked later. So each paragraph, list item or other block is
held until it is whole, and goes out with its citations checked.
"""

from __future__ import annotations

import re
from itertools import pairwise

from outrider.base.citation import Citation
from outrider.citations import inert
from outrider.reports.links import linked_in_place

_AGAIN = "\n\n---\n\n*The answer starts again.*\n\n"


class Message:
    """Each method takes all the checked Markdown so far, and returns what there is to add."""

    def __init__(self) -> None:
        self._sent: list[str] = []

    def growing(self, markdown: str, citations: list[Citation]) -> str:
        """Holds the last block back, since more of it may come."""
        blocks = _blocks(linked_in_place(markdown, citations))[:-1]
        return self._add(blocks) if self._continues(blocks) else ""

    def whole(self, markdown: str, citations: list[Citation]) -> str:
        """A text that contradicts what was sent is given again from its start."""
        blocks = _blocks(linked_in_place(markdown, citations))
        notice = "" if not blocks or self._continues(blocks) else self.withdraw()
        return notice + self._add(blocks)

    def withdraw(self) -> str:
        """Says that what was sent no longer counts, if anything was."""
        sent, self._sent = self._sent, []
        return _AGAIN if sent else ""

    def _continues(self, blocks: list[str]) -> bool:
        return list(map(_words, blocks[: len(self._sent)])) == list(map(_words, self._sent))

    def _add(self, blocks: list[str]) -> str:
        new = blocks[len(self._sent) :]
        self._sent += new
        return "".join(new)


def _blocks(markdown: str) -> list[str]:
    """The outermost blocks and list items, each with the line ends that follow it."""
    starts = {
        token.map[0]
        for token in inert.parse(markdown)
        if token.map and token.level == (token.type == "list_item_open")
    }
    lines = f"{markdown}\n\n".split("\n")[:-1]
    spans = pairwise([*sorted(starts), len(lines)])
    return ["\n".join(lines[start:end]) + "\n" for start, end in spans]


def _words(block: str) -> list[str]:
    """Without the spacing and the leading zeros that a list gains as it grows."""
    return re.sub(r"^0+", "", block).split()
