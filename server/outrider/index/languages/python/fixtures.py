"""pytest's fixtures: which one fills a parameter of a test, or of another fixture."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import chain
from posixpath import join

from outrider.index import facts
from outrider.index.facts import CallSite, Expr, Items, Member, Name, Text
from outrider.index.languages.folders import above
from outrider.index.resolve.lookup import Lookup
from outrider.index.resolve.values import (
    ANYTHING,
    NO_CONTEXT,
    Entity,
    Instance,
    Values,
    entities_of,
    union,
)
from outrider.index.search.roles import is_test
from outrider.index.storage.store import File

_NOT_FILLED = facts.OPTIONAL | facts.RECEIVER | facts.REST | facts.KEYWORD_REST
_GENERATORS = ("Generator", "Iterator", "Iterable", "AsyncGenerator", "AsyncIterator")


class Fixtures(Lookup):
    def injected(self, parameter: Entity) -> Entity | None:
        function = parameter.owner
        if not (function and (function.decl.decorators or function.decl.name.startswith("test"))):
            return None
        name, is_a_test = parameter.decl.name, function.decl.name.startswith("test")
        if not (fixture_name(function) or (is_a_test and is_test(function.file.path))):
            return None
        if parameter.decl.flags & _NOT_FILLED or name in _parametrized(function):
            return None
        # A fixture that overrides another of its name can ask for that one.
        reach = (f for f in self._in_reach(function, name) if f != function)
        return next((f for f in reach if fixture_name(f) == name), None)

    def injection(self, function: Entity) -> Values:
        """A fixture that is a generator gives what it yields."""
        return union(
            (union(value.arguments[:1]) or ANYTHING)
            if isinstance(value, Instance) and _is_generator(value.of)
            else self.recursion.operate(value, "__await__", optional=True)
            for value in self.recursion.returned(function, NO_CONTEXT)
        )

    def other_names(self, entity: Entity) -> list[str]:
        return [name] if (name := fixture_name(entity)) not in ("", entity.decl.name) else []

    def _in_reach(self, function: Entity, name: str) -> Iterator[Entity]:
        """What may be a fixture of a name: in the class, the module, each conftest.py, a plugin."""
        if holder := self.inheritance.holder(function):
            for ancestor in self.inheritance.ancestors(holder):
                yield from _decorated(ancestor.file, ancestor.decl.body)
        paths = [join(folder, "conftest.py") for folder in above(function.file.path)]
        conftests = self.store.files([path for path in paths if path in self.store.paths])
        files = [function.file, *conftests]
        for file in chain(files, chain.from_iterable(map(self._plugins, files))):
            yield from _decorated(file, 0)
            yield from entities_of(self.recursion.meanings(file, Name(name, 0, facts.END)))

    def _plugins(self, file: File) -> Iterator[File]:
        for number in file.facts.scopes[0].names.get("pytest_plugins", ()):
            for plugin in _texts(file.facts.decls[number].value):
                if module := self.store.modules(self.language).find(file.path, plugin):
                    yield from self.store.files(module.paths)


def fixture_name(function: Entity) -> str:
    """The name that tests ask for a function by. Empty if it is no fixture."""
    for call in _decorators(function, "fixture"):
        return next(iter(_texts(_argument(call, "name"))), function.decl.name)
    return ""


def _parametrized(function: Entity) -> set[str]:
    """The parameters that `parametrize`, on a test or its class, fills by itself."""
    return {
        name
        for marked in filter(None, (function, function.owner))
        for call in _decorators(marked, "parametrize")
        if "indirect" not in call.keywords
        for text in _texts(_argument(call, "argnames") or next(iter(call.arguments), None))
        for name in re.findall(r"\w+", text)
    }


def _decorators(entity: Entity, name: str) -> Iterator[CallSite]:
    calls = map(entity.file.facts.call, entity.decl.decorators)
    return (c for c in calls if isinstance(c.callee, Name | Member) and c.callee.name == name)


def _decorated(file: File, scope: int) -> Iterator[Entity]:
    """The decorated declarations of a scope, the last first."""
    numbers = (n for named in file.facts.scopes[scope].names.values() for n in named)
    return (
        Entity(file, n) for n in sorted(numbers, reverse=True) if file.facts.decls[n].decorators
    )


def _argument(call: CallSite, keyword: str) -> Expr:
    return dict(zip(call.keywords[::-1], call.arguments[::-1], strict=False)).get(keyword)


def _texts(expr: Expr) -> list[str]:
    """The strings of a literal, or of a list of them."""
    if isinstance(expr, Items):
        return [text for value in expr.values for text in _texts(value)]
    return [part for part in expr.parts if isinstance(part, str)] if isinstance(expr, Text) else []


def _is_generator(of: Entity) -> bool:
    return of.file.is_prelude and of.decl.name in _GENERATORS
