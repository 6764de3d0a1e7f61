"""From a name to its declarations: scopes, imports and re-exports."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from outrider.index import facts
from outrider.index.facts import Decl, Declared, Expr, Imported, Member, Name
from outrider.index.languages.language import PRELUDE
from outrider.index.resolve.values import (
    NO_CONTEXT,
    TYPE_KINDS,
    UNKNOWN,
    Binding,
    Context,
    Entity,
    Instance,
    Meaning,
    Namespace,
    Outside,
)
from outrider.index.storage.store import File

if TYPE_CHECKING:
    from outrider.index.resolve.resolver import Resolver


class Names:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver, self._store = resolver, resolver.store

    def meanings(
        self, file: File, expr: Expr, context: Context = NO_CONTEXT, *, is_type: bool = False
    ) -> list[Meaning]:
        """What a name, member or import leads to, past any aliases."""
        match expr:
            case Name():
                return self._name(file, expr, context, is_type)
            case Member(receiver, name):
                members = self._resolver.members
                values = self._resolver.evaluator.value(file, receiver, context)
                return [m for value in values for m in members.find(value, name, is_type=is_type)]
            case Imported(module, name):
                return self._import(file, module, name, is_type)
            case Declared(number):
                return [Binding((Entity(file, number),), context)]
        return [UNKNOWN]

    def exported(self, space: Namespace, name: str, *, is_type: bool = False) -> list[Meaning]:
        found = self._exported(space, name, is_type)
        if not any(isinstance(meaning, Binding | Namespace) for meaning in found):
            if child := self._store.modules(space.language).child(space.module, name):
                return [Namespace(child, space.language)]
            if space.module.place == PRELUDE:
                return [Outside(name)]
        return found or [UNKNOWN]

    def declared(
        self, file: File, numbers: Sequence[int], context: Context, *, is_type: bool = False
    ) -> list[Meaning]:
        """The meanings of declarations that share a name and a scope."""
        decls = file.facts.decls
        if len(numbers) > 1:
            numbers = [n for n in numbers if _suits(decls[n], is_type)] or numbers
        own = tuple(Entity(file, n) for n in numbers if decls[n].kind != "alias")
        found: list[Meaning] = [Binding(own, context)] if own else []
        for number in numbers:
            if decls[number].kind == "alias":
                found += self._follow(Entity(file, number), is_type)
        return found

    def _follow(self, alias: Entity, is_type: bool) -> list[Meaning]:
        return self._resolver.once(
            ("alias", alias, is_type),
            lambda: self.meanings(alias.file, alias.decl.value, is_type=is_type),
            circular=[],
            too_deep=[UNKNOWN],
        )

    def _name(self, file: File, name: Name, context: Context, is_type: bool) -> list[Meaning]:
        language, decls = file.language, file.facts.decls
        number, in_order, unsure = name.scope, True, []
        while number >= 0:
            scope = file.facts.scopes[number]
            numbers: Sequence[int] = scope.names.get(name.name, ())
            if scope.kind == "class":
                if language.implicit_this:
                    this = Instance(Entity(file, scope.owner))
                    if members := self._resolver.members.declared(this, name.name, is_type=is_type):
                        return members
                visible = in_order and language.class_scope_is_visible
                earlier = [n for n in numbers if not decls[n].flags & facts.DEFERRED]
                numbers = _reaching(decls, earlier, name.at) if visible else ()
            elif is_type and number > 0 and all(decls[n].kind == "parameter" for n in numbers):
                numbers = ()
            elif in_order and len(numbers) > 1:
                numbers = _reaching(decls, numbers, name.at) or numbers
            if numbers:
                return self.declared(
                    file, numbers, context if number else NO_CONTEXT, is_type=is_type
                )
            found = self._starred(file, scope.stars, name.name, is_type) if scope.stars else []
            if any(isinstance(meaning, Binding | Namespace) for meaning in found):
                return found
            unsure += found
            in_order = in_order and scope.kind != "function"
            number = scope.parent
        return self._global(file, name.name, is_type) or unsure or [UNKNOWN]

    def _global(self, file: File, name: str, is_type: bool) -> list[Meaning]:
        prelude = self._store.prelude(file.language)
        if prelude and (numbers := prelude.facts.scopes[0].names.get(name)):
            return self.declared(prelude, numbers, NO_CONTEXT, is_type=is_type)
        modules = self._store.modules(file.language)
        if modules.is_builtin(name):
            return [Outside(name)]
        found: list[Meaning] = []
        for other in self._store.files(() if file.is_prelude else modules.sharing(file.path, name)):
            if other.facts.shared >= 0:
                numbers = other.facts.scopes[other.facts.shared].names.get(name, [])
                found += self.declared(other, numbers, NO_CONTEXT, is_type=is_type)
        return found

    def _import(self, file: File, module: str, name: str, is_type: bool) -> list[Meaning]:
        found = self._resolver.once(
            ("module", file.path, module),
            lambda: self._store.modules(file.language).find(file.path, module),
            circular=None,
            too_deep=None,
        )
        if found is None:
            modules = self._store.modules(file.language)
            # A library's variable may be a proxy for one of ours, such as the current user.
            variable = name[:1].islower() and name != facts.DEFAULT_EXPORT
            exact = not variable or modules.is_standard(module)
            return [Outside(name or module, exact) if modules.is_outside(module) else UNKNOWN]
        space = Namespace(found, file.language)
        if not name:
            return [space]
        meanings = self.exported(space, name, is_type=is_type)
        return [space] if name == facts.DEFAULT_EXPORT and meanings == [UNKNOWN] else meanings

    def _exported(self, space: Namespace, name: str, is_type: bool) -> list[Meaning]:
        def search() -> list[Meaning]:
            found: list[Meaning] = []
            for file in self.files(space):
                scope = file.facts.scopes[file.facts.exports]
                if numbers := scope.names.get(name):
                    last = _reaching(file.facts.decls, numbers, facts.END)
                    found += self.declared(file, last, NO_CONTEXT, is_type=is_type)
                elif name != facts.DEFAULT_EXPORT:
                    found += self._starred(file, scope.stars, name, is_type)
                    if file.facts.whole:
                        found += self.meanings(
                            file, Member(file.facts.whole, name), is_type=is_type
                        )
            return found

        key = ("export", space, name, is_type)
        return self._resolver.once(key, search, circular=[], too_deep=[UNKNOWN])

    def files(self, space: Namespace) -> list[File]:
        files = (
            self._store.prelude(space.language) if path == PRELUDE else self._store.file(path)
            for path in space.module.paths
        )
        return [file for file in files if file]

    def _starred(
        self, file: File, stars: Sequence[Expr], name: str, is_type: bool
    ) -> list[Meaning]:
        unsure: list[Meaning] = []
        for star in reversed(stars):
            for source in self._resolver.evaluator.value(file, star):
                if isinstance(source, Namespace):
                    listed = [other.facts.public for other in self.files(source)]
                    if listed and all(names is not None and name not in names for names in listed):
                        continue
                    found = self._exported(source, name, is_type)
                else:
                    found = self._resolver.members.find(source, name, is_type=is_type)
                if any(isinstance(meaning, Binding | Namespace) for meaning in found):
                    return found
                unsure = found or unsure
        return unsure


def _reaching(decls: list[Decl], numbers: Sequence[int], at: int) -> list[int]:
    """The assignments that may hold at an offset: the last sure to have run, and any since."""
    sure = max((decls[n].at for n in numbers if decls[n].at <= at <= decls[n].until), default=0)
    return [
        n
        for n in numbers
        if sure <= decls[n].at <= at
        or sure <= decls[n].loop <= at < decls[n].at
        or (decls[n].flags & (facts.DEFERRED | facts.SECONDARY))
    ]


def _suits(decl: Decl, is_type: bool) -> bool:
    """A type and a value may share a name."""
    if is_type:
        return decl.kind in TYPE_KINDS or decl.kind == "alias"
    return decl.kind not in ("interface", "type")
