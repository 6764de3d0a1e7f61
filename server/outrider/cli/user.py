"""The user, as a run that acts reaches them at a terminal."""

from __future__ import annotations

import asyncio
import sys
from typing import TYPE_CHECKING

from outrider.base.printable import printable
from outrider.base.user import Prompt, Rewrite
from outrider.workspace import editing
from outrider.workspace.files import Workspace

if TYPE_CHECKING:
    from rich.console import Console

_DIFF_STYLES = {"+": "green", "-": "red", "@": "cyan"}


class TerminalUser:
    """They have no buffers, so there is nothing to save or reload."""

    can_save = False

    @property
    def is_present(self) -> bool:
        return bool(sys.stdin) and sys.stdin.isatty() and sys.stderr.isatty()

    async def write(self, workspace: Workspace, rewrite: Rewrite) -> None:
        await asyncio.to_thread(editing.write, workspace, rewrite)

    async def save(self, workspace: Workspace, paths: list[str]) -> None:
        pass

    def reload(self) -> None:
        pass


async def ask(prompt: Prompt) -> str | None:
    """An option, or any text for a question. Enter alone is no answer."""
    from rich.console import Console
    from rich.text import Text

    console = Console(stderr=True, highlight=False, soft_wrap=True)
    console.print(Text(f"\n{printable(prompt.title)}", "bold"))
    for line in printable(prompt.detail).removesuffix("\n").split("\n") if prompt.detail else []:
        console.print(Text(line, _DIFF_STYLES.get(line[:1], "") if prompt.kind == "edit" else ""))
    if prompt.note:  # last, since a long command would scroll it away
        console.print(Text(printable(prompt.note), "yellow"))
    choices = {str(number): option for number, option in enumerate(prompt.options, 1)}
    console.print(Text("  ".join(f"[{key}] {printable(to)}" for key, to in choices.items())))
    if prompt.kind == "question":
        typed = await _read(console, "A number, or your own answer: ")
        return choices.get(typed, typed) or None
    typed = (await _read(console, "A number, or y for the first (Enter means no): ")).lower()
    return choices.get("1" if typed in ("y", "yes") else typed)


async def confirm(question: str) -> bool:
    from rich.console import Console

    typed = await _read(Console(stderr=True), f"\n{printable(question)} [y/N] ")
    return typed.lower() in ("y", "yes")


async def _read(console: Console, invitation: str) -> str:
    """What was typed before the invitation answers nothing."""
    if sys.platform == "win32":
        import msvcrt

        while msvcrt.kbhit():
            msvcrt.getwch()
    else:
        import termios

        termios.tcflush(sys.stdin, termios.TCIFLUSH)
    console.out(invitation, style="bold", end="", highlight=False)
    # Unbuffered, so that no line is kept for the next question. On Windows it gives UTF-8 too.
    terminal = sys.stdin.buffer.raw  # type: ignore[union-attr]
    typed: bytes = await asyncio.to_thread(terminal.read, 10_000)
    return typed.decode(sys.stdin.encoding, "replace").strip()
