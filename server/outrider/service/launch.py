"""Starting a run: what it needs before its work, and what is kept after it."""

from __future__ import annotations

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from msgspec import structs

from outrider.base.editor_model import Relay
from outrider.base.errors import OutriderError
from outrider.base.printable import printable
from outrider.base.requests import Request
from outrider.base.runs import ChildState, Listener, RunState
from outrider.base.settings import Settings
from outrider.base.sweeps import Item, ItemSet
from outrider.fanout.limits import check_prompt, check_prompts
from outrider.fanout.run import Outcome, Run
from outrider.fanout.runs import Runs
from outrider.fanout.tracing import Tracing
from outrider.index.index import Index
from outrider.reports import report, sweeps
from outrider.service.conversations import STILL_ANSWERING, Conversation, new_id
from outrider.service.index_work import show_progress
from outrider.service.journal import Journal
from outrider.service.progress import following
from outrider.service.store import Store
from outrider.service.work import Work
from outrider.workspace.user import User


@dataclass(frozen=True)
class Launch:
    index: Index
    runs: Runs
    store: Store
    relay: Relay | None
    user: User | None
    settings: Settings
    conversation: Conversation
    listener: Listener

    def start(
        self,
        request: Request,
        finished: dict[str, ChildState] | None = None,
        tries: Sequence[RunState] = (),
    ) -> Run:
        """A child whose prompt is in `finished` is not run again.

        `tries` are the runs that this one goes on from, whose verdicts it keeps whatever the model.
        """
        settings, conversation, workspace = self.settings, self.conversation, self.index.workspace
        if request.kind == "ask" and request.agent is None and settings.main_model:
            last = next((run.agent for run in reversed(conversation.runs) if run.agent), None)
            request = structs.replace(request, agent=last)
        self._check(request)
        model = settings.main_model if request.kind == "ask" else settings.children_model
        state = RunState(
            run=new_id(),
            conversation=conversation.id,
            title=printable(request.title),
            request=request,
            model=None if request.kind == "impact" else model,
        )
        journal = Journal(self.store, state)
        run = Run(
            state,
            settings,
            self.listener,
            journal.save,
            Tracing(settings) if settings.trace_url else None,
        )
        run.prompter.user = self.user
        if finished is None:  # a section's title says nothing of its symbol, so only for a question
            finished = conversation.finished() if request.kind == "ask" else {}
        run.finished = finished
        run.earlier_items = partial(self._earlier_items, request, tries)

        async def work(run: Run) -> Outcome:
            run.doing("listing files")
            # An ignore rule saved a moment ago must hold before a model reads anything.
            await asyncio.gather(
                asyncio.to_thread(workspace.refresh), asyncio.shield(journal.save([]))
            )
            if conversation.runs:
                await asyncio.to_thread(conversation.recall, workspace)
            with following(self.index, partial(show_progress, run)):
                return await Work(self.index, conversation, self.relay).do(request, run)

        async def keep(run: Run) -> None:
            problems = [state.cause]
            if request.kind == "sweep":  # however it ended, its table is its answer
                state.answer, state.citations = sweeps.tables(state), sweeps.citations(state)
            acted = state.edited or state.commands
            if state.answer or acted or any(child.report for child in state.children):
                try:
                    file = await asyncio.to_thread(report.save, state, workspace.folders.values())
                    state.report_uri = file.as_uri()
                except OSError as error:
                    problems.append(f"Cannot save the report: {error}. Make that folder writable.")
            # With no record, a restored conversation still counts every cited line as read.
            shown = conversation.shown.record() if conversation.shown else conversation.memory.shown
            await journal.save(state.children, replace(conversation.memory, shown=shown))
            state.cause = " ".join(filter(None, [*problems, journal.problem])) or None
            if run.tracing:
                await asyncio.to_thread(run.tracing.close)

        self.runs.start(run, work, keep)
        return run

    def retry(self, run_id: str | None, child_id: int | None) -> Run:
        """Run one child again or, with none named, all that did not complete."""
        from outrider.agent.catalogue import DEFAULT_CHILD

        earlier = self.conversation.run(run_id)
        if child_id is None and earlier.status == "completed":
            raise OutriderError("That run completed, so there is nothing to retry. Ask a question.")
        tries = [run for run in self.conversation.runs if run.request == earlier.request]
        if child_id is None:
            kept = [child for run in tries for child in run.children if child.status == "completed"]
            kept += self.conversation.finished().values() if earlier.request.kind == "ask" else []
        elif number := earlier.child(child_id).sweep:
            sweep, after = earlier.sweeps[number - 1], (earlier.run, child_id)
            request = Request(kind="sweep", prompts=[sweep.question], over=sweep.over, after=after)
            return self.start(request, {}, [earlier])
        elif earlier.child(child_id).agent not in (None, DEFAULT_CHILD):
            raise OutriderError(
                "Only an explorer can be retried alone. Ask the main agent instead."
            )
        elif earlier.request.kind == "ask" and earlier.model:
            prompts = [earlier.child(child_id).prompt]
            return self.start(
                Request(kind="explore", prompts=prompts, after=(earlier.run, child_id)), {}
            )
        else:
            kept = [child for child in earlier.children if child is not earlier.child(child_id)]
        return self.start(earlier.request, {child.prompt: child for child in kept}, tries)

    def follow_up(self, run_id: str | None, child_id: int, question: str) -> Run:
        earlier = self.conversation.run(run_id)
        if not earlier.child(child_id).report:
            raise OutriderError(f"Child {child_id} has no report to follow up. Retry it instead.")
        return self.start(
            Request(kind="followUp", prompts=[question], after=(earlier.run, child_id)), {}
        )

    async def _earlier_items(
        self, request: Request, tries: Sequence[RunState], keys: list[str]
    ) -> list[Item]:
        """The stored verdicts that a sweep may reuse: none of a child that is being retried."""
        if request.after:
            run, child = request.after
            again = {at.key for at in self.conversation.run(run).items if at.child == child}
            keys = [key for key in keys if key not in again]
        model = None if request.fresh else self.settings.children_model
        try:
            return await asyncio.to_thread(self.store.verdicts, keys, model, [t.run for t in tries])
        except OutriderError:  # the journal says why the store cannot be used
            return []

    def _check(self, request: Request) -> None:
        if not self.index.workspace.folders:
            raise OutriderError("No folder is open. Open the project's folder in the editor.")
        if any(run.conversation == self.conversation.id for run in self.runs.states):
            raise OutriderError(STILL_ANSWERING)
        if request.kind == "explore":
            check_prompts(request.prompts, self.settings)
        elif request.prompts or request.kind not in ("impact", "tour"):
            names = {"symbol": "The symbol", "impact": "The base", "tour": "The topic"}
            check_prompt(request.prompts[0], names.get(request.kind, "The question"))
        if request.kind == "sweep":
            check_prompt(request.over, "The set")
            ItemSet.parse(request.over)
        if request.agent is None:
            return
        from outrider.agent.catalogue import DEFAULT_MAIN, Catalogue

        Catalogue(self.index.workspace).main(request.agent)
        if request.agent != DEFAULT_MAIN and not self.settings.main_model:
            raise OutriderError(f"{request.agent!r} needs a model. Name one, or ask the guide.")
