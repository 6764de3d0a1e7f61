"""The commands of a run as Markdown."""

from __future__ import annotations

from outrider.base.printable import counted, one_line
from outrider.base.runs import Command
from outrider.reports.markdown import code, fence, prose


def commands_section(commands: list[Command], most_lines: int | None = None) -> str:
    """Each command under a heading, which editors can fold. `most_lines` keeps output's end."""
    blocks = [block for command in commands for block in _blocks(command, most_lines) if block]
    return "\n\n".join(["## Commands", *blocks]) if blocks else ""


def last_lines(command: Command, most: int | None) -> list[str]:
    """The end of a command's output, after a line that counts what is left out."""
    lines = command.output.strip("\n").split("\n") if command.output.strip() else []
    if most is None or len(lines) <= most + 1:
        return lines
    return [f"[{counted(len(lines) - most, 'earlier line')} in the report]", *lines[-most:]]


def _blocks(command: Command, most_lines: int | None) -> list[str]:
    title = one_line(command.command, 80)
    whole = [] if title == command.command else [f"$ {command.command}"]
    lines = [*whole, *last_lines(command, most_lines)]
    return [
        f"### {code(title)}: {command.ending}",
        fence(lines) if lines else "",
        *(f"> {prose(note)}" for note in command.notes),
    ]
