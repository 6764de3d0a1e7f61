"""One run and its tree of children: their states, their slots, and how each one ends."""

from __future__ import annotations

import asyncio
import itertools
import logging
import time
from collections.abc import Awaitable, Callable, Sequence
from contextlib import AbstractContextManager, ExitStack, nullcontext
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from msgspec.structs import replace

from outrider.base.citation import Citation, Search
from outrider.base.errors import OutriderError
from outrider.base.printable import counted, one_line, printable
from outrider.base.remedy import Remedy
from outrider.base.runs import (
    ChildEvent,
    ChildState,
    Event,
    Listener,
    RunEvent,
    RunState,
    State,
    Status,
    TextEvent,
)
from outrider.base.sections import ReportSection
from outrider.base.settings import Settings
from outrider.base.sweeps import Item, tally
from outrider.base.usage import Usage
from outrider.citations.shown import Shown
from outrider.fanout.budget import Budget
from outrider.fanout.prompter import Prompter
from outrider.fanout.throttle import Throttle
from outrider.fanout.tool_calls import ToolCalls
from outrider.fanout.tracing import Tracing

logger = logging.getLogger(__name__)
GRACE_SECONDS = 0.7
"""How long stopped work gets to hand back what it has, before it is left behind."""
S = TypeVar("S", bound=State)


@dataclass(frozen=True)
class Outcome:
    """How some work ended. It may raise `OutriderError` instead, and then it has failed."""

    text: str = ""
    citations: list[Citation] = field(default_factory=list)
    status: Status = "completed"
    cause: str | None = None
    searches: list[Search] = field(default_factory=list)
    remedy: Remedy | None = None
    sections: list[ReportSection] = field(default_factory=list)


@dataclass(frozen=True)
class Job:
    prompt: str
    work: Callable[[Child], Awaitable[Outcome]]
    model: str | None = None
    agent: str | None = None
    acts: bool = False
    """It runs or changes things, so an earlier report cannot stand in for it."""
    sweep: int | None = None
    """The sweep whose items it judges. Their verdicts are reused one by one, and not by prompt."""


class Node(Generic[S]):
    """A run or a child, as its own work sees it."""

    def __init__(self, run: Run, state: S, child_id: int | None, depth: int) -> None:
        self.run, self.state, self.child_id, self.depth = run, state, child_id, depth
        self._task: asyncio.Task[Outcome] | None = None
        self.stopped: str | None = None
        """Why it was told to stop. Work may catch its cancellation, and return what it has."""
        self.holding = ExitStack()
        """Closed when it ends, even if its work had to be left behind."""
        self._given_up = asyncio.get_running_loop().create_future()
        self._below: list[Child] = []
        self.calls = ToolCalls(run.state.run, child_id, run.call_numbers, self.tell)

    def doing(self, step: str, *, rate_limited: bool = False) -> None:
        if self.state.live and self.state.step != (step := one_line(step)):
            self.state.step, self.state.rate_limited = step, rate_limited
            self.changed()

    def tell(self, event: Event) -> None:
        """Pass an event to the listener, unless it comes from work that was left behind."""
        if self.state.live:
            self.run.listener(event)

    def spent(self, usage: Usage) -> None:
        self.state.usage += usage
        self.changed()

    def changed(self) -> None:
        raise NotImplementedError

    def cancel(self, cause: str = "Stopped by the user.") -> None:
        if self.stopped is None and self.state.live:
            self.stopped = cause
            for child in self._below:
                child.cancel(cause)
            if self._task:
                self._task.cancel()
                self._give_up_after(GRACE_SECONDS)

    def _give_up_after(self, seconds: float) -> None:
        """Counted in short steps, so that one pause of the whole process cannot use it all up."""
        if seconds <= 0:
            self._given_up.cancel()
        elif self.state.live:
            asyncio.get_running_loop().call_later(0.1, self._give_up_after, round(seconds - 0.1, 1))

    async def fan_out(self, jobs: Sequence[Job]) -> list[ChildState]:
        """Run a child for each job and return them, ended, in order. None of them can raise."""
        if self.stopped:
            raise asyncio.CancelledError
        children = [Child(self.run, job, self.child_id, self.depth + 1) for job in jobs]
        self._below += children
        self.run.admit()
        if children:
            await asyncio.shield(self.run.save([child.state for child in children]))
            await asyncio.wait([child.life for child in children])
        return [child.state for child in children]

    async def _attempt(self, work: Callable[[], Awaitable[Outcome]]) -> Outcome:
        """The work has a task of its own, so that cancelling it cannot skip the bookkeeping."""
        if self.stopped is None:
            self._task = asyncio.ensure_future(work())
            await asyncio.wait([self._task, self._given_up], return_when=asyncio.FIRST_COMPLETED)
        for child in self._below:
            child.cancel(self.stopped or "Its parent ended.")
        if self._below:
            await asyncio.wait([child.life for child in self._below])
        if self._task is None or not self._task.done() or self._task.cancelled():
            return Outcome(status="cancelled", cause=self.stopped)
        error = self._task.exception()
        if error is None:
            return self._task.result()
        if self.stopped:
            return Outcome(status="cancelled", cause=self.stopped)
        if isinstance(error, OutriderError):
            return Outcome(status="failed", cause=str(error), remedy=error.remedy)
        logger.error("Unexpected failure", exc_info=error)
        return Outcome(status="failed", cause=f"A fault in Outrider: {one_line(repr(error), 300)}")

    def _end(self, outcome: Outcome) -> None:
        self.holding.close()
        self.calls.end_all(outcome.cause or "It was cut short.")
        self.state.status, self.state.citations = outcome.status, outcome.citations
        self.state.searches, self.state.sections = outcome.searches, outcome.sections
        self.state.cause = outcome.cause and printable(outcome.cause)
        self.state.remedy = outcome.remedy
        self.state.step, self.state.rate_limited, self.state.ended = "", False, time.time()


class Child(Node[ChildState]):
    def __init__(self, run: Run, job: Job, parent: int | None, depth: int) -> None:
        number, prompt = len(run.children) + 1, printable(job.prompt)
        state = ChildState(
            id=number,
            parent=parent,
            prompt=prompt,
            model=job.model,
            agent=job.agent,
            sweep=job.sweep,
        )
        super().__init__(run, state, number, depth)
        self._job, self._admitted = job, asyncio.Event()
        run.children.append(self)
        run.state.children.append(state)
        self.life = asyncio.create_task(self._live())
        self.changed()

    def changed(self) -> None:
        self.run.listener(ChildEvent(run=self.run.state.run, state=self.state))

    def spent(self, usage: Usage) -> None:
        super().spent(usage)
        self.run.spent(usage)

    def admit(self) -> None:
        self.state.status, self.state.started = "running", time.time()
        self._admitted.set()
        self.changed()

    async def _live(self) -> None:
        with self.run.span(self.state):
            outcome = await self._attempt(self._work)
            self.state.report = outcome.text
            self._end(outcome)
        self.run.admit()
        await self.run.save([self.state])  # before anyone is told, so what was seen is never lost
        self.changed()

    async def _work(self) -> Outcome:
        done = (
            None if self._job.acts or self._job.sweep else self.run.finished.get(self.state.prompt)
        )
        if done and not any(citation.stale for citation in done.citations):
            return Outcome(
                done.report,
                done.citations,
                done.status,
                done.cause,
                done.searches,
                sections=done.sections,
            )
        await self._admitted.wait()
        return await self._job.work(self)


class Run(Node[RunState]):
    def __init__(
        self,
        state: RunState,
        settings: Settings,
        listener: Listener,
        save: Callable[[list[ChildState]], Awaitable[None]],
        tracing: Tracing | None = None,
    ) -> None:
        self.state, self.call_numbers = state, itertools.count(1)
        super().__init__(self, state, None, 0)
        self.settings, self.listener = settings, listener
        self.children: list[Child] = []
        self.paused = False
        self.done = asyncio.Event()
        self.save, self.tracing = save, tracing
        self.budget, self.throttle = Budget(settings), Throttle()
        self.prompter = Prompter(state, self.changed)
        self.finished: dict[str, ChildState] = {}
        """Children of an earlier run, by prompt. One of these is not run again."""
        self.earlier_items: Callable[[list[str]], Awaitable[list[Item]]] = _no_items
        """Gives the verdicts that a sweep may reuse for some keys, oldest first."""
        self.shown: Shown | None = None
        """What the main agent has been shown, to check its answer against as it is written."""
        state.status, state.started = "running", time.time()

    def changed(self) -> None:
        self.listener(RunEvent(run=self.state.run, state=self.state))

    def wrote(self, text: str, shown: Shown, *, restart: bool) -> None:
        self.shown = shown
        self.tell(TextEvent(run=self.state.run, text=printable(text), restart=restart))

    def span(self, state: RunState | ChildState) -> AbstractContextManager[None]:
        return self.tracing.span(state) if self.tracing else nullcontext()

    def admit(self) -> None:
        """Start queued children while there are slots. One that waits for its own holds none."""
        if self.paused or self.stopped:
            return
        states = self.state.children
        waiting = {state.parent for state in states if state.live}
        busy = sum(state.status == "running" and state.id not in waiting for state in states)
        queued = [child for child in self.children if child.state.status == "queued"]
        for child in queued[: max(0, self.settings.max_parallel - busy)]:
            child.admit()

    async def live(self, work: Callable[[Run], Awaitable[Outcome]]) -> None:
        """Do the work and settle the state. The caller announces the end."""
        self.changed()
        with self.span(self.state):
            self._settle(await self._attempt(lambda: work(self)))

    def _settle(self, outcome: Outcome) -> None:
        self.state.answer = outcome.text
        self._end(outcome)
        missed = {at.key for at in self.state.items} - {
            at.key for at in self.state.items if at.answer
        }
        if missed and self.state.model and outcome.status == "completed":
            self.state.status = "partial"
            self.state.cause = f"A sweep did not finish ({tally(self.state.items)})."
        short = [child for child in self.state.reporters if child.status != "completed"]
        if not short or outcome.status in ("failed", "stalled", "cancelled"):
            return
        total = len(self.state.reporters)
        causes = " ".join(dict.fromkeys(child.cause or "" for child in short))
        if sum(child.status in ("failed", "stalled") for child in short) == total:
            self.state.status, lead = "failed", ""
        elif outcome.status == "completed":
            share = f"{len(short)} of {counted(total, 'child', 'children')}"
            self.state.status, lead = "partial", f"{share} did not finish. "
        else:
            return
        self.state.cause, self.state.remedy = lead + causes, None
        if remedy := next((child.remedy for child in short if child.remedy), None):
            problems = (at.remedy.problem if at.remedy else at.cause or "" for at in short)
            problem = lead + " ".join(dict.fromkeys(problems))
            self.state.remedy = replace(remedy, problem=problem)


async def _no_items(keys: list[str]) -> list[Item]:
    return []
