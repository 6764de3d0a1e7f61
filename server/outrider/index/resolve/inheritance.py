"""What a type is made of: its bases, and the declarations that extend it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from outrider.index import facts
from outrider.index.resolve import offers
from outrider.index.resolve.generics import Generics
from outrider.index.resolve.memo import Memo
from outrider.index.resolve.namespaces import Namespaces
from outrider.index.resolve.recursion import Recursion
from outrider.index.resolve.values import (
    UNKNOWN,
    Ancestor,
    Class,
    Entity,
    Function,
    Instance,
)
from outrider.index.storage.store import File, Store


@dataclass(eq=False)
class Inheritance:
    _store: Store
    _memo: Memo
    _recursion: Recursion
    _generics: Generics
    _namespaces: Namespaces

    def lineage(self, instance: Instance) -> list[Ancestor]:
        """A type and its bases, in the order in which members are looked for."""

        def linearize() -> list[Ancestor]:
            order = self._recursion.inherited(instance)
            # A shared base comes after everything that derives from it.
            last = {a.of if isinstance(a, Instance) else a: n for n, a in enumerate(order)}
            last.pop(instance.of, None)
            return [instance, *(order[n] for n in sorted(last.values()))]

        instance = Instance(self._namespaces.primary(instance.of), instance.arguments)
        alone: list[Ancestor] = [instance, UNKNOWN]
        return self._memo.once(("lineage", instance), linearize, circular=alone, too_deep=alone)

    def ancestors(self, entity: Entity) -> list[Entity]:
        """Itself first."""
        return [a.of for a in self.lineage(Instance(entity)) if isinstance(a, Instance)]

    def parts(self, entity: Entity, member: str = "") -> list[Entity]:
        """A type's declarations: its own, those that merge with it, and its extensions.

        With a `member`, the extensions in other files that do not hold that name are left out.
        """

        def gather() -> list[Entity]:
            store, file, decl = self._store, entity.file, entity.decl
            merging = ("interface", "module")
            found = self._namespaces.parts(entity) + [
                other
                for other in entity.namesakes()
                if other != entity and other.decl.kind in merging and not other.decl.at
            ]
            if file.is_prelude:
                found += self._extensions(file).get(entity, ())
            elif decl.kind != "extension" and not (
                decl.kind == "module" and decl.flags & facts.TYPES
            ):
                paths = store.modules(file.language).extending(file.path, decl.name)
                if member:
                    holding = {file.path, *store.words.holding(member)}
                    paths = [path for path in paths if path in holding]
                paths = [
                    *offers.extending(store, paths, decl.name),
                    *(p.file.path for p in found[1:]),
                ]
                found += self._extensions_in(list(dict.fromkeys(paths)), entity)
            return found

        key = "parts", entity, member
        return self._memo.once(key, gather, circular=[entity], too_deep=[entity])

    def holder(self, member: Entity) -> Entity | None:
        """The type that a declaration is a member of, wherever it is written."""
        owner = member.owner if member.is_member else None
        if owner and owner.decl.kind == "extension":
            return self.subjects(owner)[0]
        return owner and self._namespaces.primary(owner)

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

    def _extensions_in(self, paths: Sequence[str], entity: Entity) -> list[Entity]:
        """A type's extensions in some files. A file known to extend only others is not opened."""
        known: dict[str, set[tuple[str, int]]] = self._store.searches.setdefault("extended", {})
        place, found = (entity.file.path, entity.number), list[Entity]()
        likely = [p for p in paths if p == entity.file.path or p not in known or place in known[p]]
        for file in self._store.files(likely):
            extensions = self._extensions(file)
            if not file.facts.extensions or self._memo.knows(("extensions", file)):
                known[file.path] = {(target.file.path, target.number) for target in extensions}
            found += extensions.get(entity, ())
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
