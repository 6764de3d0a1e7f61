"""The name and the namespace of a Razor file's class, which come from the file's path."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from posixpath import basename, dirname, join, splitext

from outrider.index import facts
from outrider.index.facts import Scope
from outrider.index.file_facts import Facts
from outrider.index.languages.csharp import COMPONENT
from outrider.index.languages.csharp.modules import INFERRED, Projects
from outrider.index.languages.embedded import registry
from outrider.index.languages.folders import above

_IMPORTS = {".razor": "_Imports.razor", ".cshtml": "_ViewImports.cshtml"}
_DIRECTIVE = re.compile(r"^\W*?@namespace[ \t]+([\w.]+)", re.MULTILINE)
_ROOT = re.compile(r"<RootNamespace>\s*([\w.]+)\s*<")


class Components(Projects):
    def sharing_usings(self, path: str) -> tuple[str, ...]:
        return (*super().sharing_usings(path), *self._imports(path))

    def unspelled(self, name: str) -> Sequence[str]:
        return self._components.get(name, ())

    def implies(self, namespace: str) -> bool:
        return namespace in self._namespaces

    def place(self, path: str, found: Facts) -> None:
        if splitext(path)[1] not in _IMPORTS:
            return
        for number in found.scopes[0].names.pop(COMPONENT, ()):
            decl, scopes, full_name = found.decls[number], found.scopes, ""
            decl.name, scopes[0].names[registry.COMPONENT] = _class_name(path), [number]
            decl.line, decl.column, decl.first_line, decl.columns = 1, 0, 1, None
            decl.last_line = max(other.last_line for other in found.decls)
            decl.flags |= facts.LISTED | INFERRED
            for word in filter(None, self._namespace(path).split(".")):
                full_name = f"{full_name}.{word}".lstrip(".")
                scopes.append(Scope("module", decl.scope, -1, namespace=full_name))
                decl.scope = len(scopes) - 1
            body = scopes[decl.body]
            scopes[body.parent].parent, scopes[decl.scope].names[decl.name] = decl.scope, [number]
            is_component = path in self.unspelled(decl.name)
            body.namespace = f"{full_name}.{decl.name}".lstrip(".") if is_component else None

    @cached_property
    def _components(self) -> dict[str, list[str]]:
        """The Blazor components of each name."""
        found = defaultdict(list)
        for path in sorted(path for path in self.tree.paths if path.endswith(".razor")):
            found[_class_name(path)].append(path)
        return found

    @cached_property
    def _namespaces(self) -> set[str]:
        """Those that hold a component, or a namespace that does."""
        found = set()
        for paths in self._components.values():
            for namespace in map(self._namespace, paths):
                while namespace:
                    found.add(namespace)
                    namespace = namespace.rpartition(".")[0]
        return found

    def _imports(self, path: str) -> list[str]:
        """The files whose directives hold in a Razor file, nearest first."""
        name = _IMPORTS.get(splitext(path)[1])
        paths = (join(folder, name) for folder in above(path) if name)
        return [other for other in paths if other in self.tree.paths]

    def _namespace(self, path: str) -> str:
        """The nearest `@namespace`, or else the project's, and then the folders below that."""
        project = self.project_of(path)
        top, root = project or "", ""
        for other in (path, *self._imports(path)):
            if directive := _DIRECTIVE.search(self.tree.read(other)):
                top, root = dirname(other), directive[1]
                break
        if not root and project is not None:
            manifest = min(self.manifests[project])
            stated = _ROOT.search(self.tree.read(manifest))
            root = stated[1] if stated else splitext(basename(manifest))[0]
        below = dirname(path).removeprefix(top).split("/")
        return re.sub(r"[^\w.]", "_", ".".join(filter(None, [root, *below])))


def _class_name(path: str) -> str:
    """A view has no class that code can name, so its name ends in `_cshtml`."""
    return re.sub(r"\W", "_", basename(path).removesuffix(".razor"))
