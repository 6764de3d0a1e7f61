"""Everything that a front end can ask for."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from pathlib import Path

from outrider.base.editor_model import Relay
from outrider.base.errors import OutriderError
from outrider.base.printable import printable
from outrider.base.runs import Listener, RunState
from outrider.base.settings import Settings
from outrider.evidence.findings.naming import symbol_at
from outrider.fanout.limits import check_prompt, check_prompts
from outrider.fanout.run import Outcome, Run
from outrider.fanout.runs import Runs
from outrider.index.index import Index
from outrider.index.model import Callers, Hit
from outrider.service.conversations import Conversation, Conversations, new_id
from outrider.service.requests import Cursor, Question
from outrider.workspace.files import Workspace
from outrider.workspace.watching import watch

SEARCH_HITS = 20


class Service:
    """A bad request raises `OutriderError`. Once a run has started, a failure is its status."""

    def __init__(
        self, folders: Sequence[Path], settings: Callable[[], Settings], relay: Relay | None = None
    ) -> None:
        self.settings = settings
        """Asked for each run, so that a mended config file needs no restart."""
        self.workspace = self._open(folders)
        self.index = Index(self.workspace)
        self.runs = Runs()
        self._relay = relay
        self._conversations = Conversations()
        self._upkeep: list[asyncio.Task[None]] = []

    def keep_fresh(self, folders: Sequence[Path]) -> None:
        """For a front end that stays: fill the index in the background, and follow the disk.

        Paths depend on the set of folders, so runs on another set are stopped.
        """
        self._release("The workspace's folders changed. Ask again.")
        self.workspace = self._open(folders)
        self.index = Index(self.workspace)
        jobs = self.index.fill(), watch(self.workspace)
        self._upkeep = [asyncio.create_task(job) for job in jobs]

    def ask(self, question: Question, listener: Listener) -> Run:
        from outrider.agent.catalogue import Catalogue
        from outrider.service.work import Work

        check_prompt(question.text, "The question")
        persona, settings = Catalogue().main(question.agent), self.settings()
        conversation = self._conversations.open(question.conversation)
        if any(run.conversation == conversation.id for run in self.runs.states):
            raise OutriderError("That conversation is still answering. Wait for it, or stop it.")
        work = partial(Work(self.index, conversation, self._relay).ask, question, persona)
        model = settings.model or settings.child_model
        return self._start(question.text, conversation, settings, model, work, listener)

    def explore(self, prompts: list[str], listener: Listener) -> Run:
        from outrider.service.work import Work

        settings = self.settings()
        check_prompts(prompts, settings)
        conversation = self._conversations.open(None)
        work = partial(Work(self.index, conversation, self._relay).explore, prompts)
        model = settings.child_model or settings.model
        return self._start(
            f"Explore: {'; '.join(prompts)}", conversation, settings, model, work, listener
        )

    def explore_symbol(self, target: str | Cursor, listener: Listener) -> Run:
        from outrider.service.work import Work

        name = target if isinstance(target, str) else "this symbol"
        check_prompt(name, "The symbol")
        settings, conversation = self.settings(), self._conversations.open(None)
        work = partial(Work(self.index, conversation, self._relay).explore_symbol, target)
        model = settings.child_model or settings.model
        return self._start(f"Explore {name}", conversation, settings, model, work, listener)

    async def search(self, query: str, limit: int | None) -> list[Hit]:
        check_prompt(query, "The query")
        return await self.index.search(query, limit or SEARCH_HITS)

    async def callers(self, cursor: Cursor) -> Callers:
        path = self.workspace.find(str(cursor.file))
        return await self.index.callers(
            await symbol_at(self.index, path, cursor.line, cursor.column)
        )

    async def close(self) -> None:
        self._release("Outrider was shut down.")
        await self.runs.ended()

    def _open(self, folders: Sequence[Path]) -> Workspace:
        try:
            dependencies = bool(folders) and self.settings().dependencies
        except OutriderError:  # the next run reports a bad setting
            dependencies = False
        return Workspace(folders, dependencies=dependencies)

    def _release(self, cause: str) -> None:
        for task in self._upkeep:
            task.cancel()
        self.runs.stop_all(cause)
        self.index.close()

    def _start(
        self,
        title: str,
        conversation: Conversation,
        settings: Settings,
        model: str | None,
        work: Callable[[Run], Awaitable[Outcome]],
        listener: Listener,
    ) -> Run:
        if not self.workspace.folders:
            raise OutriderError("No folder is open. Open the project's folder in the editor.")
        heard = len(conversation.history)

        async def on_fresh_files(run: Run) -> Outcome:
            # An ignore rule saved a moment ago must hold before a model reads anything.
            await asyncio.to_thread(self.workspace.refresh)
            return await work(run)

        async def keep(run: Run) -> None:
            if len(conversation.history) > heard:
                conversation.unheard.clear()
            else:
                conversation.unheard.append(run.state)
            if run.state.answer or any(child.report for child in run.state.children):
                await self._save(run.state)

        state = RunState(
            run=new_id(), conversation=conversation.id, title=printable(title), model=model
        )
        run = Run(state, settings, listener)
        self.runs.start(run, on_fresh_files, keep)
        return run

    async def _save(self, run: RunState) -> None:
        from outrider.evidence import report

        try:
            file = await asyncio.to_thread(report.save, run, self.workspace.folders.values())
            run.report_uri = file.as_uri()
        except OSError as error:
            problem = f"Cannot save the report: {error}. Make that folder writable."
            run.cause = f"{run.cause or ''} {problem}".strip()
