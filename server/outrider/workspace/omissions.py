"""What is not read, and why, so that "none found" can name its blind spots."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Rule:
    """A line of an ignore file."""

    text: str
    file: str
    """Relative to the workspace's folder, or absolute outside it. Empty for a built-in rule."""
    line: int

    def __str__(self) -> str:
        if not self.file:
            return f"the built-in rule `{self.text}`"
        return f"`{self.text}` ({self.file}:{self.line})" if self.line else self.file


@dataclass(frozen=True)
class Omission:
    path: str
    """A folder's ends with a slash."""
    kind: Literal["ignored", "secret", "large", "binary", "unreadable"]
    reason: str
    """A phrase, such as "ignored by `/*` (.gitignore:1)"."""
    rule: Rule | None = None

    @classmethod
    def ignored(cls, path: str, rule: Rule | None) -> Omission:
        return cls(path, "ignored", f"ignored by {rule or 'a rule of git'}", rule)

    @classmethod
    def secret(cls, path: str) -> Omission:
        return cls(path, "secret", "may hold secrets")
