"""Works out type parameters from the values that a call is given."""

from __future__ import annotations

from dataclasses import dataclass

from outrider.index import facts
from outrider.index.facts import Expr
from outrider.index.resolve.generics import Generics
from outrider.index.resolve.inheritance import Inheritance
from outrider.index.resolve.recursion import Recursion
from outrider.index.resolve.signatures import Signatures
from outrider.index.resolve.types import Types
from outrider.index.resolve.values import (
    ANYTHING,
    FUNCTION_KINDS,
    UNKNOWN,
    Class,
    Entity,
    Function,
    Instance,
    Values,
    loosened,
    union,
)
from outrider.index.storage.store import File


@dataclass(eq=False)
class Inference:
    _recursion: Recursion
    _generics: Generics
    _types: Types
    _inheritance: Inheritance
    _signatures: Signatures

    def is_open(self, file: File, pattern: Expr, types: dict[Entity, Values]) -> bool:
        """Whether a type holds a parameter that is not yet bound."""
        match pattern:
            case facts.Apply(_, inner) | facts.Either(inner):
                return any(self.is_open(file, part, types) for part in inner)
            case facts.TypeOf(facts.TypeOf(facts.Typed(instance))):
                return self.is_open(file, instance, types)
            case facts.Declared(number):
                return self.is_open(file, file.facts.decls[number].type, types)
        parameter = self._generics.parameter(file, pattern)
        return parameter is not None and parameter not in types

    def unify(self, file: File, pattern: Expr, values: Values, types: dict[Entity, Values]) -> None:
        instances, lineage = self._types.instances, self._inheritance.lineage
        match pattern:
            case facts.Either(options):
                for option in sorted(options, key=lambda option: isinstance(option, facts.Name)):
                    self.unify(file, option, values, types)
            case facts.TypeOf(facts.TypeOf(facts.Typed(instance))):
                made = tuple(v.instance if isinstance(v, Class) else UNKNOWN for v in values)
                self.unify(file, instance, loosened(made), types)
            case facts.Declared(number) if file.facts.decls[number].kind in FUNCTION_KINDS:
                results = union(self._recursion.operate(value, "") for value in values)
                self.unify(file, file.facts.decls[number].type, results, types)
            case facts.Apply(base, patterns):
                wanted = {v.of for v in instances(file, base) if isinstance(v, Instance)}
                for value in values:
                    if isinstance(value, Function):
                        for interface in wanted:
                            result = self._result_pattern(interface, patterns)
                            if self.is_open(file, result, types):
                                self.unify(file, result, self._recursion.operate(value, ""), types)
                    for ancestor in lineage(value) if isinstance(value, Instance) else ():
                        if isinstance(ancestor, Instance) and ancestor.of in wanted:
                            for inner, held in zip(patterns, ancestor.arguments, strict=False):
                                self.unify(file, inner, held, types)
            case _:
                if (parameter := self._generics.parameter(file, pattern)) and values != ANYTHING:
                    types.setdefault(parameter, values)

    def _result_pattern(self, interface: Entity, patterns: tuple[Expr, ...]) -> Expr:
        """The type argument that a callable interface returns."""
        given = dict(zip(self._generics.parameters(interface), patterns, strict=False))
        for function in self._signatures.of(Instance(interface)):
            method = function.overloads[0]
            if parameter := self._generics.parameter(method.file, method.decl.type):
                return given.get(parameter)
        return None
