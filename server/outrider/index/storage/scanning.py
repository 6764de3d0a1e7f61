"""Looking for a few words in files that no segment holds, as `grep` would."""

from __future__ import annotations

from collections.abc import Set

import msgspec

from outrider.index.storage.parsers import Parsers
from outrider.index.storage.scan_job import Found, Scan, finder, scan
from outrider.index.storage.segments import Segments
from outrider.index.storage.work import Work
from outrider.workspace.files import Workspace
from outrider.workspace.text import Unreadable

MOST_WORDS = 200
"""In one scan."""
_BATCH_BYTES = 100_000_000


class Scanner:
    """Remembers what it finds, so make a new one when files change."""

    def __init__(
        self, workspace: Workspace, segments: Segments, parsers: Parsers, work: Work
    ) -> None:
        self._workspace, self._segments = workspace, segments
        self._parsers, self._work = parsers, work
        self.holders: dict[bytes, set[str]] = {}
        self._seen: dict[bytes, Set[str]] = {}

    def scan(self, words: list[bytes], paths: Set[str]) -> None:
        """Adds those of the paths that hold each word to its `holders`. May be `Unparsable`."""
        seen = self._seen.get
        words = [at for at in words if not (seen(at) is paths or paths <= seen(at, set()))]
        if not words:
            return
        unseen = set[str]().union(*(paths - seen(word, set()) for word in words))
        saved = sorted(filter(self._workspace.stamp, unseen))
        held = {path: self._in_buffer(words, path) for path in unseen.difference(saved)}
        held |= self._on_disk(words, saved)
        for number, word in enumerate(words):
            holders = self.holders.setdefault(word, set())
            holders.update(path for path, numbers in held.items() if number in numbers)
            self._seen[word] = paths | self._seen[word] if word in self._seen else paths

    def _in_buffer(self, words: list[bytes], path: str) -> list[int]:
        try:
            return finder(words, whole=True)(self._workspace.read(path).data)
        except Unreadable as error:
            self._segments.note_unreadable(path, error.reason)
            return []

    def _on_disk(self, words: list[bytes], paths: list[str]) -> dict[str, list[int]]:
        held: dict[str, list[int]] = {}
        jobs = []
        try:
            for batch in self._segments.split(paths, _BATCH_BYTES):
                request = msgspec.msgpack.encode(Scan(words, self._segments.sources(batch)))
                jobs.append(
                    (batch, self._parsers.call(f"{scan.__module__}:scan", request, urgent=True))
                )
            for batch, job in self._segments.reporting([(at, len(at[0])) for at in jobs]):
                found = msgspec.msgpack.decode(self._work.wait(job), type=Found)
                held |= {batch[number]: numbers for number, numbers in found.words.items()}
                for number, reason in found.unreadable.items():
                    self._segments.note_unreadable(batch[number], reason)
        finally:
            for _, job in jobs:
                job.cancel()
        return held
