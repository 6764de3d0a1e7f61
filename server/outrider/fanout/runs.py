"""The live runs, and control over them."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING

from outrider.base.errors import OutriderError
from outrider.base.runs import RunState

if TYPE_CHECKING:
    from outrider.fanout.run import Outcome, Run


class Runs:
    def __init__(self) -> None:
        self.paused = False
        self._live: dict[Run, asyncio.Task[None]] = {}

    @property
    def states(self) -> list[RunState]:
        return [run.state for run in self._live]

    def start(
        self,
        run: Run,
        work: Callable[[Run], Awaitable[Outcome]],
        keep: Callable[[Run], Awaitable[None]],
    ) -> None:
        """`keep` stores what the run came to, however it ended, before anyone hears of the end."""

        async def live() -> None:
            try:
                await run.live(work)
                await keep(run)
            finally:
                del self._live[run]
                run.changed()
                run.done.set()

        run.paused = self.paused
        self._live[run] = asyncio.create_task(live())

    def cancel(self, run_id: str | None = None, child_id: int | None = None) -> None:
        """With neither, every run. What has already ended is no error: a click can come late."""
        runs = [run for run in self._live if run_id in (None, run.state.run)]
        if child_id is not None and len(runs) > 1:
            raise OutriderError("Several runs are live. Give `run` as well as `child`.")
        for run in runs:
            if child_id is None:
                run.cancel()
            elif 1 <= child_id <= len(run.children):
                run.children[child_id - 1].cancel()
            else:
                raise OutriderError(f"The run has no child {child_id}. See outrider.status.")

    def answer(self, run_id: str, prompt_id: int, answer: str | None) -> None:
        for run in self._live:
            if run.state.run == run_id:
                run.prompter.answer(prompt_id, answer)

    def set_paused(self, paused: bool) -> None:
        """While paused, queued children are held and running ones go on."""
        self.paused = paused
        for run in self._live:
            run.paused = paused
            run.admit()

    def stop_all(self, cause: str) -> None:
        for run in self._live:
            run.cancel(cause)

    async def ended(self) -> None:
        if self._live:
            await asyncio.wait(self._live.values())
