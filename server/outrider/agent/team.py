"""The agents of one run: a main agent, and the children that it or the user sends out."""

from __future__ import annotations

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any

from outrider.agent.catalogue import DEFAULT_CHILD, Catalogue, Persona, ToolName
from outrider.agent.core import NamedModel, Turn, can_read, converse
from outrider.agent.deps import Deps
from outrider.agent.meter import price_of
from outrider.agent.providers.connect import connect
from outrider.base.editor_model import Relay
from outrider.base.errors import OutriderError
from outrider.base.settings import Settings
from outrider.evidence.citations import pass_on
from outrider.evidence.findings.priming import prime
from outrider.evidence.markdown import primed
from outrider.evidence.shown import Shown
from outrider.fanout.folding import fold
from outrider.fanout.limits import check_prompts
from outrider.fanout.run import Child, Job, Node, Outcome, Run
from outrider.index.index import Index

MAIN_REQUESTS = 30
_HEADING_BYTES = 220
Findings = Callable[[Shown], Awaitable[str]]


@asynccontextmanager
async def assemble(index: Index, settings: Settings, relay: Relay | None) -> AsyncIterator[Team]:
    """Connect to the models. Agents that use the same one share its HTTP client."""
    child = settings.child_model or settings.model
    assert child
    main = settings.model or child
    async with AsyncExitStack() as stack:
        models = {}
        for name in dict.fromkeys([main, child]):
            model = await stack.enter_async_context(connect(name, settings, relay))
            models[name] = NamedModel(name, model, await asyncio.to_thread(price_of, model))
        yield Team(
            index, await asyncio.to_thread(Catalogue, index.workspace), models[main], models[child]
        )


@dataclass(frozen=True)
class Team:
    index: Index
    catalogue: Catalogue
    main_model: NamedModel
    child_model: NamedModel

    can_read = staticmethod(can_read)

    async def answer(
        self, run: Run, persona: Persona, prompt: str, shown: Shown, history: str
    ) -> Turn:
        deps = self._deps(run, shown, frozenset(persona.tools), self.main_model)
        instructions = self._instructions(persona, deps)
        return await converse(self.main_model, instructions, prompt, deps, history, MAIN_REQUESTS)

    def explorer(self, title: str, prompt: str, findings: Findings, parent: Shown) -> Job:
        """A child that the user sends out, with no main agent above it."""
        persona = self.catalogue.child(DEFAULT_CHILD)
        work = partial(self._explore, persona, frozenset(persona.tools), prompt, findings, parent)
        return Job(title, work, self.child_model.name)

    async def _delegate(
        self, parent: Deps, prompts: list[str], kind: str, narrowed: list[ToolName] | None
    ) -> str:
        settings = parent.node.run.settings
        check_prompts(prompts, settings)
        persona = self.catalogue.child(kind)
        tools = parent.tools & set(persona.tools)
        if refused := set(narrowed or ()) - tools:
            raise OutriderError(
                f"A child cannot have {', '.join(sorted(refused))}. "
                f"`tools` can only narrow this list: {', '.join(sorted(tools))}."
            )
        work = partial(self._explore, persona, frozenset(narrowed or tools))
        jobs = [
            Job(
                p,
                partial(work, p, partial(prime, self.index, p), parent.shown),
                self.child_model.name,
            )
            for p in prompts
        ]
        account, most = parent.account, settings.max_report_bytes
        headings = sum(
            len(prompt[:200].encode(errors="replace")) + _HEADING_BYTES for prompt in prompts
        )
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
        findings: Findings,
        parent: Shown,
        child: Child,
    ) -> Outcome:
        child.doing("asking the index")
        prompt = primed(prompt, await findings(shown := Shown()))
        deps = self._deps(child, shown, tools, self.child_model)
        instructions = self._instructions(persona, deps)
        requests = child.run.settings.max_child_requests
        turn = await converse(self.child_model, instructions, prompt, deps, "", requests)
        pass_on(turn.outcome, shown, parent)
        return turn.outcome

    def _deps(
        self, node: Node[Any], shown: Shown, tools: frozenset[ToolName], model: NamedModel
    ) -> Deps:
        account = node.run.budget.open(model.price)
        if "agent" in tools and node.depth < node.run.settings.max_depth:
            return Deps(self.index, shown, node, tools, self._delegate, account)
        return Deps(self.index, shown, node, tools - {"agent"}, None, account)

    def _instructions(self, persona: Persona, deps: Deps) -> str:
        if not deps.delegate:
            return persona.instructions
        kinds = self.catalogue.choices(subagent=True)
        limit = deps.node.run.settings.max_prompts
        listed = "\n".join(f"- {name}: {kind.description}" for name, kind in kinds.items())
        about = f"`agent` takes up to {limit} prompts. Kinds of child:\n{listed}"
        return f"{persona.instructions}\n\n{about}"
