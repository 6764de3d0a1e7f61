import asyncio
import time

import pytest

from outrider.base.errors import OutriderError
from outrider.base.runs import RunState
from outrider.base.settings import Settings
from outrider.fanout.run import GRACE_SECONDS, Job, Outcome, Run
from outrider.fanout.runs import Runs


class Tree:
    """A run of children, each of which waits to be told how to end."""

    def __init__(self, size, *, paused=False, **settings):
        self.endings = [asyncio.Future() for _ in range(size)]
        self.changed = asyncio.Event()
        state = RunState(run="r", conversation="c", title="t")
        self.run = Run(
            state, Settings(**settings), lambda _: self.changed.set(), lambda _: asyncio.sleep(0)
        )
        self.runs = Runs()
        self.runs.set_paused(paused)
        self.runs.start(self.run, self.work, lambda _: asyncio.sleep(0))

    async def work(self, run):
        await run.fan_out([Job("p", lambda _, end=end: end) for end in self.endings])
        return Outcome("answer")

    async def reaches(self, statuses):
        async with asyncio.timeout(60):
            while [child.status for child in self.run.state.children] != statuses.split():
                self.changed.clear()
                await self.changed.wait()

    async def ends(self):
        await self.run.done.wait()
        assert not self.runs.states
        return self.run.state.status, self.run.state.cause


async def test_the_cap_holds_and_a_failure_frees_a_slot_and_touches_no_sibling():
    tree = Tree(3, max_parallel=2)
    await tree.reaches("running running queued")
    tree.endings[0].set_exception(OutriderError("Broken."))
    await tree.reaches("failed running running")
    for ending in tree.endings[1:]:
        ending.set_result(Outcome("report"))
    assert await tree.ends() == ("partial", "1 of 3 children did not finish. Broken.")


async def test_a_run_whose_children_all_failed_has_failed_and_says_why_once():
    tree = Tree(2)
    for ending in tree.endings:
        ending.set_exception(OutriderError("No key."))
    assert await tree.ends() == ("failed", "No key.")


async def test_stopping_a_run_keeps_finished_reports():
    tree = Tree(3, max_parallel=1)
    tree.endings[0].set_result(Outcome("report"))
    await tree.reaches("completed running queued")
    tree.runs.cancel()
    assert await tree.ends() == ("cancelled", "Stopped by the user.")
    await tree.reaches("completed cancelled cancelled")
    assert tree.run.state.children[0].report == "report"


async def test_a_pause_of_the_process_does_not_lose_what_a_stopped_child_hands_back(monkeypatch):
    monkeypatch.setattr("outrider.fanout.run.GRACE_SECONDS", GRACE_SECONDS)

    async def work(_):
        try:
            await asyncio.Event().wait()
        except asyncio.CancelledError:
            time.sleep(GRACE_SECONDS + 0.1)  # noqa: ASYNC251 (as a long garbage collection would)
            for _ in range(10):
                await asyncio.sleep(0)
        return Outcome("so far", status="cancelled")

    class Paused(Tree):
        async def work(self, run):
            await run.fan_out([Job("p", work)])
            return Outcome()

    tree = Paused(0)
    await tree.reaches("running")
    for _ in range(10):
        await asyncio.sleep(0)
    tree.runs.cancel("r", 1)
    await tree.ends()
    assert tree.run.state.children[0].report == "so far"


async def test_pausing_holds_queued_children_which_can_still_be_stopped():
    tree = Tree(2, paused=True)
    await tree.reaches("queued queued")
    tree.runs.cancel("r", 1)
    await tree.reaches("cancelled queued")
    with pytest.raises(OutriderError, match="no child 3"):
        tree.runs.cancel("r", 3)
    tree.runs.set_paused(False)
    await tree.reaches("cancelled running")
    tree.runs.stop_all("Closed.")
    assert await tree.ends() == ("cancelled", "Closed.")


async def test_a_child_that_waits_for_its_own_children_holds_no_slot():
    class Nested(Tree):
        async def work(self, run):
            await run.fan_out([Job("outer", super().work)])
            return Outcome()

    tree = Nested(2, max_parallel=1)
    await tree.reaches("running running queued")
    for ending in tree.endings:
        ending.set_result(Outcome())
    assert await tree.ends() == ("completed", None)


@pytest.mark.parametrize("steps", range(14))
async def test_a_stop_at_any_step_ends_everything(steps):
    before = asyncio.all_tasks()
    tree = Tree(3, max_parallel=2)
    tree.endings[0].set_result(Outcome("report"))
    for _ in range(steps):
        await asyncio.sleep(0)
    tree.runs.cancel()
    assert (await tree.ends())[0] == "cancelled"
    assert not any(child.live for child in tree.run.state.children)
    assert asyncio.all_tasks() == before
