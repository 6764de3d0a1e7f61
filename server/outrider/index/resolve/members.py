"""The members of a value, through its bases and whatever extends it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from outrider.index import facts
from outrider.index.languages.language import Language
from outrider.index.resolve.generics import Generics
from outrider.index.resolve.inheritance import Inheritance
from outrider.index.resolve.recursion import Recursion
from outrider.index.resolve.scopes import Scopes
from outrider.index.resolve.traits import Traits
from outrider.index.resolve.values import (
    FUNCTION_KINDS,
    OUTSIDE_MEMBER,
    UNKNOWN,
    Binding,
    Class,
    Context,
    Entity,
    Function,
    Inherited,
    Instance,
    Meaning,
    Namespace,
    Outside,
    Value,
)

_MAX_DELEGATES = 6


@dataclass(eq=False)
class Members:
    _recursion: Recursion
    _generics: Generics
    _inheritance: Inheritance
    _scopes: Scopes
    _traits: Traits

    def find(self, value: Value, name: str, *, space: int = 0) -> list[Meaning]:
        match value:
            case Namespace():
                return self._scopes.exported(value, name, space=space)
            case Instance():
                return self.through_delegates(value, name, space)
            case Class(instance):
                found = self.declared(instance, name, space=space, static=True)
                return found or [UNKNOWN if not instance.of.file.is_prelude else Outside(name)]
            case Inherited(owner, receiver):
                found = self.declared(receiver, name, space=space & facts.SPACES, after=owner)
                return found or [self._missing(receiver)]
            case Function(overloads):
                return self.declared(Instance(overloads[-1]), name, static=True) or [UNKNOWN]
            case Outside("", language=language):
                if language and space & facts.METHODS:
                    return self._added(language, value, name) or [OUTSIDE_MEMBER]
                return [OUTSIDE_MEMBER]
            case Outside(_, exact) if exact or name[:1].isupper():
                return [Outside(name, origin=value.origin and f"{value.origin}.{name}")]
        return [UNKNOWN]

    def through_delegates(self, receiver: Instance, name: str, space: int) -> list[Meaning]:
        """A member of an instance, or else of what it points to."""
        language = receiver.of.file.language
        for _ in range(_MAX_DELEGATES):
            found = self.declared(receiver, name, space=space)
            if not found and space & facts.METHODS:
                found = self._added(language, receiver, name)
            method = language.delegate_method
            if found or not (method and self.declared(receiver, method, space=facts.METHODS)):
                return found or [self._missing(receiver)]
            match self._recursion.operate(receiver, method):
                case [Instance() as target]:
                    receiver = target
                case targets:
                    return [
                        meaning
                        for other in targets
                        if not isinstance(other, Instance)
                        for meaning in self.find(other, name, space=space)
                    ] or [UNKNOWN]
        return [UNKNOWN]

    def declared(
        self,
        receiver: Instance,
        name: str,
        *,
        space: int = 0,
        static: bool = False,
        after: Entity | None = None,
    ) -> list[Meaning]:
        """The nearest declaration of a member, or nothing."""
        assigned: list[Meaning] = []
        inherits = space == facts.METHODS and receiver.of.file.language.inherits_overloads
        overloads: list[Binding] = []
        for ancestor in self._inheritance.lineage(receiver):
            if not isinstance(ancestor, Instance):
                continue
            if after:
                after = None if ancestor.of == after else after
                continue
            if found := self._own(ancestor, receiver, name, space, static):
                first = found[0]
                if inherits and isinstance(first, Binding):
                    overloads.append(self._not_overridden(first, overloads))
                    continue
                if not (isinstance(first, Binding) and all(map(_only_assigns, first.entities))):
                    # Assigning to a field does not declare it anew when a base gives its type.
                    typed = isinstance(first, Binding) and any(e.decl.type for e in first.entities)
                    return found if typed or not assigned else assigned
                assigned = assigned or found
        return [_merged(overloads)] if overloads else assigned

    def _added(self, language: Language, receiver: Value, name: str) -> list[Meaning]:
        return [
            meaning
            for extension in self._traits.adding(language, receiver, name)
            for meaning in self.declared(Instance(extension), name, space=facts.METHODS)
        ]

    def _not_overridden(self, binding: Binding, nearer: list[Binding]) -> Binding:
        overrides = self._inheritance.overrides
        hiding = [entity for other in nearer for entity in other.entities]
        left = tuple(e for e in binding.entities if not any(overrides(h, e) for h in hiding))
        return Binding(left, binding.context, binding.bound)

    def required(self, interface: Entity) -> set[str]:
        """The names that a type must have to satisfy a structural one."""
        return {
            name
            for ancestor in self._inheritance.ancestors(interface)
            for part in self._inheritance.parts(ancestor)
            if part.decl.body >= 0
            for name, numbers in part.file.facts.scopes[part.decl.body].names.items()
            if not part.file.facts.decls[numbers[0]].flags & facts.OPTIONAL
        }

    def satisfies(self, entity: Entity, interface: Entity) -> bool:
        return bool(interface.decl.flags & facts.STRUCTURAL) and all(
            self._provides(entity, interface, name) for name in self.required(interface)
        )

    def _provides(self, entity: Entity, interface: Entity, name: str) -> bool:
        """In Go it takes a method of the same signature, of which the length is compared."""
        found = self.declared(Instance(entity), name)
        if not (found and interface.file.language.embeds):
            return bool(found)
        return bool(_shapes(found) & _shapes(self.declared(Instance(interface), name)))

    def _own(
        self, holder: Instance, receiver: Instance, name: str, space: int, static: bool
    ) -> list[Meaning]:
        if space & facts.SPACES:
            return self._own_in_space(holder, receiver, name, space, static)
        found: list[Meaning] = []
        for part in self._inheritance.parts(holder.of):
            decls, body = part.file.facts.decls, part.decl.body
            scope = part.file.facts.scopes[body]
            if body < 0 or scope.kind == "function" or name not in scope.names:
                continue
            numbers: Sequence[int] = scope.names[name]
            numbers = [
                n for n in numbers if bool(decls[n].flags & facts.STATIC) == static
            ] or numbers
            context = self._generics.part_context(part, holder, receiver)
            for meaning in self._scopes.declared(part.file, numbers, context, space=space):
                if isinstance(meaning, Binding) and not static:
                    meaning = Binding(meaning.entities, meaning.context, bound=True)
                found.append(meaning)
            if not part.file.language.embeds:  # in Go, each build may have its own
                break
        return found

    def _own_in_space(
        self, holder: Instance, receiver: Instance, name: str, space: int, static: bool
    ) -> list[Meaning]:
        """What implements a base counts only if the type has no such member of its own."""
        scopes = self._scopes
        own: list[Meaning] = []
        implementing: list[Meaning] = []
        for part in self._inheritance.parts(holder.of):
            if part.decl.body < 0:
                continue
            found: list[Meaning] = []
            if numbers := part.file.facts.scopes[part.decl.body].names.get(name):
                context = self._generics.part_context(part, holder, receiver)
                found = scopes.declared(part.file, numbers, context, space=space)
            if not found and part.decl.kind == "module":
                found = scopes.starred(part.file, part.decl.body, name, space)
            implements = part.decl.kind == "extension" and part.decl.bases
            (implementing if implements else own).extend(found)
        found = own or implementing
        bindings = [
            Binding(m.entities, m.context, not static) for m in found if isinstance(m, Binding)
        ]
        if all(e.decl.kind in FUNCTION_KINDS for binding in bindings for e in binding.entities):
            return [_merged(bindings)] if bindings else found
        return [*bindings]

    def _missing(self, receiver: Instance) -> Meaning:
        """A member that no class declares is an outside base's, unless a hook can add it."""
        lineage = self._inheritance.lineage(receiver)
        hooks = receiver.of.file.language.missing_member_methods
        if UNKNOWN in lineage or any(self.declared(receiver, hook) for hook in hooks):
            return UNKNOWN
        outside = any(not isinstance(a, Instance) or a.of.file.is_prelude for a in lineage)
        return OUTSIDE_MEMBER if outside else UNKNOWN


def _merged(bindings: list[Binding]) -> Binding:
    """Overloads declared in several places."""
    entities = tuple(entity for binding in bindings for entity in binding.entities)
    types = tuple(pair for binding in bindings for pair in binding.context.types)
    return Binding(entities, Context(bindings[0].context.receiver, types), bindings[0].bound)


def _shapes(meanings: list[Meaning]) -> set[tuple[str, int]]:
    decls = (e.decl for m in meanings if isinstance(m, Binding) for e in m.entities)
    return {(decl.kind, len(decl.parameters)) for decl in decls}


def _only_assigns(entity: Entity) -> bool:
    decl, owner = entity.decl, entity.owner
    in_class_body = owner and owner.decl.kind == "class" and not decl.flags & facts.DEFERRED
    if in_class_body and entity.file.language.redeclares_fields:
        return False
    return decl.kind == "field" and decl.type is None
