"""The index: what the rest of Outrider can ask about code."""

from __future__ import annotations

import asyncio
import contextlib
import queue
import threading
from collections.abc import Callable, Coroutine, Sequence
from concurrent.futures import Future
from typing import TYPE_CHECKING, Any, TypeVar, cast

from outrider.index.languages import language_of
from outrider.index.model import Call, Callers, Hit, IndexState, Reference, Symbol
from outrider.index.queries import definitions, hierarchy, imported, references, symbols
from outrider.index.queries.completion import Completion
from outrider.index.resolve.resolver import Resolver
from outrider.index.resolve.values import Entity
from outrider.index.storage.parsers import Closed, cores
from outrider.index.storage.store import Store
from outrider.workspace.files import Workspace

if TYPE_CHECKING:
    from outrider.index.search.ranking import Search

T = TypeVar("T")

_FILL_BATCH = 24


class Index:
    """Cheap to make. Queries run in turn on its own thread, and parse only the files they need.

    Lines are one-based, and columns count UTF-8 bytes from zero.
    """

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

    async def outline(self, path: str) -> list[Symbol]:
        """In source order, nested ones included, with no local variables. Raises `Unreadable`."""

        def find() -> list[Symbol]:
            if file := self._store.file(path):
                return symbols.outline(file)
            self.workspace.read(path)
            return []

        return await self._run(find)

    async def lookup(self, name: str) -> list[Symbol]:
        """Declarations of `name`, `Class.method` or `pkg.module.Class.method`, tests last."""
        found = await self._run(lambda: symbols.lookup(self._store, name))
        return found or (
            await self._resolve(lambda at: imported.lookup(at, name))
            if self.workspace.installed
            else []
        )

    async def definitions(self, path: str, line: int, column: int) -> list[Symbol]:
        """What the name at a place means; on a declaration, itself. Empty when unsure."""

        def find(resolver: Resolver) -> list[Symbol]:
            file = self._store.file(path)
            return definitions.definitions(resolver, file, line, column) if file else []

        return await self._resolve(find)

    async def enclosing(self, path: str, line: int) -> Symbol | None:
        """The innermost symbol of the outline that holds a line."""

        def find() -> Symbol | None:
            file = self._store.file(path)
            return symbols.innermost(symbols.listed(file), line) if file else None

        return await self._run(find)

    async def callers(self, symbol: Symbol) -> Callers:
        return await self._about(symbol, references.callers, Callers([], [], 0, []))

    async def references(self, symbol: Symbol) -> list[Reference]:
        """All uses but the declaration: confirmed ones, then possible ones, likeliest first."""
        return await self._about(symbol, references.references, [])

    async def callees(self, symbol: Symbol) -> list[Call]:
        return await self._about(symbol, definitions.callees, [])

    async def implementations(self, symbol: Symbol) -> list[Symbol]:
        """A type's subtypes or a method's overrides, however indirect."""
        found = await self._related(symbol, hierarchy.implementations)
        return sorted(found, key=lambda other: (symbols.role_of(other), other.span))

    async def bases(self, symbol: Symbol) -> list[Symbol]:
        """A type's bases or the methods that a method overrides, nearest first."""
        return await self._related(symbol, hierarchy.bases)

    async def may_hold(self, name: str) -> list[str]:
        """The workspace's paths, less the source files that lack the name as a whole word."""

        def find() -> list[str]:
            holding = set(self._store.words.holding(name))
            return [p for p in self.workspace.paths() if p in holding or not language_of(p)]

        return await self._run(find)

    async def search(self, query: str, limit: int) -> list[Hit]:
        def find() -> list[Hit]:
            if self._search is None:
                from outrider.index.search.ranking import Search

                self._search = Search(self.workspace, self._outlines)
            return self._search.query(query, limit)

        return await self._run(find)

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

    async def in_one_go(self, questions: Callable[[], Coroutine[Any, Any, T]]) -> T:
        """Runs a coroutine that awaits only this index, wholly on the index's thread.

        It sees one state of the files, and saves a change of thread for each of its questions.
        """

        def drive() -> T:
            try:
                questions().send(None)
            except StopIteration as done:
                return cast("T", done.value)
            raise RuntimeError("It awaited something other than the index")

        return await self._run(drive)

    async def offload(self, work: Callable[[], T]) -> T:
        """Blocking work that belongs with questions to the index, off the event loop."""
        return await self._run(work)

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

    async def _related(
        self, symbol: Symbol, query: Callable[[Resolver, Entity], list[Entity]]
    ) -> list[Symbol]:
        return await self._about(symbol, lambda *at: list(map(symbols.symbol_of, query(*at))), [])

    async def _about(self, symbol: Symbol, query: Callable[[Resolver, Entity], T], gone: T) -> T:
        def find(resolver: Resolver) -> T:
            entity = symbols.entity_of(self._store, symbol)
            return query(resolver, entity) if entity else gone

        return await self._resolve(find)

    async def _resolve(self, query: Callable[[Resolver], T]) -> T:
        def work() -> T:
            resolver = Resolver(self._store)
            try:
                return query(resolver)
            finally:
                resolver.forget()

        return await self._run(work)

    async def _run(self, work: Callable[[], T]) -> T:
        """Runs a query on the files as they are now."""
        if threading.current_thread() is not self._thread:
            await self.workspace.caught_up()
        return await self._submit(work)

    async def _submit(self, work: Callable[[], T]) -> T:
        if self._closed:
            raise Closed
        if threading.current_thread() is self._thread:
            return work()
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
