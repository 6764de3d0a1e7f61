"""Gets each file's packed facts from the cache or a worker, and knows which files are skipped."""

from __future__ import annotations

import hashlib
import time
from collections.abc import Callable, Iterable, Sequence, Set
from concurrent.futures import Future
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from outrider.index import facts, file_facts
from outrider.index.languages import embedded, is_told_by_text, language_in, language_of
from outrider.index.languages.language import Language
from outrider.index.storage.cache import Cache, fingerprint
from outrider.index.storage.parsers import Parsers, Refused, Unparsable
from outrider.index.storage.words import Words
from outrider.index.storage.work import Work
from outrider.workspace.files import Workspace
from outrider.workspace.text import Unreadable, digest_of

MAX_SOURCE_BYTES = 1_000_000
MAX_MEAN_LINE_BYTES = 500
_NAMES, _REFUSAL = "/names", "/refusal"
"""Endings of keys: the names that a text declares, and why it has no facts."""
_CLAIM_SECONDS = 24 * 3600


class Parse(NamedTuple):
    """Facts on their way from the cache or a worker."""

    path: str
    language: Language
    digest: str
    packed: Future[bytes]
    save: bool


class Loader:
    """For the index's thread."""

    def __init__(
        self,
        workspace: Workspace,
        words: Words,
        cache: Cache,
        parsers: Callable[[], Parsers],
        work: Work,
    ) -> None:
        self._workspace, self._words, self._cache = workspace, words, cache
        self._parsers, self._work = parsers, work
        self.sources: dict[str, Language] = {}
        self.parsed: set[str] = set()
        self.unparsable: dict[str, str] = {}
        self._claimed_at: float | None = None
        self._untold: set[str] = set()
        """The paths that may yet prove to be scripts or notebooks, and need reading to tell."""

    def forget(self, changed: Set[str], paths: Set[str]) -> None:
        """Takes in that some paths have changed, come or gone. `paths` are all that there are."""
        for path in self.sources.keys() & changed if self.sources else ():
            del self.sources[path]
            self.parsed.discard(path)
            self.unparsable.pop(path, None)
        self.sources |= {p: language for p in changed & paths if (language := language_of(p))}
        self._untold -= changed
        self._untold |= changed & paths

    def language(self, path: str) -> Language | None:
        """None for a file that is not parsed."""
        if path in self._untold:
            self._untold.remove(path)
            if is_told_by_text(path):
                with suppress(Unreadable):
                    if language := language_in(path, self._workspace.read(path).content):
                        self.sources[path] = language
        return self.sources.get(path)

    def unparsed(self) -> list[str]:
        """The sorted paths whose facts the cache lacks. It reads no facts to tell."""
        self._untold = set(filter(is_told_by_text, self._untold))
        for path in self._work.through("Reading files", sorted(self._untold)):
            self.language(path)
        keys = self._claim()
        left = {path: key for path, key in keys.items() if path not in self.parsed}
        held = self._cache.held(left.values())
        self.parsed.update(path for path, key in left.items() if key in held)
        return sorted(path for path in self.sources.keys() - self.parsed if self._is_open(path))

    def renew_claim(self) -> None:
        """Keeps the facts of a workspace that stays open for weeks from being evicted."""
        if self._claimed_at and time.time() - self._claimed_at > _CLAIM_SECONDS:
            self._claim()

    def may_declare(self, path: str, name: str) -> bool:
        """False if the cache knows that the file's outline lacks the name."""
        names = self.names(path)
        return names is None or file_facts.has_name(names, name)

    def names(self, path: str) -> bytes | None:
        """The packed names of the file's outline, if the cache has them."""
        digest, language = self._words.digest(path), self.language(path)
        return self._cache.get(_key(language, digest) + _NAMES) if digest and language else None

    def start(self, paths: Iterable[str], *, urgent: bool) -> list[Parse]:
        """Asks for the facts of those paths that are source files and are not skipped."""
        parses = []
        for path in filter(self._is_open, paths):
            try:
                parses.append(self._start(path, self.sources[path], urgent=urgent))
            except Unreadable:
                continue
        return parses

    def finish(self, parses: Sequence[Parse]) -> dict[str, bytes]:
        """Waits for the packed facts of each path, and saves the new ones."""
        arrived, new = {}, {}
        try:
            for parse in parses:
                key = _key(parse.language, parse.digest)
                is_current = parse.digest == self._words.digest(parse.path)
                try:
                    packed = arrived[parse.path] = self._work.wait(parse.packed)
                except Unparsable as error:
                    if is_current:
                        self.unparsable[parse.path] = str(error)
                    if parse.save and isinstance(error, Refused):
                        new[key + _REFUSAL] = str(error).encode(errors="replace")
                    continue
                if parse.save:
                    new |= {key: packed, key + _NAMES: file_facts.packed_names(packed)}
                if is_current:
                    self.parsed.add(parse.path)
        finally:
            self._cache.put(new)
        return arrived

    def outside(self, language: Language, source: bytes) -> bytes:
        """The packed facts of a prelude or a dependency's file, or `Unparsable`."""
        key = _key(language, hashlib.sha256(source).hexdigest())
        if (packed := self._cache.get(key)) is None:
            packed = self._work.wait(self._submit(language, source, urgent=True))
            self._cache.put({key: packed})
        return packed

    def replace(self, language: Language, source: bytes, packed: bytes) -> None:
        """Caches fuller facts of a text, if it has any there. Unsaved text has none."""
        key = _key(language, digest_of(source))
        if self._cache.held([key]):
            self._cache.put({key: packed})

    def _is_open(self, path: str) -> bool:
        """Whether it is a source file that has not been skipped."""
        is_skipped = path in self.unparsable or path in self._words.skipped
        return not is_skipped and self.language(path) is not None

    def _claim(self) -> dict[str, str]:
        """Tells the cache what this workspace needs, and returns the key of each path."""
        digest, self._claimed_at = self._words.digest, time.time()
        keys = {p: _key(at, known) for p, at in self.sources.items() if (known := digest(p))}
        self._cache.claim(ascii(self._workspace.folders), keys.values())
        return keys

    def _start(self, path: str, language: Language, *, urgent: bool) -> Parse:
        data = None
        if (digest := self._words.digest(path)) is None:
            data, digest = self._words.data(path)
        key = _key(language, digest)
        if (packed := self._cache.get(key)) is not None:
            return Parse(path, language, digest, _ended(packed), save=False)
        if (reason := self._cache.get(key + _REFUSAL)) is not None:
            return Parse(path, language, digest, _ended(Refused(reason.decode())), save=False)
        if data is None:
            data, digest = self._words.data(path)
        parsing = self._submit(language, data, urgent=urgent)
        # Unsaved text stays off the disk, and would fill the cache with each keystroke.
        return Parse(path, language, digest, parsing, self._workspace.stamp(path) is not None)

    def _submit(self, language: Language, source: bytes, *, urgent: bool) -> Future[bytes]:
        if embedded.is_embedded(language):  # its size may be that of images, and not of code
            return self._parsers().submit(language, source, urgent=urgent)
        if len(source) > MAX_SOURCE_BYTES:
            return _ended(Refused(f"larger than {MAX_SOURCE_BYTES // 1_000_000} MB"))
        if _is_minified(source):
            reason = f"minified: its lines average over {MAX_MEAN_LINE_BYTES} bytes"
            return _ended(Refused(reason))
        return self._parsers().submit(language, source, urgent=urgent)


def _is_minified(source: bytes) -> bool:
    """The first eighth of most files has enough lines to tell."""
    counts = (source.count(b"\n", 0, end) for end in (len(source) // 8, len(source)))
    return all(len(source) > MAX_MEAN_LINE_BYTES * (lines + 10) for lines in counts)


def _ended(outcome: bytes | Unparsable) -> Future[bytes]:
    future: Future[bytes] = Future()
    if isinstance(outcome, bytes):
        future.set_result(outcome)
    else:
        future.set_exception(outcome)
    return future


def _key(language: Language, digest: str) -> str:
    return f"{_version(language)} {digest}"


@cache
def _version(language: Language) -> str:
    """Changes with the extractor's code, the format of facts, or the installed grammar."""
    extractor, grammar = (_folder(name) for name in (language.extractor, language.grammar))
    shared = [Path(facts.__file__), Path(file_facts.__file__)]
    base = shared[0].parent / "languages"
    code = [*shared, base / "builder.py"]
    code += sorted([*base.glob("base/*.py"), *extractor.glob("*.*")])
    if embedded.is_embedded(language) and language.parent:
        return fingerprint(code, f"{language.name} {_version(language.parent)}")
    limits = MAX_SOURCE_BYTES, MAX_MEAN_LINE_BYTES
    return fingerprint(code, f"{language.grammar} {_installed(grammar.parent)} {limits}")


@cache
def _installed(site: Path) -> list[str]:
    return sorted(found.name for found in site.glob("tree_sitter*-info"))


def _folder(reference: str) -> Path:
    spec = find_spec(reference.partition(":")[0])
    assert spec and spec.origin, f"{reference} is not installed"
    return Path(spec.origin).parent
