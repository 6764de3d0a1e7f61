"""What a front end hands to the service. Lines are one-based, and columns count UTF-8 bytes."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Cursor:
    file: Path
    line: int
    column: int


@dataclass(frozen=True)
class Attachment:
    """Lines that a question is about. With none, it only says which file the user has open."""

    file: Path
    lines: tuple[int, int] | None


@dataclass(frozen=True)
class Question:
    text: str
    conversation: str | None = None
    agent: str | None = None
    attachments: tuple[Attachment, ...] = ()
