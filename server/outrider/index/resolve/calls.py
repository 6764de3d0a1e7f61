"""Calls: which overload they reach, what their type parameters become, and what they return."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from outrider.index import facts
from outrider.index.facts import CallSite, Decl
from outrider.index.resolve.arguments import Site, match_arguments
from outrider.index.resolve.generics import Generics
from outrider.index.resolve.inference import Inference
from outrider.index.resolve.lookup import Lookup
from outrider.index.resolve.memo import Memo
from outrider.index.resolve.overloads import Overloads
from outrider.index.resolve.recursion import Recursion
from outrider.index.resolve.signatures import Signatures
from outrider.index.resolve.strategies import Strategies
from outrider.index.resolve.types import Types
from outrider.index.resolve.values import (
    ANYTHING,
    NOTHING,
    Class,
    Context,
    Entity,
    Function,
    Instance,
    Meaning,
    Outside,
    Unknown,
    Value,
    Values,
    bounded,
    loosened,
    outside_instance,
    union,
)
from outrider.index.storage.store import File

_MAX_TRACED_CALLS = 4


@dataclass(eq=False)
class Calls:
    _memo: Memo
    _recursion: Recursion
    _generics: Generics
    _types: Types
    _lookups: Strategies[Lookup]
    _overloads: Strategies[Overloads]
    _signatures: Signatures
    _inference: Inference

    def result(self, file: File, number: int, context: Context) -> Values:
        def infer() -> Values:
            site = Site(file, file.facts.call(number), context)
            callees = self._recursion.value(file, site.call.callee, context)
            is_result = self._overloads[file.language].is_result
            return union((c,) if is_result(c, site) else self._call(c, site) for c in callees)

        key = ("result", file, number, context)
        return self._memo.once(key, infer, circular=(), too_deep=ANYTHING)

    def operate(self, operand: Value, method: str, *, optional: bool = False) -> Values:
        """The result of calling a value's method, or else the value, with unknown arguments."""
        callees: Values = (operand,)
        if method:
            found: list[Meaning] = []
            if isinstance(operand, Instance):
                found = self._lookups[operand.of.file.language].operator(operand, method)
            if not found:
                return (operand,) if optional and not isinstance(operand, Outside) else ANYTHING
            callees = union(map(self._recursion.read, found))
        return union(self._call(callee, None) for callee in callees)

    def expected(self, file: File, number: int, position: int, context: Context) -> Values:
        """What the callee declares an argument to be, which types a callback's parameters."""

        def infer() -> Values:
            site = Site(file, file.facts.call(number), context)
            found = []
            for callee in self._recursion.value(file, site.call.callee, context):
                for function in self._signatures.of(callee):
                    for entity in self.choose(function, site)[:1]:
                        taken, _ = match_arguments(site.call, entity, bound=function.bound)
                        if parameter := taken[position]:
                            known = self._infer(function, entity, site, before=position)
                            found.append(self._accepts(entity, parameter, known))
            return union(found) or ANYTHING

        key = ("expected", file, number, position, context)
        return self._memo.once(key, infer, circular=ANYTHING, too_deep=ANYTHING)

    def passed(self, parameter: Entity) -> Values:
        """What a few calls in its own file pass to a parameter."""
        file, function = parameter.file, parameter.owner
        if function is None or not function.decl.name:
            return ()
        holder = function.owner
        constructs = holder and function.decl.name == file.language.constructor
        name = holder.decl.name if holder and constructs else function.decl.name

        def trace() -> Values:
            found = []
            calls = [file.facts.call(ref.call) for ref in file.facts.refs(name) if ref.call >= 0]
            for call in calls[:_MAX_TRACED_CALLS]:
                for callee in self._recursion.value(file, call.callee):
                    for reached in self._signatures.of(callee):
                        if function in reached.overloads:
                            taken, _ = match_arguments(call, function, bound=reached.bound)
                            given = zip(call.arguments, taken, strict=True)
                            found += [
                                self._recursion.value(file, a)
                                for a, p in given
                                if p is parameter.decl
                            ]
            return loosened(union(found))

        return self._memo.once(("passed", parameter), trace, circular=NOTHING, too_deep=NOTHING)

    def parameter(self, value: Value, position: int) -> Values:
        """What a callable value takes at a position. Nothing if it is not callable."""
        if isinstance(value, Unknown | Outside):
            return ANYTHING
        found = []
        for function in self._signatures.of(value):
            entity = function.overloads[0]
            call = CallSite(None, (None,) * (position + 1))
            if parameter := match_arguments(call, entity, bound=True)[0][position]:
                found.append(self._accepts(entity, parameter, function.context))
        return union(found)

    def choose(self, function: Function, site: Site | None) -> Sequence[Entity]:
        """The overloads that a call may reach, by its number of arguments and then their types."""
        language = site.file.language if site else function.overloads[0].file.language
        return self._overloads[language].choose(function, site)

    def _accepts(self, function: Entity, parameter: Decl, context: Context) -> Values:
        return self._overloads[function.file.language].accepts(function, parameter, context)

    def _call(self, callee: Value, site: Site | None) -> Values:
        constructs = bool(site and site.call.constructs)
        match callee:
            case Class(instance):
                return (self._construct(instance, site),)
            case Function([*_, entity]) if constructs and entity.decl.name:
                return (Instance(entity, exact=True),)
            case Outside() if constructs:
                return (outside_instance(callee, exact=True),)
            case Outside() if site:
                return self._overloads[site.file.language].outside_result(callee)
            case Outside():
                return Overloads.outside_result(callee)
        results = [
            self._recursion.returned(entity, self._infer(function, entity, site))
            for function in self._signatures.of(callee)
            for entity in self.choose(function, site)
        ]
        return union(results) if results else ANYTHING

    def _construct(self, instance: Instance, site: Site | None) -> Instance:
        instances, generics = self._types.instances, self._generics
        if site is None or instance.arguments or not instance.of.decl.type_parameters:
            return instance
        given = tuple(instances(site.file, t, site.context) for t in site.call.type_arguments)
        if not given:
            types: dict[Entity, Values] = {}
            for function in self._signatures.of(Class(instance)):
                types |= self._infer(function, self.choose(function, site)[0], site).types
            given = tuple(types.get(p, ANYTHING) for p in generics.parameters(instance.of))
        return Instance(instance.of, bounded(given), instance.exact)

    def _infer(
        self, function: Function, entity: Entity, site: Site | None, before: int = facts.END
    ) -> Context:
        """Binds type parameters from the arguments that come before a position."""
        types, receiver = dict(function.context.types), function.context.receiver
        if entity.decl.flags & facts.EXTENDS and receiver and entity.decl.parameters:
            extended = entity.file.facts.decls[entity.decl.parameters[0]].type
            self._inference.unify(entity.file, extended, loosened((receiver,)), types)
        if site is None:
            return Context(receiver, tuple(types.items()))
        if site.call.type_arguments:
            generic = (site.call.constructs and entity.is_member and entity.owner) or entity
            given = (
                self._types.instances(site.file, t, site.context) for t in site.call.type_arguments
            )
            types |= zip(self._generics.parameters(generic), given, strict=False)
        taken, _ = match_arguments(site.call, entity, bound=function.bound)
        for argument, parameter in zip(site.call.arguments[:before], taken, strict=False):
            if (
                parameter
                and not parameter.flags & facts.REST
                and self._inference.is_open(entity.file, parameter.type, types)
            ):
                values = self._recursion.value(site.file, argument, site.context)
                self._inference.unify(entity.file, parameter.type, loosened(values), types)
        return Context(receiver, tuple(zip(types, bounded(types.values()), strict=True)))
