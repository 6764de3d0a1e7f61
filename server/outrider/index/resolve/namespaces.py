"""Namespaces and classes that span files: see `Scope.namespace`.

Nothing lists their files. A search starts from the name that is wanted, and parses only the files
that hold it and the namespace's words, and whose text may declare it.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from posixpath import basename

from outrider.index import facts
from outrider.index.languages import language_of
from outrider.index.languages.folders import nearest
from outrider.index.languages.language import Language
from outrider.index.resolve.values import FUNCTION_KINDS, Entity
from outrider.index.storage.store import File, Store


@dataclass(eq=False)
class Namespaces:
    _store: Store

    def meant(
        self, language: Language, namespace: str, name: str, space: int, user: File | None
    ) -> list[Entity]:
        """The declarations that a name in a namespace leads to, where a file uses it.

        All overloads of a function count. Of copies of anything else, the nearest does.
        """
        found: list[Entity] = []
        has_headers = self._store.modules(language).has_headers
        if user and has_headers:
            found = self._seen(user, self._in_headers(user, namespace, name, space))
        # A call needs no declaration in C, and a header may name a type that a source file defines.
        if not found and not (user and has_headers and namespace and space != facts.TYPES):
            found = self.declared(language, namespace, name, space)
            joins = self._store.modules(language).joins
            if user and found and found[-1].is_open and not joins(user.path, found[-1].file.path):
                found[-1:] = self._namesakes(found[-1])
            found = self._seen(user, found)
        functions = [entity for entity in found if entity.decl.kind in FUNCTION_KINDS]
        takes = self._store.modules(language).takes
        others = [e for e in found if e not in functions and takes(e.decl, space)]
        others = [e for e in others if not e.decl.flags & facts.PROTOTYPE] or others
        best = nearest({entity.file.path for entity in others}, user.path if user else "")
        return functions + [self.primary(e) for e in others if e.file.path in best]

    def _seen(self, user: File | None, found: list[Entity]) -> list[Entity]:
        if not (user and found):
            return found
        private: dict[str, bool] = {}
        for entity in found:
            path = entity.file.path
            private[path] = private.get(path, True) and bool(entity.decl.flags & facts.PRIVATE)
        seen = set(self._store.modules(user.language).seen(user.path, private))
        return [entity for entity in found if entity.file.path in seen]

    def _in_headers(self, user: File, namespace: str, name: str, space: int) -> list[Entity]:
        """The declarations in a file and, unless they are private to it, in any header."""
        if (key := ("namespace scopes", user.path)) not in self._store.searches:
            scopes = enumerate(user.facts.scopes)
            self._store.searches[key] = [n for n, scope in scopes if scope.namespace is not None]
        own = [
            Entity(user, number)
            for scope in map(user.facts.scopes.__getitem__, self._store.searches[key])
            for number in (scope.names.get(name, ()) if scope.namespace == namespace else ())
            if _fits(user.facts.decls[number], space)
        ]
        if own and all(
            e.decl.flags & (facts.PRIVATE | facts.PROTOTYPE) == facts.PRIVATE for e in own
        ):
            return own
        others = self._included(user, namespace, name, space)
        if others is None or not (own or others):
            others = self.declared(user.language, namespace, name, space, only_headers=True)
        return own + [entity for entity in others if entity.file is not user]

    def _included(self, user: File, namespace: str, name: str, space: int) -> list[Entity] | None:
        """The declarations in the headers that a file includes, which hide all others.

        None if the word tier can tell at once which files hold the name, since that is quicker.
        """
        if not self._store.words.needs_pass(name):
            return None
        paths = self._store.modules(user.language).included(user.path)
        paths = [path for path in paths if name in self._store.content(path)]
        found = self._listed(user.language, self._sorted(user.language, paths, name), name, space)
        return [entity for entity in found if _home(entity) == namespace]

    def declared(
        self,
        language: Language,
        namespace: str,
        name: str,
        space: int,
        *,
        only_headers: bool = False,
    ) -> list[Entity]:
        """Every declaration of a name in a namespace. An open class comes once, as its primary."""
        key = "namespace", language.modules, namespace, name, space, only_headers
        if key not in self._store.searches:
            found: list[Entity] = []
            for entity in self.named(language, name, space, namespace, only_headers=only_headers):
                if _home(entity) == namespace:
                    found.append(entity)
                    if entity.is_open:  # it may have thousands of parts
                        break
            self._store.searches[key] = _places(found)
        return self._entities(self._store.searches[key])

    def named(
        self,
        language: Language,
        name: str,
        space: int,
        beside: str = "",
        *,
        only_headers: bool = False,
    ) -> Iterator[Entity]:
        """The listed declarations of a name, in the files that also hold a dotted name's words."""
        paths = self._holding(language, [name, *filter(None, beside.split("."))])
        if only_headers:
            paths = list(filter(self._store.modules(language).is_header, paths))
        return self._listed(language, paths, name, space)

    def _listed(
        self, language: Language, paths: list[str], name: str, space: int
    ) -> Iterator[Entity]:
        # The cache, where it has a file's outline, is quicker to ask than the file's text.
        outlines = ((path, self._store.declared_names(path)) for path in paths)
        paths = [path for path, names in outlines if names is None or f"\n{name}\n" in names]
        spelling = self._store.declaring(name, self._declaring(language, paths, name, space))
        unspelled = self._store.modules(language).unspelled(name)
        for file in chain(self._store.files(unspelled) if unspelled else (), spelling):
            for number, decl in enumerate(file.facts.decls):
                if decl.name == name and _fits(decl, space):
                    yield Entity(file, number)

    def homes(self, language: Language, name: str, space: int) -> set[str | None]:
        """The namespaces that declare a name."""
        if (key := ("homes", language.modules, name, space)) not in self._store.searches:
            self._store.searches[key] = set(map(_home, self.named(language, name, space)))
        return set(self._store.searches[key])

    def exists(self, language: Language, namespace: str) -> bool:
        """Whether some file declares a namespace, or one inside it."""
        key, words = ("is namespace", language.modules, namespace), namespace.split(".")
        if namespace and key not in self._store.searches:
            # Thousands may import it. One that declares it will do, and is likely in its folder.
            needed = [*words, *self._store.modules(language).namespace_words]
            paths = sorted(self._holding(language, needed), key=lambda at: words[-1] not in at)
            likely = (
                path
                for path in paths
                if self._store.may_open(path, namespace)
                if self._declaring(language, [path], words[-1], facts.TYPES)
            )
            self._store.searches[key] = self._store.modules(language).implies(namespace) or any(
                f"{scope.namespace}.".startswith(f"{namespace}.")
                for file in filter(None, map(self._store.file, likely))
                for scope in file.facts.scopes
                if scope.namespace
            )
        return bool(self._store.searches.get(key, True))

    def primary(self, entity: Entity) -> Entity:
        """The part of an open class that stands for all of it. Anything else stands for itself."""
        if not entity.is_open or entity.file.is_prelude:
            return entity
        namespace, _, name = entity.own_namespace.rpartition(".")
        found = self.declared(
            entity.file.language, namespace, name, entity.decl.flags & facts.TYPES
        )
        if not (found and found[-1].is_open):
            return entity
        joins, path = self._store.modules(entity.file.language).joins, entity.file.path
        if joins(path, found[-1].file.path):
            return found[-1]
        return next((e for e in self._namesakes(entity) if joins(path, e.file.path)), entity)

    def parts(self, entity: Entity) -> list[Entity]:
        """Every declaration of an open class, the given one first."""
        if not entity.is_open or entity.file.is_prelude:
            return [entity]
        joins, path = self._store.modules(entity.file.language).joins, entity.file.path
        others = (other for other in self._namesakes(entity) if joins(path, other.file.path))
        return list(dict.fromkeys([entity, *others]))

    def _namesakes(self, entity: Entity) -> list[Entity]:
        """Every open class with the same full name, in any project."""
        language, full_name = entity.file.language, entity.own_namespace
        if (key := ("parts", language.modules, full_name)) not in self._store.searches:
            namespace, _, name = full_name.rpartition(".")
            named = self.named(language, name, entity.decl.flags & facts.TYPES, beside=namespace)
            found = [other for other in named if other.is_open and other.own_namespace == full_name]
            self._store.searches[key] = _places(found)
        return self._entities(self._store.searches[key])

    def _holding(self, language: Language, words: list[str]) -> list[str]:
        """The language's files that hold all the words."""
        first, *others = (self._store.words.holding(word) for word in words)
        return self._sorted(language, set(first).intersection(*others), words[0])

    def _sorted(self, language: Language, paths: Iterable[str], name: str) -> list[str]:
        """Those that are the language's. Files that are named after the name come first."""
        paths = [p for p in paths if (own := language_of(p)) and own.shares_names(language)]
        stem = _plain(name)
        return sorted(paths, key=lambda p: (_plain(basename(p).rpartition(".")[0]) != stem, p))

    def _declaring(self, language: Language, paths: list[str], name: str, space: int) -> list[str]:
        """Those of the files whose text may declare a name."""
        pattern = self._store.modules(language).declaration(name, space)
        if not pattern:
            return paths
        search, known = re.compile(pattern).search, self._store.searches.setdefault(pattern, {})
        for path in paths:
            if path not in known:
                self._store.work.give_way()
                known[path] = bool(search(self._store.content(path)))
        return [path for path in paths if known.get(path)]

    def _entities(self, places: list[tuple[str, int]]) -> list[Entity]:
        return [Entity(file, n) for path, n in places if (file := self._store.file(path))]


def _fits(decl: facts.Decl, space: int) -> bool:
    """Whether a declaration is listed, and is in a space."""
    return bool(decl.flags & facts.LISTED and (decl.flags & space or not space & facts.SPACES))


def _places(entities: list[Entity]) -> list[tuple[str, int]]:
    """Declarations in a form that keeps no file in memory."""
    return [(entity.file.path, entity.number) for entity in entities]


def _home(entity: Entity) -> str | None:
    """The namespace that a declaration is in, which for `class A::B` is not where it is written."""
    return entity.own_namespace.rpartition(".")[0] if entity.is_open else entity.namespace


def _plain(name: str) -> str:
    return name.replace("_", "").lower()
