"""Declarations as symbols: outlines, look-up by name, and what lies at a place."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import cached_property, lru_cache
from itertools import chain
from posixpath import splitext
from typing import cast

from outrider.index import facts
from outrider.index.model import Kind, Span, Symbol
from outrider.index.resolve.values import FUNCTION_KINDS, VARIABLE_KINDS, Borrowed, Entity
from outrider.index.search.roles import FOLDER_FILES, is_generated, is_test
from outrider.index.storage.store import File, Store

_KINDS = {"parameter": "variable", "alias": "variable", "object": "variable"}
_KINDS |= {"type parameter": "type", "extension": "class"}


def symbol_of(entity: Entity) -> Symbol:
    decl, names, owner = entity.decl, [entity.decl.name], entity.owner
    while owner:
        if owner.decl.name:
            names.append(owner.decl.name)
        owner = owner.owner
    span = span_of(entity)
    kind = cast(Kind, _KINDS.get(decl.kind, decl.kind))
    qualified, is_inline_test = ".".join(reversed(names)), bool(decl.flags & facts.TEST)
    return Symbol(decl.name, qualified, kind, span, decl.first_line, decl.last_line, is_inline_test)


def span_of(entity: Entity) -> Span:
    decl = entity.file.facts.decls[entity.number]  # of a `Borrowed` method, its class
    return Span(entity.file.path, decl.line, decl.column, decl.column + len(decl.name.encode()))


def entity_of(store: Store, symbol: Symbol) -> Entity | None:
    """Finds a symbol again, even after edits have moved it."""
    file = store.file(symbol.path)
    if file is None:
        return None
    if symbol.kind == "variable":
        file.facts.extract_naming(symbol.name)
    file.facts.declare(symbol.name)
    named = [
        Entity(file, number)
        for number, decl in enumerate(file.facts.decls)
        if decl.name == symbol.name and decl.kind not in ("alias", "extension", "object")
    ]
    same = [entity for entity in named if symbol_of(entity).qualified == symbol.qualified]
    line, column = symbol.span.line, symbol.span.column
    nearest = min(
        same, key=lambda e: (abs(e.decl.line - line), abs(e.decl.column - column)), default=None
    )
    if nearest is None and symbol.kind == "method":
        holders = (e for e in listed(file) if e.decl.body >= 0 and span_of(e) == symbol.span)
        return next((Borrowed(file, e.number, symbol.name) for e in holders), None)
    return nearest.canonical() if nearest else None


def listed(file: File, name: str = "") -> list[Entity]:
    """The outline in source order, or only its declarations of one name."""
    file.facts.declare(name)
    found = []
    for number, decl in enumerate(file.facts.decls):
        if (decl.name == name if name else decl.name) and decl.flags & facts.LISTED:
            entity = Entity(file, number)
            if decl.kind not in VARIABLE_KINDS or _declares_variable(entity):
                found.append(entity)
    return sorted(found, key=lambda entity: (entity.decl.line, entity.decl.column))


def outline(file: File) -> list[Symbol]:
    return [symbol_of(entity) for entity in listed(file)]


class Enclosing:
    """Finds the function or type around each of many lines of one file, which it opens lazily."""

    def __init__(self, open_file: Callable[[], File | None]) -> None:
        self._open_file = open_file
        self._symbols: dict[int, Symbol] = {}
        self._holders: dict[int, facts.Decl] = {}
        self._by_line: list[int] = []
        """Each line's declaration, or -1."""
        self._seen = 0
        """How many of the file's declarations are in those."""

    def at(self, line: int, column: int | None = None) -> Symbol | None:
        """A column tells apart those that share a line, as in a notebook that is saved on one."""
        if not self._file:
            return None
        known = self._file.facts
        number = self._innermost(known.decls, line)
        if (body := known.bodies.get(number)) and body.declares:
            known.extract([number])
            number = self._innermost(known.decls, line)
        if number >= 0 and column is not None and self._holders[number].columns:
            around = {n: at for n, at in self._holders.items() if at.covers(line, column)}
            number = max(around, key=lambda n: (around[n].line, around[n].column), default=-1)
        if number >= 0 and number not in self._symbols:
            self._symbols[number] = symbol_of(Entity(self._file, number))
        return self._symbols.get(number)

    @cached_property
    def _file(self) -> File | None:
        return self._open_file()

    def _innermost(self, decls: list[facts.Decl], line: int) -> int:
        """Takes in any new declarations first: the longest, and then inner ones in their place."""
        if self._seen < len(decls):
            new = {
                number: decl
                for number, decl in enumerate(decls[self._seen :], self._seen)
                if decl.flags & facts.LISTED and decl.kind not in VARIABLE_KINDS and decl.name
            }
            self._seen = len(decls)
            self._holders |= new
            for number in sorted(new, key=lambda n: new[n].first_line - new[n].last_line):
                start, stop = new[number].first_line, new[number].last_line + 1
                self._by_line += [-1] * (stop - len(self._by_line))
                self._by_line[start:stop] = [number] * (stop - start)
        return self._by_line[line] if line < len(self._by_line) else -1


def lookup(store: Store, name: str) -> list[Symbol]:
    wanted = re.split(r"\.|::|\\", name.strip().removesuffix("()").lstrip("\\"))
    if not all(wanted):
        return []
    paths = store.words.holding(wanted[-1])
    if len(wanted) > 1:
        near = set(store.words.holding(wanted[-2]))
        paths = [path for path in paths if path in near or wanted[-2] in path]
    found: dict[Symbol, bool] = {}
    components = store.files(store.components(wanted[-1]))
    for file in chain(store.declaring(wanted[-1], paths), components):
        module = module_names(file.path)
        for entity in listed(file, wanted[-1]):
            symbol = symbol_of(entity.canonical())
            own = symbol.qualified.split(".")
            if wanted in ([*at, *own][-len(wanted) :] for at in (module, _namespace(entity))):
                found[symbol] = own == wanted
            elif wanted[-len(own) :] == own and _within(wanted[: -len(own)], module):
                found[symbol] = False
    return sorted(found, key=lambda s: (role_of(s), s.kind in VARIABLE_KINDS, not found[s], s.span))


@lru_cache(maxsize=32_768)
def role(path: str) -> tuple[bool, bool]:
    """Sorts source before tests, and both before copies."""
    return is_generated(path), is_test(path)


def role_of(symbol: Symbol) -> tuple[bool, bool]:
    is_copy, in_tests = role(symbol.path)
    return is_copy, in_tests or symbol.is_inline_test


def module_names(path: str) -> list[str]:
    names = splitext(path)[0].removesuffix(".d").split("/")
    return names[:-1] if names[-1] in FOLDER_FILES and len(names) > 1 else names


def _namespace(entity: Entity) -> list[str]:
    """The words of the namespace that a declaration's qualified name starts in."""
    while owner := entity.owner:
        entity = owner
    scopes = entity.file.facts.scopes
    scope = scopes[entity.decl.scope]
    while scope.namespace is None and scope.parent >= 0:
        scope = scopes[scope.parent]
    return (scope.namespace or "").split(".")


def _within(package: list[str], module: list[str]) -> bool:
    """Packages re-export what their modules declare, so `pkg.Name` finds `pkg.module.Name`."""
    return any(module[start : start + len(package)] == package for start in range(len(module)))


def _declares_variable(entity: Entity) -> bool:
    if entity.canonical() != entity:
        return False
    space = entity.decl.flags & facts.SPACES
    rivals = (other.decl for other in entity.namesakes() if other.decl.flags & space or not space)
    return not any(rival.kind in (*FUNCTION_KINDS, "class") for rival in rivals)
