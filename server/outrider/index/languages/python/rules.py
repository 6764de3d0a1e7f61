"""How Python finds an attribute, and what a call may run."""

from __future__ import annotations

from outrider.index import facts
from outrider.index.facts import Name, Ref
from outrider.index.languages.python.fixtures import Fixtures
from outrider.index.queries.dispatch import Ducks
from outrider.index.resolve.assignments import reaching
from outrider.index.resolve.overloads import Overloads
from outrider.index.resolve.values import (
    NO_CONTEXT,
    UNKNOWN,
    Entity,
    Instance,
    Meaning,
    Value,
    Values,
)
from outrider.index.storage.store import File


class Attributes(Fixtures):
    def in_class(self, file: File, number: int, name: Name, space: int) -> list[Meaning]:
        """Only code directly in a class body sees its names, and only those assigned before."""
        decls, scopes, inner = file.facts.decls, file.facts.scopes, name.scope
        if name.name not in scopes[number].names:
            return []
        while inner != number:
            if scopes[inner].kind == "function":
                return []
            inner = scopes[inner].parent
        earlier = [
            n for n in scopes[number].names[name.name] if not decls[n].flags & facts.DEFERRED
        ]
        return self.scopes.declared(
            file, reaching(decls, earlier, name.at), NO_CONTEXT, space=space
        )

    def missing(self, receiver: Instance) -> Meaning:
        hooks = "__getattr__", "__getattribute__"
        is_open = any(self.recursion.declared(receiver, hook) for hook in hooks)
        return UNKNOWN if is_open else super().missing(receiver)

    def stored(self, value: Value) -> Values:
        if isinstance(value, Instance):
            return self.recursion.operate(value, "__get__", optional=True)
        return (value,)


class PythonOverloads(Overloads):
    def overrides(self, method: Entity, other: Entity) -> bool:
        return not _is_private(method)


class PythonDispatch(Ducks):
    def may_name(self, file: File, ref: Ref) -> bool:
        """A private name is mangled with that of the innermost class around it."""
        if not (self.holder and _is_private(self.target)):
            return True
        around = [
            decl
            for decl in file.facts.decls
            if decl.kind == "class" and decl.first_line <= ref.line <= decl.last_line
        ]
        return not around or max(around, key=lambda d: d.first_line).name == self.holder.decl.name


def _is_private(member: Entity) -> bool:
    return member.decl.name.startswith("__") and not member.decl.name.endswith("__")
