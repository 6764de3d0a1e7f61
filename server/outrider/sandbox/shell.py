"""What an agent's commands run in, and what comes of one."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from typing import Protocol

from outrider.base.errors import OutriderError
from outrider.base.printable import listed

MAX_OUTPUT_CHARACTERS, MAX_NAMED = 12_000, 12

OnOutput = Callable[[str], None] | None
"""Is given each piece of output as it comes, on the event loop, with private keys masked."""


class NoSandbox(OutriderError):
    """Says why the chosen back end cannot be had here, and what to do."""


@dataclass(frozen=True)
class Ran:
    status: int | None
    """None when it ran out of time."""
    output: str
    """Stdout and stderr together. The middle of a long one is left out, with a mark."""
    needed: tuple[str, ...] = ()
    """The hidden paths that a failed command or its output named, and that the user may allow."""
    notes: tuple[str, ...] = ()
    """Sentences for both model and user: what was hidden, not saved, or kept elsewhere."""

    def noting(self, note: str, paths: Collection[str]) -> "Ran":
        """The same, with a note about these paths if there are any."""
        notes = [f"{note}: {listed([*paths], MAX_NAMED)}."] if paths else []
        return replace(self, notes=(*self.notes, *notes))


class Shell(Protocol):
    where: str
    """For an approval, in plain words that follow "Runs": what it can reach and change."""

    async def run(self, command: str, seconds: float, on_output: OnOutput = None) -> Ran:
        """Run a command from the workspace's root, on saved files. No process outlives the call."""

    async def close(self) -> None:
        """Discard the sandbox's own files, if it has any."""
        return


def in_best_shell(command: str) -> list[str]:
    """The words that run a command in bash, which models write for, or in sh if there is none."""
    return ["/bin/sh", "-c", 'exec "$(command -v bash || echo sh)" -c -- "$1"', "sh", command]
