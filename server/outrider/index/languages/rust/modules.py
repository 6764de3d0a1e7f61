"""Rust's modules as files, and the crates of a Cargo workspace."""

from __future__ import annotations

import tomllib
from bisect import bisect_right
from collections.abc import Sequence
from functools import cached_property
from posixpath import basename, dirname, join
from typing import NamedTuple

from outrider.index.languages.folders import above, joined, nearest
from outrider.index.languages.language import PRELUDE, Module, Modules, Tree
from outrider.index.languages.manifests import parsed, strings, table, tables
from outrider.index.languages.rust import BY_PATH, CHILD

_STANDARD = ("std", "core", "alloc")
_FIRST_EDITION = "2015"
_ROOTS = ("lib.rs", "main.rs")
_TARGET_FOLDERS = ("src/bin", "tests", "examples", "benches")
_BUILT_IN = """
    bool char f32 f64 i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize drop
    Copy Drop Eq Extend From FromIterator Ord PartialEq PartialOrd Send Sized Sync ToString TryFrom
    Unpin assert assert_eq assert_ne cfg concat dbg debug_assert debug_assert_eq env eprint eprintln
    format format_args include_str matches panic print println stringify todo unimplemented
    unreachable vec write writeln
"""


class _Package(NamedTuple):
    name: str
    library: str
    roots: frozenset[str]
    edition: object
    dependencies: dict[str, str]
    """The name of each one's package, by the name that code uses. Empty if it is inherited."""
    offered: dict[str, str] | None
    """The same, for a workspace's members to inherit. None if it is not a workspace's root."""


class Crates(Modules):
    """A module's place is its file."""

    def __init__(self, tree: Tree) -> None:
        super().__init__(tree)
        self._built_in = frozenset(_BUILT_IN.split())
        self._homes: dict[str, str] = {}

    def find(self, importer: str, name: str) -> Module | None:
        if name.startswith(CHILD):
            return self.child(Module(importer, ()), name.removeprefix(CHILD))
        if name.startswith(BY_PATH):
            return self._first(joined(dirname(importer), name.removeprefix(BY_PATH)))
        if name == "crate":
            return self._first(self._root(importer))
        if set(name.split("::")) <= {"self", "super"}:
            for _ in range(name.count("super")):
                importer = self._parent(importer)
            return self._first(importer)
        found = self._library(importer, name)
        if found is None and name in _STANDARD:
            return Module(PRELUDE, (PRELUDE,))
        return found or self._from_root(importer, name)

    def holds_built_ins(self, path: str) -> bool:
        return any(f"/{crate}/src/" in f"/{path}" for crate in _STANDARD) and any(
            known.endswith("core/src/primitive_docs.rs") for known in self.tree.paths
        )

    def child(self, module: Module, name: str) -> Module | None:
        """The prelude is flat: each module of the standard library is all of it."""
        if module.place == PRELUDE:
            return module if name.islower() and name not in self._built_in else None
        path = module.place
        beside = basename(path) == "mod.rs" or self._is_root(path)
        stem = join(dirname(path) if beside else path.removesuffix(".rs"), name)
        return self._first(f"{stem}.rs", f"{stem}/mod.rs")

    def is_root(self, path: str, name: str) -> bool:
        package = self._packages.get(self._home(path))
        listed = package is not None and name in package.dependencies
        return listed or self.find(path, name) is not None

    def sharing(self, path: str, name: str) -> Sequence[str]:
        """Macros, which need no import: those of the file's own package, or else any."""
        found, home = self._holding(name, "macro_rules"), self._home(path)
        return [other for other in found if self._home(other) == home] or found

    def extending(self, path: str, name: str) -> Sequence[str]:
        return self._holding(name, "impl") if name else ()

    def adding(self, name: str) -> Sequence[str]:
        return self._holding(name, "trait")

    def is_outside(self, name: str) -> bool:
        return name.isidentifier() and name not in ("crate", "self", "super")

    def is_builtin(self, name: str) -> bool:
        return name in self._built_in

    def _holding(self, name: str, keyword: str) -> list[str]:
        few, many = sorted((self.tree.holding(name), self.tree.holding(keyword)), key=len)
        return [p for p in few if p.endswith(".rs") and many[bisect_right(many, p) - 1] == p]

    def _first(self, *paths: str) -> Module | None:
        return next((Module(path, (path,)) for path in paths if path in self.tree.paths), None)

    def _library(self, importer: str, name: str) -> Module | None:
        own = self._packages.get(self._home(importer))
        listed = own.dependencies.get(name, name) if own else name
        wanted = listed or self._inherited(importer, name)
        return self._first(*nearest(self._libraries.get(wanted, ()), importer))

    def _inherited(self, importer: str, name: str) -> str:
        """The package that the nearest workspace means by a name."""
        for folder in above(importer):
            if (package := self._packages.get(folder)) and package.offered is not None:
                return package.offered.get(name) or name
        return name

    def _from_root(self, importer: str, name: str) -> Module | None:
        """Before the 2018 edition, the path of an import starts at the crate's root."""
        own = self._packages.get(self._home(importer))
        if own is None or own.edition != _FIRST_EDITION or name in own.dependencies:
            return None
        root = self._first(self._root(importer))
        return self.child(root, name) if root else None

    def _is_root(self, path: str) -> bool:
        home = self._home(path)
        return (
            basename(path) in _ROOTS
            or path == join(home, "build.rs")
            or any(dirname(path) == join(home, folder) for folder in _TARGET_FOLDERS)
            or (home in self._packages and path in self._packages[home].roots)
        )

    def _root(self, path: str) -> str:
        while path and not self._is_root(path):
            path = self._parent(path)
        return path

    def _parent(self, path: str) -> str:
        """Empty if there is none. A folder with no file of its own is skipped."""
        package = self._packages.get(self._home(path))
        inner = dirname(path) if basename(path) == "mod.rs" else path.removesuffix(".rs")
        while inner and not self._is_root(path):
            folder, name = dirname(inner), basename(inner)
            options = [f"{folder}.rs", *(join(folder, file) for file in ("mod.rs", *_ROOTS))]
            options += sorted(r for r in package.roots if dirname(r) == folder) if package else []
            found = [option for option in options if option in self.tree.paths]
            if len(set(found)) > 1:
                found = [option for option in found if option in self.tree.holding(name)] or found
            if found:
                return found[0]
            inner = folder
        return ""

    def _home(self, path: str) -> str:
        """The folder of the nearest manifest."""
        if path not in self._homes:
            self._homes[path] = next((at for at in above(path) if at in self._packages), "")
        return self._homes[path]

    @cached_property
    def _libraries(self) -> dict[str, list[str]]:
        """The root files of the libraries of each name."""
        found: dict[str, list[str]] = {}
        for package in self._packages.values():
            found.setdefault(package.name, []).append(package.library)
        return found

    @cached_property
    def _packages(self) -> dict[str, _Package]:
        manifests = sorted(path for path in self.tree.paths if basename(path) == "Cargo.toml")
        return {dirname(path): _package(dirname(path), self.tree.read(path)) for path in manifests}


def _package(folder: str, text: str) -> _Package:
    manifest = parsed(tomllib.loads, text)
    name = table(manifest, "lib").get("name") or table(manifest, "package").get("name", "")
    library = joined(folder, str(table(manifest, "lib").get("path", "src/lib.rs")))
    roots = {
        joined(folder, path)
        for kind in ("bin", "test", "example", "bench")
        for target in tables(manifest, kind)
        for path in strings(target, "path")
    }
    dependencies = {
        key: package
        for parent in (manifest, *table(manifest, "target").values())
        for kind in ("dependencies", "dev-dependencies", "build-dependencies")
        for key, package in _dependencies(parent, kind).items()
    }
    workspace = manifest.get("workspace")
    offered = None if workspace is None else _dependencies(workspace, "dependencies")
    edition = table(manifest, "package").get("edition", _FIRST_EDITION)
    targets = frozenset({library, *roots})
    return _Package(_identifier(name), library, targets, edition, dependencies, offered)


def _dependencies(parent: object, kind: str) -> dict[str, str]:
    listed = table(parent, kind)
    return {
        _identifier(key): "" if entry.get("workspace") else _identifier(entry.get("package", key))
        for key in listed
        for entry in [table(listed, key)]
    }


def _identifier(name: object) -> str:
    return str(name).replace("-", "_")
