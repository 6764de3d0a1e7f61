"""The few questions that a part of the resolver may put to the parts above it.

Code is recursive: a type's base is an expression, whose value may be a member of another type.
"""

from __future__ import annotations

from typing import Protocol

from outrider.index.facts import Expr
from outrider.index.languages.language import Language
from outrider.index.resolve.values import (
    Ancestor,
    Context,
    Entity,
    Instance,
    Meaning,
    Value,
    Values,
)
from outrider.index.storage.store import File


class Recursion(Protocol):
    def meanings(
        self, file: File, expr: Expr, context: Context = ..., *, space: int = ...
    ) -> list[Meaning]:
        """The declarations that a name, member or import leads to."""

    def member(
        self, value: Value, name: str, *, space: int = ..., file: File | None = ...
    ) -> list[Meaning]:
        """The declarations that a value's member leads to, where `file` uses it."""

    def declared(
        self,
        receiver: Instance,
        name: str,
        *,
        space: int = ...,
        static: bool = ...,
        after: Entity | None = ...,
    ) -> list[Meaning]:
        """The nearest declaration of a member in a type and its bases, or nothing."""

    def inherited(self, instance: Instance) -> list[Ancestor]:
        """A type's bases and theirs, in its language's order."""

    def overrides(self, method: Entity, other: Entity) -> bool:
        """Of two namesakes, whether the first takes the other's place in a subtype."""

    def star_brings(self, file: File, source: Value, name: str) -> bool:
        """See `Lookup.star_brings`."""

    def distance(self, given: Value, wanted: Value, language: Language) -> int | None:
        """How many bases lie between an argument and a parameter. None if it cannot be passed."""

    def operate(self, operand: Value, method: str, *, optional: bool = ...) -> Values:
        """The result of calling a value's method."""

    def value(self, file: File, expr: Expr, context: Context = ...) -> Values:
        """What an expression may evaluate to."""

    def read(self, meaning: Meaning) -> Values:
        """The value of a name."""

    def variable(self, entity: Entity, context: Context) -> Values:
        """What a variable, field or parameter may hold."""

    def returned(self, function: Entity, context: Context) -> Values:
        """What a function may return."""
