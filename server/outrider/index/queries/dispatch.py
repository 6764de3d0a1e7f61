"""The strategy of dispatch: whether a use of one declaration may run another, the target."""

from __future__ import annotations

from functools import cached_property

from outrider.index import facts
from outrider.index.facts import Ref
from outrider.index.queries.aliases import denoted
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
from outrider.index.queries.hierarchy import Family
from outrider.index.queries.usage import Usage
from outrider.index.resolve.resolver import Resolver
from outrider.index.resolve.values import (
    ANYTHING,
    UNKNOWN,
    VARIABLE_KINDS,
    Binding,
    Class,
    Entity,
    Inherited,
    Instance,
    Meaning,
    Namespace,
    Outside,
    Value,
    entities_of,
    space_of,
)
from outrider.index.storage.store import File


class Dispatch:
    """What `Dynamic` and `Virtual` share. It is that of the target's language."""

    def __init__(self, resolver: Resolver, places: list[Entity], family: Family) -> None:
        self.resolver, self.family, self.holder = resolver, family, family.root
        self.target, self.places = places[0], set(places)
        """`places` are all the declarations of the target."""
        self.is_constructor = self.target.decl.name == self.target.file.language.constructor

    def may_name(self, file: File, ref: Ref) -> bool:
        """False if the place of a use alone rules the target out."""
        return True

    def is_bare_member(self, file: File) -> bool:
        """Whether a bare name that resolves to nothing in a file may still be a member."""
        return False

    def is_called(self) -> bool:
        """Whether the target, though it is no method, can be used as one is."""
        return bool(self.target.generated())

    def resolved(self, meaning: Binding | Namespace, entities: list[Entity], ref: Ref) -> Verdict:
        """The verdict on a use that has a meaning, of whose declarations it picks `entities`."""
        raise NotImplementedError

    def through(self, receiver: Value, meanings: list[Meaning], file: File, ref: Ref) -> Verdict:
        """Whether the use of a member may run the target, though it has other meanings."""
        raise NotImplementedError

    def is_overridden_by(self, other: Entity) -> bool:
        """Whether a method takes the target's place in a subtype, or in a type that conforms."""
        resolver, derived = self.resolver, self.resolver.inheritance.holder(other)
        if not (self.holder and derived) or derived == self.holder:
            return False
        if self.holder in resolver.inheritance.ancestors(derived):
            return resolver.overrides(other, self.target)
        are_methods = other.is_function and self.target.is_function
        return are_methods and resolver.members.satisfies(derived, self.holder)

    def has_target(self, meanings: list[Meaning]) -> bool:
        return any(entity.canonical() in self.places for entity in entities_of(meanings))

    def constructs(self, value: Value) -> bool:
        """Whether calling a value runs the target as its constructor."""
        functions = self.resolver.signatures.of(value) if self.is_constructor else []
        return any(self.places.intersection(denoted(function)) for function in functions)

    def held(self, meaning: Binding | Namespace, entities: list[Entity], ref: Ref) -> Verdict:
        """Whether a variable holds the target, or a class runs it as its constructor."""
        target, is_call = self.target, ref.use == "called"
        if target.decl.kind in VARIABLE_KINDS or ref.use == "assigned":
            return EXCLUDED
        if not (is_call or any(e.decl.name == target.decl.name for e in entities)):
            return EXCLUDED
        holds = any(
            e.decl.kind in VARIABLE_KINDS or e.decl.flags & facts.PROPERTY for e in entities
        )
        if not (holds or (is_call and self.is_constructor)):
            return EXCLUDED
        values = self.resolver.evaluator.read(meaning) or ANYTHING
        if any(
            self.places.intersection(denoted(value)) or self.constructs(value) for value in values
        ):
            return CONFIRMED
        is_rebound = any(entity in target.namesakes() for entity in entities)  # `f = cached(f)`
        return possible("variable" if is_rebound or (is_call and UNKNOWN in values) else None)

    def dispatched(self, receiver: Value, meanings: list[Meaning], holder: Entity) -> Verdict:
        """Whether the receiver may be of a subclass in which the name leads to the target."""
        members, name = self.resolver.members, self.target.decl.name
        after = receiver.owner if isinstance(receiver, Inherited) else None
        match receiver:
            case Outside("", exact=False):
                lineage = self.resolver.inheritance.lineage(Instance(holder))
                return EXCLUDED if all(isinstance(a, Instance) for a in lineage) else POSSIBLE
            case Instance(of, _, False) | Class(Instance(of, _, False)) | Inherited(of):
                pass
            case _:
                return EXCLUDED
        declared = own_declaration(meanings)
        if not after and of in self.resolver.inheritance.ancestors(holder):
            return (
                Verdict(Certainty.CONFIRMED, declared)
                if declared or not of.file.is_prelude
                else POSSIBLE
            )
        if of.file.is_prelude or (declared and self._is_hidden_by(declared)):
            return EXCLUDED
        reached = (
            meaning
            for subtype in self.family.deriving_from(of)
            for meaning in members.declared(
                Instance(subtype), name, space=self.target.decl.flags & facts.METHODS, after=after
            )
        )
        if any(self.has_target([meaning]) for meaning in reached):
            return Verdict(Certainty.CONFIRMED, declared)
        return EXCLUDED

    def _is_hidden_by(self, member: Entity) -> bool:
        """An override comes before the target in every class that has both."""
        owner = member.owner if member.decl.kind == "method" else None
        return bool(owner and self.holder in self.resolver.inheritance.ancestors(owner)[1:])


class Dynamic(Dispatch):
    """A call runs the method of its name in the receiver's class, whatever the types say."""

    def is_bare_member(self, file: File) -> bool:
        """A Vue template sees what is put on every component, as by `Vue.prototype.$toast =`."""
        return file.path.endswith(".vue") and self.target.decl.name.startswith("$")

    def resolved(self, meaning: Binding | Namespace, entities: list[Entity], ref: Ref) -> Verdict:
        return (
            CONFIRMED if self.places.intersection(entities) else self.held(meaning, entities, ref)
        )

    def through(self, receiver: Value, meanings: list[Meaning], file: File, ref: Ref) -> Verdict:
        if not self.holder:
            return EXCLUDED
        if self._wraps(receiver, self.holder):
            return POSSIBLE
        structural = self._conforms(receiver, meanings, ref, self.holder)
        if structural.certainty == Certainty.CONFIRMED:
            return structural
        return surest(structural, self.dispatched(receiver, meanings, self.holder))

    def _wraps(self, receiver: Value, holder: Entity) -> bool:
        """Whether its type is a library's, such as `Mocked<Cart>`, and may have the members."""
        held = receiver.holds if isinstance(receiver, Outside) else ()
        ancestors = self.resolver.inheritance.ancestors
        return any(isinstance(one, Instance) and holder in ancestors(one.of) for one in held)

    def _conforms(
        self, receiver: Value, meanings: list[Meaning], ref: Ref, holder: Entity
    ) -> Verdict:
        """Whether the receiver's type is structural, and the target's class has its members.

        Unrelated records share the names of fields by chance, so that confirms only a method.
        """
        members, declared = self.resolver.members, own_declaration(meanings)
        instance = receiver.instance if isinstance(receiver, Class) else receiver
        if not (declared and isinstance(instance, Instance)) or instance.exact:
            return EXCLUDED
        if not members.satisfies(holder, instance.of):
            return EXCLUDED
        as_method = ref.use == "called" or declared.is_function
        if as_method and self.target.is_function and members.required(instance.of):
            return Verdict(Certainty.CONFIRMED, declared)
        return POSSIBLE


class Ducks(Dynamic):
    """Few values have a declared type, so an unknown receiver's is inferred from its use."""

    def through(self, receiver: Value, meanings: list[Meaning], file: File, ref: Ref) -> Verdict:
        if receiver != UNKNOWN or not (self.holder and self.target.is_function):
            return super().through(receiver, meanings, file, ref)
        if not (inferred := self._usage.class_of(file, ref)):
            return EXCLUDED
        found = self.resolver.members.declared(
            Instance(inferred), self.target.decl.name, space=space_of(ref)
        )
        return (
            CONFIRMED
            if self.has_target(found)
            else self.dispatched(Instance(inferred), found, self.holder)
        )

    @cached_property
    def _usage(self) -> Usage:
        return Usage(self.resolver, self.target)


class Virtual(Dispatch):
    """Declared types select an overload, and a call runs that or an override of it."""

    def resolved(self, meaning: Binding | Namespace, entities: list[Entity], ref: Ref) -> Verdict:
        if self.places.intersection(entities):
            return CONFIRMED if self.places.issuperset(entities) else possible("overload")
        # `new` resolves to a constructor, and also uses its class.
        is_type = self.target.decl.flags & facts.TYPES
        return CONFIRMED if is_type and self.has_target([meaning]) else EXCLUDED

    def through(self, receiver: Value, meanings: list[Meaning], file: File, ref: Ref) -> Verdict:
        resolver, target = self.resolver, self.target
        binding = next((meaning for meaning in meanings if isinstance(meaning, Binding)), None)
        is_virtual = target.decl.kind == "method" or (binding and _is_overridable(binding))
        if not (self.holder and is_virtual) or isinstance(receiver, Inherited):
            return EXCLUDED
        if binding is None:  # the method may be that of an outside base, which the target overrides
            outside = isinstance(receiver, Outside) or _is_built_in(receiver)
            owner = target.owner if outside and not target.decl.flags & facts.STATIC else None
            return self.dispatched(receiver, [], owner) if owner and owner.decl.bases else EXCLUDED
        called = targets(resolver, file, ref, binding)
        for method in called:
            overridable = not method.decl.flags & facts.STATIC and method != target
            if overridable and resolver.overrides(target, method):
                dispatcher = _dispatcher(receiver, binding, method)
                verdict = self.dispatched(dispatcher, [Binding((method,))], self.holder)
                is_sure = len(called) == 1 or verdict.certainty != Certainty.CONFIRMED
                return verdict if is_sure else possible("overload")
        return EXCLUDED


def own_declaration(meanings: list[Meaning]) -> Entity | None:
    """The workspace's declaration that a member leads to."""
    found = next((m.entities[0].canonical() for m in meanings if isinstance(m, Binding)), None)
    return None if found is None or found.file.is_prelude else found


def _is_overridable(binding: Binding) -> bool:
    """Whether a member is a property or an interface's. A class's plain field is only hidden."""
    member = binding.entities[0]
    is_promised = member.owner and member.owner.decl.kind == "interface"
    return bool(is_promised or member.decl.flags & facts.PROPERTY)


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
