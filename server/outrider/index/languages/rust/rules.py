"""How Rust finds a method: in the type, in its traits, and then in what it points to."""

from __future__ import annotations

from outrider.index import facts
from outrider.index.languages.rust.impls import Impls
from outrider.index.resolve.lookup import Lookup
from outrider.index.resolve.values import (
    UNKNOWN,
    Binding,
    Class,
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

    def star_brings(self, source: Value, name: str) -> bool:
        """`use Kind::*` brings only what the type's own body declares: its variants."""
        owner = source.instance.of if isinstance(source, Class) else None
        if not owner or owner.decl.kind == "module" or owner.decl.body < 0:
            return True
        return name in owner.file.facts.scopes[owner.decl.body].names

    def own(
        self, holder: Instance, receiver: Instance, name: str, space: int, static: bool
    ) -> list[Meaning]:
        """What implements a trait counts only if the type has no such member of its own."""
        is_data = holder.of.decl.kind in ("class", "enum")  # a field or a variant needs no `impl`
        if is_data and (found := self.in_part(holder.of, holder, receiver, name, space, static)):
            return gathered(found)
        own: list[Meaning] = []
        implementing: list[Meaning] = []
        for part in self.inheritance.parts(holder.of, name):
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
        if not (impls := Impls(self).adding(name)):
            return []
        above = self.inheritance.ancestors(receiver.of) if isinstance(receiver, Instance) else []
        own = {entity.place for entity in above}
        outside = receiver.type if isinstance(receiver, Outside) else None
        return [
            meaning
            for impl in impls
            if impl.required <= own and impl.outside in (None, outside)
            if (file := self.store.file(impl.path))
            for meaning in self.recursion.declared(
                Instance(Entity(file, impl.number)), name, space=facts.METHODS
            )
        ]
