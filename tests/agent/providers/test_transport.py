import asyncio
from urllib.parse import urlsplit

import httpx2
import pytest
from inline_snapshot import snapshot
from pydantic_ai.exceptions import ModelHTTPError

from outrider.agent.providers.endpoint import locate
from outrider.agent.providers.transport import http_client
from outrider.base.errors import OutriderError
from outrider.base.settings import Settings
from tests.agent.providers.asking import MODELS, ask
from tests.model_server import ModelServer, Page

every_model = pytest.mark.parametrize("name", MODELS)
VARIABLES = """ANTHROPIC_API_KEY ANTHROPIC_AUTH_TOKEN GEMINI_API_KEY GOOGLE_API_KEY GOOGLE_CLOUD_PROJECT
OLLAMA_API_KEY OPENAI_ADMIN_KEY OPENAI_API_KEY OPENAI_ORG_ID OPENAI_PROJECT_ID OPENROUTER_API_KEY
OPENROUTER_APP_TITLE OPENROUTER_APP_URL"""


@pytest.fixture(autouse=True)
def ambient_credentials(monkeypatch):
    for variable in VARIABLES.split():
        monkeypatch.setenv(variable, "ambient")
    for variable in ("ANTHROPIC_CUSTOM_HEADERS", "OPENAI_CUSTOM_HEADERS"):
        monkeypatch.setenv(
            variable, "Authorization: Bearer ambient\nX-Api-Key: ambient\nX-Team: ambient"
        )


def credentials_in(request):
    assert "ambient" not in f"{request.path} {request.headers} {request.raw}"
    names = ("authorization", "x-api-key", "x-goog-api-key")
    return {name: request.headers[name] for name in names if name in request.headers}


@every_model
async def test_a_custom_server_gets_nothing_from_the_environment(name):
    with ModelServer(lambda _: "Yes.") as server:
        await ask(name, Settings(base_url=server.url))
    assert credentials_in(server.requests[0]) == {}


async def test_a_custom_server_gets_api_key():
    with ModelServer(lambda _: "Yes.") as server:
        for name in MODELS:
            await ask(name, Settings(base_url=server.url, api_key="own"))
    assert [(request.path, credentials_in(request)) for request in server.requests] == snapshot(
        [
            ("/v1/messages", {"authorization": "Bearer own", "x-api-key": "own"}),
            ("/v1beta/models/gemini-test:streamGenerateContent?alt=sse", {"x-goog-api-key": "own"}),
            ("/v1/chat/completions", {"authorization": "Bearer own"}),
            ("/v1/responses", {"authorization": "Bearer own"}),
            ("/v1/chat/completions", {"authorization": "Bearer own"}),
            ("/v1/chat/completions", {"authorization": "Bearer own"}),
        ]
    )


@every_model
async def test_a_login_and_a_query_are_sent_but_not_kept_in_the_conversation(name):
    with ModelServer(lambda _: "Yes.") as server:
        url = server.url.replace("//", "//me:hunter%402@") + "?token=hunter3"
        result = await ask(name, Settings(base_url=url))
    assert credentials_in(server.requests[0]) == {"authorization": "Basic bWU6aHVudGVyQDI="}
    assert server.requests[0].path.endswith("token=hunter3")
    assert b"hunter" not in result.all_messages_json()


@pytest.mark.parametrize(
    ("name", "kept"), [("openai:m", True), ("openrouter:v/m", False), ("ollama:m", False)]
)
async def test_only_openai_is_told_the_openai_organisation(name, kept):
    endpoint = locate(name, Settings())
    request = httpx2.Request("POST", endpoint.url, headers={"OpenAI-Organization": "ambient"})
    async with http_client(endpoint) as http:
        await http.event_hooks["request"][0](request)  # prepared, never sent
    assert ("OpenAI-Organization" in request.headers) == kept


@every_model
async def test_follows_no_redirect(name):
    with ModelServer(lambda _: "Yes.") as other:
        moved = Page("", 307, headers={"location": f"{other.url}/chat/completions"})
        with ModelServer(lambda _: moved) as server, pytest.raises(ModelHTTPError):
            await ask(name, Settings(base_url=server.url, api_key="own"))
    assert other.requests == []


async def test_a_local_server_is_not_reached_through_a_proxy(monkeypatch):
    with ModelServer(lambda _: "Proxy.") as proxy, ModelServer(lambda _: "Local.") as server:
        monkeypatch.setenv("http_proxy", proxy.url.removesuffix("/v1"))
        monkeypatch.setenv("no_proxy", "")
        assert (await ask("ollama:m", Settings(base_url=server.url))).output == "Local."


@pytest.fixture
def no_proxies(monkeypatch):
    for name in ("http_proxy", "https_proxy", "all_proxy", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
        monkeypatch.delenv(name.upper(), raising=False)


async def test_a_remote_server_is_reached_through_an_http_proxy(monkeypatch, no_proxies):
    with ModelServer(lambda _: "Proxy.") as proxy:
        monkeypatch.setenv("HTTP_PROXY", proxy.url.removesuffix("/v1"))
        result = await ask("openai-chat:m", Settings(base_url="http://model.invalid/v1"))
    assert (result.output, proxy.requests[0].headers["host"]) == ("Proxy.", "model.invalid")


@pytest.mark.parametrize("scheme", ["socks", "socks5", "socks5h"])
async def test_a_remote_server_is_reached_through_a_socks_proxy(monkeypatch, no_proxies, scheme):
    """The proxy takes every connection to the scripted server, whichever host was asked for."""
    asked = set()

    async def pass_on(reader, writer):
        try:
            while data := await reader.read(65_536):
                writer.write(data)
        finally:
            writer.close()

    async def tunnel(reader, writer):
        await reader.readexactly(3)
        writer.write(b"\x05\x00")
        length = (await reader.readexactly(5))[4]
        asked.add((await reader.readexactly(length + 2))[:length])
        writer.write(b"\x05\x00\x00\x01" + bytes(6))
        answers, onward = await asyncio.open_connection("127.0.0.1", urlsplit(server.url).port)
        await asyncio.gather(pass_on(reader, onward), pass_on(answers, writer))

    with ModelServer(lambda _: "Yes.") as server:
        async with (
            asyncio.TaskGroup() as tunnels,
            await asyncio.start_server(
                lambda *ends: tunnels.create_task(tunnel(*ends)), "127.0.0.1", 0
            ) as proxy,
        ):
            port = proxy.sockets[0].getsockname()[1]
            monkeypatch.setenv("ALL_PROXY", f"{scheme}://127.0.0.1:{port}")
            result = await ask("openai-chat:m", Settings(base_url="http://model.invalid/v1"))
    assert (result.output, asked) == ("Yes.", {b"model.invalid"})


def test_a_bad_proxy(monkeypatch):
    monkeypatch.setenv("https_proxy", "ftp://me:hunter2@proxy.example")
    with pytest.raises(OutriderError) as caught:
        http_client(locate("openai:m", Settings()))
    assert str(caught.value) == snapshot(
        "Cannot set up a connection to https://api.openai.com/v1. Check that address, that HTTP_PROXY, HTTPS_PROXY and ALL_PROXY name HTTP or SOCKS5 proxies, and that SSL_CERT_FILE can be read."
    )
