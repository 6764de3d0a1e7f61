"""The syntax tier: each file's facts, parsed when first needed and kept true as files change."""

from __future__ import annotations

import hashlib
import queue
from collections import OrderedDict
from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from itertools import islice
from pathlib import Path
from pkgutil import resolve_name
from weakref import WeakValueDictionary

from outrider.base.folders import cache_folder
from outrider.index import facts
from outrider.index.facts import Facts
from outrider.index.languages import language_of
from outrider.index.languages.language import PRELUDE, Language, Modules, Tree
from outrider.index.model import IndexState
from outrider.index.search.roles import is_code
from outrider.index.storage.cache import Cache, fingerprint
from outrider.index.storage.libraries import Reachable, libraries
from outrider.index.storage.parsers import Parsers, Unparsable
from outrider.index.storage.words import Words
from outrider.index.storage.work import Work
from outrider.workspace.files import Workspace
from outrider.workspace.stamps import Stamp, stamp_of
from outrider.workspace.text import Unreadable

MAX_SOURCE_BYTES = 1_000_000
MAX_MEAN_LINE_BYTES = 500
_RESIDENT_BYTES = 3_000_000
"""Of packed facts. Unpacked, they take about twenty times as much."""
_BATCH = 64


@dataclass(eq=False)
class File:
    """A parsed file. There is one such object for a path at a time."""

    path: str
    language: Language
    facts: Facts
    size: int

    @property
    def is_prelude(self) -> bool:
        return self.path == PRELUDE


@dataclass(frozen=True)
class Parse:
    """Facts on their way from the cache or a worker."""

    path: str
    language: Language
    digest: str
    packed: Future[bytes]
    save: bool


class Store:
    """For one thread, except `state` and `parsers`."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.parsers = Parsers()
        self.work = Work()
        self.version = 0
        """Goes up whenever changes are taken in."""
        self.cache = Cache(cache_folder() / "index.sqlite")
        self.words = Words(workspace, self.cache, "parsed languages")
        self._other_code = Words(workspace, self.cache, "other code")
        self._other_text = Words(workspace, self.cache, "other text")
        self.state = IndexState(0, 0, 0, ready=False, skipped={})
        self.paths: frozenset[str] = frozenset()
        self._sources: set[str] = set()
        self._parsed: set[str] = set()
        self._unparsable: dict[str, str] = {}
        self._alive: WeakValueDictionary[str, File] = WeakValueDictionary()
        self._resident: OrderedDict[str, File] = OrderedDict()
        self._resident_bytes = 0
        self._early: dict[str, Parse] = {}
        self._preludes: dict[Language, File] = {}
        self._modules: dict[str, Modules] = {}
        self._visited: dict[str, Stamp | None] = {}
        """When each dependency's file was last written. Nothing watches them."""
        self._manifests: set[str] = set()
        self._changes: queue.SimpleQueue[set[str]] = queue.SimpleQueue()
        self._changes.put(set())
        workspace.subscribe(self._changes.put)

    def is_behind(self) -> bool:
        return not self._changes.empty()

    def sync(self) -> None:
        """Takes in the changes so far. Call it before each query."""
        if stale := {
            p for p, at in self._visited.items() if _modified(self.workspace.file(p)) != at
        }:
            self._visited = {p: at for p, at in self._visited.items() if p not in stale}
            self._changes.put(stale)
        if self._changes.empty():
            return
        self.version += 1
        changed: set[str] = set()
        while not self._changes.empty():
            changed |= self._changes.get()
        paths = frozenset(self.workspace.paths())
        if paths != self.paths or changed & self._manifests:
            self._modules, self._manifests = {}, set()
        changed |= paths ^ self.paths
        self.paths = paths
        sources = {path for path in changed & paths if language_of(path)}
        self._sources = (self._sources - changed) | sources
        self._parsed -= changed
        self.words.forget(changed, sources)
        others = (changed & paths) - sources
        code = set(filter(is_code, others))
        self._other_code.forget(changed, code)
        self._other_text.forget(changed, others - code)
        for path in changed:
            self._unparsable.pop(path, None)
            self._early.pop(path, None)
            self._alive.pop(path, None)
            if file := self._resident.pop(path, None):
                self._resident_bytes -= file.size
        self._publish()

    def holding(self, name: str, *, only_code: bool = False) -> list[str]:
        """Sorted paths of the text files, in any language or none, that may hold a word."""
        return sorted(path for words in self._groups(only_code) for path in words.holding(name))

    def unreadable(self, *, only_code: bool = False) -> dict[str, str]:
        """Why each of the files that `holding` had to pass over could not be read."""
        return {p: why for words in self._groups(only_code) for p, why in words.unreadable.items()}

    def anticipate(self, name: str) -> None:
        """Starts parsing the files that hold a name while the word tier is still being read."""
        for path in islice(self.words.discover(name), _BATCH):
            self._early |= {parse.path: parse for parse in self._request([path])}

    def file(self, path: str) -> File | None:
        """None for what is not a source file, or is skipped."""
        return self._alive.get(path) or next(self.files([path]), None)

    def files(self, paths: Sequence[str]) -> Iterator[File]:
        """Those that can be parsed, in order. Workers parse ahead of the reader."""
        if len(paths) == 1 and (alive := self._alive.get(paths[0])):  # nearly every call
            yield self._keep(alive)
            return
        batches = [paths[start : start + _BATCH] for start in range(0, len(paths), _BATCH)]
        ahead = self._request(batches[0]) if batches else []
        for number, batch in enumerate(batches, 1):
            current, ahead = ahead, self._request(batches[number]) if number < len(batches) else []
            parses = {parse.path: parse for parse in current}
            arrived = self.finish(current)
            for path in batch:
                if file := self._alive.get(path):
                    yield self._keep(file)
                elif packed := arrived.get(path):
                    yield self._keep(
                        File(path, parses[path].language, Facts.unpack(packed), len(packed))
                    )
                elif path in self._parsed:  # it was in memory when the batch was requested
                    yield from self.files([path])
                elif file := self._library_file(path):
                    yield self._keep(file)

    def prelude(self, language: Language) -> File | None:
        language = language.parent or language
        if language.prelude and language not in self._preludes:
            source = language.prelude.read_bytes()
            key = _key(language, hashlib.sha256(source).hexdigest())
            if (packed := self.cache.get(key)) is None:
                packed = self.parsers.submit(language, source, urgent=True).result()
                self.cache.put({key: packed})
            self._preludes[language] = File(PRELUDE, language, Facts.unpack(packed), 0)
        return self._preludes.get(language)

    def modules(self, language: Language) -> Modules:
        if language.modules not in self._modules:
            roots = {prefix.rstrip("/"): at.name for prefix, at in self.workspace.folders.items()}
            installed = libraries(self.workspace)
            paths = Reachable.of(self.paths, self.workspace) if installed else self.paths
            tree = Tree(paths, roots, self._manifest, self.words.holding, installed)
            self._modules[language.modules] = resolve_name(language.modules)(tree)
        return self._modules[language.modules]

    def skipped(self) -> dict[str, str]:
        return dict(sorted((self.words.unreadable | self._unparsable).items()))

    def unparsed(self) -> list[str]:
        self.words.restore()
        paths = sorted(self._sources - self._parsed - self.skipped().keys())
        if not paths:
            self.words.read_all()
        return paths

    def start(self, paths: Sequence[str], *, urgent: bool) -> list[Parse]:
        parses = []
        for path in paths:
            language = language_of(path)
            skipped = path in self._unparsable or path in self.words.unreadable
            if language and path in self._sources and not skipped:
                try:
                    parses.append(self._start(path, language, urgent=urgent))
                except Unparsable as error:
                    self._unparsable[path] = str(error)
                except Unreadable:
                    continue
        return parses

    def finish(self, parses: Sequence[Parse]) -> dict[str, bytes]:
        """Waits for the packed facts of each path, and saves the new ones."""
        arrived, new = {}, {}
        for parse in parses:
            current = parse.digest == self.words.digest(parse.path)
            try:
                packed = arrived[parse.path] = parse.packed.result()
            except Unparsable as error:
                if current:
                    self._unparsable[parse.path] = str(error)
                continue
            if parse.save:
                new[_key(parse.language, parse.digest)] = packed
            if current:
                self._parsed.add(parse.path)
        self.cache.put(new)
        self._publish()
        return arrived

    def _groups(self, only_code: bool) -> list[Words]:
        return [self.words, self._other_code, *([] if only_code else [self._other_text])]

    def _request(self, paths: Sequence[str]) -> list[Parse]:
        needed = [path for path in paths if path not in self._alive]
        fresh = self.start([path for path in needed if path not in self._early], urgent=True)
        return fresh + [self._early.pop(path) for path in needed if path in self._early]

    def _start(self, path: str, language: Language, *, urgent: bool) -> Parse:
        text = None
        if (digest := self.words.digest(path)) is None:
            text = self.words.read(path)
            digest = text.digest
        if (packed := self.cache.get(_key(language, digest))) is not None:
            ready: Future[bytes] = Future()
            ready.set_result(packed)
            return Parse(path, language, digest, ready, save=False)
        text = text or self.words.read(path)
        _check_limits(text.data)
        parsing = self.parsers.submit(language, text.data, urgent=urgent)
        # Unsaved text stays off the disk, and would fill the cache with each keystroke.
        return Parse(path, language, text.digest, parsing, self.workspace.stamp(path) is not None)

    def _library_file(self, path: str) -> File | None:
        """It stays out of the word tier, so no answer depends on which ones were visited."""
        if not (self.workspace.is_installed(path) and (language := language_of(path))):
            return None
        try:
            text = self.workspace.read(path)
            if (packed := self.cache.get(key := _key(language, text.digest))) is None:
                _check_limits(text.data)
                packed = self.parsers.submit(language, text.data, urgent=True).result()
                self.cache.put({key: packed})
        except (Unreadable, Unparsable):
            return None
        self._visited[path] = _modified(self.workspace.file(path))
        return File(path, language, Facts.unpack(packed), len(packed))

    def _keep(self, file: File) -> File:
        if file.path not in self._resident:
            self._resident_bytes += file.size
        self._alive[file.path] = self._resident[file.path] = file
        self._resident.move_to_end(file.path)
        while self._resident_bytes > _RESIDENT_BYTES:
            self._resident_bytes -= self._resident.popitem(last=False)[1].size
        return file

    def _manifest(self, path: str) -> str:
        self._manifests.add(path)
        try:
            return self.workspace.read(path).content
        except Unreadable:
            return ""

    def _publish(self) -> None:
        skipped = self.skipped()
        parsed, parsable = len(self._parsed), len(self._sources) - len(skipped)
        # Files that change after a fill are parsed when asked for, so there is nothing to wait on.
        ready = self.state.ready or parsed >= parsable
        self.state = IndexState(len(self.paths), parsed, parsable, ready, skipped)


def _modified(file: Path) -> Stamp | None:
    try:
        return stamp_of(file.stat())
    except OSError:
        return None


def _check_limits(source: bytes) -> None:
    if len(source) > MAX_SOURCE_BYTES:
        raise Unparsable(f"larger than {MAX_SOURCE_BYTES // 1_000_000} MB")
    if len(source) > MAX_MEAN_LINE_BYTES * (source.count(b"\n") + 10):
        raise Unparsable(f"minified: its lines average over {MAX_MEAN_LINE_BYTES} bytes")


def _key(language: Language, digest: str) -> str:
    return f"{_version(language)} {digest}"


@cache
def _version(language: Language) -> str:
    """Changes with the extractor's code, the format of facts, or the installed grammar."""
    extractor, grammar = (_folder(name) for name in (language.extractor, language.grammar))
    shared = Path(facts.__file__)
    code = [shared, shared.parent / "languages" / "builder.py", *sorted(extractor.glob("*.*"))]
    installed = sorted(found.name for found in grammar.parent.glob("tree_sitter*-info"))
    return fingerprint(code, f"{language.grammar} {installed}")


def _folder(reference: str) -> Path:
    spec = find_spec(reference.partition(":")[0])
    assert spec and spec.origin, f"{reference} is not installed"
    return Path(spec.origin).parent
