import pytest
from inline_snapshot import snapshot

from outrider.agent.providers.connect import connect
from outrider.agent.providers.endpoint import locate
from outrider.base.errors import OutriderError
from outrider.base.settings import Settings


async def refusal(name, **settings):
    with pytest.raises(OutriderError) as caught:
        async with connect(name, Settings(**settings)):
            pass
    return str(caught.value)


async def test_bad_names():
    assert await refusal("gpt-6") == snapshot(
        "'gpt-6' names no provider. Write the model as PROVIDER:NAME, with one of anthropic, google, ollama, openai, openai-chat, openrouter. Any OpenAI-compatible server is openai-chat:NAME with base_url."
    )
    assert await refusal("qwen3:8b") == snapshot(
        "Unknown provider 'qwen3' in 'qwen3:8b'. Write the model as PROVIDER:NAME, with one of anthropic, google, ollama, openai, openai-chat, openrouter. Any OpenAI-compatible server is openai-chat:NAME with base_url."
    )
    assert await refusal("ollama:") == snapshot(
        "'ollama:' names no model. Write it as ollama:NAME."
    )
    assert await refusal("openrouter:gpt-6") == snapshot(
        "'openrouter:gpt-6' names no vendor. Write it as openrouter:VENDOR/gpt-6."
    )


async def test_missing_keys():
    assert await refusal("anthropic:m") == snapshot(
        "anthropic:m needs a key. Set ANTHROPIC_API_KEY, or api_key in the config file."
    )
    assert await refusal("google:m", api_key=" ") == snapshot(
        "google:m needs a key. Set GOOGLE_API_KEY or GEMINI_API_KEY, or api_key in the config file."
    )
    assert await refusal("openai:m") == snapshot(
        "openai:m needs a key. Set OPENAI_API_KEY, or api_key in the config file."
    )
    assert await refusal("openai-chat:m") == snapshot(
        "openai-chat:m needs a key. Set OPENAI_API_KEY, or api_key in the config file. For another server, set base_url."
    )
    assert await refusal("openrouter:v/m") == snapshot(
        "openrouter:v/m needs a key. Set OPENROUTER_API_KEY, or api_key in the config file."
    )


@pytest.mark.parametrize("key", ["two\nlines", "“quoted”"])
async def test_a_key_that_no_header_can_hold(key):
    assert await refusal("openai:m", api_key=key) == snapshot(
        "api_key holds a character that no key has. Copy the key again."
    )


@pytest.mark.parametrize(
    "url", ["http://host:port", "http://[::1", "http://:80", "http://me:12/34@host"]
)
async def test_a_bad_url(url):
    assert await refusal("openai-chat:m", base_url=url) == snapshot(
        "base_url is not a valid URL. Write it like http://localhost:8080/v1, and percent-encode any password in it."
    )


async def test_a_key_and_a_login():
    assert await refusal("openai:m", api_key="k", base_url="http://me:pw@localhost") == snapshot(
        "api_key and the login in base_url need the same HTTP header. Keep one of them."
    )


async def test_the_sdks_own_address_is_neither_followed_nor_passed_over(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "usual")
    monkeypatch.setenv("OPENAI_BASE_URL", "https://gateway.example/v1")
    assert await refusal("openai:m") == snapshot(
        "OPENAI_BASE_URL is set, but Outrider takes a server's address only from base_url. Set base_url to that address, or to https://api.openai.com/v1."
    )
    assert locate("openai:m", Settings(base_url="https://api.openai.com/v1/")).key == "usual"


def test_the_setting_outranks_the_usual_variable(monkeypatch):
    monkeypatch.setenv("GEMINI_API_KEY", "usual\n")
    assert locate("google:m", Settings()).key == "usual"
    assert locate("google:m", Settings(api_key="own")).key == "own"


async def test_a_child_served_elsewhere_does_not_get_the_main_key():
    settings = Settings(model="openai:big", api_key="main")
    assert locate("openai-chat:small", settings).key == "main"
    assert locate("ollama:small", settings).key == ""
    assert await refusal("anthropic:small", model="openai:big", api_key="main") == snapshot(
        "anthropic:small needs a key. Set ANTHROPIC_API_KEY."
    )


@pytest.mark.parametrize(
    ("name", "given", "used"),
    [
        ("ollama:m", "http://box:11434/", "http://box:11434/v1"),
        ("anthropic:m", "http://box/claude/v1/", "http://box/claude"),
        ("google:m", "http://box/v1beta", "http://box"),
        ("openai-chat:m", "http://me:pw@[::1]:80/api?token=t", "http://[::1]:80/api"),
    ],
)
def test_usual_spellings_of_base_url(name, given, used):
    assert locate(name, Settings(base_url=given)).url == used
