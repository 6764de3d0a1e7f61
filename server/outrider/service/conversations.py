"""What carries over from one run to the next."""

from __future__ import annotations

import secrets
from dataclasses import dataclass, field
from typing import Any

from outrider.base.errors import OutriderError
from outrider.base.printable import one_line
from outrider.base.runs import RunState
from outrider.evidence.shown import Shown
from outrider.fanout.folding import fold

KEPT = 50


def new_id() -> str:
    return secrets.token_hex(4)


@dataclass
class Conversation:
    id: str = field(default_factory=new_id)
    shown: Shown = field(default_factory=Shown)
    history: list[Any] = field(default_factory=list)
    """The main agent's messages. Only `agent/` looks inside them."""
    unheard: list[RunState] = field(default_factory=list)
    """Runs that are not in the history: they had no main agent, or it did not finish."""

    def catching_up(self, budget: int) -> str:
        """What the main agent has missed, to go before its next prompt."""
        return "".join(
            f"<earlier_run>\n{run.title}\n\n{fold(run.children, budget)}\n</earlier_run>\n\n"
            for run in self.unheard[-3:]
        )


class Conversations:
    """The most recently used ones, for as long as the process lives."""

    def __init__(self) -> None:
        self._kept: dict[str, Conversation] = {}

    def open(self, conversation_id: str | None) -> Conversation:
        if conversation_id is not None and conversation_id not in self._kept:
            raise OutriderError(
                f"There is no conversation {one_line(conversation_id)!r}. Start a new one."
            )
        conversation = self._kept.pop(conversation_id) if conversation_id else Conversation()
        self._kept[conversation.id] = conversation
        if len(self._kept) > KEPT:
            del self._kept[next(iter(self._kept))]
        return conversation
