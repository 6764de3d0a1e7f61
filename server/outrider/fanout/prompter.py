"""A run's prompts to the user. They are part of its state, so any front end can show them."""

from __future__ import annotations

import asyncio
import itertools
from collections.abc import Callable

from outrider.base.errors import OutriderError
from outrider.base.runs import RunState
from outrider.base.user import Prompt
from outrider.workspace.user import User


class Prompter:
    def __init__(self, state: RunState, changed: Callable[[], None]) -> None:
        self.user: User | None = None
        self.approves_workers = False
        """The user's choice for this run alone."""
        self._state, self._changed = state, changed
        self._numbers = itertools.count(1)
        self._answers: dict[int, asyncio.Future[str | None]] = {}
        self._turn = asyncio.Lock()

    @property
    def can_ask(self) -> bool:
        return self.user is not None and self.user.is_present

    async def ask(self, prompt: Prompt) -> str | None:
        """Wait for the user's answer, one prompt at a time. With nobody to ask, there is none."""
        if not self.can_ask:
            return None
        async with self._turn:
            prompt.id = next(self._numbers)
            answer = self._answers[prompt.id] = asyncio.Future[str | None]()
            self._state.asking = [prompt]
            self._changed()
            try:
                return await answer
            finally:
                del self._answers[prompt.id]
                self._state.asking = []
                self._changed()

    def answer(self, number: int, answer: str | None) -> None:
        """An answer to a prompt that has gone is dropped: a click can come late."""
        if (waiting := self._answers.get(number)) is None or waiting.done():
            return
        (prompt,) = self._state.asking
        if prompt.kind != "question" and answer not in (None, *prompt.options):
            raise OutriderError(f"Answer with one of: {', '.join(prompt.options)}.")
        waiting.set_result(answer)
