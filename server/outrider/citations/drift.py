"""Bringing stored citations and findings up to date with the files as they are now."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import cache

from msgspec.structs import replace

from outrider.base.citation import Citation
from outrider.base.runs import ChildState
from outrider.base.user import Finding
from outrider.citations.fingerprint import Located, locate
from outrider.workspace.files import Workspace
from outrider.workspace.text import Text, Unreadable


def update(workspace: Workspace, citations: list[Citation]) -> None:
    """Set each citation's `moved` and `stale` by the present text of its file. Blocks."""
    read = cache(workspace.read)
    for at in citations:
        line, at.stale = _located(read, at)
        at.moved = line - at.line


def followed(workspace: Workspace, finding: Finding) -> Finding:
    """The finding on its lines as they are now, or about where they stood if stale. Blocks."""
    line, stale = _located(workspace.read, finding)
    last = finding.end_line + line - finding.line
    return replace(finding, line=line, end_line=last, stale=stale)


def renumber(child: ChildState) -> None:
    """After `update`, rewrite a report so that it cites its lines where they are now."""
    labels = {}
    for citation in (citation for citation in child.citations if citation.moved):
        old = citation.label
        citation.line += citation.moved
        citation.end_line += citation.moved
        citation.moved = 0
        labels[old] = citation.label
    if labels:
        cited = rf"(?<![\w/.-])(?:{'|'.join(map(re.escape, labels))})(?!-?\d)"
        child.report = re.sub(cited, lambda label: labels[label[0]], child.report)


def _located(read: Callable[[str], Text], at: Citation | Finding) -> Located:
    if at.fingerprint is None:
        return Located(at.line, at.stale)
    try:
        return locate(read(at.path), at.line, at.end_line, at.fingerprint)
    except Unreadable:
        return Located(at.line, stale=True)
