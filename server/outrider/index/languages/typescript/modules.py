"""Finds modules as Node and the TypeScript compiler do, preferring source to what is built."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from posixpath import basename, dirname, join
from typing import Any

import json5

from outrider.index.languages.folders import above, joined
from outrider.index.languages.language import Module, Modules, Tree

_SUFFIXES = (".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs", ".d.ts")
_SUFFIX = re.compile(r"(\.d)?\.[cm]?[jt]sx?$")
_BUILT = re.compile(r"^(\./)?(dist|build|lib|out|esm|cjs|es|types)(/(esm|cjs|es|types|src))*/")
_CONFIG = re.compile(r"[jt]sconfig(\.[\w.-]+)?\.json")
_GLOBALS = """
    console document navigator location history localStorage sessionStorage process Buffer Math
    JSON Date Error TypeError RangeError URL URLSearchParams Symbol Intl performance crypto fetch
    setTimeout clearTimeout setInterval clearInterval parseInt parseFloat require
"""
_STANDARD = """
    assert buffer child_process crypto dns events fs http https net os path process querystring
    readline stream timers tls url util vm worker_threads zlib
"""
_MAX_NESTING = 8

Json = dict[str, Any]
"""From a stranger's manifest, so any value may be of any type."""


class NodeModules(Modules):
    def __init__(self, tree: Tree) -> None:
        super().__init__(tree)
        self._manifests: dict[str, Json] = {}
        self._globals = set(_GLOBALS.split())

    def find(self, importer: str, name: str) -> Module | None:
        """The empty name is the importer itself."""
        places = self._places(importer, name) if name else [importer]
        path = next(filter(None, map(self._file, places)), None)
        return Module(path, (path,)) if path else None

    def is_outside(self, name: str) -> bool:
        """Others are aliases that only a bundler's config explains."""
        return not name.startswith((".", "/", "@/", "~", "#", "$", "src/"))

    def sharing(self, path: str, name: str) -> Sequence[str]:
        if not self._declarations:
            return ()
        return [other for other in self.tree.holding(name) if other in self._declarations]

    def is_standard(self, name: str) -> bool:
        return name.startswith("node:") or name.partition("/")[0] in _STANDARD.split()

    def is_builtin(self, name: str) -> bool:
        return name in self._globals

    def _places(self, importer: str, name: str) -> Iterator[str]:
        if name.startswith("."):
            place = joined(dirname(importer), name)
            if not name.endswith(("/", ".")):
                yield place
            yield from self._entry_points(place, ".")
            return
        folders = above(importer)
        for folder in folders:
            for config in self._configs.get(folder, ()):
                yield from self._configured(config, name)
            for target in _mapped(self._json(join(folder, "package.json")).get("imports"), name):
                yield from _unbuilt(folder, target)
        cut = 2 if name.startswith("@") else 1
        package, inner = "/".join(name.split("/")[:cut]), "/".join([".", *name.split("/")[cut:]])
        for folder in self._packages.get(package, ()):
            yield from self._entry_points(folder, inner)
        if libraries := self.tree.libraries:
            for installed in (package, "@types/" + package.removeprefix("@").replace("/", "__")):
                for folder in folders:
                    if real := libraries.real(join(folder, "node_modules", installed)):
                        yield from self._entry_points(real, inner)

    def _entry_points(self, folder: str, inner: str) -> Iterator[str]:
        manifest = self._json(join(folder, "package.json"))
        exports = manifest.get("exports")
        if not (isinstance(exports, dict) and any(key.startswith(".") for key in exports)):
            exports = {".": exports}
        targets = _mapped(exports, inner)
        if inner == ".":
            targets += _strings(
                [manifest.get(key) for key in ("source", "module", "main", "types")]
            )
        for target in targets:
            yield from _unbuilt(folder, target)
        for start in (folder, join(folder, "src")) if manifest else (folder,):
            yield joined(start, "index" if inner == "." else inner)

    def _configured(self, config: str, name: str) -> Iterator[str]:
        origin, base = self._option(config, "baseUrl")
        root = joined(origin, base) if isinstance(base, str) else None
        origin, paths = self._option(config, "paths")
        for target in _mapped(paths, name):
            yield joined(origin if root is None else root, target)
        if root is not None:
            yield joined(root, name)

    def _option(self, config: str, name: str) -> tuple[str, object]:
        """A compiler option, with the folder of the config that sets it."""
        pending = [config]
        for _ in range(_MAX_NESTING):
            if not pending:
                break
            path = pending.pop()
            options = self._json(path).get("compilerOptions")
            if isinstance(options, dict) and name in options:
                return dirname(path), options[name]
            for parent in _strings(self._json(path).get("extends")):
                pending.append(joined(dirname(path), parent.removesuffix(".json") + ".json"))
        return "", None

    def _file(self, place: str) -> str | None:
        """TypeScript lets `x.js` mean `x.ts`."""
        stem = _SUFFIX.sub("", place)
        guesses = (start + suffix for start in (stem, join(place, "index")) for suffix in _SUFFIXES)
        compiled = any(stem + suffix in self.tree.paths for suffix in _SUFFIXES[:4])
        exact = [place] if stem != place and not compiled else []
        return next((path for path in (*exact, *guesses) if path in self.tree.paths), None)

    def _json(self, path: str) -> Json:
        if path not in self._manifests:
            text = self.tree.read(path) if path in self.tree.paths else ""
            # The compiler's configs may have comments. npm takes only JSON, which is far quicker.
            parse = json.loads if basename(path) == "package.json" else json5.loads
            try:
                parsed = parse(text)
            except (ValueError, RecursionError):
                parsed = None
            self._manifests[path] = parsed if isinstance(parsed, dict) else {}
        return self._manifests[path]

    @cached_property
    def _configs(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for path in sorted(self.tree.paths, key=lambda path: (len(path), path)):
            if _CONFIG.fullmatch(basename(path)):
                found.setdefault(dirname(path), []).append(path)
        return found

    @cached_property
    def _packages(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        manifests = (path for path in self.tree.paths if basename(path) == "package.json")
        for path in sorted(manifests, key=lambda path: (path.count("/"), path)):
            if isinstance(name := self._json(path).get("name"), str):
                found.setdefault(name, []).append(dirname(path))
        return found

    @cached_property
    def _declarations(self) -> set[str]:
        return {path for path in self.tree.paths if path.endswith(".d.ts")}


def _unbuilt(folder: str, target: str) -> list[str]:
    return [joined(folder, _BUILT.sub("src/", target)), joined(folder, target)]


def _mapped(patterns: object, name: str) -> list[str]:
    """The targets of the patterns, each with at most one `*`, that match. The longest first."""
    if not isinstance(patterns, dict):
        return []
    found = _strings(patterns.get(name))
    for pattern in sorted(patterns, key=lambda pattern: -pattern.find("*")):
        start, star, end = pattern.partition("*")
        if star and name.startswith(start) and name[len(start) :].endswith(end):
            matched = name[len(start) : len(name) - len(end)]
            found += [target.replace("*", matched) for target in _strings(patterns[pattern])]
    return found


def _strings(value: object, depth: int = 0) -> list[str]:
    """The targets in a list, or under any conditions."""
    inner = list(value.values()) if isinstance(value, dict) else value
    if isinstance(inner, list) and depth < _MAX_NESTING:
        return [text for item in inner for text in _strings(item, depth + 1)]
    return [value] if isinstance(value, str) else []
