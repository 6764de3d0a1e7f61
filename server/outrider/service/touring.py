"""A tour as a run: the index plans the steps, and each step is a child."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager, suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

from outrider.answers.answer import Pending, Section
from outrider.answers.tour.plan import Planned, plan
from outrider.base.citation import Citation
from outrider.base.errors import OutriderError
from outrider.base.printable import one_line
from outrider.base.runs import ChildState, RunState
from outrider.base.tours import Step
from outrider.citations.check import check, is_grounded, pass_on
from outrider.citations.shown import Shown
from outrider.fanout.run import Child, Job, Outcome, Run
from outrider.index.index import Index
from outrider.reports.briefing import briefing
from outrider.reports.markdown import cite, fence
from outrider.reports.render import for_people
from outrider.reports.report import excerpt_lines
from outrider.service.archive import Archive
from outrider.service.index_work import ASKING, gather
from outrider.workspace.files import Workspace

if TYPE_CHECKING:
    from outrider.agent.team import Team

_BRIEFING_CHARACTERS, _EARLIER_TOURS = 12_000, 5
_TASK = """\
You write one step of a guided tour of {subject}, for an engineer on their first day here.

The steps are:
{outline}

Yours is "{title}", at {place}. In two to four plain sentences, say what this code is for, how it \
does that, and the one thing that a newcomer would get wrong. Cite the lines that you rely on. \
Leave the other steps to their authors, and do not refer to them by number."""


async def tour(
    index: Index, run: Run, shown: Shown, team: Callable[[], AbstractAsyncContextManager[Team]]
) -> Outcome:
    """The index's steps are sent at once. A child's text replaces its step's when it is ready."""
    run.doing(ASKING)
    topic = (run.state.topic or "").strip()
    planned = await index.query(partial(plan, topic))
    steps = await asyncio.to_thread(lambda: [_step(at, index.workspace, shown) for at in planned])
    run.state.steps = steps
    titles = [f"Step {number}: {step.title}" for number, step in enumerate(steps, 1)]
    if not run.state.model:
        run.finished = {}
        jobs = [Job(title, partial(_as_it_is, at)) for title, at in zip(titles, steps, strict=True)]
        return await gather(run, jobs)
    earlier = list(run.finished.values()) or await asyncio.to_thread(
        _stored, index.workspace, run.state
    )
    run.finished = {}
    for title, step in zip(titles, steps, strict=True):
        if child := next((at for at in earlier if _still_holds(at, step)), None):
            run.finished[title] = child
            step.text, step.citations = child.report, child.citations
    async with team() as agents:
        study = _Study(index, agents, shown, topic, steps)
        return await gather(run, list(map(study.job, titles, planned, steps)))


@dataclass(frozen=True)
class _Study:
    """Makes the children that a model runs."""

    index: Index
    team: Team
    shown: Shown
    topic: str
    steps: list[Step]

    def job(self, title: str, planned: Planned, step: Step) -> Job:
        task = _TASK.format(
            subject=f'"{self.topic}" in this project' if self.topic else "this project",
            outline="\n".join(f"- {at.title}" for at in self.steps),
            title=step.title,
            place=step.citation.label,
        )
        facts = [
            Pending.of("code", "", planned.code),
            Pending.of("note", "", *planned.part.blocks),
            *planned.leads,
        ]
        room = min(_BRIEFING_CHARACTERS, self.team.child_model.room)
        known = partial(briefing, self.index, facts, room=room)
        explorer = self.team.explorer(title, task, known, self.shown)

        async def work(child: Child) -> Outcome:
            outcome = await explorer.work(child)
            if outcome.status in ("completed", "partial") and is_grounded(outcome):
                own = step.citation
                step.text = f"{cite(own.path, own.line, own.end_line)}\n\n{outcome.text}"
                step.citations = _led_by(own, outcome.citations)
                child.run.changed()
            elif outcome.status == "completed":
                cause = "The model cited nothing that it read, so the index's text stands."
                outcome = replace(outcome, status="partial", cause=cause)
            return replace(outcome, text=step.text, citations=step.citations)

        return replace(explorer, work=work)


def _step(planned: Planned, workspace: Workspace, parent: Shown) -> Step:
    """A step as the index writes it."""
    part, shown = planned.part, Shown()
    shown.lines(planned.code.text, *part.lines)
    told = for_people(Section(part.kind, "", part.blocks), shown).markdown
    checked = check(f"{cite(part.symbol.path, *part.lines)}\n\n{told}", shown, workspace)
    pass_on(checked, shown, parent)
    return Step(
        title=one_line(part.title, 250),
        name=one_line(part.name),
        kind=part.kind,
        text=checked.markdown,
        citations=checked.citations,
        links=planned.links,
    )


async def _as_it_is(step: Step, _: Child) -> Outcome:
    """The index's text, then the first of the step's lines."""
    lines = excerpt_lines(step.citation)
    return Outcome(f"{step.text}\n\n{fence(lines, step.citation.path)}", step.citations)


def _led_by(first: Citation, others: list[Citation]) -> list[Citation]:
    return [first, *(at for at in others if at.label != first.label)]


def _stored(workspace: Workspace, state: RunState) -> list[ChildState]:
    """The children that this model finished in the latest tours of this title. Blocks."""
    archive, children = Archive(workspace), list[ChildState]()
    with suppress(OutriderError):  # a store that cannot be read only costs a fresh tour
        alike = [
            at.conversation
            for at in archive.summaries()
            if at.title == one_line(state.title, 200) and at.conversation != state.conversation
        ]
        for conversation in map(archive.load, alike[:_EARLIER_TOURS]):
            conversation.recall(workspace)
            tours = [run for run in reversed(conversation.runs) if run.request == state.request]
            children += [child for run in tours for child in run.children]
    return [at for at in children if at.status == "completed" and at.model == state.model]


def _still_holds(child: ChildState, step: Step) -> bool:
    """Whether a child wrote about this step's very lines, and none that it cited has changed."""
    return (
        child.model is not None
        and child.prompt.partition(": ")[2] == step.title
        and [at.label for at in child.citations[:1]] == [step.citation.label]
        and not any(at.stale for at in child.citations)
    )
