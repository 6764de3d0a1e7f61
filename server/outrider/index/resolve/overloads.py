"""The strategy of overloads: which of the functions of one name a call reaches."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from outrider.index import facts
from outrider.index.facts import CallSite, Decl, Ref
from outrider.index.languages.language import Language
from outrider.index.resolve.arguments import Site, match_arguments
from outrider.index.resolve.generics import Generics
from outrider.index.resolve.inheritance import Inheritance
from outrider.index.resolve.members import Members
from outrider.index.resolve.recursion import Recursion
from outrider.index.resolve.signatures import Signatures
from outrider.index.resolve.types import Types
from outrider.index.resolve.values import (
    ANYTHING,
    FUNCTION_KINDS,
    NO_CONTEXT,
    Binding,
    Borrowed,
    Class,
    Context,
    Entity,
    Function,
    Instance,
    Outside,
    Unknown,
    Value,
    Values,
    union,
)
from outrider.index.storage.store import File

FAR = 100
"""The distance of an argument that may fit, through bases that are not in the workspace."""
CONVERTED = 1000
"""That of one that fits only once it is converted, as by boxing."""


@dataclass(eq=False)
class Overloads:
    """A name has one function, with any number of signatures, which are tried in order."""

    language: Language
    recursion: Recursion
    generics: Generics
    types: Types
    inheritance: Inheritance
    members: Members
    signatures: Signatures

    @staticmethod
    def outside_result(callee: Outside) -> Values:
        """What a call of a library's name gives. A capital marks a class, by convention."""
        return (Outside(origin=callee.origin),) if callee.name[:1].isupper() else ANYTHING

    def reached(self, file: File, ref: Ref, binding: Binding) -> Sequence[Entity]:
        """The declarations that one use of a name resolves to."""
        entities = binding.entities
        functions = tuple(e for e in entities if e.decl.kind in FUNCTION_KINDS)
        if len(functions) > 1 and ref.call >= 0:
            function = Function(functions, binding.context, binding.bound)
            return self.choose(function, Site(file, file.facts.call(ref.call)))
        rest = [
            e for e in entities if e.decl.kind != "module" and not e.decl.flags & facts.DEFERRED
        ]
        return rest if functions and rest else entities

    def may_reach(self, call: CallSite, function: Entity, *, bound: bool) -> bool:
        """False if the number or the names of a call's arguments rule a function out."""
        return match_arguments(call, function, bound=bound)[1]

    def overrides(self, method: Entity, other: Entity) -> bool:
        """Of two namesakes, whether the first takes the other's place in a subtype."""
        return True

    def same_parameters(self, one: Entity, other: Entity, context: Context = NO_CONTEXT) -> bool:
        """Whether two functions of one name are the same overload. `context` is the second's."""
        return True

    def is_result(self, callee: Value, site: Site) -> bool:
        """Whether what is called is already the result, as when a field stands for its accessor."""
        return False

    def choose(self, function: Function, site: Site | None) -> Sequence[Entity]:
        """The overloads that a call may reach, by its number of arguments and then their types."""
        if len(function.overloads) == 1:
            return function.overloads
        signatures = [e for e in function.overloads if e.decl.flags & facts.SECONDARY]
        overloads = signatures or self.distinct(function.overloads)
        if site is None or len(overloads) == 1:
            return overloads
        scores = {e: self.score(function, e, site) for e in overloads}
        best = max(scores.values())
        chosen = [e for e in overloads if scores[e] == best]
        # Signatures of one function are tried in order. Separate functions stay ambiguous.
        return chosen[:1] if signatures else chosen

    def distinct(self, functions: Sequence[Entity]) -> Sequence[Entity]:
        """Each function once: its first prototype, which has the defaults, stands for it."""
        prototypes: list[Entity] = []
        others: list[Entity] = []
        for function in sorted(functions, key=lambda e: not e.decl.flags & facts.PROTOTYPE):
            if not any(self.same_parameters(function, other) for other in prototypes):
                (prototypes if function.decl.flags & facts.PROTOTYPE else others).append(function)
        return prototypes + others

    def score(self, function: Function, entity: Entity, site: Site) -> tuple[float, ...]:
        """How well a call fits one overload. The highest is chosen."""
        taken, fits = match_arguments(site.call, entity, bound=function.bound)
        if not fits:
            return False, 0, 0
        clashes, gathers, distance = self.mismatch(entity, taken, site)
        if entity.decl.flags & facts.SECONDARY:
            return True, -clashes, 0, 0
        return True, -clashes, -gathers, -distance

    def mismatch(
        self, function: Entity, taken: list[Decl | None], site: Site
    ) -> tuple[int, bool, float]:
        """How many arguments clash, whether a rest parameter gathers any, and their distance."""
        clashes, distance = 0, 0
        for argument, parameter in zip(site.call.arguments, taken, strict=False):
            if parameter and parameter.type:
                given = self.recursion.value(site.file, argument, site.context)
                wanted = self.accepts(function, parameter, NO_CONTEXT)
                steps = [self.distance(value, want) for value in given for want in wanted]
                fitting = [step for step in steps if step is not None]
                clashes += bool(steps) and not fitting
                distance += min(fitting, default=0)
        return clashes, False, distance

    def accepts(self, function: Entity, parameter: Decl, context: Context) -> Values:
        """The values that a parameter is declared to take, one at a time."""
        values = self.types.instances(function.file, parameter.type, context)
        if parameter.flags & facts.REST:
            element = function.file.language.subscript_method
            return union(self.recursion.operate(value, element) for value in values)
        return values

    def distance(self, given: Value, wanted: Value) -> int | None:
        """How many bases lie between an argument and a parameter. None if it cannot be passed."""
        if isinstance(given, Unknown | Outside):
            return 0
        if isinstance(wanted, Unknown | Outside):
            return FAR
        if isinstance(given, Instance) and isinstance(wanted, Instance):
            ancestors = self.inheritance.ancestors(given.of)
            if wanted.of in ancestors:
                return ancestors.index(wanted.of)
            return FAR if self.members.satisfies(given.of, wanted.of) else None
        if isinstance(given, Class) and isinstance(wanted, Class):
            return 0
        return 0 if self.signatures.of(given) and self.signatures.of(wanted) else None


class AnyArguments(Overloads):
    """A call reaches a function whatever it passes."""

    def may_reach(self, call: CallSite, function: Entity, *, bound: bool) -> bool:
        return True


class ByType(Overloads):
    """Each overload is a function of its own, and the declared types of arguments select one."""

    def reached(self, file: File, ref: Ref, binding: Binding) -> Sequence[Entity]:
        """For `new`, the constructor, or else the class."""
        if ref.call < 0:
            return self.distinct(super().reached(file, ref, binding))
        first, site = binding.entities[0], Site(file, file.facts.call(ref.call))
        function = Function(binding.entities, binding.context, binding.bound)
        if site.call.constructs or first.decl.kind == "class":
            found = self.signatures.of(Class(Instance(first)))
            if not found or self.inheritance.holder(found[0].overloads[0]) != first:
                return [first]
            function = found[0]
        elif first.decl.kind not in FUNCTION_KINDS or first.decl.flags & facts.WRAPPED:
            return binding.entities
        # If none fits, the overload that is meant is in a base outside the workspace.
        chosen = self.choose(function, site)
        return [e for e in chosen if self.may_reach(site.call, e, bound=function.bound)]

    def overrides(self, method: Entity, other: Entity) -> bool:
        owner, theirs = method.owner, other.owner
        if owner is None or isinstance(other, Borrowed):
            return True
        if method.decl.kind not in FUNCTION_KINDS or other.decl.kind not in FUNCTION_KINDS:
            are_properties = (method.decl.flags | other.decl.flags) & facts.PROPERTY
            return method.decl.kind == other.decl.kind or bool(are_properties)
        if theirs and theirs.is_open:
            theirs = self.inheritance.holder(other)
        own, *lineage = self.inheritance.lineage(Instance(owner))
        base = next(
            (a for a in (own, *lineage) if isinstance(a, Instance) and a.of == theirs), None
        )
        if owner.decl.kind == "extension":
            return base is not None
        context = self.generics.context(base or Instance(owner), None)
        return base != own and self.same_parameters(method, other, context)

    def same_parameters(self, one: Entity, other: Entity, context: Context = NO_CONTEXT) -> bool:
        instances = self.types.instances
        return len(one.decl.parameters) == len(other.decl.parameters) and all(
            _erased(instances(one.file, one.file.facts.decls[own].type))
            == _erased(instances(other.file, other.file.facts.decls[theirs].type, context))
            for own, theirs in zip(one.decl.parameters, other.decl.parameters, strict=True)
        )

    def mismatch(
        self, function: Entity, taken: list[Decl | None], site: Site
    ) -> tuple[int, bool, float]:
        """A rest parameter takes an array whole, and else gathers, which is a last resort."""
        decls = function.file.facts.decls
        rest = next(
            (decls[n] for n in function.decl.parameters[-1:] if decls[n].flags & facts.REST), None
        )
        if rest and [parameter is rest for parameter in taken[-2:]] in ([True], [False, True]):
            arrays = self.types.instances(function.file, rest.type)
            given = self.recursion.value(site.file, site.call.arguments[-1], site.context)
            steps = (
                self.distance(v, a) for v in given if not isinstance(v, Outside) for a in arrays
            )
            if rest.type and (
                near := [step for step in steps if step is not None and step < CONVERTED]
            ):
                clashes, _, distance = super().mismatch(function, taken[:-1], site)
                # An array type is more specific than `Object`, which is a whole step away.
                return clashes, False, distance + min(*near, 0.5)
        clashes, _, distance = super().mismatch(function, taken, site)
        return clashes, rest is not None, distance

    def distance(self, given: Value, wanted: Value) -> int | None:
        if isinstance(given, Unknown) or isinstance(wanted, Unknown):
            return super().distance(given, wanted)
        direct = self._unconverted(given, wanted)
        if direct is None and isinstance(given, Instance):
            steps = (self._unconverted(other, wanted) for other in self.conversions(given))
            return min((step + CONVERTED for step in steps if step is not None), default=None)
        return direct

    def conversions(self, given: Instance) -> Sequence[Instance]:
        """What an argument becomes by itself when it must, as a number does in boxing."""
        return ()

    def _unconverted(self, given: Value, wanted: Value) -> int | None:
        match given, wanted:
            case Outside(type=""), _:
                return 0
            case Outside(type=name), Outside(type=other):
                return 0 if name == other else FAR
            case Outside(), Instance(of):
                return FAR if of.file.is_prelude and not of.decl.flags & facts.FINAL else None
            case Instance(of), Outside(type=name):
                lineage = self.inheritance.lineage(given)
                for steps, ancestor in enumerate(lineage):
                    if isinstance(ancestor, Outside) and ancestor.type == name:
                        return steps
                return None if all(isinstance(a, Instance) for a in lineage) else FAR
            case Instance(of, [[held, *_]]), Instance(other, [[element, *_]]) if (
                of == other and self.members.declared(given, self.language.subscript_method)
            ):
                return self.distance(held, element)
            case Instance(), Instance(of) if of.file.is_prelude:
                return self._to_built_in(given, wanted)
            case Function([lambda_]), Instance() if not lambda_.decl.name:
                count = len(lambda_.decl.parameters)
                taken = self.signatures.of(wanted)
                fits = any(len(f.overloads[0].decl.parameters) == count for f in taken)
                return 0 if fits else None
        return super().distance(given, wanted)

    def _to_built_in(self, given: Instance, wanted: Instance) -> int | None:
        """Each language of a platform has its own prelude, so those are matched by name."""
        found, lineage = super().distance(given, wanted), self.inheritance.lineage(given)
        if found is not None:
            return found
        built_in = [a.of for a in lineage if isinstance(a, Instance) and a.of.file.is_prelude]
        names = [_plain(a.decl.name) for a in built_in if a.file is not wanted.of.file]
        if _plain(wanted.of.decl.name) in names:
            return names.index(_plain(wanted.of.decl.name))
        is_known = not names and all(isinstance(a, Instance) for a in lineage)
        return None if is_known or wanted.of.decl.flags & facts.FINAL else FAR


def _plain(built_in: str) -> str:
    return built_in.lstrip("$").lower()


def _erased(values: Values) -> list[object]:
    """Types without their arguments, but for a built-in class such as an array."""
    return [
        (
            v.of.decl.name if v.of.file.is_prelude else v.of,
            [_erased(held) for held in v.arguments if v.of.decl.flags & facts.FINAL],
        )
        if isinstance(v, Instance)
        else v.type
        if isinstance(v, Outside)
        else v
        for v in values
    ]
