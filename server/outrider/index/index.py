"""The index: what the rest of Outrider can ask about code."""

from __future__ import annotations

import asyncio
import contextlib
from collections.abc import Callable, Coroutine, Iterator, Sequence
from concurrent.futures import Future
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec, TypeVar, cast

from outrider.index.model import Hit, IndexState, Progress, Symbol
from outrider.index.queries import symbols
from outrider.index.queries.completion import Completion
from outrider.index.scheduler import Job, Scheduler
from outrider.index.snapshot import Snapshot
from outrider.index.storage.parsers import cores
from outrider.index.storage.store import Store
from outrider.workspace.files import Workspace

if TYPE_CHECKING:
    from outrider.index.search.ranking import Search

T = TypeVar("T")
P = ParamSpec("P")

_FILL_BATCH = 100
_FEW_FILES = 500
"""Reading fewer is quicker than asking the word tier about them."""


def _awaitable(
    question: Callable[Concatenate[Snapshot, P], T], *, is_quick: bool = False
) -> Callable[Concatenate[Index, P], Coroutine[Any, Any, T]]:
    """One question of a snapshot, as a method of the index."""

    async def ask(index: Index, /, *args: P.args, **kwargs: P.kwargs) -> T:
        return await index.query(
            lambda snapshot: question(snapshot, *args, **kwargs), is_quick=is_quick
        )

    return ask


class Index:
    """Cheap to make. Queries run in turn on its own thread, and parse only the files they need."""

    outline = _awaitable(Snapshot.outline, is_quick=True)
    lookup = _awaitable(Snapshot.lookup, is_quick=True)
    definitions = _awaitable(Snapshot.definitions, is_quick=True)
    enclosing = _awaitable(Snapshot.enclosing, is_quick=True)
    callers = _awaitable(Snapshot.callers)
    references = _awaitable(Snapshot.references)
    callees = _awaitable(Snapshot.callees)
    implementations = _awaitable(Snapshot.implementations)
    bases = _awaitable(Snapshot.bases)

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self._store = Store(workspace)
        self._completion = Completion(self._store)
        self._search: Search | None = None
        self.busy = asyncio.Event()
        """Set while any query or fill is under way."""
        self._under_way = self._fills = 0
        self._scheduler = Scheduler(self._store, self._release)

    async def query(self, work: Callable[[Snapshot], T], *, is_quick: bool = False) -> T:
        """Runs synchronous work on the index's thread. Cancelling this stops the work too.

        Work that `is_quick` overtakes other work, even in the middle. It must not search.
        """
        return await self._run(lambda: work(Snapshot(self._store, self._hits)), is_quick=is_quick)

    async def search(self, query: str, limit: int) -> list[Hit]:
        return await self._run(lambda: self._hits(query, limit))

    async def complete(self, typed: str, limit: int, *, files: bool) -> list[Symbol]:
        return await self._run(lambda: self._completion.matching(typed, limit, files=files))

    async def may_match(self, pattern: str, paths: list[str]) -> list[str]:
        """The paths, without those whose indexed words rule out a regular expression."""
        from outrider.workspace.literals import required

        if len(paths) < _FEW_FILES or "" in (pieces := required(pattern)):
            return paths
        if not ((watcher := self.workspace.watcher) and watcher.hears_all):
            await asyncio.to_thread(self.workspace.disk.restamp)
        return await self._run(lambda: self._store.words.narrow(paths, pieces), is_quick=True)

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

    def _outlines(self, paths: Sequence[str]) -> dict[str, list[Symbol]]:
        found = {file.path: symbols.outline(file) for file in self._store.files(paths)}
        return {path: found.get(path, []) for path in paths}

    def _hits(self, query: str, limit: int) -> list[Hit]:
        if self._search is None:
            from outrider.index.search.ranking import Search

            self._search = Search(self.workspace, self._store.words, self._outlines)
        return self._search.query(query, limit)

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
