"""A report that is open in the editor: its citations, and the run that it came from."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from lsprotocol import types as lsp
from msgspec import Struct

from outrider.base.errors import OutriderError
from outrider.base.folders import reports_folder
from outrider.base.runs import RunState
from outrider.base.uris import file_of, required_file
from outrider.citations.fingerprint import Located, locate
from outrider.lsp.session import Session
from outrider.reports import footer
from outrider.workspace.files import Workspace
from outrider.workspace.spelling import real
from outrider.workspace.text import Unreadable

if TYPE_CHECKING:
    from outrider.reports.links import Link

_CHANGED = "These lines have changed since the report was written."


class Origin(Struct, frozen=True):
    folders: list[Path]
    run: RunState
    is_last: bool
    """Whether all that came after it in its conversation was about single children."""
    redone: set[str]
    """The prompts of the children that later runs completed."""
    typed: str
    """What the user has typed under the report."""


def is_report(uri: str) -> bool:
    """By where the file really is, never by what it says."""
    file = file_of(uri)
    return file is not None and real(file).parent == real(reports_folder())


def origin(session: Session, uri: str) -> Origin:
    """The footer is believed only if the store has this file as a run's report there. Blocks."""
    from outrider.service.archive import Archive

    if is_report(uri) and (found := footer.read(_text(session, uri))):
        folders = [required_file(folder) for folder in found.folders]
        runs = Archive(Workspace(folders)).idle(found.conversation).runs
        for at, run in enumerate(runs):
            if run.report_uri and required_file(run.report_uri).name == required_file(uri).name:
                is_last = all(later.after for later in runs[at + 1 :])
                children = (child for later in runs[at + 1 :] for child in later.children)
                redone = {child.prompt for child in children if child.status == "completed"}
                return Origin(folders, run, is_last, redone, found.typed)
    raise OutriderError("That is not one of Outrider's reports, or its last lines were changed.")


def document_links(session: Session, params: lsp.DocumentLinkParams) -> list[lsp.DocumentLink]:
    return [
        lsp.DocumentLink(place, f"{link.uri}#L{now.line}", _CHANGED if now.stale else None)
        for link, place in _links(session, params.text_document.uri)
        for now in [_located(session, link)]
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
    if (now := _located(session, link)).stale:
        session.say(_CHANGED, lsp.MessageType.Warning)
    return _location(link, now)


def citations(session: Session, params: lsp.ReferenceParams) -> list[lsp.Location]:
    """Every cited line once, in the report's order."""
    links = {(at.uri, at.line): at for at, _ in _links(session, params.text_document.uri)}
    return [_location(link, _located(session, link)) for link in links.values()]


def _location(link: Link, now: Located) -> lsp.Location:
    start = lsp.Position(now.line - 1, 0)
    return lsp.Location(link.uri, lsp.Range(start, start))


def _located(session: Session, link: Link) -> Located:
    """Lines of another workspace cannot be followed, and are taken to be where they were."""
    workspace, file = session.service.workspace, file_of(link.uri)
    if file is None or (path := workspace.path(file)) is None:
        return Located(link.line, stale=False)
    try:
        return locate(workspace.read(path), link.line, link.end_line, link.fingerprint)
    except Unreadable:
        return Located(link.line, stale=True)


def _links(session: Session, uri: str) -> list[tuple[Link, lsp.Range]]:
    if not is_report(uri):
        return []
    from outrider.reports.links import links

    report = _text(session, uri)
    lines = report.split("\n")
    return [
        (link, session.positions.range(link.row, lines[link.row], link.start, link.end))
        for link in links(report)
    ]


def _text(session: Session, uri: str) -> str:
    try:
        return session.workspace.get_text_document(uri).source
    except (OSError, UnicodeError):  # it is not open, and has gone from the disk or is not text
        return ""
