"""How Rust finds a method: in the type, in its traits, and then in what it points to."""

from __future__ import annotations

from outrider.index import facts
from outrider.index.resolve.lookup import Lookup
from outrider.index.resolve.values import (
    UNKNOWN,
    Binding,
    Entity,
    Instance,
    Meaning,
    Outside,
    Value,
    entities_of,
    gathered,
)
from outrider.index.storage.store import File

_DEREF = "deref"
_MAX_DEREFS = 6
_POINTERS = ("Data", "State", "Extension", "Json", "Form", "Lazy", "Guard")
"""How libraries end the names of types that dereference to their one type argument."""


class Traits(Lookup):
    def member(self, receiver: Instance, name: str, space: int, file: File | None) -> list[Meaning]:
        for _ in range(_MAX_DEREFS):
            found = self.visible(receiver, name, space, file) or self.added(
                receiver, name, space, file
            )
            if found or not self.visible(receiver, _DEREF, facts.METHODS, file):
                return found or [self.missing(receiver)]
            match self.recursion.operate(receiver, _DEREF):
                case [Instance() as target]:
                    receiver = target
                case targets:
                    return [
                        meaning
                        for other in targets
                        if not isinstance(other, Instance)
                        for meaning in self.recursion.member(other, name, space=space, file=file)
                    ] or [UNKNOWN]
        return [UNKNOWN]

    def operator(self, operand: Instance, name: str) -> list[Meaning]:
        found = self.member(operand, name, facts.METHODS, None)
        return [meaning for meaning in found if isinstance(meaning, Binding)]

    def own(
        self, holder: Instance, receiver: Instance, name: str, space: int, static: bool
    ) -> list[Meaning]:
        """What implements a trait counts only if the type has no such member of its own."""
        own: list[Meaning] = []
        implementing: list[Meaning] = []
        for part in self.inheritance.parts(holder.of):
            implements = part.decl.kind == "extension" and part.decl.bases
            found = self.in_part(part, holder, receiver, name, space, static)
            (implementing if implements else own).extend(found)
        return gathered(own or implementing)

    def added(self, receiver: Value, name: str, space: int, file: File | None) -> list[Meaning]:
        """A trait's method, or else the member of `T` that a library's `Wrapper<T>` may lead to."""
        found = self._from_traits(receiver, name, space)
        if found or not (isinstance(receiver, Outside) and receiver.origin):
            return found
        member = self.recursion.member
        held = [m for value in receiver.holds for m in member(value, name, space=space, file=file)]
        if all(entity.file.is_prelude for entity in entities_of(held)):
            return []
        return held if receiver.type.endswith(_POINTERS) else [UNKNOWN]

    def _from_traits(self, receiver: Value, name: str, space: int) -> list[Meaning]:
        """The methods that the workspace's traits add to types that it does not declare.

        It starts from the name, since that of a built-in type is in nearly every file.
        """
        if not space & facts.METHODS or not (
            isinstance(receiver, Instance) or (isinstance(receiver, Outside) and receiver.type)
        ):
            return []
        return [
            meaning
            for extension in self._adding(name)
            if self._covers(extension, receiver)
            for meaning in self.recursion.declared(Instance(extension), name, space=facts.METHODS)
        ]

    def _adding(self, name: str) -> list[Entity]:
        """The `impl`s of the traits that have a method. Their places last until a file changes."""
        key, store = ("added", name), self.store

        def gather() -> list[Entity]:
            if (places := store.searches.get(key)) is None:
                return self._extensions(name)
            return [Entity(file, number) for path, number in places if (file := store.file(path))]

        found: list[Entity] = self.memo.once(key, gather, circular=[], too_deep=[])
        if key not in store.searches and self.memo.knows(key):
            store.searches[key] = [(at.file.path, at.number) for at in found]
        return found

    def _extensions(self, name: str) -> list[Entity]:
        store, found = self.store, []
        modules = store.modules(self.language)
        traits = [
            Entity(file, number)
            for file in store.files(modules.adding(name))
            for number, decl in enumerate(file.facts.decls)
            if decl.kind == "interface" and name in file.facts.scopes[decl.body].names
        ]
        for trait in traits:
            for file in store.files(modules.extending(trait.file.path, trait.decl.name)):
                for number in file.facts.extensions:
                    bases = (
                        base
                        for expr in file.facts.decls[number].bases
                        for base in self.types.instances(file, expr)
                    )
                    if any(isinstance(base, Instance) and base.of == trait for base in bases):
                        found.append(Entity(file, number))
        return found

    def _covers(self, extension: Entity, receiver: Value) -> bool:
        file, target = extension.file, extension.decl.type
        is_blanket = self.generics.parameter(file, target) is not None
        own = self.inheritance.ancestors(receiver.of) if isinstance(receiver, Instance) else []
        for value in self.types.instances(file, target):
            if is_blanket:
                bounds = self.inheritance.ancestors(value.of) if isinstance(value, Instance) else []
                return all(b in own for b in bounds if b.decl.name and not b.file.is_prelude)
            if isinstance(value, Instance):
                return value.of in own
            if isinstance(value, Outside) and isinstance(receiver, Outside):
                return value.type == receiver.type
        return False
