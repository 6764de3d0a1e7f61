"""How a run that acts reaches the user. Each front end implements `User`."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal, Protocol

from pydantic import Field

from outrider.base.data import Data


class Change(Data):
    """A file's whole text before and after an edit, for a diff editor."""

    path: str
    uri: str
    before: str | None
    """None for a new file."""
    after: str


class Prompt(Data):
    """Something that the run waits for the user to answer. All its text is plain text."""

    id: int = 0
    """Counts from 1 within its run."""
    kind: Literal["edit", "command", "workers", "paths", "question"]
    title: str
    detail: str = ""
    """A unified diff, the command, the workers' tasks or paths. Show all of it before asking."""
    note: str = ""
    """Where a command would run, and what is unsaved. Show it with the title."""
    unsaved: list[str] = Field(default_factory=list)
    """Files with the user's unsaved typing, which an edit would save or a command not see."""
    change: Change | None = None
    options: list[str]
    """A `question` also takes any other text. No answer at all means no."""


class Todo(Data):
    text: str
    status: Literal["pending", "doing", "done"] = "pending"


class Finding(Data):
    """A reviewer's remark on lines that it read."""

    path: str
    uri: str
    line: int
    end_line: int
    severity: Literal["error", "warning", "information"]
    message: str
    fingerprint: str | None = None
    """Of the lines, so that they can be found after edits."""
    stale: bool = False
    """Whether those lines have since changed or gone."""


class Offer(Data):
    """What accepting a plan does: ask `agent` this `question`, in the same conversation."""

    agent: str
    question: str


@dataclass(frozen=True)
class Edit:
    """Whole lines to replace. Line ends are LF here, whatever the file has."""

    path: str
    digest: str | None
    """Of the text that it was made against. None makes a new file."""
    start: int
    end: int
    """Lines `start` up to `end`, counting from zero."""
    text: str


class Undo(Data):
    """How to take one edit back. It holds only the lines that the edit replaced."""

    path: str
    before: str | None
    after: str
    """Digests of the whole file. `before` is None if the edit created it."""
    start: int
    end: int
    """The lines that the edit wrote: `start` up to `end`, counting from zero."""
    text: str
    """What stood there."""


class Refusal(Data):
    path: str
    reason: str


class Reverted(Data):
    """What came of reverting a run's edits."""

    reverted: list[str]
    refused: list[Refusal]
    message: str
    """Both lists, in words."""


class User(Protocol):
    @property
    def is_present(self) -> bool:
        """Whether anyone can answer. Prompts come in a run's state, and go by `Runs.answer`."""

    async def apply(self, edit: Edit) -> None:
        """The workspace then reads the new text. Raises `OutriderError` if nothing changed."""
