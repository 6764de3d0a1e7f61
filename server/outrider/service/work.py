"""What each kind of run does, with a model and without."""

from __future__ import annotations

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from outrider.answers import opinions
from outrider.answers.naming import find_symbol, symbol_at
from outrider.answers.priming import prime
from outrider.answers.question import question_inquiries
from outrider.answers.subject import Subject
from outrider.answers.symbol import sections
from outrider.base.editor_model import Relay
from outrider.base.requests import Attachment, Cursor, Request
from outrider.base.runs import ChildState
from outrider.citations.shown import Shown
from outrider.fanout.folding import fold
from outrider.fanout.run import Outcome, Run
from outrider.index.index import Index
from outrider.reports import browsing
from outrider.service.answering import answer
from outrider.service.conversations import Conversation
from outrider.service.index_work import gather, index_job, whole_question
from outrider.service.loading import load_agents
from outrider.workspace.text import Unreadable

if TYPE_CHECKING:
    from outrider.agent.team import Team

_CITED_PLACES, _CITED_LINES = 12, 40


@dataclass(frozen=True)
class Work:
    index: Index
    conversation: Conversation
    relay: Relay | None

    async def do(self, request: Request, run: Run) -> Outcome:
        if request.kind == "ask":
            return await self.ask(request, run)
        if request.kind == "symbol":
            return await self.explore_symbol(request.cursor or request.prompts[0], run)
        if request.kind == "followUp" and request.after and run.state.model:
            earlier = self.conversation.run(request.after[0]).child(request.after[1])
            return await self.follow_up(earlier, request.prompts[0], run)
        return await self.explore(request.prompts, run)

    async def ask(self, request: Request, run: Run) -> Outcome:
        names = [name for at in request.attachments if (name := await self._symbol_in(at))]
        topic = " ".join([*request.prompts, *names])
        run.doing("asking the index")
        if not run.state.model:
            shown, inquiries = self.conversation.shown, await question_inquiries(self.index, topic)
            return await gather(run, [index_job(self.index, at, shown) for at in inquiries])
        async with self._team(run) as team:
            return await answer(team, self.conversation, topic, run)

    async def follow_up(self, earlier: ChildState, question: str, run: Run) -> Outcome:
        """A fresh child starts from another's report, and the cited lines as they are now."""

        async def cited(shown: Shown) -> str:
            places = [c for c in earlier.citations if c.verified and not c.stale][:_CITED_PLACES]
            spans = [(c.path, c.line, min(c.end_line, c.line + _CITED_LINES)) for c in places]
            return "\n\n".join(
                [await browsing.read(self.index.workspace, shown, *span) for span in spans]
            )

        report = fold([earlier], run.settings.max_report_bytes)
        prompt = f"{question}\n\nThis follows up on another child's work.\n\n{report}"
        async with self._team(run) as team:
            return await gather(
                run, [team.explorer(question, prompt, cited, self.conversation.shown)]
            )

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
        name = symbol.path if symbol.kind == "module" else f"{symbol.path}:{symbol.qualified}"
        run.state.request = Request(kind="symbol", prompts=[name])  # a cursor would go stale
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
