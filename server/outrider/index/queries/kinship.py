"""Types that may be related by inheritance, where a base can be matched only by its name.

That is so in an outlined language, across languages, and behind an import that did not resolve.
"""

from __future__ import annotations

from functools import cached_property

from outrider.index.queries.aliases import base_name, forgetting, original_name
from outrider.index.queries.derivations import Derivations
from outrider.index.queries.hierarchy import Family, implementations, remembered, subtypes
from outrider.index.resolve.resolver import Resolver
from outrider.index.resolve.values import TYPE_KINDS, Entity, Instance, Outside, Value
from outrider.index.storage.store import File


def possible_implementations(resolver: Resolver, entity: Entity) -> list[Entity]:
    """The subtypes or overrides that `implementations` leaves out, anonymous classes included."""
    if entity.decl.kind == "function" and entity.file.language.outlined:
        return []  # only in a language that is resolved can a function serve as a base
    resolver.evaluator.traces_arguments = True  # as `Uses` does, which shares its searches
    holder = resolver.inheritance.holder(entity)
    is_member = holder is not None and entity.decl.kind in ("method", "field")
    kin = Kinship(resolver, Family(resolver, holder if is_member else entity))
    if is_member:
        found = [m for subtype in kin.possible_subtypes for m in _members(subtype, entity)]
    else:
        found = kin.possible_subtypes + [t for t in kin.family.types if not t.decl.name]
    known = {entity, *implementations(resolver, entity)} if found else set()
    return [other for other in found if other not in known and not other.file.is_prelude]


class Kinship:
    """The types that a member of one type could be reached through."""

    def __init__(self, resolver: Resolver, family: Family) -> None:
        self._resolver, self.family = resolver, family

    def includes(self, name: str) -> bool:
        """Whether the type, or one of its bases or subtypes, may have this name."""
        return name in self._names_above or name in self._names_below

    @cached_property
    def possible_subtypes(self) -> list[Entity]:
        root = self.family.root
        return remembered(self._resolver, "possible", root, self._find_possible) if root else []

    def _find_possible(self) -> list[Entity]:
        store = self._resolver.store
        known = Derivations.of(store)
        found = dict.fromkeys(self.family.types)
        names = {entity.decl.name for entity in found} - {""}
        searched = set(names)
        while names:
            paths = {path for held in store.words.holding_each(names).values() for path in held}
            paths = {path for path in paths if known.may_name_base(path, names)}
            new = [
                entity
                for file in forgetting(self._resolver, store.files(sorted(paths)))
                for entity in self._deriving(file, names)
                if entity not in found
            ]
            for entity in new:
                found |= dict.fromkeys([entity, *subtypes(self._resolver, entity)])
            names = {entity.decl.name for entity in found} - {""} - searched
            searched |= names
        return list(found)[len(self.family.types) :]

    def _deriving(self, file: File, names: set[str]) -> list[Entity]:
        """The types in a file with a base that has one of the names, and does not resolve."""
        Derivations.of(self._resolver.store).note(file)
        return [
            Entity(file, number)
            for number, decl in enumerate(file.facts.decls)
            if decl.kind != "field"
            for base in decl.bases
            if names & {base_name(base), original_name(file, base)}
            if any(map(is_unresolved, self._resolver.types.instances(file, base)))
        ]

    @cached_property
    def _names_below(self) -> set[str]:
        return {entity.decl.name for entity in self.family.types + self.possible_subtypes}

    @cached_property
    def _names_above(self) -> set[str]:
        found = known_ancestors(self._resolver, self.family.root) if self.family.root else []
        written = (base for e in found if e.file.language.outlined for base in e.decl.bases)
        return {entity.decl.name for entity in found} | set(map(base_name, written))


def known_ancestors(resolver: Resolver, entity: Entity) -> list[Entity]:
    """A type and those of its bases that the workspace declares, by name if it is outlined."""
    found = [a for a in resolver.inheritance.ancestors(entity) if not a.file.is_prelude]
    for ancestor in found:
        for base in ancestor.decl.bases if ancestor.file.language.outlined else ():
            found += [t for t in _types_named(resolver, base_name(base)) if t not in found]
    return found


def is_unresolved(base: Value) -> bool:
    """Whether a base is not known to be a certain type of the workspace or of the language."""
    return bool(base.origin) if isinstance(base, Outside) else not isinstance(base, Instance)


def _types_named(resolver: Resolver, name: str) -> list[Entity]:
    """The workspace's types of one name, in any language."""
    found = []
    for file in resolver.store.files(resolver.store.words.holding(name)):
        file.facts.declare(name)
        found += [
            Entity(file, number)
            for number, decl in enumerate(file.facts.decls)
            if decl.name == name and decl.kind in (*TYPE_KINDS, "module")
        ]
    return found


def _members(holder: Entity, like: Entity) -> list[Entity]:
    file, body = holder.file, holder.decl.body
    numbers = file.facts.named(body, like.decl.name) if body >= 0 else ()
    return [Entity(file, number) for number in numbers]
