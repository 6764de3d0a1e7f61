"""Which file an `#include` names, and which declarations a file sees through its includes."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Collection, Mapping
from functools import cached_property, lru_cache
from posixpath import basename, dirname

from outrider.index.facts import TYPES
from outrider.index.languages.c import ARGUMENT_LIST, GLOBAL, STANDARD
from outrider.index.languages.folders import joined, shared_steps
from outrider.index.languages.language import PRELUDE, Module, Modules, Tree

_INCLUDE = re.compile(r'#[ \t]*(?:include|import)[ \t]*("[^"\n]+"|<[^>\n]+>)')
_SOURCES = (".c", ".cc", ".cpp", ".cxx", ".C")
_MAX_HEADERS = 120
"""The includes of no more headers than this are followed from one file, nearest first."""
_MAX_VARIANTS = 3
"""An include that fits more files than this, as one for each processor does, is not followed."""
_SYSTEM = re.compile(
    r"<(?:\w+|(?:sys/\w+|std\w+|assert|ctype|errno|fcntl|limits|math|signal|string|time|unistd)\.h)>"
)


class Includes(Modules):
    """No build is read, so an include means the nearest file whose path ends with its name."""

    has_headers = True
    namespace_words = ("namespace",)

    def __init__(self, tree: Tree) -> None:
        super().__init__(tree)
        self._included = lru_cache(maxsize=20_000)(self._read_includes)
        self._located = lru_cache(maxsize=50_000)(self._locate)
        self._walk = lru_cache(maxsize=256)(lambda path: ({path}, [path]))
        """The files that one is known to include so far, and those of them not yet read."""

    def find(self, importer: str, name: str) -> Module | None:
        if name == STANDARD:
            return Module(PRELUDE, (PRELUDE,))
        if name[:1] not in ('"', "<"):
            return Module(GLOBAL + name, (), name.removeprefix(GLOBAL))
        paths = self._located(dirname(importer), name)
        return Module(paths[0], paths) if paths else None

    def is_standard(self, name: str) -> bool:
        return bool(_SYSTEM.fullmatch(name))

    def is_builtin(self, name: str) -> bool:
        return name == ARGUMENT_LIST

    def is_header(self, path: str) -> bool:
        return not path.endswith(_SOURCES)

    def declaration(self, name: str, space: int) -> str:
        word = re.escape(name)
        keywords = ("define", "using", "concept", "namespace")
        before = "|".join(f"(?<={keyword} {word})" for keyword in keywords)
        if space != TYPES:  # anything but prose
            after = r"\s*+(?:[(;=,\[{}:<#]|/[/*]|\)\s*[(;\[]|__|[A-Z_]{4}|final\b)"
            return rf"{word}(?<!\w{word})\b(?:{before}|{after})"
        after = r"\s*+(?:final\b|__|/[/*]|\{|:(?!:)|::[\w:]+\s*\{)"
        renamed = rf"(?:typedef[^;{{]*|\}}[^;{{}}\n]*)\b{word}\b"
        return rf"{word}(?<!\w{word})\b(?:{before}|{after})|{renamed}"

    def seen(self, path: str, declaring: Mapping[str, bool]) -> Collection[str]:
        """Those that it includes. Failing those, the nearest that it may link to or include."""
        if path in declaring and (declaring[path] or len(declaring) == 1):
            return [path]
        if len(declaring) == 1 and not any(declaring.values()):
            return list(declaring)
        included, left = self._follow(path, set(filter(self.is_header, declaring)))
        if reached := [other for other in declaring if other in included]:
            return reached
        in_header = self.is_header(path)
        likely = [
            other
            for other, is_private in declaring.items()
            if not is_private or ((left or in_header) and self.is_header(other))
        ]
        if in_header and not likely:
            return [other for other in declaring if path in self._included(other)]
        own = [other for other in likely if _stem(other) == _stem(path)]
        return own or _nearest({other: _home(other) for other in likely}, dirname(path))

    def included(self, path: str) -> Collection[str]:
        return list(filter(self.is_header, self._follow(path, {""})[0]))  # no file has that path

    def _follow(self, path: str, wanted: set[str]) -> tuple[set[str], list[str]]:
        """Reads on through a file's includes until all the wanted headers are met."""
        included, left = self._walk(path)
        wanted = wanted - included
        while left and len(included) - len(left) < _MAX_HEADERS and (wanted or left == [path]):
            new = [header for header in self._included(left.pop(0)) if header not in included]
            included.update(new)
            wanted.difference_update(new)
            left += new
        return included, left

    def may_include(self, path: str, header: str) -> bool:
        """False only if all of a source file's includes are known, and none leads to a header."""
        if not self.is_header(header):
            return header == path or header in self._included(path)
        return bool(self.seen(path, {header: True}))

    def _read_includes(self, path: str) -> list[str]:
        folder = dirname(path)
        found = (self._located(folder, name) for name in _INCLUDE.findall(self.tree.read(path)))
        return [*{header: 0 for paths in found if len(paths) <= _MAX_VARIANTS for header in paths}]

    def _locate(self, folder: str, written: str) -> tuple[str, ...]:
        name = written[1:-1].replace("\\", "/")
        if written[0] == '"' and (beside := joined(folder, name)) in self.tree.paths:
            return (beside,)
        ending = "/" + joined(name).replace("../", "")
        roots = {
            path: _home(f"/{path}".removesuffix(ending)[1:] + "/")
            for path in self._named.get(basename(name), ())
            if f"/{path}".endswith(ending)
        }
        if self.is_standard(written):  # only a tree that stands in for the system has its own
            roots = {p: root for p, root in roots.items() if p == joined(root, "include", name)}
        return tuple(sorted(_nearest(roots, folder)))

    @cached_property
    def _named(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for path in self.tree.paths:
            found[path.rpartition("/")[2]].append(path)
        return found


def _stem(path: str) -> str:
    return path.rpartition(".")[0]


def _home(path: str) -> str:
    """The folder whose code a file is meant for: its own, or the one above its `include`."""
    before, include, _ = f"/{path}".partition("/include/")
    return before[1:] if include else path.rpartition("/")[0]


def _nearest(homes: dict[str, str], folder: str) -> list[str]:
    """The files whose homes are least out of a folder's way, and then closest to it."""

    def distance(home: str) -> tuple[int, int]:
        shared = shared_steps(home, folder) if home else 0
        return -shared, (home.count("/") + 1 if home else 0) - shared

    distances = {path: distance(home) for path, home in homes.items()}
    above = {path: steps for path, steps in distances.items() if not steps[1]} or distances
    best = min(above.values(), default=None)
    return [path for path, steps in above.items() if steps == best]
