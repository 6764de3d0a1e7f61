"""The symbol that a report is on, with the long searches that its sections share."""

from __future__ import annotations

import asyncio
import re
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Generic, TypeVar

from outrider.answers.imports import importers
from outrider.answers.links import calls_of
from outrider.answers.reach import VERY_COMMON_CALLS, Reach, follow
from outrider.answers.scanning import SCANNED, holding, span_of
from outrider.answers.sources import CALLABLE
from outrider.answers.spelled import in_strings
from outrider.index.index import Index
from outrider.index.model import Call, Reference, Span, Symbol
from outrider.index.search.roles import is_source, is_test

T = TypeVar("T")


class Subject:
    """Each search runs when a section first asks for it."""

    def __init__(self, index: Index, symbol: Symbol) -> None:
        self.index, self.symbol = index, symbol
        self.callers = _Once(lambda: index.callers(symbol))
        self.references = _Once(self._references)
        self.spelled = _Once(self._spelled)
        self.bases = _Once(lambda: index.bases(symbol))
        self.implementations = _Once(lambda: index.implementations(symbol))
        self.reach = _Once(self._reach)

    @property
    def is_callable(self) -> bool:
        return self.symbol.kind in CALLABLE

    async def callees(self) -> list[Call]:
        """Without those of its own closures, which are a part of it."""
        symbol = self.symbol
        inside = f"{symbol.path}:{symbol.qualified}."
        return [
            call
            for call in await calls_of(self.index, symbol)
            if not any(f"{at.path}:{at.qualified}".startswith(inside) for at in call.targets)
        ]

    async def is_very_common(self) -> bool:
        """Whether it is a method whose name would take seconds to go through a second time."""
        if self.symbol.kind != "method":
            return False
        found = await self.callers()
        return len(found.confirmed) + len(found.possible) + found.excluded > VERY_COMMON_CALLS

    async def _references(self) -> list[Reference]:
        if self.symbol.kind == "module":
            return await importers(self.index, self.symbol.path)
        if await self.is_very_common():
            found = await self.callers()
            return [*found.confirmed, *await _uncalled(self.index, self.symbol), *found.possible]
        return await self.index.references(self.symbol)

    async def _spelled(self) -> list[Reference]:
        """Some strings, such as a quoted annotation, are references already."""
        known = {(r.span.path, r.span.line) for r in await self.references()}
        found = await in_strings(self.index, self.symbol)
        return [r for r in found if (r.span.path, r.span.line) not in known]

    async def _reach(self) -> Reach:
        uses = [r for r in await self.references() if r.confirmed and r.use != "imported"]
        if self.is_callable:  # a property or a constructor also runs where it is not named
            calls = (await self.callers()).confirmed
            held = [r for r in uses if r.use != "member" or self.symbol.kind == "function"]
            uses = list({r.span: r for r in [*calls, *held]}.values())
        return await follow(self.index, self.symbol, uses)


async def _uncalled(index: Index, method: Symbol) -> list[Reference]:
    """Where code outside the tests names a method without a call. Text finds the candidates."""
    named = re.compile(rf"(?:\.|::|->)({re.escape(method.name)})(?![\w$(.])")
    texts = await holding(index, method.name, lambda p: is_source(p) and not is_test(p))

    def candidates() -> list[Span]:
        return [
            span_of(text, number, *match.span(1))
            for text in texts
            for number, line in enumerate(text.lines, 1)
            for match in named.finditer(line[:SCANNED])
        ]

    async def confirmed(spans: list[Span]) -> list[Reference]:
        return [
            Reference(span, await index.enclosing(span.path, span.line), "read", True)
            for span in spans
            if method in await index.definitions(span.path, span.line, span.column)
        ]

    return await index.in_one_go(partial(confirmed, await asyncio.to_thread(candidates)))


class _Once(Generic[T]):
    """If the caller that is doing the work is cancelled, the next one takes it over."""

    def __init__(self, work: Callable[[], Awaitable[T]]) -> None:
        self._work, self._working = work, asyncio.Lock()
        self._done: tuple[T] | None = None

    async def __call__(self) -> T:
        async with self._working:
            if self._done is None:
                self._done = (await self._work(),)
        return self._done[0]
