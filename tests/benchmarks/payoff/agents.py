"""The agents that are compared. They share the model, the budget and the citation check."""

from outrider.agent.catalogue import Persona
from outrider.agent.team import assemble
from outrider.base.requests import Request
from outrider.evidence.shown import Shown
from outrider.service.conversations import Conversation
from outrider.service.work import Work

# It is told all that Outrider's guide is told about citing, and is not held to a few rounds.
PLAIN = Persona(
    description="A plain agent.",
    tools=["read", "glob", "grep"],
    instructions="""\
You answer questions about one codebase, which you can read but cannot change or run. Use `grep` and
`glob` to find the code and `read` to read it, before you answer. Make all the calls that you can
foresee in the same round.

Give the answer in the first sentence or two, then the detail. Back each claim with a citation in
backticks: the file's full path, a colon and the line or `first-last`. Cite only lines that you were
shown. Say what you could not find. Never guess at code.""",
)


async def plain(index, question, run):
    """Has only read, glob and grep, and no findings from the index."""
    async with assemble(index, run.settings, None) as team:
        return (await team.answer(run, PLAIN, question, Shown(), "")).outcome


async def outrider(index, question, run):
    """As it is shipped: the model chooses whether to send out children."""
    run.state.request = Request(kind="ask", prompts=[question])
    return await Work(index, Conversation(), None).do(run.state.request, run)


async def alone(index, question, run):
    """Outrider with the index but no children."""
    run.settings = run.settings.model_copy(update={"max_depth": 0})
    return await outrider(index, question, run)


async def fanned(index, question, run):
    """Outrider, told to send out children."""
    told = "First call `agent`, with one prompt for each part of this question."
    return await outrider(index, f"{question}\n\n{told}", run)


AGENTS = {agent.__name__: agent for agent in (plain, outrider, alone, fanned)}
