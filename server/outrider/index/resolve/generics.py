"""What type parameters stand for: a type's arguments, or what a value shows of them."""

from __future__ import annotations

from typing import TYPE_CHECKING

from outrider.index import facts
from outrider.index.facts import Expr
from outrider.index.resolve.values import (
    A_TYPE,
    ANYTHING,
    FUNCTION_KINDS,
    UNKNOWN,
    Binding,
    Class,
    Context,
    Entity,
    Function,
    Instance,
    Values,
    loosened,
    union,
)
from outrider.index.storage.store import File

if TYPE_CHECKING:
    from outrider.index.resolve.resolver import Resolver


class Generics:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver

    def parameters(self, entity: Entity) -> list[Entity]:
        found = (self.parameter(entity.file, expr) for expr in entity.decl.type_parameters)
        return list(dict.fromkeys(filter(None, found)))

    def parameter(self, file: File, expr: Expr) -> Entity | None:
        if isinstance(expr, facts.Name | facts.Declared):
            match self._resolver.names.meanings(file, expr, space=A_TYPE):
                case [Binding([entity])] if entity.decl.kind == "type parameter":
                    return entity
        return None

    def context(self, holder: Instance, receiver: Instance | None) -> Context:
        """For reading a member that `holder`'s type declares."""
        if not holder.arguments:
            return Context(receiver)
        parameters = self.parameters(holder.of)
        return Context(receiver, tuple(zip(parameters, holder.arguments, strict=False)))

    def part_context(self, part: Entity, holder: Instance, receiver: Instance | None) -> Context:
        """An extension has its own names for the type's arguments, and may fix some of them."""
        if part.decl.kind != "extension" or not part.decl.type_parameters:
            return self.context(holder, receiver)
        types: list[tuple[Entity, Values]] = []
        for expr, held in zip(part.decl.type_parameters, holder.arguments, strict=False):
            parameter = self.parameter(part.file, expr)
            if parameter and held != ANYTHING:
                types.append((parameter, held))
        return Context(receiver, tuple(types))

    def is_open(self, file: File, pattern: Expr, types: dict[Entity, Values]) -> bool:
        """Whether a type holds a parameter that is not yet bound."""
        match pattern:
            case facts.Apply(_, inner) | facts.Either(inner):
                return any(self.is_open(file, part, types) for part in inner)
            case facts.TypeOf(facts.TypeOf(facts.Typed(instance))):
                return self.is_open(file, instance, types)
            case facts.Declared(number):
                return self.is_open(file, file.facts.decls[number].type, types)
        parameter = self.parameter(file, pattern)
        return parameter is not None and parameter not in types

    def unify(self, file: File, pattern: Expr, values: Values, types: dict[Entity, Values]) -> None:
        instances, lineage = self._resolver.types.instances, self._resolver.inheritance.lineage
        match pattern:
            case facts.Either(options):
                for option in sorted(options, key=lambda option: isinstance(option, facts.Name)):
                    self.unify(file, option, values, types)
            case facts.TypeOf(facts.TypeOf(facts.Typed(instance))):
                made = tuple(v.instance if isinstance(v, Class) else UNKNOWN for v in values)
                self.unify(file, instance, loosened(made), types)
            case facts.Declared(number) if file.facts.decls[number].kind in FUNCTION_KINDS:
                results = union(self._resolver.calls.operate(value, "") for value in values)
                self.unify(file, file.facts.decls[number].type, results, types)
            case facts.Apply(base, patterns):
                wanted = {v.of for v in instances(file, base) if isinstance(v, Instance)}
                for value in values:
                    if isinstance(value, Function):
                        for interface in wanted:
                            result = self._result_pattern(interface, patterns)
                            if self.is_open(file, result, types):
                                self.unify(
                                    file, result, self._resolver.calls.operate(value, ""), types
                                )
                    for ancestor in lineage(value) if isinstance(value, Instance) else ():
                        if isinstance(ancestor, Instance) and ancestor.of in wanted:
                            for inner, held in zip(patterns, ancestor.arguments, strict=False):
                                self.unify(file, inner, held, types)
            case _:
                if (parameter := self.parameter(file, pattern)) and values != ANYTHING:
                    types.setdefault(parameter, values)

    def _result_pattern(self, interface: Entity, patterns: tuple[Expr, ...]) -> Expr:
        """The type argument that a callable interface returns."""
        given = dict(zip(self.parameters(interface), patterns, strict=False))
        for function in self._resolver.calls.signatures(Instance(interface)):
            method = function.overloads[0]
            if parameter := self.parameter(method.file, method.decl.type):
                return given.get(parameter)
        return None
