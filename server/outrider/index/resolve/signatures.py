"""Which functions a call runs."""

from __future__ import annotations

from dataclasses import dataclass

from outrider.index.resolve.members import Members
from outrider.index.resolve.recursion import Recursion
from outrider.index.resolve.values import (
    Class,
    Function,
    Inherited,
    Instance,
    Value,
    union,
)


@dataclass(eq=False)
class Signatures:
    _recursion: Recursion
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
