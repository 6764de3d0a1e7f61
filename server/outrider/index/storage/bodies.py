"""Extracts a function's body when it is first needed, if the file's extractor left it for later.

This parses in the server's own process. An extractor leaves only bodies that are too small to
crash the grammar or that a worker has parsed, and the bodies of one file have as much time in all
as a worker would give it.
"""

from __future__ import annotations

import logging
import sys
import time
import zlib
from collections.abc import Callable
from contextlib import suppress

from outrider.index.facts import Body, Ref
from outrider.index.file_facts import Facts
from outrider.index.languages.language import Language
from outrider.index.storage.parsers import DEADLINE_SECONDS
from outrider.workspace.text import Unreadable

_WALK_DEPTH, _PACK_DEPTH = 5_000, 300

_log = logging.getLogger(__name__)


class Bodies:
    """The `file_facts.BodyReader` of one file."""

    def __init__(
        self,
        language: Language,
        checksum: int,
        read: Callable[[], bytes],
        save: Callable[[Language, bytes, bytes], None],
    ) -> None:
        """`save` takes the text and its packed facts."""
        self._language, self._checksum, self._read, self._save = language, checksum, read, save
        self._source = b""
        self._seconds_left = DEADLINE_SECONDS

    def source(self) -> bytes:
        if not self._source:
            try:
                source = self._read()
            except Unreadable:
                return b""
            self._source = source if zlib.crc32(source) == self._checksum else b""
        return self._source

    def keep(self, facts: Facts) -> None:
        """What packs only with most of the stack might not unpack, so that is not kept."""
        with suppress(RecursionError, MemoryError):
            packed = _from_depth(sys.getrecursionlimit() - _PACK_DEPTH, facts.repack)
            self._save(self._language, self.source(), packed)

    def skim(self, body: Body, name: str) -> list[Ref] | None:
        from outrider.index.languages.tools import tools

        return tools(self._language.name)[1].skim(self.source(), body, name)

    def extract(self, facts: Facts, functions: list[int]) -> None:
        if not (source := self.source()):
            return
        from outrider.index.languages.tools import tools

        grammar, extractor = tools(self._language.name)
        limit = sys.getrecursionlimit()
        sys.setrecursionlimit(limit + _WALK_DEPTH)
        deadline = time.thread_time() + self._seconds_left
        try:
            for function in functions:
                if time.thread_time() >= deadline:  # a few kB of nonsense can take seconds
                    break
                try:
                    extractor.resume(grammar, source, facts, function)
                except Exception:  # its calls are then judged by their text
                    _log.exception("Could not read the body of %s", facts.decls[function].name)
        finally:
            sys.setrecursionlimit(limit)
            self._seconds_left = deadline - time.thread_time()


def _from_depth(frames: int, work: Callable[[], bytes]) -> bytes:
    """Uses up some of this thread's stack first. Lowering the limit would affect all threads."""
    return _from_depth(frames - 1, work) if frames > 0 else work()
