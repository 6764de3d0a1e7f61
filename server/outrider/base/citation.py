"""What an answer cites, as users see it."""

from __future__ import annotations

from outrider.base.data import Data


class Citation(Data):
    path: str
    line: int
    end_line: int
    verified: bool
    """Whether its author was shown these lines. Users see "read" and "not read"."""
    uri: str | None = None
    excerpt: str | None = None
    """Cut from the text that was shown. Like `uri`, only a verified citation has one."""
    fingerprint: str | None = None
    """Of the lines, so that they can be found after edits."""
    moved: int = 0
    stale: bool = False
    """In a stored run that is opened again: how far the lines have moved, or that they are gone."""

    @property
    def label(self) -> str:
        lines = self.line if self.end_line == self.line else f"{self.line}-{self.end_line}"
        return f"{self.path}:{lines}"


class Drift(Data):
    """How far cited lines have moved, and whether they have changed or gone."""

    moved: int
    stale: bool


class Search(Data):
    """A citation of a whole search, for a claim such as "only one place does this"."""

    pattern: str
    scope: str
    count: int | None
    """Matching lines, as the server counted them. None when its author made no such search."""

    @property
    def label(self) -> str:
        found = "" if self.count is None else f": {self.count} line{'' if self.count == 1 else 's'}"
        return f"grep /{self.pattern}/ in {self.scope}{found}"
