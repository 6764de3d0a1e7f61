"""Following a review's findings through later edits."""

from __future__ import annotations

from outrider.base.user import Finding
from outrider.citations import drift
from outrider.workspace.files import Workspace
from outrider.workspace.text import Unreadable


def followed(workspace: Workspace, finding: Finding) -> Finding:
    """The finding on its lines as they are now, or marked stale if they have changed. Blocks."""
    if finding.fingerprint is None:
        return finding
    try:
        text = workspace.read(finding.path)
        line = drift.follow(text, finding.line, finding.end_line, finding.fingerprint)
    except Unreadable:
        line = None
    if line is None:
        return finding.model_copy(update={"stale": True})
    last = finding.end_line + line - finding.line
    return finding.model_copy(update={"line": line, "end_line": last})
