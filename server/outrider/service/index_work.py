"""Runs with no model: each child reports what the index finds."""

from __future__ import annotations

from functools import partial

from outrider.answers.inquiry import Inquiry
from outrider.answers.question import question_inquiries
from outrider.citations.check import check, pass_on
from outrider.citations.shown import Shown
from outrider.fanout.run import Child, Job, Outcome, Run
from outrider.index.index import Index
from outrider.reports import report
from outrider.reports.markdown import prose


def index_job(index: Index, inquiry: Inquiry, parent: Shown) -> Job:
    async def work(child: Child) -> Outcome:
        child.doing("asking the index")
        shown = Shown()
        checked = check(await inquiry.run(shown), shown, index.workspace)
        pass_on(checked, shown, parent)
        return Outcome(checked.markdown, checked.citations)

    return Job(inquiry.title, work)


def whole_question(index: Index, question: str) -> Inquiry:
    """All the areas that a question leads to, for one child."""
    return Inquiry(question, partial(_areas, index, question))


async def gather(run: Run, jobs: list[Job]) -> Outcome:
    """With no main agent, the children's reports are the answer."""
    run.doing("waiting for children")
    children = await run.fan_out(jobs)
    if all(child.status == "cancelled" and not child.report for child in children):
        return Outcome(status="cancelled", cause=children[0].cause)
    origin = "" if run.state.model else f"{report.NO_MODEL}\n\n"
    searches = [search for child in children for search in child.searches]
    return Outcome(
        origin + report.sections(children), report.all_citations(children), searches=searches
    )


async def _areas(index: Index, question: str, shown: Shown) -> str:
    inquiries = await question_inquiries(index, question)
    return "\n\n".join([f"### {prose(at.title)}\n\n{await at.run(shown)}" for at in inquiries])
