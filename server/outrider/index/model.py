"""What the index answers with. Lines are one-based; columns count UTF-8 bytes from zero."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

Kind = Literal[
    "module", "class", "interface", "enum", "type", "function", "method", "field", "variable"
]
Use = Literal["called", "imported", "passed", "assigned", "extended", "member", "read"]


@dataclass(frozen=True, order=True, slots=True)
class Span:
    """A name where it is written."""

    path: str
    line: int
    column: int
    end_column: int


@dataclass(frozen=True, slots=True)
class Symbol:
    """A declaration. `first_line` to `last_line` is all of it, decorators included."""

    name: str
    qualified: str
    """Within its file, like `Class.method`."""
    kind: Kind
    span: Span
    first_line: int
    last_line: int
    is_inline_test: bool = False
    """Marked as test code in the source, as by Rust's `#[cfg(test)]`, whatever its path says."""

    @property
    def path(self) -> str:
        return self.span.path

    def covers(self, line: int) -> bool:
        return self.first_line <= line <= self.last_line


@dataclass(frozen=True, slots=True)
class Reference:
    span: Span
    within: Symbol | None
    """The innermost function or class around it."""
    use: Use
    confirmed: bool
    """False when the name matches but the receiver's type is unknown."""
    through: Symbol | None = None
    """Set when it resolves to a method that the symbol overrides or implements."""


@dataclass(frozen=True, slots=True)
class Callers:
    """Accounts for every call of the symbol's name."""

    confirmed: list[Reference]
    possible: list[Reference]
    """Likeliest first."""
    excluded: int
    skipped: list[str]
    """Source files that may hold the name and could not be parsed."""


@dataclass(frozen=True, slots=True)
class Call:
    """A call made by a function. With no targets, it leaves the workspace or is unknown."""

    span: Span
    name: str
    targets: list[Symbol]
    confirmed: bool
    """False when the targets are only the likeliest declarations of that name."""


@dataclass(frozen=True, slots=True)
class Hit:
    """A search result. A file with no declarations is found as a symbol of kind `module`."""

    symbol: Symbol
    score: float


@dataclass(frozen=True, slots=True)
class IndexState:
    files: int
    parsed: int
    parsable: int
    ready: bool
    skipped: dict[str, str]
    """Why each skipped path was skipped."""
