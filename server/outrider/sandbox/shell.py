"""What an agent's commands run in, and what comes of one."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

from outrider.base.errors import OutriderError
from outrider.base.printable import printable

MAX_OUTPUT_CHARACTERS, MAX_NAMED = 12_000, 12

OnOutput = Callable[[str], None] | None
"""Is given each piece of output as it comes, on the event loop, with private keys masked."""


class NoSandbox(OutriderError):
    """Says why the chosen back end cannot be had here, and what to do."""


@dataclass(frozen=True)
class Hidden:
    """A file or folder of the workspace that did not exist for a command."""

    path: str
    """A folder's ends with a slash."""
    allowable: bool
    """Whether the user may allow it: git ignores it, and no rule calls it secret or private."""
    named: bool
    """Whether the command or its output names it, which suggests that it was needed."""


@dataclass(frozen=True)
class Ran:
    status: int | None
    """None when it ran out of time."""
    output: str
    """Stdout and stderr together. The middle of a long one is left out, with a mark."""
    hidden: tuple[Hidden, ...] = ()
    """Those that may have mattered, likeliest first."""
    notes: tuple[str, ...] = ()
    """Sentences for both model and user: what was hidden, not saved, or kept elsewhere."""


class Shell(Protocol):
    where: str
    """For an approval, in plain words that follow "Runs": what it can reach and change."""

    async def run(self, command: str, seconds: float, on_output: OnOutput = None) -> Ran:
        """Run a command from the workspace's root, on saved files. No process outlives the call."""

    async def close(self) -> None:
        """Discard the sandbox's own files, if it has any."""


def listing(names: Sequence[str], total: int = 0) -> str:
    more = (total or len(names)) - MAX_NAMED
    return printable(", ".join(names[:MAX_NAMED])) + (f" and {more:,} more" if more > 0 else "")
