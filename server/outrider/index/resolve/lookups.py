"""Ways of looking up members that several languages share. A language may combine them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence

from outrider.index import facts
from outrider.index.facts import Decl, Imported, Member, Name, This
from outrider.index.resolve.lookup import Lookup
from outrider.index.resolve.values import (
    ANYTHING,
    FUNCTION_KINDS,
    UNKNOWN,
    Ancestor,
    Binding,
    Context,
    Entity,
    Instance,
    Meaning,
    Namespace,
    Value,
    Values,
    as_base,
    entities_of,
    merged,
    union,
)
from outrider.index.storage.store import File

_ACCESSOR = re.compile(r"(get|set|is)([A-Z]\w*)")


class ImplicitThis(Lookup):
    """Code in a class sees its members, inherited ones too, as bare names."""

    def in_class(self, file: File, number: int, name: Name, space: int) -> list[Meaning]:
        return [
            meaning
            for this in self.instances_in(file, number)
            for meaning in self.visible(this, name.name, space, file)
        ]

    def instances_in(self, file: File, number: int) -> list[Instance]:
        """What `this` may be in the class whose body is the scope with this number."""
        values = self.recursion.value(file, This(file.facts.scopes[number].owner))
        return [value for value in values if isinstance(value, Instance)]

    def this_around(self, file: File, name: Name) -> Values:
        scopes, number, owners = file.facts.scopes, name.scope, []
        while number >= 0:
            owners += [scopes[number].owner] if scopes[number].kind == "class" else []
            number = scopes[number].parent
        return union(self.recursion.value(file, This(owner)) for owner in owners)


class InheritedOverloads(ImplicitThis):
    """A method hides only the inherited namesakes that have its parameters."""

    def operator(self, operand: Instance, name: str) -> list[Meaning]:
        return self.recursion.declared(operand, name, space=facts.METHODS)

    def declared(
        self, receiver: Instance, name: str, space: int, static: bool, after: Entity | None
    ) -> list[Meaning]:
        if not space & facts.METHODS or space & facts.TYPES:
            return super().declared(receiver, name, space, static, after)
        overloads: list[Binding] = []
        for found in self.declarations(receiver, name, space, static, after):
            if not isinstance(first := found[0], Binding):
                return found
            hiding, overrides = entities_of(overloads), self.recursion.overrides
            left = tuple(e for e in first.entities if not any(overrides(h, e) for h in hiding))
            overloads.append(Binding(left, first.context, first.bound))
        return [merged(overloads)] if overloads else []


class ExtensionFunctions(Lookup):
    """A declaration flagged `EXTENDS` is a member of the type of its first parameter."""

    def added(self, receiver: Value, name: str, space: int, file: File | None) -> list[Meaning]:
        if receiver == UNKNOWN or not space & (facts.METHODS | facts.VALUES):
            return []
        distances = {
            extension: steps
            for extension in self.extensions(name, space, file)
            if (steps := self.distance(receiver, extension)) is not None
        }
        # Of those that take the same arguments, the one for the nearest type is meant.
        nearest: dict[int, int] = {}
        for extension in sorted(distances, key=distances.__getitem__):
            nearest.setdefault(len(extension.decl.parameters), distances[extension])
        fitting = [e for e, steps in distances.items() if steps == nearest[len(e.decl.parameters)]]
        context = Context(receiver if isinstance(receiver, Instance) else None)
        return [Binding(tuple(fitting), context, bound=True)] if fitting else []

    def extensions(self, name: str, space: int, file: File | None) -> list[Entity]:
        """Those of a name that a file has in scope. Failing those, the prelude's, or else any."""
        imported = _extending(entities_of(self._imported(file, name, space))) if file else []
        found: list[Entity] = self.memo.once(
            ("extensions", self.language, name, space),
            lambda: _extending(self.namespaces.named(self.language, name, space)),
            circular=[],
            too_deep=[],
        )
        found = [e for e in found if e.file is file or not e.decl.flags & facts.PRIVATE]
        reach = self._reach(file) if file and found else set()
        near = imported + [entity for entity in found if _home(entity) in reach]
        prelude = self.store.prelude(self.language)
        decls = enumerate(prelude.facts.decls if prelude else ())
        built_in = _extending(Entity(prelude, n) for n, d in decls if prelude and d.name == name)
        return list(dict.fromkeys(near + built_in)) or found

    def distance(self, receiver: Value, extension: Entity) -> int | None:
        """How far a receiver is from the type that a function extends. None if it does not fit."""
        file = extension.file
        extended = (file.facts.decls[number].type for number in extension.decl.parameters[:1])
        wanted = self.types.instances(file, next(extended, None)) or ANYTHING
        steps = (self.recursion.distance(receiver, one, self.language) for one in wanted)
        return min((step for step in steps if step is not None), default=None)

    def _imported(self, file: File, name: str, space: int) -> Iterator[Meaning]:
        """What a name means in any scope of a file."""
        for number, scope in enumerate(file.facts.scopes):
            if numbers := scope.names.get(name):
                yield from self.scopes.declared(file, numbers, Context(), space=space)
            if scope.stars and all(isinstance(star, Imported) for star in scope.stars):
                yield from self.scopes.starred(file, number, name, space)

    def _reach(self, file: File) -> set[str | None]:
        """The namespaces that a file is in, or imports whole."""
        scopes = file.facts.scopes
        stars = (star for scope in scopes for star in scope.stars)
        return {scope.namespace for scope in scopes if scope.namespace is not None} | {
            value.module.namespace
            for star in stars
            if isinstance(star, Imported | Name | Member)
            for value in self.recursion.value(file, star)
            if isinstance(value, Namespace)
        }


class Accessors(Lookup):
    """Between languages, `getX`, `isX` and `setX` in one are the property `x` in the other."""

    def visible(
        self, receiver: Instance, name: str, space: int, file: File | None
    ) -> list[Meaning]:
        found = super().visible(receiver, name, space, file)
        if space & facts.METHODS and not found:
            properties = (self._foreign(receiver, one, facts.VALUES) for one in _properties(name))
            return next(filter(None, properties), [])
        if space & facts.VALUES and not self._is_own(found):
            accessors = [
                m for a in _accessors(name) for m in self._foreign(receiver, a, facts.METHODS)
            ]
            getters = [e for e in entities_of(accessors) if not e.decl.parameters]
            setters = [e for e in entities_of(accessors) if len(e.decl.parameters) == 1]
            if getters and isinstance(first := accessors[0], Binding):
                setters = [setter for setter in setters if setter.decl.name.startswith("set")]
                return [Binding((getters[0], *setters), first.context, True, as_property=True)]
        return found

    def other_names(self, entity: Entity) -> Iterable[str]:
        if entity.file.language is self.language:
            return super().other_names(entity)
        name = entity.decl.name
        if generated := entity.generated():
            return [decl.name for decl in generated]
        return (
            _properties(name)
            if entity.is_function
            else _accessors(name)
            if entity.is_member
            else ()
        )

    def _foreign(self, receiver: Instance, name: str, space: int) -> list[Meaning]:
        found = self.recursion.declared(receiver, name, space=space)
        return [] if self._is_own(found) else found

    def _is_own(self, found: list[Meaning]) -> bool:
        return any(entity.file.language is self.language for entity in entities_of(found[:1])[:1])


class Mixins(Lookup):
    """A class and its instances have separate members, and modules are mixed into either.

    Each mixin is an `extension` of the class with the module as its base. One flagged `STATIC`
    gives members to the class itself, and one flagged `PREPENDED` outranks the class's own.
    """

    def bases(self, instance: Instance) -> list[Ancestor]:
        """The mixins, the last first, and then the superclass."""
        mixins = reversed(self._mixins(instance, None))
        return list(dict.fromkeys([*mixins, *super().bases(instance)]))

    def searched(self, receiver: Instance, static: bool) -> Iterable[tuple[Instance, bool]]:
        def order() -> list[tuple[Instance, bool]]:
            def expanded(flags: int) -> list[tuple[Instance, bool]]:
                mixins = reversed(self._mixins(receiver, flags))
                return [
                    t for m in mixins if isinstance(m, Instance) for t in self.searched(m, False)
                ]

            own, mixins = self.inheritance.lineage(receiver)[0], self._mixins(receiver, None)
            assert isinstance(own, Instance)
            above = [
                step
                for base in self.bases(own)
                if isinstance(base, Instance) and base not in mixins
                for step in self.searched(base, static)
            ]
            if static:
                return [(own, True), *expanded(facts.STATIC), *above]
            # A module that a superclass has already stays where it is.
            included = [step for step in expanded(0) if step not in above]
            return [*expanded(facts.PREPENDED), (own, False), *included, *above]

        key = "searched", receiver.of, static
        return self.memo.once(key, lambda: list(dict.fromkeys(order())), circular=[], too_deep=[])

    def on_side(
        self, decls: list[Decl], numbers: Sequence[int], space: int, static: bool
    ) -> Sequence[int]:
        return [
            n
            for n in numbers
            if decls[n].kind not in FUNCTION_KINDS or bool(decls[n].flags & facts.STATIC) == static
        ]

    def _mixins(self, instance: Instance, flags: int | None) -> list[Ancestor]:
        """Those that are mixed in with these flags, or with any, in order."""
        return [
            base
            for part in self.inheritance.parts(self.namespaces.primary(instance.of))
            if part.decl.kind == "extension"
            if flags in (None, part.decl.flags & (facts.STATIC | facts.PREPENDED))
            for base in self._mixed_in(part)
        ]

    def _mixed_in(self, mixin: Entity) -> list[Ancestor]:
        def resolve() -> list[Ancestor]:
            found = (self.types.instances(mixin.file, expr) for expr in mixin.decl.bases)
            return [as_base(base) for bases in found for base in bases]

        return self.memo.once(("mixed in", mixin), resolve, circular=[], too_deep=[])


def _extending(entities: Iterable[Entity]) -> list[Entity]:
    return [entity for entity in entities if entity.decl.flags & facts.EXTENDS]


def _home(entity: Entity) -> str | None:
    """The namespace around a declaration and any class that it is in."""
    scopes = entity.file.facts.scopes
    scope = scopes[entity.decl.scope]
    while scope.parent >= 0 and (scope.namespace is None or scope.kind == "class"):
        scope = scopes[scope.parent]
    return scope.namespace


def _properties(accessor: str) -> list[str]:
    """The properties that a method may be the getter or setter of: `getURLPath` is `urlPath`'s."""
    if not (found := _ACCESSOR.fullmatch(accessor)) or found[1] == "is":
        return [accessor] if found else []
    plain = re.sub(r"^[A-Z](?:[A-Z]*(?![a-z]))?", lambda start: start[0].lower(), found[2])
    return [plain, f"is{found[2]}"] if found[1] == "set" else [plain]


def _accessors(name: str) -> list[str]:
    """The names that a property's getter and setter may have."""
    if (found := _ACCESSOR.fullmatch(name)) and found[1] == "is":
        return [name, f"set{found[2]}"]
    shouted = re.sub(r"^[a-z]+", lambda start: start[0].upper(), name)
    stems = dict.fromkeys([name[:1].upper() + name[1:], shouted])
    return [f"{verb}{stem}" for verb in ("get", "set") for stem in stems]
