"""What a name means in one scope or module, through imports, stars and re-exports."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from outrider.index import facts
from outrider.index.facts import Decl, Imported, Member
from outrider.index.languages.language import PRELUDE, Language, Module
from outrider.index.resolve import offers
from outrider.index.resolve.assignments import reaching
from outrider.index.resolve.memo import Memo
from outrider.index.resolve.namespaces import Namespaces
from outrider.index.resolve.recursion import Recursion
from outrider.index.resolve.values import (
    A_TYPE,
    NO_CONTEXT,
    TYPE_KINDS,
    UNKNOWN,
    Binding,
    Context,
    Entity,
    Meaning,
    Namespace,
    Outside,
    Values,
    gathered,
)
from outrider.index.storage.store import File, Store

_MANY_STARS = 20


@dataclass(eq=False)
class Scopes:
    _store: Store
    _memo: Memo
    _recursion: Recursion
    _namespaces: Namespaces
    _stars: dict[tuple[str, int], list[Values]] = field(default_factory=dict)

    def exported(
        self, source: Namespace, name: str, *, space: int = 0, file: File | None = None
    ) -> list[Meaning]:
        """What a module gives its importers under a name, which may be a submodule."""
        found = self._offered(source, name, space, file)
        if not any(isinstance(meaning, Binding | Namespace) for meaning in found):
            if inner := self._inner(source.language, source.module.namespace, name, space):
                return inner
            child = self._store.modules(source.language).child(source.module, name)
            if child and (space & facts.TYPES or not space & facts.SPACES):
                return [Namespace(child, source.language)]
            if source.module.place == PRELUDE:
                return [Outside(name)]
            if space == facts.MACROS:  # a crate exports them from wherever they are written
                return [m for f in self.files(source) for m in self.unimported(f, name, space)] or [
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

    def in_namespace(self, file: File, namespace: str, name: str, space: int) -> list[Meaning]:
        """What a bare name means in a namespace that the code is in."""
        found: list[Entity] = self._memo.once(
            ("in namespace", file, namespace, name, space),
            lambda: self._namespaces.meant(file.language, namespace, name, space, file),
            circular=[],
            too_deep=[],
        )
        return (
            [Binding(tuple(found))] if found else self._inner(file.language, namespace, name, space)
        )

    def _inner(self, language: Language, outer: str | None, name: str, space: int) -> list[Meaning]:
        """The namespace of a name inside another, if there is one."""
        full_name = f"{outer}.{name}".lstrip(".")
        if (
            outer is None
            or not space & facts.TYPES
            or not self._namespaces.exists(language, full_name)
        ):
            return []
        module = self._store.modules(language).find("", full_name)
        return [Namespace(module or Module(full_name, (), full_name), language)]

    def _follow(self, alias: Entity, space: int) -> list[Meaning]:
        return self._memo.once(
            ("alias", alias, space),
            lambda: self._recursion.meanings(alias.file, alias.decl.value, space=space),
            circular=[],
            too_deep=[UNKNOWN],
        )

    def unimported(self, file: File, name: str, space: int) -> list[Meaning]:
        """A name that needs no import: a built-in, or one that other files share."""
        key = "unimported", file, name, space
        return self._memo.shortcut(key, lambda: self._unimported(file, name, space)).copy()

    def _unimported(self, file: File, name: str, space: int) -> list[Meaning]:
        prelude = self._store.prelude(file.language)
        if prelude and (numbers := prelude.facts.scopes[0].names.get(name)):
            built_in = self.declared(prelude, numbers, NO_CONTEXT, space=space)
            if built_in:
                return built_in
        modules = self._store.modules(file.language)
        if space & facts.TYPES and modules.is_root(file.path, name):
            return self.imported(file, name, "", space)
        if modules.is_builtin(name):
            return [Outside(name)]
        found = self._implied(file, name, space)
        if file.is_prelude:
            return found
        if usings := modules.usings(file.path):
            homes = self._namespaces.homes(file.language, name, space)
            for namespace in (one for one in dict.fromkeys(usings) if one in homes):
                found += self.in_namespace(file, namespace, name, space)
        sharing = modules.sharing(file.path, name)
        for other in self._store.files(offers.naming(self._store, sharing, name)):
            if other.facts.shared >= 0:
                numbers = other.facts.scopes[other.facts.shared].names.get(name, [])
                found += self.declared(other, numbers, NO_CONTEXT, space=space)
        return found

    def _implied(self, file: File, name: str, space: int) -> list[Meaning]:
        """What a framework imports or registers under a name, as Nuxt does components."""

        def search() -> list[Meaning]:
            return [
                meaning
                for path, value in self._store.registry().implied(file.path, name)
                if (other := self._store.file(path))
                for meaning in self._recursion.meanings(other, value, space=space)
                if isinstance(meaning, Binding)
            ]

        key = "implied", file.path, name, space
        found: list[Meaning] = self._memo.once(key, search, circular=[], too_deep=[])
        return found.copy()

    def imported(self, file: File, module: str, name: str, space: int) -> list[Meaning]:
        """What an import leads to. With no name, it is the module itself."""
        found = self._memo.once(
            ("module", file.path, module),
            lambda: self._module(file, module),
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
        meanings = self.exported(source, name, space=space, file=file)
        return [source] if name == facts.DEFAULT_EXPORT and meanings == [UNKNOWN] else meanings

    def _module(self, file: File, name: str) -> Module | None:
        found = self._store.modules(file.language).find(file.path, name)
        is_only_named = found and found.place == found.namespace
        return None if is_only_named and not self._namespaces.exists(file.language, name) else found

    def _offered(
        self, source: Namespace, name: str, space: int, file: File | None
    ) -> list[Meaning]:
        """What a module's own files export, or else what others add to its namespace."""
        found, namespace = self._exported(source, name, space), source.module.namespace
        if found or namespace is None:
            return found
        added = self._namespaces.meant(source.language, namespace, name, space, file)
        return [Binding(tuple(added))] if added else []

    def _exported(self, source: Namespace, name: str, space: int) -> list[Meaning]:
        def search() -> list[Meaning]:
            found: list[Meaning] = []
            paths = self._store.modules(source.language).declaring(source.module, name)
            for file in self._files(source.language, offers.naming(self._store, paths, name)):
                numbers = file.facts.scopes[file.facts.exports].names.get(name, ())
                last = reaching(file.facts.decls, numbers, facts.END)
                own = self.declared(file, last, NO_CONTEXT, space=space)
                if own or (numbers and not space & facts.SPACES):
                    found += own
                elif name != facts.DEFAULT_EXPORT:
                    found += self.starred(file, file.facts.exports, name, space)
                    if file.facts.whole:
                        found += self._recursion.meanings(
                            file, Member(file.facts.whole, name), space=space
                        )
            return gathered(found) if space == facts.METHODS else found

        key = ("export", source, name, space)
        return self._memo.once(key, search, circular=[], too_deep=[UNKNOWN])

    def files(self, source: Namespace) -> Iterator[File]:
        return self._files(source.language, source.module.paths)

    def replacing(self, source: Namespace) -> Iterator[File]:
        """The files of a module that may give a value to stand in for it."""
        return self._files(source.language, offers.passing_on(self._store, source.module.paths))

    def _files(self, language: Language, paths: Sequence[str]) -> Iterator[File]:
        files = (
            self._store.prelude(language) if path == PRELUDE else self._store.file(path)
            for path in paths
        )
        return filter(None, files)

    def starred(self, file: File, scope: int, name: str, space: int) -> list[Meaning]:
        """What a scope's star imports give a name."""
        key = "starred", file, scope, name, space
        return self._memo.shortcut(key, lambda: self._starred(file, scope, name, space)).copy()

    def _starred(self, file: File, scope: int, name: str, space: int) -> list[Meaning]:
        unsure: list[Meaning] = []
        for sources in self._star_sources(file, scope, name):
            for source in sources:
                if isinstance(source, Namespace):
                    if source.module.place == PRELUDE and space & facts.SPACES:
                        continue  # it stands for every standard module, so it must come last
                    if self._withholds(source, name):
                        continue
                    found = self._offered(source, name, space, file)
                elif self._recursion.star_brings(file, source, name):
                    found = self._recursion.member(source, name, space=space, file=file)
                else:
                    continue
                if any(isinstance(meaning, Binding | Namespace) for meaning in found):
                    return found
                unsure = found or unsure
        return unsure

    def _withholds(self, source: Namespace, name: str) -> bool:
        """Whether a module lists the names that a star import takes, and this is not one."""
        lists_them = False
        for file in self.files(source):
            if file.facts.public is None or name in file.facts.public:
                return False
            lists_them = True
        return lists_them

    def _star_sources(self, file: File, scope: int, name: str) -> Iterable[Values]:
        """Last first. The path of a star may start with a name that an earlier one brings."""
        stars, value = file.facts.scopes[scope].stars, self._recursion.value
        if all(isinstance(star, Imported) for star in stars):
            if len(stars) > _MANY_STARS:
                return self._offering(file, scope, name)
            return (value(file, star) for star in reversed(stars))
        key = file.path, scope

        def evaluate() -> list[Values]:
            found: list[Values] = []
            self._stars[key] = found
            for star in stars:
                found.insert(0, value(file, star))
            return self._stars.pop(key)

        earlier = list(self._stars.get(key, ()))
        return self._memo.once(("stars", key), evaluate, circular=earlier, too_deep=[])

    def _offering(self, file: File, scope: int, name: str) -> Iterator[Values]:
        """The sources of a scope's many star imports, without the files that lack a name."""
        stars = file.facts.scopes[scope].stars

        def paths() -> list[str]:
            """For each star, its one file. Empty if it has several, or if others can add to it."""
            modules = (
                self._module(file, star.module)
                if isinstance(star, Imported) and not star.name
                else None
                for star in stars
            )
            return [
                at.paths[0] if at and len(at.paths) == 1 and at.namespace is None else ""
                for at in modules
            ]

        key, unknown = ("star paths", file.path, scope), [""] * len(stars)
        sources = self._memo.once(key, paths, circular=unknown, too_deep=unknown)
        own = [path for path in sources if path not in ("", PRELUDE)]
        likely = {"", PRELUDE, *offers.naming(self._store, own, name)}
        for star, path in zip(reversed(stars), reversed(sources), strict=True):
            if path in likely:
                yield self._recursion.value(file, star)


def _suits(decl: Decl, space: int) -> bool:
    """A type and a value may share a name."""
    if space == A_TYPE:
        return decl.kind in TYPE_KINDS or decl.kind == "alias"
    return decl.kind not in ("interface", "type")
