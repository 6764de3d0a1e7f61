"""Asking a server how many tokens of context it gives a model."""

from __future__ import annotations

import asyncio
from typing import Any

import httpx2

from outrider.agent.providers.endpoint import Endpoint

_SECONDS = 10
_LISTED_AS = ("max_model_len", "context_length", "context_window", "max_context_length")
"""In `/v1/models`: by vLLM and SGLang, by OpenRouter and Together, by Groq, by Mistral."""


async def served_window(endpoint: Endpoint, http: httpx2.AsyncClient) -> int | None:
    """None if the server does not say. What it was started with outranks what the model allows."""
    version = "/v1" if endpoint.provider.name == "anthropic" else ""  # its URL has none
    llama_cpp, lm_studio, listing = await asyncio.gather(
        fetch(http, f"{endpoint.root}/props", model=endpoint.model),
        fetch(http, f"{endpoint.root}/api/v0/models"),
        fetch(http, f"{endpoint.url}{version}/models"),
    )
    slot, listed = llama_cpp.get("default_generation_settings"), _entry(listing, endpoint.model)
    sizes = [
        slot.get("n_ctx") if isinstance(slot, dict) else None,
        _entry(lm_studio, endpoint.model).get("loaded_context_length"),
        *(listed.get(field) for field in _LISTED_AS),
    ]
    return next((size for size in sizes if isinstance(size, int) and size > 0), None)


async def fetch(
    http: httpx2.AsyncClient, url: str, *, must_answer: bool = False, **query: str
) -> dict[str, Any]:
    """The JSON object at `url`, or an empty one: most servers lack most of these paths."""
    try:
        async with asyncio.timeout(None if must_answer else _SECONDS):
            reply = (await http.get(url, params=query)).raise_for_status().json()
    except httpx2.TransportError:
        if must_answer:
            raise
        return {}
    except (httpx2.HTTPError, TimeoutError, ValueError):
        return {}
    return reply if isinstance(reply, dict) else {}


def _entry(listing: dict[str, Any], model: str) -> dict[str, Any]:
    entries = listing["data"] if isinstance(listing.get("data"), list) else []
    return next((at for at in entries if isinstance(at, dict) and at.get("id") == model), {})
