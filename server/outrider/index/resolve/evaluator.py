"""The values of expressions and of declarations."""

from __future__ import annotations

from dataclasses import dataclass

from outrider.index import facts
from outrider.index.facts import Expr
from outrider.index.resolve.calls import Calls
from outrider.index.resolve.inheritance import Inheritance
from outrider.index.resolve.lookup import Lookup
from outrider.index.resolve.memo import Memo
from outrider.index.resolve.names import Names
from outrider.index.resolve.scopes import Scopes
from outrider.index.resolve.signatures import Signatures
from outrider.index.resolve.strategies import Strategies
from outrider.index.resolve.types import Types
from outrider.index.resolve.values import (
    ANYTHING,
    FUNCTION_KINDS,
    NO_CONTEXT,
    NOTHING,
    OUTSIDE_MEMBER,
    UNKNOWN,
    VARIABLE_KINDS,
    Binding,
    Class,
    Context,
    Entity,
    Function,
    Inherited,
    Instance,
    Meaning,
    Namespace,
    Outside,
    Value,
    Values,
    bounded,
    is_known,
    loosened,
    outside_instance,
    union,
)
from outrider.index.storage.store import File, Store

TUPLE = "tuple"
"""The prelude's class whose type arguments are its items, in order."""


@dataclass(eq=False)
class Evaluator:
    _store: Store
    _memo: Memo
    _types: Types
    _inheritance: Inheritance
    _scopes: Scopes
    _lookups: Strategies[Lookup]
    _signatures: Signatures
    _calls: Calls
    _names: Names
    traces_arguments: bool = False
    """Whether an untyped parameter holds what its own file passes to it. That shows where a call
    can go, but is too little to resolve a name by."""

    def value(self, file: File, expr: Expr, context: Context = NO_CONTEXT) -> Values:
        """What an expression may evaluate to."""
        match expr:
            case facts.Name(space=facts.VALUES) | facts.Member(space=facts.VALUES):
                values = union(map(self.read, self._names.meanings(file, expr, context)))
                # Where only a value can stand, a class with no constructor is its one instance.
                return tuple(
                    v.instance if isinstance(v, Class) and not self._signatures.of(v) else v
                    for v in values
                )
            case facts.Name() | facts.Member() | facts.Imported() | facts.Declared():
                return union(map(self.read, self._names.meanings(file, expr, context)))
            case facts.Result(call):
                return self._calls.result(file, call, context)
            case facts.This(owner):
                return self._this(Entity(file, owner), context)
            case facts.Super(owner):
                this = self._this(Entity(file, owner), context)
                return tuple(
                    Inherited(own.of, v)
                    for own in self._this(Entity(file, owner), NO_CONTEXT)
                    for v in this
                    if isinstance(own, Instance) and isinstance(v, Instance)
                )
            case facts.Builtin(name, holds):
                prelude = self._store.prelude(file.language)
                if not prelude or name not in prelude.facts.scopes[0].names:
                    return (outside_instance(Outside(name), exact=True),)
                entity = Entity(prelude, prelude.facts.scopes[0].names[name][0])
                held = [self.value(file, item, context) for item in holds]
                held += (
                    [NOTHING] * (len(entity.decl.type_parameters) - len(held))
                    if name == TUPLE
                    else []
                )
                return (Instance(entity, bounded(held), exact=True),)
            case facts.Text(inner) | facts.Items(inner):
                return self.value(file, inner, context)
            case facts.Either(options):
                return union(self.value(file, option, context) for option in options)
            case facts.Known(options):
                return self._best_known(file, options, context)
            case facts.Typed(annotation):
                return self._types.instances(file, annotation, context)
            case facts.TypeOf(inner):
                values = self.value(file, inner, context)
                return union([Class(v) if isinstance(v, Instance) else UNKNOWN] for v in values)
            case facts.Operation(operand, method, optional):
                values = self.value(file, operand, context)
                return union(self._calls.operate(v, method, optional=optional) for v in values)
            case facts.Apply(base, arguments):
                values = self.value(file, base, context)
                return union(self._subscript(file, v, arguments, context) for v in values)
            case facts.Item(of):
                return union(self._item(v, expr) for v in self.value(file, of, context))
            case facts.Expected(call, position):
                return self._calls.expected(file, call, position, context)
            case facts.ParameterOf(function, position):
                values = self.value(file, function, context)
                return union(self._calls.parameter(v, position) for v in values) or ANYTHING
        return ANYTHING

    def read(self, meaning: Meaning) -> Values:
        """The value of a name."""
        if isinstance(meaning, Binding):
            key = ("read", meaning)
            return self._memo.once(
                key, lambda: self._read(meaning), circular=NOTHING, too_deep=ANYTHING
            )
        if isinstance(meaning, Namespace):
            for file in self._scopes.replacing(meaning):
                if whole := file.facts.whole:
                    values: Values = self._memo.once(
                        ("whole", file),
                        lambda: self.value(file, whole),  # noqa: B023 (called at once)
                        circular=(),
                        too_deep=(),
                    )
                    return (meaning, *(v for v in values if isinstance(v, Class | Function)))
        return ANYTHING if meaning == OUTSIDE_MEMBER else (meaning,)

    def returned(self, function: Entity, context: Context) -> Values:
        def infer() -> Values:
            if function.decl.type:
                return self._types.instances(function.file, function.decl.type, context)
            function.file.facts.extract([function.number])
            values = self.value(function.file, function.decl.value, context)
            # An override may return something else, and no annotation says that it must not.
            overridable = function.is_member and not (context.receiver and context.receiver.exact)
            return union([values, ANYTHING]) if overridable else values

        key = ("returned", function, context)
        return self._memo.once(key, infer, circular=(), too_deep=ANYTHING)

    def variable(self, entity: Entity, context: Context) -> Values:
        file, decl = entity.file, entity.decl
        if annotation := entity.canonical().decl.type:
            values = self._types.instances(file, annotation, context)
            if len(values) > 1 and decl.at and decl.value and not entity.is_member:
                narrower = self.value(file, decl.value, context)
                return narrower if narrower and UNKNOWN not in narrower else values
            if entity.is_member and not entity.canonical().decl.flags & facts.DEFERRED:
                return union(map(self._lookups[file.language].stored, values))
            return values
        lookup = self._lookups[file.language]
        if decl.kind == "parameter" and (provider := lookup.injected(entity)):
            return loosened(lookup.injection(provider)) or ANYTHING
        values = self.value(file, decl.value, context)
        if decl.kind == "parameter" and UNKNOWN in values and self.traces_arguments:
            return union([values, self._calls.passed(entity)])
        if not entity.is_member:
            return values
        if decl.flags & facts.DEFERRED:
            return values or ANYTHING
        # What a class body assigns is a default, which subclasses and instances replace.
        return union([*map(self._lookups[file.language].stored, values), ANYTHING])

    def _best_known(self, file: File, options: tuple[Expr, ...], context: Context) -> Values:
        best = ANYTHING
        for option in options:
            values = self.value(file, option, context)
            if is_known(values):
                return values
            best = values if values and best == ANYTHING else best
        return best

    def _read(self, binding: Binding) -> Values:
        context = binding.context
        if binding.as_property:
            return self.returned(binding.entities[0], context)
        functions, groups = [], []
        for entity in binding.entities:
            decl = entity.decl
            if decl.kind in VARIABLE_KINDS:
                groups.append(self.variable(entity, context))
            elif decl.flags & facts.PROPERTY:
                groups.append(
                    () if decl.flags & facts.SECONDARY else self.returned(entity, context)
                )
            elif decl.kind in FUNCTION_KINDS:
                functions.append(entity)
            elif decl.kind == "object":
                groups.append((Instance(entity, exact=True),))
            elif decl.body >= 0:
                groups.append((Class(Instance(entity, exact=True)),))
            elif decl.flags & facts.TYPES:
                named = self._types.named(entity, (), context)
                groups.append(tuple(Class(v) if isinstance(v, Instance) else v for v in named))
            else:
                groups.append(ANYTHING)
        if functions:
            groups.insert(0, (Function(tuple(functions), context, binding.bound),))
        return union(groups)

    def _this(self, owner: Entity, context: Context) -> Values:
        inheritance = self._inheritance
        if owner.decl.kind == "extension":
            return (
                tuple(v for e in inheritance.extended(owner) for v in self._this(e, context))
                or ANYTHING
            )
        if owner.is_open:
            owner = inheritance.ancestors(owner)[0]
        if context.receiver and owner in inheritance.ancestors(context.receiver.of):
            return (context.receiver,)
        return (Instance(owner),)

    def _item(self, value: Value, item: facts.Item) -> Values:
        for ancestor in self._inheritance.lineage(value) if isinstance(value, Instance) else ():
            if isinstance(ancestor, Instance) and _is_tuple(ancestor):
                return union(ancestor.arguments[item.position : item.position + 1]) or ANYTHING
        values: Values = (value,) if item.methods else ANYTHING
        for method in item.methods:
            values = union(self._calls.operate(v, method) for v in values)
        return values

    def _subscript(
        self, file: File, value: Value, arguments: tuple[Expr, ...], context: Context
    ) -> Values:
        if isinstance(value, Class):
            if value.instance.of.decl.kind == "enum":
                return (value.instance,)
            given = bounded(
                self._types.instances(file, argument, context) for argument in arguments
            )
            return (Class(Instance(value.instance.of, given, value.instance.exact)),)
        return self._calls.operate(value, file.language.subscript_method)


def _is_tuple(value: Instance) -> bool:
    return value.of.file.is_prelude and value.of.decl.name == TUPLE
