"""A whole fan-out, interrupted at every step."""

import asyncio
import contextlib
import itertools

import pytest

from outrider.answers.intent import Search
from outrider.base.errors import OutriderError
from outrider.base.requests import Request
from outrider.base.runs import RunEvent
from outrider.fanout import run as fanout
from tests.model_server import Call
from tests.scripted import is_main, scripted

pytestmark = pytest.mark.slow

REPORT = "See `shop/cart.py:8`."


def script(request):
    if is_main(request):
        return REPORT if request.results else [Call("agent", prompts=["a", "b"])]
    return REPORT if request.results else [Call("read", path="shop/cart.py")]


async def check(session, interrupt):
    """Runs once, calling `interrupt(run, step)` after each event. Whatever ended must stay so."""
    before, steps, ends, finished = asyncio.all_tasks(), itertools.count(), [], set()

    def hear(event):
        assert not ends, "an event after the end"
        if isinstance(event, RunEvent) and not event.state.live:
            ends.append(event)
        finished.update(child.id for child in run.state.children if child.status == "completed")
        asyncio.get_running_loop().call_soon(interrupt, run, next(steps))

    run = session.service.run(Request(kind="ask", prompts=["Why?"]), hear)
    await run.done.wait()
    assert (len(ends), session.service.runs.states) == (1, [])
    assert not any(state.live for state in (run.state, *run.state.children))
    assert not run.budget.accounts
    assert asyncio.all_tasks() <= before
    stored = session.service.archive.idle(run.state.conversation).run(None)
    for state in (run.state, stored):
        assert all(state.child(number).report == REPORT for number in finished)
    return run.state


@pytest.mark.parametrize("target", ["run", "child"])
async def test_a_stop_at_every_step(shop, target):
    async with scripted(shop, script, max_parallel=1) as session:
        await session.ask("Why?")
        for last in range(len(session.events)):

            def stop(run, step, last=last):
                if step == last:
                    for node in [run] if target == "run" else run.children[:1]:
                        node.cancel()

            run = await check(session, stop)
            if target == "child":
                assert run.answer.startswith("See")
                assert run.child(2).status == "completed"
            else:
                assert run.status in ("cancelled", "completed"), run.cause


@pytest.mark.parametrize("error", [OutriderError("Broken."), RuntimeError("Broken.")])
async def test_a_failure_at_every_request(shop, error):
    def failing(request):
        if len(session.requests) == last:
            raise error
        return script(request)

    async with scripted(shop, failing, max_parallel=1) as session:
        await session.service.query(Search("cart", 1))
        for last in range(1, 7):
            session.requests.clear()
            run = await check(session, lambda *_: None)
            assert run.status == ("failed" if last in (1, 6) else "partial")
            assert "Broken." in run.cause


async def test_a_child_that_ignores_its_stop_is_left_behind_and_can_do_no_more(shop, monkeypatch):
    monkeypatch.setattr(fanout, "GRACE_SECONDS", 0.01)
    stuck, release = asyncio.Event(), asyncio.Event()

    async def stubborn(request):
        while request.prompt.startswith("a") and not release.is_set():
            stuck.set()
            with contextlib.suppress(asyncio.CancelledError):
                await release.wait()
        return script(request)

    # So tight that the second child would wait for whatever the first still held.
    async with scripted(shop, stubborn, max_parallel=1, max_run_tokens=30_000) as session:
        await session.service.query(Search("cart", 1))
        before = asyncio.all_tasks()
        run = session.service.run(Request(prompts=["a", "b"]), session.hear)
        await stuck.wait()
        run.children[0].cancel()
        try:
            await asyncio.wait_for(run.done.wait(), 60)
            seen = len(session.events), len(session.requests)
        finally:
            release.set()
        await asyncio.wait(asyncio.all_tasks() - before)
    assert [child.status for child in run.state.children] == ["cancelled", "completed"]
    assert (len(session.events), len(session.requests)) == seen


async def test_waiting_for_a_slot_or_in_a_tool_is_no_stall(shop, steady_clock):
    async with scripted(shop, script, stall_seconds=0.4) as session:
        session.service.runs.set_paused(True)
        run = session.service.run(Request(kind="ask", prompts=["Why?"]), session.hear)
        await session.until(lambda: run.children)
        asyncio.get_running_loop().call_later(0.5, session.service.runs.set_paused, False)
        assert (await session.ended(run)).status == "completed"
