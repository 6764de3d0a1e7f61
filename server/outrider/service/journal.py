"""Saving one run as it goes."""

from __future__ import annotations

import asyncio
import copy

from outrider.base.errors import OutriderError
from outrider.base.runs import ChildState, RunState
from outrider.base.sweeps import Item
from outrider.service.store import Memory, Store


class Journal:
    """If a save fails the run goes on, and `problem` says why."""

    def __init__(self, store: Store, run: RunState) -> None:
        self._store, self._run = store, run
        self._turn = asyncio.Lock()
        self._items: dict[int, Item] = {}
        """As last saved."""
        self.problem = ""

    async def save(self, children: list[ChildState], memory: Memory | None = None) -> None:
        async with self._turn:
            try:
                run, *copies = map(copy.copy, [self._run, *children])
                items = [at for at in self._run.items if self._items.get(at.id) is not at]
                await asyncio.to_thread(self._store.save, run, copies, memory, items)  # type: ignore[arg-type]
                self._items |= {item.id: item for item in items}
                self.problem = ""
            except OutriderError as error:
                self.problem = f"This run was not saved. {error}"
