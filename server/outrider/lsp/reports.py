"""Following the citations of a report that is open in the editor."""

from __future__ import annotations

from typing import TYPE_CHECKING

from lsprotocol import types as lsp

from outrider.base.folders import reports_folder
from outrider.evidence import drift
from outrider.lsp.positions import file_of
from outrider.lsp.session import Session
from outrider.workspace.text import Unreadable

if TYPE_CHECKING:
    from outrider.evidence.links import Link

_CHANGED = "These lines have changed since the report was written."


def document_links(session: Session, params: lsp.DocumentLinkParams) -> list[lsp.DocumentLink]:
    return [
        lsp.DocumentLink(place, f"{link.uri}#L{line or link.line}", None if line else _CHANGED)
        for link, place in _links(session, params.text_document.uri)
        for line in [_line_now(session, link)]
    ]


def definition(session: Session, params: lsp.DefinitionParams) -> lsp.Location | None:
    """The citation nearest to the cursor on its line."""
    at = params.position
    found = [pair for pair in _links(session, params.text_document.uri) if pair[0].row == at.line]
    if not found:
        return None
    link, _ = min(
        found,
        key=lambda pair: max(
            pair[1].start.character - at.character, at.character - pair[1].end.character
        ),
    )
    if (line := _line_now(session, link)) is None:
        session.say(_CHANGED, lsp.MessageType.Warning)
    start = lsp.Position((line or link.line) - 1, 0)
    return lsp.Location(link.uri, lsp.Range(start, start))


def _line_now(session: Session, link: Link) -> int | None:
    """Lines of another workspace cannot be followed, and are taken to be where they were."""
    workspace, file = session.service.workspace, file_of(link.uri)
    if file is None or (path := workspace.path(file)) is None:
        return link.line
    try:
        return drift.follow(workspace.read(path), link.line, link.end_line, link.fingerprint)
    except Unreadable:
        return None


def _links(session: Session, uri: str) -> list[tuple[Link, lsp.Range]]:
    file = file_of(uri)
    if file is None or file.parent.resolve() != reports_folder().resolve():
        return []
    from outrider.evidence.links import links

    report = session.workspace.get_text_document(uri).source
    lines = report.split("\n")
    return [
        (link, session.positions.range(link.row, lines[link.row], link.start, link.end))
        for link in links(report)
    ]
