"""Java's packages: folders whose paths end in the package's name, under any source root."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from posixpath import basename, dirname, join

from outrider.index.languages.folders import nearest
from outrider.index.languages.java import OWN_PACKAGE
from outrider.index.languages.language import PRELUDE, Module, Modules, Tree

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
        self._folders: defaultdict[str, set[str]] = defaultdict(set)
        for folder in {dirname(path) for path in tree.paths if path.endswith(".java")}:
            names = folder.split("/")
            for end in range(1, len(names) + 1):
                for start in range(end):
                    self._folders[".".join(names[start:end])].add("/".join(names[:end]))

    def find(self, importer: str, name: str) -> Module | None:
        if name.startswith(OWN_PACKAGE) or name in self._folders:
            return Module(f"{name} {dirname(importer)}", ())
        return Module(PRELUDE, (PRELUDE,)) if self.is_standard(name) else None

    def child(self, module: Module, name: str) -> Module | None:
        if module.place == PRELUDE:
            return module if name.islower() else None
        package, _, near = module.place.partition(" ")
        return self.find(join(near, name), f"{package}.{name}") if name.islower() else None

    def declaring(self, module: Module, name: str) -> Sequence[str]:
        """Of several copies of a class, the nearest. Only its package sees a file's other types."""
        if module.place == PRELUDE:
            return module.paths
        package, _, near = module.place.partition(" ")
        own = {near} if package.startswith(OWN_PACKAGE) else set()
        folders = own | self._folders.get(package.removeprefix(OWN_PACKAGE), set())
        named = {join(folder, f"{name}.java") for folder in folders} & self.tree.paths
        if named:
            return nearest(named, near)
        if not own or name in self._implicit or not name[:1].isupper():
            return ()
        holding = self.tree.holding(name)
        return [p for p in holding if dirname(p) == near and basename(p).endswith(".java")]

    def is_root(self, path: str, name: str) -> bool:
        return name in _STANDARD or name in self._folders

    def is_standard(self, name: str) -> bool:
        return name.partition(".")[0] in _STANDARD

    def holds_built_ins(self, path: str) -> bool:
        return f"/{dirname(path)}".endswith("/java/lang")

    def is_builtin(self, name: str) -> bool:
        return name in self._implicit
