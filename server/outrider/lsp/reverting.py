"""The command `outrider.revert`."""

from __future__ import annotations

import asyncio

from lsprotocol import types as lsp

from outrider.lsp import arguments, reports
from outrider.lsp.session import Session


async def revert(session: Session, given: arguments.Revert) -> object:
    from outrider.service import reverting

    service, conversation, run = session.service, given.conversation or "", given.run
    if given.report is not None:
        origin = await asyncio.to_thread(reports.origin, session, given.report)
        service = session.service_on(origin.folders)
        conversation, run = origin.run.conversation, origin.run.run
    result = await reverting.revert(service.workspace, session.user, conversation, run)
    if not session.wants_events:
        kind = lsp.MessageType.Warning if result.refused else lsp.MessageType.Info
        session.say(result.message, kind)
    return result.wire()
