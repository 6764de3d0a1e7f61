"""What a run that acts asks of the user, shows them, and does to their files."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from msgspec import Struct, field

from outrider.base.data import Data


class Change(Data):
    """A file's whole text before and after an edit, for a diff editor."""

    path: str
    uri: str
    before: str | None
    """None for a new file."""
    after: str


class Prompt(Data, kw_only=True):
    """Something that the run waits for the user to answer. All its text is plain text."""

    id: int = 0
    """Counts from 1 within its run."""
    kind: Literal["edit", "command", "workers", "paths", "question"]
    title: str
    detail: str = ""
    """A unified diff, the command, the workers' tasks or paths. Show all of it before asking."""
    note: str = ""
    """Where a command would run, and what is unsaved. Show it with the title."""
    unsaved: list[str] = field(default_factory=list)
    """Files with the user's unsaved typing, which an edit would save or a command not see."""
    change: Change | None = None
    options: list[str]
    """A `question` also takes any other text. No answer at all means no."""


@dataclass(frozen=True)
class Todo:  # pydantic reads it as a tool's argument, which a struct cannot be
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


class Rewrite(Struct, frozen=True):
    """One file's whole text, as it is and as it is to be. None means that there is no file."""

    path: str
    saved: str | None
    """What the disk holds."""
    before: str | None
    """The same, unless the user has unsaved changes in it."""
    after: str | None


class Save(Data):
    """Asks an editor to save its buffer of a file, provided that it holds `text`."""

    uri: str
    text: str
    """With LF line ends and no BOM."""


class Saved(Data):
    saved: bool
    """False if the buffer holds another text or cannot be saved. True if there is no buffer."""


class Undo(Data):
    """How to take one edit back. It holds only the lines that the edit replaced."""

    path: str
    before: str | None
    after: str | None
    """Digests of the whole file. None means that there was no file."""
    start: int
    end: int
    """The lines that the edit wrote: `start` up to `end`, counting from zero."""
    text: str
    """What stood there."""
    folders: tuple[str, ...] = ()
    """The folders that were made to hold a new file."""


class Refusal(Data):
    path: str
    reason: str


class Reverted(Data):
    """What came of reverting a run's edits."""

    reverted: list[str]
    refused: list[Refusal]
    message: str
    """Both lists, in words."""
