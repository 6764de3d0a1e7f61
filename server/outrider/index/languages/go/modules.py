"""Go's packages: the files of one folder that have the same package clause."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from posixpath import basename, dirname, join

from outrider.index.languages.folders import above, joined
from outrider.index.languages.language import PRELUDE, Module, Modules, Tree

_COMMENT = re.compile(r"//[^\n]*|/\*.*?(?:\*/|\Z)", re.DOTALL)
_PACKAGE = re.compile(rf"(?:\s|{_COMMENT.pattern})*+package\s+(\w+)", re.DOTALL)
_IGNORED = re.compile(r"^//(?:go:build| \+build) ignore\s*$", re.MULTILINE)
# No go.mod parser on PyPI has wheels, short of a pack of hundreds of grammars.
_MODULE = re.compile(r'^[ \t]*module[\s("]+([^\s"]+)', re.MULTILINE)
_REPLACE = re.compile(r'^[ \t]*(?:replace\s+)?"?([^\s"(]+)[^\n=]*=>\s*"?(\.[^\s"]*)', re.MULTILINE)
_BUILTINS = re.compile(
    r"u?int(8|16|32|64|ptr)?|float(32|64)|complex(64|128)|bool|byte|rune|string|error"
    r"|len|make|append|panic"
)
"""Without those that packages often declare for themselves, such as `min`."""
_STANDARD = """
    archive bufio bytes cmp compress container context crypto database debug embed encoding errors
    expvar flag fmt go hash html image index io iter log maps math mime net os path plugin reflect
    regexp runtime slices sort strconv strings structs sync syscall testing text time unicode
    unique unsafe weak
"""


class GoModules(Modules):
    """A module's place is its folder."""

    def __init__(self, tree: Tree) -> None:
        super().__init__(tree)
        self._folders: defaultdict[str, list[str]] = defaultdict(list)
        self._roots: defaultdict[str, list[str]] = defaultdict(list)
        """The folders of the modules that have a name."""
        self._packages: dict[str, str] = {}
        for path in sorted(tree.paths):
            if path.endswith(".go"):
                self._folders[dirname(path)].append(path)
            elif basename(path) == "go.mod" and (named := _MODULE.search(self._manifest(path))):
                self._roots[named[1]].append(dirname(path))

    def find(self, importer: str, name: str) -> Module | None:
        if name in (PRELUDE, "iter"):
            return Module(PRELUDE, (PRELUDE,))
        if name.startswith("\n"):
            return Module(importer + name, tuple(self._siblings(importer)))
        for folder in self._candidates(importer, name):
            # A package's external tests also see what its internal ones declare.
            with_tests = folder == dirname(importer)
            paths = tuple(
                path
                for path in self._folders.get(folder, ())
                if with_tests or not path.endswith("_test.go")
                if self._package(path) not in ("", "main")
                if not self._package(path).endswith("_test")
            )
            if paths:
                return Module(folder, paths)
        return None

    def child(self, module: Module, name: str) -> Module | None:
        importer, *imports = module.place.split("\n")
        found = filter(None, (self.find(importer, path) for path in imports))
        return next((one for one in found if self._package(one.paths[0]) == name), None)

    def sharing(self, path: str, name: str) -> Sequence[str]:
        holding = set(self.tree.holding(name))
        return [other for other in self._siblings(path) if other in holding]

    def extending(self, path: str, name: str) -> Sequence[str]:
        if not name:
            return ()
        return self._siblings(path) if self._package(path) else (path,)

    def is_standard(self, name: str) -> bool:
        return name.partition("/")[0] in _STANDARD.split()

    def is_builtin(self, name: str) -> bool:
        return bool(_BUILTINS.fullmatch(name))

    def _siblings(self, path: str) -> list[str]:
        package = self._package(path)
        others = self._folders.get(dirname(path), ()) if package else ()
        return [other for other in others if self._package(other) == package]

    def _package(self, path: str) -> str:
        """A file's package clause. Empty if builds leave the file out, so that it stands alone."""
        if path not in self._packages:
            is_built = path != PRELUDE and not basename(path).startswith(("_", "."))
            clause = _PACKAGE.match(self.tree.read(path)) if is_built else None
            self._packages[path] = clause[1] if clause and not _IGNORED.search(clause[0]) else ""
        return self._packages[path]

    def _candidates(self, importer: str, name: str) -> Iterator[str]:
        """The folders that an import may name, best first."""
        folders = above(importer)
        if name.startswith("."):
            yield joined(folders[0], name)
            return
        replaced: dict[str, str] = {}
        for manifest in ("go.work", "go.mod"):
            paths = (join(folder, manifest) for folder in folders)
            if path := next((path for path in paths if path in self.tree.paths), None):
                for module, target in _REPLACE.findall(self._manifest(path)):
                    replaced.setdefault(module, joined(dirname(path), target))
        steps = name.split("/")
        for end in range(len(steps), 0, -1):
            module = "/".join(steps[:end])
            roots = [replaced[module]] if module in replaced else self._roots.get(module, [])
            for root in sorted(roots, key=lambda root: _distance(folders, root)):
                yield joined(root, *steps[end:])
        for root in self._roots.get("std", []):  # its packages are imported with no prefix
            yield join(root, name)
        for folder in folders:
            yield join(folder, "vendor", name)
            if basename(folder) == "src" or folder == "":  # GOPATH, and Go's own source
                yield join(folder or "src", name)

    def _manifest(self, path: str) -> str:
        return _COMMENT.sub("", self.tree.read(path))


def any_of(imports: Iterable[str]) -> str:
    """Names a module of the importer's own package, whose children are these imports."""
    return "".join(f"\n{path}" for path in imports)


def _distance(folders: list[str], root: str) -> int:
    """How far up from the importer a folder branches off. Its own module is the nearest."""
    holding = (n for n, folder in enumerate(folders) if join(root, "").startswith(join(folder, "")))
    return next(holding, len(folders)) * 2 + (root not in folders)
