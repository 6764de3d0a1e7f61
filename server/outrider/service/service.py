"""Everything that a front end can ask for."""

from __future__ import annotations

import asyncio
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from outrider.base.editor_model import Relay
from outrider.base.errors import OutriderError
from outrider.base.requests import Request
from outrider.base.runs import Listener
from outrider.base.settings import Settings
from outrider.fanout.limits import check_prompt
from outrider.fanout.runs import Runs
from outrider.index.index import Index
from outrider.workspace.files import Workspace
from outrider.workspace.user import User
from outrider.workspace.watching import Watcher

if TYPE_CHECKING:
    from outrider.answers.answer import Section
    from outrider.answers.intent import Impact, Intent
    from outrider.fanout.run import Run
    from outrider.service.archive import Archive
    from outrider.service.launch import Launch

SEARCH_HITS = 20
_HEAD_START_SECONDS = 0.4
"""For a question that comes at once: upkeep would take half of the interpreter from it."""


class Service:
    """It has two doors: `run` starts a run, and `query` answers at once from the index.

    A bad request raises `OutriderError`. Once a run has started, a failure is its status.
    """

    def __init__(
        self,
        folders: Sequence[Path],
        settings: Callable[[], Settings],
        relay: Relay | None = None,
        user: User | None = None,
    ) -> None:
        self.settings = settings
        """Asked for each run, so that a mended config file needs no restart."""
        self.workspace = self._open(folders)
        self.index = Index(self.workspace)
        self.runs = Runs()
        self._relay, self._user = relay, user
        self._archive: Archive | None = None
        self._upkeep: list[asyncio.Task[None]] = []

    def keep_fresh(self, folders: Sequence[Path]) -> None:
        """For a front end that stays: open these folders, and start their upkeep.

        Paths depend on the set of folders, so runs on another set are stopped.
        """
        self._release("The workspace's folders changed. Ask again.")
        self.workspace = self._open(folders)
        self.index = Index(self.workspace)
        self._archive = None
        self._upkeep = []
        self.start_upkeep()

    def start_upkeep(self) -> None:
        """Begin to fill the index and follow the disk, unless that has begun."""

        async def upkeep(watcher: Watcher) -> None:
            await asyncio.sleep(_HEAD_START_SECONDS)
            while self.index.busy.is_set():  # noqa: ASYNC110 (no event says that it has cleared)
                await asyncio.sleep(_HEAD_START_SECONDS)
            self._upkeep += map(asyncio.create_task, (self.index.fill(), watcher.run()))

        if not self._upkeep:
            self._upkeep = [asyncio.create_task(upkeep(Watcher(self.workspace)))]

    @property
    def archive(self) -> Archive:
        from outrider.service.archive import Archive

        if self._archive is None:
            self._archive = Archive(self.workspace)
        return self._archive

    def run(self, request: Request, listener: Listener, conversation: str | None = None) -> Run:
        return self.launch(conversation, listener).start(request)

    async def query(self, intent: Intent | Impact) -> list[Section]:
        from outrider.answers.dispatch import answer
        from outrider.answers.intent import Search

        if isinstance(intent, Search):
            check_prompt(intent.words, "The query")
        async with self.workspace.as_of_now():
            return await answer(self.index, intent)

    def launch(self, conversation: str | None, listener: Listener) -> Launch:
        """For the next run of a conversation, or the first of a new one."""
        from outrider.service.conversations import Conversation
        from outrider.service.launch import Launch

        earlier = Conversation() if conversation is None else self.archive.idle(conversation)
        store, settings = self.archive.store, self.settings()
        return Launch(
            self.index, self.runs, store, self._relay, self._user, settings, earlier, listener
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
