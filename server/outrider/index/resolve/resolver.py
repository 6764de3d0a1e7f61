"""Puts the resolver together. Each part is given only the parts that are made before it."""

from __future__ import annotations

from outrider.index.languages.language import Language
from outrider.index.resolve.calls import Calls
from outrider.index.resolve.evaluator import Evaluator
from outrider.index.resolve.generics import Generics
from outrider.index.resolve.inference import Inference
from outrider.index.resolve.inheritance import Inheritance
from outrider.index.resolve.keywords import Keywords
from outrider.index.resolve.lookup import Lookup
from outrider.index.resolve.members import Members
from outrider.index.resolve.memo import Memo
from outrider.index.resolve.names import Names
from outrider.index.resolve.namespaces import Namespaces
from outrider.index.resolve.overloads import Overloads
from outrider.index.resolve.places import Places
from outrider.index.resolve.scopes import Scopes
from outrider.index.resolve.signatures import Signatures
from outrider.index.resolve.strategies import Strategies, load
from outrider.index.resolve.types import Types
from outrider.index.resolve.values import Entity, Value
from outrider.index.storage.store import File, Store

_FILES_AT_ONCE = 75
"""What the resolver remembers keeps files in memory, and a common name is in thousands."""


class Resolver:
    """Lives for one query, so nothing it remembers can be stale or depend on earlier queries."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self._memo = memo = Memo()
        self._recent: set[str] = set()
        generics = Generics(self)
        self.types = types = Types(memo, self, generics)
        self.namespaces = namespaces = Namespaces(store)
        self.inheritance = inheritance = Inheritance(store, memo, self, generics, namespaces)
        scopes = Scopes(store, memo, self, namespaces)
        self.lookups = lookups = Strategies[Lookup](
            lambda language: load(language.lookup)(
                language, store, memo, self, generics, types, namespaces, inheritance, scopes
            )
        )
        self.members = members = Members(memo, inheritance, scopes, lookups)
        self.signatures = signatures = Signatures(self, members)
        self.overloads = overloads = Strategies[Overloads](
            lambda language: load(language.overloads)(
                language, self, generics, types, inheritance, members, signatures
            )
        )
        self.places = Places(store, namespaces, inheritance, overloads)
        inference = Inference(self, generics, types, inheritance, signatures)
        self.calls = Calls(memo, self, generics, types, lookups, overloads, signatures, inference)
        keywords = Keywords(self, inheritance, members, signatures)
        self.names = Names(self, scopes, namespaces, lookups, members, keywords)
        self.evaluator = Evaluator(
            store, memo, types, inheritance, scopes, lookups, signatures, self.calls, self.names
        )
        # These make it the parts' `Recursion`.
        self.meanings = self.names.meanings
        self.member = self.members.find
        self.declared = members.declared
        self.inherited = members.inherited
        self.operate = self.calls.operate
        self.value = self.evaluator.value
        self.read = self.evaluator.read
        self.variable = self.evaluator.variable
        self.returned = self.evaluator.returned

    def overrides(self, method: Entity, other: Entity) -> bool:
        """Of two namesakes, whether the first takes the other's place in a subtype."""
        return self.overloads[method.file.language].overrides(method, other)

    def star_brings(self, file: File, source: Value, name: str) -> bool:
        return self.lookups[file.language].star_brings(source, name)

    def distance(self, given: Value, wanted: Value, language: Language) -> int | None:
        return self.overloads[language].distance(given, wanted)

    def turn_to(self, path: str) -> None:
        """Counts a file of a long search, and now and then lets go of those it is done with."""
        self._recent.add(path)
        if len(self._recent) >= _FILES_AT_ONCE:
            self._recent.clear()
            self._memo.age()

    def forget(self) -> None:
        """Lets go of the files that it has looked at."""
        self._memo.forget()
