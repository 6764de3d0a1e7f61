"""Models that think: their room, their silences, and their responses that are cut off."""

import asyncio
import json
import re

import pytest

from tests.model_server import Billed, Call, Fault, ollama_pages
from tests.scripted import scripted, served

READ = [Call("read", path="shop/cart.py")]
REPORT = "See shop/cart.py:8 for it."
LIMIT = re.compile(r'"(?:max_(?:output_)?tokens|maxOutputTokens|num_predict)": ?(\d+)')


def limit(request):
    return int(LIMIT.search(request.raw)[1])


@pytest.mark.parametrize(
    "model", ["anthropic:claude-test", "google:gemini-test", "openai:gpt-test", "openai-chat:m"]
)
async def test_thinking_has_room_and_gets_more_after_a_cut(shop, model):
    def script(request):
        if "return sum" not in request.raw:
            return READ
        return REPORT if limit(request) > 40_000 else Billed("", output=limit(request), is_cut=True)

    async with served(shop, script, model) as session:
        run = await session.ask("Why?")
    assert (run.status, run.answer) == ("completed", "See `shop/cart.py:8` for it."), run.cause
    assert [limit(request) for request in session.requests] == [32_000, 32_000, 64_000]


async def test_text_that_is_always_cut_is_partial_and_a_chosen_limit_holds(shop):
    cut = Billed("The total is", is_cut=True)
    async with served(
        shop, lambda _: cut, "ollama:m", ollama_pages(), max_output_tokens=500
    ) as session:
        run = await session.ask("Why?")
    assert (run.status, run.answer, run.remedy.name) == (
        "partial",
        "The total is",
        "max_output_tokens",
    )
    assert [limit(request) for request in session.requests] == [500] * 3


async def test_a_model_that_allows_less_output_is_asked_for_less(shop):
    def script(request):
        return "Yes." if limit(request) <= 8_192 else Fault(400, "max_tokens must be at most 8192")

    async with served(shop, script, "openai-chat:m") as session:
        run = await session.ask("Why?")
    assert (run.status, run.usage.requests) == ("completed", 1)


async def test_a_wrap_up_has_room_to_think(shop):
    def script(request):
        is_last = json.loads(request.raw).get("tool_choice") == "none"
        return Billed(REPORT if is_last else READ, input=20_000)

    async with served(shop, script, "openai-chat:m", max_run_tokens=150_000) as session:
        run = await session.ask("Why?")
    assert (run.status, run.remedy.name) == ("partial", "max_run_tokens")
    assert "max_run_tokens" not in run.remedy.problem
    assert limit(session.requests[-1]) >= 8_000


async def test_resuming_keeps_what_the_main_agent_had_read(shop):
    replies = [READ, *[Billed("", is_cut=True)] * 3, REPORT]
    async with served(shop, lambda _: replies.pop(0), "openai-chat:m") as session:
        failed = await session.ask("Why?")
        launch = session.service.launch(failed.conversation, session.hear)
        resumed = await session.ended(launch.retry(failed.run, None))
    assert (failed.status, failed.remedy.name) == ("failed", "max_output_tokens")
    assert "return sum" in session.requests[-1].raw
    assert (resumed.status, resumed.citations[0].verified) == ("completed", True)


async def test_silent_thinking_is_no_stall(shop, steady_clock):
    async def script(_):
        await asyncio.sleep(0.3)
        return "Yes."

    async with scripted(shop, script, stall_seconds=0.2) as session:
        assert (await session.ask("Why?")).status == "completed"


async def test_silence_after_a_whole_sentence_is_no_stall(shop, steady_clock):
    async def script(_):
        yield "I will think."
        await asyncio.sleep(0.3)
        yield " Yes."

    async with scripted(shop, script, stall_seconds=0.2) as session:
        assert (await session.ask("Why?")).status == "completed"


async def test_waiting_in_a_queue_that_moves_is_no_stall(shop, monkeypatch, steady_clock):
    monkeypatch.setattr("outrider.agent.providers.stalls.PATIENCE", 1)
    slot = asyncio.Lock()

    async def script(request):
        async with slot:
            for _ in range(10 if request.prompt == "first" else 1):
                await asyncio.sleep(0.03)
                yield "word "

    async with scripted(shop, script, stall_seconds=0.2) as session:
        run = await session.explore("first", "second")
    assert [child.status for child in run.children] == ["completed"] * 2


async def test_a_model_that_never_speaks_stalls_with_a_remedy(shop):
    async def script(_):
        await asyncio.Event().wait()

    async with scripted(shop, script, stall_seconds=0.01) as session:
        run = await session.explore("a")
    assert (run.children[0].status, run.remedy.name) == ("stalled", "stall_seconds")
    assert run.remedy.problem == "ollama:scripted was silent for 0.06 s."
