"""Whether one use of a name can mean a given declaration."""

from __future__ import annotations

from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

from outrider.index import facts
from outrider.index.facts import Ref
from outrider.index.queries.aliases import denoted
from outrider.index.queries.definitions import targets
from outrider.index.queries.hierarchy import subtypes
from outrider.index.resolve.calls import match_arguments
from outrider.index.resolve.resolver import Resolver
from outrider.index.resolve.values import (
    ANYTHING,
    FUNCTION_KINDS,
    UNKNOWN,
    VARIABLE_KINDS,
    Binding,
    Class,
    Entity,
    Inherited,
    Instance,
    Meaning,
    Outside,
    Value,
)
from outrider.index.storage.store import File


class Certainty(IntEnum):
    EXCLUDED = 0
    POSSIBLE = 1
    CONFIRMED = 2


class Verdict(NamedTuple):
    certainty: Certainty
    through: Entity | None = None


_EXCLUDED, _POSSIBLE, _CONFIRMED = map(Verdict, Certainty)


class Judge:
    def __init__(self, resolver: Resolver, target: Entity) -> None:
        self._resolver, self._target = resolver, target
        self._holder = resolver.members.holder(target)
        self._is_constructor = target.decl.name == target.file.language.constructor

    def constructed(self) -> list[Entity]:
        """The classes whose names call the target, when it is a constructor."""
        if not self._is_constructor:
            return []
        return [entity for entity in self._family if self._constructs(Class(Instance(entity)))]

    def runs_on(self, ref: Ref) -> bool:
        """Reading a property calls it."""
        return bool(self._target.decl.flags & facts.PROPERTY) and isinstance(ref.expr, facts.Member)

    def verdict(self, file: File, ref: Ref) -> Verdict:
        resolver = self._resolver
        if isinstance(ref.expr, facts.Member):
            receivers = resolver.evaluator.value(file, ref.expr.receiver) or ANYTHING
            verdicts = [self._on(receiver, ref.expr.name, file, ref) for receiver in receivers]
        elif isinstance(ref.expr, facts.Super):
            values = resolver.evaluator.value(file, ref.expr)
            verdicts = [_CONFIRMED for value in values if self._constructs(value)]
        else:
            meanings = resolver.names.meanings(file, ref.expr, is_type=ref.is_type) or [UNKNOWN]
            # A bare name that nothing declares can be a global, but not a member.
            meanings = [m for m in meanings if m != UNKNOWN or not self._holder]
            verdicts = [self._means(meaning, file, ref) for meaning in meanings]
        best = max(verdicts, key=lambda v: (v.certainty, v.through is None), default=_EXCLUDED)
        if best != _CONFIRMED and not self._fits(file, ref):
            return _EXCLUDED
        return best

    def _on(self, receiver: Value, name: str, file: File, ref: Ref) -> Verdict:
        meanings = self._resolver.members.find(receiver, name, is_type=ref.is_type)
        verdicts = [self._means(meaning, file, ref) for meaning in meanings]
        direct = max(verdicts, key=lambda verdict: verdict.certainty, default=_POSSIBLE)
        if direct == _CONFIRMED or name != self._target.decl.name:
            return direct
        if self._holder is None:
            return direct if self._is_exported else _EXCLUDED
        dispatched = self._dispatched(receiver, meanings, self._holder)
        return max(dispatched, direct, key=lambda verdict: verdict.certainty)

    def _dispatched(self, receiver: Value, meanings: list[Meaning], holder: Entity) -> Verdict:
        """Whether the receiver may be of a subclass in which the name leads to the target."""
        members, name = self._resolver.members, self._target.decl.name
        after = receiver.owner if isinstance(receiver, Inherited) else None
        match receiver:
            case Outside("", exact=False):
                lineage = members.lineage(Instance(holder))
                return _POSSIBLE if Outside() in lineage or UNKNOWN in lineage else _EXCLUDED
            case Instance(of, _, False) | Class(Instance(of, _, False)) | Inherited(of):
                pass
            case _:
                return _EXCLUDED
        declared = next(
            (m.entities[0].canonical() for m in meanings if isinstance(m, Binding)), None
        )
        if declared and declared.file.is_prelude:
            declared = None
        if not after and (
            of in members.ancestors(holder) or (declared and members.satisfies(holder, of))
        ):
            return (
                Verdict(Certainty.CONFIRMED, declared)
                if declared or not of.file.is_prelude
                else _POSSIBLE
            )
        if of.file.is_prelude:
            return _EXCLUDED
        reached = (
            meaning
            for subtype in self._family_by_ancestor.get(of, ())
            for meaning in members.declared(Instance(subtype), name, after=after)
        )
        if any(isinstance(meaning, Binding) and self._is_target(meaning) for meaning in reached):
            return Verdict(Certainty.CONFIRMED, declared)
        return _EXCLUDED

    def _means(self, meaning: Meaning, file: File, ref: Ref) -> Verdict:
        if meaning == UNKNOWN:
            return _POSSIBLE
        if isinstance(meaning, Outside):
            return _EXCLUDED
        entities = targets(self._resolver, file, ref, meaning)
        if self._target in entities:
            return _CONFIRMED
        if ref.use != "called" or self._target.decl.kind in VARIABLE_KINDS:
            return _EXCLUDED
        holds = any(
            e.decl.kind in VARIABLE_KINDS or e.decl.flags & facts.PROPERTY for e in entities
        )
        if not (holds or self._is_constructor):
            return _EXCLUDED
        values = self._resolver.evaluator.read(meaning) or ANYTHING
        if any(self._target in denoted(value) or self._constructs(value) for value in values):
            return _CONFIRMED
        return _POSSIBLE if UNKNOWN in values else _EXCLUDED

    def _constructs(self, value: Value) -> bool:
        functions = self._resolver.calls.signatures(value) if self._is_constructor else []
        return any(self._target in denoted(function) for function in functions)

    def _is_target(self, binding: Binding) -> bool:
        return any(entity.canonical() == self._target for entity in binding.entities)

    def _fits(self, file: File, ref: Ref) -> bool:
        """False when the call's arguments could not be passed to the target."""
        target, decl = self._target, self._target.decl
        if ref.call < 0 or decl.kind not in FUNCTION_KINDS or not target.file.language.checks_arity:
            return True
        if decl.flags & (facts.WRAPPED | facts.PROPERTY):
            return True
        call = file.facts.call(ref.call)
        if match_arguments(call, target, bound=True)[1]:
            return True
        # A method reached through an unknown class is handed its receiver.
        first = call.arguments[0] if len(call.arguments) > len(call.keywords) else None
        values = self._resolver.evaluator.value(file, first)
        ancestors = self._resolver.members.ancestors
        handed = any(isinstance(v, Instance) and self._holder in ancestors(v.of) for v in values)
        return handed and match_arguments(call, target, bound=False)[1]

    @cached_property
    def _is_exported(self) -> bool:
        """A local variable is nobody's member. A local function may be stored in one."""
        decl = self._target.decl
        return decl.kind not in VARIABLE_KINDS or self._target.owner is None

    @cached_property
    def _family_by_ancestor(self) -> dict[Entity, list[Entity]]:
        found: dict[Entity, list[Entity]] = {}
        for subtype in self._family:
            for ancestor in self._resolver.members.ancestors(subtype):
                found.setdefault(ancestor, []).append(subtype)
        return found

    @cached_property
    def _family(self) -> list[Entity]:
        """The target's class and its subclasses. Finding them may parse many files."""
        return [self._holder, *subtypes(self._resolver, self._holder)] if self._holder else []
