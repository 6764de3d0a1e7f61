"""How types fit parameters: what tells overloads apart, and which method overrides which."""

from __future__ import annotations

from typing import TYPE_CHECKING

from outrider.index import facts
from outrider.index.languages.language import Language
from outrider.index.resolve.values import (
    FUNCTION_KINDS,
    Class,
    Entity,
    Function,
    Instance,
    Outside,
    Unknown,
    Value,
    Values,
)

if TYPE_CHECKING:
    from outrider.index.resolve.resolver import Resolver

_FAR = 100
"""It may fit, through bases that are not in the workspace."""
_CONVERTED = 1000


class Signatures:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver

    def distance(self, given: Value, wanted: Value, language: Language) -> int | None:
        """How many bases lie between an argument and a parameter. None if it cannot be passed."""
        if not language.is_typed or isinstance(given, Unknown) or isinstance(wanted, Unknown):
            return self._loosely(given, wanted)
        direct = self._strictly(given, wanted, language)
        if direct is None and isinstance(given, Instance) and language.conversion_method:
            for other in self._resolver.calls.operate(given, language.conversion_method):
                if isinstance(other, Instance):
                    steps = self._strictly(other, wanted, language)
                    return None if steps is None else steps + _CONVERTED
        return direct

    def overrides(self, method: Entity, other: Entity) -> bool:
        """Of two namesakes, whether the first takes the other's place in a subtype."""
        owner = method.owner
        if not method.file.language.is_typed or owner is None:
            return True
        if method.decl.kind not in FUNCTION_KINDS or other.decl.kind not in FUNCTION_KINDS:
            return method.decl.kind == other.decl.kind
        lineage = self._resolver.inheritance.lineage(Instance(owner))
        base = next((a for a in lineage if isinstance(a, Instance) and a.of == other.owner), None)
        if owner.decl.kind == "extension":
            return base is not None
        if owner == other.owner or len(method.decl.parameters) != len(other.decl.parameters):
            return False
        context = self._resolver.generics.context(base or Instance(owner), None)
        instances = self._resolver.types.instances
        return all(
            _erased(instances(method.file, method.file.facts.decls[own].type))
            == _erased(instances(other.file, other.file.facts.decls[theirs].type, context))
            for own, theirs in zip(method.decl.parameters, other.decl.parameters, strict=True)
        )

    def _loosely(self, given: Value, wanted: Value) -> int | None:
        members, calls = self._resolver.members, self._resolver.calls
        if isinstance(given, Unknown | Outside):
            return 0
        if isinstance(wanted, Unknown | Outside):
            return _FAR
        if isinstance(given, Instance) and isinstance(wanted, Instance):
            ancestors = self._resolver.inheritance.ancestors(given.of)
            if wanted.of in ancestors:
                return ancestors.index(wanted.of)
            return _FAR if members.satisfies(given.of, wanted.of) else None
        if isinstance(given, Class) and isinstance(wanted, Class):
            return 0
        return 0 if calls.signatures(given) and calls.signatures(wanted) else None

    def _strictly(self, given: Value, wanted: Value, language: Language) -> int | None:
        members = self._resolver.members
        match given, wanted:
            case Outside(type=""), _:
                return 0
            case Outside(type=name), Outside(type=other):
                return 0 if name == other else _FAR
            case Outside(), Instance(of):
                return _FAR if of.file.is_prelude and not of.decl.flags & facts.FINAL else None
            case Instance(of), Outside(type=name):
                lineage = self._resolver.inheritance.lineage(given)
                for steps, ancestor in enumerate(lineage):
                    if isinstance(ancestor, Outside) and ancestor.type == name:
                        return steps
                return None if all(isinstance(a, Instance) for a in lineage) else _FAR
            case Instance(of, [[held, *_]]), Instance(other, [[element, *_]]) if (
                of == other and members.declared(given, language.subscript_method)
            ):
                return self.distance(held, element, language)
            case Instance(), Instance(of) if of.file.is_prelude and not of.decl.flags & facts.FINAL:
                known = all(
                    isinstance(a, Instance) for a in self._resolver.inheritance.lineage(given)
                )
                found = self._loosely(given, wanted)
                return _FAR if found is None and not known else found
            case Function([lambda_]), Instance() if not lambda_.decl.name:
                count = len(lambda_.decl.parameters)
                taken = self._resolver.calls.signatures(wanted)
                fits = any(len(f.overloads[0].decl.parameters) == count for f in taken)
                return 0 if fits else None
        return self._loosely(given, wanted)


def _erased(values: Values) -> list[object]:
    """Types without their arguments, but for a built-in class such as an array."""
    return [
        (v.of, [_erased(held) for held in v.arguments if v.of.decl.flags & facts.FINAL])
        if isinstance(v, Instance)
        else v.type
        if isinstance(v, Outside)
        else v
        for v in values
    ]
