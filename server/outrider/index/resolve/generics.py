"""Pairs the type parameters of a declaration with the arguments of its type."""

from __future__ import annotations

from dataclasses import dataclass

from outrider.index import facts
from outrider.index.facts import Expr
from outrider.index.resolve.recursion import Recursion
from outrider.index.resolve.values import (
    A_TYPE,
    ANYTHING,
    Binding,
    Context,
    Entity,
    Instance,
    Values,
)
from outrider.index.storage.store import File


@dataclass(eq=False)
class Generics:
    _recursion: Recursion

    def parameters(self, entity: Entity) -> list[Entity]:
        found = (self.parameter(entity.file, expr) for expr in entity.decl.type_parameters)
        return list(dict.fromkeys(filter(None, found)))

    def parameter(self, file: File, expr: Expr) -> Entity | None:
        if isinstance(expr, facts.Name | facts.Declared):
            match self._recursion.meanings(file, expr, space=A_TYPE):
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
