"""Calls: which overload they reach, what their type parameters become, and what they return."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from outrider.index import facts
from outrider.index.facts import CallSite, Decl
from outrider.index.resolve.generics import Generics
from outrider.index.resolve.inference import Inference
from outrider.index.resolve.members import Members
from outrider.index.resolve.memo import Memo
from outrider.index.resolve.recursion import Recursion
from outrider.index.resolve.signatures import CONVERTED, Signatures
from outrider.index.resolve.types import Types
from outrider.index.resolve.values import (
    ANYTHING,
    NO_CONTEXT,
    NOTHING,
    Binding,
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


class Site(NamedTuple):
    """A call, with what is needed to evaluate its arguments."""

    file: File
    call: CallSite
    context: Context = NO_CONTEXT


def match_arguments(
    call: CallSite, function: Entity, *, bound: bool
) -> tuple[list[Decl | None], bool]:
    """The parameter that takes each argument, and whether the call fits the signature."""
    parameters = [function.file.facts.decls[number] for number in function.decl.parameters]
    bound = bound or bool(function.decl.flags & facts.STATIC)
    if bound and parameters and parameters[0].flags & facts.RECEIVER:
        del parameters[0]
    rest = next((p for p in parameters if p.flags & facts.REST), None)
    more = next((p for p in parameters if p.flags & facts.KEYWORD_REST), None)
    named = [p for p in parameters if not p.flags & (facts.REST | facts.KEYWORD_REST)]
    ordered = [p for p in named if not p.flags & facts.KEYWORD_ONLY]
    count = len(call.arguments) - len(call.keywords)
    taken = [ordered[n] if n < len(ordered) else rest for n in range(count)]
    taken += [next((p for p in named if p.name == name), more) for name in call.keywords]
    filled = all(p.flags & facts.OPTIONAL or any(p is t for t in taken) for p in named)
    return taken, all(taken) and (filled or call.spread)


@dataclass(eq=False)
class Calls:
    _memo: Memo
    _recursion: Recursion
    _generics: Generics
    _types: Types
    _members: Members
    _signatures: Signatures
    _inference: Inference

    def result(self, file: File, number: int, context: Context) -> Values:
        def infer() -> Values:
            site = Site(file, file.facts.call(number), context)
            callees = self._recursion.value(file, site.call.callee, context)
            if file.language.inherits_overloads and not site.call.constructs:
                # Only a method is called, so a field here stands for its accessor.
                return union(
                    (c,) if isinstance(c, Instance | Outside) else self._call(c, site)
                    for c in callees
                )
            return union(self._call(callee, site) for callee in callees)

        key = ("result", file, number, context)
        return self._memo.once(key, infer, circular=(), too_deep=ANYTHING)

    def operate(self, operand: Value, method: str, *, optional: bool = False) -> Values:
        """The result of calling a value's method, or else the value, with unknown arguments."""
        callees: Values = (operand,)
        if method:
            found = self._methods(operand, method) if isinstance(operand, Instance) else []
            if not found:
                return (operand,) if optional and not isinstance(operand, Outside) else ANYTHING
            callees = union(map(self._recursion.read, found))
        return union(self._call(callee, None) for callee in callees)

    def _methods(self, operand: Instance, name: str) -> list[Meaning]:
        members, language = self._members, operand.of.file.language
        if not language.is_typed:
            return members.declared(operand, name)
        found = members.through_delegates(operand, name, facts.METHODS)
        return [meaning for meaning in found if isinstance(meaning, Binding)]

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
        overloads: Sequence[Entity] = function.overloads
        if len(overloads) == 1:
            return overloads
        signatures = [e for e in overloads if e.decl.flags & facts.SECONDARY]
        overloads = signatures or overloads
        if site is None:
            return overloads
        scores = {e: self._score(function, e, site) for e in overloads}
        best = max(scores.values())
        chosen = [e for e in overloads if scores[e] == best]
        # Signatures of one function are tried in order. Separate functions stay ambiguous.
        return chosen[:1] if signatures else chosen

    def _score(self, function: Function, entity: Entity, site: Site) -> tuple[float, ...]:
        taken, fits = match_arguments(site.call, entity, bound=function.bound)
        if not fits:
            return False, 0, 0
        clashes, distance = 0, 0.0
        last = entity.decl.parameters[-1:] if entity.file.language.is_typed else ()
        gathers = any(entity.file.facts.decls[number].flags & facts.REST for number in last)
        language, measure = entity.file.language, self._signatures.distance
        for argument, parameter in zip(site.call.arguments, taken, strict=True):
            if parameter and parameter.type:
                given = self._recursion.value(site.file, argument, site.context)
                is_alone = gathers and parameter.flags & facts.REST and taken[-2:-1] != [parameter]
                if is_alone and (as_array := self._as_array(given, entity, parameter)):
                    # An array type is more specific than `Object`, which is a whole step away.
                    gathers, distance = False, distance + min(*as_array, 0.5)
                    continue
                wanted = self._accepts(entity, parameter, NO_CONTEXT)
                steps = [measure(value, want, language) for value in given for want in wanted]
                fitting = [step for step in steps if step is not None]
                clashes += bool(steps) and not fitting
                distance += min(fitting, default=0)
        if entity.decl.flags & facts.SECONDARY:
            return True, -clashes, 0, 0
        return True, -clashes, -gathers, -distance

    def _as_array(self, given: Values, function: Entity, rest: Decl) -> list[int]:
        """The distances at which one argument is the array of a variable-length parameter."""
        distances = (
            self._signatures.distance(value, array, function.file.language)
            for value in given
            if not isinstance(value, Outside)
            for array in self._types.instances(function.file, rest.type)
        )
        return [steps for steps in distances if steps is not None and steps < CONVERTED]

    def _accepts(self, function: Entity, parameter: Decl, context: Context) -> Values:
        values = self._types.instances(function.file, parameter.type, context)
        if parameter.flags & facts.REST:
            return union(self.operate(v, function.file.language.subscript_method) for v in values)
        return values

    def _call(self, callee: Value, site: Site | None) -> Values:
        constructs = bool(site and site.call.constructs)
        match callee:
            case Class(instance):
                return (self._construct(instance, site),)
            case Function([*_, entity]) if constructs and entity.decl.name:
                return (Instance(entity, exact=True),)
            case Outside() if constructs and site:
                return (outside_instance(callee, site.file.language, exact=True),)
            case Outside(name):
                # By every convention, a capital marks a class. A function may return anything.
                return (Outside(origin=callee.origin),) if name[:1].isupper() else ANYTHING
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
        if site is None:
            return function.context
        types = dict(function.context.types)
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
        return Context(
            function.context.receiver, tuple(zip(types, bounded(types.values()), strict=True))
        )
