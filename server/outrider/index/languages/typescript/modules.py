"""Finds modules as Node and the TypeScript compiler do, preferring source to what is built."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from posixpath import dirname, join

from outrider.index.languages import language_of
from outrider.index.languages.folders import above, joined
from outrider.index.languages.language import Module, Modules, Tree
from outrider.index.languages.manifests import strings, table
from outrider.index.languages.typescript.aliases import mapped
from outrider.index.languages.typescript.configs import Configs, split_package
from outrider.index.search.roles import is_test

_TYPESCRIPT = (".ts", ".tsx", ".mts", ".cts")
_SUFFIXES = (*_TYPESCRIPT, ".js", ".jsx", ".mjs", ".cjs", ".d.ts", ".d.mts", ".d.cts", ".vue")
_COMPONENTS = (".vue", ".svelte", ".astro")
_SUFFIX = re.compile(r"(\.d)?\.[cm]?[jt]sx?$")
_BUILT = re.compile(
    r"^(\./)?(dist|build|lib|out|esm|cjs|es|types)(-\w+)?(/(esm|cjs|es|mjs|commonjs|types|src))*/"
)
_PLATFORMS = ("ios", "android", "native", "web")
_SOURCE_FOLDERS = ("src", "lib", "source")
_GLOBALS = """
    console document navigator location history localStorage sessionStorage process Buffer Math
    JSON Date Error TypeError RangeError URL URLSearchParams Symbol Intl performance crypto fetch
    setTimeout clearTimeout setInterval clearInterval parseInt parseFloat require
"""
_STANDARD = """
    assert async_hooks buffer child_process cluster crypto dgram dns events fs http http2 https
    module net os path perf_hooks process querystring readline stream string_decoder timers tls tty
    url util v8 vm worker_threads zlib
"""


class NodeModules(Modules):
    def __init__(self, tree: Tree) -> None:
        super().__init__(tree)
        self._files = cache(self._find_files)
        self._aliased = cache(lambda target: list(self._alias_places(target)))
        self._globals = set(_GLOBALS.split())

    @cached_property
    def _configs(self) -> Configs:
        return Configs(self.tree, self._relative)

    def find(self, importer: str, name: str) -> Module | None:
        """The empty name is the importer itself."""
        places = self._places(importer, name) if name else [importer]
        paths = next(filter(None, map(self._files, places)), None)
        return Module(paths[0], paths) if paths else None

    def is_outside(self, name: str) -> bool:
        """Not if it looks like an alias, or names one of the workspace's packages."""
        is_alias = name.startswith((".", "/", "@/", "~", "#", "$", "src/"))
        return not is_alias and split_package(name)[0] not in self._configs.packages

    def sharing(self, path: str, name: str) -> Sequence[str]:
        if not self._declarations:
            return ()
        return [other for other in self.tree.holding(name) if other in self._declarations]

    def is_standard(self, name: str) -> bool:
        return name.startswith("node:") or name.partition("/")[0] in _STANDARD.split()

    def is_builtin(self, name: str) -> bool:
        return name in self._globals

    def _relative(self, importer: str, name: str) -> str | None:
        found = self.find(importer, name) if name.startswith(".") else None
        return found.place if found else None

    def _places(self, importer: str, name: str) -> Iterator[str]:
        """The paths that an import may name, best first. They may lack a suffix."""
        if name.startswith("."):
            place = joined(dirname(importer), name)
            if not name.endswith(("/", ".")):
                yield place
            yield from self._entry_points(place, ".")
            yield from self._configs.merged(place)
            yield from self._built_from(place)
            return
        for target in self._configs.scoped(importer, name):
            yield from self._aliased(target)
        folders = above(importer)
        for folder in folders:
            for target in self._configs.rewritten(folder, name):
                yield from self._aliased(target)
        yield from self._in_packages(name)
        for folder in folders:  # these often put a mock in a package's place
            for target in self._configs.rewritten_for_tests(folder, name):
                if is_test(importer) or not (is_test(target[1:]) or "mock" in target.lower()):
                    yield from self._aliased(target)
        if libraries := self.tree.libraries:
            package, inner = split_package(name)
            for installed in (package, "@types/" + package.removeprefix("@").replace("/", "__")):
                for folder in folders:
                    if real := libraries.real(join(folder, "node_modules", installed)):
                        yield from self._entry_points(real, inner)

    def _alias_places(self, target: str) -> Iterator[str]:
        """The paths that an alias's target may name."""
        if not target.startswith("/"):
            yield from self._in_packages(target)
            return
        place = joined(target.lstrip("/"))
        yield place
        yield from self._entry_points(place, ".")
        yield from self._built_from(place)

    def _built_from(self, place: str) -> Iterator[str]:
        """The sources of a file or folder that is missing because a build would write it."""
        home = next((at for at in above(place) if self._configs.manifest(at)), "")
        inner = place.removeprefix(join(home, ""))
        yield from self._unbuilt(home, inner)
        yield from self._unbuilt(home, join(inner, "index"))

    def _in_packages(self, name: str) -> Iterator[str]:
        package, inner = split_package(name)
        for folder in self._configs.packages.get(package, ()):
            yield from self._entry_points(folder, inner)

    def _entry_points(self, folder: str, inner: str) -> Iterator[str]:
        """The paths that a package, or a plain folder, may offer as `.` or as `./name`."""
        manifest = self._configs.manifest(folder)
        exports = manifest.get("exports")
        if not any(key.startswith(".") for key in table(exports)):
            exports = {".": exports}
        targets = mapped(exports, inner)
        if inner == ".":
            targets += strings([manifest.get(key) for key in ("source", "module", "main", "types")])
        for target in targets:
            yield from self._unbuilt(folder, target)
        rest = "index" if inner == "." else inner
        for source in (".", *_SOURCE_FOLDERS) if manifest else (".",):
            yield joined(folder, source, rest)
        if inner != ".":
            yield from self._built_from(joined(folder, inner))

    def _unbuilt(self, folder: str, target: str) -> Iterator[str]:
        """The sources that a path in a package may be built from, and the path itself."""
        yield from self._configs.sources(folder, joined(folder, target))
        usual, *others = (_BUILT.sub(f"{source}/", target) for source in _SOURCE_FOLDERS)
        yield from (joined(folder, path) for path in dict.fromkeys((usual, target, *others)))

    def _find_files(self, place: str) -> tuple[str, ...]:
        """The file at a path, or else React Native's file for each platform."""
        if path := self._file(place):
            return (path,)
        stems = (stem for stem in (place, join(place, "index")) if stem in self._by_platform)
        return next((tuple(self._by_platform[stem]) for stem in stems), ())

    def _file(self, place: str) -> str | None:
        """The file at a path whose suffix may be left out. TypeScript lets `x.js` mean `x.ts`."""
        stem = _SUFFIX.sub("", place)
        guesses = (start + suffix for start in (stem, join(place, "index")) for suffix in _SUFFIXES)
        compiled = any(stem + suffix in self.tree.paths for suffix in _TYPESCRIPT)
        exact = [place] if place.endswith(_COMPONENTS) or (stem != place and not compiled) else []
        found = (path for path in (*exact, *guesses) if path in self.tree.paths)
        return next(filter(language_of, found), None)

    @cached_property
    def _by_platform(self) -> dict[str, list[str]]:
        """Files such as `Button.ios.tsx`, by the path that they share."""
        endings = tuple(f".{platform}{suffix}" for platform in _PLATFORMS for suffix in _SUFFIXES)
        found: dict[str, list[str]] = {}
        for path in sorted(path for path in self.tree.paths if path.endswith(endings)):
            found.setdefault(_SUFFIX.sub("", path).rpartition(".")[0], []).append(path)
        return found

    @cached_property
    def _declarations(self) -> set[str]:
        return {path for path in self.tree.paths if path.endswith(".d.ts")}
