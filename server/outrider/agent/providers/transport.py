"""The HTTP client under each SDK. It has the last word on which credentials are sent."""

from __future__ import annotations

import base64
import ipaddress
import os
import ssl
import urllib.request
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from contextvars import ContextVar
from functools import cache

import httpx2

from outrider.agent.providers.endpoint import Endpoint
from outrider.base.remedy import setting_error

_CONNECT_SECONDS = 10
_PROTOCOL_HEADERS = frozenset({
    "accept", "accept-encoding", "anthropic-beta", "anthropic-version", "connection",
    "content-length", "content-type", "host", "user-agent",
})  # fmt: skip
_responses: ContextVar[list[httpx2.Response]] = ContextVar("responses")


def http_client(endpoint: Endpoint) -> httpx2.AsyncClient:
    """Blocks while it loads certificates. The client follows no redirect.

    Once connected it waits for ever: how long a model may be silent is for `Stalls` to say.
    """
    timeout = httpx2.Timeout(None, connect=_CONNECT_SECONDS)
    # An SDK adds headers from its vendor's variables, and no option turns all of that off.
    foreign = endpoint.custom or endpoint.provider.name in ("ollama", "openrouter")

    async def prepare(request: httpx2.Request) -> None:
        request.extensions["timeout"] = timeout.as_dict()  # Google's SDK puts its own there
        if endpoint.query:
            request.url = request.url.copy_merge_params(endpoint.query)
        if foreign:
            for name in set(request.headers) - _PROTOCOL_HEADERS:
                del request.headers[name]
        request.headers.update(credentials(endpoint))

    async def refuse_redirect(response: httpx2.Response) -> None:
        if response.is_redirect:  # an SDK would read it as an empty answer
            await response.aread()
            response.raise_for_status()

    async def note(response: httpx2.Response) -> None:
        responses = _responses.get([])
        responses[:] = [*(earlier for earlier in responses if not earlier.is_closed), response]

    try:
        url = httpx2.URL(endpoint.url)
        remote = not _is_local(url.host)
        return httpx2.AsyncClient(
            verify=_tls(remote, os.getenv("SSL_CERT_FILE"), os.getenv("SSL_CERT_DIR")),
            timeout=timeout,
            limits=httpx2.Limits(max_connections=None),  # max_parallel is the limit
            event_hooks={"request": [prepare], "response": [note, refuse_redirect]},
            proxy=_proxy(url) if remote else None,
            trust_env=False,
        )
    except (ImportError, OSError, ValueError, httpx2.InvalidURL):
        # The library's message may quote a proxy's password.
        raise setting_error(
            "proxy",
            f"Cannot set up a connection to {endpoint.url}.",
            "Check that address, that HTTP_PROXY, HTTPS_PROXY and ALL_PROXY name HTTP or SOCKS5 "
            "proxies, and that SSL_CERT_FILE can be read.",
        ) from None


@asynccontextmanager
async def hanging_up() -> AsyncIterator[None]:
    """Closes the responses begun inside. Google's SDK leaves a stopped one to the collector."""
    responses: list[httpx2.Response] = []
    token = _responses.set(responses)
    try:
        yield
    finally:
        _responses.reset(token)
        for response in responses:
            await response.aclose()


def credentials(endpoint: Endpoint) -> dict[str, str]:
    """The headers that carry the key and the login."""
    headers = {}
    if endpoint.key and endpoint.provider.name == "google":
        headers["x-goog-api-key"] = endpoint.key
    elif endpoint.key:
        headers["authorization"] = f"Bearer {endpoint.key}"
        if endpoint.provider.name == "anthropic" and endpoint.custom:
            headers["x-api-key"] = endpoint.key  # some gateways read only this one
    if endpoint.login:
        headers["authorization"] = f"Basic {base64.b64encode(endpoint.login.encode()).decode()}"
    return headers


@cache
def _tls(trust_env: bool, *_certificates: str | None) -> ssl.SSLContext:
    """Shared by runs: one is large, and its memory is not soon given back."""
    return httpx2.create_ssl_context(trust_env=trust_env)


def _proxy(url: httpx2.URL) -> str | None:
    """The proxy for this URL. httpx's own choice fails on `socks://`, which desktops set."""
    proxies = urllib.request.getproxies()
    proxy = proxies.get(url.scheme) or proxies.get("all")
    if not proxy or urllib.request.proxy_bypass(url.netloc.decode()):
        return None
    return proxy.replace("socks://", "socks5://", 1) if "://" in proxy else f"http://{proxy}"


def _is_local(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host == "localhost"
    return address.is_loopback or address.is_unspecified
