"""Judges whether one use or declaration of a name means a given declaration."""

from __future__ import annotations

from collections.abc import Hashable
from functools import cached_property

from outrider.index import facts
from outrider.index.facts import Ref
from outrider.index.queries.aliases import imported, other_names
from outrider.index.queries.certainty import (
    CONFIRMED,
    EXCLUDED,
    POSSIBLE,
    Certainty,
    Verdict,
    possible,
    surest,
)
from outrider.index.queries.definitions import targets
from outrider.index.queries.dispatch import Dispatch, own_declaration
from outrider.index.queries.doubts import Doubts
from outrider.index.queries.hierarchy import Family
from outrider.index.queries.kinship import Kinship
from outrider.index.resolve.resolver import Resolver
from outrider.index.resolve.strategies import load
from outrider.index.resolve.values import (
    ANYTHING,
    FUNCTION_KINDS,
    UNKNOWN,
    VARIABLE_KINDS,
    Binding,
    Borrowed,
    Class,
    Context,
    Entity,
    Inherited,
    Instance,
    Meaning,
    Outside,
    Unknown,
    Value,
    entities_of,
    space_of,
)
from outrider.index.storage.store import File


class Judge:
    """Gives verdicts about one declaration, the target."""

    def __init__(self, resolver: Resolver, target: Entity) -> None:
        self._places = resolver.places.of(target)
        self._resolver, self._target = resolver, (target := self._places[0])
        self._holder = resolver.inheritance.holder(target)
        self._family = Family(resolver, self._holder)
        self._doubts = Doubts(resolver, target, Kinship(resolver, self._family))
        make = load(target.file.language.dispatch)
        self._dispatch: Dispatch = make(resolver, self._places, self._family)
        self._is_constructor = self._dispatch.is_constructor
        self._seeks_possible = resolver.lookups[target.file.language].seeks_possible
        self._file: File | None = None
        self._uncalled: dict[Hashable, Verdict] = {}
        """The verdicts on members of receivers in `_file`, where no arguments bear on them."""

    def constructed(self) -> list[Entity]:
        """The classes whose names call the target, when it is a constructor."""
        if not self._is_constructor:
            return []
        return [
            entity
            for entity in self._family.types
            if self._dispatch.constructs(Class(Instance(entity)))
        ]

    def runs_on(self, ref: Ref) -> bool:
        """Whether a use that is no call runs the target, as reading a property does."""
        if not isinstance(ref.expr, facts.Member | facts.Name):
            return False
        target, is_value = self._target, ref.expr.space & facts.VALUES
        if target.decl.flags & facts.PROPERTY:
            return bool(is_value or isinstance(ref.expr, facts.Member))
        if target.is_function and ref.expr.space & facts.SPACES == facts.FIELDS:
            # A method may be used as a field, as Eloquent's accessors are.
            return bool(target.decl.flags & facts.FIELDS) or ref.expr.name in self.other_names
        return bool(is_value and target.is_function and ref.expr.name in self.other_names)

    @cached_property
    def other_names(self) -> set[str]:
        """What the target is also spelled as, with no import to say so."""
        return {name for _, name in other_names(self._resolver, self._target)}

    def verdict(self, file: File, ref: Ref) -> Verdict:
        if not file.language.shares_names(self._target.file.language):
            return possible(self._doubts.in_another_language(file, ref))
        if file.language.outlined:
            return possible("outlined")
        if not self._dispatch.may_name(file, ref):
            return EXCLUDED
        best = self._resolved(file, ref)
        if not self._seeks_possible and best.certainty != Certainty.CONFIRMED:
            return EXCLUDED
        if best not in (CONFIRMED, possible("override")) and not self._fits(file, ref):
            return EXCLUDED
        if best == EXCLUDED and self._may_be_built_in(file, ref):
            return possible("built-in")
        if best == EXCLUDED and self._is_exported:
            return possible(self._doubts.behind_an_import(file, ref))
        if best == POSSIBLE and self._comes_by_import(file, ref.expr):
            return possible("import")
        is_bare = best == POSSIBLE and isinstance(ref.expr, facts.Name)
        return possible("undeclared") if is_bare else best

    def declaration(self, other: Entity) -> Verdict:
        """Whether a declaration of the name is the target, overrides it, or is overridden by it."""
        is_constructor = other.owner in self._places and other.decl.kind == "method"
        if other.canonical() in self._places or is_constructor or self._is_override(other):
            return CONFIRMED
        return possible(self._doubts.of_declaration(other) if self._is_exported else None)

    def injects(self, other: Entity) -> bool:
        """Whether a declaration is a parameter that a framework fills by calling the target."""
        if other.decl.kind != "parameter" or not self._target.decl.decorators:
            return False
        return self._resolver.lookups[other.file.language].injected(other) in self._places

    def _is_override(self, other: Entity) -> bool:
        resolver, holder = self._resolver, self._resolver.inheritance.holder(other)
        if not (holder and self._holder) or holder == self._holder:
            return False
        if not other.file.language.shares_names(self._target.file.language):
            return False
        are_methods = other.is_function and self._target.is_function
        pairs = (other, holder), (self._target, self._holder)
        return any(
            (base in resolver.inheritance.ancestors(derived) and resolver.overrides(low, high))
            or (are_methods and resolver.members.satisfies(derived, base))
            for (low, derived), (high, base) in (pairs, pairs[::-1])
        )

    def _may_be_built_in(self, file: File, ref: Ref) -> bool:
        """Whether the target is a built-in's own source, and the use leads nowhere else here."""
        if not (self._is_built_in_source and self._is_exported):
            return False
        return (
            own_declaration(self._resolver.names.meanings(file, ref.expr, space=space_of(ref)))
            is None
        )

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
            if ref.expr.name == self._target.decl.name and not self._is_in(ref.expr.space):
                return EXCLUDED
            receivers = resolver.evaluator.value(file, ref.expr.receiver) or ANYTHING
            verdicts = [self._member(receiver, ref.expr.name, file, ref) for receiver in receivers]
        elif isinstance(ref.expr, facts.Super):
            values = resolver.evaluator.value(file, ref.expr)
            verdicts = [CONFIRMED for value in values if self._dispatch.constructs(value)]
        else:
            meanings = resolver.names.meanings(file, ref.expr, space=space_of(ref)) or [UNKNOWN]
            if isinstance(self._target, Borrowed) and isinstance(ref.expr, facts.Name):
                around = self._resolver.lookups[file.language].this_around(file, ref.expr)
                if any(self._inherits_it(this, ref.expr.name, meanings) for this in around):
                    return CONFIRMED
            # A bare name that nothing declares can be a global, but not a member or a local.
            is_global = not self._holder and self._is_exported
            is_global = is_global or self._may_be_imported(file, ref)
            is_global = is_global or bool(self._holder and self._dispatch.is_bare_member(file))
            meanings = [m for m in meanings if m != UNKNOWN or is_global]
            verdicts = [self._bare(meaning, file, ref) for meaning in meanings]
        return max(verdicts, key=lambda v: (v.certainty, v.through is None), default=EXCLUDED)

    def _may_be_imported(self, file: File, ref: Ref) -> bool:
        """An import can name a nested type or a static member, or a class to construct."""
        is_named = (
            ref.use == "called" if self._is_constructor else bool(space_of(ref) & facts.SPACES)
        )
        return is_named and imported(file, ref.expr) is not None

    def _is_in(self, space: int) -> bool:
        """Where syntax tells a field from a method, a use of one is never of the other."""
        own = self._spaces
        return not (own and space & facts.SPACES) or bool(space & (own | facts.TYPES))

    @cached_property
    def _spaces(self) -> int:
        called = facts.METHODS if self._dispatch.is_called() else 0
        return (self._target.decl.flags | called) & facts.SPACES

    def _keyword(self, file: File, keyword: facts.Keyword) -> Verdict:
        """With an unknown callee, it may be meant only if that is spelled like its owner."""
        meanings = self._resolver.names.meanings(file, keyword)
        if self._dispatch.has_target(meanings):
            return CONFIRMED
        owner, callee = self._target.owner, file.facts.call(keyword.call).callee
        settable = self._target.decl.kind in ("parameter", "field")
        if owner and settable and isinstance(callee, facts.Name | facts.Member):
            return POSSIBLE if UNKNOWN in meanings and callee.name == owner.decl.name else EXCLUDED
        return EXCLUDED

    def _bare(self, meaning: Meaning, file: File, ref: Ref) -> Verdict:
        """A member's bare name is called on `this`, which may be of a subclass."""
        match meaning:
            case Binding([member, *_], Context(Instance() as this), True) if (
                member.is_member
                and isinstance(ref.expr, facts.Name)
                and not imported(file, ref.expr)
            ):
                return self._on(this, ref.expr.name, file, ref)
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
        meanings = self._resolver.members.find(receiver, name, space=space_of(ref), file=file)
        if isinstance(self._target, Borrowed) and self._inherits_it(receiver, name, meanings):
            return CONFIRMED
        verdicts = [self._means(meaning, file, ref) for meaning in meanings]
        direct = surest(*verdicts) if verdicts else POSSIBLE
        if direct == CONFIRMED or name != self._target.decl.name:
            return direct
        if self._holder is None or self._target.decl.flags & facts.EXTENDS:
            return direct if self._is_exported else EXCLUDED
        best = surest(self._dispatch.through(receiver, meanings, file, ref), direct)
        return (
            possible("override")
            if best == EXCLUDED and self._names_override(meanings, file, ref)
            else best
        )

    def _inherits_it(self, receiver: Value, name: str, meanings: list[Meaning]) -> bool:
        """Whether a member is one that the receiver has from outside, by way of the holder."""
        match receiver:
            case Instance(of) | Class(Instance(of)) | Inherited(of):
                is_outside = name == self._target.decl.name and not entities_of(meanings)
                return is_outside and self._holder in self._resolver.inheritance.ancestors(of)
        return False

    def _names_override(self, meanings: list[Meaning], file: File, ref: Ref) -> bool:
        """Whether a use is of an override of the target, and so must keep to its contract."""
        decl = self._target.decl
        is_promised = (
            decl.kind == "field" and self._holder and self._holder.decl.kind == "interface"
        )
        if not (decl.kind == "method" or is_promised):
            return False
        if decl.flags & facts.STATIC or self._is_constructor:
            return False
        return any(
            other.decl.kind == decl.kind and self._dispatch.is_overridden_by(other)
            for meaning in meanings
            for other in targets(self._resolver, file, ref, meaning)
        )

    def _means(self, meaning: Meaning, file: File, ref: Ref) -> Verdict:
        if isinstance(meaning, Unknown):
            return POSSIBLE
        if isinstance(meaning, Outside):
            return EXCLUDED
        return self._dispatch.resolved(meaning, targets(self._resolver, file, ref, meaning), ref)

    def _fits(self, file: File, ref: Ref) -> bool:
        """False when the call's arguments could not be passed to the target."""
        target, decl = self._target, self._target.decl
        if ref.call < 0 or decl.kind not in FUNCTION_KINDS:
            return True
        if decl.flags & (facts.WRAPPED | facts.PROPERTY):
            return True
        call = file.facts.call(ref.call)
        may_reach = self._resolver.overloads[target.file.language].may_reach
        if may_reach(call, target, bound=True):
            return True
        # A method reached through an unknown class is handed its receiver.
        first = call.arguments[0] if len(call.arguments) > len(call.keywords) else None
        values = self._resolver.evaluator.value(file, first)
        ancestors = self._resolver.inheritance.ancestors
        handed = bool(decl.flags & facts.EXTENDS) or any(
            isinstance(v, Instance) and self._holder in ancestors(v.of) for v in values
        )
        return handed and may_reach(call, target, bound=False)

    @cached_property
    def _is_exported(self) -> bool:
        """False for a local variable. A local function may be stored where others find it."""
        target = self._target
        is_shared = target.owner is None or target.is_member or target.namespace is not None
        return is_shared or target.decl.kind not in VARIABLE_KINDS
