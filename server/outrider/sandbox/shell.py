"""What an agent's commands run in."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Protocol

from outrider.base.errors import OutriderError

MAX_OUTPUT_CHARACTERS = 12_000


class NoSandbox(OutriderError):
    """Says why the chosen back end cannot be had here, and what to do."""


@dataclass(frozen=True)
class Ran:
    status: int | None
    """None when it ran out of time."""
    output: str
    """Stdout and stderr together. The middle of a long one is left out, with a mark."""


class Shell(Protocol):
    @property
    def where(self) -> str:
        """For an approval, in plain words that follow "Runs": what it can reach and change."""

    async def run(self, command: str, seconds: float) -> Ran:
        """From the workspace's root, seeing unsaved text. No process outlives the call."""

    async def close(self) -> None:
        """Discard the scratch layer, if there is one."""
