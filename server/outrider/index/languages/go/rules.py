"""How Go finds a member through embedded types, and which methods an interface's call runs."""

from __future__ import annotations

from outrider.index.facts import Ref
from outrider.index.queries.certainty import EXCLUDED, POSSIBLE, Certainty, Verdict
from outrider.index.queries.dispatch import Dynamic
from outrider.index.resolve.lookup import Lookup
from outrider.index.resolve.values import (
    Ancestor,
    Entity,
    Instance,
    Meaning,
    Outside,
    Value,
    as_base,
    entities_of,
)
from outrider.index.storage.store import File


class Embedding(Lookup):
    def inherited(self, instance: Instance) -> list[Ancestor]:
        """Each embedded type once, the shallowest first."""
        found: list[Ancestor] = [instance]
        seen = {instance.of}
        for holder in found:
            if not isinstance(holder, Instance):
                continue
            context = self.generics.context(holder, None)
            for expr in holder.of.decl.bases:
                for base in self.types.instances(holder.of.file, expr, context):
                    if not isinstance(base, Instance):
                        found.append(as_base(base))
                    elif base.of not in seen:
                        seen.add(base.of)
                        found.append(base)
        return found

    def own(
        self, holder: Instance, receiver: Instance, name: str, space: int, static: bool
    ) -> list[Meaning]:
        """Each build may have its own declaration, so all count."""
        return [
            meaning
            for part in self.inheritance.parts(holder.of)
            for meaning in self.in_part(part, holder, receiver, name, space, static)
        ]

    def provides(self, found: list[Meaning], required: list[Meaning]) -> bool:
        """It takes a method of the same signature, of which the length is compared."""
        return bool(_shapes(found) & _shapes(required))


class Interfaces(Dynamic):
    def is_overridden_by(self, other: Entity) -> bool:
        """A method only hides that of an embedded struct."""
        is_of_interface = self.holder and self.holder.decl.kind == "interface"
        return bool(is_of_interface) and super().is_overridden_by(other)

    def through(self, receiver: Value, meanings: list[Meaning], file: File, ref: Ref) -> Verdict:
        """Whether the name is an interface's, which some type satisfies by means of the target."""
        members, decl = self.resolver.members, self.target.decl
        if decl.kind != "method":
            return EXCLUDED
        declared = next(iter(entities_of(meanings)), None)
        if declared is None:  # an outside type may be an interface, but has only exported names
            is_package = isinstance(receiver, Outside) and receiver.name
            return POSSIBLE if decl.name[:1].isupper() and not is_package else EXCLUDED
        interface = self.resolver.inheritance.holder(declared)
        if not interface or interface.decl.kind != "interface":
            return EXCLUDED
        if isinstance(receiver, Instance) and receiver.of.decl.kind == "interface":
            interface = receiver.of
        for subtype in self.family.types:
            reached = members.declared(Instance(subtype), decl.name)
            if self.has_target(reached) and members.satisfies(subtype, interface):
                return Verdict(Certainty.CONFIRMED, declared)
        return EXCLUDED


def _shapes(meanings: list[Meaning]) -> set[tuple[str, int]]:
    return {(entity.decl.kind, len(entity.decl.parameters)) for entity in entities_of(meanings)}
