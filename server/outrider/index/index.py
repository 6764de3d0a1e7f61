"""The index: what the rest of Outrider can ask about code."""

from __future__ import annotations

import asyncio
from collections.abc import Callable, Coroutine, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec, TypeVar

from outrider.index.indexer import Indexer
from outrider.index.model import Hit, Symbol
from outrider.index.queries import symbols
from outrider.index.queries.completion import Completion
from outrider.index.snapshot import Snapshot
from outrider.workspace.files import Workspace

if TYPE_CHECKING:
    from outrider.index.search.ranking import Search

T = TypeVar("T")
P = ParamSpec("P")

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


class Index(Indexer):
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
        super().__init__(workspace)
        self._completion = Completion(self._store)
        self._search: Search | None = None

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

    def _outlines(self, paths: Sequence[str]) -> dict[str, list[Symbol]]:
        found = {file.path: symbols.outline(file) for file in self._store.files(paths)}
        return {path: found.get(path, []) for path in paths}

    def _hits(self, query: str, limit: int) -> list[Hit]:
        if self._search is None:
            from outrider.index.search.ranking import Search

            lookup = partial(symbols.lookup, self._store)
            self._search = Search(self.workspace, self._store.words, self._outlines, lookup)
        return self._search.query(query, limit)
