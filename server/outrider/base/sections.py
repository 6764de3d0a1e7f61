"""The parts of a report as clients get them, so that none has to take Markdown apart."""

from __future__ import annotations

from msgspec import field

from outrider.base.data import Data


class Neighbour(Data):
    """A node of a graph. Its place is that of one of the report's citations."""

    name: str
    path: str
    line: int
    source: str
    """The text of that line."""
    beyond: list[Neighbour] = field(default_factory=list)
    """Nodes that are related to this one as it is to the centre. These have none of their own."""


class Relation(Data):
    name: str
    """Such as "used by" or "calls"."""
    inward: bool
    """Whether its nodes lead to the centre, as callers do."""
    nodes: list[Neighbour]
    more: int = 0
    """How many further nodes were left out."""


class Graph(Data):
    """A symbol and its neighbours."""

    centre: Neighbour
    relations: list[Relation]


class ReportSection(Data):
    kind: str
    """What it holds, such as "callers" or "neighbourhood". Any kind can be shown as Markdown."""
    title: str
    """Plain text. Empty for a section that needs no heading."""
    markdown: str
    graph: Graph | None = None
    """When set, a client may draw this in place of the Markdown."""
