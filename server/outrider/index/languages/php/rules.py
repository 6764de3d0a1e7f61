"""How PHP finds files, namespaces and members."""

from __future__ import annotations

import re
from collections import defaultdict
from functools import cached_property
from posixpath import basename, dirname, join, normpath

from outrider.index import facts
from outrider.index.facts import METHODS, TYPES, Name
from outrider.index.languages.language import Module, Namespaced
from outrider.index.languages.php import FILE, VARIABLES
from outrider.index.resolve.lookup import Lookup
from outrider.index.resolve.values import UNKNOWN, Instance, Meaning, Outside, entities_of
from outrider.index.storage.store import File

_FORWARDING = "Illuminate.Database.Eloquent."
"""Where the outside bases are that hand unknown calls to classes of the workspace."""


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

    def missing(self, receiver: Instance) -> Meaning:
        """`__call` may hand the call to any object."""
        bases = self.inheritance.lineage(receiver)
        forwards = any(isinstance(a, Outside) and a.origin.startswith(_FORWARDING) for a in bases)
        if forwards or self.recursion.declared(receiver, "__call", space=METHODS):
            return UNKNOWN
        return super().missing(receiver)

    def undeclared(self, file: File, name: Name, space: int) -> list[Meaning]:
        """A global function, constant or class that no file declares is PHP's or a library's."""
        if space == VARIABLES:
            return []
        is_global = space != TYPES or not file.facts.scopes[name.scope].namespace
        return super().undeclared(file, name, space) or ([Outside(name.name)] if is_global else [])


def _with_forwarded(found: list[Meaning]) -> list[Meaning]:
    """A docblock's `@method` stands for some other method, which `__call` finds."""
    is_told = any(e.is_function and e.decl.flags & facts.WRAPPED for e in entities_of(found))
    return [*found, UNKNOWN] if is_told else found
