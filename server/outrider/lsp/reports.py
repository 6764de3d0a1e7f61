"""Following the citations of a report that is open in the editor."""

from __future__ import annotations

from typing import TYPE_CHECKING

from lsprotocol import types as lsp

from outrider.base.folders import reports_folder
from outrider.lsp.positions import file_of
from outrider.lsp.session import Session

if TYPE_CHECKING:
    from outrider.evidence.links import Link


def document_links(session: Session, params: lsp.DocumentLinkParams) -> list[lsp.DocumentLink]:
    return [
        lsp.DocumentLink(place, f"{link.uri}#L{link.line}")
        for link, place in _links(session, params.text_document.uri)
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
    start = lsp.Position(link.line - 1, 0)
    return lsp.Location(link.uri, lsp.Range(start, start))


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
