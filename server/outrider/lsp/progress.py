"""A run as the editor shows it: a progress bar for each child, and one with the totals."""

from __future__ import annotations

import asyncio
import contextlib

from lsprotocol import types as lsp

from outrider.base.errors import OutriderError
from outrider.base.printable import one_line
from outrider.base.runs import (
    ChildEvent,
    ChildState,
    CommandEvent,
    Event,
    RunEvent,
    RunState,
    ToolEvent,
)
from outrider.base.user import Finding
from outrider.lsp.bars import Bar
from outrider.lsp.connection import plain
from outrider.lsp.headline import headline
from outrider.lsp.prompts import Prompts
from outrider.lsp.session import Session

EVENT = "outrider/event"


class RunProgress:
    """The listener of one run."""

    def __init__(self, session: Session, token: lsp.ProgressToken | None) -> None:
        self._session, self._token = session, token
        self._bars: dict[int | None, Bar] = {}
        self._run: RunState | None = None
        self._prompts = Prompts(session)
        self._findings: list[Finding] | None = None
        self._active: ChildState | None = None

    def __call__(self, event: Event) -> None:
        session = self._session
        if session.wants_events:
            session.protocol.notify(EVENT, event.wire())
        if isinstance(event, ToolEvent) and session.verbose:
            session.window_log_message(lsp.LogMessageParams(lsp.MessageType.Info, str(event)))
        if isinstance(event, CommandEvent) and event.state.ended and not session.wants_events:
            ran = event.state
            log = "\n".join([f"$ {ran.command} ({ran.ending})", *ran.notes, ran.output])
            session.window_log_message(lsp.LogMessageParams(lsp.MessageType.Info, log))
        if isinstance(event, RunEvent):
            self._run = event.state
            if not session.wants_events:
                self._prompts.update(event.state)
            if (found := event.state.findings) is not None and found != self._findings:
                self._findings = list(found)
                owner = next((at for at in session.services if event.state in at.runs.states), None)
                session.findings.show((owner or session.service).workspace, found)
        if not (self._run and isinstance(event, RunEvent | ChildEvent | CommandEvent)):
            return
        run = self._run
        title = f"Outrider: {one_line(run.title, 60)}" if session.wants_child_progress else "Run"
        child = event.state if isinstance(event, ChildEvent) else None
        self._active = child or self._active
        line = headline(run, self._active)
        self._show(run.run, None, title, line, _percentage(run), live=run.live)
        if child and session.wants_child_progress:
            title = f"Child {child.id}: {one_line(child.prompt, 60)}"
            self._show(run.run, child.id, title, _doing(child), None, live=child.live)

    async def drained(self) -> None:
        """Give the bars a moment to end, as a reply should come after them."""
        if self._bars:
            await asyncio.wait([bar.task for bar in self._bars.values()], timeout=1)

    def _show(
        self,
        run: str,
        child: int | None,
        title: str,
        message: str,
        percentage: int | None,
        *,
        live: bool,
    ) -> None:
        if child not in self._bars:
            given = self._token if child is None else None
            if given is None and not self._session.shows_progress:
                return
            token = f"outrider/{run}/{child or 'run'}" if given is None else given
            self._bars[child] = Bar(
                self._session, token, plain(title), lambda: self._cancel(run, child), given is None
            )
        self._bars[child].update(plain(message), percentage, live=live)

    def _cancel(self, run: str, child: int | None) -> None:
        with contextlib.suppress(OutriderError):
            self._session.cancel(run, child)


def _doing(child: ChildState) -> str:
    return " · ".join(filter(None, [child.step or child.status, str(child.usage)]))


def _percentage(run: RunState) -> int:
    """The answer counts as one more step, so 100 means that it is there."""
    done = [not child.live for child in run.reporters] + [bool(at.answer) for at in run.items]
    return 100 * sum(done) // (len(done) + 1)
