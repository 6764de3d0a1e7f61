"""The slash commands of a chat."""

from __future__ import annotations

from outrider.base.errors import OutriderError
from outrider.base.fields import checked
from outrider.base.requests import Request
from outrider.base.sweeps import SETS

OFFERED = {
    "explore": ("Report on a symbol: its definition, callers, tests and history", "a symbol"),
    "impact": ("Say what this branch affects", "a branch or commit, if not the trunk"),
    "tour": ("Walk through the project, or one topic, step by step", "a topic, if any"),
    "sweep": (
        "Ask one yes-or-no question about every item of a set",
        "a set, such as routes or callers:SYMBOL, then the question",
    ),
    "retry": ("Finish the last run, keeping the children that completed", ""),
    "revert": ("Take back the edits of the last run that made any", ""),
}
"""Each with its description, and a hint at what follows it."""


def split(text: str) -> tuple[str | None, str]:
    """The command that a text starts with, if any, and the rest."""
    first, rest = _first_word(text)
    return (first[1:], rest) if first.startswith("/") and first[1:] in OFFERED else (None, text)


def request(command: str, argument: str) -> Request:
    """The request of a command that starts a new run."""
    if command == "explore":
        return Request(kind="symbol", prompts=[argument])
    if command == "sweep":
        over, question = _first_word(argument)
        if not question:
            raise OutriderError(f"Write /sweep SET QUESTION, where SET is {SETS}.")
        return Request(kind="sweep", prompts=[question], over=over)
    return checked(Request, {"kind": command, "prompts": [argument] if argument else []})


def _first_word(text: str) -> tuple[str, str]:
    first, *rest = text.split(maxsplit=1) or [""]
    return first, "".join(rest)
