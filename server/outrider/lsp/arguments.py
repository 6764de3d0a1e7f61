"""The argument of each command."""

from __future__ import annotations

from typing import Annotated, Literal

from msgspec import Meta, Struct

from outrider.base.fields import Invalid
from outrider.base.printable import encodable
from outrider.base.requests import MAX_ATTACHMENTS, AttachmentKind

Limit = Annotated[int, Meta(ge=1, le=1_000)]


class Argument(Struct, forbid_unknown_fields=True):
    def __post_init__(self) -> None:
        for name in self.__struct_fields__:
            if isinstance(value := getattr(self, name), str):
                setattr(self, name, encodable(value))


class Position(Argument):
    line: Annotated[int, Meta(ge=0)]
    character: Annotated[int, Meta(ge=0)]


class Range(Argument):
    start: Position
    end: Position

    def lines(self) -> tuple[int, int] | None:
        """One-based. A selection that ends at the start of a line does not hold that line."""
        start, end = sorted((at.line, at.character) for at in (self.start, self.end))
        return None if start == end else (start[0] + 1, end[0] + (end[1] > 0))


class Location(Argument):
    uri: str
    range: Range
    label: Annotated[str, Meta(max_length=1_000)] | None = None
    kind: AttachmentKind | None = None


class Start(Argument, kw_only=True):
    wait: bool | None = None
    tag: Annotated[str, Meta(max_length=200)] | None = None


class Ask(Start):
    question: str
    conversation: str | None = None
    agent: str | None = None
    context: Annotated[list[Location], Meta(max_length=MAX_ATTACHMENTS)] | None = None


class Explore(Start):
    prompts: list[str]


class ExploreSymbol(Start):
    uri: str | None = None
    position: Position | None = None
    symbol: str | None = None
    all: bool | None = None
    conversation: str | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if {self.uri is None, self.position is None} != {self.symbol is not None}:
            raise Invalid("give either `uri` and `position`, or `symbol`")


class Impact(Start):
    base: str | None = None
    all: bool | None = None
    conversation: str | None = None


class Sweep(Start):
    question: str
    over: str
    only: Literal["yes", "no", "unclear", "not examined"] | None = None
    fresh: bool | None = None
    conversation: str | None = None


class Stored(Argument):
    conversation: str


class Tour(Start):
    topic: str | None = None


class ExportTour(Stored):
    run: str | None = None


class Retry(Start):
    conversation: str
    run: str | None = None
    child: int | None = None


class FollowUp(Start):
    conversation: str
    child: int
    question: str
    run: str | None = None


class Continue(Start):
    report: str
    agent: str | None = None
    question: str | None = None
    child: int | None = None


class Revert(Argument):
    conversation: str | None = None
    run: str | None = None
    report: str | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if (self.conversation is None) == (self.report is None):
            raise Invalid("give either `conversation` or `report`")


class Locate(Argument):
    path: str
    line: Annotated[int, Meta(ge=1)]
    endLine: Annotated[int, Meta(ge=1)]
    fingerprint: str


class Answer(Argument):
    run: str
    id: int
    answer: Annotated[str, Meta(max_length=10_000)] | None = None


class Cancel(Argument):
    run: str | None = None
    child: int | None = None


class Search(Argument):
    query: str
    limit: Limit | None = None


class Wiring(Argument):
    kind: str | None = None
    name: str | None = None


class Complete(Argument):
    query: Annotated[str, Meta(max_length=500)]
    limit: Limit | None = None


class Place(Argument):
    uri: str
    position: Position
