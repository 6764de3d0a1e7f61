"""How a run that acts reaches the user. Each front end implements `User`."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal, Protocol

from outrider.base.data import Data


class Prompt(Data):
    """Something that the run waits for the user to answer. All its text is plain text."""

    id: int = 0
    """Counts from 1 within its run."""
    kind: Literal["edit", "command", "workers", "question"]
    title: str
    detail: str = ""
    """A unified diff, the command, or the workers' tasks. Show all of it before asking."""
    note: str = ""
    """Where a command would run. Show it with the title."""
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


class User(Protocol):
    @property
    def is_present(self) -> bool:
        """Whether anyone can answer. Prompts come in a run's state, and go by `Runs.answer`."""

    async def apply(self, edit: Edit) -> None:
        """The workspace then reads the new text. Raises `OutriderError` if nothing changed."""
