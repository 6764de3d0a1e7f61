"""C#'s projects: which files see each other, and which `using`s they all have."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from functools import cache, cached_property
from posixpath import basename, dirname, join

from outrider.index.facts import METHODS, OPTIONAL, Decl
from outrider.index.languages.csharp import ARITY_SHIFT, GLOBAL_USINGS
from outrider.index.languages.folders import above, joined
from outrider.index.languages.language import Module, Namespaced, Tree

INFERRED = OPTIONAL
"""Flags a generic class that is named without its type arguments, as a component is."""
_GLOBAL_USING = re.compile(r"\bglobal\s+using\b")
_ITEM = re.compile(r"""<(\w+)\s[^<>]*?\b(?:Include|Project)\s*=\s*["']([^"']*)""")
_HAS_IMPLICIT_USINGS = re.compile(r"<ImplicitUsings>\s*(?:enable|true)")
_IMPLICIT_USINGS = """
    System System.Collections.Generic System.IO System.Linq System.Net.Http System.Net.Http.Json
    System.Threading System.Threading.Tasks Microsoft.AspNetCore.Builder
    Microsoft.AspNetCore.Hosting Microsoft.AspNetCore.Http Microsoft.AspNetCore.Routing
    Microsoft.Extensions.Configuration Microsoft.Extensions.DependencyInjection
    Microsoft.Extensions.Hosting Microsoft.Extensions.Logging
"""
"""Those of the SDKs. Projects put their own extensions in these, so that no `using` is needed."""
_RECEIVER = r"\((?:\s|\[[^\]]*\]|//.*|ref |in |scoped )*+this\s"
_SHARED_SETTINGS = "Directory.Build.props", "Directory.Build.targets"


class Projects(Namespaced):
    """A project is the folder of a `.csproj`. A file that is in none sees all, and all see it."""

    keywords = r"namespace|class|interface|enum|struct|record|union"
    imports_by_use = True

    def __init__(self, tree: Tree) -> None:
        super().__init__(tree)
        self._items = cache(self._read_items)
        self._reach = cache(self._find_reach)
        self._has_usings = cache(lambda path: bool(_GLOBAL_USING.search(tree.read(path))))
        self.project_of = cache(self._find_project)

    def find(self, importer: str, name: str) -> Module | None:
        if name != GLOBAL_USINGS:
            return super().find(importer, name)
        return Module(name, self.sharing_usings(importer))

    def sharing_usings(self, path: str) -> tuple[str, ...]:
        """The files whose `global using`s hold in a file."""
        project, holding = self.project_of(path), self.tree.holding("global")
        own = (other for other in holding if other.endswith(".cs"))
        return tuple(o for o in own if self.project_of(o) == project and self._has_usings(o))

    def declaration(self, name: str, space: int) -> str:
        """Only types are declared in a namespace, and only extensions are called from afar."""
        word = re.escape(name)
        if space & METHODS:
            return rf"{word}\s*(?:<[^;{{]*?>\s*)?{_RECEIVER}|\bextension\s*[(<]"
        return rf"(?:{self.keywords})\s+[\w.]*?\b{word}\b|delegate\s[^;{{]*?\b{word}\s*[<(]"

    def takes(self, decl: Decl, space: int) -> bool:
        return len(decl.type_parameters) == space >> ARITY_SHIFT or bool(decl.flags & INFERRED)

    def seen(self, path: str, declaring: Mapping[str, bool]) -> Collection[str]:
        reach = self._reach(self.project_of(path))
        return [other for other in declaring if not reach or self.project_of(other) in reach]

    def joins(self, path: str, other: str) -> bool:
        projects = self.project_of(path), self.project_of(other)
        return projects[0] == projects[1] or None in projects

    def usings(self, path: str) -> list[str]:
        items = self._items(self.project_of(path))
        return [value for kind, value in items if kind == "Using"]

    def is_standard(self, name: str) -> bool:
        return name.partition(".")[0] == "System"

    @cached_property
    def manifests(self) -> dict[str, list[str]]:
        """The project files in each folder."""
        found = defaultdict(list)
        for path in self.tree.paths:
            if path.endswith(".csproj"):
                found[dirname(path)].append(path)
        return found

    def _find_project(self, path: str) -> str | None:
        return next((folder for folder in above(path) if folder in self.manifests), None)

    def _read_items(self, project: str | None) -> list[tuple[str, str]]:
        """The kind and the value of each item that a project includes."""
        if project is None:
            return []
        own = self.manifests[project]
        shared = {join(folder, name) for folder in above(own[0]) for name in _SHARED_SETTINGS}
        texts = map(self.tree.read, [*own, *sorted(shared & self.tree.paths)])
        text = "".join(texts).replace("\\", "/")
        implicit = _IMPLICIT_USINGS.split() if _HAS_IMPLICIT_USINGS.search(text) else ()
        return _ITEM.findall(text) + [("Using", namespace) for namespace in implicit]

    def _find_reach(self, project: str | None) -> set[str | None]:
        """The projects whose code one can use. Empty if that cannot be told."""
        if project is None:
            return set()
        named = defaultdict(list)
        for folder, paths in self.manifests.items():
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
