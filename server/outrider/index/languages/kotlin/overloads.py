"""How Kotlin picks an overload."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from outrider.index import facts
from outrider.index.facts import TYPES, VALUES, CallSite, Decl, Name, Ref
from outrider.index.languages.java.rules import JvmOverloads
from outrider.index.languages.kotlin.rules import is_root
from outrider.index.resolve.arguments import Site, match_arguments
from outrider.index.resolve.overloads import FAR, Overloads
from outrider.index.resolve.values import (
    UNKNOWN,
    Binding,
    Class,
    Entity,
    Function,
    Instance,
    Outside,
    Value,
)
from outrider.index.storage.store import File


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
        seen = tuple(e for e in binding.entities if not _is_for_java(e))
        functions = tuple(e for e in seen if e.is_function)
        classes = tuple(e for e in seen if e.decl.flags & TYPES)
        for group in filter(None, (classes, functions) if classes and functions else (seen,)):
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
            return FAR if is_root(wanted) else None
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


def _is_for_java(entity: Entity) -> bool:
    return bool(entity.decl.flags & facts.GENERATED) and entity.file.language.name == "kotlin"


def _is_primary(function: Entity) -> bool:
    """Whether it is a constructor with no name of its own, which is written at its class's."""
    decl, owner = function.decl, function.owner
    return bool(owner and (decl.name, decl.line) == (owner.decl.name, owner.decl.line))
