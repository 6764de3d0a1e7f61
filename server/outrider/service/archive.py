"""Stored conversations, for the user: list, open, export and delete. Every call blocks."""

from __future__ import annotations

import contextlib

from outrider.base.errors import OutriderError
from outrider.base.folders import conversations_file, reports_folder
from outrider.base.printable import printable
from outrider.base.runs import RunState
from outrider.citations.drift import followed
from outrider.service.conversations import STILL_ANSWERING, Conversation
from outrider.service.store import Damaged, Store, Summary
from outrider.workspace.files import Workspace

LATEST = "last"


class Archive:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        folders = sorted(folder.as_uri() for folder in workspace.folders.values())
        self.store = Store(conversations_file(), " ".join(folders))

    def summaries(self) -> list[Summary]:
        return self.store.summaries()

    def load(self, conversation: str) -> Conversation:
        if conversation == LATEST:
            if not (found := self.summaries()):
                raise OutriderError(
                    "This workspace has no conversations yet. Ask a question first."
                )
            conversation = found[0].conversation
        return Conversation(conversation, *self.store.load(printable(conversation)))

    def idle(self, conversation: str) -> Conversation:
        """One that no process is adding to."""
        found = self.load(conversation)
        if any(run.live for run in found.runs):
            raise OutriderError(STILL_ANSWERING)
        return found

    def runs(self, conversation: str) -> list[RunState]:
        """The whole history, with citations and findings followed to where their lines are now."""
        stored = self.load(conversation)
        stored.follow_citations(self._workspace)
        runs = stored.runs
        for run in runs:
            run.findings = run.findings and [followed(self._workspace, at) for at in run.findings]
        return runs

    def export(self, conversation: str) -> str:
        from outrider.reports import report

        return report.document(self.runs(conversation))

    def export_tour(self, conversation: str, run: str | None) -> str:
        """A tour as a page for a team's docs, with its lines where they are now."""
        from outrider.reports.tour import page

        stored = self.load(conversation)
        stored.follow_citations(self._workspace)
        return page(stored.run(run), self._workspace)

    def delete(self, conversation: str) -> None:
        """Its report files go too."""
        with contextlib.suppress(Damaged):  # one that cannot be read can still be deleted
            conversation = self.idle(conversation).id
        for run in self.store.delete(conversation):
            for file in reports_folder().glob(f"*-{run}.md"):
                file.unlink(missing_ok=True)
