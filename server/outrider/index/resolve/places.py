"""The places where one symbol is declared: its prototypes and definition, or a class's parts."""

from __future__ import annotations

from dataclasses import dataclass

from outrider.index import facts
from outrider.index.resolve.inheritance import Inheritance
from outrider.index.resolve.namespaces import Namespaces
from outrider.index.resolve.overloads import Overloads
from outrider.index.resolve.strategies import Strategies
from outrider.index.resolve.values import FUNCTION_KINDS, Borrowed, Entity
from outrider.index.storage.store import File, Store


@dataclass(eq=False)
class Places:
    _store: Store
    _namespaces: Namespaces
    _inheritance: Inheritance
    _overloads: Strategies[Overloads]

    def of(self, entity: Entity) -> list[Entity]:
        """All of a symbol's declarations. The first is the one that its class or header has.

        Two definitions are two symbols, as in two programs, even if they share a prototype.
        """
        if isinstance(entity, Borrowed):
            return [entity]
        if entity.is_open:
            return self._namespaces.parts(self._namespaces.primary(entity))
        is_prototype = _is_prototype(entity)
        others = [o for o in self._namesakes(entity) if is_prototype or _is_prototype(o)]
        same = [entity, *(o for o in others if o != entity and self._is_same(entity, o))]
        return sorted(same, key=lambda place: not _is_prototype(place))

    def defined(self, entity: Entity, user: File) -> list[Entity]:
        """The definitions that a prototype stands for in a file. Failing those, itself."""
        found = (
            [e for e in self.of(entity) if not _is_prototype(e)] if _is_prototype(entity) else []
        )
        seen = self._store.modules(user.language).seen
        if len(found) > 1:
            paths = seen(
                user.path, {e.file.path: bool(e.decl.flags & facts.PRIVATE) for e in found}
            )
            found = [e for e in found if e.file is user] or [
                e for e in found if e.file.path in paths
            ]
        return found or [entity]

    def _namesakes(self, entity: Entity) -> list[Entity]:
        """The declarations of a name in the same namespace or class, wherever they are written."""
        language, name = entity.file.language, entity.decl.name
        space, holder = entity.decl.flags & facts.SPACES, self._inheritance.holder(entity)
        if holder and _is_prototype(entity):
            named = self._namespaces.named(language, name, space, beside=holder.decl.name)
            return [other for other in named if self._inheritance.holder(other) == holder]
        if holder:
            entity.file.facts.declare(name)
            scopes = [(part.file, part.decl.body) for part in self._namespaces.parts(holder)]
            found = [
                Entity(file, number)
                for file, body in scopes
                if body >= 0
                for numbers in file.facts.scopes[body].names.values()
                for number in numbers
            ]
            return [other for other in found if other.decl.name == name]
        if entity.namespace is None:
            return entity.namesakes()
        return self._namespaces.declared(language, entity.namespace, name, space)

    def _is_same(self, one: Entity, other: Entity) -> bool:
        if (one.decl.flags | other.decl.flags) & facts.PRIVATE and not self._meet(one, other):
            return False
        are_functions = one.decl.kind in FUNCTION_KINDS, other.decl.kind in FUNCTION_KINDS
        if all(are_functions):
            return self._overloads[one.file.language].same_parameters(one, other)
        return not any(are_functions)

    def _meet(self, one: Entity, other: Entity) -> bool:
        """Whether the file of either declaration sees what is private to the other's."""
        seen = self._store.modules(one.file.language).seen
        paths = one.file.path, other.file.path
        return any(seen(user, {declaring: True}) for user, declaring in (paths, paths[::-1]))


def _is_prototype(entity: Entity) -> bool:
    return bool(entity.decl.flags & facts.PROTOTYPE)
