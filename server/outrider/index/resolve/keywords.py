"""What the name of an argument means: a parameter, or a field of the class that is called."""

from __future__ import annotations

from dataclasses import dataclass

from outrider.index import facts
from outrider.index.resolve.inheritance import Inheritance
from outrider.index.resolve.members import Members
from outrider.index.resolve.recursion import Recursion
from outrider.index.resolve.signatures import Signatures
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


@dataclass(eq=False)
class Keywords:
    _recursion: Recursion
    _inheritance: Inheritance
    _members: Members
    _signatures: Signatures

    def meanings(self, file: File, keyword: facts.Keyword) -> list[Meaning]:
        callees = self._recursion.value(file, file.facts.call(keyword.call).callee) or ANYTHING
        return [meaning for callee in callees for meaning in self._of(callee, keyword.name)]

    def _of(self, callee: Value, name: str) -> list[Meaning]:
        if callee == UNKNOWN:
            return [UNKNOWN]
        if isinstance(callee, Class):
            return self._of_class(callee.instance, name)
        return _named(_parameters(self._signatures.of(callee)), name)

    def _of_class(self, made: Instance, name: str) -> list[Meaning]:
        """A constructor is taken to hand its `**rest` to its base's, and the last to set fields."""
        constructors = self._signatures.of(Class(made))
        for ancestor in self._inheritance.ancestors(made.of):
            if not constructors or constructors[0].overloads[0].owner != ancestor:
                continue
            parameters = _parameters(constructors)
            found = _named(parameters, name)
            if found or not any(p.decl.flags & facts.KEYWORD_REST for p in parameters):
                return found
            constructors = self._signatures.of(Inherited(ancestor, made))
        return [
            meaning
            for meaning in self._members.declared(made, name)
            if isinstance(meaning, Binding) and any(map(_is_declared_field, meaning.entities))
        ]


def _parameters(functions: list[Function]) -> list[Entity]:
    """Overload signatures give way to the function that implements them."""
    return [
        Entity(entity.file, number)
        for function in functions
        for entity in dict.fromkeys(overload.canonical() for overload in function.overloads)
        for number in entity.parameters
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
