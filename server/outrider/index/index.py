"""The index: what the rest of Outrider can ask about code."""

from __future__ import annotations

import asyncio
import contextlib
import queue
import threading
from collections.abc import Callable, Coroutine, Sequence
from concurrent.futures import Future
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec, TypeVar

from outrider.index.model import Hit, IndexState, Symbol
from outrider.index.queries import symbols
from outrider.index.queries.completion import Completion
from outrider.index.snapshot import Snapshot
from outrider.index.storage.parsers import Closed, cores
from outrider.index.storage.store import Store
from outrider.workspace.files import Workspace

if TYPE_CHECKING:
    from outrider.index.search.ranking import Search

T = TypeVar("T")
P = ParamSpec("P")

_FILL_BATCH = 24


def _awaitable(
    question: Callable[Concatenate[Snapshot, P], T],
) -> Callable[Concatenate[Index, P], Coroutine[Any, Any, T]]:
    """One question of a snapshot, as a method of the index."""

    async def ask(index: Index, /, *args: P.args, **kwargs: P.kwargs) -> T:
        return await index.query(lambda snapshot: question(snapshot, *args, **kwargs))

    return ask


class Index:
    """Cheap to make. Queries run in turn on its own thread, and parse only the files they need."""

    outline = _awaitable(Snapshot.outline)
    lookup = _awaitable(Snapshot.lookup)
    definitions = _awaitable(Snapshot.definitions)
    enclosing = _awaitable(Snapshot.enclosing)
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
        self._jobs: queue.SimpleQueue[tuple[Callable[[], Any], Future[Any]] | None] = (
            queue.SimpleQueue()
        )
        self._thread: threading.Thread | None = None
        self._closed = False
        self._changes = self._version = 0
        workspace.subscribe(self._count_change)

    async def query(self, work: Callable[[Snapshot], T]) -> T:
        """Runs synchronous work on the index's thread. Cancelling this stops the work too."""
        cancelled = threading.Event()
        try:
            return await self._run(
                lambda: work(Snapshot(self._store, self._hits, self._version, cancelled))
            )
        finally:
            cancelled.set()

    async def search(self, query: str, limit: int) -> list[Hit]:
        return await self._run(lambda: self._hits(query, limit))

    async def complete(self, typed: str, limit: int, *, files: bool) -> list[Symbol]:
        return await self._run(lambda: self._completion.matching(typed, limit, files=files))

    async def fill(self) -> None:
        """Parses everything into the cache. Queries overtake it."""
        store = self._store

        async def drain(paths: list[str]) -> None:
            while batch := paths[:_FILL_BATCH]:
                del paths[:_FILL_BATCH]
                parses = await self._submit(lambda: store.start(batch, urgent=False))
                await _ended([parse.packed for parse in parses])
                await self._submit(lambda: store.finish(parses))  # noqa: B023 (awaited at once)

        lanes = max(2, cores())  # while one batch is being saved, the others keep workers busy
        while paths := await self._submit(store.unparsed):
            await asyncio.gather(*(drain(paths) for _ in range(lanes)))

    def state(self) -> IndexState:
        """As of the last query or step of `fill`."""
        return self._store.state

    @property
    def cache_failure(self) -> str | None:
        """Why the cache could not be written, if it could not."""
        return self._store.cache.failure

    def close(self) -> None:
        self._closed = True
        self._store.parsers.close()
        self._jobs.put(None)

    def _outlines(self, paths: Sequence[str]) -> dict[str, list[Symbol]]:
        found = {file.path: symbols.outline(file) for file in self._store.files(paths)}
        return {path: found.get(path, []) for path in paths}

    def _hits(self, query: str, limit: int) -> list[Hit]:
        if self._search is None:
            from outrider.index.search.ranking import Search

            self._search = Search(self.workspace, self._outlines)
        return self._search.query(query, limit)

    def _count_change(self, _: set[str]) -> None:
        self._changes += 1

    async def _run(self, work: Callable[[], T]) -> T:
        """Runs a query on the files as they are now."""
        if threading.current_thread() is not self._thread:
            await self.workspace.caught_up()
        return await self._submit(work)

    async def _submit(self, work: Callable[[], T]) -> T:
        if self._closed:
            raise Closed
        if self._thread is None:
            self._thread = threading.Thread(target=self._serve, name="outrider-index", daemon=True)
            self._thread.start()
        result: Future[T] = Future()
        self._jobs.put((work, result))
        return await asyncio.wrap_future(result)

    def _serve(self) -> None:
        while job := self._jobs.get():
            work, result = job
            if result.set_running_or_notify_cancel():
                try:
                    self._version = self._changes
                    self._store.sync()
                    result.set_result(work())
                except Exception as error:
                    result.set_exception(error)
        self._store.cache.close()
        if self._search:
            self._search.close()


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
