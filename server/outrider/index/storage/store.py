"""The syntax tier: each file's facts, parsed when first needed and kept true as files change."""

from __future__ import annotations

import queue
from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import partial
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, cast
from weakref import WeakValueDictionary

from msgspec import Struct, field

from outrider.base.folders import cache_folder
from outrider.index import file_facts
from outrider.index.file_facts import Facts
from outrider.index.languages import LANGUAGES, language_of
from outrider.index.languages.embedded import is_embedded
from outrider.index.languages.embedded.registry import Registry, name_component
from outrider.index.languages.language import PRELUDE, Language, Modules, Tree
from outrider.index.model import IndexState
from outrider.index.storage.bodies import Bodies
from outrider.index.storage.cache import Cache
from outrider.index.storage.libraries import Reachable, libraries
from outrider.index.storage.loader import Loader, Parse
from outrider.index.storage.parsers import Parsers, Unparsable, cores
from outrider.index.storage.recall import Recall
from outrider.index.storage.shelf import Shelf
from outrider.index.storage.words import Words
from outrider.index.storage.work import Work
from outrider.workspace import early_walk
from outrider.workspace.files import Workspace
from outrider.workspace.stamps import Stamp, stamp_of
from outrider.workspace.text import Text, Unreadable

_RESIDENT_BYTES = 3_000_000
"""Of packed facts. Unpacked, they take about twenty times as much."""
_AHEAD_A_WORKER = 12
"""How many files are asked for before they are needed. A quick query waits behind them."""


class File(Struct, eq=False, weakref=True):
    """A parsed file. There is one such object for a path at a time."""

    path: str
    language: Language
    facts: Facts
    size: int
    canonicals: dict[int, int] = field(default_factory=dict)
    """For each variable that was asked about, the declaration that stands for it."""

    @property
    def is_prelude(self) -> bool:
        return self.path == PRELUDE


class Store:
    """For one thread, except `state` and `parsers`."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.parsers = Parsers()
        self.work = Work()
        self.version = 0
        """Goes up whenever changes are taken in."""
        self.cache = Cache(cache_folder() / "index.sqlite")
        self.words = Words(workspace, self.parsers, self.work)
        self.searches: dict[Hashable, Any] = {}
        """What some long searches found in this version. None of it keeps a file in memory."""
        self.recall = Recall(self)
        self.state = IndexState(0, 0, 0, ready=False, skipped={})
        self.paths: frozenset[str] = frozenset()
        self._loader = Loader(workspace, self.words, self.cache, lambda: self.parsers, self.work)
        self._alive: WeakValueDictionary[str, File] = WeakValueDictionary()
        self._resident: OrderedDict[str, File] = OrderedDict()
        self._resident_bytes = 0
        self._preludes: dict[Language, File] = {}
        self._modules: dict[str, Modules] = {}
        self._visited: dict[str, Stamp | None] = {}
        """When each dependency's file was last written. Nothing watches them."""
        self._manifests: set[str] = set()
        self._changes: queue.SimpleQueue[set[str]] = queue.SimpleQueue()
        self._changes.put(set())
        workspace.subscribe(self._changes.put)
        folders = workspace.folders
        if any(map(early_walk.is_begun, folders.values())) and not Shelf(folders).exists():
            self.parsers.warm_up()  # a large tree that was never indexed will need them at once

    def is_behind(self) -> bool:
        return not self._changes.empty()

    def sync(self) -> None:
        """Takes in the changes so far. Call it before each query."""
        self._loader.renew_claim()
        if stale := {
            p for p, at in self._visited.items() if _modified(self.workspace.file(p)) != at
        }:
            self._visited = {p: at for p, at in self._visited.items() if p not in stale}
            self._changes.put(stale)
        if self._changes.empty():
            return
        self.version, self.searches = self.version + 1, {}
        changed: set[str] = set()
        while not self._changes.empty():
            changed |= self._changes.get()
        paths, is_listed = self.paths, self.workspace.__contains__
        if not paths or any(is_listed(path) != (path in paths) for path in changed):
            paths = frozenset(self.workspace.paths())
            changed |= paths ^ self.paths
        if changed & self._manifests or (paths is not self.paths and paths != self.paths):
            self._modules, self._manifests = {}, set()
            self.recall.clear()
        self.recall.forget(changed)
        self.paths = paths
        self._loader.forget(changed, paths)
        self.words.forget(changed, changed & paths)
        for path in changed.intersection(list(self._alive)):
            self._alive.pop(path, None)
            if file := self._resident.pop(path, None):
                self._resident_bytes -= file.size
        self._publish(self.skipped())

    def holding(self, name: str, *, only_code: bool = False) -> list[str]:
        """Sorted paths of the text files, in any language or none, that may hold a word."""
        return self.words.holding(name, "code" if only_code else "text")

    def unreadable(self, *, only_code: bool = False) -> dict[str, str]:
        """Why each of the files that `holding` had to pass over could not be read."""
        return self.words.unreadable("code" if only_code else "text")

    def language(self, path: str) -> Language | None:
        """That of a listed file. A script's or a notebook's is told by its text."""
        return self._loader.language(path)

    def registry(self) -> Registry:
        if Registry not in self.searches:
            self.searches[Registry] = Registry(self.paths, self.content, self.words.holding)
        return cast(Registry, self.searches[Registry])

    def components(self, name: str) -> list[str]:
        """The files that declare a name by their path, and so need not spell it."""
        if (key := "languages of components") not in self.searches:
            hosts = list(filter(is_embedded, LANGUAGES))
            suffixes = tuple(suffix for host in hosts for suffix in host.suffixes)
            present = {language_of(path) for path in self.paths if path.endswith(suffixes)}
            self.searches[key] = [host for host in hosts if host in present]
        placed = (
            path for host in self.searches[key] for path in self.modules(host).unspelled(name)
        )
        return list(dict.fromkeys([*self.registry().components(name), *placed]))

    def file(self, path: str) -> File | None:
        """None for what is not a source file, or is skipped."""
        self.words.note((path,))
        return self._alive.get(path) or next(self.files([path]), None)

    def files(self, paths: Sequence[str]) -> Iterator[File]:
        """Those that can be parsed, in order. Workers parse ahead of the reader."""
        self.work.step()
        self.words.note(paths)
        if len(paths) == 1 and (alive := self._alive.get(paths[0])):  # nearly every call
            yield self._keep(alive)
            return
        size = _AHEAD_A_WORKER * cores()
        current: list[Parse] = []
        ahead = self._request(paths[:size])
        try:
            for number, path in enumerate(self.work.through("Looking through code", paths)):
                if number % size == 0:
                    current = ahead
                    ahead = self._request(paths[number + size : number + 2 * size])
                    arrived = self.finish(current)
                if len(paths) > size:
                    self.work.give_way()
                if file := self._alive.get(path) or self._open(path, arrived):
                    yield self._keep(file)
        finally:
            for parse in current + ahead:
                parse.packed.cancel()

    def declaring(self, name: str, paths: Sequence[str]) -> Iterator[File]:
        """Those of the files whose outline may have a name. Few of the others are opened."""
        self.words.note(paths)
        likely = []
        for path in self.work.through("Looking for declarations", paths):
            self.work.give_way()
            if self._loader.may_declare(path, name) and not self._only_calls(path, name):
                likely.append(path)
        return self.files(likely)

    def declared_names(self, path: str) -> str | None:
        """The names of a file's outline, each between newlines, if the cache knows them."""
        self.words.note((path,))
        names = self._loader.names(path)
        return None if names is None else names[: names.rindex(b"\n") + 1].decode()

    def may_open(self, path: str, namespace: str) -> bool:
        """False if the cache knows that a file declares neither a namespace nor one inside it."""
        known = self.searches.setdefault("namespaces", {})
        if path not in known:
            self.words.note((path,))
            names, language = self._loader.names(path), self.language(path)
            if not (names and language) or is_embedded(language):  # its place gives it more
                return True
            known[path] = file_facts.namespaces(names)
        return f" {namespace}." in known[path]

    def prelude(self, language: Language) -> File | None:
        language = language.parent or language
        if language.prelude and language not in self._preludes:
            packed = self._loader.outside(language, language.prelude.read_bytes())
            self._preludes[language] = self._file(
                PRELUDE, language, packed, language.prelude.read_bytes
            )
        return self._preludes.get(language)

    def load_preludes(self) -> None:
        """Caches the built-ins of the workspace's languages, so that no query starts a worker."""
        for language in set(self._loader.sources.values()):
            self.prelude(language)

    def modules(self, language: Language) -> Modules:
        if language.modules not in self._modules:
            roots = {prefix.rstrip("/"): at.name for prefix, at in self.workspace.folders.items()}
            installed = libraries(self.workspace)
            paths = Reachable.of(self.paths, self.workspace) if installed else self.paths
            tree = Tree(paths, roots, self._manifest, self.words.holding, installed)
            self._modules[language.modules] = resolve_name(language.modules)(tree)
        return self._modules[language.modules]

    def skipped(self) -> dict[str, str]:
        return dict(sorted((self.words.skipped | self._loader.unparsable).items()))

    def unparsed(self) -> list[str]:
        """The sorted paths that are neither in the cache nor skipped."""
        paths = self._loader.unparsed()
        self._publish(self.skipped())
        return paths

    def start(self, paths: Sequence[str], *, urgent: bool) -> list[Parse]:
        return self._loader.start(paths, urgent=urgent)

    def finish(self, parses: Sequence[Parse]) -> dict[str, bytes]:
        """Waits for the packed facts of each path, and saves the new ones."""
        arrived, skipped = self._loader.finish(parses), self.state.skipped
        is_same = len(skipped) == len(self.words.skipped) + len(self._loader.unparsable)
        self._publish(skipped if is_same else self.skipped())
        return arrived

    def _request(self, paths: Sequence[str]) -> list[Parse]:
        return self.start([path for path in paths if path not in self._alive], urgent=True)

    def _open(self, path: str, arrived: dict[str, bytes]) -> File | None:
        if not (language := self.language(path)):
            return self._library_file(path)
        # If it has not arrived, it is skipped, or it was in memory when the rest were asked for.
        packed = arrived.get(path) or self.finish(self._request([path])).get(path)
        if not packed:
            return None
        file = self._file(path, language, packed, partial(_data, self.workspace, path))
        if is_embedded(language):
            self.modules(language).place(path, file.facts)
        return file

    def _file(
        self, path: str, language: Language, packed: bytes, read: Callable[[], bytes]
    ) -> File:
        facts = Facts.unpack(packed)
        name_component(path, facts)
        facts.reader = Bodies(language, facts.checksum, read, self._loader.replace)
        deferred = sum(body.end - body.start for body in facts.bodies.values())
        return File(path, language, facts, len(packed) + deferred // 8)

    def _only_calls(self, path: str, name: str) -> bool:
        """Whether the text alone shows that a file does nothing with a name but call it."""
        language = self._loader.sources.get(path)
        try:
            return bool(language and language.only_calls(name, self.workspace.read(path).content))
        except Unreadable:
            return False

    def _library_file(self, path: str) -> File | None:
        """It stays out of the word tier, so no answer depends on which ones were visited."""
        if not (self.workspace.is_installed(path) and (language := language_of(path))):
            return None
        try:
            packed = self._loader.outside(language, self.workspace.read(path).data)
        except (Unreadable, Unparsable):
            return None
        self._visited[path] = _modified(self.workspace.file(path))
        return self._file(path, language, packed, partial(_data, self.workspace, path))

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
        return self.content(path)

    def read(self, path: str) -> Text:
        """A file's text, for work that `recall` keeps. Raises `Unreadable`."""
        self.words.note((path,))
        return self.workspace.read(path)

    def content(self, path: str) -> str:
        """A file's text, or nothing if it cannot be read."""
        try:
            return self.read(path).content
        except Unreadable:
            return ""

    def _publish(self, skipped: dict[str, str]) -> None:
        parsed, parsable = len(self._loader.parsed), len(self._loader.sources) - len(skipped)
        # Files that change after a fill are parsed when asked for, so there is nothing to wait on.
        ready = self.state.ready or parsed >= parsable
        self.state = IndexState(len(self.paths), parsed, parsable, ready, skipped)


def _data(workspace: Workspace, path: str) -> bytes:
    return workspace.read(path).data


def _modified(file: Path) -> Stamp | None:
    try:
        return stamp_of(file.stat())
    except OSError:
        return None
