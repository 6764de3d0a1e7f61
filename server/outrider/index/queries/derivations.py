"""Remembers what each file's types derive from, so that searches for subtypes open few files.

Such a search meets a file once for each type that the file names, and a report makes many of
them. The files do not fit in memory. What is noted here does, and is kept until any file changes.
"""

from __future__ import annotations

from collections.abc import Iterable

from outrider.index.facts import ANY_CLASS
from outrider.index.queries.aliases import base_name, original_name, renamed
from outrider.index.resolve.values import Entity, Place
from outrider.index.storage.store import File, Store


class Derivations:
    """Each question is answered with True for a file that has not been noted."""

    def __init__(self) -> None:
        self._bases: dict[str, frozenset[str]] = {}
        self._ancestors: dict[str, frozenset[Place]] = {}
        self._renamed: dict[str, str] = {}
        """Names between newlines. They are many, and a set would take ten times the memory."""

    @staticmethod
    def of(store: Store) -> Derivations:
        known: Derivations = store.searches.setdefault("derivations", Derivations())
        return known

    def note(self, file: File) -> None:
        """Notes the names that a file derives from or renames, and extracts all its types."""
        file.facts.declare(ANY_CLASS)
        if file.path not in self._bases:
            bases = [base for decl in file.facts.decls for base in decl.bases]
            originals = filter(None, (original_name(file, base) for base in bases))
            self._bases[file.path] = frozenset((*map(base_name, bases), *originals))
            self._renamed[file.path] = "\n".join(["", *renamed(file), ""])

    def note_ancestors(self, path: str, ancestors: Iterable[Entity]) -> None:
        """Notes what all of a file's derived types were resolved to inherit from."""
        self._ancestors[path] = frozenset(at.place for at in ancestors)

    def may_rename(self, path: str, name: str) -> bool:
        return path not in self._renamed or f"\n{name}\n" in self._renamed[path]

    def may_name_base(self, path: str, names: set[str]) -> bool:
        """Whether a base may be written with one of the names. A computed base's is empty."""
        return path not in self._bases or not self._bases[path].isdisjoint(names)

    def may_derive(self, path: str, root: Entity) -> bool:
        return path not in self._ancestors or root.place in self._ancestors[path]
