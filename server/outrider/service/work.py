"""What each kind of run does, with a model and without."""

from __future__ import annotations

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from outrider.answers import dispatch, opinions
from outrider.answers.dispatch import explored, report
from outrider.answers.intent import Follow, Impact, Intent
from outrider.answers.question import interpret
from outrider.base.editor_model import Relay
from outrider.base.requests import Request
from outrider.base.runs import ChildState
from outrider.citations.shown import Shown
from outrider.fanout.folding import fold
from outrider.fanout.run import Outcome, Run
from outrider.index.index import Index
from outrider.reports import browsing
from outrider.reports.briefing import briefing, prime
from outrider.service.agent_import import load_agents
from outrider.service.conversations import Conversation
from outrider.service.index_work import ASKING, gather, question_job, section_job

if TYPE_CHECKING:
    from outrider.agent.team import Team

_CITED_PLACES, _CITED_LINES = 12, 40
_BRIEFING_CHARACTERS = 16_000


@dataclass(frozen=True)
class Work:
    index: Index
    conversation: Conversation
    relay: Relay | None

    async def do(self, request: Request, run: Run) -> Outcome:
        if request.kind == "ask":
            return await self.ask(request, run)
        if request.kind == "tour":
            from outrider.service.touring import tour

            return await tour(self.index, run, self.conversation.shown, partial(self._team, run))
        if request.kind == "symbol":
            return await self.explore_symbol(request, run)
        if request.kind == "sweep":
            return await self.sweep(request, run)
        if request.kind == "impact":
            changes = Impact("".join(request.prompts), in_full=request.in_full)
            return await self._from_index(changes, run)
        if request.kind == "followUp" and request.after and run.state.model:
            earlier = self.conversation.run(request.after[0]).child(request.after[1])
            return await self.follow_up(earlier, request.prompts[0], run)
        return await self.explore(request.prompts, run)

    async def ask(self, request: Request, run: Run) -> Outcome:
        question, index = " ".join(request.prompts), self.index
        run.doing(ASKING)
        if run.state.model:
            async with self._team(run) as team:
                from outrider.service.answering import answer

                return await answer(team, self.conversation, question, run)
        asked = await index.query(lambda at: interpret(at, question, request.attachments))
        return await self._from_index(asked, run)

    async def _from_index(self, asked: Intent | Impact, run: Run) -> Outcome:
        run.doing(ASKING)
        job = partial(section_job, self.index, parent=self.conversation.shown)
        pending = await dispatch.sections(self.index, asked)
        return await gather(run, [job(at, in_full=asked.in_full) for at in pending])

    async def sweep(self, request: Request, run: Run) -> Outcome:
        from outrider.fanout.sweep.engine import sweep

        run.doing(ASKING)
        start = partial(sweep, run, self.index, request.prompts[0], request.over)
        if not run.state.model:
            return (await start(None))[1]
        async with self._team(run) as team:
            from outrider.agent.sweeping import examiner

            return (await start(examiner(team)))[1]

    async def follow_up(self, earlier: ChildState, question: str, run: Run) -> Outcome:
        """A fresh child starts from another's report, and the cited lines as they are now."""

        async def cited(room: int, shown: Shown) -> str:
            places = [c for c in earlier.citations if c.verified and not c.stale][:_CITED_PLACES]
            spans = [(c.path, c.line, min(c.end_line, c.line + _CITED_LINES)) for c in places]
            read = partial(browsing.read, self.index.workspace, shown)
            return "\n\n".join([await read(*span, room=room // len(spans)) for span in spans])

        async with self._team(run) as team:
            room, shown = team.child_model.room, self.conversation.shown
            report = fold([earlier], min(run.settings.max_report_bytes, room))
            prompt = f"{question}\n\nThis follows up on another child's work.\n\n{report}"
            return await gather(run, [team.explorer(question, prompt, partial(cited, room), shown)])

    async def explore(self, prompts: list[str], run: Run) -> Outcome:
        shown = self.conversation.shown
        if not run.state.model:
            return await gather(run, [question_job(self.index, at, shown) for at in prompts])
        async with self._team(run) as team:
            known = partial(prime, self.index, room=team.child_model.room)
            jobs = [team.explorer(p, p, partial(known, p), shown) for p in prompts]
            return await gather(run, jobs)

    async def explore_symbol(self, request: Request, run: Run) -> Outcome:
        index, shown, in_full = self.index, self.conversation.shown, request.in_full
        run.doing(ASKING)
        named = request.cursor or request.prompts[0]
        subject, sections = await index.query(lambda at: explored(at, named))
        jobs = [section_job(index, at, shown, in_full=in_full) for at in sections]
        if isinstance(subject, Follow):
            run.state.title = f"Explore {(name := subject.wires[0].name)}"
            run.state.request = Request(kind="symbol", prompts=[name], in_full=in_full)
            return await gather(run, jobs)
        symbol = subject.symbol
        run.state.title = f"Explore {symbol.qualified}"
        name = symbol.path if symbol.kind == "module" else f"{symbol.path}:{symbol.qualified}"
        # A cursor would go stale.
        run.state.request = Request(kind="symbol", prompts=[name], in_full=in_full)
        if not run.state.model:
            return await gather(run, jobs)
        # The index's sections stand as they are. A model adds only what the index cannot know.
        async with self._team(run) as team:
            run.doing(ASKING)
            room = min(_BRIEFING_CHARACTERS, team.child_model.room)
            if doubts := await index.query(partial(opinions.doubts, subject)):
                facts = partial(briefing, index, doubts, room=room)
                task = opinions.judgement_prompt(symbol)
                jobs.insert(2, team.explorer(opinions.JUDGEMENT, task, facts, shown))
            known = report(subject, ("definition", "uses", "source"))
            facts = partial(briefing, index, known, room=room)
            task = opinions.explanation_prompt(symbol)
            jobs.insert(0, team.explorer(opinions.EXPLANATION, task, facts, shown))
            return await gather(run, jobs)

    @asynccontextmanager
    async def _team(self, run: Run) -> AsyncIterator[Team]:
        await load_agents()
        from outrider.agent.team import assemble

        async with assemble(self.index, run.settings, self.relay) as team:
            yield team
