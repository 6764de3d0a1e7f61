"""The strategy of member look-up: which declaration the name of a member leads to.

`Lookup` takes the nearest one. `lookups.py` has the other ways that several languages share.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from outrider.index import facts
from outrider.index.facts import Decl, Name
from outrider.index.languages.language import Language
from outrider.index.resolve.generics import Generics
from outrider.index.resolve.inheritance import Inheritance
from outrider.index.resolve.memo import Memo
from outrider.index.resolve.namespaces import Namespaces
from outrider.index.resolve.recursion import Recursion
from outrider.index.resolve.scopes import Scopes
from outrider.index.resolve.types import Types
from outrider.index.resolve.values import (
    NO_CONTEXT,
    OUTSIDE_MEMBER,
    UNKNOWN,
    Ancestor,
    Binding,
    Entity,
    Instance,
    Meaning,
    Outside,
    Value,
    Values,
    as_base,
    entities_of,
    gathered,
    outside_member,
)
from outrider.index.storage.store import File, Store


@dataclass(eq=False)
class Lookup:
    """A method that takes a `file` is asked of the language of a use; others, of a type's."""

    language: Language
    store: Store
    memo: Memo
    recursion: Recursion
    generics: Generics
    types: Types
    namespaces: Namespaces
    inheritance: Inheritance
    scopes: Scopes
    seeks_possible: bool = True
    """If not, a search for uses and `other_names` may leave out what can never be confirmed."""

    def member(self, receiver: Instance, name: str, space: int, file: File | None) -> list[Meaning]:
        """What `instance.name` leads to."""
        return (
            self.visible(receiver, name, space, file)
            or self.added(receiver, name, space, file)
            or [self.missing(receiver)]
        )

    def static_member(
        self, of: Instance, name: str, space: int, file: File | None
    ) -> list[Meaning]:
        """What `Class.name` leads to."""
        if of.of.is_open and space & facts.TYPES:  # found with no need of all the parts
            namespace = of.of.own_namespace
            found = self.namespaces.meant(self.language, namespace, name, facts.TYPES, file)
            if found:
                return [Binding(tuple(found))]
        return self.recursion.declared(of, name, space=space, static=True) or [
            Outside(name) if of.of.file.is_prelude else UNKNOWN
        ]

    def outside_member(self, of: Outside, name: str, space: int, file: File) -> list[Meaning]:
        """What `Library.name` leads to."""
        return [outside_member(of, name)]

    def operator(self, operand: Instance, name: str) -> list[Meaning]:
        """The method that syntax calls on an instance, as a loop does, or nothing."""
        return self.recursion.declared(operand, name)

    def in_class(self, file: File, number: int, name: Name, space: int) -> list[Meaning]:
        """What a bare name leads to in the scope of a class around it. By default, nothing."""
        return []

    def undeclared(self, file: File, name: Name, space: int) -> list[Meaning]:
        """What a bare name leads to when no scope around it has the name."""
        return self.scopes.unimported(file, name.name, space)

    def star_brings(self, source: Value, name: str) -> bool:
        """Whether importing all of a type may bring a name. By default, any member comes."""
        return True

    def this_around(self, file: File, name: Name) -> Values:
        """The receivers whose members a bare name can be. By default, there are none."""
        return ()

    def visible(
        self, receiver: Instance, name: str, space: int, file: File | None
    ) -> list[Meaning]:
        """The member of an instance's type that a use means, or nothing."""
        return self.recursion.declared(receiver, name, space=space)

    def added(self, receiver: Value, name: str, space: int, file: File | None) -> list[Meaning]:
        """What is added to a value whose type lacks the name, is outside or is unknown."""
        return []

    def missing(self, receiver: Instance) -> Meaning:
        """A member that no class declares is an outside base's, if there is one."""
        lineage = self.inheritance.lineage(receiver)
        outside = any(not isinstance(a, Instance) or a.of.file.is_prelude for a in lineage)
        return OUTSIDE_MEMBER if outside and UNKNOWN not in lineage else UNKNOWN

    def other_names(self, entity: Entity) -> Iterable[str]:
        """The names besides its own by which this language can use a declaration.

        By default, those that its scope binds to it as well, and those generated from it.
        """
        if entity.file.language.name != self.language.name:
            return ()
        called_by_syntax = self.language.constructor, self.language.call_method
        bound = entity.file.facts.scopes[entity.decl.scope].names.items()
        names = [name for name, numbers in bound if entity.number in numbers]
        names += (decl.name for decl in entity.generated())
        return [name for name in names if name not in (entity.decl.name, *called_by_syntax)]

    def spelling(self, other_name: str) -> list[str]:
        """The files that may use a declaration by one of its `other_names`."""
        return self.store.words.holding(other_name)

    def declared(
        self, receiver: Instance, name: str, space: int, static: bool, after: Entity | None
    ) -> list[Meaning]:
        """The nearest declaration of a member, past the class `after` if given, or nothing."""
        assigned: list[Meaning] = []
        for found in self.declarations(receiver, name, space, static, after):
            entities = entities_of(found[:1])
            if not (entities and all(map(self.only_assigns, entities))):
                # Assigning to a field does not declare it anew when a base gives its type.
                return found if not assigned or any(e.decl.type for e in entities) else assigned
            assigned = assigned or found
        return assigned

    def declarations(
        self, receiver: Instance, name: str, space: int, static: bool, after: Entity | None
    ) -> Iterator[list[Meaning]]:
        """A member's declarations in each type that has some, nearest first."""
        for holder, is_static in self.searched(receiver, static):
            if after:
                after = None if holder.of == after else after
            elif found := self.own(holder, receiver, name, space, is_static):
                yield found

    def searched(self, receiver: Instance, static: bool) -> Iterable[tuple[Instance, bool]]:
        """The types that a member is looked for in, each with whether a static one is wanted."""
        # Most members are a type's own, and its bases may take many files to work out.
        yield Instance(self.namespaces.primary(receiver.of), receiver.arguments), static
        above = self.inheritance.lineage(receiver)[1:]
        yield from ((base, static) for base in above if isinstance(base, Instance))

    def inherited(self, instance: Instance) -> list[Ancestor]:
        """A type's bases and theirs. Of several places of one type, the last counts."""
        return [
            ancestor
            for base in self.bases(instance)
            if base != instance or not instance.of.file.is_prelude  # the root of all types
            for ancestor in (
                self.inheritance.lineage(base) if isinstance(base, Instance) else [base]
            )
        ]

    def bases(self, instance: Instance) -> list[Ancestor]:
        """The direct bases, in the order in which the type's parts list them."""
        return [
            as_base(base)
            for part in self.inheritance.parts(instance.of)
            for expr in part.decl.bases
            for base in self.types.instances(
                part.file, expr, self.generics.part_context(part, instance, None)
            )
        ]

    def own(
        self, holder: Instance, receiver: Instance, name: str, space: int, static: bool
    ) -> list[Meaning]:
        """The declarations of a member in one type, not in its bases."""
        found = (
            self.in_part(part, holder, receiver, name, space, static)
            for part in self.inheritance.parts(holder.of)
        )
        if space & facts.SPACES:
            return gathered([meaning for meanings in found for meaning in meanings])
        return next(filter(None, found), [])

    def in_part(
        self,
        part: Entity,
        holder: Instance,
        receiver: Instance,
        name: str,
        space: int,
        static: bool,
    ) -> list[Meaning]:
        """The declarations of a member in one part of a type, or in what its body imports whole."""
        file, body = part.file, part.decl.body
        scope = file.facts.scopes[body]
        if body < 0 or scope.kind == "function":
            return []
        found: list[Meaning] = []
        if numbers := file.facts.named(body, name):
            context = self.generics.part_context(part, holder, receiver)
            chosen = self.on_side(file.facts.decls, numbers, space, static)
            found = self.scopes.declared(file, chosen, context, space=space)
        if not found and scope.stars and space & facts.SPACES:
            found = self.scopes.starred(file, body, name, space)
            found = found if part.decl.kind == "module" or entities_of(found) else []
        return [
            Binding(m.entities, m.context, not static) if isinstance(m, Binding) else m
            for m in found
        ]

    def on_side(
        self, decls: list[Decl], numbers: Sequence[int], space: int, static: bool
    ) -> Sequence[int]:
        """Of a class's declarations of one name, those meant through the class, or an instance."""
        if space & facts.SPACES:  # they are overloads of each other
            return numbers
        return [n for n in numbers if bool(decls[n].flags & facts.STATIC) == static] or numbers

    def only_assigns(self, entity: Entity) -> bool:
        """Whether a declaration may be no more than an assignment to a base's field."""
        return entity.decl.kind == "field" and entity.decl.type is None

    def stored(self, value: Value) -> Values:
        """What reading a field gives, when the class body stores this value in it."""
        return (value,)

    def injected(self, parameter: Entity) -> Entity | None:
        """The function whose result a framework passes to a parameter, going by its name."""
        return None

    def injection(self, function: Entity) -> Values:
        """The value that such a function gives to the parameter."""
        return self.recursion.returned(function, NO_CONTEXT)

    def provides(self, found: list[Meaning], required: list[Meaning]) -> bool:
        """Whether a type's member will do for its namesake in a structural interface."""
        return bool(found)
