"""A review's findings, as diagnostics that stay on their lines through edits."""

from __future__ import annotations

import asyncio
import contextlib
import time

from lsprotocol import types as lsp

from outrider.base.errors import OutriderError
from outrider.base.runs import RunState
from outrider.base.user import Finding
from outrider.citations.drift import followed
from outrider.lsp.connection import Connection, plain
from outrider.workspace.files import Workspace

_LINE_END = 2**31 - 1
"""LSP takes a column past the end of a line to mean its end."""


class Findings:
    """Those of the latest review. One whose own lines have changed may be mended: it is a hint."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._workspace: Workspace | None = None
        self._findings: list[Finding] = []
        self._shown: list[Finding] = []
        self._reviewed = 0.0
        self._changed = asyncio.Event()
        self._following: asyncio.Task[None] | None = None

    def show(
        self, workspace: Workspace, findings: list[Finding], when: float | None = None
    ) -> None:
        """Publish a review's findings in place of the last one's."""
        self._reviewed = when or time.time()
        loop = asyncio.get_running_loop()

        def heard(paths: set[str]) -> None:
            if any(finding.path in paths for finding in self._findings):
                with contextlib.suppress(RuntimeError):  # the loop has closed
                    loop.call_soon_threadsafe(self._changed.set)

        if workspace is not self._workspace:
            workspace.subscribe(heard)
        self._workspace, self._findings = workspace, list(findings)
        self._following = self._following or asyncio.create_task(self._follow())
        self._publish(self._findings)
        self._changed.set()

    def restore(self, workspace: Workspace, runs: list[RunState]) -> None:
        """Publish the last review among stored runs, unless a later one is shown."""
        for run in runs:
            if run.findings is not None and (run.started or 0) > self._reviewed:
                self.show(workspace, run.findings, run.started)

    def check(self) -> None:
        """Look for changes on disk, which an idle server does not take in by itself."""
        if self._findings:
            self._changed.set()

    async def _follow(self) -> None:
        while await self._changed.wait() and self._workspace:
            self._changed.clear()
            with contextlib.suppress(OutriderError):  # the next question reports it
                await self._workspace.caught_up()
            now = await asyncio.to_thread(_current, self._workspace, findings := self._findings)
            if findings is self._findings and now != self._shown:
                self._publish(now)

    def _publish(self, findings: list[Finding]) -> None:
        earlier, self._shown = self._shown, findings
        for uri in dict.fromkeys(at.uri for at in (*earlier, *findings)):
            diagnostics = [_diagnostic(at) for at in findings if at.uri == uri]
            params = lsp.PublishDiagnosticsParams(uri, diagnostics)
            self._connection.text_document_publish_diagnostics(params)


def _current(workspace: Workspace, findings: list[Finding]) -> list[Finding]:
    return [followed(workspace, at) for at in findings if at.path in workspace]


def _diagnostic(finding: Finding) -> lsp.Diagnostic:
    start, end = lsp.Position(finding.line - 1, 0), lsp.Position(finding.end_line - 1, _LINE_END)
    return lsp.Diagnostic(
        range=lsp.Range(start, end),
        message=plain(finding.message) + " (These lines have changed since.)" * finding.stale,
        severity=lsp.DiagnosticSeverity["Hint" if finding.stale else finding.severity.capitalize()],
        source="Outrider",
    )
