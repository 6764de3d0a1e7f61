"""The members of a value, through its bases and whatever extends it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from typing import TYPE_CHECKING

from outrider.index import facts
from outrider.index.resolve import traits
from outrider.index.resolve.values import (
    ANYTHING,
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
    Unknown,
    Value,
    Values,
)
from outrider.index.storage.store import File

if TYPE_CHECKING:
    from outrider.index.resolve.resolver import Resolver

Ancestor = Instance | Outside | Unknown
_MAX_DELEGATES = 6


class Members:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver

    def find(self, value: Value, name: str, *, space: int = 0) -> list[Meaning]:
        match value:
            case Namespace():
                return self._resolver.names.exported(value, name, space=space)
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
                    return traits.added(self._resolver, language, value, name) or [OUTSIDE_MEMBER]
                return [OUTSIDE_MEMBER]
            case Outside(_, exact) if exact or name[:1].isupper():
                return [Outside(name)]
        return [UNKNOWN]

    def through_delegates(self, receiver: Instance, name: str, space: int) -> list[Meaning]:
        """A member of an instance, or else of what it points to."""
        language = receiver.of.file.language
        for _ in range(_MAX_DELEGATES):
            found = self.declared(receiver, name, space=space)
            if not found and space & facts.METHODS:
                found = traits.added(self._resolver, language, receiver, name)
            method = language.delegate_method
            if found or not (method and self.declared(receiver, method, space=facts.METHODS)):
                return found or [self._missing(receiver)]
            match self._resolver.calls.operate(receiver, method):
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
        for ancestor in self.lineage(receiver):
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
                if not (isinstance(first, Binding) and all(map(_is_untyped_field, first.entities))):
                    # Assigning to a field does not declare it anew when a base gives its type.
                    typed = isinstance(first, Binding) and any(e.decl.type for e in first.entities)
                    return found if typed or not assigned else assigned
                assigned = assigned or found
        return [_merged(overloads)] if overloads else assigned

    def _not_overridden(self, binding: Binding, nearer: list[Binding]) -> Binding:
        overrides = self._resolver.signatures.overrides
        hiding = [entity for other in nearer for entity in other.entities]
        left = tuple(e for e in binding.entities if not any(overrides(h, e) for h in hiding))
        return Binding(left, binding.context, binding.bound)

    def lineage(self, instance: Instance) -> list[Ancestor]:
        """A type and its bases, in the order in which members are looked for."""

        def linearize() -> list[Ancestor]:
            order: list[Ancestor] = []
            for part in self.parts(instance.of):
                context = self._part_context(part, instance, None)
                for expr in part.decl.bases:
                    for base in self._resolver.evaluator.instances(part.file, expr, context):
                        if isinstance(base, Instance):
                            order += self.lineage(base)
                        else:
                            order.append(
                                Outside(type=base.type) if isinstance(base, Outside) else UNKNOWN
                            )
            if instance.of.file.language.embeds:
                order = self._by_depth(instance)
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

    def _part_context(self, part: Entity, holder: Instance, receiver: Instance | None) -> Context:
        """An extension has its own names for the type's arguments, and may fix some of them."""
        if part.decl.kind != "extension" or not part.decl.type_parameters:
            return self.context(holder, receiver)
        types: list[tuple[Entity, Values]] = []
        for expr, held in zip(part.decl.type_parameters, holder.arguments, strict=False):
            parameter = self._resolver.evaluator.type_parameter(part.file, expr)
            if parameter and held != ANYTHING:
                types.append((parameter, held))
        return Context(receiver, tuple(types))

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
            if file.is_prelude:
                found += self._extensions(file).get(entity, ())
            elif not file.language.is_typed or decl.kind not in ("module", "extension"):
                modules = store.modules(file.language)
                for other in store.files(modules.extending(file.path, decl.name)):
                    found += self._extensions(other).get(entity, ())
            return found

        return self._resolver.once(("parts", entity), gather, circular=[entity], too_deep=[entity])

    def holder(self, member: Entity) -> Entity | None:
        """The type that a declaration is a member of, wherever it is written."""
        owner = member.owner if member.is_member else None
        if owner and owner.decl.kind == "extension":
            return self.subjects(owner)[0]
        return owner

    def subjects(self, extension: Entity) -> list[Entity]:
        """The workspace's types that an extension adds to. It stands in for any other type."""
        own = [e for e in self.extended(extension) if not e.file.is_prelude]
        blanket = self._resolver.evaluator.type_parameter(extension.file, extension.decl.type)
        return own if own and not blanket else [extension]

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

    def _by_depth(self, instance: Instance) -> list[Ancestor]:
        """Each embedded type once, the shallowest first."""
        found: list[Ancestor] = [instance]
        seen = {instance.of}
        for holder in found:
            if not isinstance(holder, Instance):
                continue
            context = self.context(holder, None)
            for expr in holder.of.decl.bases:
                for base in self._resolver.evaluator.instances(holder.of.file, expr, context):
                    if not isinstance(base, Instance):
                        found.append(Outside() if isinstance(base, Outside) else UNKNOWN)
                    elif base.of not in seen:
                        seen.add(base.of)
                        found.append(base)
        return found

    def _own(
        self, holder: Instance, receiver: Instance, name: str, space: int, static: bool
    ) -> list[Meaning]:
        if space & facts.SPACES:
            return self._own_in_space(holder, receiver, name, space, static)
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
            context = self._part_context(part, holder, receiver)
            for meaning in self._resolver.names.declared(part.file, numbers, context, space=space):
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
        names = self._resolver.names
        own: list[Meaning] = []
        implementing: list[Meaning] = []
        for part in self.parts(holder.of):
            if part.decl.body < 0:
                continue
            found: list[Meaning] = []
            if numbers := part.file.facts.scopes[part.decl.body].names.get(name):
                context = self._part_context(part, holder, receiver)
                found = names.declared(part.file, numbers, context, space=space)
            if not found and part.decl.kind == "module":
                found = names.starred(part.file, part.decl.body, name, space)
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


def _merged(bindings: list[Binding]) -> Binding:
    """Overloads declared in several places."""
    entities = tuple(entity for binding in bindings for entity in binding.entities)
    types = tuple(pair for binding in bindings for pair in binding.context.types)
    return Binding(entities, Context(bindings[0].context.receiver, types), bindings[0].bound)


def _is_untyped_field(entity: Entity) -> bool:
    return entity.decl.kind == "field" and entity.decl.type is None
