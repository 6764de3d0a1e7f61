"""C#'s projects: which files see each other, and which `using`s they all have."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from functools import cache, cached_property
from posixpath import basename, dirname, join

from outrider.index.facts import METHODS
from outrider.index.languages.csharp import ARITY_SHIFT, GLOBAL_USINGS
from outrider.index.languages.folders import above, joined
from outrider.index.languages.language import Module, Namespaced, Tree

_GLOBAL_USING = re.compile(r"\bglobal\s+using\b")
_ITEM = re.compile(r"""<(\w+)\s[^<>]*?\b(?:Include|Project)\s*=\s*["']([^"']*)""")
_SHARED_SETTINGS = "Directory.Build.props", "Directory.Build.targets"


class Projects(Namespaced):
    """A project is the folder of a `.csproj`. A file that is in none sees all, and all see it."""

    keywords = r"namespace|class|interface|enum|struct|record|union"

    def __init__(self, tree: Tree) -> None:
        super().__init__(tree)
        self._items = cache(self._read_items)
        self._reach = cache(self._find_reach)
        self.project_of = cache(self._find_project)

    def find(self, importer: str, name: str) -> Module | None:
        if name != GLOBAL_USINGS:
            return super().find(importer, name)
        return Module(f"{name} {self.project_of(importer)}", self.sharing_usings(importer))

    def sharing_usings(self, path: str) -> tuple[str, ...]:
        """The files whose `global using`s hold in a file."""
        return tuple(self._global_usings.get(self.project_of(path), ()))

    def declaration(self, name: str, space: int) -> str:
        """Only types are declared in a namespace, and only extensions are called from afar."""
        word = re.escape(name)
        if space & METHODS:
            return rf"{word}\s*(?:<[^()]*>)?\s*\(\s*(?:\[[^\]]*\]\s*|ref |in )*this\b|extension[(<]"
        return rf"(?:{self.keywords})\s+[\w.]*?\b{word}\b|delegate\s[^;{{]*?\b{word}\s*[<(]"

    def takes(self, type_parameters: int, space: int) -> bool:
        return type_parameters == space >> ARITY_SHIFT

    def seen(self, path: str, declaring: Mapping[str, bool]) -> Collection[str]:
        reach = self._reach(self.project_of(path))
        return [other for other in declaring if not reach or self.project_of(other) in reach]

    def sharing(self, path: str, name: str) -> Sequence[str]:
        """The files that may declare a name in a namespace which a `<Using>` item imports."""
        usings = self.usings(path)
        if not usings:
            return ()
        declares = re.compile(self.declaration(name, 0)).search
        within = re.compile(rf"namespace\s+(?:{'|'.join(map(re.escape, usings))})\s*[;{{]").search
        holding = (other for other in self.tree.holding(name) if other.endswith(".cs"))
        return [
            other
            for other in self.seen(path, dict.fromkeys(holding, False))
            if declares(text := self.tree.read(other)) and within(text)
        ]

    def usings(self, path: str) -> list[str]:
        """The namespaces that the project file imports for all its code."""
        return [value for kind, value in self._items(self.project_of(path)) if kind == "Using"]

    def is_standard(self, name: str) -> bool:
        return name.partition(".")[0] == "System"

    @cached_property
    def _projects(self) -> dict[str, list[str]]:
        """The project files in each folder."""
        found = defaultdict(list)
        for path in self.tree.paths:
            if path.endswith(".csproj"):
                found[dirname(path)].append(path)
        return found

    @cached_property
    def _global_usings(self) -> dict[str | None, list[str]]:
        """The files of each project that have some."""
        found = defaultdict(list)
        for path in sorted(self.tree.holding("global")):
            if path.endswith(".cs") and _GLOBAL_USING.search(self.tree.read(path)):
                found[self.project_of(path)].append(path)
        return found

    def _find_project(self, path: str) -> str | None:
        return next((folder for folder in above(path) if folder in self._projects), None)

    def _read_items(self, project: str | None) -> list[tuple[str, str]]:
        """The kind and the value of each item that a project includes."""
        if project is None:
            return []
        own = self._projects[project]
        shared = {join(folder, name) for folder in above(own[0]) for name in _SHARED_SETTINGS}
        texts = map(self.tree.read, [*own, *sorted(shared & self.tree.paths)])
        return [item for text in texts for item in _ITEM.findall(text.replace("\\", "/"))]

    def _find_reach(self, project: str | None) -> set[str | None]:
        """The projects whose code one can use. Empty if that cannot be told."""
        if project is None:
            return set()
        named = defaultdict(list)
        for folder, paths in self._projects.items():
            for path in paths:
                named[basename(path).removesuffix(".csproj")].append(folder)
        reached: list[str | None] = [None, project]
        for one in reached:
            for kind, value in self._items(one):
                found: Sequence[str | None] = ()
                if kind == "Compile":
                    found = [self.project_of(joined(one or "", value))]
                elif kind.endswith("Reference"):
                    found = named.get(basename(value).removesuffix(".csproj"), ())
                is_elsewhere = kind == "Import" and value.endswith((".props", ".targets"))
                if (kind == "ProjectReference" and not found) or is_elsewhere:
                    return set()
                reached += (other for other in found if other not in reached)
        return set(reached)
