"""The values that a type stands for, through aliases and type parameters."""

from __future__ import annotations

from dataclasses import dataclass

from outrider.index import facts
from outrider.index.facts import Expr
from outrider.index.resolve.generics import Generics
from outrider.index.resolve.memo import Memo
from outrider.index.resolve.recursion import Recursion
from outrider.index.resolve.values import (
    A_TYPE,
    ANYTHING,
    FUNCTION_KINDS,
    NO_CONTEXT,
    Binding,
    Class,
    Context,
    Entity,
    Function,
    Instance,
    Meaning,
    Namespace,
    Outside,
    Value,
    Values,
    bounded,
    outside_instance,
    union,
)
from outrider.index.storage.store import File


@dataclass(eq=False)
class Types:
    _memo: Memo
    _recursion: Recursion
    _generics: Generics

    def instances(self, file: File, expr: Expr, context: Context = NO_CONTEXT) -> Values:
        """The values that a type stands for."""
        arguments: tuple[Values, ...] = ()
        match expr:
            case facts.Either(options):
                return union(self.instances(file, option, context) for option in options)
            case facts.TypeOf(inner):
                return tuple(map(_or_subclass, self._recursion.value(file, inner, context)))
            case facts.This():
                return self._recursion.value(file, expr, context)
            case facts.Result():
                return union(map(_instance, self._recursion.value(file, expr, context)))
            case facts.Apply(base, given):
                expr, arguments = base, bounded(self.instances(file, a, context) for a in given)
        meanings = self._recursion.meanings(file, expr, context, space=A_TYPE)
        return union(self._instances(meaning, arguments, context) for meaning in meanings)

    def _instances(self, meaning: Meaning, arguments: tuple[Values, ...], use: Context) -> Values:
        if isinstance(meaning, Binding):
            use = meaning.context if _is_associated(meaning.entities[0]) else use
            return union(self.named(entity, arguments, use) for entity in _one_type(meaning))
        if isinstance(meaning, Namespace):
            return union(_instance(v) for v in self._recursion.read(meaning)[1:]) or ANYTHING
        if isinstance(meaning, Outside):
            holds = arguments[0] if len(arguments) == 1 else ()
            return (outside_instance(meaning, exact=False, holds=holds),)
        return ANYTHING

    def named(self, entity: Entity, arguments: tuple[Values, ...], use: Context) -> Values:
        file, decl = entity.file, entity.decl
        if decl.kind == "type parameter":
            for parameter, values in use.types:
                if parameter == entity and not (values == ANYTHING and decl.flags & facts.TYPES):
                    return values
        elif decl.kind in FUNCTION_KINDS and not decl.name:
            return (Function((entity,), use),)
        elif decl.body >= 0:
            if not decl.name and decl.type_parameters:  # written in place, amid type parameters
                arguments = bounded(self.instances(file, p, use) for p in decl.type_parameters)
            return (Instance(entity, arguments),)

        around = use if _is_associated(entity) else NO_CONTEXT

        def expand() -> Values:
            if decl.kind == "type parameter":
                return self.instances(file, decl.type)
            if _is_associated(entity):
                return self.instances(file, decl.value, around)
            if decl.kind == "type":
                context = self._generics.context(Instance(entity, arguments), None)
                return self.instances(file, decl.value, context)
            if decl.type or decl.kind == "parameter":
                return union(map(_instance, self._recursion.variable(entity, use)))
            renames = arguments and isinstance(decl.value, facts.Name | facts.Member)
            if renames:
                meanings = self._recursion.meanings(file, decl.value, space=A_TYPE)
                return union(self._instances(meaning, arguments, use) for meaning in meanings)
            return self.instances(file, decl.value)

        key = ("type", entity, arguments, around)
        return self._memo.once(key, expand, circular=ANYTHING, too_deep=ANYTHING)


def _is_associated(entity: Entity) -> bool:
    """A type alias that is a member, and so may mention its holder's type parameters."""
    return entity.decl.kind == "type" and entity.is_member


def _one_type(binding: Binding) -> list[Entity]:
    """Interfaces of one name are parts of one type."""
    classes = [e for e in binding.entities if e.decl.kind != "interface"]
    return classes or list(binding.entities[:1])


def _or_subclass(value: Value) -> Value:
    """What is declared to be `typeof Base` may as well be a subclass of that."""
    return (
        Class(Instance(value.instance.of, value.instance.arguments))
        if isinstance(value, Class)
        else value
    )


def _instance(value: Value) -> Values:
    return (
        (Instance(value.instance.of, value.instance.arguments),)
        if isinstance(value, Class)
        else ANYTHING
    )
