"""A tour as users see it: ordered steps, and the links that make a map of them."""

from __future__ import annotations

from typing import Literal

from msgspec import field

from outrider.base.citation import Citation
from outrider.base.data import Data

StepKind = Literal[
    "about", "start", "router", "guard", "sender", "route", "code", "table", "job", "event",
    "setting", "core", "test",
]  # fmt: skip


class StepLink(Data):
    """An arrow of the map."""

    to: int
    """The step that it leads to, counted from 0."""
    label: str
    """Such as "calls", "writes" or a route's name."""
    confirmed: bool


class Step(Data):
    title: str
    """Plain text. No other step of the tour has it."""
    name: str
    """What the map calls it."""
    kind: StepKind
    text: str
    """Checked Markdown. It is the index's until a child has written its own."""
    citations: list[Citation]
    """The lines that the step is about, then the others that its text cites."""
    links: list[StepLink] = field(default_factory=list)

    derived = ("citation", "stale")

    @property
    def citation(self) -> Citation:
        """The lines that the step is about."""
        return self.citations[0]

    @property
    def stale(self) -> bool:
        """Whether lines that it cites have changed or gone."""
        return any(citation.stale for citation in self.citations)
