"""The packages of Java, and of any language that shares them. A file's package clause decides."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cache, cached_property
from posixpath import basename, dirname, join

from outrider.index.languages import LANGUAGES
from outrider.index.languages.folders import nearest
from outrider.index.languages.java import OWN_PACKAGE
from outrider.index.languages.language import PRELUDE, Module, Modules, Tree

_PACKAGE = re.compile(
    r"""(?: \s+ | (?://|\#!)[^\n]* | /\*.*?(?:\*/|\Z)
          | @[\w:.]+ (?: \[[^\]]*\] | \s*\((?:[^()]|\([^()]*\))*+\) )?
        )*+ package \s+ ([\w.`$]+)""",
    re.DOTALL | re.VERBOSE,
)
_FACADE = re.compile(r'@file:\s*(?:kotlin\.jvm\.)?JvmName\("(\w+)"')
_FEW_FILES = 500
"""Up to this many, every file's package clause is read."""
_STANDARD = ("java", "javax")
_IMPLICIT = """
    AssertionError ClassLoader Cloneable Deprecated Error Exception FunctionalInterface
    IllegalArgumentException IllegalStateException InterruptedException Math NullPointerException
    Object Override Runtime RuntimeException String StringBuffer StringBuilder SuppressWarnings
    System Thread Throwable UnsupportedOperationException Void
"""


class Packages(Modules):
    """A module's place is its package's name, a space, and the folder that asked for it."""

    def __init__(self, tree: Tree) -> None:
        super().__init__(tree)
        self._implicit = frozenset(_IMPLICIT.split())
        self._package = cache(self._read_package)
        self._facade_name = cache(self._read_facade_name)
        sharing = (one for one in LANGUAGES if one.modules.startswith(f"{__name__}:"))
        self.suffixes = tuple(suffix for language in sharing for suffix in language.suffixes)
        """Of every language that names this class as its `modules`."""

    def find(self, importer: str, name: str) -> Module | None:
        if name.startswith(OWN_PACKAGE) or name in self._folders:
            return Module(f"{name} {dirname(importer)}", ())
        if name[:1].isupper():
            return self._facade(self._package(importer), name)
        return Module(PRELUDE, (PRELUDE,)) if self.is_standard(name) else None

    def child(self, module: Module, name: str) -> Module | None:
        if module.place == PRELUDE:
            return module if name.islower() else None
        package, _, near = module.place.partition(" ")
        if name.islower():
            return self.find(join(near, name), f"{package}.{name}")
        return self._facade(package.removeprefix(OWN_PACKAGE), name)

    def declaring(self, module: Module, name: str) -> Sequence[str]:
        """The nearest Java file of that name, or else the package's files that hold the name."""
        if module.paths:
            return module.paths
        written, _, near = module.place.partition(" ")
        package = written.removeprefix(OWN_PACKAGE)
        own = {near} if written != package else set()
        folders = own | self._folders.get(package, set())
        named = {join(folder, f"{name}.java") for folder in folders} & self.tree.paths
        if found := [path for path in named if self._package(path) == package]:
            return nearest(found, near)
        # Java's other types are seen only beside their file. Kotlin declares anything anywhere.
        beside = own if name[:1].isupper() and name not in self._implicit else set()
        anywhere = folders & self._beyond_java
        return [
            path
            for path in (self.tree.holding(name) if beside or anywhere else ())
            if dirname(path) in (beside if path.endswith(".java") else anywhere)
            if path.endswith(self.suffixes) and self._package(path) == package
        ]

    def is_root(self, path: str, name: str) -> bool:
        if name[:1].isupper() and path.endswith(".java"):
            return self._facade(self._package(path), name) is not None
        return name in _STANDARD or name in self._folders

    def is_standard(self, name: str) -> bool:
        return name.partition(".")[0] in _STANDARD

    def holds_built_ins(self, path: str) -> bool:
        return f"/{dirname(path)}".endswith("/java/lang")

    def is_builtin(self, name: str) -> bool:
        return name in self._implicit

    def _facade(self, package: str, name: str) -> Module | None:
        """What Java sees of the top level of Kotlin's files: `UtilKt`, or their `JvmName`."""
        folders = self._beyond_java & self._folders.get(package, set() if package else {""})
        paths = [
            path
            for folder in sorted(folders)
            for path in self._files[folder]
            if path.endswith(".kt") and self._package(path) == package
            if self._facade_name(path) == name
        ]
        return Module(f"{package}.{name} ", tuple(paths)) if paths else None

    def _read_facade_name(self, path: str) -> str:
        found, stem = _FACADE.search(self.tree.read(path)), basename(path).removesuffix(".kt")
        return found[1] if found else f"{stem[:1].upper()}{stem[1:]}Kt"

    def _read_package(self, path: str) -> str:
        clause = _PACKAGE.match(self.tree.read(path))
        return clause[1].replace("`", "") if clause else ""

    @cached_property
    def _files(self) -> dict[str, list[str]]:
        """The source files in each folder."""
        found = defaultdict(list)
        for path in self.tree.paths:
            if path.endswith(self.suffixes):
                found[dirname(path)].append(path)
        return found

    @cached_property
    def _beyond_java(self) -> set[str]:
        """The folders that hold source in another language."""
        files = self._files.items()
        return {at for at, paths in files if not all(path.endswith(".java") for path in paths)}

    @cached_property
    def _folders(self) -> dict[str, set[str]]:
        """The folders that hold each package's files. A package that only holds others has none.

        In a large tree, one file speaks for a folder that is named after its package.
        """
        found: dict[str, set[str]] = {}
        is_large = sum(map(len, self._files.values())) > _FEW_FILES
        for folder, paths in self._files.items():
            first = min(paths)
            is_usual = is_large and self._package(first).rpartition(".")[2] == basename(folder)
            for package in set(map(self._package, [first] if is_usual else paths)) - {""}:
                found.setdefault(package, set()).add(folder)
                while package := package.rpartition(".")[0]:
                    found.setdefault(package, set())
        return found
