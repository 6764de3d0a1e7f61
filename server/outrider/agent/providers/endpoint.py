"""Where a model's requests go, and with which credentials."""

from __future__ import annotations

import os
import re
from dataclasses import dataclass, field
from urllib.parse import unquote, urlsplit

from outrider.base.errors import OutriderError
from outrider.base.remedy import Remedy, model_error
from outrider.base.settings import Settings

_ELSEWHERE = "The environment names another server for this provider. Say which address to use."


@dataclass(frozen=True)
class Provider:
    name: str
    url: str
    key_variables: tuple[str, ...] = ()
    url_variable: str | None = None


PROVIDERS = (
    Provider(
        "anthropic", "https://api.anthropic.com", ("ANTHROPIC_API_KEY",), "ANTHROPIC_BASE_URL"
    ),
    Provider(
        "google",
        "https://generativelanguage.googleapis.com",
        ("GOOGLE_API_KEY", "GEMINI_API_KEY"),
        "GOOGLE_GEMINI_BASE_URL",
    ),
    Provider("ollama", "http://127.0.0.1:11434/v1"),
    Provider("openai", "https://api.openai.com/v1", ("OPENAI_API_KEY",), "OPENAI_BASE_URL"),
    Provider("openai-chat", "https://api.openai.com/v1", ("OPENAI_API_KEY",), "OPENAI_BASE_URL"),
    Provider("openrouter", "https://openrouter.ai/api/v1", ("OPENROUTER_API_KEY",)),
)


@dataclass(frozen=True)
class Endpoint:
    provider: Provider
    model: str
    url: str
    """Safe to show and to store: the login and the query of `base_url` are kept apart."""
    login: str = field(repr=False)
    """`user:password`, or empty."""
    query: str = field(repr=False)
    key: str = field(repr=False)
    key_source: str
    """The name of the setting or variable that gave the key, or empty."""
    may_collect: bool = False
    """OpenRouter may route to hosts that keep prompts."""

    @property
    def custom(self) -> bool:
        return self.url != self.provider.url

    @property
    def root(self) -> str:
        """The address under which a server keeps its own API."""
        return self.url.removesuffix("/v1")


def locate(name: str, settings: Settings) -> Endpoint:
    """Raises `OutriderError` for whatever can be seen to be wrong without a request."""
    provider, model = _split_name(name)
    url, login, query = _split_url(provider, settings.base_url or _usual_url(provider))
    variables = provider.key_variables if url == provider.url else ()
    keys = {"api_key": _configured_key(provider, settings)}
    keys |= {variable: os.environ.get(variable, "").strip() for variable in variables}
    source = next((source for source, key in keys.items() if key), "")
    key = keys.get(source, "")
    if variables and not key:
        setting = ", or api_key in the config file" if _owns_key(provider, settings) else ""
        server = " For another server, set base_url." if provider.name == "openai-chat" else ""
        problem = f"{name} needs a key."
        raise OutriderError(
            f"{problem} Set {' or '.join(variables)}{setting}.{server}",
            Remedy(kind="key", name=provider.name, problem=problem),
        )
    if not (key.isascii() and key.isprintable()):
        problem = "holds a character that no key has. Copy the key again."
        owner = provider.name if url == provider.url else ""
        remedy = Remedy(kind="key", name=owner, problem=f"The key {problem}")
        raise OutriderError(f"{source} {problem}", remedy)
    if key and login and provider.name != "google":
        raise OutriderError(
            f"{source} and the login in base_url need the same HTTP header. Keep one of them."
        )
    return Endpoint(provider, model, url, login, query, key, source, settings.allow_data_collection)


def _split_name(name: str) -> tuple[Provider, str]:
    prefix, colon, model = name.partition(":")
    provider = next((provider for provider in PROVIDERS if provider.name == prefix), None)
    if provider is None:
        problem = (
            f"Unknown provider {prefix!r} in {name!r}" if colon else f"{name!r} names no provider"
        )
        raise OutriderError(
            f"{problem}. Write the model as PROVIDER:NAME, with one of "
            f"{', '.join(provider.name for provider in PROVIDERS)}. "
            "Any OpenAI-compatible server is openai-chat:NAME with base_url.",
            Remedy(kind="model", problem=f"{problem}."),
        )
    if not model.strip():
        raise model_error(f"{name!r} names no model. Write it as {prefix}:NAME.")
    if prefix == "openrouter" and "/" not in model:
        raise model_error(f"{name!r} names no vendor. Write it as openrouter:VENDOR/{model}.")
    return provider, model.strip()


def _usual_url(provider: Provider) -> str:
    # Following the SDK's variable would send the usual key to a custom address. Ignoring it would
    # send code to the provider, from a user who meant it to go elsewhere.
    elsewhere = os.environ.get(provider.url_variable or "", "").rstrip("/")
    if elsewhere and elsewhere != provider.url:
        raise OutriderError(
            f"{provider.url_variable} is set, but Outrider takes a server's address only from "
            f"base_url. Set base_url to that address, or to {provider.url}.",
            Remedy(kind="setting", name="base_url", problem=_ELSEWHERE),
        )
    return provider.url


def _split_url(provider: Provider, url: str) -> tuple[str, str, str]:
    try:
        parts = urlsplit(url)
        # An "@" further on means that an unescaped password ended the host early.
        valid = parts.hostname and parts.port != 0 and "@" not in parts.path + parts.fragment
    except ValueError:
        valid = False
    if not valid:
        raise OutriderError(
            "base_url is not a valid URL. Write it like http://localhost:8080/v1, "
            "and percent-encode any password in it.",
            Remedy(kind="setting", name="base_url", problem="The server's address is not valid."),
        )
    login, _, host = parts.netloc.rpartition("@")
    path = parts.path.rstrip("/")
    if provider.name in ("anthropic", "google"):
        path = re.sub(r"/v1(beta)?$", "", path)  # their SDKs add the version
    elif provider.name == "ollama":
        path = path or "/v1"
    if login and ":" not in login:
        login += ":"
    return f"{parts.scheme}://{host}{path}", unquote(login), parts.query


def _configured_key(provider: Provider, settings: Settings) -> str:
    if settings.api_key and _owns_key(provider, settings):
        return settings.api_key.strip()
    return ""


def _owns_key(provider: Provider, settings: Settings) -> bool:
    """`api_key` is for one server, so a child model that is served elsewhere does not get it."""
    if settings.base_url or not settings.model:
        return True
    prefix = settings.model.partition(":")[0]
    return any(main.name == prefix and main.url == provider.url for main in PROVIDERS)
