"""Children that no model runs: each reports sections of the index's answer."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable

from msgspec import structs

from outrider.answers.answer import Pending, Section
from outrider.answers.dispatch import answer
from outrider.answers.question import interpret
from outrider.base.citation import Citation
from outrider.base.runs import ChildState
from outrider.base.sections import ReportSection
from outrider.citations.check import check, pass_on
from outrider.citations.shown import Shown
from outrider.fanout.run import Child, Job, Outcome, Run
from outrider.index.index import Index
from outrider.index.model import Progress
from outrider.reports import report
from outrider.reports.markdown import prose
from outrider.reports.render import for_people
from outrider.service.progress import WORKING, in_words

ASKING = "asking the index"
"""The step of a run or a child that waits for the index."""


def show_progress(run: Run, progress: Progress | None) -> None:
    """Tell how far the index is, in the step of the first that waits for it."""
    nodes: list[Run | Child] = [run, *run.children]
    waiting = [at for at in nodes if at.state.step.startswith(ASKING)]
    detail = f" · {in_words(progress).lower()}" if progress and progress is not WORKING else ""
    for node in waiting:
        node.doing(ASKING + detail * (node is waiting[0]))


def section_job(index: Index, pending: Pending, parent: Shown, *, in_full: bool) -> Job:
    """A child for one section. Its prompt is the section's title."""

    async def sections() -> tuple[list[Section], bool]:
        return [structs.replace(await pending.section(index), title="")], in_full

    return _job(index, pending.title, sections, parent)


def question_job(index: Index, question: str, parent: Shown) -> Job:
    """A child for the whole answer to a question."""

    async def sections() -> tuple[list[Section], bool]:
        asked = await index.query(lambda at: interpret(at, question))
        return await answer(index, asked), asked.in_full

    return _job(index, question, sections, parent)


async def gather(run: Run, jobs: list[Job]) -> Outcome:
    """With no main agent, the children's reports are the answer."""
    run.doing("waiting for children")
    children = await run.fan_out(jobs)
    if all(child.status == "cancelled" and not child.report for child in children):
        return Outcome(status="cancelled", cause=children[0].cause)
    origin = [] if run.state.model else [report.NO_MODEL]
    parts = [ReportSection(kind="note", title="", markdown=note) for note in origin]
    parts += [section for child in children for section in _under_its_prompt(child)]
    return Outcome(
        "\n\n".join([*origin, report.sections(children)]),
        report.all_citations(children),
        searches=[search for child in children for search in child.searches],
        sections=parts if any(child.sections for child in children) else [],
    )


def _under_its_prompt(child: ChildState) -> list[ReportSection]:
    """A child's sections, or else its whole report as one, after its prompt as a title."""
    if [section.title for section in child.sections] == [""]:
        return [structs.replace(child.sections[0], title=child.prompt)]
    text = "" if child.sections else f"{report.note(child)}\n\n{child.report}".strip()
    return [ReportSection(kind="report", title=child.prompt, markdown=text), *child.sections]


def _job(
    index: Index,
    prompt: str,
    sections: Callable[[], Awaitable[tuple[list[Section], bool]]],
    parent: Shown,
) -> Job:
    """`sections` gives what to write, and whether its lists are wanted whole."""

    def written(found: list[Section], in_full: bool) -> tuple[Outcome, Shown]:
        shown, parts, citations = Shown(), [], dict[str, Citation]()
        for part in [for_people(section, shown, in_full=in_full) for section in found]:
            checked = check(part.markdown, shown, index.workspace, by_model=False)
            parts.append(structs.replace(part, markdown=checked.markdown))
            citations |= {citation.label: citation for citation in checked.citations}
        text = "\n\n".join(
            f"### {prose(at.title)}\n\n" * bool(at.title) + at.markdown for at in parts
        )
        return Outcome(text, list(citations.values()), sections=parts), shown

    async def work(child: Child) -> Outcome:
        child.doing(ASKING)
        outcome, shown = await asyncio.to_thread(written, *await sections())
        pass_on(outcome, shown, parent)
        return outcome

    return Job(prompt, work)
