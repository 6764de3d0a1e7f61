"""Subtypes and supertypes, and the methods that override each other in them."""

from __future__ import annotations

from outrider.index import facts
from outrider.index.queries.aliases import spellings
from outrider.index.resolve.resolver import Resolver
from outrider.index.resolve.values import Binding, Entity, Instance


def bases(resolver: Resolver, entity: Entity) -> list[Entity]:
    """Nearest first."""
    holder = resolver.inheritance.holder(entity)
    if entity.decl.kind in ("method", "field") and holder:
        found = [
            _own(resolver, base, entity) for base in resolver.inheritance.ancestors(holder)[1:]
        ]
    else:
        found = [*resolver.inheritance.ancestors(entity)[1:]]
    return [base for base in found if base and base.decl.name and not base.file.is_prelude]


def implementations(resolver: Resolver, entity: Entity) -> list[Entity]:
    holder = resolver.inheritance.holder(entity)
    if entity.decl.kind in ("method", "field") and holder:
        types = subtypes(resolver, holder) + _conforming(resolver, holder)
        found = [member for t in types for member in _members(resolver, t, entity)]
        found = [member for member in found if resolver.signatures.overrides(member, entity)]
    else:
        found = subtypes(resolver, entity) + _conforming(resolver, entity)
    return [
        other
        for other in dict.fromkeys(found)
        if other != entity and other.decl.name and not other.file.is_prelude
    ]


def subtypes(resolver: Resolver, root: Entity) -> list[Entity]:
    """All that derive from a type, found a generation at a time through the word tier."""
    found: dict[Entity, None] = {root: None}
    seen: set[str] = set()
    generation = [root]
    while generation:
        parents, generation = generation, []
        for file, _ in spellings(resolver, parents):
            if file.path in seen:
                continue
            seen.add(file.path)
            for number, decl in enumerate(file.facts.decls):
                if not decl.bases:
                    continue
                entity = Entity(file, number)
                for subtype in _subjects(resolver, entity):
                    if subtype not in found and root in resolver.inheritance.ancestors(subtype):
                        found[subtype] = None
                        generation.append(subtype)
    return list(found)[1:]


def _conforming(resolver: Resolver, interface: Entity) -> list[Entity]:
    """Classes that satisfy a structural type without naming it."""
    if not interface.decl.flags & facts.STRUCTURAL:
        return []
    members, store = resolver.members, resolver.store
    paths = min(map(store.words.holding, sorted(members.required(interface))), key=len, default=[])
    found = []
    for file in store.files(paths):
        if file.language.modules == interface.file.language.modules:
            for number, decl in enumerate(file.facts.decls):
                if decl.kind in ("class", "extension"):
                    entity = Entity(file, number)
                    found += (
                        [entity] if decl.kind == "class" else resolver.inheritance.extended(entity)
                    )
    if found and interface.file.language.embeds:  # a type may get that member by embedding
        name = min(sorted(members.required(interface)), key=lambda n: len(store.words.holding(n)))
        found = [
            entity for entity in dict.fromkeys(found) if members.declared(Instance(entity), name)
        ]
        found += [subtype for entity in found for subtype in subtypes(resolver, entity)]
    return [entity for entity in found if members.satisfies(entity, interface)]


def _subjects(resolver: Resolver, entity: Entity) -> list[Entity]:
    """The types that a declaration gives its bases to."""
    if entity.decl.kind == "extension":
        return resolver.inheritance.subjects(entity)
    return [entity] if entity.decl.kind != "field" else []


def _members(resolver: Resolver, holder: Entity, like: Entity) -> list[Entity]:
    space = like.decl.flags & facts.SPACES
    # In a typed language, a type's own method can hide the one that implements a trait.
    hidden = [
        Entity(part.file, number)
        for part in (resolver.inheritance.parts(holder) if space else ())
        if part.decl.kind == "extension"
        for number in part.file.facts.scopes[part.decl.body].names.get(like.decl.name, ())
    ]
    return hidden + [
        entity.canonical()
        for meaning in resolver.members.declared(Instance(holder), like.decl.name, space=space)
        if isinstance(meaning, Binding)
        for entity in (meaning.entities if space else meaning.entities[:1])
    ]


def _own(resolver: Resolver, holder: Entity, method: Entity) -> Entity | None:
    found = [
        m for m in _members(resolver, holder, method) if resolver.signatures.overrides(method, m)
    ]
    return next((member for member in found if resolver.inheritance.holder(member) == holder), None)
