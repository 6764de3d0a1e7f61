"""The index as one piece of work sees it: plain synchronous questions about one state."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import TypeVar

from outrider.index.kept import Kept
from outrider.index.model import Accounting, Call, Callers, Hit, Reference, Symbol
from outrider.index.queries import accounting, definitions, hierarchy, imported, symbols
from outrider.index.resolve.resolver import Resolver
from outrider.index.resolve.values import Entity
from outrider.index.search.passages import module
from outrider.index.storage.store import Store
from outrider.workspace.text import Text, Unreadable

T = TypeVar("T")
_Groups = dict[str, list[Symbol]]
CALLABLE = ("function", "method")
CONSTRUCTORS = ("__init__", "constructor", "__construct", "initialize")
_UNPACKED_TEXTS = 64


class Snapshot:
    """For the index's thread. Once its work is cancelled, the next question raises `Cancelled`.

    Lines are one-based, and columns count UTF-8 bytes from zero.
    """

    def __init__(self, store: Store, search: Callable[[str, int], list[Hit]]) -> None:
        self.store, self.workspace, self.search = store, store.workspace, search
        self.version = store.version
        """Snapshots with the same version saw the same files."""
        self._check = store.work.give_way
        self._texts: dict[str, Kept] = {}
        self._unpacked: deque[Text] = deque(maxlen=_UNPACKED_TEXTS)
        self._outlines: dict[str, list[Symbol]] = {}
        self._groups: dict[str, tuple[_Groups, _Groups]] = {}
        self._innermost: dict[str, dict[int, Symbol]] = {}
        self._callees: dict[Symbol, list[Call]] = {}
        self._confirmed: dict[Symbol, list[Reference]] = {}

    def read(self, path: str) -> Text:
        """A file's text, the same each time. Raises `Unreadable`."""
        self._unpacked.append(text := self.keep(path).text())
        return text

    def keep(self, path: str) -> Kept:
        """The same text as `read` gives, in a form that an answer can hold many of."""
        self._check()
        if path not in self._texts:
            self._unpacked.append(text := self.workspace.read(path))
            self._texts[path] = Kept(text)
        return self._texts[path]

    def scan(self, paths: Iterable[str]) -> Iterator[Text]:
        """The texts of those files that can be read. They are not kept, so they may be many."""
        for path in paths:
            self._check()
            with suppress(Unreadable):
                yield self.workspace.read(path)

    def unreadable(self, *, only_code: bool) -> dict[str, str]:
        """Why each file could not be read that the workspace's rules allow."""
        return self.store.unreadable(only_code=only_code)

    def whole_file(self, path: str) -> Symbol:
        """A file as a symbol of kind `module`."""
        return module(path, 1, len(self.read(path).lines))

    def outline(self, path: str) -> list[Symbol]:
        """In source order, nested ones included, with no local variables. Raises `Unreadable`."""
        if path not in self._outlines:
            if not (file := self.store.file(path)):
                self.read(path)
            self._outlines[path] = symbols.outline(file) if file else []
        return self._outlines[path]

    def enclosing(self, path: str, line: int) -> Symbol | None:
        """The innermost symbol of the outline that holds a line."""
        if path not in self._innermost:
            outline = self.outline(path) if self.store.file(path) else []
            longest_first = sorted(outline, key=lambda at: at.first_line - at.last_line)
            self._innermost[path] = {
                number: at
                for at in longest_first
                for number in range(at.first_line, at.last_line + 1)
            }
        return self._innermost[path].get(line)

    def members(self, holder: Symbol) -> list[Symbol]:
        """What a class or a module declares directly, in this place."""
        is_file = holder.kind == "module" and holder.qualified not in self._grouped(holder.path)[0]
        prefix = "" if is_file else f"{holder.qualified}."
        return [] if holder.kind in CALLABLE else [*self._grouped(holder.path)[1].get(prefix, [])]

    def other_places(self, symbol: Symbol) -> list[Symbol]:
        """Where else it is declared: a prototype, a definition, or the other parts of a class."""
        places = self.about(symbol, lambda at, own: [p for p in at.places.of(own) if p != own])
        return list(map(symbols.symbol_of, places or []))

    def constructor(self, symbol: Symbol) -> Symbol | None:
        """A class's constructor. Of several overloads, the last has the body."""
        inside = self.members(symbol) if symbol.kind == "class" else []
        return next((member for member in reversed(inside) if member.name in CONSTRUCTORS), None)

    def owner(self, member: Symbol) -> Symbol | None:
        """What declares it. In Go and Rust, that does not lie around it."""
        if not (name := member.qualified.rpartition(".")[0]):
            return None
        named = self._grouped(member.path)[0].get(name, [])
        return min(named, key=lambda symbol: not symbol.covers(member.span.line), default=None)

    def lookup(self, name: str) -> list[Symbol]:
        """Declarations of `name`, `Class.method` or `pkg.module.Class.method`, tests last."""
        self._check()
        found = symbols.lookup(self.store, name)
        if len(found) > 1:
            return self.resolve(lambda resolver: definitions.distinct(resolver, found))
        if found or not self.workspace.installed:
            return found
        return self.resolve(lambda resolver: imported.lookup(resolver, name))

    def definitions(self, path: str, line: int, column: int) -> list[Symbol]:
        """What the name at a place means; on a declaration, itself. Empty when unsure."""
        if not (file := self.store.file(path)):
            return []
        return self.resolve(lambda at: definitions.definitions(at, file, line, column))

    def callers(
        self, symbol: Symbol, query: Callable[[Resolver, Entity], Callers] = accounting.callers
    ) -> Callers:
        """The calls of its name, then the senders on the wires that it handles."""
        from outrider.index.wiring import links

        found = self.about(symbol, query) or Callers([], [], 0, [])
        for use in [use for use in links.callers(self, symbol) if use.is_call]:
            (found.confirmed if use.confirmed else found.possible).append(use)
        return found

    def confirmed_callers(self, symbol: Symbol) -> list[Reference]:
        """The confirmed `callers`, for less work."""
        if symbol not in self._confirmed:  # the changes of a branch share many dependents
            self._confirmed[symbol] = self.callers(symbol, accounting.callers_to_confirm).confirmed
        return [*self._confirmed[symbol]]

    def account_each(
        self,
        wanted: Iterable[Symbol],
        query: Callable[[Resolver, list[Entity]], list[Accounting]] = accounting.account_each,
    ) -> dict[Symbol, Accounting]:
        """The uses of those of the symbols that are still there, found in one pass."""
        entities = {at: one for at in wanted if (one := symbols.entity_of(self.store, at))}
        found = self.resolve(lambda at: query(at, [*entities.values()]))
        return dict(zip(entities, found, strict=True))

    def references(self, symbol: Symbol) -> list[Reference]:
        """All uses but the declaration: confirmed ones, then possible ones, likeliest first."""
        return self.about(symbol, accounting.references) or []

    def callees(self, symbol: Symbol) -> list[Call]:
        """The calls that it makes, by name or over a wire. All answers take them from here."""
        from outrider.index.wiring import links

        if symbol not in self._callees:
            found = self.about(symbol, definitions.callees) or []
            if links.is_unnamed(symbol) and (
                entity := links.unnamed_function(self, symbol.path, symbol.first_line)
            ):
                found = self.resolve(lambda resolver: definitions.callees(resolver, entity))
            found += links.callees(self, symbol)
            self._callees[symbol] = sorted(found, key=lambda call: call.span.line)
        return [*self._callees[symbol]]

    def implementations(self, symbol: Symbol) -> list[Symbol]:
        """A type's subtypes or a method's overrides, however indirect."""
        found = map(symbols.symbol_of, self.about(symbol, hierarchy.implementations) or [])
        return sorted(found, key=lambda other: (symbols.role_of(other), other.span))

    def bases(self, symbol: Symbol) -> list[Symbol]:
        """A type's bases or the methods that a method overrides, nearest first."""
        return list(map(symbols.symbol_of, self.about(symbol, hierarchy.bases) or []))

    def about(self, symbol: Symbol, query: Callable[[Resolver, Entity], T]) -> T | None:
        """Runs a query on a symbol's declaration. None if that is gone."""
        entity = symbols.entity_of(self.store, symbol)
        return self.resolve(lambda resolver: query(resolver, entity)) if entity else None

    def resolve(self, query: Callable[[Resolver], T]) -> T:
        """Runs a query on a fresh resolver, so that its answer depends on no earlier one."""
        self._check()
        resolver = Resolver(self.store)
        try:
            return query(resolver)
        finally:
            resolver.forget()

    def _grouped(self, path: str) -> tuple[_Groups, _Groups]:
        """A file's outline by qualified name, and by the part of that before the name."""
        if path not in self._groups:
            by_name, by_prefix = self._groups[path] = _Groups(), _Groups()
            for symbol in self.outline(path):
                by_name.setdefault(symbol.qualified, []).append(symbol)
                by_prefix.setdefault(symbol.qualified.removesuffix(symbol.name), []).append(symbol)
        return self._groups[path]
