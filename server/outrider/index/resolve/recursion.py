"""The few questions that a part of the resolver may put to the parts above it.

Code is recursive: a type's base is an expression, whose value may be a member of another type.
"""

from __future__ import annotations

from typing import Protocol

from outrider.index.facts import Expr
from outrider.index.resolve.values import Context, Entity, Meaning, Value, Values
from outrider.index.storage.store import File


class Recursion(Protocol):
    def meanings(
        self, file: File, expr: Expr, context: Context = ..., *, space: int = ...
    ) -> list[Meaning]:
        """The declarations that a name, member or import leads to."""

    def member(self, value: Value, name: str, *, space: int = ...) -> list[Meaning]:
        """The declarations that a value's member leads to."""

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
