"""What the name of an argument means: a parameter, or a field of the class that is called."""

from __future__ import annotations

from typing import TYPE_CHECKING

from outrider.index import facts
from outrider.index.resolve.values import (
    ANYTHING,
    UNKNOWN,
    Binding,
    Class,
    Entity,
    Function,
    Inherited,
    Instance,
    Meaning,
    Value,
)
from outrider.index.storage.store import File

if TYPE_CHECKING:
    from outrider.index.resolve.resolver import Resolver


def meanings(resolver: Resolver, file: File, keyword: facts.Keyword) -> list[Meaning]:
    callees = resolver.evaluator.value(file, file.facts.call(keyword.call).callee) or ANYTHING
    return [meaning for callee in callees for meaning in _of(resolver, callee, keyword.name)]


def _of(resolver: Resolver, callee: Value, name: str) -> list[Meaning]:
    if callee == UNKNOWN:
        return [UNKNOWN]
    if isinstance(callee, Class):
        return _of_class(resolver, callee.instance, name)
    return _named(_parameters(resolver.calls.signatures(callee)), name)


def _of_class(resolver: Resolver, made: Instance, name: str) -> list[Meaning]:
    """A constructor is taken to hand its `**rest` to its base's, and the last to set fields."""
    constructors = resolver.calls.signatures(Class(made))
    for ancestor in resolver.inheritance.ancestors(made.of):
        if not constructors or constructors[0].overloads[0].owner != ancestor:
            continue
        parameters = _parameters(constructors)
        found = _named(parameters, name)
        if found or not any(p.decl.flags & facts.KEYWORD_REST for p in parameters):
            return found
        constructors = resolver.calls.signatures(Inherited(ancestor, made))
    return [
        meaning
        for meaning in resolver.members.declared(made, name)
        if isinstance(meaning, Binding) and any(map(_is_declared_field, meaning.entities))
    ]


def _parameters(functions: list[Function]) -> list[Entity]:
    """Overload signatures give way to the function that implements them."""
    return [
        Entity(entity.file, number)
        for function in functions
        for entity in dict.fromkeys(overload.canonical() for overload in function.overloads)
        for number in entity.decl.parameters
    ]


def _named(parameters: list[Entity], name: str) -> list[Meaning]:
    return [
        Binding((parameter,))
        for parameter in parameters
        if parameter.decl.name == name
        and not parameter.decl.flags & (facts.REST | facts.KEYWORD_REST | facts.POSITIONAL_ONLY)
    ]


def _is_declared_field(entity: Entity) -> bool:
    return entity.decl.kind == "field" and not entity.decl.flags & facts.DEFERRED
