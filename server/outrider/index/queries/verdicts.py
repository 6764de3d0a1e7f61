"""Judges whether one use or declaration of a name means a given declaration."""

from __future__ import annotations

from collections.abc import Hashable
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

from outrider.index import facts
from outrider.index.facts import Ref
from outrider.index.model import Doubt
from outrider.index.queries.aliases import denoted, imported
from outrider.index.queries.definitions import targets
from outrider.index.queries.doubts import Doubts
from outrider.index.queries.hierarchy import Family
from outrider.index.queries.kinship import Kinship
from outrider.index.resolve.calls import match_arguments
from outrider.index.resolve.resolver import Resolver
from outrider.index.resolve.values import (
    ANYTHING,
    FUNCTION_KINDS,
    UNKNOWN,
    VARIABLE_KINDS,
    Binding,
    Class,
    Context,
    Entity,
    Inherited,
    Instance,
    Meaning,
    Namespace,
    Outside,
    Unknown,
    Value,
    space_of,
)
from outrider.index.storage.store import File


class Certainty(IntEnum):
    EXCLUDED = 0
    POSSIBLE = 1
    CONFIRMED = 2


class Verdict(NamedTuple):
    certainty: Certainty
    through: Entity | None = None
    doubt: Doubt | None = None


def _possible(doubt: Doubt | None) -> Verdict:
    """With no reason to doubt, it is excluded."""
    return Verdict(Certainty.POSSIBLE if doubt else Certainty.EXCLUDED, doubt=doubt)


_EXCLUDED, _CONFIRMED = Verdict(Certainty.EXCLUDED), Verdict(Certainty.CONFIRMED)
_POSSIBLE = _possible("receiver")


class Judge:
    """Gives verdicts about one declaration, the target."""

    def __init__(self, resolver: Resolver, target: Entity) -> None:
        self._resolver, self._target = resolver, target
        self._holder = resolver.inheritance.holder(target)
        self._family = Family(resolver, self._holder)
        self._doubts = Doubts(resolver, target, Kinship(resolver, self._family))
        self._is_constructor = target.decl.name == target.file.language.constructor
        self._file: File | None = None
        self._uncalled: dict[Hashable, Verdict] = {}
        """The verdicts on members of receivers in `_file`, where no arguments bear on them."""

    def constructed(self) -> list[Entity]:
        """The classes whose names call the target, when it is a constructor."""
        if not self._is_constructor:
            return []
        return [
            entity for entity in self._family.types if self._constructs(Class(Instance(entity)))
        ]

    def runs_on(self, ref: Ref) -> bool:
        """Reading a property calls it."""
        return bool(self._target.decl.flags & facts.PROPERTY) and isinstance(ref.expr, facts.Member)

    def verdict(self, file: File, ref: Ref) -> Verdict:
        if file.language.modules != self._target.file.language.modules:
            return _possible(self._doubts.in_another_language(file, ref))
        if file.language.outlined:
            return _possible("outlined")
        best = self._resolved(file, ref)
        if best != _CONFIRMED and not self._fits(file, ref):
            return _EXCLUDED
        if best == _EXCLUDED and self._may_be_built_in(file, ref):
            return _possible("built-in")
        if best == _EXCLUDED and self._is_exported:
            return _possible(self._doubts.behind_an_import(file, ref))
        if best == _POSSIBLE and self._comes_by_import(file, ref.expr):
            return _possible("import")
        is_bare = best == _POSSIBLE and isinstance(ref.expr, facts.Name)
        return _possible("undeclared") if is_bare else best

    def declaration(self, other: Entity) -> Verdict:
        """Whether a declaration of the name is the target, overrides it, or is overridden by it."""
        is_constructor = other.owner == self._target and other.decl.kind == "method"
        if other.canonical() == self._target or is_constructor or self._is_override(other):
            return _CONFIRMED
        return _possible(self._doubts.of_declaration(other) if self._is_exported else None)

    def _is_override(self, other: Entity) -> bool:
        resolver, holder = self._resolver, self._resolver.inheritance.holder(other)
        if not (holder and self._holder) or holder == self._holder:
            return False
        if other.file.language.modules != self._target.file.language.modules:
            return False
        are_methods = other.is_function and self._target.is_function
        pairs = (other, holder), (self._target, self._holder)
        return any(
            (
                base in resolver.inheritance.ancestors(derived)
                and resolver.inheritance.overrides(low, high)
            )
            or (are_methods and resolver.members.satisfies(derived, base))
            for (low, derived), (high, base) in (pairs, pairs[::-1])
        )

    def _may_be_built_in(self, file: File, ref: Ref) -> bool:
        """Whether the target is a built-in's own source, and the use leads nowhere else here."""
        if not (self._is_built_in_source and self._is_exported):
            return False
        return _declared(self._resolver.names.meanings(file, ref.expr, space=space_of(ref))) is None

    @cached_property
    def _is_built_in_source(self) -> bool:
        own = self._target.file
        return self._resolver.store.modules(own.language).holds_built_ins(own.path)

    def _comes_by_import(self, file: File, expr: facts.Expr) -> bool:
        """Whether a name, or its receiver, is unknown because an import did not resolve."""
        source = imported(file, expr)
        return source is not None and any(
            meaning == UNKNOWN or (isinstance(meaning, Outside) and meaning.origin)
            for meaning in self._resolver.names.meanings(file, source)
        )

    def _resolved(self, file: File, ref: Ref) -> Verdict:
        """The verdict within the target's own language, if imports are taken as they resolved."""
        resolver = self._resolver
        if isinstance(ref.expr, facts.Keyword):
            return self._keyword(file, ref.expr)
        if isinstance(ref.expr, facts.Member):
            if not self._is_in(ref.expr.space):
                return _EXCLUDED
            receivers = resolver.evaluator.value(file, ref.expr.receiver) or ANYTHING
            verdicts = [self._member(receiver, ref.expr.name, file, ref) for receiver in receivers]
        elif isinstance(ref.expr, facts.Super):
            values = resolver.evaluator.value(file, ref.expr)
            verdicts = [_CONFIRMED for value in values if self._constructs(value)]
        else:
            meanings = resolver.names.meanings(file, ref.expr, space=space_of(ref)) or [UNKNOWN]
            # A bare name that nothing declares can be a global, but not a member or a local.
            is_global = not self._holder and self._is_exported
            is_global = is_global or self._may_be_imported(file, ref)
            meanings = [m for m in meanings if m != UNKNOWN or is_global]
            verdicts = [self._bare(meaning, file, ref) for meaning in meanings]
        return max(verdicts, key=lambda v: (v.certainty, v.through is None), default=_EXCLUDED)

    def _may_be_imported(self, file: File, ref: Ref) -> bool:
        """An import can name a nested type or a static member, or a class to construct."""
        is_named = ref.use == "called" if self._is_constructor else file.language.is_typed
        return is_named and imported(file, ref.expr) is not None

    def _is_in(self, space: int) -> bool:
        """Where syntax tells a field from a method, a use of one is never of the other."""
        own = self._target.decl.flags & facts.SPACES
        return not (own and space & facts.SPACES) or bool(space & (own | facts.TYPES))

    def _keyword(self, file: File, keyword: facts.Keyword) -> Verdict:
        """With an unknown callee, it may be meant only if that is spelled like its owner."""
        meanings = self._resolver.names.meanings(file, keyword)
        if any(isinstance(meaning, Binding) and self._is_target(meaning) for meaning in meanings):
            return _CONFIRMED
        owner, callee = self._target.owner, file.facts.call(keyword.call).callee
        settable = self._target.decl.kind in ("parameter", "field")
        if owner and settable and isinstance(callee, facts.Name | facts.Member):
            return (
                _POSSIBLE if UNKNOWN in meanings and callee.name == owner.decl.name else _EXCLUDED
            )
        return _EXCLUDED

    def _bare(self, meaning: Meaning, file: File, ref: Ref) -> Verdict:
        """A member's bare name is called on `this`, which may be of a subclass."""
        match meaning:
            case Binding([member, *_], Context(Instance() as this), True) if (
                file.language.implicit_this
            ):
                return self._on(this, member.decl.name, file, ref)
        return self._means(meaning, file, ref)

    def _member(self, receiver: Value, name: str, file: File, ref: Ref) -> Verdict:
        """`_on`, once for uses that are alike: each would go through all a field's assignments."""
        if ref.call >= 0:
            return self._on(receiver, name, file, ref)
        if file is not self._file:
            self._file, self._uncalled = file, {}
        if (key := (receiver, name, space_of(ref), ref.use)) not in self._uncalled:
            self._uncalled[key] = self._on(receiver, name, file, ref)
        return self._uncalled[key]

    def _on(self, receiver: Value, name: str, file: File, ref: Ref) -> Verdict:
        meanings = self._resolver.members.find(receiver, name, space=space_of(ref))
        verdicts = [self._means(meaning, file, ref) for meaning in meanings]
        direct = max(verdicts, key=_certainty, default=_POSSIBLE)
        if direct == _CONFIRMED or name != self._target.decl.name:
            return direct
        if self._holder is None:
            return direct if self._is_exported else _EXCLUDED
        if file.language.is_typed:
            return max(direct, self._overridden(receiver, meanings, file, ref), key=_certainty)
        if self._target.file.language.embeds:
            return max(self._satisfied(receiver, meanings), direct, key=_certainty)
        dispatched = self._conforms(receiver, meanings, ref, self._holder)
        if dispatched.certainty != Certainty.CONFIRMED:
            nominal = self._dispatched(receiver, meanings, self._holder)
            dispatched = max(dispatched, nominal, key=_certainty)
        return max(dispatched, direct, key=_certainty)

    def _conforms(
        self, receiver: Value, meanings: list[Meaning], ref: Ref, holder: Entity
    ) -> Verdict:
        """Whether the receiver's type is structural, and the target's class has its members.

        Unrelated records share the names of fields by chance, so that confirms only a method.
        """
        members, declared = self._resolver.members, _declared(meanings)
        instance = receiver.instance if isinstance(receiver, Class) else receiver
        if not (declared and isinstance(instance, Instance)) or instance.exact:
            return _EXCLUDED
        if not members.satisfies(holder, instance.of):
            return _EXCLUDED
        as_method = ref.use == "called" or declared.is_function
        if as_method and self._target.is_function and members.required(instance.of):
            return Verdict(Certainty.CONFIRMED, declared)
        return _POSSIBLE

    def _overridden(
        self, receiver: Value, meanings: list[Meaning], file: File, ref: Ref
    ) -> Verdict:
        """In a typed language, dispatch leads only to overrides of the overload that is called."""
        resolver, target = self._resolver, self._target
        if not (self._holder and target.decl.kind == "method") or isinstance(receiver, Inherited):
            return _EXCLUDED
        binding = next((meaning for meaning in meanings if isinstance(meaning, Binding)), None)
        if binding is None:  # the method may be that of an outside base, which the target overrides
            outside = isinstance(receiver, Outside) or _is_built_in(receiver)
            owner = target.owner if outside and not target.decl.flags & facts.STATIC else None
            return (
                self._dispatched(receiver, [], owner) if owner and owner.decl.bases else _EXCLUDED
            )
        called = targets(resolver, file, ref, binding)
        for method in called:
            overridable = not method.decl.flags & facts.STATIC and method != target
            if overridable and resolver.inheritance.overrides(target, method):
                dispatcher = _dispatcher(receiver, binding, method)
                verdict = self._dispatched(dispatcher, [Binding((method,))], self._holder)
                return (
                    verdict
                    if len(called) == 1
                    else min(verdict, _possible("overload"), key=_certainty)
                )
        return _EXCLUDED

    def _dispatched(self, receiver: Value, meanings: list[Meaning], holder: Entity) -> Verdict:
        """Whether the receiver may be of a subclass in which the name leads to the target."""
        members, name = self._resolver.members, self._target.decl.name
        after = receiver.owner if isinstance(receiver, Inherited) else None
        match receiver:
            case Outside("", exact=False):
                lineage = self._resolver.inheritance.lineage(Instance(holder))
                return _EXCLUDED if all(isinstance(a, Instance) for a in lineage) else _POSSIBLE
            case Instance(of, _, False) | Class(Instance(of, _, False)) | Inherited(of):
                pass
            case _:
                return _EXCLUDED
        declared = _declared(meanings)
        if not after and of in self._resolver.inheritance.ancestors(holder):
            return (
                Verdict(Certainty.CONFIRMED, declared)
                if declared or not of.file.is_prelude
                else _POSSIBLE
            )
        if of.file.is_prelude or (declared and self._is_hidden_by(declared)):
            return _EXCLUDED
        reached = (
            meaning
            for subtype in self._family.deriving_from(of)
            for meaning in members.declared(
                Instance(subtype), name, space=self._target.decl.flags & facts.METHODS, after=after
            )
        )
        if any(isinstance(meaning, Binding) and self._is_target(meaning) for meaning in reached):
            return Verdict(Certainty.CONFIRMED, declared)
        return _EXCLUDED

    def _is_hidden_by(self, member: Entity) -> bool:
        """An override comes before the target in every class that has both."""
        owner = member.owner if member.decl.kind == "method" else None
        return bool(owner and self._holder in self._resolver.inheritance.ancestors(owner)[1:])

    def _satisfied(self, receiver: Value, meanings: list[Meaning]) -> Verdict:
        """Whether the name is an interface's, which some type satisfies by means of the target."""
        members, decl = self._resolver.members, self._target.decl
        if decl.kind != "method":
            return _EXCLUDED
        declared = next((m.entities[0] for m in meanings if isinstance(m, Binding)), None)
        if declared is None:  # an outside type may be an interface, but has only exported names
            is_package = isinstance(receiver, Outside) and receiver.name
            return _POSSIBLE if decl.name[:1].isupper() and not is_package else _EXCLUDED
        interface = self._resolver.inheritance.holder(declared)
        if not interface or interface.decl.kind != "interface":
            return _EXCLUDED
        if isinstance(receiver, Instance) and receiver.of.decl.kind == "interface":
            interface = receiver.of
        for subtype in self._family.types:
            reached = members.declared(Instance(subtype), decl.name)
            if any(isinstance(m, Binding) and self._is_target(m) for m in reached) and (
                members.satisfies(subtype, interface)
            ):
                return Verdict(Certainty.CONFIRMED, declared)
        return _EXCLUDED

    def _means(self, meaning: Meaning, file: File, ref: Ref) -> Verdict:
        if isinstance(meaning, Unknown):
            return _POSSIBLE
        if isinstance(meaning, Outside):
            return _EXCLUDED
        entities = targets(self._resolver, file, ref, meaning)
        if self._target in entities:
            ambiguous = file.language.is_typed and len(entities) > 1
            return _possible("overload") if ambiguous else _CONFIRMED
        if file.language.is_typed:  # `new` resolves to a constructor, and also uses its class
            names_it = isinstance(meaning, Binding) and self._is_target(meaning)
            return _CONFIRMED if names_it and self._target.decl.flags & facts.TYPES else _EXCLUDED
        return self._held(meaning, entities, ref)

    def _held(self, meaning: Binding | Namespace, entities: list[Entity], ref: Ref) -> Verdict:
        """Whether a variable holds the target, or a class runs it as its constructor."""
        target, is_call = self._target, ref.use == "called"
        if target.decl.kind in VARIABLE_KINDS or ref.use == "assigned":
            return _EXCLUDED
        if not (is_call or any(e.decl.name == target.decl.name for e in entities)):
            return _EXCLUDED
        holds = any(
            e.decl.kind in VARIABLE_KINDS or e.decl.flags & facts.PROPERTY for e in entities
        )
        if not (holds or (is_call and self._is_constructor)):
            return _EXCLUDED
        values = self._resolver.evaluator.read(meaning) or ANYTHING
        if any(self._target in denoted(value) or self._constructs(value) for value in values):
            return _CONFIRMED
        is_rebound = any(entity in target.namesakes() for entity in entities)  # `f = cached(f)`
        return _possible("variable" if is_rebound or (is_call and UNKNOWN in values) else None)

    def _constructs(self, value: Value) -> bool:
        functions = self._resolver.signatures.of(value) if self._is_constructor else []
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
        ancestors = self._resolver.inheritance.ancestors
        handed = any(isinstance(v, Instance) and self._holder in ancestors(v.of) for v in values)
        return handed and match_arguments(call, target, bound=False)[1]

    @cached_property
    def _is_exported(self) -> bool:
        """False for a local variable. A local function may be stored where others find it."""
        target = self._target
        return target.decl.kind not in VARIABLE_KINDS or target.owner is None or target.is_member


def _certainty(verdict: Verdict) -> Certainty:
    return verdict.certainty


def _declared(meanings: list[Meaning]) -> Entity | None:
    """The workspace's declaration that a member leads to."""
    found = next((m.entities[0].canonical() for m in meanings if isinstance(m, Binding)), None)
    return None if found is None or found.file.is_prelude else found


def _is_built_in(value: Value) -> bool:
    return isinstance(value, Instance) and value.of.file.is_prelude


def _dispatcher(receiver: Value, binding: Binding, method: Entity) -> Value:
    """The value whose class picks the method, which for a smart pointer is what it points to.

    `Trait::method` and `T: A + B` only say which traits to look in.
    """
    found = binding.context.receiver or receiver
    is_trait = isinstance(found, Instance) and found.of.decl.kind == "interface"
    is_unnamed = isinstance(found, Instance) and not found.of.decl.name
    if is_trait and (is_unnamed or isinstance(receiver, Class)):
        return Instance(method.owner or method)
    return found
