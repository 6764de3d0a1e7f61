"""Subtypes and supertypes, and the methods that override each other in them."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from functools import cached_property
from itertools import chain, filterfalse

from outrider.index import facts
from outrider.index.queries.aliases import base_name, spellings
from outrider.index.queries.derivations import Derivations
from outrider.index.resolve.resolver import Resolver
from outrider.index.resolve.values import FUNCTION_KINDS, Binding, Entity, Instance, Place
from outrider.index.storage.store import File

_FEW_FILES = 100
"""Worth reading to spare a search for subtypes: a mixin that one file names may have thousands."""


def bases(resolver: Resolver, entity: Entity) -> list[Entity]:
    """A type's bases, or the members that a member overrides, nearest first."""
    entity = resolver.places.of(entity)[0] if entity.is_member else entity
    holder = resolver.inheritance.holder(entity)
    if entity.decl.kind in ("method", "field") and holder:
        found = [
            _own(resolver, base, entity) for base in resolver.inheritance.ancestors(holder)[1:]
        ]
    else:
        found = [*resolver.inheritance.ancestors(entity)[1:]]
    return [base for base in found if base and base.decl.name and not base.file.is_prelude]


def implementations(resolver: Resolver, entity: Entity) -> list[Entity]:
    """A type's subtypes, or the definitions of the members that override a member."""
    entity = (
        resolver.places.of(entity)[0] if entity.is_member else resolver.namespaces.primary(entity)
    )
    resolver.evaluator.traces_arguments = True  # as `Uses` does, which shares its searches
    holder = resolver.inheritance.holder(entity)
    if entity.decl.kind in ("method", "field") and holder:
        found = [m for t in subtypes(resolver, holder) for m in _members(resolver, t, entity)]
        alike = (m for t in _conforming(resolver, holder) for m in _members(resolver, t, entity))
        found += [m for m in alike if m.is_function or entity.is_function]  # fields match by chance
        own = entity.namesakes()
        found = [m for m in found if m not in own and resolver.overrides(m, entity)]
    else:
        found = subtypes(resolver, entity) + _conforming(resolver, entity)
    return [
        other
        for other in dict.fromkeys(
            d for one in found for d in resolver.places.defined(one, one.file)
        )
        if other != entity and other.decl.name and not other.file.is_prelude
    ]


def subtypes(resolver: Resolver, root: Entity) -> list[Entity]:
    """All that derive from a type, however indirectly."""
    root = resolver.namespaces.primary(root)

    def search() -> list[Entity]:
        return [subtype for _, found in _descend(resolver, root) for subtype in found]

    # No base resolves in an outlined language: see `kinship.py`.
    return [] if root.file.language.outlined else remembered(resolver, "subtypes", root, search)


def remembered(
    resolver: Resolver, question: str, root: Entity, search: Callable[[], list[Entity]]
) -> list[Entity]:
    """Searches once while no file changes, since the sections of a report each want the result."""
    store, key = resolver.store, _key(question, root)
    if (places := store.searches.get(key)) is None or root.file.is_prelude:
        found = search()
        store.searches[key] = [(entity.place, entity.number) for entity in found]
        return found
    files = {file.path: file for file in store.files(sorted({at[0] for at, _ in places}))}
    return [e for at, number in places if at[0] in files for e in _at(files[at[0]], at, number)]


def _at(file: File, place: Place, number: int) -> list[Entity]:
    """Finds a declaration again. One in a body that was left for later may have a new number."""
    if number < len(file.facts.decls) and Entity(file, number).place == place:
        return [Entity(file, number)]
    file.facts.extract_lines(place[1], place[1])
    on_line = (Entity(file, n) for n, at in enumerate(file.facts.decls) if at.line == place[1])
    return [entity for entity in on_line if entity.place == place][:1]


def _key(question: str, root: Entity) -> Hashable:
    return question, root.place


class Family:
    """A type and its subtypes. Finding them all may parse many files, so that is put off."""

    def __init__(self, resolver: Resolver, root: Entity | None) -> None:
        self._resolver, self.root = resolver, root
        self._deriving: dict[Entity, list[Entity]] = {}
        self._read: set[str] = set()

    @cached_property
    def types(self) -> list[Entity]:
        return [self.root, *subtypes(self._resolver, self.root)] if self.root else []

    def deriving_from(self, base: Entity) -> list[Entity]:
        """Those that also derive from another type, down to the first classes that have both.

        Subclasses of those keep the two in the same order, so they show nothing new.
        """
        if base not in self._deriving:
            found = [base] if self._is_own_class(base) else self._below(base)
            found = self._by_ancestor.get(base, []) if found is None else found
            classes = {one for one in found if one.decl.kind == "class"}
            ancestors = self._resolver.inheritance.ancestors
            self._deriving[base] = [one for one in found if classes.isdisjoint(ancestors(one)[1:])]
        return self._deriving[base]

    def _is_own_class(self, entity: Entity) -> bool:
        ancestors = self._resolver.inheritance.ancestors
        return entity.decl.kind == "class" and self.root in ancestors(entity)

    def _below(self, base: Entity) -> list[Entity] | None:
        """A framework's base class has thousands of subtypes, so the other type's are tried first.

        None once that has cost as many files as the root's would, as far as that can be told.
        """
        if len(self._read) >= self._budget:
            return None
        below = [base]
        for path, found in _descend(self._resolver, base, self._is_own_class):
            below += found
            self._read.add(path)
            if len(self._read) >= self._budget:
                return None
        return [one for one in below if self.root in self._resolver.inheritance.ancestors(one)]

    @cached_property
    def _budget(self) -> int:
        store, root = self._resolver.store, self.root
        if not root:
            return 0
        if (known := store.searches.get(_key("subtypes", root))) is not None:
            return len(known)
        return max(len(store.words.holding(root.decl.name)), _FEW_FILES)

    @cached_property
    def _by_ancestor(self) -> dict[Entity, list[Entity]]:
        found: dict[Entity, list[Entity]] = {}
        for subtype in self.types:
            for ancestor in self._resolver.inheritance.ancestors(subtype):
                found.setdefault(ancestor, []).append(subtype)
        return found


def _descend(
    resolver: Resolver, root: Entity, is_last: Callable[[Entity], bool] = lambda _subtype: False
) -> Iterator[tuple[str, list[Entity]]]:
    """Each file read and its subtypes, found a generation at a time through the word tier.

    Nothing is looked for below a subtype that `is_last`.
    """
    found, ancestors = {root}, resolver.inheritance.ancestors
    seen: set[str] = set()
    known, is_named = Derivations.of(resolver.store), root.decl.flags & facts.TYPES

    def is_wanted(path: str, name: str) -> bool:
        if known.may_rename(path, name):
            return True
        if is_named:
            return known.may_name_base(path, {name, ""})
        return path not in seen and known.may_derive(path, root)

    generation = [root]
    while generation:
        parents, generation = generation, []
        # A class that a function returns goes by that function's name, as a mixin does.
        makers = [p.owner for p in parents if p.owner and _returns_something(p.owner)]
        for file, name in spellings(resolver, parents + makers, is_wanted):
            known.note(file)
            derived = [Entity(file, n) for n, decl in enumerate(file.facts.decls) if decl.bases]
            derived = [entity for entity in derived if not _is_local_data(entity)]
            if is_named:  # no base is computed, so only those of that name can do
                derived = [e for e in derived if {name, ""} & set(map(base_name, e.decl.bases))]
            elif file.path in seen:
                continue
            seen.add(file.path)
            types = dict.fromkeys(one for entity in derived for one in _subjects(resolver, entity))
            if not is_named:
                known.note_ancestors(file.path, (a for one in types for a in ancestors(one)))
            new = [one for one in types if one not in found and root in ancestors(one)]
            found.update(new)
            generation += filterfalse(is_last, new)
            yield file.path, new


def _conforming(resolver: Resolver, interface: Entity) -> list[Entity]:
    """Classes that satisfy a structural type without naming it."""
    if not interface.decl.flags & facts.STRUCTURAL:
        return []
    members, store = resolver.members, resolver.store
    paths = min(map(store.words.holding, sorted(members.required(interface))), key=len, default=[])
    found = []
    for file in store.files(paths):
        if file.language.shares_names(interface.file.language):
            file.facts.declare()
            for number, decl in enumerate(file.facts.decls):
                if decl.kind in ("class", "extension"):
                    entity = Entity(file, number)
                    found += (
                        [entity] if decl.kind == "class" else resolver.inheritance.extended(entity)
                    )
    if found:  # a type may get that member from a base
        name = min(sorted(members.required(interface)), key=lambda n: len(store.words.holding(n)))
        found = [
            entity for entity in dict.fromkeys(found) if members.declared(Instance(entity), name)
        ]
        found += [subtype for entity in found for subtype in subtypes(resolver, entity)]
    return [entity for entity in found if members.satisfies(entity, interface)]


def _returns_something(entity: Entity) -> bool:
    return entity.decl.kind in FUNCTION_KINDS and entity.decl.value is not None


def _is_local_data(entity: Entity) -> bool:
    """Whether it is an object or an unnamed type in a function, with no methods.

    That is no subtype worth listing, and is only known once its body has been extracted.
    """
    found, decl = entity.file.facts, entity.decl
    if decl.kind not in ("object", "interface") or decl.flags & facts.LISTED:
        return False
    owner = entity.owner
    while owner and owner.decl.kind not in FUNCTION_KINDS:
        owner = owner.owner
    members = chain.from_iterable(found.scopes[decl.body].names.values())
    return bool(owner) and not any(found.decls[n].kind in FUNCTION_KINDS for n in members)


def _subjects(resolver: Resolver, entity: Entity) -> list[Entity]:
    """The types that a declaration gives its bases to."""
    if entity.decl.kind == "extension":
        return resolver.inheritance.subjects(entity)
    return [resolver.namespaces.primary(entity)] if entity.decl.kind != "field" else []


def _members(resolver: Resolver, holder: Entity, like: Entity) -> list[Entity]:
    space = like.decl.flags & facts.SPACES
    # In a typed language, a type's own method can hide the one that implements a trait.
    hidden = [
        Entity(part.file, number)
        for part in (resolver.inheritance.parts(holder) if space else ())
        if part.decl.kind == "extension" and part.decl.body >= 0
        for number in part.file.facts.scopes[part.decl.body].names.get(like.decl.name, ())
    ]
    return hidden + [
        entity.canonical()
        for meaning in resolver.members.declared(Instance(holder), like.decl.name, space=space)
        if isinstance(meaning, Binding)
        for entity in (meaning.entities if space else [_closest(meaning, like)])
    ]


def _closest(binding: Binding, like: Entity) -> Entity:
    """A class may declare a name twice: as a field for a type checker, and as a method."""
    return min(binding.entities, key=lambda entity: entity.decl.kind != like.decl.kind)


def _own(resolver: Resolver, holder: Entity, method: Entity) -> Entity | None:
    found = [m for m in _members(resolver, holder, method) if resolver.overrides(method, m)]
    return next((member for member in found if resolver.inheritance.holder(member) == holder), None)
