"""Failures that are the user's or the model's to mend."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pydantic import ValidationError

    from outrider.base.remedy import Remedy


class OutriderError(Exception):
    """Its message is shown as it is, so it names the cause and says what to do."""

    def __init__(self, message: str, remedy: Remedy | None = None) -> None:
        super().__init__(message)
        self.remedy = remedy


def invalid_fields(error: ValidationError) -> str:
    """Each field that failed, and why. Values are left out, since one may be a key."""
    return "; ".join(
        ": ".join(filter(None, [".".join(map(str, problem["loc"])), _reason(problem["msg"])]))
        for problem in error.errors()
    )


def _reason(message: str) -> str:
    message = message.removeprefix("Value error, ")
    return message.replace("Extra inputs are not permitted", "no such field")
