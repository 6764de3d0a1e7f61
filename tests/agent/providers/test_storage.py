"""No provider is left free to keep the code that it is sent."""

import json

import pytest
from pydantic_ai import Agent
from pydantic_ai.messages import ModelRequest, ModelResponse, TextPart, ThinkingPart

from outrider.agent.providers.connect import connect
from outrider.base.settings import Settings
from tests.agent.providers.asking import ask, drain
from tests.model_server import ModelServer


async def body_sent(name, **settings):
    with ModelServer(lambda _: "Yes.") as server:
        await ask(name, Settings(base_url=server.url, **settings))
    return json.loads(server.requests[0].raw)


@pytest.mark.parametrize("name", ["openai:gpt-test", "google:gemini-test"])
async def test_asks_that_nothing_is_stored(name):
    assert (await body_sent(name))["store"] is False


async def test_chat_completions_ask_it_of_openai_and_spare_stricter_servers():
    async with connect("openai-chat:m", Settings(api_key="key")) as model:  # makes no request
        assert model.settings["openai_store"] is False
    assert "store" not in await body_sent("openai-chat:local")


async def test_openrouter_uses_no_host_that_keeps_prompts_unless_allowed():
    assert (await body_sent("openrouter:v/m"))["provider"] == {"data_collection": "deny"}
    assert "provider" not in await body_sent("openrouter:v/m", allow_data_collection=True)


async def test_reasoning_travels_with_the_request_since_nothing_is_stored():
    with ModelServer(lambda _: "Yes.") as server:
        async with connect("openai:gpt-6.1-sol", Settings(base_url=server.url)) as model:
            thought = ThinkingPart("", id="rs_1", signature="sealed", provider_name="openai")
            history = [
                ModelRequest.user_text_prompt("Hello"),
                ModelResponse(
                    [thought, TextPart("Hi")], provider_name="openai", provider_url=model.base_url
                ),
            ]
            await Agent(model).run("Again", message_history=history, event_stream_handler=drain)
    body = json.loads(server.requests[0].raw)
    assert body["include"] == ["reasoning.encrypted_content"]
    assert [at["encrypted_content"] for at in body["input"] if "summary" in at] == ["sealed"]
    assert "previous_response_id" not in body
