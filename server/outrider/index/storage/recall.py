"""Keeps the results of long work from one version to the next, with what each was made from."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Set
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, TypeVar

from msgspec import Struct, field

from outrider.index.storage.words import Trail

if TYPE_CHECKING:
    from outrider.index.storage.store import Store

T = TypeVar("T")


class _Result(Struct):
    value: Any
    trail: Trail
    changed: set[str] = field(default_factory=set)
    """The files that have changed since it was last used. None of them is on its trail."""


class Recall:
    """A result holds until a file that it read changes, or a look-up of words answers otherwise.

    The work must reach files only through the store, and use a resolver of its own.
    """

    def __init__(self, store: Store) -> None:
        self._store = store
        self._results: dict[Hashable, _Result] = {}

    def forget(self, changed: Set[str]) -> None:
        for key, result in list(self._results.items()):
            if result.trail.paths.isdisjoint(changed):
                result.changed |= changed
            else:
                del self._results[key]

    def clear(self) -> None:
        """For when files come or go, or imports lead elsewhere."""
        self._results.clear()

    def of(
        self, key: Hashable, compute: Callable[[], T], mend: Callable[[T, Set[str]], T] | None
    ) -> T:
        """What `compute` gives, which is run again only if that could now differ.

        Work that goes through files `unnoted` gives `mend`, which brings an earlier result up to
        date for those that have changed.
        """
        result = self._results.pop(key, None)
        if result is None or (result.changed and not result.trail.still_holds()):
            with self._noting(trail := Trail()):
                result = _Result(compute(), trail)
        elif result.changed and mend:
            with self._noting(result.trail):
                result.value = mend(result.value, result.changed)
        self._results[key] = _Result(result.value, result.trail)
        value: T = result.value
        return value

    @contextmanager
    def unnoted(self) -> Iterator[None]:
        """Leaves what is read meanwhile off the trail."""
        words = self._store.words
        trail, words.trail = words.trail, None
        try:
            yield
        finally:
            words.trail = trail

    @contextmanager
    def _noting(self, trail: Trail) -> Iterator[None]:
        """Sets the store's `searches` aside, since they would answer without reading any file."""
        store, run_quick_queries = self._store, self._store.work.run_quick_queries
        aside: tuple[Trail | None, dict[Hashable, Any]] = trail, {}

        def swap() -> None:
            nonlocal aside
            aside, (store.words.trail, store.searches) = (store.words.trail, store.searches), aside

        def run_apart() -> None:
            swap()
            try:
                run_quick_queries()
            finally:
                swap()

        swap()
        store.work.run_quick_queries = run_apart
        try:
            yield
        finally:
            store.work.run_quick_queries = run_quick_queries
            swap()
