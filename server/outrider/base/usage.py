"""What an agent has spent, and how full its context is."""

from __future__ import annotations

from outrider.base.data import Data
from outrider.base.printable import counted

USUAL_WINDOW = 100_000
"""Tokens of context that a model is taken to have when that is not known."""


class Usage(Data):
    requests: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cached_tokens: int = 0
    """The part of the input that the provider read from its cache."""
    editor_requests: int = 0
    """The requests that went to the editor's own model, and so count against the user's plan."""
    cost: float | None = 0
    """US dollars. None once any request had no known price."""

    @property
    def tokens(self) -> int:
        return self.input_tokens + self.output_tokens

    def __add__(self, other: Usage) -> Usage:
        return Usage(
            requests=self.requests + other.requests,
            input_tokens=self.input_tokens + other.input_tokens,
            output_tokens=self.output_tokens + other.output_tokens,
            cached_tokens=self.cached_tokens + other.cached_tokens,
            editor_requests=self.editor_requests + other.editor_requests,
            cost=None if self.cost is None or other.cost is None else self.cost + other.cost,
        )

    def __str__(self) -> str:
        cost = (
            "cost unknown" if self.cost is None else f"${self.cost:.{3 if self.cost < 1 else 2}f}"
        )
        if self.editor_requests:
            paid = f"{cost}, " if self.cost else ""
            cost = paid + counted(self.editor_requests, "editor request")
        cached = f" ({self.cached_tokens:,} cached)" if self.cached_tokens else ""
        is_used = self.requests or self.editor_requests
        return f"{self.tokens:,} tokens{cached}, {cost}" if is_used else ""


class Context(Data):
    """How full the main agent's context is. Children do not count."""

    tokens: int
    window: int | None
