"""The word tier: which files hold which identifiers. It needs no parsing."""

from __future__ import annotations

import re
import time
from collections.abc import Iterable, Iterator, Set
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

import msgspec

from outrider.index.storage.cache import Cache, fingerprint
from outrider.workspace import text as decoding
from outrider.workspace.files import Workspace
from outrider.workspace.stamps import Stamp
from outrider.workspace.text import Text, Unreadable

_WORD = re.compile(rb"\w+")
_SPACES = bytes(byte if _WORD.match(bytes([byte])) else 32 for byte in range(256))
"""Only ASCII makes words, so no name can hide behind a space or dash from another script."""
_MAX_PASSES = 12
_REMEMBERED_NAMES = 256
_SETTLED_NS = 2_000_000_000
"""A file written this lately could be written again with no change to its stamp."""


class _Entry(msgspec.Struct, array_like=True, gc=False):
    stamp: Stamp | None
    """Set when it vouches for the rest, in a later process too."""
    digest: str
    words: bytes
    """Each once, between spaces. Searching these takes milliseconds and little memory."""


class Words:
    """The words of one group of files, which are all read when any is first asked about."""

    def __init__(self, workspace: Workspace, cache: Cache, group: str) -> None:
        self._workspace, self._cache, self._group = workspace, cache, group
        self._entries: dict[str, _Entry] = {}
        self._unread: set[str] = set()
        self._recent = lru_cache(_REMEMBERED_NAMES)(self._search)
        """One query asks about the same few names many times."""
        self._restored = False
        self._saved: int | None = None
        """How many entries the cache gave, until all are read and saved. That happens once."""
        self.unreadable: dict[str, str] = {}

    def forget(self, changed: Iterable[str], members: Iterable[str]) -> None:
        """`members` are those of the changed paths that are now in the group."""
        self._recent.cache_clear()
        for path in changed:
            self._entries.pop(path, None)
            self.unreadable.pop(path, None)
            self._unread.discard(path)
        self._unread.update(members)

    def holding(self, name: str) -> list[str]:
        """Sorted paths that may hold the name, in code or elsewhere."""
        self.read_all()
        return list(self._recent(name))

    def holding_each(self, names: Set[str]) -> dict[str, list[str]]:
        """`holding` for many names, in one pass when that is quicker."""
        plain = {name.encode(): name for name in names if name.isascii() and name.isidentifier()}
        found: dict[str, list[str]] = {}
        if len(plain) > _MAX_PASSES:
            self.read_all()
            found = {name: [] for name in plain.values()}
            for path in sorted(self._entries):
                for word in plain.keys() & self._entries[path].words.split():
                    found[plain[word]].append(path)
        return found | {name: self.holding(name) for name in names - found.keys()}

    def resembling(self, piece: str) -> list[str]:
        """Sorted paths that may hold a name with this lower-case piece in it."""
        self.read_all()
        needle = max(_WORD.findall(piece.encode(errors="replace")), key=len, default=b"")
        return sorted(path for path, at in self._entries.items() if needle in at.words.lower())

    def digest(self, path: str) -> str | None:
        entry = self._entries.get(path)
        return entry.digest if entry else None

    def read(self, path: str) -> Text:
        stamp = self._workspace.stamp(path)
        self._unread.discard(path)
        try:
            text = self._workspace.read(path)
        except Unreadable as error:
            self._entries.pop(path, None)
            self._recent.cache_clear()
            self.unreadable[path] = error.reason
            raise
        if text.digest != self.digest(path):
            words = b" ".join(set(text.data.translate(_SPACES).split()))
            self._recent.cache_clear()
            recent = stamp and abs(time.time_ns() - stamp[0]) < _SETTLED_NS
            if recent or stamp != self._workspace.stamp(path):
                stamp = None
            self._entries[path] = _Entry(stamp, text.digest, b" %b " % words)
        return text

    def discover(self, name: str) -> Iterator[str]:
        """Reads the files that are not yet read, and yields at once each that holds a word."""
        self.restore()
        needle = b" %b " % name.encode(errors="replace")
        for path in sorted(self._unread):
            with suppress(Unreadable):
                self.read(path)
                if needle in self._entries[path].words:
                    yield path

    def read_all(self) -> None:
        self.restore()
        for path in sorted(self._unread):
            with suppress(Unreadable):
                self.read(path)
        if self._saved is not None:
            saved = {_raw(path): entry for path, entry in self._entries.items() if entry.stamp}
            if len(saved) > self._saved:
                self._cache.put({self._key(): msgspec.msgpack.encode(saved)})
            self._saved = None

    def restore(self) -> None:
        """Takes from the cache the words of files that have not changed since an earlier run."""
        if self._restored:
            return
        self._restored = True
        packed = self._cache.get(self._key())
        saved = msgspec.msgpack.decode(packed, type=dict[bytes, _Entry]) if packed else {}
        valid = {
            path: entry
            for path in self._unread | self._entries.keys()
            if (entry := saved.get(_raw(path))) and entry.stamp == self._workspace.stamp(path)
        }
        self._entries |= valid
        self._unread -= valid.keys()
        self._saved = len(valid)

    def _search(self, name: str) -> list[str]:
        paths = list(self._entries)
        for word in _WORD.findall(name.encode(errors="replace")):
            needle = b" %b " % word
            paths = [path for path in paths if needle in self._entries[path].words]
        if not name.isascii():
            paths = [path for path in paths if name in self._content(path)]
        return sorted(paths)

    def _key(self) -> str:
        """Covers the code that decodes text and splits it, as well as the folders."""
        code = [Path(__file__), Path(decoding.__file__)]
        return "words " + fingerprint(code, f"{self._group} {self._workspace.folders!r}")

    def _content(self, path: str) -> str:
        try:
            return self._workspace.read(path).content
        except Unreadable:
            return ""


def _raw(path: str) -> bytes:
    return path.encode(errors="surrogatepass")
