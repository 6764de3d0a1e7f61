import json
import re
import socket

import pytest
from inline_snapshot import snapshot
from pydantic_ai import exceptions as ai

from outrider.agent.providers.endpoint import locate
from outrider.agent.providers.failures import explain
from outrider.base.errors import OutriderError
from outrider.base.settings import Settings
from tests.agent.providers.asking import MODELS, ask
from tests.model_server import Call, Cut, Fault, ModelServer, Page

LOCAL = "openai-chat:local"


async def message_from(url, name=LOCAL, **settings):
    settings = Settings(base_url=url, **settings)
    with pytest.raises((ai.AgentRunError, OutriderError)) as caught:
        await ask(name, settings)
    error = explain(caught.value, name, settings) or caught.value
    # A client with no config file shows the remedy's words, so they must not send the user to one.
    assert not re.search(
        r"_KEY|api_key|base_url|max_[po]", error.remedy.problem if error.remedy else str(error)
    )
    return re.sub(r"127\.0\.0\.1:\d+", "host", str(error))


async def message(reply, name=LOCAL, **settings):
    with ModelServer(lambda _: reply) as server:
        return await message_from(server.url, name, **settings)


@pytest.mark.parametrize("name", MODELS)
@pytest.mark.parametrize(
    ("reply", "words"),
    [
        (Fault(401), "refused the key"),
        (Fault(404, "no such model"), "has no model"),
        (Fault(429, headers={"retry-after": "3600"}), "rate limited"),
        (Fault(500, headers={"retry-after": "3600"}), "failed"),
        (Page("<html>Welcome</html>"), "did not answer as a model API"),
    ],
)
async def test_every_provider_names_the_same_cause(name, reply, words):
    assert words in await message(reply, name, api_key="own-secret-key")


async def test_a_wrong_model_name():
    assert await message(
        Fault(404, "The model `local` does not exist", code="model_not_found")
    ) == snapshot(
        "http://host/v1 has no model 'local'. Check the name against the provider's list of models. (HTTP 404: The model `local` does not exist)"
    )
    assert await message(Fault(404, "model 'qwen' not found"), "ollama:qwen") == snapshot(
        "http://host/v1 has no model 'qwen'. Check the name with `ollama list`, or fetch it with `ollama pull`. (HTTP 404: model 'qwen' not found)"
    )
    assert await message(
        Fault(404, "model: claude-sonet-5-5", code="not_found_error"),
        "anthropic:claude-sonet-5-5",
    ) == snapshot(
        "http://host has no model 'claude-sonet-5-5'. Did you mean anthropic:claude-sonnet-5-5? (HTTP 404: model: claude-sonet-5-5)"
    )
    assert await message(
        Fault(404, "models/gem is not found", code="NOT_FOUND"), "google:gem"
    ) == snapshot(
        "http://host has no model 'gem'. Check the name against the provider's list of models. (HTTP 404: models/gem is not found)"
    )
    assert await message(Fault(400, "v/m is not a valid model ID"), "openrouter:v/m") == snapshot(
        "http://host/v1 rejected the request. Check that 'v/m' is the name of a chat model that can call tools. (HTTP 400: v/m is not a valid model ID)"
    )


async def test_a_refused_key():
    assert await message(
        Fault(401, "Incorrect API key: own-secret-key"), api_key="own-secret-key"
    ) == snapshot(
        "http://host/v1 refused the key in api_key. Check that it is current and may use openai-chat:local. (HTTP 401: Incorrect API key: ***)"
    )
    assert await message(Fault(401, "No key")) == snapshot(
        "http://host/v1 wants a key. Set OUTRIDER_API_KEY, or api_key in the config file. OPENAI_API_KEY is never sent to a custom base_url. (HTTP 401: No key)"
    )
    invalid = '{"error": {"code": 400, "message": "API key not valid.", "status": "INVALID_ARGUMENT", "details": [{"reason": "API_KEY_INVALID"}]}}'
    assert await message(
        Page(invalid, 400, "application/json"), "google:m", api_key="k"
    ) == snapshot(
        "http://host refused the key in api_key. Check that it is current and may use google:m. (HTTP 400: API key not valid.)"
    )


def test_names_the_variable_that_held_the_key(monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "usual-secret-key")
    error = ai.ModelAuthenticationError("m", "no", body="usual-secret-key is revoked")
    assert str(explain(error, "anthropic:m", Settings())) == snapshot(
        "https://api.anthropic.com refused the key in ANTHROPIC_API_KEY. Check that it is current and may use anthropic:m. (*** is revoked)"
    )


async def test_never_shows_credentials_from_the_url():
    def script(request):
        return Fault(401, f"Bad {request.headers['authorization']} (hunter@2) for {request.path}")

    with ModelServer(script) as server:
        assert await message_from(
            server.url.replace("//", "//me:hunter%402@") + "?token=abc"
        ) == snapshot(
            "http://host/v1 refused the login in base_url. Check its user and password. (HTTP 401: Bad Basic *** (***) for /v1/chat/completions?***)"
        )


async def test_server_text_is_one_short_line_without_part_of_a_key():
    said = "\x1b[31mred\n" + "a" * 285 + " own-secret-key " + "b" * 100_000
    quoted = (await message(Fault(400, said), api_key="own-secret-key")).partition("HTTP 400: ")[2]
    assert quoted == "[31mred " + "a" * 285 + " *** b…)"


async def test_an_unreachable_server():
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))  # held, but not listening
        url = f"http://127.0.0.1:{ours.getsockname()[1]}/v1"
        assert await message_from(url) == snapshot(
            "Cannot reach http://host/v1. Check base_url, and that the server is running."
        )
        assert await message_from(url, "ollama:m") == snapshot(
            "Cannot reach Ollama at http://host/v1. Start it with `ollama serve`, or set base_url."
        )
        for name in MODELS:
            assert (await message_from(url, name)).startswith("Cannot reach")


async def test_https_to_a_plain_server():
    with ModelServer(lambda _: "Yes.") as server:
        assert await message_from(server.url.replace("http", "https")) == snapshot(
            "Cannot make a secure connection to https://host/v1. Check that the server speaks https, and that this system trusts its certificate or SSL_CERT_FILE names it."
        )


async def test_limits():
    assert await message(Fault(429, "Slow down", {"retry-after": "90"})) == snapshot(
        "openai-chat:local is rate limited. Try again in 90 s, or lower max_parallel. (HTTP 429: Slow down)"
    )
    assert await message(
        Fault(429, "You exceeded your quota", code="insufficient_quota")
    ) == snapshot(
        "The account for openai-chat:local is out of credit or quota. Check its billing, or choose another model. (HTTP 429: You exceeded your quota)"
    )


async def test_a_context_overflow():
    assert await message(Fault(400, "the request exceeds the available context size")) == snapshot(
        "The conversation is too long for openai-chat:local. Ask a narrower question in a new conversation, or use a model or server with a larger context. (HTTP 400: the request exceeds the available context size)"
    )
    for name, fault in {
        "openai:m": Fault(400, "Input is too big", code="context_length_exceeded"),
        "anthropic:m": Fault(
            400, "prompt is too long: 9 tokens > 8 maximum", code="invalid_request_error"
        ),
        "google:m": Fault(400, "The input token count (9) is too high", code="INVALID_ARGUMENT"),
        "ollama:m": Fault(413),
    }.items():
        assert (await message(fault, name)).startswith("The conversation is too long")


@pytest.mark.parametrize("raw", ["Bad tool schema", '{"error": {"message": "Bad tool schema"}}'])
async def test_openrouter_gives_its_hosts_own_words(raw):
    error = {"code": 400, "message": "Provider returned error", "metadata": {"raw": raw}}
    body = json.dumps({"error": error})
    streamed = Page(f"data: {body}\n\n", content_type="text/event-stream")
    for reply in (Page(body, 400, "application/json"), streamed):
        assert (await message(reply, "openrouter:v/m")).endswith("(HTTP 400: Bad tool schema)")


async def test_openrouter_with_no_host_that_keeps_nothing():
    refusal = Fault(404, "No endpoints found matching your data policy")
    assert "set allow_data_collection" in await message(refusal, "openrouter:v/m")


def test_a_missing_key_is_typed():
    with pytest.raises(OutriderError) as caught:
        locate("anthropic:m", Settings())
    assert caught.value.remedy.wire() == {
        "kind": "key",
        "name": "anthropic",
        "problem": "anthropic:m needs a key.",
    }


async def test_a_failing_server():
    assert await message(Page("<html>Bad gateway</html>", 502)) == snapshot(
        "The server at http://host/v1 failed. Try again, and see the server's log. (HTTP 502)"
    )
    assert await message(
        Fault(529, "Overloaded", code="overloaded_error"), "anthropic:m"
    ) == snapshot(
        "anthropic:m is overloaded or unavailable. Try again shortly, or choose another model. (HTTP 529: Overloaded)"
    )
    in_stream = 'data: {"error": {"message": "out of memory"}}\n\n'
    assert await message(Page(in_stream, content_type="text/event-stream")) == snapshot(
        "The server at http://host/v1 failed. Try again, and see the server's log. (out of memory)"
    )


async def test_no_api_at_that_url():
    assert await message(Page("<!DOCTYPE html><p>Welcome")) == snapshot(
        "http://host/v1 did not answer as a model API does. Check base_url, which usually ends in /v1, and that the server can stream."
    )
    assert await message(Page("404 page not found", 404, "text/plain"), "openai:m") == snapshot(
        "http://host/v1 did not answer as a model API does. Check base_url. For an OpenAI-compatible server, use openai-chat:NAME. (HTTP 404: 404 page not found)"
    )
    assert await message(Page("", 308, headers={"location": "/v2/chat/completions"})) == snapshot(
        "http://host/v1 redirects elsewhere. Set base_url to the API's final address. (HTTP 308)"
    )


async def test_a_cut_stream():
    assert await message(Cut("Half of an answer")) == snapshot(
        "The connection to http://host/v1 ended before openai-chat:local finished its answer. Try again."
    )


async def test_a_model_that_cannot_do_the_work():
    assert await message(Fault(400, "tiny does not support tools"), "ollama:tiny") == snapshot(
        "http://host/v1 rejected the request. Check that 'tiny' is the name of a chat model that can call tools. (HTTP 400: tiny does not support tools)"
    )
    assert await message([Call("shout", wrong=1)]) == snapshot(
        "openai-chat:local gave no usable answer. Try again, or choose a model that is better with tools. (Tool 'shout' exceeded max retries count of 1)"
    )


def test_a_model_that_stops_short():
    settings = Settings()
    assert str(explain(ai.ContentFilterError("Filtered"), "ollama:m", settings)) == snapshot(
        "ollama:m declined to answer. Reword the question, or choose another model. (Filtered)"
    )
    assert str(explain(ai.IncompleteToolCall("Limit hit"), "ollama:m", settings)) == snapshot(
        "ollama:m used up its output, thinking included, before it answered. Raise max_output_tokens or the run's budget, or ask a narrower question. (Limit hit)"
    )


def test_looks_inside_a_group():
    group = ExceptionGroup("", [ValueError(), ai.ModelRateLimitError("m", "no")])
    assert "rate limited" in str(explain(group, "ollama:m", Settings()))


@pytest.mark.parametrize(
    "error", [OSError(), ai.UsageLimitExceeded("spent"), ExceptionGroup("", [KeyError()])]
)
def test_other_errors_are_not_the_models(error):
    assert explain(error, "ollama:m", Settings()) is None
