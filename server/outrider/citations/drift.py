"""Following cited lines through later edits. Changes of indentation do not count."""

from __future__ import annotations

import hashlib
import re

from outrider.base.citation import Citation
from outrider.base.runs import ChildState
from outrider.workspace.files import Workspace
from outrider.workspace.text import Text, Unreadable


def fingerprint(text: Text, first: int, last: int) -> str:
    """Of the first line, which is quick to look for, and then of them all."""
    return _hash(text.lines[first - 1 : first])[:4] + _hash(text.lines[first - 1 : last])


def follow(text: Text, first: int, last: int, mark: str) -> int | None:
    """The line at which they now start. None if they changed, or now fit several places."""
    if fingerprint(text, first, last) == mark:
        return first
    starts = [
        number
        for number, line in enumerate(text.lines, 1)
        if _hash([line])[:4] == mark[:4]
        and fingerprint(text, number, number + last - first) == mark
    ]
    return starts[0] if len(starts) == 1 else None


def update(workspace: Workspace, citations: list[Citation]) -> None:
    """Set `moved` and `stale` by the files as they are now. Blocks."""
    texts: dict[str, Text] = {}
    for citation in citations:
        if citation.fingerprint is None:
            continue
        try:
            text = texts.get(citation.path) or texts.setdefault(
                citation.path, workspace.read(citation.path)
            )
            line = follow(text, citation.line, citation.end_line, citation.fingerprint)
        except Unreadable:
            line = None
        citation.stale, citation.moved = line is None, (line or citation.line) - citation.line


def renumber(child: ChildState) -> None:
    """After `update`, rewrite a report so that it cites its lines where they are now."""
    labels = {}
    for citation in (citation for citation in child.citations if citation.moved):
        old, shift = citation.label, citation.moved
        citation.line, citation.end_line, citation.moved = (
            citation.line + shift,
            citation.end_line + shift,
            0,
        )
        labels[old] = citation.label
    if labels:
        cited = rf"(?<![\w/.-])(?:{'|'.join(map(re.escape, labels))})(?!-?\d)"
        child.report = re.sub(cited, lambda label: labels[label[0]], child.report)


def _hash(lines: list[str]) -> str:
    data = "\n".join(line.strip() for line in lines).encode(errors="replace")
    return hashlib.sha256(data).hexdigest()[:10]
