"""The end of a report: where it came from, and the place to type a follow-up."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

INVITATION = "*Follow up in Neovim, Helix or Emacs: type below, then run a code action.*"
_FOOTER = re.compile(
    r"^\[conversation\]: outrider:(\w+)\n((?:\[workspace \d+\]: file:\S+\n)+)\s*"
    + re.escape(INVITATION),
    re.MULTILINE,
)


@dataclass(frozen=True)
class Footer:
    conversation: str
    folders: list[str]
    """As URIs."""
    typed: str


def written(conversation: str, folders: Iterable[Path]) -> str:
    lines = [f"[conversation]: outrider:{conversation}"]
    lines += [f"[workspace {n}]: {folder.as_uri()}" for n, folder in enumerate(folders, 1)]
    return "\n".join([*lines, "", INVITATION, "", ""])


def read(report: str) -> Footer | None:
    """The last one counts, since code that a report quotes may imitate a footer."""
    report = report.replace("\r\n", "\n")
    if not (found := list(_FOOTER.finditer(report))):
        return None
    last = found[-1]
    return Footer(last[1], re.findall(r"file:\S+", last[2]), report[last.end() :].strip())
