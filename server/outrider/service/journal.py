"""Saving one run as it goes."""

from __future__ import annotations

import asyncio
import copy

from outrider.base.errors import OutriderError
from outrider.base.runs import ChildState, RunState
from outrider.service.store import Memory, Store


class Journal:
    """If a save fails the run goes on, and `problem` says why."""

    def __init__(self, store: Store, run: RunState) -> None:
        self._store, self._run = store, run
        self._turn = asyncio.Lock()
        self.problem = ""

    async def save(self, children: list[ChildState], memory: Memory | None = None) -> None:
        async with self._turn:
            try:
                run, *copies = map(copy.copy, [self._run, *children])
                await asyncio.to_thread(self._store.save, run, copies, memory)  # type: ignore[arg-type]
                self.problem = ""
            except OutriderError as error:
                self.problem = f"This run was not saved. {error}"
