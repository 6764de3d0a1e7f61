"""Each provider's pydantic-ai model. An SDK is slow to import, so each is imported on use."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from pydantic_ai.profiles import ModelProfile
from pydantic_ai.profiles.openai import OpenAIModelProfile

if TYPE_CHECKING:
    from httpx2 import AsyncClient
    from openai import AsyncOpenAI
    from pydantic_ai.models import Model

    from outrider.agent.providers.endpoint import Endpoint

# Given no key, an SDK looks for one in the environment. This one never reaches the wire.
_NO_KEY = "unset"
_REFUSES_MAX_TOKENS = re.compile(r"(^|/)(o\d|gpt-[5-9])")
"""OpenAI's reasoning models, which a gateway may serve."""
_OPENAI_HOST = re.compile(r"//[^/]*\.openai\.(azure\.)?com[:/]")


def build_model(endpoint: Endpoint, http: AsyncClient, window: int | None) -> Model:
    """Blocks for as long as the SDK takes to import. With no `window`, pydantic-ai looks it up."""
    builders = {
        "anthropic": _anthropic,
        "google": _google,
        "ollama": _openai_chat,  # behind a gateway that passes on only its /v1
        "openai": _openai,
        "openai-chat": _openai_chat,
        "openrouter": _openrouter,
    }
    profile = ModelProfile(context_window=window) if window else ModelProfile()
    return builders[endpoint.provider.name](endpoint, http, profile)


def _anthropic(endpoint: Endpoint, http: AsyncClient, profile: ModelProfile) -> Model:
    from anthropic import AsyncAnthropic
    from pydantic_ai.models.anthropic import AnthropicModel
    from pydantic_ai.providers.anthropic import AnthropicProvider

    client = AsyncAnthropic(
        api_key=endpoint.key or _NO_KEY, base_url=endpoint.url, http_client=http, max_retries=0
    )
    return AnthropicModel(
        endpoint.model, provider=AnthropicProvider(anthropic_client=client), profile=profile
    )


def _google(endpoint: Endpoint, http: AsyncClient, profile: ModelProfile) -> Model:
    from google.genai import Client
    from google.genai.types import HttpOptions
    from pydantic_ai.models.google import GoogleModel
    from pydantic_ai.providers.google import GoogleProvider

    # `store` outranks the project's logging, and pydantic-ai has no setting for it.
    options = HttpOptions(
        base_url=endpoint.url,
        api_version="v1beta",
        httpx_async_client=http,
        extra_body={"store": False},
    )
    client = Client(vertexai=False, api_key=endpoint.key or _NO_KEY, http_options=options)
    return GoogleModel(endpoint.model, provider=GoogleProvider(client=client), profile=profile)


def _openai(endpoint: Endpoint, http: AsyncClient, profile: ModelProfile) -> Model:
    from pydantic_ai.models.openai import OpenAIResponsesModel, OpenAIResponsesModelSettings
    from pydantic_ai.providers.openai import OpenAIProvider

    provider = OpenAIProvider(openai_client=_openai_client(endpoint, http))
    # With nothing stored, pydantic-ai carries reasoning from one request to the next, encrypted.
    settings = OpenAIResponsesModelSettings(openai_store=False)
    return OpenAIResponsesModel(
        endpoint.model, provider=provider, profile=profile, settings=settings
    )


def _openai_chat(endpoint: Endpoint, http: AsyncClient, profile: ModelProfile) -> Model:
    from pydantic_ai.models.openai import OpenAIChatModelSettings
    from pydantic_ai.providers.openai import OpenAIProvider
    from pydantic_ai.providers.openai_compatible import OpenAICompatibleProvider

    from outrider.agent.providers.chat import ChatModel

    client = _openai_client(endpoint, http)
    provider = (
        OpenAICompatibleProvider("openai-compatible", openai_client=client)
        if endpoint.custom
        else OpenAIProvider(openai_client=client)
    )
    chat = _strict_chat(profile)
    if endpoint.custom and not _REFUSES_MAX_TOKENS.search(endpoint.model):
        # Many servers silently ignore the newer field, and then nothing bounds a response.
        chat["openai_chat_supports_max_completion_tokens"] = False
    # A project at OpenAI may log by default. Other vendors' servers may refuse the field.
    is_openais = not endpoint.custom or _OPENAI_HOST.search(endpoint.url)
    settings = OpenAIChatModelSettings(openai_store=False) if is_openais else None
    return ChatModel(endpoint.model, provider=provider, profile=chat, settings=settings)


def _openrouter(endpoint: Endpoint, http: AsyncClient, profile: ModelProfile) -> Model:
    from pydantic_ai.models.openrouter import OpenRouterModel, OpenRouterModelSettings
    from pydantic_ai.providers.openrouter import OpenRouterProvider

    provider = OpenRouterProvider(openai_client=_openai_client(endpoint, http))
    settings = OpenRouterModelSettings()
    if not endpoint.may_collect:
        settings["openrouter_provider"] = {"data_collection": "deny"}
    return OpenRouterModel(
        endpoint.model, provider=provider, profile=_strict_chat(profile), settings=settings
    )


def _openai_client(endpoint: Endpoint, http: AsyncClient) -> AsyncOpenAI:
    from openai import AsyncOpenAI

    return AsyncOpenAI(
        api_key=endpoint.key or _NO_KEY, base_url=endpoint.url, http_client=http, max_retries=0
    )


def _strict_chat(profile: ModelProfile) -> OpenAIModelProfile:
    """A stream must say that it finished; many chat templates take one system message, first."""
    strict = OpenAIModelProfile(
        openai_chat_streaming_requires_finish_reason=True,
        openai_chat_supports_multiple_system_messages=False,
        supports_inline_system_prompts=False,
    )
    if window := profile.get("context_window"):
        strict["context_window"] = window
    return strict
