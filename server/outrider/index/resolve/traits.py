"""Methods that the workspace's traits add to types that it does not declare."""

from __future__ import annotations

from dataclasses import dataclass

from outrider.index.languages.language import Language
from outrider.index.resolve.generics import Generics
from outrider.index.resolve.inheritance import Inheritance
from outrider.index.resolve.memo import Memo
from outrider.index.resolve.types import Types
from outrider.index.resolve.values import Entity, Instance, Outside, Value
from outrider.index.storage.store import Store


@dataclass(eq=False)
class Traits:
    _store: Store
    _memo: Memo
    _generics: Generics
    _types: Types
    _inheritance: Inheritance

    def adding(self, language: Language, receiver: Value, name: str) -> list[Entity]:
        """The extensions that give a receiver a method of this name.

        It starts from the name, since that of a built-in type is in nearly every file.
        """
        extensions: list[Entity] = self._memo.once(
            ("added", language, name),
            lambda: self._extensions(language, name),
            circular=[],
            too_deep=[],
        )
        return [extension for extension in extensions if self._covers(extension, receiver)]

    def _extensions(self, language: Language, name: str) -> list[Entity]:
        store, found = self._store, []
        modules = store.modules(language)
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
                        for base in self._types.instances(file, expr)
                    )
                    if any(isinstance(base, Instance) and base.of == trait for base in bases):
                        found.append(Entity(file, number))
        return found

    def _covers(self, extension: Entity, receiver: Value) -> bool:
        file, target = extension.file, extension.decl.type
        is_blanket = self._generics.parameter(file, target) is not None
        own = self._inheritance.ancestors(receiver.of) if isinstance(receiver, Instance) else []
        for value in self._types.instances(file, target):
            if is_blanket:
                bounds = (
                    self._inheritance.ancestors(value.of) if isinstance(value, Instance) else []
                )
                return all(b in own for b in bounds if b.decl.name and not b.file.is_prelude)
            if isinstance(value, Instance):
                return value.of in own
            if isinstance(value, Outside) and isinstance(receiver, Outside):
                return value.type == receiver.type
        return False
