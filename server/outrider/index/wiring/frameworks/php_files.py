"""How a PHP file that registers routes runs: its functions, its includes and its loops."""

from __future__ import annotations

import re
from collections.abc import Iterator
from posixpath import normpath

from outrider.index import facts
from outrider.index.wiring.declarations import declarations
from outrider.index.wiring.listing import (
    folders_above,
    lines_of,
    modules,
)
from outrider.index.wiring.patterns import HOLE
from outrider.index.wiring.terms import Term
from outrider.index.wiring.texts import texts_of
from outrider.index.wiring.tracing import entries, items, trace

_INCLUDE = re.compile(r"""^\s*(?:require|include)(?:_once)?\b.*?["']([^"']+)["'][\s)]*;""")


def _functions(file: Term) -> list[Term]:
    every = (file.at(facts.Declared(number)) for number in range(len(file.file.facts.decls)))
    return [one for one in every if one.is_function]


def named_functions(file: Term) -> list[Term]:
    """Those that a provider starts with come first."""
    named = (one for one in _functions(file) if one.name)
    return sorted(named, key=lambda one: one.name not in ("boot", "map"))


def includes(body: Term) -> Iterator[Term]:
    """The paths that a function or file itself gives to `require`, as strings."""

    def find() -> list[tuple[object, str, int]]:
        found = []
        for number, line in enumerate(lines_of(body.reading, body.file.path), 1):
            if (named := _INCLUDE.match(line)) and "vendor/" not in named[1]:
                around = [f for f in _functions(body) if f.decl and f.decl.covers(number, 0)]
                owner = max(
                    around, key=lambda one: one.line, default=body.reading.module(body.file)
                )
                found.append((owner.key, named[1], number))
        return found

    known: list[tuple[object, str, int]] = body.reading.once(("includes", body.file.path), find, [])
    return (body.at(facts.Text(None, (path,), n)) for key, path, n in known if key == body.key)


def files_named(given: Term, root: str) -> list[Term]:
    """The end of a path names the file: its start is `__DIR__`, `base_path()` or the like."""
    parts = [part for one in trace(given) for part in one.arguments[-1:] or [one]]
    parts = [given] if given.name == "sprintf" else parts
    found = []
    for end in (text.rpartition(HOLE)[2].lstrip("/") for text in texts_of(parts)):
        folders = [root] if given.name == "base_path" else []
        paths = (normpath(at + end) for at in (*folders, *folders_above(given.file.path)))
        found += [path for path in paths if path in given.reading.store.paths][:1]
    return modules(given.reading, found)


def iterations(call: Term) -> list[Term]:
    """A call once for each item of the `foreach` whose variables it is given, or else itself."""
    arguments = [one for link in (call, *call.chain) for one in link.arguments]
    parts = [p for one in arguments for p in getattr(one.expr, "parts", [one.expr])]
    names = [call.at(part) for part in parts if isinstance(part, facts.Name)]
    decls = call.file.facts.decls
    for line in {one.line for name in names for one in declarations(name) if one.is_variable}:
        *keys, value = [
            call.at(facts.Declared(n))
            for n, at in enumerate(decls)
            if at.line == line and at.kind == "variable"
        ] or [call]
        match value.decl and value.decl.value:
            case facts.Operation(facts.Operation(whole)):
                looped = call.at(whole)
                pairs = entries(looped) or [(looped, one) for one in items(looped)]
                found = [call.binding(value, one) for _, one in pairs if one.key != looped.key]
                for key in keys[-1:]:
                    found = [
                        one.binding(key, at) for one, (at, _) in zip(found, pairs, strict=False)
                    ]
                return found or [call]
    return [call]
