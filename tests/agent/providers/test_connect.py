import asyncio
import json
import subprocess
import sys
import threading

import pytest
from pydantic_ai import Agent
from pydantic_ai.exceptions import ModelConnectionError, ModelHTTPError

from outrider.agent.providers.connect import ATTEMPTS, connect
from outrider.base.settings import Settings
from tests.agent.providers.asking import MODELS, ask, drain
from tests.model_server import INPUT_TOKENS, OUTPUT_TOKENS, Call, Cut, Fault, ModelServer

every_model = pytest.mark.parametrize("name", MODELS)


@every_model
async def test_streams_a_round_trip_with_tools_and_usage(name):
    def script(request):
        if request.round == 0:
            return [Call("shout", text="één"), Call("shout", text="two")]
        return f"I heard {' and '.join(request.results)}."

    with ModelServer(script) as server:
        result = await ask(name, Settings(base_url=server.url), instructions="Be brief.")

    assert result.output == "I heard ÉÉN and TWO."
    assert result.usage.input_tokens == 2 * INPUT_TOKENS
    assert result.usage.output_tokens == 2 * OUTPUT_TOKENS
    assert [(r.model, r.system, r.prompt, r.tools, r.round) for r in server.requests] == [
        (name.partition(":")[2], "Be brief.", "Who calls total?", ["shout"], round)
        for round in (0, 1)
    ]


@every_model
@pytest.mark.parametrize(
    "cut",
    [
        Cut("Half of an answer"),
        Cut("Half of an answer", cleanly=False),
        Cut([Call("shout", text="a")]),
    ],
    ids=["ended", "dropped", "call"],
)
async def test_a_cut_stream_is_no_answer(name, cut):
    with ModelServer(lambda _: cut) as server, pytest.raises(ModelConnectionError):
        await ask(name, Settings(base_url=server.url))
    assert len(server.requests) == 1


@every_model
async def test_retries_a_failing_server(name):
    replies = iter([Fault(500), Fault(500), "At last."])
    with ModelServer(lambda _: next(replies)) as server:
        assert (await ask(name, Settings(base_url=server.url))).output == "At last."


@pytest.mark.parametrize(
    ("fault", "requests"),
    [(Fault(500), ATTEMPTS), (Fault(401), 1), (Fault(429, headers={"retry-after": "3600"}), 1)],
)
async def test_retries_are_bounded(fault, requests):
    with ModelServer(lambda _: fault) as server, pytest.raises(ModelHTTPError):
        await ask("openai-chat:local", Settings(base_url=server.url))
    assert len(server.requests) == requests


@every_model
async def test_the_sdk_itself_never_retries(name):
    with ModelServer(lambda _: Fault(500)) as server, pytest.raises(ModelHTTPError):
        async with connect(name, Settings(base_url=server.url)) as model:
            await Agent(model).run("Hello", event_stream_handler=drain)
    assert len(server.requests) == 1


@pytest.mark.parametrize("name", ["openai-chat:local", "ollama:qwen"])
async def test_sends_one_system_message(name):
    with ModelServer(lambda _: "Yes.") as server:
        await ask(name, Settings(base_url=server.url), system_prompt=["A", "B"], instructions="C")
    assert [m["role"] for m in json.loads(server.requests[0].raw)["messages"]] == ["system", "user"]
    assert server.requests[0].system.split() == ["A", "B", "C"]


@pytest.mark.parametrize("name", [*MODELS, "openai-chat:anthropic/claude-test"])
async def test_asks_for_caching_only_where_it_must(name):
    with ModelServer(lambda _: "Yes.") as server:
        await ask(name, Settings(base_url=server.url), instructions="Be brief.")
    assert ("cache" in server.requests[0].raw) == name.startswith(("anthropic", "openrouter"))


async def test_requests_run_together():
    everyone = threading.Barrier(8, timeout=30)
    with ModelServer(lambda _: str(everyone.wait())) as server:
        async with connect("openai-chat:local", Settings(base_url=server.url)) as model:
            runs = [Agent(model).run("Hello", event_stream_handler=drain) for _ in range(8)]
            results = await asyncio.gather(*runs)
    assert sorted(result.output for result in results) == list("01234567")


async def test_cancels_a_request_that_the_server_holds(capfd):
    arrived, release = threading.Event(), threading.Event()

    def script(_):
        arrived.set()
        release.wait()
        return "Too late."

    with ModelServer(script) as server:
        run = asyncio.create_task(ask("openai-chat:local", Settings(base_url=server.url)))
        assert await asyncio.to_thread(arrived.wait, 30)
        run.cancel()
        with pytest.raises(asyncio.CancelledError):
            await run
    release.set()
    assert capfd.readouterr().err == ""


@pytest.mark.parametrize(
    ("name", "url"),
    [
        ("anthropic:m", "https://api.anthropic.com"),
        ("google:m", "https://generativelanguage.googleapis.com"),
        ("openai:m", "https://api.openai.com/v1"),
        ("openai-chat:m", "https://api.openai.com/v1"),
        ("openrouter:v/m", "https://openrouter.ai/api/v1"),
    ],
)
async def test_the_usual_address(name, url):
    async with connect(name, Settings(api_key="key")) as model:  # makes no request
        assert model.base_url.rstrip("/") == url


async def test_closes_its_client():
    with ModelServer(lambda _: "Yes.") as server:
        async with connect("openai-chat:local", Settings(base_url=server.url)) as model:
            await Agent(model).run("Hello", event_stream_handler=drain)
            assert not model.client.is_closed()
        assert model.client.is_closed()


@pytest.mark.slow
def test_imports_one_sdk_and_not_on_the_event_loop():
    program = """
import asyncio, sys, threading

class Spy:
    def find_spec(self, name, *_):
        if name in ("anthropic", "google.genai", "openai"):
            print(name, threading.current_thread() is threading.main_thread())

sys.meta_path.insert(0, Spy())
import outrider.agent.providers.failures
from outrider.agent.providers.connect import connect
from outrider.base.settings import Settings

async def main():
    async with connect("openai-chat:m", Settings(api_key="key")):
        pass

asyncio.run(main())
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "openai False\n"
