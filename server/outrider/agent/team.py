"""The agents of one run: a main agent, and the children that it or the user sends out."""

from __future__ import annotations

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from outrider.agent import reviewing
from outrider.agent.actions import Actions
from outrider.agent.catalogue import ACTING, DEFAULT_CHILD, MAIN_ONLY, Catalogue, Persona, ToolName
from outrider.agent.core import NamedModel, Turn, can_read, converse
from outrider.agent.deps import Deps
from outrider.agent.instructions import instructions, project_notes
from outrider.agent.meter import price_of
from outrider.agent.permissions import Rules
from outrider.agent.providers.connect import connect
from outrider.agent.sweeping import delegate_sweep
from outrider.answers import project
from outrider.base.editor_model import Relay
from outrider.base.errors import OutriderError
from outrider.base.settings import Settings
from outrider.citations.check import pass_on
from outrider.citations.shown import Shown
from outrider.fanout.folding import fold
from outrider.fanout.limits import check_prompts
from outrider.fanout.run import Child, Job, Node, Outcome, Run
from outrider.index.index import Index
from outrider.reports.briefing import prime
from outrider.reports.markdown import primed

MAIN_REQUESTS = 80
_HEADING_BYTES = 220
_LEAST_REPORT_BYTES = 1_000
Briefing = Callable[[Shown], Awaitable[str]]


@asynccontextmanager
async def assemble(index: Index, settings: Settings, relay: Relay | None) -> AsyncIterator[Team]:
    """Connect to the models. Agents that use the same one share its HTTP client."""
    main, child = settings.main_model, settings.children_model
    assert main and child
    async with AsyncExitStack() as stack:
        models: dict[str, NamedModel] = {}
        for name in dict.fromkeys([main, child]):
            model = await stack.enter_async_context(connect(name, settings, relay))
            price = await asyncio.to_thread(price_of, model)
            models[name] = NamedModel(name, model, price)
        catalogue = await asyncio.to_thread(Catalogue, index.workspace)
        notes = await asyncio.to_thread(
            project_notes, index.workspace, min(at.room for at in models.values())
        )
        notes = "\n\n".join(filter(None, [await index.query(project.summary), notes]))
        yield Team(index, catalogue, Rules(settings), notes, models[main], models[child])


@dataclass(frozen=True)
class Team:
    index: Index
    catalogue: Catalogue
    rules: Rules
    notes: str
    """What the project is, and its own notes for agents."""
    main_model: NamedModel
    child_model: NamedModel

    can_read = staticmethod(can_read)

    async def answer(
        self, run: Run, persona: Persona, prompt: str, shown: Shown, history: str
    ) -> Turn:
        return await self._converse(run, persona, frozenset(persona.tools), prompt, shown, history)

    def explorer(self, title: str, prompt: str, briefing: Briefing, parent: Shown) -> Job:
        """A child that the user sends out, with no main agent above it."""
        persona = self.catalogue.child(DEFAULT_CHILD)
        tools = frozenset(persona.tools) - ACTING  # nobody has approved a worker
        work = partial(self._explore, persona, tools, prompt, briefing, parent)
        return Job(title, work, self.child_model.name)

    async def _delegate(
        self, parent: Deps, prompts: list[str], kind: str, narrowed: list[ToolName] | None
    ) -> str:
        settings = parent.node.run.settings
        check_prompts(prompts, settings)
        persona = self.catalogue.child(kind)
        if (possible := parent.kinds.get(kind)) is None:
            choices = ", ".join(parent.kinds)
            raise OutriderError(f"You cannot send out {kind!r}. Choose from: {choices}.")
        if refused := set(narrowed or ()) - possible:
            raise OutriderError(
                f"A child cannot have {', '.join(sorted(refused))}. "
                f"`tools` can only narrow this list: {', '.join(sorted(possible))}."
            )
        tools = frozenset(narrowed or possible - {"edit"})
        if parent.actions and tools & ACTING:
            await parent.actions.start_workers(prompts, tools)
        work, model = partial(self._explore, persona, tools), self.child_model.name
        known = partial(prime, self.index, room=self.child_model.room)
        jobs = [
            Job(
                p,
                partial(work, p, partial(known, p), parent.shown),
                model,
                kind,
                acts=bool(tools & ACTING),
            )
            for p in prompts
        ]
        headings = sum(
            len(prompt[:200].encode(errors="replace")) + _HEADING_BYTES for prompt in prompts
        )
        account = parent.account
        most = min(settings.max_report_bytes, max(parent.room - headings, _LEAST_REPORT_BYTES))
        parent.node.doing("waiting for children")
        with account.fanning_out(headings + min(most, account.spare() // 4)):
            children = await parent.node.fan_out(jobs)
        while not account.take(len((reports := fold(children, most)).encode())) and most:
            most = most * 3 // 4
        return reports

    async def _explore(
        self,
        persona: Persona,
        tools: frozenset[ToolName],
        prompt: str,
        briefing: Briefing,
        parent: Shown,
        child: Child,
    ) -> Outcome:
        child.doing("asking the index")
        prompt = primed(prompt, await briefing(shown := Shown()))
        turn = await self._converse(child, persona, tools, prompt, shown, "")
        pass_on(turn.outcome, shown, parent)
        return turn.outcome

    async def _converse(
        self,
        node: Node[Any],
        persona: Persona,
        tools: frozenset[ToolName],
        prompt: str,
        shown: Shown,
        history: str,
    ) -> Turn:
        settings = node.run.settings
        model, requests = (
            (self.child_model, settings.max_child_requests)
            if node.depth
            else (self.main_model, MAIN_REQUESTS)
        )
        tools -= self.rules.denied_tools | (MAIN_ONLY if node.depth else set())
        if not (kinds := self._kinds(node, tools)):
            tools -= {"agent"}
        if DEFAULT_CHILD not in kinds:
            tools -= {"sweep"}
        actions = Actions(self.index.workspace, self.rules, node) if tools & ACTING else None
        delegate = self._delegate if kinds else None
        told = instructions(persona, kinds, settings.max_prompts, self.notes)
        givable = {name: (tools & set(kind.tools)) - MAIN_ONLY for name, kind in kinds.items()}
        account = node.run.budget.open(model.price)
        deps = Deps(self.index, shown, node, tools, delegate, account, actions, givable)
        deps.sweep = partial(delegate_sweep, self)
        review = None
        try:
            if tools >= reviewing.TOOLS:
                review = await reviewing.Review.of(self, node.run.state.request, bool(history))
                deps.review, deps.sweep = review.diff, review.sweep
            turn = await converse(model, told, prompt, deps, history, requests)
            if review and turn.is_answered and not history:
                # It may have given its verdict without asking for the diff.
                deps.account = node.run.budget.open(model.price)
                if found := await review.sweep_what_was_asked(deps):
                    turn = await converse(model, told, found, deps, turn.messages, requests)
            return replace(turn, outcome=review.ending(turn.outcome)) if review else turn
        finally:
            deps.account.close()
            if actions:
                await actions.close()

    def _kinds(self, node: Node[Any], tools: frozenset[ToolName]) -> dict[str, Persona]:
        """The children that an agent may send out: those to which it can give what they are for."""
        levels = node.run.settings.max_depth - node.depth
        if "agent" not in tools or levels < 1:
            return {}
        lacking = ({"shell"} - tools) | ({"agent"} if levels < 2 else set())
        kinds = self.catalogue.choices(subagent=True)
        return {name: kind for name, kind in kinds.items() if not lacking & set(kind.tools)}
