"""From a name to its declarations: scopes, imports and re-exports."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from outrider.index import facts
from outrider.index.facts import Decl, Declared, Expr, Imported, Member, Name
from outrider.index.languages.language import PRELUDE, Language
from outrider.index.resolve import keywords
from outrider.index.resolve.values import (
    A_TYPE,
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
    Values,
)
from outrider.index.storage.store import File

if TYPE_CHECKING:
    from outrider.index.resolve.resolver import Resolver


class Names:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver, self._store = resolver, resolver.store
        self._stars: dict[tuple[str, int], list[Values]] = {}

    def meanings(
        self, file: File, expr: Expr, context: Context = NO_CONTEXT, *, space: int = 0
    ) -> list[Meaning]:
        """What a name, member or import leads to, past any aliases."""
        match expr:
            case Name():
                return self._name(file, expr, context, expr.space or space)
            case Member(receiver, name):
                members, space = self._resolver.members, expr.space or space
                try:
                    values = self._resolver.evaluator.value(file, receiver, context)
                except RecursionError:  # a chain of hundreds
                    return [UNKNOWN]
                return [m for value in values for m in members.find(value, name, space=space)]
            case Imported(module, name):
                return self._import(file, module, name, space)
            case Declared(number):
                return [Binding((Entity(file, number),), context)]
            case facts.Keyword():
                return keywords.meanings(self._resolver, file, expr)
        return [UNKNOWN]

    def exported(self, source: Namespace, name: str, *, space: int = 0) -> list[Meaning]:
        found = self._exported(source, name, space)
        if not any(isinstance(meaning, Binding | Namespace) for meaning in found):
            child = self._store.modules(source.language).child(source.module, name)
            if child and (space & facts.TYPES or not space & facts.SPACES):
                return [Namespace(child, source.language)]
            if source.module.place == PRELUDE:
                return [Outside(name)]
            if space == facts.MACROS:  # a crate exports them from wherever they are written
                return [m for f in self.files(source) for m in self._global(f, name, space)] or [
                    UNKNOWN
                ]
        return found or [UNKNOWN]

    def declared(
        self, file: File, numbers: Sequence[int], context: Context, *, space: int = 0
    ) -> list[Meaning]:
        """The meanings of declarations that share a name and a scope."""
        decls = file.facts.decls
        if space & facts.SPACES:
            numbers = [n for n in numbers if decls[n].flags & space]
        elif len(numbers) > 1:
            numbers = [n for n in numbers if _suits(decls[n], space)] or numbers
        own = tuple(Entity(file, n) for n in numbers if decls[n].kind != "alias")
        found: list[Meaning] = [Binding(own, context)] if own else []
        for number in numbers:
            if decls[number].kind == "alias":
                found += self._follow(Entity(file, number), space)
        if space & facts.SPACES:  # an import need not have anything in this space
            return [m for m in found if isinstance(m, Binding | Namespace)] or found
        return found

    def _follow(self, alias: Entity, space: int) -> list[Meaning]:
        return self._resolver.once(
            ("alias", alias, space),
            lambda: self.meanings(alias.file, alias.decl.value, space=space),
            circular=[],
            too_deep=[UNKNOWN],
        )

    def _name(self, file: File, name: Name, context: Context, space: int) -> list[Meaning]:
        language, decls = file.language, file.facts.decls
        number, in_order, unsure = name.scope, True, []
        while number >= 0:
            scope = file.facts.scopes[number]
            numbers: Sequence[int] = scope.names.get(name.name, ())
            if scope.kind == "class":
                if language.implicit_this:
                    this = Instance(Entity(file, scope.owner))
                    if members := self._resolver.members.declared(this, name.name, space=space):
                        return members
                visible = in_order and language.class_scope_is_visible
                earlier = [n for n in numbers if not decls[n].flags & facts.DEFERRED]
                numbers = _reaching(decls, earlier, name.at) if visible else ()
            elif (
                space == A_TYPE
                and number > 0
                and all(decls[n].kind == "parameter" for n in numbers)
            ):
                numbers = ()
            elif in_order and len(numbers) > 1:
                numbers = _reaching(decls, numbers, name.at) or numbers
            if numbers:
                found = self.declared(file, numbers, context if number else NO_CONTEXT, space=space)
                if not space & facts.SPACES or any(meaning != UNKNOWN for meaning in found):
                    return found
            found = self.starred(file, number, name.name, space) if scope.stars else []
            if any(isinstance(meaning, Binding | Namespace) for meaning in found):
                return found
            unsure += found
            in_order = in_order and scope.kind != "function"
            number = scope.parent
        return self._global(file, name.name, space) or unsure or [UNKNOWN]

    def _global(self, file: File, name: str, space: int) -> list[Meaning]:
        prelude = self._store.prelude(file.language)
        if prelude and (numbers := prelude.facts.scopes[0].names.get(name)):
            built_in = self.declared(prelude, numbers, NO_CONTEXT, space=space)
            if built_in:
                return built_in
        modules = self._store.modules(file.language)
        if space & facts.TYPES and modules.is_root(file.path, name):
            return self._import(file, name, "", space)
        if modules.is_builtin(name):
            return [Outside(name)]
        found: list[Meaning] = []
        for other in self._store.files(() if file.is_prelude else modules.sharing(file.path, name)):
            if other.facts.shared >= 0:
                numbers = other.facts.scopes[other.facts.shared].names.get(name, [])
                found += self.declared(other, numbers, NO_CONTEXT, space=space)
        return found

    def _import(self, file: File, module: str, name: str, space: int) -> list[Meaning]:
        found = self._resolver.once(
            ("module", file.path, module),
            lambda: self._store.modules(file.language).find(file.path, module),
            circular=None,
            too_deep=None,
        )
        if found is None:
            modules = self._store.modules(file.language)
            if not modules.is_outside(module):
                return [UNKNOWN]
            if modules.is_standard(module):
                return [Outside(name or module)]
            # A library's variable may be a proxy for one of ours, such as the current user.
            variable = name[:1].islower() and name != facts.DEFAULT_EXPORT
            # What is imported by default is commonly named after its file.
            origin = f"{module}.{name}".replace("/", ".").rstrip(".")
            return [Outside(name or module, not variable, origin=origin)]
        source = Namespace(found, file.language)
        if not name:
            return [source]
        meanings = self.exported(source, name, space=space)
        return [source] if name == facts.DEFAULT_EXPORT and meanings == [UNKNOWN] else meanings

    def _exported(self, source: Namespace, name: str, space: int) -> list[Meaning]:
        def search() -> list[Meaning]:
            found: list[Meaning] = []
            paths = self._store.modules(source.language).declaring(source.module, name)
            for file in self._files(source.language, paths):
                numbers = file.facts.scopes[file.facts.exports].names.get(name, ())
                last = _reaching(file.facts.decls, numbers, facts.END)
                own = self.declared(file, last, NO_CONTEXT, space=space)
                if own or (numbers and not space & facts.SPACES):
                    found += own
                elif name != facts.DEFAULT_EXPORT:
                    found += self.starred(file, file.facts.exports, name, space)
                    if file.facts.whole:
                        found += self.meanings(file, Member(file.facts.whole, name), space=space)
            return found

        key = ("export", source, name, space)
        return self._resolver.once(key, search, circular=[], too_deep=[UNKNOWN])

    def files(self, source: Namespace) -> list[File]:
        return self._files(source.language, source.module.paths)

    def _files(self, language: Language, paths: Sequence[str]) -> list[File]:
        files = (
            self._store.prelude(language) if path == PRELUDE else self._store.file(path)
            for path in paths
        )
        return [file for file in files if file]

    def starred(self, file: File, scope: int, name: str, space: int) -> list[Meaning]:
        """What a scope's star imports give a name."""
        unsure: list[Meaning] = []
        for sources in self._star_sources(file, scope):
            for source in sources:
                if isinstance(source, Namespace):
                    if source.module.place == PRELUDE and file.language.is_typed:
                        continue  # it stands for every standard module, so it must come last
                    listed = [other.facts.public for other in self.files(source)]
                    if listed and all(names is not None and name not in names for names in listed):
                        continue
                    found = self._exported(source, name, space)
                else:
                    found = self._resolver.members.find(source, name, space=space)
                if any(isinstance(meaning, Binding | Namespace) for meaning in found):
                    return found
                unsure = found or unsure
        return unsure

    def _star_sources(self, file: File, scope: int) -> Iterable[Values]:
        """Last first. The path of a star may start with a name that an earlier one brings."""
        stars, value = file.facts.scopes[scope].stars, self._resolver.evaluator.value
        if all(isinstance(star, Imported) for star in stars):
            return (value(file, star) for star in reversed(stars))
        key = file.path, scope

        def evaluate() -> list[Values]:
            found: list[Values] = []
            self._stars[key] = found
            for star in stars:
                found.insert(0, value(file, star))
            return self._stars.pop(key)

        earlier = list(self._stars.get(key, ()))
        return self._resolver.once(("stars", key), evaluate, circular=earlier, too_deep=[])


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


def _suits(decl: Decl, space: int) -> bool:
    """A type and a value may share a name."""
    if space == A_TYPE:
        return decl.kind in TYPE_KINDS or decl.kind == "alias"
    return decl.kind not in ("interface", "type")
