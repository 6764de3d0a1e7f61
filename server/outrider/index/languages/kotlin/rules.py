"""How Kotlin finds a member or an extension."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from outrider.index import facts
from outrider.index.facts import METHODS, TYPES, VALUES, Name
from outrider.index.languages.kotlin import COMPANION, CONSTRUCTOR
from outrider.index.resolve.lookups import Accessors, ExtensionFunctions, InheritedOverloads
from outrider.index.resolve.overloads import FAR
from outrider.index.resolve.values import (
    NO_CONTEXT,
    UNKNOWN,
    Binding,
    Entity,
    Instance,
    Meaning,
    Outside,
    Value,
    Values,
    entities_of,
    merged,
    outside_instance,
)
from outrider.index.storage.store import File

_STREAMS = frozenset((
    "Flow", "SharedFlow", "StateFlow", "MutableSharedFlow", "MutableStateFlow", "LiveData",
    "MutableLiveData", "Observable", "Flowable", "Single", "Maybe", "Mono", "Flux",
))  # fmt: skip
"""Libraries' types that hand their values to lambdas, as the prelude's `$Stream` does."""


class KotlinLookup(Accessors, ExtensionFunctions, InheritedOverloads):
    def member(self, receiver: Instance, name: str, space: int, file: File | None) -> list[Meaning]:
        """Failing a method, a call is of a property that holds a function."""
        found = self._members_and_extensions(receiver, name, space, file)
        if not found and space & METHODS:
            found = self.recursion.declared(receiver, name, space=VALUES)
        return found or [self.missing(receiver)]

    def static_member(
        self, of: Instance, name: str, space: int, file: File | None
    ) -> list[Meaning]:
        """An object's name is also its instance, and a class's name is its companion."""
        found = super().static_member(of, name, space, file)
        single = of if of.of.decl.flags & VALUES else None
        if entities_of(found) or space == TYPES:
            return found
        others = self.member(self._companion(of) or single or of, name, space, file)
        return others if entities_of(others) else found

    def in_class(self, file: File, number: int, name: Name, space: int) -> list[Meaning]:
        """An extension that only may fit `this` is left to compete with the file's imports."""
        return [
            meaning
            for this in self.instances_in(file, number)
            for meaning in self._members_and_extensions(this, name.name, space, file)
            if any(e.is_member or self.distance(this, e) != FAR for e in entities_of([meaning]))
        ]

    def undeclared(self, file: File, name: Name, space: int) -> list[Meaning]:
        """Failing a function, a call is of a variable that holds one."""
        found = super().undeclared(file, name, space)
        if space & METHODS and not space & VALUES:
            held = self.recursion.meanings(file, replace(name, space=VALUES))
            return held if entities_of(held) and not found else found
        return found

    def declared(
        self, receiver: Instance, name: str, space: int, static: bool, after: Entity | None
    ) -> list[Meaning]:
        if name == CONSTRUCTOR:  # it is not inherited
            return self.own(receiver, receiver, name, space, static)
        if space & METHODS and space & TYPES and not space & VALUES:  # a function or a constructor
            methods = super().declared(receiver, name, METHODS, static, after)
            return methods or super().declared(receiver, name, TYPES, static, after)
        return super().declared(receiver, name, space, static, after)

    def declarations(
        self, receiver: Instance, name: str, space: int, static: bool, after: Entity | None
    ) -> Iterator[list[Meaning]]:
        """Those of companions too, which are all that is meant through a class that has them."""
        lineage = (a for a in self.inheritance.lineage(receiver) if isinstance(a, Instance))
        own = super().declarations
        shared = [
            found
            for companion in filter(None, map(self._companion, lineage))
            for found in own(companion, name, space, static, None)
            if not any(entity.file.is_prelude for entity in entities_of(found))
        ]
        if not (static and shared):
            yield from own(receiver, name, space, static, after)
        yield from shared

    def added(self, receiver: Value, name: str, space: int, file: File | None) -> list[Meaning]:
        """A receiver of unknown type gets those imported by name, and those of every type."""
        if isinstance(receiver, Outside) and receiver.type in _STREAMS:
            stream = self._built_in("$Stream", (receiver.holds or (UNKNOWN,),))
            if stream and (found := self.recursion.declared(stream, name, space=space)):
                return found
        if receiver != UNKNOWN or not (file and space & (METHODS | VALUES)):
            return super().added(self._as_own(receiver), name, space, file)
        is_imported = len(_imports(file).names.get(name, ())) == 1  # and no namesake with it
        sure = tuple(
            extension
            for extension in self.extensions(name, space, file)
            if not extension.file.is_prelude and (is_imported or self._extends_any(extension))
        )
        return [Binding(sure, bound=True), UNKNOWN] if sure else []

    def distance(self, receiver: Value, extension: Entity) -> int | None:
        """The prelude's extensions of collections are not those of a type that it does not know."""
        steps = super().distance(receiver, extension)
        is_guess = extension.file.is_prelude and (steps == FAR or isinstance(receiver, Outside))
        return None if is_guess and not self._extends_any(extension) else steps

    def missing(self, receiver: Instance) -> Meaning:
        """If no base is outside, the member is a subtype's, by a cast that was not followed."""
        lineage = (a for a in self.inheritance.lineage(receiver) if not is_root(a))
        is_known = all(isinstance(a, Instance) and not a.of.file.is_prelude for a in lineage)
        return UNKNOWN if is_known else super().missing(receiver)

    def other_names(self, entity: Entity) -> Iterable[str]:
        return () if entity.file.language is self.language else super().other_names(entity)

    def outside_member(self, of: Outside, name: str, space: int, file: File) -> list[Meaning]:
        """A library's class may stand for its companion, as Compose's `Modifier` does."""
        single = outside_instance(of, exact=False)
        found = self.added(single, name, space, file)
        is_meant = any(self.distance(single, entity) == 0 for entity in entities_of(found))
        if is_meant:
            return found
        is_value = of.name.isupper() or not of.name[0].isupper()  # of a type that is not known
        if is_value and not space & TYPES and self.added(Outside(), name, space, file):
            return [UNKNOWN]
        return super().outside_member(of, name, space, file)

    def extensions(self, name: str, space: int, file: File | None) -> list[Entity]:
        """Those that a file declares, inherits or imports, and the prelude's."""
        if file is None:
            return []

        def search() -> list[Entity]:
            prelude, found = self.store.prelude(self.language), list[Meaning]()
            for source in filter(None, (file, prelude)):
                for scope in source.facts.scopes:
                    numbers = scope.names.get(name, ())
                    found += self.scopes.declared(source, numbers, NO_CONTEXT, space=space)
            for star in _imports(file).stars:
                found += self.recursion.meanings(file, facts.Member(star, name, space))
            for scope in file.facts.scopes:
                if scope.kind == "class" and file.facts.decls[scope.owner].name:
                    around = Instance(Entity(file, scope.owner))
                    found += self.recursion.declared(around, name, space=space)
            return [e for e in dict.fromkeys(entities_of(found)) if e.decl.flags & facts.EXTENDS]

        key = "extensions in scope", file, name, space
        return self.memo.once(key, search, circular=[], too_deep=[])

    def _members_and_extensions(
        self, receiver: Instance, name: str, space: int, file: File | None
    ) -> list[Meaning]:
        """An extension overloads the methods of its name, and is hidden by a property."""
        found = self.visible(receiver, name, space, file)
        if not found or not all(entity.is_function for entity in entities_of(found)):
            return found or self.added(receiver, name, space, file)
        both = *found, *self.added(receiver, name, space & METHODS, file)
        bindings = [meaning for meaning in both if isinstance(meaning, Binding)]
        return [merged(bindings)] if len(bindings) > len(found) else found

    def _extends_any(self, extension: Entity) -> bool:
        extended = extension.file.facts.decls[extension.decl.parameters[0]].type
        types = self.types.instances(extension.file, extended)
        is_generic = self.generics.parameter(extension.file, extended) and types == (UNKNOWN,)
        return bool(is_generic) or all(map(is_root, types))

    def _companion(self, of: Instance) -> Instance | None:
        file, body = of.of.file, of.of.decl.body
        numbers = file.facts.scopes[body].names.get(COMPANION, ()) if body >= 0 else ()
        return Instance(Entity(file, numbers[0]), exact=True) if numbers else None

    def _as_own(self, value: Value) -> Value:
        """Kotlin's own type for one of Java's built-in ones, so that its extensions apply."""
        if isinstance(value, Instance) and value.of.file.is_prelude:
            is_foreign = value.of.file.language is not self.language
            twins = (
                self._built_in(base.of.decl.name.lstrip("$"), base.arguments)
                for base in (self.inheritance.lineage(value) if is_foreign else ())
                if isinstance(base, Instance) and not is_root(base)
            )
            return next(filter(None, twins), value)
        return value

    def _built_in(self, name: str, arguments: tuple[Values, ...]) -> Instance | None:
        prelude = self.store.prelude(self.language)
        numbers = prelude.facts.scopes[0].names.get(name) if prelude else None
        return Instance(Entity(prelude, numbers[0]), arguments) if prelude and numbers else None


def is_root(value: Value) -> bool:
    """Whether its type is the one that all others derive from."""
    return isinstance(value, Instance) and value.of.decl.name in ("Any", "Object")


def _imports(file: File) -> facts.Scope:
    return file.facts.scopes[file.facts.scopes[0].parent]
