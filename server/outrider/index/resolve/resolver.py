"""Puts the resolver together. Each part is given only the parts that are made before it."""

from __future__ import annotations

from outrider.index.resolve.calls import Calls
from outrider.index.resolve.evaluator import Evaluator
from outrider.index.resolve.generics import Generics
from outrider.index.resolve.inference import Inference
from outrider.index.resolve.inheritance import Inheritance
from outrider.index.resolve.keywords import Keywords
from outrider.index.resolve.members import Members
from outrider.index.resolve.memo import Memo
from outrider.index.resolve.names import Names
from outrider.index.resolve.scopes import Scopes
from outrider.index.resolve.signatures import Signatures
from outrider.index.resolve.traits import Traits
from outrider.index.resolve.types import Types
from outrider.index.storage.store import Store


class Resolver:
    """Lives for one query, so nothing it remembers can be stale or depend on earlier queries."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self._memo = memo = Memo()
        generics = Generics(self)
        self.types = Types(memo, self, generics)
        self.inheritance = Inheritance(store, memo, self, generics, self.types)
        scopes = Scopes(store, memo, self)
        traits = Traits(store, memo, generics, self.types, self.inheritance)
        self.members = Members(self, generics, self.inheritance, scopes, traits)
        self.signatures = Signatures(self, self.inheritance, self.members)
        inference = Inference(self, generics, self.types, self.inheritance, self.signatures)
        self.calls = Calls(
            memo, self, generics, self.types, self.members, self.signatures, inference
        )
        keywords = Keywords(self, self.inheritance, self.members, self.signatures)
        self.names = Names(self, scopes, self.members, keywords)
        self.evaluator = Evaluator(
            store,
            memo,
            self.types,
            self.inheritance,
            scopes,
            self.signatures,
            self.calls,
            self.names,
        )
        # These make it the parts' `Recursion`.
        self.meanings = self.names.meanings
        self.member = self.members.find
        self.operate = self.calls.operate
        self.value = self.evaluator.value
        self.read = self.evaluator.read
        self.variable = self.evaluator.variable
        self.returned = self.evaluator.returned

    def forget(self) -> None:
        """Lets go of the files that it has looked at."""
        self._memo.forget()
