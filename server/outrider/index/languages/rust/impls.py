"""Finds the `impl`s that give a trait's method to a type, in a form that keeps no file in memory.

A common trait's name is in thousands of files, and a common method is in hundreds of traits. So
what a file has of either is noted when it is first opened, and kept until any file changes.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from outrider.index import facts
from outrider.index.resolve.lookup import Lookup
from outrider.index.resolve.values import Entity, Instance, Outside, Place
from outrider.index.storage.store import File

T = TypeVar("T")


class Impl(NamedTuple):
    """An `impl` of a trait, with what a type must be for it to apply."""

    path: str
    number: int
    required: frozenset[Place]
    """The type or its traits must include all of these."""
    outside: str | None = None
    """If set, it is only for the type of this name that the workspace does not declare."""


class _Note(NamedTuple):
    methods: frozenset[str]
    """The members of the file's traits."""
    traits: frozenset[str]
    """The names of the traits that it implements, before any `as`."""


@dataclass(eq=False)
class Impls:
    _lookup: Lookup

    def adding(self, method: str) -> list[Impl]:
        """The `impl`s of the traits that have a method."""
        store = self._lookup.store

        def gather() -> list[Impl]:
            paths = store.modules(self._lookup.language).adding(method)
            traits = [
                Entity(file, number).place
                for file in store.files(self._fitting(paths, lambda at: method in at.methods))
                for number, decl in enumerate(file.facts.decls)
                if decl.kind == "interface" and method in file.facts.scopes[decl.body].names
            ]
            return [impl for trait in traits for impl in self._by_trait(trait[-1]).get(trait, ())]

        return self._kept(("added", method), gather, [])

    def _by_trait(self, name: str) -> dict[Place, list[Impl]]:
        """The `impl`s of each trait of one name."""
        store, types = self._lookup.store, self._lookup.types

        def gather() -> dict[Place, list[Impl]]:
            found = defaultdict(list)
            paths = store.modules(self._lookup.language).extending("", name)
            for file in store.files(self._fitting(paths, lambda at: name in at.traits)):
                for extension, expr, names in _implemented(file):
                    for base in types.instances(file, expr) if name in names else ():
                        if isinstance(base, Instance) and (impl := self._impl(extension)):
                            found[base.of.place].append(impl)
            return found

        return self._kept(("impls", name), gather, {})

    def _impl(self, extension: Entity) -> Impl | None:
        """None if it is not known what it is for."""
        lookup, file, target = self._lookup, extension.file, extension.decl.type
        is_blanket = lookup.generics.parameter(file, target) is not None
        for value in lookup.types.instances(file, target):
            if is_blanket:
                above = (
                    lookup.inheritance.ancestors(value.of) if isinstance(value, Instance) else []
                )
                bounds = (at.place for at in above if at.decl.name and not at.file.is_prelude)
                return Impl(file.path, extension.number, frozenset(bounds))
            if isinstance(value, Instance):
                return Impl(file.path, extension.number, frozenset([value.of.place]))
            if isinstance(value, Outside):
                return Impl(file.path, extension.number, frozenset(), value.type)
        return None

    def _fitting(self, paths: Sequence[str], fits: Callable[[_Note], bool]) -> list[str]:
        store = self._lookup.store
        notes: dict[str, _Note] = store.searches.setdefault("traits", {})
        notes |= {at.path: _note(at) for at in store.files([p for p in paths if p not in notes])}
        return [path for path in paths if path in notes and fits(notes[path])]

    def _kept(self, key: Hashable, gather: Callable[[], T], nothing: T) -> T:
        """Keeps an answer for later queries too, if it is whole."""
        memo, searches = self._lookup.memo, self._lookup.store.searches
        found: T | None = searches.get(key)
        if found is None:
            found = memo.once(key, gather, circular=nothing, too_deep=nothing)
            if memo.knows(key):
                searches[key] = found
        return found


def _note(file: File) -> _Note:
    traits = (decl for decl in file.facts.decls if decl.kind == "interface")
    methods = frozenset(name for at in traits for name in file.facts.scopes[at.body].names)
    return _Note(methods, frozenset(name for _, _, names in _implemented(file) for name in names))


def _implemented(file: File) -> list[tuple[Entity, facts.Expr, set[str]]]:
    """Each `impl` of a trait, with the trait as it is written and the names that it may have."""
    decls, originals = file.facts.decls, defaultdict(set)
    for decl in decls if file.facts.extensions else ():
        if decl.kind == "alias":
            originals[decl.name].add(_last_name(decl.value))
    return [
        (Entity(file, number), base, {name, *originals[name]})
        for number in file.facts.extensions
        for base in decls[number].bases
        for name in [_last_name(base)]
    ]


def _last_name(expr: facts.Expr) -> str:
    while isinstance(expr, facts.Apply):
        expr = expr.base
    return expr.name if isinstance(expr, facts.Name | facts.Member | facts.Imported) else ""
