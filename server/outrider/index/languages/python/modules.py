"""Finds Python modules without knowing `sys.path`: any folder that is no package may be on it."""

from __future__ import annotations

import builtins
import sys
from collections import defaultdict
from posixpath import basename, dirname, join

from outrider.index.languages.folders import above, joined, shared_steps
from outrider.index.languages.language import PRELUDE, Module, Modules, Tree
from outrider.index.languages.python.layouts import layouts

_IN_PRELUDE = {"builtins", "typing", "typing_extensions", "collections", "collections.abc"}
_IN_PRELUDE |= {"contextlib", "copy", "re"}
_ENDINGS = ("/__init__.py", "/__init__.pyi", ".py", ".pyi")


class PythonModules(Modules):
    def __init__(self, tree: Tree) -> None:
        super().__init__(tree)
        self._folders: set[str] = set()
        self._tops: defaultdict[str, set[str]] = defaultdict(set)
        """The places that a top-level name could import."""
        files = [path for path in tree.paths if path[-4:].lower().endswith((".py", ".pyi"))]
        self._in_capitals = {
            path[:-3] + ".py": path for path in files if path[-3:] in (".PY", ".Py", ".pY")
        }
        """Files such as `cart.PY`, which Python imports on Windows, by their usual spelling."""
        places = {path.rpartition(".")[0] for path in files}
        self._roots: set[str] = set()
        """The folders that a manifest puts on `sys.path`."""
        self._moved: dict[str, str] = {}
        """Where a manifest says that a package is, by the place that its name would suggest."""
        for home, package, folder in layouts(tree):
            if not package:
                self._roots.add(folder)
            elif any(path.startswith(folder) for path in files):
                self._roots.add(home)
                self._moved[join(home, *package.split("."))] = folder
        places.update(self._moved)
        for place in places:
            while (place := place.rpartition("/")[0]) not in self._folders:
                self._folders.add(place)
        packages = {dirname(place) for place in places if f"/{place}".endswith("/__init__")}
        for place in places | self._folders:
            folder, _, name = place.rpartition("/")
            if place in tree.roots:
                if place in packages:
                    self._tops[tree.roots[place]].add(place)
            elif folder not in packages or folder in tree.roots or folder in self._roots:
                self._tops[name].add(place)
        self._packages = packages

    def find(self, importer: str, name: str) -> Module | None:
        dotted = name.lstrip(".")
        if dots := len(name) - len(dotted):
            folder = importer
            for _ in range(dots):
                folder = dirname(folder)
            return self._at(join(folder, *dotted.split(".")) if dotted else folder)
        top, *rest = dotted.split(".")
        ranked = sorted(
            (rank, place)
            for place in self._tops.get(top, ())
            if (rank := self._rank(place, importer, top)) is not None
        )
        for _, place in ranked:
            if module := self._at(join(place, *rest)):
                return module
        if name in _IN_PRELUDE:
            return Module(PRELUDE, (PRELUDE,))
        sites = (
            self.tree.libraries.sites if self.tree.libraries and not self.is_standard(top) else []
        )
        return next(filter(None, (self._at(join(site, top, *rest)) for site in sites)), None)

    def child(self, module: Module, name: str) -> Module | None:
        return self._at(join(module.place, name))

    def is_standard(self, name: str) -> bool:
        return name.partition(".")[0] in sys.stdlib_module_names

    def is_builtin(self, name: str) -> bool:
        return hasattr(builtins, name)

    def _rank(self, place: str, importer: str, top: str) -> tuple[bool, bool, int] | None:
        """Lower is likelier. None when the importer could not reach this place."""
        root = dirname(place)
        module = self._at(place)
        regular = bool(module and module.paths)
        is_above = importer.startswith(join(root, ""))
        if top in sys.stdlib_module_names and (
            not (is_above and regular) or root in self._packages
        ):
            return None
        is_on_path = root in self._roots or basename(root) in ("src", "lib")
        if not (is_above or is_on_path or place in self._packages):
            return None
        shared = shared_steps(importer, root)
        depth = place.count("/") - (basename(root) == "src")
        return not regular, not is_above, depth - 100 * shared

    def _at(self, place: str) -> Module | None:
        """The module at a place, which is in another folder if a manifest moves its package."""
        for package in (place, *above(place)) if self._moved else ():
            if package in self._moved:
                moved = self._on_disk(joined(self._moved[package], f".{place[len(package) :]}"))
                if moved:
                    return Module(place, moved.paths)
        return self._on_disk(place)

    def _on_disk(self, place: str) -> Module | None:
        for ending in _ENDINGS:
            if (path := place + ending if place else ending.lstrip("/")) in self.tree.paths:
                return Module(place, (path,))
            if path in self._in_capitals:
                return Module(place, (self._in_capitals[path],))
        return Module(place, ()) if place in self._folders else None
