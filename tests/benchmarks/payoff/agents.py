"""The agents that are compared. They share the model, the budget and the citation check."""

from msgspec.structs import replace

from outrider.agent.catalogue import Persona
from outrider.agent.team import assemble
from outrider.base.requests import Request
from outrider.citations.check import check
from outrider.citations.shown import Shown
from outrider.fanout.run import Outcome
from outrider.reports.briefing import prime
from outrider.reports.markdown import cite
from outrider.service.answering import answer
from outrider.service.conversations import Conversation
from outrider.service.work import Work

# It is also given the rules on citing that every agent has.
PLAIN = Persona(
    description="A plain agent.",
    tools=["read", "glob", "grep"],
    instructions="""\
You answer questions about one codebase, which you can read but cannot change or run. Use `grep` and
`glob` to find the code and `read` to read it, before you answer. Make all the calls that you can
foresee in the same round.

Give the answer in the first sentence or two, then the detail. Be brief: about 200 words, unless the
question needs more. Say what you could not find.""",
)


async def plain(index, question, run):
    """Has only read, glob and grep, and no findings from the index."""
    # Unless it is told so, a small model answers from memory and is too easy to beat.
    told = "First respond only with a call to the `grep` tool. Answer once you have seen the code."
    async with assemble(index, run.settings, None) as team:
        return (await team.answer(run, PLAIN, f"{question}\n\n{told}", Shown(), "")).outcome


async def outrider(index, question, run):
    """As it is shipped: the model chooses whether to send out children."""
    run.state.request = Request(kind="ask", prompts=[question])
    return await Work(index, Conversation(), None).do(run.state.request, run)


async def alone(index, question, run):
    """Outrider with the index but no children."""
    run.settings = replace(run.settings, max_depth=0)
    return await outrider(index, question, run)


async def fanned(index, question, run):
    """Outrider, told to send out children."""
    told = (
        "First respond only with a call to the `agent` tool, with one prompt for each part of the "
        "question. Answer once you have the reports."
    )
    run.state.request = Request(kind="ask", prompts=[question, told])
    async with assemble(index, run.settings, None) as team:
        return await answer(team, Conversation(), question, run)


async def priming(index, question, run):
    """No model: cites all that the index gives Outrider, which shows what parroting would score."""
    await prime(index, question, shown := Shown())
    places = [cite(text.path, first, last) for text, first, last in shown.spans()]
    checked = check(", ".join(places), shown, index.workspace)
    return Outcome(checked.markdown, checked.citations)


AGENTS = {agent.__name__: agent for agent in (plain, outrider, alone, fanned, priming)}
