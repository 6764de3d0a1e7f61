"""Bringing stored citations up to date with the files as they are now."""

from __future__ import annotations

import re
from functools import cache

from outrider.base.citation import Citation
from outrider.base.runs import ChildState
from outrider.citations.fingerprint import locate
from outrider.workspace.files import Workspace
from outrider.workspace.text import Unreadable


def update(workspace: Workspace, citations: list[Citation]) -> None:
    """Set each citation's `moved` and `stale` by the present text of its file. Blocks."""
    read = cache(workspace.read)
    for at in citations:
        if at.fingerprint is None:
            continue
        try:
            line, at.stale = locate(read(at.path), at.line, at.end_line, at.fingerprint)
        except Unreadable:
            line, at.stale = at.line, True
        at.moved = line - at.line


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
