"""What carries over from one run to the next."""

from __future__ import annotations

import secrets
from dataclasses import dataclass, field

from outrider.base.citation import Citation
from outrider.base.errors import OutriderError
from outrider.base.printable import listed, one_line
from outrider.base.runs import ChildState, RunState
from outrider.base.sweeps import item_citations
from outrider.base.usage import USUAL_WINDOW
from outrider.citations import drift
from outrider.citations.fingerprint import completed
from outrider.citations.shown import Shown
from outrider.fanout.folding import cut, fold, shares
from outrider.reports import sweeps
from outrider.service.store import Memory
from outrider.workspace.files import Workspace

STILL_ANSWERING = "That conversation is still answering. Wait for it, or stop it."
_FULL = 0.6
"""The share of its context past which the main agent starts a turn from a digest."""
_DIGEST_BYTES = 64_000


def new_id() -> str:
    return secrets.token_hex(5)


@dataclass
class Conversation:
    id: str = field(default_factory=new_id)
    memory: Memory = field(default_factory=Memory)
    runs: list[RunState] = field(default_factory=list)
    """Those before the present one."""
    shown: Shown = field(default_factory=Shown)

    def run(self, run_id: str | None) -> RunState:
        """With no id, the latest that is not about one child of another."""
        named = [run for run in self.runs if run.run == run_id]
        if found := named if run_id else [run for run in self.runs if not run.request.after]:
            return found[-1]
        raise OutriderError(f"That conversation has no run {one_line(run_id or '')!r}.")

    def follow_citations(self, workspace: Workspace) -> list[Citation]:
        """Find where the lines of every citation are now, and return them all. Blocks."""
        self.shown = Shown.restore(self.memory.shown, workspace)
        citations = [
            c for run in self.runs for state in (run, *run.children) for c in state.citations
        ]
        citations += [c for run in self.runs for step in run.steps for c in step.citations]
        citations += item_citations(item for run in self.runs for item in run.items)
        for at in citations:
            if at.fingerprint and (unchanged := self.shown.text_of(at.path, at.line, at.end_line)):
                at.fingerprint = completed(unchanged, at.line, at.end_line, at.fingerprint)
        drift.update(workspace, citations)
        return citations

    def recall(self, workspace: Workspace) -> None:
        """Work out which lines still count as read. Blocks."""
        citations = self.follow_citations(workspace)
        for child in (child for run in self.runs for child in run.children):
            drift.renumber(child)
        for citation in citations:
            if citation.verified and not (
                citation.stale
                or citation.moved
                or self.shown.text_of(citation.path, citation.line, citation.end_line)
            ):
                self.shown.lines(workspace.read(citation.path), citation.line, citation.end_line)

    def finished(self) -> dict[str, ChildState]:
        """Reports that no answer has used yet, by prompt. Nobody should pay for them twice."""
        children = (child for run in self.runs[self.memory.heard :] for child in run.reporters)
        return {
            child.prompt: child for child in children if child.status == "completed" and child.model
        }

    @property
    def is_full(self) -> bool:
        context = next(
            (run.context for run in reversed(self.runs[: self.memory.heard]) if run.context), None
        )
        return context is not None and context.tokens > _FULL * (context.window or USUAL_WINDOW)

    def catching_up(self, budget: int) -> str:
        """What the main agent has missed: reverts, and runs that had none or that it left."""
        reverts = "".join(
            f"The user has reverted the edits to {listed(run.reverted)} that were made for "
            f"{one_line(run.title)!r}.\n\n"
            for run in self.runs
            if run.reverted
        )
        return _told(self.runs[self.memory.heard :], budget) + reverts

    def digest(self) -> str:
        """Every question, answer and report, to stand in for messages that have grown too long."""
        size = max((run.context.tokens for run in self.runs if run.context), default=0)
        return _told(self.runs, min(max(size, 2_000), _DIGEST_BYTES))


def _swept(run: RunState) -> str:
    return "\n\n".join(sweeps.digest(run, sweep) for sweep in run.sweeps)


def _told(runs: list[RunState], budget: int) -> str:
    # A run with no main agent has its reports as its answer.
    answers = [run.answer if run.context else _swept(run) for run in runs]
    reports = [sum(len(child.report.encode()) for child in run.reporters) for run in runs]
    room = shares([*(len(answer.encode()) for answer in answers), *reports], budget)
    blocks = [
        [
            f"Asked: {one_line(run.title, 1_000)}",
            f"Edited: {', '.join(run.edited)}" if run.edited else "",
            fold(run.reporters, room[len(runs) + at]),
            answer and f"Answer ({run.status}):\n{cut(answer, room[at])}",
        ]
        for at, (run, answer) in enumerate(zip(runs, answers, strict=True))
    ]
    return "".join(
        "<earlier_run>\n{}\n</earlier_run>\n\n".format("\n\n".join(filter(None, b))) for b in blocks
    )
