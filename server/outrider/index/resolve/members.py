"""The members of a value, through its bases and whatever extends it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from typing import TYPE_CHECKING

from outrider.index import facts
from outrider.index.resolve.values import (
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
    Unknown,
    Value,
)
from outrider.index.storage.store import File

if TYPE_CHECKING:
    from outrider.index.resolve.resolver import Resolver

Ancestor = Instance | Outside | Unknown


class Members:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver

    def find(self, value: Value, name: str, *, is_type: bool = False) -> list[Meaning]:
        match value:
            case Namespace():
                return self._resolver.names.exported(value, name, is_type=is_type)
            case Instance():
                return self.declared(value, name, is_type=is_type) or [self._missing(value)]
            case Class(instance):
                found = self.declared(instance, name, is_type=is_type, static=True)
                return found or [UNKNOWN if not instance.of.file.is_prelude else Outside(name)]
            case Inherited(owner, receiver):
                return self.declared(receiver, name, after=owner) or [self._missing(receiver)]
            case Function(overloads):
                return self.declared(Instance(overloads[-1]), name, static=True) or [UNKNOWN]
            case Outside(""):
                return [OUTSIDE_MEMBER]
            case Outside(_, exact) if exact or name[:1].isupper():
                return [Outside(name)]
        return [UNKNOWN]

    def declared(
        self,
        receiver: Instance,
        name: str,
        *,
        is_type: bool = False,
        static: bool = False,
        after: Entity | None = None,
    ) -> list[Meaning]:
        """The nearest declaration of a member, or nothing."""
        assigned: list[Meaning] = []
        for ancestor in self.lineage(receiver):
            if not isinstance(ancestor, Instance):
                continue
            if after:
                after = None if ancestor.of == after else after
                continue
            if found := self._own(ancestor, receiver, name, is_type, static):
                first = found[0]
                if not (isinstance(first, Binding) and all(map(_is_untyped_field, first.entities))):
                    # Assigning to a field does not declare it anew when a base gives its type.
                    typed = isinstance(first, Binding) and any(e.decl.type for e in first.entities)
                    return found if typed or not assigned else assigned
                assigned = assigned or found
        return assigned

    def lineage(self, instance: Instance) -> list[Ancestor]:
        """A type and its bases, in the order in which members are looked for."""

        def linearize() -> list[Ancestor]:
            order: list[Ancestor] = []
            for part in self.parts(instance.of):
                context = self.context(instance, None)
                for expr in part.decl.bases:
                    for base in self._resolver.evaluator.instances(part.file, expr, context):
                        if isinstance(base, Instance):
                            order += self.lineage(base)
                        else:
                            order.append(Outside() if isinstance(base, Outside) else UNKNOWN)
            # A shared base comes after everything that derives from it.
            last = {a.of if isinstance(a, Instance) else a: n for n, a in enumerate(order)}
            last.pop(instance.of, None)
            return [instance, *(order[n] for n in sorted(last.values()))]

        instance = Instance(instance.of, instance.arguments)
        alone: list[Ancestor] = [instance, UNKNOWN]
        return self._resolver.once(("lineage", instance), linearize, circular=alone, too_deep=alone)

    def ancestors(self, entity: Entity) -> list[Entity]:
        """Itself first."""
        return [a.of for a in self.lineage(Instance(entity)) if isinstance(a, Instance)]

    def context(self, holder: Instance, receiver: Instance | None) -> Context:
        """For reading a member that `holder`'s type declares."""
        if not holder.arguments:
            return Context(receiver)
        parameters = self._resolver.evaluator.type_parameters(holder.of)
        return Context(receiver, tuple(zip(parameters, holder.arguments, strict=False)))

    def parts(self, entity: Entity) -> list[Entity]:
        """A type's declarations: its own, those that merge with it, and its extensions."""

        def gather() -> list[Entity]:
            store, file, decl = self._resolver.store, entity.file, entity.decl
            merging = ("interface", "module")
            found = [entity] + [
                other
                for other in entity.namesakes()
                if other != entity and other.decl.kind in merging and not other.decl.at
            ]
            if not file.is_prelude:
                for other in store.files(
                    store.modules(file.language).extending(file.path, decl.name)
                ):
                    found += self._extensions(other).get(entity, ())
            return found

        return self._resolver.once(("parts", entity), gather, circular=[entity], too_deep=[entity])

    def holder(self, member: Entity) -> Entity | None:
        """The type that a declaration is a member of, wherever it is written."""
        owner = member.owner if member.is_member else None
        if owner and owner.decl.kind == "extension":
            return next(iter(self.extended(owner)), owner)
        return owner

    def required(self, interface: Entity) -> set[str]:
        """The names that a type must have to satisfy a structural one."""
        return {
            name
            for ancestor in self.ancestors(interface)
            for part in self.parts(ancestor)
            if part.decl.body >= 0
            for name, numbers in part.file.facts.scopes[part.decl.body].names.items()
            if not part.file.facts.decls[numbers[0]].flags & facts.OPTIONAL
        }

    def satisfies(self, entity: Entity, interface: Entity) -> bool:
        return bool(interface.decl.flags & facts.STRUCTURAL) and all(
            self.declared(Instance(entity), name) for name in self.required(interface)
        )

    def _own(
        self, holder: Instance, receiver: Instance, name: str, is_type: bool, static: bool
    ) -> list[Meaning]:
        found: list[Meaning] = []
        for part in self.parts(holder.of):
            decls, body = part.file.facts.decls, part.decl.body
            scope = part.file.facts.scopes[body]
            if body < 0 or scope.kind == "function" or name not in scope.names:
                continue
            numbers: Sequence[int] = scope.names[name]
            numbers = [
                n for n in numbers if bool(decls[n].flags & facts.STATIC) == static
            ] or numbers
            context = self.context(holder, receiver)
            if part.decl.kind == "extension" and part.decl.type_parameters:
                context = self.context(Instance(part, holder.arguments), receiver)
            for meaning in self._resolver.names.declared(
                part.file, numbers, context, is_type=is_type
            ):
                if isinstance(meaning, Binding) and not static:
                    meaning = Binding(meaning.entities, meaning.context, bound=True)
                found.append(meaning)
            break
        return found

    def _missing(self, receiver: Instance) -> Meaning:
        """A member that no class declares is an outside base's, unless a hook can add it."""
        lineage = self.lineage(receiver)
        hooks = receiver.of.file.language.missing_member_methods
        if UNKNOWN in lineage or any(self.declared(receiver, hook) for hook in hooks):
            return UNKNOWN
        outside = any(not isinstance(a, Instance) or a.of.file.is_prelude for a in lineage)
        return OUTSIDE_MEMBER if outside else UNKNOWN

    def _extensions(self, file: File) -> dict[Entity, list[Entity]]:
        def gather() -> dict[Entity, list[Entity]]:
            found = defaultdict(list)
            for number in file.facts.extensions:
                for target in self.extended(Entity(file, number)):
                    found[target].append(Entity(file, number))
            return found

        if not file.facts.extensions:
            return {}
        return self._resolver.once(("extensions", file), gather, circular={}, too_deep={})

    def extended(self, extension: Entity) -> list[Entity]:
        targets = []
        for value in self._resolver.evaluator.value(extension.file, extension.decl.value):
            match value:
                case Class(Instance(target)) | Function([*_, target]):
                    targets.append(target)
                case Instance(target) if target.decl.kind == "object":
                    targets.append(target)
        return targets


def _is_untyped_field(entity: Entity) -> bool:
    return entity.decl.kind == "field" and entity.decl.type is None
