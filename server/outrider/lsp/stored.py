"""The commands on stored conversations."""

from __future__ import annotations

import asyncio

from outrider.base.citation import Citation, Drift
from outrider.citations import drift
from outrider.lsp import arguments
from outrider.lsp.session import Session


async def conversations(session: Session, _: arguments.Argument) -> object:
    return [found.wire() for found in await asyncio.to_thread(session.service.archive.summaries)]


async def conversation(session: Session, given: arguments.Stored) -> object:
    await session.service.workspace.caught_up()
    runs = await asyncio.to_thread(session.service.archive.runs, given.conversation)
    session.findings.restore(session.service.workspace, runs)
    return [run.wire() for run in runs]


async def export(session: Session, given: arguments.Stored) -> object:
    await session.service.workspace.caught_up()
    return await asyncio.to_thread(session.service.archive.export, given.conversation)


async def export_tour(session: Session, given: arguments.ExportTour) -> object:
    await session.service.workspace.caught_up()
    export = session.service.archive.export_tour
    return await asyncio.to_thread(export, given.conversation, given.run)


async def delete(session: Session, given: arguments.Stored) -> None:
    await asyncio.to_thread(session.service.archive.delete, given.conversation)


async def locate(session: Session, given: arguments.Locate) -> object:
    citation = Citation(
        given.path, given.line, given.endLine, verified=True, fingerprint=given.fingerprint
    )
    await session.service.workspace.caught_up()
    await asyncio.to_thread(drift.update, session.service.workspace, [citation])
    return Drift(moved=citation.moved, stale=citation.stale).wire()
