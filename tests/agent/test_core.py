"""Each way that a provider fails, through the real clients."""

import asyncio
import gc
import json
import warnings

import pytest

from outrider.agent.providers import connect, stalls
from outrider.base.requests import Request
from outrider.service import agent_import
from tests.model_server import Billed, Call, Cut, Fault, Garbled, Hang, Reset
from tests.scripted import scripted, served

MODELS = ["anthropic:claude-test", "google:gemini-test", "openai:gpt-test", "openai-chat:local"]
every_model = pytest.mark.parametrize("model", MODELS)
REPORT = "See shop/cart.py:8 for the total of all the prices in a cart."
READ = [Call("read", path="shop/cart.py")]
OVERFLOWS = {
    "anthropic": Fault(400, "prompt is too long: 210000 tokens > 200000 maximum", code="invalid_request_error"),
    "google": Fault(400, "The input token count (1200000) exceeds the maximum number of tokens allowed (1048576).", code="INVALID_ARGUMENT"),
    "openai": Fault(400, "Your input exceeds the context window of this model.", code="context_length_exceeded"),
    "openai-chat": Fault(400, "the request exceeds the available context size"),
}  # fmt: skip


@pytest.fixture(autouse=True)
def no_back_off(monkeypatch):
    monkeypatch.setattr(connect, "FIRST_WAIT_SECONDS", 0)


def meeting(**replies):
    """Each child reads, then meets the replies under its prompt in turn, and then reports."""

    def script(request):
        prompt = request.prompt
        if prompt.startswith("<system>"):  # how Gemini is told to try again
            prompt = json.loads(request.raw)["contents"][0]["parts"][0]["text"]
        elif not request.round:
            return READ
        left = replies[prompt.split()[0]]
        return left.pop(0) if left else REPORT

    return script


@every_model
async def test_a_fault_is_retried_or_ends_that_child_with_its_cause(shop, model):
    replies = {
        "hiccup": [Fault(500), Fault(502), Fault(503)],
        "crowded": [*[Fault(429)] * 4, Fault(500)],
        "reset": [Reset()],
        "garbled": [[Garbled("read")], [Call("read", nonsense=1)], [Call("nonesuch")]],
        "down": [Fault(500)] * 4,
        "dropping": [Reset()] * 4,
        "snipped": [Cut(REPORT), Cut(REPORT, cleanly=False), Cut(READ * 2)],
        "cut": [Cut(REPORT)] * 4,
        "torn": [Cut(REPORT, cleanly=False)] * 4,
        "babbling": [[Garbled("read")] for _ in range(9)],
        "overflow": [OVERFLOWS[model.partition(":")[0]]],
    }
    async with served(shop, meeting(**replies), model) as session:
        run = await session.explore(*replies)
    children = {child.prompt: child for child in run.children}
    for prompt in ("hiccup", "crowded", "reset", "garbled", "snipped"):
        assert children[prompt].status == "completed", (prompt, children[prompt].cause)
    for prompt, words in {
        "down": "HTTP 500",
        "dropping": "ended before",
        "cut": "ended before",
        "torn": "ended before",
        "babbling": "no usable answer",
        "overflow": "too long",
    }.items():
        child = children[prompt]
        assert (child.status, words in str(child.cause)) == ("failed", True), (prompt, child.cause)
        assert child.report.endswith("it had read `shop/cart.py:1-10`.")
    assert children["cut"].report.startswith("*Unfinished:*")
    assert run.status == "partial"


@every_model
async def test_a_main_agent_whose_history_overflows_starts_again_from_a_digest(shop, model):
    replies, overflow = [READ, REPORT], OVERFLOWS[model.partition(":")[0]]

    def script(request):
        return (
            replies.pop(0) if replies else "The same." if "earlier_run" in request.raw else overflow
        )

    async with served(shop, script, model) as session:
        first = await session.ask("Why?")
        second = await session.ask("And then?", conversation=first.conversation)
    assert (second.status, second.answer) == ("completed", "The same.")
    assert "for the total of all" in session.requests[-1].prompt


@every_model
async def test_stop_closes_the_connection_and_hands_back_what_there_was(shop, model):
    hang = Hang(REPORT)
    async with served(shop, meeting(a=[hang], b=[Hang()]), model) as session:
        run = session.service.run(Request(prompts=["a", "b"]), session.hear)
        await session.until(lambda: run.children and run.state.children[0].step == "writing")
        gc.disable()  # which would close a forgotten connection too
        try:
            run.children[0].cancel()
            assert await asyncio.to_thread(hang.closed.wait, 60)
        finally:
            gc.enable()
        await run.children[0].life
        assert [child.status for child in run.state.children] == ["cancelled", "running"]
    assert run.state.children[0].report.startswith("*Unfinished:*\n\nSee")


@pytest.mark.slow
async def test_only_silence_is_a_stall(shop, monkeypatch):
    monkeypatch.setattr(stalls, "PATIENCE", 1)

    async def check(model):
        replies = {
            "silent": [Hang()],
            "idle": [Hang(kept_alive=True)],
            "midway": [Hang(REPORT)],
            "idling": [Hang(REPORT, kept_alive=True)],
            "slow": [Billed(REPORT, pause=0.4)],
        }
        hangs = [reply[0] for reply in replies.values()][:4]
        script = meeting(**replies)
        async with served(shop, script, model, stall_seconds=1.5, max_parallel=5) as session:
            run = await asyncio.wait_for(session.explore(*replies), 60)
            for hang in hangs:
                assert await asyncio.to_thread(hang.closed.wait, 60)
        assert [c.status for c in run.children] == [*["stalled"] * 4, "completed"], model

    for model in MODELS:  # an SDK's first request imports much, on the loop
        async with served(shop, lambda _: "Yes.", model) as session:
            await session.ask("Why?")
    await asyncio.gather(*map(check, MODELS))


async def test_empty_pieces_of_text_are_silence(shop):
    async def script(_):
        yield "See the"
        while True:
            await asyncio.sleep(0.01)
            yield ""

    async with scripted(shop, script, stall_seconds=0.1) as session:
        run = await asyncio.wait_for(session.explore("a"), 60)
    assert run.children[0].status == "stalled"


async def test_no_warning_of_a_library_reaches_the_user(shop):
    with warnings.catch_warnings(record=True) as shown:
        warnings.resetwarnings()  # as outside pytest
        agent_import._load_agents.cache_clear()
        async with served(shop, lambda _: "Yes.", "anthropic:claude-sonnet-4-5") as session:
            run = await session.ask("Why?")
    assert (run.status, shown) == ("completed", [])
