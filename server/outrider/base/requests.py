"""What a front end hands to the service. Lines are one-based, and columns count UTF-8 bytes."""

from __future__ import annotations

from pathlib import Path
from typing import Literal

from msgspec import Struct, field

from outrider.base.data import Data
from outrider.base.printable import encodable, one_line

MAX_ATTACHMENTS = 20
AttachmentKind = Literal["file", "selection", "symbol"]


class Cursor(Struct, frozen=True):
    file: Path
    line: int
    column: int


class Attachment(Struct, frozen=True):
    """Lines that a question is about. With none, it only says which file the user has open."""

    file: Path
    lines: tuple[int, int] | None
    label: str | None = None
    """What the user saw it called, such as `Cart.total`."""
    kind: AttachmentKind | None = None


class Attached(Data):
    """An attachment as clients show it beside its question."""

    label: str
    kind: AttachmentKind
    uri: str
    line: int | None
    end_line: int | None

    @classmethod
    def of(cls, attachment: Attachment) -> Attached:
        """One that has no label is named for its file and lines."""
        first, last = attachment.lines or (None, None)
        lines = "-".join(map(str, dict.fromkeys(attachment.lines or ())))
        label = attachment.label or f"{attachment.file.name}:{lines}".removesuffix(":")
        uri = attachment.file.absolute().as_uri()
        kind = attachment.kind or ("selection" if attachment.lines else "file")
        return cls(label=one_line(label, 200), kind=kind, uri=uri, line=first, end_line=last)


class Request(Data):
    """What a run was asked to do. It is stored, so that the run can be tried again."""

    kind: Literal["ask", "explore", "symbol", "followUp", "tour", "impact", "sweep"] = "explore"
    prompts: list[str] = field(default_factory=list)
    """The question, the symbol's name, the base to compare with, or one prompt for each child."""
    agent: str | None = None
    attachments: tuple[Attachment, ...] = ()
    cursor: Cursor | None = None
    """Stands for a symbol until its name is known."""
    in_full: bool = False
    """Whether the report on a symbol lists every row of its long lists."""
    after: tuple[str, int] | None = None
    """The run and child that it follows up or retries."""
    over: str = ""
    """A sweep's set."""
    only: str | None = None
    """The one answer, or `not examined`, whose rows a sweep's table shows."""
    fresh: bool = False
    """Whether a sweep asks again about items that have not changed since their verdicts."""

    def __post_init__(self) -> None:
        self.prompts, self.over = list(map(encodable, self.prompts)), encodable(self.over)

    @property
    def title(self) -> str:
        if self.kind == "sweep":
            return f"Sweep over {self.over}: {self.prompts[0]}"
        if self.kind == "impact":
            return " against ".join(["Impact of this branch", *self.prompts])
        if self.kind == "tour":
            return f"Tour of {''.join(self.prompts) or 'this project'}"
        lead = {"explore": "Explore: ", "symbol": "Explore "}.get(self.kind, "")
        return lead + "; ".join(self.prompts)
