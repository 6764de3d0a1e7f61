"""One agent's try at one question, and what is measured of it."""

import heapq
from collections import defaultdict
from functools import partial
from typing import NamedTuple

from outrider.base.data import Data
from outrider.base.errors import OutriderError
from outrider.base.runs import ChildEvent, RunEvent, RunState, ToolEvent
from outrider.fanout.run import Run
from tests.benchmarks.payoff.agents import AGENTS
from tests.benchmarks.payoff.questions import Question


class Trial(Data, kw_only=True):
    setup: str = ""
    """Only trials with the same one can be compared."""
    agent: str
    question: Question
    rounds: int
    """Model requests that had to wait for one another."""
    context: int
    """The most tokens that the main agent's context held."""
    calls: list[str]
    run: RunState

    def files(self, *, read_only=False):
        return {c.path for c in self.run.citations if c.verified or not read_only}


class Measured(NamedTuple):
    run: RunState
    rounds: int
    context: int
    largest_context: int
    """The most tokens that the context of any agent held."""
    calls: list[str]


async def attempt(agent, question, index, settings):
    work = partial(AGENTS[agent], index, question.text)
    run, rounds, context, _, calls = await measure(agent, question.text, work, settings)
    return Trial(
        agent=agent, question=question, rounds=rounds, context=context, calls=calls, run=run
    )


async def measure(agent, title, work, settings):
    """Nothing is stored, so the user's conversations stay as they are."""
    state = RunState(run=agent, conversation=agent, title=title, model=settings.main_model)
    calls, contexts, sent_after = [], [0], {}
    spent, child_contexts = defaultdict(int), []

    def listen(event):
        if isinstance(event, ToolEvent):
            calls.append(str(event))
        elif isinstance(event, RunEvent) and state.context:
            contexts.append(state.context.tokens)
        elif isinstance(event, ChildEvent):
            sent_after.setdefault(event.state.id, _requests(state, event.state.parent))
            child_contexts.append(event.state.usage.tokens - spent[event.state.id])
            spent[event.state.id] = event.state.usage.tokens

    async def save(children):
        pass

    await Run(state, settings, listen, save).live(work)
    if state.status != "completed" and not state.usage.requests:  # there is nothing to measure
        raise OutriderError(state.cause)
    rounds = _rounds(state, None, sent_after, settings.max_parallel)
    return Measured(state, rounds, max(contexts), max(contexts + child_contexts), calls)


def _requests(run, child):
    """An agent's own, so far. None is the main agent."""
    if child is not None:
        return run.child(child).usage.requests
    return run.usage.requests - sum(child.usage.requests for child in run.children)


def _rounds(run, parent, sent_after, slots):
    """An agent's own requests, and the longest queue among the children that each sent out."""
    queues = defaultdict(lambda: [0] * slots)
    for child in run.children:
        if child.parent == parent:
            queue = queues[sent_after[child.id]]
            heapq.heapreplace(queue, queue[0] + _rounds(run, child.id, sent_after, slots))
    return _requests(run, parent) + sum(map(max, queues.values()))
