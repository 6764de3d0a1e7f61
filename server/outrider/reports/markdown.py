"""Writing Markdown in which text from code, users or models stays text."""

from __future__ import annotations

import re
from pathlib import PurePosixPath


def code(text: str) -> str:
    """An inline code span."""
    text = re.sub(r"\s*\n\s*", " ", text)
    ticks = "`" * (_longest_backticks(text) + 1)
    padding = " " if "`" in text or not text else ""
    return f"{ticks}{padding}{text}{padding}{ticks}"


def fence(lines: list[str], path: str = "") -> str:
    """A code block, highlighted by the file's ending."""
    body = "\n".join(lines)
    ticks = "`" * max(3, _longest_backticks(body) + 1)
    language = re.sub(r"\W", "", PurePosixPath(path).suffix)
    return f"{ticks}{language}\n{body}\n{ticks}"


def prose(text: str) -> str:
    """One line of plain text."""
    marks = r"[\\`*\[\]<~|]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)|^[#>+-]|(?<=^\d)[.)]"
    return re.sub(marks, r"\\\g<0>", " ".join(text.split()))


def cite(path: str, first: int, last: int | None = None) -> str:
    """A citation. As code, any file name is safe and is recognised whole."""
    return code(f"{path}:{first}" if last in (None, first) else f"{path}:{first}-{last}")


def primed(prompt: str, known: str) -> str:
    """What the index knows of a prompt, then the prompt: a small model heeds what it read last."""
    return f"<from_the_index>\n{known}\n</from_the_index>\n\n{prompt}" if known else prompt


def _longest_backticks(text: str) -> int:
    return max(map(len, re.findall("`+", text)), default=0)
