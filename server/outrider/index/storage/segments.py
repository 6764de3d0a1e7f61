"""The segments of a workspace: which one answers for each file, and the writing of new ones."""

from __future__ import annotations

import logging
import operator
import os
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator, Set
from concurrent.futures import Future
from itertools import compress, filterfalse, repeat
from pathlib import Path
from typing import TypeVar

import msgspec
from msgspec import Struct

from outrider.index.languages import language_of
from outrider.index.storage.parsers import Parsers, Unparsable, cores
from outrider.index.storage.reading import Source
from outrider.index.storage.segment import (
    Catalogue,
    Damaged,
    Group,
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
Batch = tuple[Group, list[str]]

STORED_BYTES = 200_000
"""Less text than this is read again by each process, which is quicker than keeping it."""
WORKER_BYTES = 3_000_000
"""Less than this takes less time to read than a worker takes to start."""
_SEGMENT_BYTES = 32_000_000
_BYTES_A_FILE = 2_000
"""Opening a file takes as long as reading this much."""
_MOST_LOSSES = 5
"""When this many new segments have proved damaged too, writing more is no use."""
_KEPT_OPEN = 48
"""How many segments stay open. Each takes two of the 256 files that macOS lets a process open."""

_log = logging.getLogger(__name__)


class _Writing(Struct):
    group: Group
    stem: Path
    paths: set[str]
    """Those that have not changed since it was ordered."""
    failure: Future[bytes]


class Segments:
    """For the index's thread. Each listed file is either `unread` or live in one segment."""

    def __init__(self, workspace: Workspace, parsers: Parsers, work: Work) -> None:
        self._workspace, self._parsers, self._work = workspace, parsers, work
        self._roots = [(prefix, str(at).rstrip(os.sep)) for prefix, at in workspace.folders.items()]
        self._shelf: Shelf | None = None
        self._writing: list[_Writing] = []
        self._is_purged = False
        self.planned: deque[Batch] = deque()
        """What a fill has yet to start."""
        self.all: list[Segment] = []
        self.places: dict[str, tuple[Segment, int]] = {}
        self.unread: set[str] = set()
        self.unread_version = 0
        """Goes up whenever `unread` may have changed."""
        self.unreadable: dict[str, str] = {}
        """Why a file cannot be read, of those that were tried so far."""
        self.unreadable_sources: dict[str, str] = {}
        """The same, for only the parsed languages."""
        self.failure: str | None = None
        """Why a segment could not be saved, if one could not."""

    def forget(self, changed: Set[str], present: Collection[str]) -> None:
        """`present` are those of the changed paths that are now in the workspace."""
        if self.places or self.unread:
            for path in changed:
                self._release(path)
                self.unread.discard(path)
                for writing in self._writing:
                    writing.paths.discard(path)
        self.unread.update(present)
        self.unread_version += 1
        self._is_purged &= len(present) >= len(changed)

    def note_unreadable(self, path: str, reason: str) -> None:
        self.unreadable[path] = reason
        if language_of(path):
            self.unreadable_sources[path] = reason

    def restore(self) -> Shelf:
        """Takes in what earlier processes wrote, if it has not yet. Call it before any reading."""
        if self._shelf is None:
            self._shelf = Shelf(self._workspace.folders)
            self._shelf.remove_stale_neighbours()
            self._adopt(self._shelf)
        if not self._is_purged:
            self._is_purged = True
            self._purge()
        return self._shelf

    def ask(self, question: Callable[[Segment], T], segments: Iterable[Segment]) -> Iterator[T]:
        """Each segment's answer in turn."""
        for number, segment in enumerate(segments):
            self._work.step()
            yield question(segment)
            if segment.stem and number >= _KEPT_OPEN:
                segment.close()

    def reporting(self, batches: list[tuple[T, int]]) -> Iterator[T]:
        """Yields the batches, each given with its number of files, and counts progress in files."""
        steps = [None if at else batch for batch, files in batches for at in range(files)]
        return (batch for batch in self._work.through("Reading files", steps) if batch is not None)

    def despite_damage(self, attempt: Callable[[], T]) -> T:
        """Runs it again after a damaged segment's files have become `unread`."""
        failures = 0
        while True:
            try:
                return attempt()
            except Damaged as error:
                _log.debug("The segment %s is damaged: %s", error.segment.stem, error.__cause__)
                if error.segment.stem is None:
                    raise
                if (failures := failures + 1) > len(self.all) + _MOST_LOSSES:
                    self.failure = f"{self.restore().folder}: what is saved cannot be read back"
                self._discard(error.segment)

    def require(self, group: Group, lacking: Callable[[], Collection[str]]) -> None:
        """Waits until the paths that `lacking` gives are in segments of the group."""
        self.restore()
        if not lacking():
            return
        self.planned.clear()  # it would read the same files again
        self._collect(wait_until=0)
        if self.weight(lacking()) >= STORED_BYTES:  # another process may have done the work
            self._adopt(self.restore())
        while batches := self.plan(group, lacking()):
            waiting = deque(batches)
            for _ in self.reporting([(batch, len(batch[1])) for batch in batches]):
                if group != "unranked":  # no quick query searches
                    self._work.give_way()
                self.start(waiting, urgent=True)
                self._collect(wait_until=max(len(self._writing) - 1, 0))
            self._collect(wait_until=0)

    def plan(self, group: Group, paths: Collection[str]) -> list[Batch]:
        """Batches of the paths, with the files of segments that are better written again."""
        stamp = self._workspace.stamp
        saved = {path for path in paths if stamp(path)}
        unsaved = [path for path in paths if path not in saved]
        weight = self.weight(saved)
        peers = [at for at in self.all if at.catalogue.group == group]
        # A segment joins a batch of about its size, so there are few, and each file is
        # written a logarithmic number of times.
        for size, segment in sorted(((at.live_bytes(), at) for at in peers), key=lambda at: at[0]):
            is_small = size <= 2 * weight and size + weight <= _SEGMENT_BYTES / 4
            is_hollow = weight >= STORED_BYTES and 2 * size < sum(segment.catalogue.sizes)
            if saved and (is_small or is_hollow):
                saved.update(filter(stamp, segment.live.values()))
                weight += size
        batches = self.split(sorted(saved), _SEGMENT_BYTES)
        return [(group, batch) for batch in [*batches, unsaved] if batch]

    def split(self, paths: list[str], most: int) -> list[list[str]]:
        """In batches of one weight, and enough of them to keep all workers busy."""
        weights = self._weights(paths)
        total = sum(weights)
        parts = min(-(-total // (most * cores())) * cores(), total // WORKER_BYTES) or 1
        batches: list[list[str]] = [[] for _ in range(parts)]
        before = 0
        for path, weight in zip(paths, weights, strict=True):
            batches[before * parts // total].append(path)
            before += weight
        return [batch for batch in batches if batch]

    def weight(self, paths: Iterable[str]) -> int:
        """How much work it is to read them, in bytes."""
        return sum(self._weights(paths))

    def sources(self, paths: Iterable[str]) -> list[Source]:
        """With no `Path` for each, as making one takes as long as reading the file."""
        stamp = self._workspace.stamp
        return [
            Source(os.fsencode(f"{folder}/{path[len(prefix) :]}"), stamp(path))
            for path in paths
            for prefix, folder in self._roots
            if path.startswith(prefix)
        ]

    def start(self, batches: deque[Batch], *, urgent: bool) -> Future[bytes] | None:
        """Takes batches until the workers are busy. Gives the oldest work that is under way."""
        self._collect(wait_until=len(self._writing))
        while batches and len(self._writing) <= cores():
            group, paths = batches.popleft()
            self._start(group, paths, urgent=urgent)
        return self._writing[0].failure if self._writing else None

    def close(self) -> None:
        for segment in self.all:
            segment.close()

    def _weights(self, paths: Iterable[str]) -> list[int]:
        stamps = map(self._workspace.stamp, paths)
        return [_BYTES_A_FILE + (min(at[2], MAX_FILE_BYTES) if at else 0) for at in stamps]

    def _start(self, group: Group, paths: list[str], *, urgent: bool) -> None:
        saved = [path for path in paths if self._workspace.stamp(path)]
        if (weight := self.weight(saved)) < STORED_BYTES or self.failure:
            self._keep_in_memory(group, paths)
            return
        try:
            stem = self.restore().new_stem()
        except OSError as error:
            self._fail(group, paths, error.strerror or str(error))
            return
        order = Order(os.fsencode(stem), Catalogue(group, packed(saved)), self.sources(saved))
        request = msgspec.msgpack.encode(order)
        if weight < WORKER_BYTES:
            failure: Future[bytes] = Future()
            failure.set_result(write(request))
        else:
            failure = self._parsers.call(f"{write.__module__}:write", request, urgent=urgent)
        self._writing.append(_Writing(group, stem, set(saved), failure))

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
                self._add(segment, map(writing.paths.__contains__, segment.paths))
                self._drop_empty()
            else:
                self.restore().remove(writing.stem)
                self._fail(writing.group, sorted(writing.paths), failure)

    def _fail(self, group: Group, paths: list[str], reason: str) -> None:
        """With no reason, another process took the segment for outdated and removed it."""
        if reason:
            self.failure = f"{self.restore().folder}: {reason}"
        self._keep_in_memory(group, paths)

    def _keep_in_memory(self, group: Group, paths: list[str]) -> None:
        if paths := [path for path in paths if path in self.unread or path in self.places]:
            self._add(Segment.in_memory(group, paths, self._workspace.read), repeat(True))
            self._drop_empty()

    def _adopt(self, shelf: Shelf) -> None:
        """Takes in the segments that other processes have written."""
        known = {at.stem for at in self.all} | {at.stem for at in self._writing}
        segments = list(shelf.load(known))
        stamps = self._workspace.stamps() if segments else {}
        # Of two that hold a file the later wins, and one that search can use holds more.
        for segment in sorted(segments, key=lambda at: at.is_ranked):
            vouched = (stamp or False for stamp in segment.catalogue.stamps)
            are_live = list(map(operator.eq, vouched, map(stamps.get, segment.paths)))
            if not segment.is_ranked:
                held = map(self.places.get, segment.paths)
                are_live = [
                    is_live and not (place and place[0].is_ranked)
                    for is_live, place in zip(are_live, held, strict=True)
                ]
            self._add(segment, are_live)

    def _add(self, segment: Segment, are_live: Iterable[bool]) -> None:
        """It runs for every file at each start, so its loops are in C."""
        live = segment.live = dict(compress(enumerate(segment.paths), are_live))
        for known in (self.places, self.unreadable):
            for path in list(filter(known.__contains__, live.values())):
                self._release(path)
        self.places.update(zip(live.values(), zip(repeat(segment), live), strict=True))
        self.unread.difference_update(live.values())
        self.unread_version += 1
        self.all.append(segment)
        for number in segment.catalogue.unreadable.keys() & live:
            self.note_unreadable(live[number], segment.catalogue.unreadable[number])

    def _release(self, path: str) -> None:
        self.unreadable.pop(path, None)
        self.unreadable_sources.pop(path, None)
        if place := self.places.pop(path, None):
            del place[0].live[place[1]]

    def _purge(self) -> None:
        """Discards the segments that hold a file which is now ignored."""
        workspace = self._workspace
        for segment in [at for at in self.all if at.stem]:
            gone = filterfalse(self.places.__contains__, segment.paths)
            if any(at not in workspace and os.path.lexists(workspace.file(at)) for at in gone):
                self._discard(segment)
        self._drop_empty()

    def _drop_empty(self) -> None:
        for segment in [at for at in self.all if not at.live]:
            self._discard(segment)

    def _discard(self, segment: Segment) -> None:
        for path in list(segment.live.values()):
            self._release(path)
            self.unread.add(path)
        self.unread_version += 1
        self.all = [at for at in self.all if at is not segment]
        segment.close()
        if segment.stem:
            self.restore().remove(segment.stem)
