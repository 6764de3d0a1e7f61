"""How Kotlin finds a member, and picks an overload."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from outrider.index import facts
from outrider.index.facts import METHODS, TYPES, VALUES, CallSite, Decl, Name, Ref, This
from outrider.index.languages.java.rules import JvmOverloads
from outrider.index.languages.kotlin import COMPANION, CONSTRUCTOR
from outrider.index.resolve.arguments import Site, match_arguments
from outrider.index.resolve.lookups import Accessors, ExtensionFunctions, InheritedOverloads
from outrider.index.resolve.overloads import FAR, Overloads
from outrider.index.resolve.values import (
    NO_CONTEXT,
    UNKNOWN,
    Binding,
    Class,
    Context,
    Entity,
    Function,
    Instance,
    Meaning,
    Outside,
    Value,
    entities_of,
    merged,
    outside_instance,
)
from outrider.index.storage.store import File

_FROM_JAVA = {"$Array": "Array", "Object": "Any"}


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
        return [
            meaning
            for this in self.recursion.value(file, This(file.facts.scopes[number].owner))
            if isinstance(this, Instance)
            for meaning in self._members_and_extensions(this, name.name, space, file)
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
        if receiver != UNKNOWN or not (file and space & (METHODS | VALUES)):
            return super().added(self._as_own(receiver), name, space, file)
        is_imported = name in _imports(file).names
        sure = tuple(
            extension
            for extension in self.extensions(name, space, file)
            if not extension.file.is_prelude and (is_imported or self._extends_any(extension))
        )
        return [Binding(sure, bound=True)] if sure else []

    def outside_member(self, of: Outside, name: str, space: int, file: File) -> list[Meaning]:
        """A library's class may stand for its companion, as Compose's `Modifier` does."""
        single = outside_instance(of, exact=False)
        found = self.added(single, name, space, file)
        is_meant = any(self.distance(single, entity) == 0 for entity in entities_of(found))
        return found if is_meant else super().outside_member(of, name, space, file)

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
        return any(isinstance(one, Instance) and one.of.decl.name == "Any" for one in types)

    def _companion(self, of: Instance) -> Instance | None:
        file, body = of.of.file, of.of.decl.body
        numbers = file.facts.scopes[body].names.get(COMPANION, ()) if body >= 0 else ()
        return Instance(Entity(file, numbers[0]), exact=True) if numbers else None

    def _as_own(self, value: Value) -> Value:
        """Kotlin's own type for one of Java's built-in ones, so that its extensions apply."""
        prelude = self.store.prelude(self.language)
        if not (prelude and isinstance(value, Instance) and value.of.file.is_prelude):
            return value
        for base in self.inheritance.lineage(value) if value.of.file is not prelude else ():
            if isinstance(base, Instance):
                name = _FROM_JAVA.get(base.of.decl.name, base.of.decl.name)
                if numbers := prelude.facts.scopes[0].names.get(name):
                    return self.types.named(Entity(prelude, numbers[0]), base.arguments, Context())[
                        0
                    ]
        return value


class KotlinOverloads(JvmOverloads):
    def reached(self, file: File, ref: Ref, binding: Binding) -> Sequence[Entity]:
        """If a call fits nothing that its name first leads to, the search goes on outwards."""
        found = self._fitting(file, ref, binding)
        name, scopes = ref.expr, file.facts.scopes
        while not found and isinstance(name, Name) and name.scope >= 0:
            name = replace(name, scope=scopes[name.scope].parent)
            for meaning in self.recursion.meanings(file, name)[:1]:
                if isinstance(meaning, Binding) and meaning != binding:
                    found = self._fitting(file, ref, binding := meaning)
        return found

    def _fitting(self, file: File, ref: Ref, binding: Binding) -> Sequence[Entity]:
        """A function may have the name of a class. A primary constructor is its class."""
        functions = tuple(e for e in binding.entities if e.is_function)
        classes = tuple(e for e in binding.entities if e.decl.flags & TYPES)
        groups = (classes, functions) if classes and functions else (binding.entities,)
        for group in groups:
            if found := super().reached(file, ref, replace(binding, entities=group)):
                return [e.owner if _is_primary(e) and e.owner else e for e in found]
        return []

    def may_reach(self, call: CallSite, function: Entity, *, bound: bool) -> bool:
        return any(match_arguments(call, e, bound=bound)[1] for e in self._overridden(function))

    def score(self, function: Function, entity: Entity, site: Site) -> tuple[float, ...]:
        """A member outranks an extension, and then one that needs fewer defaults wins."""
        by_type = super().score
        scores = (by_type(function, e, site) for e in self._overridden(entity))
        fits, clashes, *rest = next((score for score in scores if score[0]), (False, 0))
        is_member = not entity.decl.flags & facts.EXTENDS
        count, generics = len(entity.decl.parameters), len(entity.decl.type_parameters)
        takes_types = not site.call.type_arguments or generics == len(site.call.type_arguments)
        if any(UNKNOWN in self.recursion.value(site.file, a) for a in site.call.arguments):
            generics = 0
        return (fits, takes_types, clashes, is_member, *rest, -count, -generics) if fits else (0,)

    def mismatch(
        self, function: Entity, taken: list[Decl | None], site: Site
    ) -> tuple[int, bool, float]:
        """A `vararg` always gathers, since an array has to be spread."""
        clashes, _, distance = Overloads.mismatch(self, function, taken, site)
        decls = function.file.facts.decls
        return clashes, any(decls[n].flags & facts.REST for n in function.decl.parameters), distance

    def distance(self, given: Value, wanted: Value) -> int | None:
        match given:
            case Outside("", type="", origin=origin) if origin:  # made by a library's constructor
                given = replace(given, type=origin.rpartition(".")[2])
            case Class(instance) if instance.of.decl.flags & VALUES:
                given = instance
            case Function([block]) if not block.decl.name and isinstance(wanted, Instance):
                return self._of_lambda(block, wanted)
        return super().distance(given, wanted)

    def _of_lambda(self, block: Entity, wanted: Instance) -> int | None:
        """One that lists no parameters may take `it`."""
        if not (signatures := self.signatures.of(wanted)):
            return FAR if wanted.of.decl.name in ("Any", "Object") else None
        own = [block.file.facts.decls[number] for number in block.decl.parameters]
        method, context = signatures[0].overloads[0], signatures[0].context
        taken = [method.file.facts.decls[number] for number in method.decl.parameters]
        if own and own[0].flags & facts.OPTIONAL:
            return len(taken) if len(taken) < 2 else None
        if len(own) != len(taken):
            return None
        steps = [
            self.distance(passed, declared)
            for ours, theirs in zip(own, taken, strict=True)
            for declared in self.types.instances(block.file, ours.type)[: bool(ours.type)]
            for passed in self.accepts(method, theirs, context)[:1]
        ]
        return sum(FAR if step is None else step for step in steps)

    def _overridden(self, method: Entity) -> Iterator[Entity]:
        """A function, and then those that it overrides, whose defaults it has too."""
        yield method
        for base in (
            self.inheritance.ancestors(method.owner)[1:]
            if method.is_member and method.owner
            else ()
        ):
            for number in base.file.facts.scopes[base.decl.body].names.get(method.decl.name, ()):
                if (other := Entity(base.file, number)).is_function and self.overrides(
                    method, other
                ):
                    yield other


def _imports(file: File) -> facts.Scope:
    return file.facts.scopes[file.facts.scopes[0].parent]


def _is_primary(function: Entity) -> bool:
    """Whether it is a constructor with no name of its own, which is written at its class's."""
    decl, owner = function.decl, function.owner
    return bool(owner and (decl.name, decl.line) == (owner.decl.name, owner.decl.line))
