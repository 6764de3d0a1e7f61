"""How PHP finds files, namespaces and members."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from functools import cached_property
from posixpath import basename, dirname, join, normpath

from outrider.index import facts
from outrider.index.facts import METHODS, TYPES, Member, Name, Ref
from outrider.index.languages.language import Module, Namespaced
from outrider.index.languages.php import FILE, VARIABLES, eloquent
from outrider.index.queries.dispatch import Ducks
from outrider.index.resolve.lookup import Lookup
from outrider.index.resolve.values import (
    NO_CONTEXT,
    UNKNOWN,
    Binding,
    Context,
    Entity,
    Instance,
    Meaning,
    Outside,
    Value,
    entities_of,
    space_of,
)
from outrider.index.storage.store import File
from outrider.workspace.text import Unreadable

_WRITTEN_AS = {
    METHODS: r"(?<![\w$])(\w++)\s*+\(",
    TYPES: r"\b(?i:new|class|extends|implements|instanceof)\s+\\?(?=(\w+))|(?<![\w$>])(\w++)::",
}


class PhpModules(Namespaced):
    keywords = "(?i:namespace|class|interface|trait|enum)"

    def find(self, importer: str, name: str) -> Module | None:
        """An included file is beside its includer, or else the only one whose path ends so."""
        if not name.startswith(FILE):
            return super().find(importer, name)
        path = normpath(join(dirname(importer), name))
        if path not in self.tree.paths:
            end = "/" + normpath(name).replace("../", "")
            found = [other for other in self._named[basename(end)] if f"/{other}".endswith(end)]
            path = found[0] if len(found) == 1 else ""
        return Module(path, (path,)) if path else None

    def declaration(self, name: str, space: int) -> str:
        if space == METHODS:
            return rf"(?i:function)[\s&]+{re.escape(name)}\b"
        return super().declaration(name, space)

    def seen(self, path: str, declaring: Mapping[str, bool]) -> Collection[str]:
        """No two files that declare one name can be loaded together."""
        return [path] if path in declaring else declaring

    @cached_property
    def _named(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for path in self.tree.paths:
            found[basename(path)].append(path)
        return found


class PhpLookup(Lookup):
    def member(self, receiver: Instance, name: str, space: int, file: File | None) -> list[Meaning]:
        return _with_forwarded(super().member(receiver, name, space, file))

    def static_member(
        self, of: Instance, name: str, space: int, file: File | None
    ) -> list[Meaning]:
        return _with_forwarded(super().static_member(of, name, space, file))

    def added(self, receiver: Value, name: str, space: int, file: File | None) -> list[Meaning]:
        """A relation or a builder of Eloquent has the scopes of its model, which may be unknown."""
        if not (isinstance(receiver, Outside) and space & METHODS):
            return []
        if not eloquent.QUERIES.match(receiver.origin):
            return []
        scope = f"scope{name[:1].upper()}{name[1:]}"
        models = [held for held in receiver.holds if isinstance(held, Instance)]
        if models and len(models) == len(receiver.holds):
            return [m for of in models for m in self.recursion.declared(of, scope, space=METHODS)]
        return [UNKNOWN] if self.store.words.holding(scope) else []

    def missing(self, receiver: Instance) -> Meaning:
        """`__call` may hand the call to any object."""
        if self._is_model(receiver) or self.recursion.declared(receiver, "__call", space=METHODS):
            return UNKNOWN
        return super().missing(receiver)

    def operator(self, operand: Instance, name: str) -> list[Meaning]:
        if name != eloquent.AS_MODEL or not self._is_model(operand):
            return super().operator(operand, name)
        if not (prelude := self.store.prelude(self.language)):
            return []
        same = Entity(prelude, prelude.facts.scopes[0].names[name][0])
        held = Entity(prelude, prelude.facts.scopes[same.decl.body].names["T"][0])
        return [Binding((same,), Context(None, ((held, (operand,)),)))]

    def _is_model(self, instance: Instance) -> bool:
        bases = self.inheritance.lineage(instance)
        return any(isinstance(b, Outside) and b.origin.startswith(eloquent.ORIGINS) for b in bases)

    def undeclared(self, file: File, name: Name, space: int) -> list[Meaning]:
        """Tries other cases. A global name that no file declares is PHP's or a library's."""
        if space == VARIABLES:
            return []
        if found := super().undeclared(file, name, space):
            return found
        namespace = file.facts.scopes[name.scope].namespace
        for spelling in self._other_cases(name.name, space):
            for number in dict.fromkeys((name.scope, 0)):
                scope = file.facts.scopes[number]
                imports = scope.names.get(spelling, ())
                found = self.scopes.declared(file, imports, NO_CONTEXT, space=space)
                found = found or self.scopes.in_namespace(
                    file, scope.namespace or "", spelling, space
                )
                if entities_of(found):
                    return found
        return [] if space == TYPES and namespace else [Outside(name.name)]

    def own(
        self, holder: Instance, receiver: Instance, name: str, space: int, static: bool
    ) -> list[Meaning]:
        """A method may be called in any case."""
        found = super().own(holder, receiver, name, space, static)
        if found or space != METHODS:
            return found
        names, lower = holder.of.file.facts.scopes[holder.of.decl.body].names, name.lower()
        for spelling in names:
            if spelling.lower() == lower:
                found += super().own(holder, receiver, spelling, space, static)
        return found

    def other_names(self, entity: Entity) -> Iterable[str]:
        decl = entity.decl
        names = self._other_cases(decl.name, decl.flags & (METHODS | TYPES))
        own = eloquent.other_names(decl)[0] if decl.kind == "method" else []
        return [*names, *(name for name in own if name != decl.name)]

    def _other_cases(self, name: str, space: int) -> list[str]:
        """The other cases in which some file spells the name of a function or a class."""
        if space not in _WRITTEN_AS:
            return []
        store = self.store
        if (key := ("php cases", name, space)) not in store.searches:
            store.searches[key] = [
                spelling
                for spelling in store.words.spellings(name)
                if spelling != name and self._is_written(spelling, space)
            ]
        return list(store.searches[key])

    def _is_written(self, word: str, space: int) -> bool:
        """Whether some file uses a word as a function, or as a class. Each file is read once."""
        store = self.store
        read, written = store.searches.setdefault(("php written", space), (set(), set()))
        for path in store.words.holding(word):
            if word not in written and path not in read and store.language(path) is self.language:
                store.work.give_way()
                with suppress(Unreadable):
                    found = re.findall(_WRITTEN_AS[space], store.workspace.read(path).content)
                    written.update(map("".join, found))
                read.add(path)
        return word in written


class PhpDispatch(Ducks):
    def may_name(self, file: File, ref: Ref) -> bool:
        """A variable, a constant, a function and a class of one name are told apart by syntax."""
        space, own = space_of(ref) & facts.SPACES, self.target.decl.flags & facts.SPACES
        if not (space and own) or space & own:
            return True
        if space == VARIABLES:  # it may hold the target, or be an accessor's name
            names, named_in = eloquent.other_names(self.target.decl)
            if isinstance(ref.expr, Member) and named_in == space and ref.expr.name in names:
                return eloquent.is_run_by(self.target.decl, ref.use)
            return ref.use == "called"
        return self.is_constructor


def _with_forwarded(found: list[Meaning]) -> list[Meaning]:
    """A docblock's `@method` stands for some other method, which `__call` finds."""
    is_told = any(e.is_function and e.decl.flags & facts.WRAPPED for e in entities_of(found))
    return [*found, UNKNOWN] if is_told else found
