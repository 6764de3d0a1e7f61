"""Ollama's own API, and the windows of other servers."""

import json

import pytest
from pydantic_ai.exceptions import ModelConnectionError, ModelContextWindowExceededError

from outrider.agent.probe import probe
from outrider.agent.providers.connect import connect
from outrider.base.errors import OutriderError
from outrider.base.settings import Settings
from tests.agent.providers.asking import ask
from tests.model_server import Call, Cut, Fault, ModelServer, Page, ollama_pages


async def window_of(name, pages, **settings):
    with ModelServer(None, pages) as server:
        async with connect(name, Settings(base_url=server.url, **settings)) as model:
            return model.context_window


@pytest.mark.parametrize("name", ["ollama:qwen3", "openai-chat:qwen3"])
async def test_ollama_is_told_the_window_and_to_drop_nothing(name):
    def script(request):
        calls = [Call("shout", text="a"), Call("shout", text="b")]
        return " ".join(request.results) if request.results else calls

    with ModelServer(script, ollama_pages()) as server:
        result = await ask(name, Settings(base_url=server.url), instructions="Be brief.")
    assert (result.output, result.usage.input_tokens) == ("A B", 200)
    request = server.requests[-1]
    assert (request.path, request.system, request.tools) == ("/api/chat", "Be brief.", ["shout"])
    body = json.loads(request.raw)
    assert (body["options"]["num_ctx"], body["truncate"], body["shift"]) == (32_768, False, False)


def with_memory_for(tokens):
    full = Page('{"error": "model requires more system memory (9 GiB) than is available"}', 500)
    return ollama_pages() | {"load": lambda size: Page("{}") if size <= tokens else full}


def loaded_with(tokens):
    loaded = {"models": [{"name": "qwen3:latest", "context_length": tokens}]}
    return ollama_pages() | {"/api/ps": loaded}


@pytest.mark.parametrize(
    ("pages", "settings", "window"),
    [
        (ollama_pages(trained=8_192), {}, 8_192),
        (ollama_pages(parameters="stop x\nnum_ctx   65536"), {}, 65_536),
        (ollama_pages(remote_host="https://ollama.example"), {}, 131_072),
        (ollama_pages(), {"context_window": 6_000}, 6_000),
        (with_memory_for(10_000), {}, 8_192),
        (loaded_with(4_096), {}, 32_768),
        (loaded_with(20_000), {}, 20_000),
    ],
)
async def test_ollamas_window_fits_the_model_and_the_machine(pages, settings, window):
    assert await window_of("ollama:qwen3", pages, **settings) == window


async def test_a_model_that_fits_in_no_memory_gives_ollamas_words():
    with pytest.raises(OutriderError, match="requires more system memory"):
        await window_of("ollama:qwen3", with_memory_for(0))


@pytest.mark.parametrize(
    ("reply", "error"),
    [
        (
            Fault(400, "the input length exceeds the context length"),
            ModelContextWindowExceededError,
        ),
        (Cut("Half of an answer"), ModelConnectionError),
        (Cut("Half of an answer", cleanly=False), ModelConnectionError),
    ],
)
async def test_ollamas_failures_are_those_of_any_provider(reply, error):
    with ModelServer(lambda _: reply, ollama_pages()) as server, pytest.raises(error):
        await ask("ollama:qwen3", Settings(base_url=server.url))


@pytest.mark.parametrize(
    ("pages", "window"),
    [
        ({"/props": {"default_generation_settings": {"n_ctx": 4_096}}}, 4_096),
        ({"/v1/models": {"data": [{"id": "x"}, {"id": "m", "max_model_len": 9_000}]}}, 9_000),
        ({"/api/v0/models": {"data": [{"id": "m", "loaded_context_length": 5_000}]}}, 5_000),
        ({"/props": [], "/v1/models": {"data": "none"}, "/api/version": {"version": "1"}}, None),
    ],
    ids=["llama.cpp", "vLLM", "LM Studio", "unknown"],
)
async def test_a_server_is_asked_for_its_window(pages, window):
    assert await window_of("openai-chat:m", pages) == window


async def test_the_probe_gives_the_window_and_needs_a_call_of_a_tool():
    replies = [[Call("read", path="notes.txt")], "I cannot."]
    with ModelServer(lambda _: replies.pop(0), ollama_pages()) as server:
        assert await probe("ollama:qwen3", Settings(base_url=server.url)) == 32_768
        with pytest.raises(OutriderError, match="did not call the tool"):
            await probe("ollama:qwen3", Settings(base_url=server.url))
