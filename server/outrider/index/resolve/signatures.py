"""Which functions a call runs, and how well an argument fits a parameter."""

from __future__ import annotations

from dataclasses import dataclass

from outrider.index import facts
from outrider.index.languages.language import Language
from outrider.index.resolve.inheritance import Inheritance
from outrider.index.resolve.members import Members
from outrider.index.resolve.recursion import Recursion
from outrider.index.resolve.values import (
    Class,
    Function,
    Inherited,
    Instance,
    Outside,
    Unknown,
    Value,
    union,
)

_FAR = 100
"""It may fit, through bases that are not in the workspace."""
CONVERTED = 1000
"""It fits only once it is converted, as by boxing."""


@dataclass(eq=False)
class Signatures:
    _recursion: Recursion
    _inheritance: Inheritance
    _members: Members

    def of(self, callee: Value) -> list[Function]:
        """The functions that calling a value runs."""
        members = self._members
        match callee:
            case Function():
                return [callee]
            case Class(instance):
                found = members.declared(instance, instance.of.file.language.constructor)
            case Inherited(owner, receiver):
                found = members.declared(receiver, owner.file.language.constructor, after=owner)
            case Instance():
                found = members.declared(callee, callee.of.file.language.call_method)
            case _:
                return []
        values = union(map(self._recursion.read, found))
        return [value for value in values if isinstance(value, Function)]

    def distance(self, given: Value, wanted: Value, language: Language) -> int | None:
        """How many bases lie between an argument and a parameter. None if it cannot be passed."""
        if not language.is_typed or isinstance(given, Unknown) or isinstance(wanted, Unknown):
            return self._loosely(given, wanted)
        direct = self._strictly(given, wanted, language)
        if direct is None and isinstance(given, Instance) and language.conversion_method:
            for other in self._recursion.operate(given, language.conversion_method):
                if isinstance(other, Instance):
                    steps = self._strictly(other, wanted, language)
                    return None if steps is None else steps + CONVERTED
        return direct

    def _loosely(self, given: Value, wanted: Value) -> int | None:
        members = self._members
        if isinstance(given, Unknown | Outside):
            return 0
        if isinstance(wanted, Unknown | Outside):
            return _FAR
        if isinstance(given, Instance) and isinstance(wanted, Instance):
            ancestors = self._inheritance.ancestors(given.of)
            if wanted.of in ancestors:
                return ancestors.index(wanted.of)
            return _FAR if members.satisfies(given.of, wanted.of) else None
        if isinstance(given, Class) and isinstance(wanted, Class):
            return 0
        return 0 if self.of(given) and self.of(wanted) else None

    def _strictly(self, given: Value, wanted: Value, language: Language) -> int | None:
        members = self._members
        match given, wanted:
            case Outside(type=""), _:
                return 0
            case Outside(type=name), Outside(type=other):
                return 0 if name == other else _FAR
            case Outside(), Instance(of):
                return _FAR if of.file.is_prelude and not of.decl.flags & facts.FINAL else None
            case Instance(of), Outside(type=name):
                lineage = self._inheritance.lineage(given)
                for steps, ancestor in enumerate(lineage):
                    if isinstance(ancestor, Outside) and ancestor.type == name:
                        return steps
                return None if all(isinstance(a, Instance) for a in lineage) else _FAR
            case Instance(of, [[held, *_]]), Instance(other, [[element, *_]]) if (
                of == other and members.declared(given, language.subscript_method)
            ):
                return self.distance(held, element, language)
            case Instance(), Instance(of) if of.file.is_prelude and not of.decl.flags & facts.FINAL:
                known = all(isinstance(a, Instance) for a in self._inheritance.lineage(given))
                found = self._loosely(given, wanted)
                return _FAR if found is None and not known else found
            case Function([lambda_]), Instance() if not lambda_.decl.name:
                count = len(lambda_.decl.parameters)
                taken = self.of(wanted)
                fits = any(len(f.overloads[0].decl.parameters) == count for f in taken)
                return 0 if fits else None
        return self._loosely(given, wanted)
