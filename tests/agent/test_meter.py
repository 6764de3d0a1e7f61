"""The budget and the throttle, through real clients."""

import asyncio
import json
import random
import threading
import time

import pytest

from outrider.agent.catalogue import personas_folder
from outrider.agent.providers import connect
from outrider.base.requests import Request
from tests.model_server import Billed, Call, Cut, Fault
from tests.scripted import is_main, served
from tests.trees import write_tree

PRICED, DOLLARS_IN, DOLLARS_OUT = "openai-chat:gpt-4o", 2.5e-6, 10e-6
REPORT = "See shop/cart.py:8."
READ = [Call("read", path="shop/cart.py")]


class Spender:
    """Children that would read for ever. Bills a token for 3 bytes, and up to the output limit."""

    def __init__(self, seed, calls=1, nested=False):
        self.seed, self.calls, self.nested, self.bills = seed, calls, nested, []

    def __call__(self, request):
        body = json.loads(request.raw)
        chance = random.Random(f"{self.seed} {request.prompt[:9]} {request.round}")
        if body.get("tool_choice") == "none" or (is_main(request) and request.results):
            answer = REPORT
        elif is_main(request):
            prompts = [f"part {n:02}" for n in range(16)]
            kind = "lead" if self.nested else "explore"
            answer = [
                Call("agent", prompts=prompts[n :: self.calls], subagent_type=kind)
                for n in range(self.calls)
            ]
        elif self.nested and "agent" in request.tools and not request.round:
            answer = [Call("agent", prompts=[f"{n} {request.prompt[:7]}" for n in "ab"])]
        else:
            answer = [*READ, Call("read", path="long.txt", start=chance.randint(1, 400))]
        limit = body["max_tokens"]
        output = chance.choice([limit, min(limit, 60), min(limit, 60)])
        self.bills.append(bill := Billed(answer, len(request.raw) // 3, output))
        return bill

    @property
    def tokens(self):
        return sum(bill.input + bill.output for bill in self.bills)

    @property
    def cost(self):
        return sum(bill.input * DOLLARS_IN + bill.output * DOLLARS_OUT for bill in self.bills)


@pytest.fixture
def shop(shop):
    persona = "---\ndescription: Nests.\nsubagent: true\ntools: [read, agent]\n---\nExplore."
    write_tree(personas_folder(), {"lead.md": persona})
    return write_tree(shop, {"long.txt": "some words on a line\n" * 400})


@pytest.mark.parametrize(
    ("spender", "settings"),
    [
        ({"seed": 1}, {"max_run_tokens": 60_000, "max_parallel": 16}),
        ({"seed": 2}, {"max_run_cost": 0.15, "max_parallel": 16}),
        ({"seed": 3, "calls": 2}, {"max_run_tokens": 22_000, "max_parallel": 16}),
        ({"seed": 4, "nested": True}, {"max_run_tokens": 50_000, "max_depth": 2}),
    ],
)
async def test_sixteen_children_keep_within_a_tight_cap_and_there_is_an_answer(
    shop, spender, settings
):
    spender = Spender(**spender)
    async with served(shop, spender, PRICED, **settings) as session, asyncio.timeout(30):
        run = await session.ask("Why?")
    assert spender.tokens == run.usage.tokens <= settings.get("max_run_tokens", 2_000_000)
    assert spender.cost == pytest.approx(run.usage.cost)
    assert spender.cost <= settings.get("max_run_cost", 5)
    assert run.answer.startswith("See `shop/cart.py:8`"), run.cause
    assert run.status == "partial"
    assert any(child.parent for child in run.children) == spender.nested
    cap = "max_run_cost" if "max_run_cost" in settings else "max_run_tokens"
    for child in run.children:
        assert child.status == "completed" or cap in child.cause
        assert child.report.startswith("See") == bool(child.usage.requests), child.cause


async def test_a_cap_too_small_for_one_request_sends_none(shop):
    async with served(shop, Spender(0), PRICED, max_run_tokens=500) as session:
        run = await session.ask("Why?")
    assert (run.status, session.requests) == ("failed", [])
    assert "500 tokens (max_run_tokens)" in run.cause


async def test_answers_that_were_cut_short_count_against_the_cap(shop, monkeypatch):
    monkeypatch.setattr(connect, "FIRST_WAIT_SECONDS", 0)
    written = []

    def script(request):
        written.append(len(request.raw) // 3 + json.loads(request.raw)["max_tokens"])
        return Cut("A long answer that never ends.")

    async with served(shop, script, PRICED, max_run_tokens=30_000, max_parallel=1) as session:
        await session.explore(*"abcdefgh")
    assert 0 < sum(written) <= 30_000


async def test_each_try_after_an_empty_reply_counts_against_the_cap(shop, monkeypatch):
    monkeypatch.setattr(connect, "FIRST_WAIT_SECONDS", 0)
    async with served(shop, lambda _: Cut([]), PRICED, max_run_tokens=20_000) as session:
        await session.explore(*"abcdefgh")
    assert 0 < sum(len(request.raw) // 3 for request in session.requests) <= 20_000


@pytest.mark.parametrize(
    ("model", "field"),
    [
        ("anthropic:claude-test", "max_tokens"),
        ("google:gemini-test", "maxOutputTokens"),
        ("ollama:qwen", "max_tokens"),
        ("openai:gpt-test", "max_output_tokens"),
        ("openai-chat:local", "max_tokens"),
        ("openai-chat:gpt-oss-20b", "max_tokens"),
        ("openai-chat:gpt-5", "max_completion_tokens"),
        ("openai-chat:azure/o3-mini", "max_completion_tokens"),
        ("openrouter:anthropic/claude-test", "max_tokens"),
    ],
)
async def test_the_output_limit_is_sent_in_the_field_that_the_server_honours(shop, model, field):
    async with served(shop, lambda _: "Yes.", model, max_output_tokens=777) as session:
        await session.ask("Why?")
    body = json.loads(session.requests[0].raw)
    assert body.get("generationConfig", body).get(field) == 777


async def test_thirty_two_children_all_finish_on_a_server_that_admits_eight(shop):
    places, refused = threading.Semaphore(8), threading.Event()

    def script(request):
        if not places.acquire(blocking=False):
            refused.set()
            return Fault(429, headers={})
        refused.wait(30)
        time.sleep(0.05)  # the model's own time
        places.release()
        return REPORT if request.results else READ

    async with served(shop, script, PRICED, max_parallel=32, max_prompts=32) as session:
        run = await session.explore(*(f"part {n}" for n in range(32)))
    assert [child.status for child in run.children] == ["completed"] * 32
    assert run.usage.requests == 64 < len(session.requests)


@pytest.mark.parametrize(
    ("model", "status"),
    [("anthropic:claude-test", 529), ("google:gemini-test", 429), ("openai:gpt-test", 429)],
)
async def test_retry_after_holds_every_child_and_shows_as_waiting(shop, model, status):
    fault = Fault(status, headers={"retry-after": "200"})
    async with served(shop, lambda _: fault, model, max_parallel=1) as session:
        run = session.service.run(Request(prompts=["a", "b"]), session.hear)
        for number in (0, 1):
            await session.until(
                lambda n=number: run.children and run.state.children[n].rate_limited
            )
            run.children[number].cancel()
        await run.done.wait()
    assert len(session.requests) == 1
    assert not any(child.rate_limited for child in run.state.children)


async def test_a_server_that_always_refuses_is_given_up_on(shop):
    async with served(shop, lambda _: Fault(429), PRICED) as session:
        run = await session.explore("a")
    assert (run.status, len(session.requests)) == ("failed", 7)
    assert "rate limited" in run.cause
