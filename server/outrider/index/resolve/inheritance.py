"""What a type is made of: its bases, and the declarations that extend it."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass

from outrider.index import facts
from outrider.index.resolve import offers
from outrider.index.resolve.generics import Generics
from outrider.index.resolve.memo import Memo
from outrider.index.resolve.recursion import Recursion
from outrider.index.resolve.types import Types
from outrider.index.resolve.values import (
    FUNCTION_KINDS,
    UNKNOWN,
    Class,
    Entity,
    Function,
    Instance,
    Outside,
    Unknown,
    Value,
    Values,
)
from outrider.index.storage.store import File, Store

Ancestor = Instance | Outside | Unknown


@dataclass(eq=False)
class Inheritance:
    _store: Store
    _memo: Memo
    _recursion: Recursion
    _generics: Generics
    _types: Types

    def lineage(self, instance: Instance) -> list[Ancestor]:
        """A type and its bases, in the order in which members are looked for."""

        def linearize() -> list[Ancestor]:
            embeds = instance.of.file.language.embeds
            order = self._by_depth(instance) if embeds else self._by_base(instance)
            # A shared base comes after everything that derives from it.
            last = {a.of if isinstance(a, Instance) else a: n for n, a in enumerate(order)}
            last.pop(instance.of, None)
            return [instance, *(order[n] for n in sorted(last.values()))]

        instance = Instance(instance.of, instance.arguments)
        alone: list[Ancestor] = [instance, UNKNOWN]
        return self._memo.once(("lineage", instance), linearize, circular=alone, too_deep=alone)

    def ancestors(self, entity: Entity) -> list[Entity]:
        """Itself first."""
        return [a.of for a in self.lineage(Instance(entity)) if isinstance(a, Instance)]

    def parts(self, entity: Entity) -> list[Entity]:
        """A type's declarations: its own, those that merge with it, and its extensions."""

        def gather() -> list[Entity]:
            store, file, decl = self._store, entity.file, entity.decl
            merging = ("interface", "module")
            found = [entity] + [
                other
                for other in entity.namesakes()
                if other != entity and other.decl.kind in merging and not other.decl.at
            ]
            if file.is_prelude:
                found += self._extensions(file).get(entity, ())
            elif not file.language.is_typed or decl.kind not in ("module", "extension"):
                paths = store.modules(file.language).extending(file.path, decl.name)
                for other in store.files(offers.extending(store, paths, decl.name)):
                    found += self._extensions(other).get(entity, ())
            return found

        return self._memo.once(("parts", entity), gather, circular=[entity], too_deep=[entity])

    def holder(self, member: Entity) -> Entity | None:
        """The type that a declaration is a member of, wherever it is written."""
        owner = member.owner if member.is_member else None
        if owner and owner.decl.kind == "extension":
            return self.subjects(owner)[0]
        return owner

    def subjects(self, extension: Entity) -> list[Entity]:
        """The workspace's types that an extension adds to. It stands in for any other type."""
        own = [e for e in self.extended(extension) if not e.file.is_prelude]
        blanket = self._generics.parameter(extension.file, extension.decl.type)
        return own if own and not blanket else [extension]

    def extended(self, extension: Entity) -> list[Entity]:
        targets = []
        for value in self._recursion.value(extension.file, extension.decl.value):
            match value:
                case Class(Instance(target)) | Function([*_, target]):
                    targets.append(target)
                case Instance(target) if target.decl.kind == "object":
                    targets.append(target)
        return targets

    def overrides(self, method: Entity, other: Entity) -> bool:
        """Of two namesakes, whether the first takes the other's place in a subtype."""
        owner = method.owner
        if not method.file.language.is_typed or owner is None:
            return True
        if method.decl.kind not in FUNCTION_KINDS or other.decl.kind not in FUNCTION_KINDS:
            return method.decl.kind == other.decl.kind
        lineage = self.lineage(Instance(owner))
        base = next((a for a in lineage if isinstance(a, Instance) and a.of == other.owner), None)
        if owner.decl.kind == "extension":
            return base is not None
        if owner == other.owner or len(method.decl.parameters) != len(other.decl.parameters):
            return False
        context = self._generics.context(base or Instance(owner), None)
        instances = self._types.instances
        return all(
            _erased(instances(method.file, method.file.facts.decls[own].type))
            == _erased(instances(other.file, other.file.facts.decls[theirs].type, context))
            for own, theirs in zip(method.decl.parameters, other.decl.parameters, strict=True)
        )

    def _by_base(self, instance: Instance) -> list[Ancestor]:
        """The lineage of each base in turn."""
        found: list[Ancestor] = []
        for part in self.parts(instance.of):
            context = self._generics.part_context(part, instance, None)
            for expr in part.decl.bases:
                for base in self._types.instances(part.file, expr, context):
                    found += self.lineage(base) if isinstance(base, Instance) else [_as_base(base)]
        return found

    def _by_depth(self, instance: Instance) -> list[Ancestor]:
        """Each embedded type once, the shallowest first."""
        found: list[Ancestor] = [instance]
        seen = {instance.of}
        for holder in found:
            if not isinstance(holder, Instance):
                continue
            context = self._generics.context(holder, None)
            for expr in holder.of.decl.bases:
                for base in self._types.instances(holder.of.file, expr, context):
                    if not isinstance(base, Instance):
                        found.append(_as_base(base))
                    elif base.of not in seen:
                        seen.add(base.of)
                        found.append(base)
        return found

    def _extensions(self, file: File) -> dict[Entity, list[Entity]]:
        def gather() -> dict[Entity, list[Entity]]:
            found = defaultdict(list)
            for number in file.facts.extensions:
                for target in self.extended(Entity(file, number)):
                    found[target].append(Entity(file, number))
            return found

        if not file.facts.extensions:
            return {}
        return self._memo.once(("extensions", file), gather, circular={}, too_deep={})


def _as_base(value: Value) -> Ancestor:
    return Outside(type=value.type, origin=value.origin) if isinstance(value, Outside) else UNKNOWN


def _erased(values: Values) -> list[object]:
    """Types without their arguments, but for a built-in class such as an array."""
    return [
        (v.of, [_erased(held) for held in v.arguments if v.of.decl.flags & facts.FINAL])
        if isinstance(v, Instance)
        else v.type
        if isinstance(v, Outside)
        else v
        for v in values
    ]
