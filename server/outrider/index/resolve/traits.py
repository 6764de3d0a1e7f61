"""Methods that the workspace's traits add to types that it does not declare."""

from __future__ import annotations

from typing import TYPE_CHECKING

from outrider.index import facts
from outrider.index.languages.language import Language
from outrider.index.resolve.values import Entity, Instance, Meaning, Outside, Value

if TYPE_CHECKING:
    from outrider.index.resolve.resolver import Resolver


def added(resolver: Resolver, language: Language, receiver: Value, name: str) -> list[Meaning]:
    """Starts from the method's name, since the name of a built-in type is in nearly every file."""
    extensions: list[Entity] = resolver.once(
        ("added", language, name),
        lambda: _extensions(resolver, language, name),
        circular=[],
        too_deep=[],
    )
    return [
        meaning
        for extension in extensions
        if _covers(resolver, extension, receiver)
        for meaning in resolver.members.declared(Instance(extension), name, space=facts.METHODS)
    ]


def _extensions(resolver: Resolver, language: Language, name: str) -> list[Entity]:
    store, found = resolver.store, []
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
                    for base in resolver.types.instances(file, expr)
                )
                if any(isinstance(base, Instance) and base.of == trait for base in bases):
                    found.append(Entity(file, number))
    return found


def _covers(resolver: Resolver, extension: Entity, receiver: Value) -> bool:
    file, target = extension.file, extension.decl.type
    is_blanket = resolver.generics.parameter(file, target) is not None
    own = resolver.inheritance.ancestors(receiver.of) if isinstance(receiver, Instance) else []
    for value in resolver.types.instances(file, target):
        if is_blanket:
            bounds = resolver.inheritance.ancestors(value.of) if isinstance(value, Instance) else []
            return all(b in own for b in bounds if b.decl.name and not b.file.is_prelude)
        if isinstance(value, Instance):
            return value.of in own
        if isinstance(value, Outside) and isinstance(receiver, Outside):
            return value.type == receiver.type
    return False
