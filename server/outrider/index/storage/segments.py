"""The segments of a workspace: which one answers for each file, and the writing of new ones."""

from __future__ import annotations

import logging
import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from collections.abc import Collection as Sized
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import msgspec

from outrider.index.languages import language_of
from outrider.index.storage.parsers import Parsers, Unparsable, cores
from outrider.index.storage.reading import Source
from outrider.index.storage.segment import (
    Catalogue,
    Collection,
    Damaged,
    Order,
    Segment,
    packed,
    write,
)
from outrider.index.storage.shelf import Shelf
from outrider.index.storage.work import Work
from outrider.workspace.files import Workspace
from outrider.workspace.text import MAX_FILE_BYTES

T = TypeVar("T")
Batch = tuple[Collection, list[str]]

STORED_BYTES = 200_000
"""Less text than this is read again by each process, which is quicker than keeping it."""
WORKER_BYTES = 3_000_000
"""Less than this takes less time to read than a worker takes to start."""
_SEGMENT_BYTES = 32_000_000
_BYTES_A_FILE = 2_000
"""Opening a file takes as long as reading this much."""
_KEPT_OPEN = 48
"""Each takes two of the 256 files that macOS lets a process open."""

_log = logging.getLogger(__name__)


@dataclass
class _Writing:
    collection: Collection
    stem: Path
    paths: set[str]
    """Those that have not changed since it was ordered."""
    failure: Future[bytes]


class Segments:
    """For the index's thread. Each listed file is either `unread` or live in one segment."""

    def __init__(self, workspace: Workspace, parsers: Parsers, work: Work) -> None:
        self._workspace, self._parsers, self._work = workspace, parsers, work
        self._shelf: Shelf | None = None
        self._writing: list[_Writing] = []
        self.all: list[Segment] = []
        self.places: dict[str, tuple[Segment, int]] = {}
        self.unread: set[str] = set()
        self.unreadable: dict[str, str] = {}
        """Why a file cannot be read, of those that were tried so far."""
        self.unreadable_sources: dict[str, str] = {}
        """The same, for only the parsed languages."""
        self.failure: str | None = None
        """Why a segment could not be saved, if one could not."""

    def forget(self, changed: Iterable[str], present: Iterable[str]) -> None:
        """`present` are those of the changed paths that are now in the workspace."""
        if self.places or self.unread:
            for path in changed:
                self._release(path)
                self.unread.discard(path)
                for writing in self._writing:
                    writing.paths.discard(path)
        self.unread.update(present)

    def note_unreadable(self, path: str, reason: str) -> None:
        self.unreadable[path] = reason
        if language_of(path):
            self.unreadable_sources[path] = reason

    def restore(self) -> Shelf:
        """Takes in what earlier processes wrote, the first time that it is called."""
        if self._shelf is None:
            self._shelf = Shelf(self._workspace.folders)
            self._shelf.remove_stale_neighbours()
            self._adopt()
        return self._shelf

    def ask(self, question: Callable[[Segment], T], segments: Iterable[Segment]) -> Iterator[T]:
        for number, segment in enumerate(segments):
            self._work.step()
            yield question(segment)
            if segment.stem and number >= _KEPT_OPEN:
                segment.close()

    def despite_damage(self, attempt: Callable[[], T]) -> T:
        """Runs it again after a damaged segment's files have become `unread`."""
        while True:
            try:
                return attempt()
            except Damaged as error:
                _log.debug("The segment %s is damaged: %s", error.segment.stem, error.__cause__)
                if error.segment.stem is None:
                    raise
                self._discard(error.segment)

    def require(self, collection: Collection, lacking: Callable[[], Sized[str]]) -> None:
        """Waits until the paths that `lacking` gives are in segments of the collection."""
        self.restore()
        if not lacking():
            return
        self._collect(wait_until=0)
        if self.weight(lacking()) >= STORED_BYTES:
            self._adopt()
        while batches := self.plan(collection, lacking()):
            # Each batch is reported as it ends, so the first few are started ahead.
            waiting = deque(batches)
            for _ in self._work.through("Reading files", batches):
                self.start(waiting, urgent=True)
                self._collect(wait_until=max(len(self._writing) - 1, 0))
            self._collect(wait_until=0)

    def plan(self, collection: Collection, paths: Sized[str]) -> list[Batch]:
        """Batches of the paths, with the files of segments that are better written again."""
        stamp = self._workspace.stamp
        saved = {path for path in paths if stamp(path)}
        unsaved = [path for path in paths if path not in saved]
        weight = self.weight(saved)
        peers = [at for at in self.all if at.catalogue.collection == collection]
        # A segment joins a batch of about its size, so there are few, and each file is
        # written a logarithmic number of times.
        for size, segment in sorted(((at.live_bytes(), at) for at in peers), key=lambda at: at[0]):
            is_small = size <= 2 * weight and size + weight <= _SEGMENT_BYTES / 4
            is_hollow = weight >= STORED_BYTES and 2 * size < sum(segment.catalogue.sizes)
            if saved and (is_small or is_hollow):
                saved.update(filter(stamp, segment.live.values()))
                weight += size
        batches = self.split(sorted(saved), _SEGMENT_BYTES)
        return [(collection, batch) for batch in [*batches, unsaved] if batch]

    def split(self, paths: list[str], most: int) -> list[list[str]]:
        """In batches of one weight, and enough of them to keep all workers busy."""
        weights = [self.weight([path]) for path in paths]
        total = sum(weights)
        count = min(-(-total // (most * cores())) * cores(), total // WORKER_BYTES) or 1
        batches: list[list[str]] = [[] for _ in range(count)]
        before = 0
        for path, weight in zip(paths, weights, strict=True):
            batches[before * count // total].append(path)
            before += weight
        return [batch for batch in batches if batch]

    def weight(self, paths: Iterable[str]) -> int:
        """How much work it is to read them, in bytes."""
        sizes = (stamp[2] if stamp else 0 for stamp in map(self._workspace.stamp, paths))
        return sum(_BYTES_A_FILE + size * (size <= MAX_FILE_BYTES) for size in sizes)

    def sources(self, paths: Iterable[str]) -> list[Source]:
        workspace = self._workspace
        return [Source(os.fsencode(workspace.file(at)), workspace.stamp(at)) for at in paths]

    def start(self, batches: deque[Batch], *, urgent: bool) -> Future[bytes] | None:
        """Takes batches until the workers are busy. Gives the oldest work that is under way."""
        self._collect(wait_until=len(self._writing))
        while batches and len(self._writing) <= cores():
            collection, paths = batches.popleft()
            self._start(collection, paths, urgent=urgent)
        return self._writing[0].failure if self._writing else None

    def purge(self) -> None:
        """Discards the segments that are damaged, or that hold a file which is now ignored."""
        workspace = self._workspace
        for segment in [at for at in self.all if at.stem]:
            gone = (path for path in segment.paths if path not in self.places)
            if any(at not in workspace and os.path.lexists(workspace.file(at)) for at in gone):
                self._discard(segment)
        self._drop_empty()

    def close(self) -> None:
        for segment in self.all:
            segment.close()

    def _start(self, collection: Collection, paths: list[str], *, urgent: bool) -> None:
        saved = [path for path in paths if self._workspace.stamp(path)]
        if (weight := self.weight(saved)) < STORED_BYTES or self.failure:
            self._keep_in_memory(collection, paths)
            return
        try:
            stem = self.restore().new_stem()
        except OSError as error:
            self._fail(collection, paths, error.strerror or str(error))
            return
        order = Order(os.fsencode(stem), Catalogue(collection, packed(saved)), self.sources(saved))
        request = msgspec.msgpack.encode(order)
        if weight < WORKER_BYTES:
            failure: Future[bytes] = Future()
            failure.set_result(write(request))
        else:
            failure = self._parsers.call(f"{write.__module__}:write", request, urgent=urgent)
        self._writing.append(_Writing(collection, stem, set(saved), failure))

    def _collect(self, *, wait_until: int) -> None:
        """Takes in the segments that are written. Waits while more than so many are not."""
        while self._writing and (
            len(self._writing) > wait_until or self._writing[0].failure.done()
        ):
            writing = self._writing[0]
            try:
                failure = self._work.wait(writing.failure).decode()
            except Unparsable as error:
                failure = str(error)
            del self._writing[0]
            if not failure and (segment := Segment.load(writing.stem)):
                self._add(segment, lambda _, path: path in writing.paths)  # noqa: B023
                self._drop_empty()
            else:
                self.restore().remove(writing.stem)
                self._fail(writing.collection, sorted(writing.paths), failure)

    def _fail(self, collection: Collection, paths: list[str], reason: str) -> None:
        """With no reason, another process took the segment for outdated and removed it."""
        if reason:
            self.failure = f"{self.restore().folder}: {reason}"
        self._keep_in_memory(collection, paths)

    def _keep_in_memory(self, collection: Collection, paths: list[str]) -> None:
        if paths := [path for path in paths if path in self.unread or path in self.places]:
            self._add(Segment.in_memory(collection, paths, self._workspace.read), lambda *_: True)
            self._drop_empty()

    def _adopt(self) -> None:
        """Takes in the segments that other processes have written."""
        known = {at.stem for at in self.all} | {at.stem for at in self._writing}
        stamp = self._workspace.stamp
        for segment in self.restore().load(known):
            stamps, is_ranked = segment.catalogue.stamps, segment.catalogue.collection != "unranked"

            def is_better(number: int, path: str) -> bool:
                if not stamps[number] or stamps[number] != stamp(path):  # noqa: B023
                    return False
                held = self.places.get(path)
                return not held or is_ranked or held[0].catalogue.collection == "unranked"  # noqa: B023

            self._add(segment, is_better)

    def _add(self, segment: Segment, is_live: Callable[[int, str], bool]) -> None:
        live = {n: path for n, path in enumerate(segment.paths) if is_live(n, path)}
        for path in [at for at in live.values() if at in self.places or at in self.unreadable]:
            self._release(path)
        segment.live = live
        self.places.update({path: (segment, number) for number, path in live.items()})
        self.unread.difference_update(live.values())
        self.all.append(segment)
        for number in segment.catalogue.unreadable.keys() & live:
            self.note_unreadable(live[number], segment.catalogue.unreadable[number])

    def _release(self, path: str) -> None:
        self.unreadable.pop(path, None)
        self.unreadable_sources.pop(path, None)
        if place := self.places.pop(path, None):
            del place[0].live[place[1]]

    def _drop_empty(self) -> None:
        for segment in [at for at in self.all if not at.live]:
            self._discard(segment)

    def _discard(self, segment: Segment) -> None:
        for path in list(segment.live.values()):
            self._release(path)
            self.unread.add(path)
        with suppress(ValueError):
            self.all.remove(segment)
        segment.close()
        if segment.stem:
            self.restore().remove(segment.stem)
