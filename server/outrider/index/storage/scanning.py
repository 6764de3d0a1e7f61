"""Looking for a few words in files that no segment holds, as `grep` would."""

from __future__ import annotations

import re
from collections.abc import Callable, Set

import msgspec

from outrider.index.storage.parsers import Parsers
from outrider.index.storage.reading import Source
from outrider.index.storage.segments import Segments
from outrider.index.storage.work import Work
from outrider.workspace.files import Workspace
from outrider.workspace.text import MAX_FILE_BYTES, Unreadable, from_bytes

MOST_WORDS = 200
"""In one scan."""
_BATCH_BYTES = 100_000_000


class _Scan(msgspec.Struct):
    words: list[bytes]
    sources: list[Source]


class _Found(msgspec.Struct):
    """Files and words go by their places in the scan."""

    words: dict[int, list[int]] = {}
    unreadable: dict[int, str] = {}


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
        words = [word for word in words if not paths <= self._seen.get(word, set())]
        unseen = set[str]().union(*(paths - self._seen.get(word, set()) for word in words))
        saved = sorted(filter(self._workspace.stamp, unseen))
        held = {path: self._in_buffer(words, path) for path in unseen.difference(saved)}
        held |= self._on_disk(words, saved)
        for number, word in enumerate(words):
            holders = self.holders.setdefault(word, set())
            holders.update(path for path, numbers in held.items() if number in numbers)
            self._seen[word] = paths | self._seen[word] if word in self._seen else paths

    def _in_buffer(self, words: list[bytes], path: str) -> list[int]:
        try:
            return _finder(words, whole=True)(self._workspace.read(path).data)
        except Unreadable as error:
            self._segments.note_unreadable(path, error.reason)
            return []

    def _on_disk(self, words: list[bytes], paths: list[str]) -> dict[str, list[int]]:
        held: dict[str, list[int]] = {}
        jobs = []
        try:
            for batch in self._segments.split(paths, _BATCH_BYTES):
                request = msgspec.msgpack.encode(_Scan(words, self._segments.sources(batch)))
                jobs.append((batch, self._parsers.call(f"{__name__}:scan", request, urgent=True)))
            for batch, job in self._segments.reporting([(at, len(at[0])) for at in jobs]):
                found = msgspec.msgpack.decode(self._work.wait(job), type=_Found)
                held |= {batch[number]: numbers for number, numbers in found.words.items()}
                for number, reason in found.unreadable.items():
                    self._segments.note_unreadable(batch[number], reason)
        finally:
            for _, job in jobs:
                job.cancel()
        return held


def scan(request: bytes) -> bytes:
    """A worker's part of a scan."""
    asked, found = msgspec.msgpack.decode(request, type=_Scan), _Found()
    roughly, find = _finder(asked.words, whole=False), _finder(asked.words, whole=True)
    for number, source in enumerate(asked.sources):
        try:
            data, _ = source.read()
            # Text with no NUL spells its words as ASCII does, so most files need no decoding.
            if b"\0" not in data and len(data) <= MAX_FILE_BYTES and not roughly(data):
                continue
            if numbers := find(from_bytes("", data).data):
                found.words[number] = numbers
        except Unreadable as error:
            found.unreadable[number] = error.reason
    return msgspec.msgpack.encode(found)


def _finder(words: list[bytes], *, whole: bool) -> Callable[[bytes], list[int]]:
    """A function that tells which of the words some bytes hold, in one pass over them."""
    if len(words) == 1:
        [word] = words
        pattern = re.compile(rb"%b\b(?<!\w%b)" % (word, word))  # a literal start is quick
        return lambda data: [0] if word in data and (not whole or pattern.search(data)) else []
    import re2

    options = re2.Options()
    options.encoding = re2.Options.Encoding.LATIN1
    patterns = re2.Set.SearchSet(options)
    for word in words:
        patterns.Add(rb"\b%b\b" % word if whole else word)
    patterns.Compile()
    return lambda data: patterns.Match(data) or []
