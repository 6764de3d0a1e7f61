"""The symbol that a report is on, with the long searches that its sections share."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, TypeVar, cast

from outrider.index.model import Accounting, Mention, Reference, Symbol
from outrider.index.queries import import_graph
from outrider.index.queries.excerpts import is_among_words
from outrider.index.search.query import words
from outrider.index.snapshot import CALLABLE, Snapshot

if TYPE_CHECKING:
    from outrider.index.queries.dependents import Reach

T = TypeVar("T")
REMARKS = ("comment", "document", "data")
"""The kinds of mention that make nothing run."""


class Subject:
    """Keeps what was found about one symbol. A search runs again only if a file has changed."""

    def __init__(self, symbol: Symbol, *, is_guess: bool = False) -> None:
        self.is_guess = is_guess
        """The user pointed at a use that did not resolve, and this symbol has its name."""
        self.symbol, self.is_callable = symbol, symbol.kind in CALLABLE
        self.is_distinct = len(words(symbol.name)) > 1
        """False for a name of one word, which is in many strings by chance."""
        self._known: dict[tuple[str, int], Any] = {}
        self._peers = [self]

    @staticmethod
    def together(symbols: Iterable[Symbol]) -> dict[Symbol, Subject]:
        """Subjects whose uses are all found in one pass, when those of any are first wanted."""
        found = {symbol: Subject(symbol) for symbol in symbols}
        peers = [subject for subject in found.values() if subject.symbol.kind != "module"]
        for subject in peers:
            subject._peers = peers
        return found

    def accounting(self, snapshot: Snapshot) -> Accounting:
        """The verdict on each line that holds its name, or for a file, the imports of it."""
        symbol = self.symbol

        def account() -> Accounting:
            if symbol.kind == "module" and symbol == snapshot.whole_file(symbol.path):
                return import_graph.account(snapshot, symbol.path)
            found = snapshot.account_each(peer.symbol for peer in self._peers)
            for peer in self._peers:
                peer._known["accounting", snapshot.version] = found.get(peer.symbol, Accounting())
            return self.accounting(snapshot)

        return self._once("accounting", snapshot, account)

    def leads(self, snapshot: Snapshot) -> list[Mention]:
        """Mentions that may be how it is used, those in a string's sentence last."""
        found = [at for at in self.accounting(snapshot).mentions if at.kind not in REMARKS]
        return sorted(
            found,
            key=lambda at: (
                at.kind == "string" and is_among_words(snapshot.read(at.span.path), at.span)
            ),
        )

    def uses(self, snapshot: Snapshot, *, confirmed: bool) -> list[Reference]:
        """Its confirmed or its possible uses, by name or wire, less its own export."""
        from outrider.index.wiring import links

        own = self.symbol.path, self.symbol.span.line, "imported"
        every = *self.accounting(snapshot).references, *links.callers(snapshot, self.symbol)
        found = [at for at in every if at.confirmed == confirmed]
        return [at for at in found if (at.span.path, at.span.line, at.use) != own]

    def implementations(self, snapshot: Snapshot) -> list[Symbol]:
        return self._once("below", snapshot, lambda: snapshot.implementations(self.symbol))

    def reach(self, snapshot: Snapshot) -> Reach:
        from outrider.index.queries import dependents

        uses = [use for use in self.uses(snapshot, confirmed=True) if use.use != "imported"]
        return self._once("reach", snapshot, lambda: dependents.reach(snapshot, self.symbol, uses))

    def _once(self, name: str, snapshot: Snapshot, search: Callable[[], T]) -> T:
        if (key := (name, snapshot.version)) not in self._known:
            self._known[key] = search()
        return cast(T, self._known[key])
