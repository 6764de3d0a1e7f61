"""Following a review's findings through later edits."""

from __future__ import annotations

from outrider.base.user import Finding
from outrider.citations.fingerprint import locate
from outrider.workspace.files import Workspace
from outrider.workspace.text import Unreadable


def followed(workspace: Workspace, finding: Finding) -> Finding:
    """The finding on its lines as they are now, or about where they stood if stale. Blocks."""
    if finding.fingerprint is None:
        return finding
    try:
        text = workspace.read(finding.path)
    except Unreadable:
        return finding.model_copy(update={"stale": True})
    line, stale = locate(text, finding.line, finding.end_line, finding.fingerprint)
    last = finding.end_line + line - finding.line
    return finding.model_copy(update={"line": line, "end_line": last, "stale": stale})
