"""Fills the index and runs work on its thread. Importing this loads no query and no resolver."""

from __future__ import annotations

import asyncio
import contextlib
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from typing import TypeVar, cast

from outrider.index.model import IndexState, Progress
from outrider.index.scheduler import Job, Scheduler
from outrider.index.storage.parsers import cores
from outrider.index.storage.store import Store
from outrider.workspace.files import Workspace

T = TypeVar("T")

_FILL_BATCH = 100


class Indexer:
    """An `Index` without its questions."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self._store = Store(workspace)
        self.busy = asyncio.Event()
        """Set while any query or fill is under way."""
        self._under_way = self._fills = 0
        self._scheduler = Scheduler(self._store, self._release)

    async def fill(self) -> None:
        """Reads and parses everything into the cache. Queries overtake it."""
        store = self._store

        async def drain(paths: list[str]) -> None:
            while batch := paths[:_FILL_BATCH]:
                del paths[:_FILL_BATCH]
                parses = await self._submit(lambda: store.start(batch, urgent=False))
                await _ended([parse.packed for parse in parses])
                await self._submit(lambda: store.finish(parses))  # noqa: B023 (awaited at once)

        lanes = max(2, cores())  # while one batch is being saved, the others keep workers busy
        self._fills += 1
        try:
            with self._being_busy():
                while reading := await self._run(store.words.fill):
                    with contextlib.suppress(Exception):  # the next step deals with failures
                        await asyncio.shield(asyncio.wrap_future(reading))
                while paths := await self._run(store.unparsed):
                    await asyncio.gather(*(drain(paths) for _ in range(lanes)))
                    await self._run(store.load_preludes)
        finally:
            self._fills -= 1

    def state(self) -> IndexState:
        """As of the last query or step of `fill`."""
        return self._store.state

    def progress(self) -> Progress | None:
        """What a query is going through, or else how far `fill` is. Any thread may ask."""
        state = self._store.state
        filling = self._store.words.progress or Progress(
            "Parsing files", state.parsed, state.parsable
        )
        return self._store.work.progress or (filling if self._fills else None)

    @property
    def cache_failure(self) -> str | None:
        """Why the cache could not be written, if it could not."""
        return self._store.cache.failure or self._store.words.segments.failure

    def close(self) -> None:
        self._store.parsers.close()
        self._scheduler.close()

    async def _run(self, work: Callable[[], T], *, is_quick: bool = False) -> T:
        """Runs a query on the files as they are now."""
        if not self._scheduler.is_current_thread():
            await self.workspace.caught_up()
        return await self._submit(work, is_quick=is_quick)

    async def _submit(self, work: Callable[[], T], *, is_quick: bool = False) -> T:
        self._scheduler.submit(job := Job(work, is_quick))
        try:
            with self._being_busy():
                return cast(T, await asyncio.wrap_future(job.result))
        finally:
            job.cancelled.set()

    @contextlib.contextmanager
    def _being_busy(self) -> Iterator[None]:
        self._under_way += 1
        self.busy.set()
        try:
            yield
        finally:
            self._under_way -= 1
            if not self._under_way:
                self.busy.clear()

    def _release(self) -> None:
        self._store.cache.close()
        self._store.words.close()


async def _ended(parsing: list[Future[bytes]]) -> None:
    """They end roughly in order, so waiting on the last spares the loop a wake-up for each."""
    try:
        for future in reversed(parsing):
            if not future.done():
                with contextlib.suppress(Exception):  # `Store.finish` deals with failures
                    await asyncio.wrap_future(future)
    finally:
        for future in parsing:
            future.cancel()
