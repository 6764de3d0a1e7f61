"""Code actions. Editors ask on every cursor move, so only those of a report touch the disk."""

from __future__ import annotations

import asyncio
import contextlib
from collections.abc import Iterator

import msgspec
from lsprotocol import types as lsp

from outrider.base.errors import OutriderError
from outrider.base.printable import one_line
from outrider.base.runs import RunState
from outrider.base.uris import file_of
from outrider.index.languages import may_be_parsed
from outrider.index.search.roles import is_template
from outrider.lsp import arguments, reports
from outrider.lsp.connection import plain
from outrider.lsp.session import Session

_TITLE_WIDTH = 70


async def code_actions(
    session: Session, params: lsp.CodeActionParams
) -> list[lsp.CodeAction] | list[lsp.Command]:
    # Offered unasked, an action that fits everywhere would put a light bulb on every line.
    if params.context.only or params.context.trigger_kind == lsp.CodeActionTriggerKind.Automatic:
        return []
    uri = params.text_document.uri
    here = await _on_report(session, uri) if reports.is_report(uri) else _on_code(session, params)
    commands = [*_answers(session), *here, *_stops(session)]
    documents = session.client_capabilities.text_document
    if documents and documents.code_action and documents.code_action.code_action_literal_support:
        return [lsp.CodeAction(title=command.title, command=command) for command in commands]
    return commands


def _on_code(session: Session, params: lsp.CodeActionParams) -> Iterator[lsp.Command]:
    uri, start, end = params.text_document.uri, params.range.start, params.range.end
    file = file_of(uri)
    if not (path := file and session.service.workspace.path(file)):
        return
    if may_be_parsed(path) or is_template(path):
        yield _command("Explore this symbol", "exploreSymbol", uri=uri, position=start)
    # Helix's bare cursor is a selection of one character, which may be a line break.
    one_break = (end.line, end.character) == (start.line + 1, 0) and start.character > 0
    if not one_break and (end.line > start.line or end.character > start.character + 1):
        span = msgspec.convert(params.range, arguments.Range, from_attributes=True)
        lines = "-".join(map(str, dict.fromkeys(span.lines() or ())))
        context = [lsp.Location(uri, params.range)]
        question = f"Explain {path}:{lines}"
        yield _command("Ask about this selection", "ask", question=question, context=context)
    # A run that failed outright has no report in which to offer this.
    if (run := session.latest) and not run.live and run.status != "completed":
        yield _command(f"Retry: {run.title}", "retry", conversation=run.conversation, run=run.run)
    if session.service.workspace.is_in_git:
        yield _command("What does my branch affect?", "impact")
    if path.lower().startswith("readme"):
        yield _command("Take a tour of this project", "tour")


async def _on_report(session: Session, uri: str) -> list[lsp.Command]:
    with contextlib.suppress(OutriderError):  # it was deleted, or is answering
        origin = await asyncio.to_thread(reports.origin, session, uri)
        typed = origin.typed
        asked = [_command(f"Follow up: {typed}", "continue", report=uri, question=typed)]
        onward = [*_offers(origin.run, uri), *_retries(origin, uri)] if origin.is_last else []
        if origin.run.steps:
            onward.append(_command("Refresh this tour", "tour", topic=origin.run.topic))
        if origin.run.revertible:
            onward.append(_command("Revert this run's edits", "revert", report=uri))
        return [*(asked if typed else []), *onward]
    return []


def _answers(session: Session) -> Iterator[lsp.Command]:
    """An approval's refusal comes first, since editors preselect the first action."""
    runs = [] if session.wants_events else [at for s in session.services for at in s.runs.states]
    for run, prompt in [(at, asked) for at in runs for asked in at.asking]:
        *others, last = prompt.options
        for option in prompt.options if prompt.kind == "question" else [last, *others]:
            title = f"{option}: {prompt.title}"
            yield _command(title, "answer", run=run.run, id=prompt.id, answer=option)


def _offers(run: RunState, uri: str) -> Iterator[lsp.Command]:
    if offer := run.offer:
        title = f"Accept the plan, and hand over to {offer.agent}"
        yield _command(title, "continue", report=uri, agent=offer.agent, question=offer.question)


def _retries(origin: reports.Origin, uri: str) -> Iterator[lsp.Command]:
    if (run := origin.run).status != "completed":
        yield _command(f"Retry: {run.title}", "continue", report=uri)
    for child in run.reporters:
        if child.status != "completed" and child.prompt not in origin.redone:
            title = f"Retry child {child.id}: {child.prompt}"
            yield _command(title, "continue", report=uri, child=child.id)


def _stops(session: Session) -> Iterator[lsp.Command]:
    for run in (run for service in session.services for run in service.runs.states if run.live):
        yield _command(f"Stop: {run.title}", "cancel", run=run.run)
        for child in run.children:
            if child.live:
                title = f"Stop child {child.id}: {child.prompt}"
                yield _command(title, "cancel", run=run.run, child=child.id)


def _command(title: str, name: str, **argument: object) -> lsp.Command:
    title = plain(one_line(title, _TITLE_WIDTH))
    return lsp.Command(title=title, command=f"outrider.{name}", arguments=[argument])
