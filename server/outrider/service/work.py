"""What each kind of run does, with a model and without."""

from __future__ import annotations

import asyncio
import gc
import importlib
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from functools import cache, partial
from typing import TYPE_CHECKING

from outrider.agent.catalogue import Persona
from outrider.base.editor_model import Relay
from outrider.base.errors import OutriderError
from outrider.evidence import browsing
from outrider.evidence.citations import pass_on
from outrider.evidence.findings import opinions
from outrider.evidence.findings.naming import find_symbol, symbol_at
from outrider.evidence.findings.priming import prime
from outrider.evidence.findings.question import question_inquiries
from outrider.evidence.findings.subject import Subject
from outrider.evidence.findings.symbol import sections
from outrider.evidence.markdown import primed
from outrider.evidence.shown import Shown
from outrider.fanout.run import Outcome, Run
from outrider.index.index import Index
from outrider.service.conversations import Conversation
from outrider.service.index_work import gather, index_job, whole_question
from outrider.service.requests import Attachment, Cursor, Question
from outrider.workspace.text import Unreadable

if TYPE_CHECKING:
    from outrider.agent.team import Team


@dataclass(frozen=True)
class Work:
    index: Index
    conversation: Conversation
    relay: Relay | None

    async def ask(self, question: Question, persona: Persona, run: Run) -> Outcome:
        shown = self.conversation.shown
        names = [name for at in question.attachments if (name := await self._symbol_in(at))]
        topic = " ".join([question.text, *names])
        run.doing("asking the index")
        if not run.state.model:
            inquiries = await question_inquiries(self.index, topic)
            return await gather(run, [index_job(self.index, at, shown) for at in inquiries])
        shown, history = shown.copy(), self.conversation.history
        heard = len(history)
        try:
            async with self._team(run) as team:
                attached = [await self._attached(at, shown) for at in question.attachments]
                earlier = self.conversation.catching_up(run.settings.max_report_bytes)
                prompt = earlier + "\n\n".join([question.text, *attached])
                prompt = primed(prompt, await prime(self.index, topic, shown))
                return await team.answer(run, persona, prompt, shown, history)
        finally:
            # Of a turn that did not finish, the next one hears only the children's reports.
            if len(history) > heard:
                self.conversation.shown = shown
            else:
                for child in run.state.children:
                    pass_on(child, shown, self.conversation.shown)

    async def explore(self, prompts: list[str], run: Run) -> Outcome:
        shown = self.conversation.shown
        if not run.state.model:
            inquiries = [whole_question(self.index, prompt) for prompt in prompts]
            return await gather(run, [index_job(self.index, at, shown) for at in inquiries])
        async with self._team(run) as team:
            jobs = [team.explorer(p, p, partial(prime, self.index, p), shown) for p in prompts]
            return await gather(run, jobs)

    async def explore_symbol(self, target: str | Cursor, run: Run) -> Outcome:
        shown = self.conversation.shown
        run.doing("finding the symbol")
        if isinstance(target, str):
            symbol = await find_symbol(self.index, target)
        else:
            path = self.index.workspace.find(str(target.file))
            symbol = await symbol_at(self.index, path, target.line, target.column)
        run.state.title = f"Explore {symbol.qualified}"
        subject = Subject(self.index, symbol)
        jobs = [index_job(self.index, at, shown) for at in sections(subject)]
        if not run.state.model:
            return await gather(run, jobs)
        # The index's sections stand as they are. A model adds only what the index cannot know.
        async with self._team(run) as team:
            run.doing("asking the index")
            if await opinions.likeliest_callers(subject):
                task, findings = opinions.judging(subject), partial(opinions.doubts, subject)
                jobs.insert(2, team.explorer(opinions.JUDGEMENT, task, findings, shown))
            task, findings = opinions.explaining(subject), partial(opinions.briefing, subject)
            jobs.insert(0, team.explorer(opinions.EXPLANATION, task, findings, shown))
            return await gather(run, jobs)

    @asynccontextmanager
    async def _team(self, run: Run) -> AsyncIterator[Team]:
        await load_agents()
        from outrider.agent.team import assemble

        async with assemble(self.index, run.settings, self.relay) as team:
            yield team

    async def _symbol_in(self, attachment: Attachment) -> str | None:
        if not attachment.lines:
            return None
        try:
            path = self.index.workspace.find(str(attachment.file))
            symbol = await self.index.enclosing(path, attachment.lines[0])
        except Unreadable:
            return None
        return symbol.qualified if symbol else None

    async def _attached(self, attachment: Attachment, shown: Shown) -> str:
        workspace = self.index.workspace
        try:
            path = workspace.find(str(attachment.file))
            if not attachment.lines:
                return f"I have {workspace.read(path).path} open."
            return f"I selected {await browsing.read(workspace, shown, path, *attachment.lines)}"
        except Unreadable as error:
            return f"I attached a file, which was left out: {error.reason}. Tell me so."
        except OutriderError as error:
            return f"I selected lines which were left out. {error}"


async def load_agents() -> None:
    """Import pydantic-ai, which takes over a second, without holding up the event loop."""
    await asyncio.to_thread(_load_agents)


@cache
def _load_agents() -> None:
    importlib.import_module("outrider.agent.team")
    gc.freeze()  # later collections would stall the loop to scan all that was just imported
