"""Failures that are the user's or the model's to mend."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from outrider.base.remedy import Remedy


class OutriderError(Exception):
    """Its message is shown as it is, so it names the cause and says what to do."""

    def __init__(self, message: str, remedy: Remedy | None = None) -> None:
        super().__init__(message)
        self.remedy = remedy
