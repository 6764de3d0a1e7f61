"""What a name means where it is written: the scopes around it are searched in turn."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

from outrider.index import facts
from outrider.index.facts import Declared, Expr, Imported, Member, Name
from outrider.index.resolve.assignments import Timeline, reaching
from outrider.index.resolve.keywords import Keywords
from outrider.index.resolve.lookup import Lookup
from outrider.index.resolve.members import Members
from outrider.index.resolve.namespaces import Namespaces
from outrider.index.resolve.recursion import Recursion
from outrider.index.resolve.scopes import Scopes
from outrider.index.resolve.strategies import Strategies
from outrider.index.resolve.values import (
    A_TYPE,
    NO_CONTEXT,
    UNKNOWN,
    Binding,
    Context,
    Entity,
    Meaning,
    Namespace,
    entities_of,
)
from outrider.index.storage.store import File

_MANY_ASSIGNMENTS = 50


@dataclass(eq=False)
class Names:
    _recursion: Recursion
    _scopes: Scopes
    _namespaces: Namespaces
    _lookups: Strategies[Lookup]
    _members: Members
    _keywords: Keywords
    _timelines: WeakKeyDictionary[File, dict[tuple[int, int], Timeline]] = field(
        default_factory=WeakKeyDictionary
    )

    def meanings(
        self, file: File, expr: Expr, context: Context = NO_CONTEXT, *, space: int = 0
    ) -> list[Meaning]:
        """What a name, member or import leads to, past any aliases."""
        match expr:
            case Name():
                return self._name(file, expr, context, expr.space or space)
            case Member(receiver, name):
                members, space = self._members, expr.space or space
                try:
                    values = self._recursion.value(file, receiver, context)
                except RecursionError:  # a chain of hundreds
                    return [UNKNOWN]
                return [
                    m for value in values for m in members.find(value, name, space=space, file=file)
                ]
            case Imported(module, name):
                return self._scopes.imported(file, module, name, space)
            case Declared(number):
                return [Binding((self._namespaces.primary(Entity(file, number)),), context)]
            case facts.Known(spellings):
                found = [self.meanings(file, one, context, space=space) for one in spellings]
                return next(filter(entities_of, found), found[0])
            case facts.Keyword():
                return self._keywords.meanings(file, expr)
        return [UNKNOWN]

    def _near(self, file: File, numbers: Sequence[int], at: int) -> Sequence[int]:
        """Of a name's assignments, at least those that bear on an offset."""
        if len(numbers) < _MANY_ASSIGNMENTS:
            return numbers
        known = self._timelines.setdefault(file, {})
        if (key := (numbers[0], len(numbers))) not in known:
            known[key] = Timeline(file.facts.decls, numbers)
        return known[key].near(at)

    def _name(self, file: File, name: Name, context: Context, space: int) -> list[Meaning]:
        lookup, decls = self._lookups[file.language], file.facts.decls
        number, in_order, unsure = name.scope, True, []
        while number >= 0:
            scope = file.facts.scopes[number]
            if scope.kind == "function" and not in_order:  # a closure sees later assignments too
                file.facts.extract([scope.owner])
            numbers: Sequence[int] = scope.names.get(name.name, ())
            if scope.kind == "class":
                if members := lookup.in_class(file, number, name, space):
                    return members
                numbers = ()
            elif scope.namespace is not None and all(
                decls[n].flags & facts.LISTED for n in numbers
            ):
                if shared := self._scopes.in_namespace(file, scope.namespace, name.name, space):
                    return shared
            elif (
                space == A_TYPE
                and number > 0
                and all(decls[n].kind == "parameter" for n in numbers)
            ):
                numbers = ()
            elif in_order and len(numbers) > 1:
                numbers = reaching(decls, self._near(file, numbers, name.at), name.at) or numbers
            if numbers:
                found = self._scopes.declared(
                    file, numbers, context if number else NO_CONTEXT, space=space
                )
                if not space & facts.SPACES or any(meaning != UNKNOWN for meaning in found):
                    return found
            found = self._scopes.starred(file, number, name.name, space) if scope.stars else []
            if any(isinstance(meaning, Binding | Namespace) for meaning in found):
                return found
            unsure += found
            in_order = in_order and scope.kind != "function"
            number = scope.parent
        return lookup.undeclared(file, name, space) or unsure or [UNKNOWN]
