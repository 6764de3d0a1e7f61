"""How a run that acts reaches the user and their files. Each front end implements `User`."""

from __future__ import annotations

from typing import Protocol

from outrider.base.errors import OutriderError
from outrider.base.user import Rewrite
from outrider.workspace.files import Workspace


class Unconfirmed(OutriderError):
    """The editor did not answer in time, so a file may or may not have been written."""


class User(Protocol):
    @property
    def is_present(self) -> bool:
        """Whether anyone can answer. Prompts come in a run's state, and go by `Runs.answer`."""

    @property
    def can_save(self) -> bool:
        """Whether their editor saves a buffer when we ask."""

    async def write(self, workspace: Workspace, rewrite: Rewrite) -> None:
        """Put the new text on disk. Raises `OutriderError` if the old text is no longer there."""

    async def save(self, workspace: Workspace, paths: list[str]) -> None:
        """Save their unsaved changes in these files. Only if `can_save`."""

    def reload(self) -> None:
        """Tell their editor that files may have changed on disk."""
