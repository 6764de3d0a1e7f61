"""The argument of each command."""

from __future__ import annotations

from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field, field_validator, model_validator

from outrider.base.requests import MAX_ATTACHMENTS, AttachmentKind


class Argument(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, defer_build=True)

    @field_validator("*")
    @classmethod
    def _encodable(cls, value: object) -> object:
        """JSON can spell half a surrogate pair, which can be neither stored nor sent on."""
        return value.encode(errors="replace").decode() if isinstance(value, str) else value


class Position(Argument):
    line: int = Field(ge=0)
    character: int = Field(ge=0)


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
    label: str | None = Field(None, max_length=1_000)
    kind: AttachmentKind | None = None


class Start(Argument):
    wait: bool | None = None
    tag: str | None = Field(None, max_length=200)


class Ask(Start):
    question: str
    conversation: str | None = None
    agent: str | None = None
    context: list[Location] | None = Field(None, max_length=MAX_ATTACHMENTS)


class Explore(Start):
    prompts: list[str]


class ExploreSymbol(Start):
    uri: str | None = None
    position: Position | None = None
    symbol: str | None = None
    all: bool | None = None
    conversation: str | None = None

    @model_validator(mode="after")
    def _one_way(self) -> Self:
        if {self.uri is None, self.position is None} != {self.symbol is not None}:
            raise ValueError("give either `uri` and `position`, or `symbol`")
        return self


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
    run: str | None = None
    child: int
    question: str


class Continue(Start):
    report: str
    agent: str | None = None
    question: str | None = None
    child: int | None = None


class Revert(Argument):
    conversation: str | None = None
    run: str | None = None
    report: str | None = None

    @model_validator(mode="after")
    def _one_way(self) -> Self:
        if (self.conversation is None) == (self.report is None):
            raise ValueError("give either `conversation` or `report`")
        return self


class Locate(Argument):
    path: str
    line: int = Field(ge=1)
    endLine: int = Field(ge=1)
    fingerprint: str


class Answer(Argument):
    run: str
    id: int
    answer: str | None = Field(None, max_length=10_000)


class Cancel(Argument):
    run: str | None = None
    child: int | None = None


class Search(Argument):
    query: str
    limit: int | None = Field(None, ge=1, le=1_000)


class Wiring(Argument):
    kind: str | None = None
    name: str | None = None


class Complete(Argument):
    query: str = Field(max_length=500)
    limit: int | None = Field(None, ge=1, le=1_000)


class Place(Argument):
    uri: str
    position: Position
