"""The word tier: which files hold which identifiers. It covers all text, and needs no parsing."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Set
from concurrent.futures import Future
from contextlib import suppress
from functools import cache, lru_cache
from itertools import filterfalse
from typing import Literal

from msgspec import Struct, field

from outrider.index.languages import may_be_parsed
from outrider.index.model import Progress
from outrider.index.search import roles
from outrider.index.storage.parsers import Parsers, Unparsable
from outrider.index.storage.reading import WORD
from outrider.index.storage.scanning import MOST_WORDS, Scanner
from outrider.index.storage.segment import Group, Segment
from outrider.index.storage.segments import WORKER_BYTES, Segments
from outrider.index.storage.work import Work
from outrider.workspace.files import Workspace
from outrider.workspace.text import Text, Unreadable, digest_of, from_bytes

Scope = Literal["parsed", "code", "text"]
"""Files in the parsed languages, those in any programming language, or all."""

SCANNED_BYTES = 10_000_000
"""With more than this unread, the first few names are looked for as `grep` would.

The resolver asks for many names. Other text is asked for one or two, so less is worth a scan.
"""
_SCANS = 12
"""Indexing the words takes about as long as twenty."""
_REMEMBERED_NAMES = 1024
_IN_SCOPE: dict[Scope, Callable[[str], object]] = {
    "parsed": may_be_parsed,
    "code": lambda path: may_be_parsed(path) or roles.is_code(path),
    "text": bool,
}


class Trail(Struct):
    """What some work has looked at."""

    paths: set[str] = field(default_factory=set)
    answers: dict[tuple[Callable[..., list[str]], tuple[str, ...]], int] = field(
        default_factory=dict
    )
    """For each look-up of words, with its arguments, a hash of what it gave."""

    def still_holds(self) -> bool:
        """Whether each look-up gives the same now."""
        answers = self.answers.items()
        return all(hash(tuple(ask(*given))) == answer for (ask, given), answer in answers)


class Words:
    """For the index's thread. Files are read when a question first needs them."""

    def __init__(self, workspace: Workspace, parsers: Parsers, work: Work) -> None:
        self._workspace, self._parsers, self._work = workspace, parsers, work
        self.segments = Segments(workspace, parsers, work)
        self._recent = lru_cache(_REMEMBERED_NAMES)(self._holding)
        """One query asks about the same few names many times."""
        self._is_bulk = cache(roles.is_bulk)
        self._judged = {scope: (set[str](), set[str]()) for scope in _IN_SCOPE}
        self._unread_at = lru_cache(len(_IN_SCOPE))(self._find_unread)
        self._weight_at = lru_cache(1)(lambda _: self.segments.weight(self._unread("parsed")))
        self._scans: Counter[Scope] = Counter()
        self._scanner = Scanner(workspace, self.segments, parsers, work)
        self._digests: dict[str, str] = {}
        """Of files that were read outside any segment."""
        self.progress: Progress | None = None
        """How far `fill` is. Any thread may read it."""
        self.trail: Trail | None = None
        """If set, what is looked at is noted there: see `Recall`."""

    def note(self, paths: Iterable[str]) -> None:
        """Puts files that are being read on the trail."""
        if self.trail:
            self.trail.paths.update(paths)

    def forget(self, changed: Set[str], present: Collection[str]) -> None:
        """`present` are those of the changed paths that are now in the workspace."""
        self.segments.forget(changed, present)
        self._recent.cache_clear()
        self._scanner = Scanner(self._workspace, self.segments, self._parsers, self._work)
        for path in self._digests.keys() & changed:
            del self._digests[path]

    def holding(self, name: str, scope: Scope = "parsed") -> list[str]:
        """Sorted paths that may hold the name, in code or elsewhere."""
        return list(self._noted(self._recent, name, scope))

    def holding_each(self, names: Set[str], scope: Scope = "parsed") -> dict[str, list[str]]:
        """`holding` for many names, with at most one pass over unread files."""
        if words := {word for name in names for word in _words(name)}:
            self._prepare(words, scope)
        return {name: self.holding(name, scope) for name in names}

    def needs_pass(self, name: str) -> bool:
        """Whether `holding` would have to read much of a large tree for this name."""
        if not self._unread("parsed") or name.encode() in self._scanner.holders:
            return False
        return self._weight_at(self.segments.unread_version) >= SCANNED_BYTES

    def resembling(self, piece: str) -> list[str]:
        """Sorted paths in parsed languages that may hold a name with this piece in it."""
        return self._noted(self._resembling, piece)

    def spellings(self, word: str) -> list[str]:
        """The words of parsed files that differ from this one in case at most."""
        return self._noted(self._spellings, word)

    def narrow(self, paths: list[str], pieces: Set[str]) -> list[str]:
        """The paths without those that are known to hold none of the pieces. It reads no file."""
        needles = [piece.encode() for piece in pieces]
        self.segments.restore()
        holders = set(
            self.segments.despite_damage(lambda: self._gather(lambda at: at.resembling(needles)))
        )
        return [path for path in paths if path in holders or path not in self.segments.places]

    def unreadable(self, scope: Scope) -> dict[str, str]:
        """Why each of the files that `holding` has to pass over cannot be read."""
        # Looking for any word tries every file, and a word that was scanned for costs least.
        self._prepare({next(iter(self._scanner.holders), b"_")}, scope)
        reasons = self.segments.unreadable
        return {path: reason for path, reason in reasons.items() if _IN_SCOPE[scope](path)}

    @property
    def skipped(self) -> dict[str, str]:
        """Why a file in a parsed language cannot be read, of those that were tried so far."""
        return self.segments.unreadable_sources

    def digest(self, path: str) -> str | None:
        """That of the file's text, if it is known without reading the file."""
        self.segments.restore()
        if place := self.segments.places.get(path):
            return place[0].catalogue.digests[place[1]]
        return self._digests.get(path)

    def read(self, path: str) -> Text:
        """The file's text, which `digest` then agrees with. Raises `Unreadable`."""
        try:
            text = self._text(path)
        except Unreadable as error:
            if self.digest(path):
                self.forget({path}, [path])
            self.segments.note_unreadable(path, error.reason)
            raise
        if self.digest(path) not in (text.digest, None):  # it changed, and nothing has said so yet
            self.forget({path}, [path])
        self._digests[path] = text.digest
        return text

    def data(self, path: str) -> tuple[bytes, str]:
        """The bytes and digest of what `read` gives. A file saved as just that is not decoded."""
        stamp, place = self._workspace.stamp(path), self.segments.places.get(path)
        if stamp and place and stamp[2] == place[0].catalogue.sizes[place[1]]:
            with suppress(Unreadable):
                data = self.segments.sources([path])[0].read()[0]
                if (digest := digest_of(data)) == self.digest(path):
                    return data, digest
        text = self.read(path)
        return text.data, text.digest

    def ranked(self, group: Group) -> list[Segment]:
        """The segments with which search ranks all files of a group."""
        self.segments.require(group, lambda: self._unranked(group))
        return [at for at in self.segments.all if at.catalogue.group == group]

    def fill(self) -> Future[bytes] | None:
        """Takes a step towards indexing all files. Call it again when the future is done."""
        segments = self.segments
        segments.restore()
        while not (pending := segments.start(segments.planned, urgent=False)):
            own = self._unranked("own")
            segments.planned += segments.plan("own", own)
            segments.planned += segments.plan("unranked", segments.unread - own)
            if not segments.planned:
                break
        done = len(segments.places)
        total = done + len(segments.unread)
        self.progress = Progress("Reading files", done, total) if pending else None
        return pending

    def close(self) -> None:
        self.segments.close()

    def _noted(self, ask: Callable[..., list[str]], *given: str) -> list[str]:
        answer = ask(*given)
        if self.trail and (ask, given) not in self.trail.answers:
            self.trail.answers[ask, given] = hash(tuple(answer))
        return answer

    def _resembling(self, piece: str) -> list[str]:
        needle = max(_words(piece), key=len, default=b"")

        def attempt() -> list[str]:
            self._require("parsed")
            return self._gather(lambda at: at.resembling([needle]))

        return sorted(filter(may_be_parsed, self.segments.despite_damage(attempt)))

    def _spellings(self, word: str) -> list[str]:
        def attempt() -> list[str]:
            self._require("parsed")
            return self._gather(lambda at: at.spellings(word.encode()))

        return sorted(set(self.segments.despite_damage(attempt))) if word.isascii() else []

    def _holding(self, name: str, scope: Scope) -> list[str]:
        words = _words(name)

        def attempt() -> list[str]:
            scanned = self._prepare(set(words), scope)
            holders = [self._scanner.holders[word] for word in words] if scanned else []
            found = self._gather(lambda at: at.holding(words) if words else at.readable())
            return [*found, *self.segments.unread.intersection(*holders)] if scanned else found

        paths = sorted(filter(_IN_SCOPE[scope], self.segments.despite_damage(attempt)))
        return paths if name.isascii() else [path for path in paths if name in self._content(path)]

    def _gather(self, question: Callable[[Segment], list[str]]) -> list[str]:
        return [path for found in self.segments.ask(question, self.segments.all) for path in found]

    def _unread(self, scope: Scope) -> Set[str]:
        self.segments.restore()
        return self._unread_at(scope, self.segments.unread_version)

    def _find_unread(self, scope: Scope, _version: int) -> Set[str]:
        return self.segments.unread - self._outside(scope) if self.segments.unread else set()

    def _outside(self, scope: Scope) -> set[str]:
        """The unread files that are not in a scope. Each path is judged once."""
        judged, outside = self._judged[scope]
        new = self.segments.unread - judged
        judged |= new
        outside.update(filterfalse(_IN_SCOPE[scope], new))
        return outside

    def _require(self, scope: Scope) -> None:
        self.segments.require("unranked", lambda: self._unread(scope))

    def _unranked(self, group: Group) -> set[str]:
        """The files that belong to a group, and are in none of its segments."""
        unranked = (at for at in self.segments.all if not at.is_ranked)
        paths = self.segments.unread.union(*map(Segment.readable, unranked))
        return {path for path in paths if self._is_bulk(path) == (group == "bulk")}

    def _prepare(self, words: Set[bytes], scope: Scope) -> bool:
        """Scans the unread files for the words, or else indexes them. True if it scanned."""
        unread = self._unread(scope)
        is_known = bool(words) and words <= self._scanner.holders.keys()
        least = SCANNED_BYTES if scope == "parsed" else WORKER_BYTES
        may_scan = self._scans[scope] < _SCANS and 0 < len(words) <= MOST_WORDS
        if unread and (is_known or (may_scan and self.segments.weight(unread) >= least)):
            self._scans[scope] += not is_known
            with suppress(Unparsable):  # a worker died
                self._scanner.scan(sorted(words), unread)
                return True
        self._require(scope)
        return False

    def _text(self, path: str) -> Text:
        """Reads a listed file the workers' way, which checks for links only if it has changed."""
        if self._workspace.stamp(path) is None:
            return self._workspace.read(path)
        [source] = self.segments.sources([path])
        return from_bytes(path, source.read()[0])

    def _content(self, path: str) -> str:
        try:
            return self._workspace.read(path).content
        except Unreadable:
            return ""


def _words(name: str) -> list[bytes]:
    return WORD.findall(name.encode(errors="replace"))
