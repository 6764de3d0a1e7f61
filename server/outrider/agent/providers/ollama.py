"""Ollama through its own API. Its `/v1` cannot set the window, and silently drops what is over."""

from __future__ import annotations

import re
import uuid
from collections.abc import AsyncGenerator, AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from typing import Any, TypeVar

import httpx2
from pydantic import BaseModel, ValidationError
from pydantic_ai import exceptions as errors
from pydantic_ai.messages import ModelMessage, ModelResponse, ThinkingPart
from pydantic_ai.models.function import AgentInfo
from pydantic_ai.profiles import InlineDefsJsonSchemaTransformer, ModelProfile

from outrider.agent.providers.endpoint import Endpoint
from outrider.agent.providers.pieces import Piece, PieceModel, Thought, plain
from outrider.agent.providers.windows import fetch
from outrider.base.editor_model import Call, Reply, Result, Text

WINDOW = 32_768
"""Asked for by default. Memory grows with the window, so a model's largest is seldom practical."""
_SMALLEST_WINDOW = 4_096
# Ollama then refuses a prompt that is too long, and ends an answer that fills the window.
_LOSE_NOTHING = {"truncate": False, "shift": False}
_Reply = TypeVar("_Reply", bound=BaseModel)
_CATEGORIES: dict[int, Any] = {
    401: errors.ModelAuthenticationError,
    403: errors.ModelAuthenticationError,
    404: errors.ModelNotFoundError,
    429: errors.ModelRateLimitError,
    503: errors.ModelUnavailableError,
}


class _Function(BaseModel):
    name: str
    arguments: dict[str, Any] | None = None


class _ToolCall(BaseModel):
    function: _Function


class _Message(BaseModel):
    content: str = ""
    thinking: str = ""
    tool_calls: list[_ToolCall] | None = None


class _Chunk(BaseModel):
    message: _Message = _Message()
    error: str = ""
    done: bool = False
    done_reason: str = ""
    prompt_eval_count: int = 0
    eval_count: int = 0


class _Details(BaseModel):
    """The reply to `/api/show`."""

    model_info: dict[str, Any] | None = None
    parameters: str = ""
    remote_host: str = ""


async def is_ollama(endpoint: Endpoint, http: httpx2.AsyncClient) -> bool:
    """Whether Ollama's own API is there, whichever provider the user named."""
    if not endpoint.custom:
        return endpoint.provider.name == "ollama"
    if endpoint.provider.name in ("google", "openrouter"):
        return False
    # Silence from a server that was named as Ollama must not send requests to its `/v1`.
    is_named = endpoint.provider.name == "ollama"
    with _as_model_errors(endpoint.model):
        if "version" not in await fetch(http, f"{endpoint.root}/api/version", must_answer=is_named):
            return False
        # Some servers imitate a part of its API, but not its greeting.
        return is_named or "Ollama is running" in (await http.get(f"{endpoint.root}/")).text


async def open_ollama(
    endpoint: Endpoint, http: httpx2.AsyncClient, window: int | None
) -> OllamaModel:
    """Load the model with `window`, or else with a window that its memory allows."""
    async with _post(endpoint, http, "show", {}) as response:
        details = _parsed(_Details, await response.aread(), endpoint)
    info = details.model_info or {}
    trained = info.get(f"{info.get('general.architecture')}.context_length")
    if details.remote_host or httpx2.URL(endpoint.url).host == "ollama.com":  # nothing to load
        return OllamaModel(endpoint, http, window or trained or WINDOW)
    size = window or await _usual_window(endpoint, http, details)
    size = min(size, trained or size)
    while True:
        try:
            load = {"messages": [], "options": {"num_ctx": size}, **_LOSE_NOTHING}
            async with _post(endpoint, http, "chat", load) as response:
                await response.aread()
            return OllamaModel(endpoint, http, size)
        except errors.ModelServerError as error:
            is_too_large = re.search(r"memory|allocate", str(error.body))
            if window or size <= _SMALLEST_WINDOW or not is_too_large:
                raise
            size //= 2


async def _usual_window(endpoint: Endpoint, http: httpx2.AsyncClient, details: _Details) -> int:
    """A roomy window that is loaded already is kept, since changing it reloads the model."""
    names = (endpoint.model, f"{endpoint.model}:latest")
    for loaded in (await fetch(http, f"{endpoint.root}/api/ps")).get("models") or []:
        if loaded.get("name") in names and loaded.get("context_length", 0) >= WINDOW // 2:
            return int(loaded["context_length"])
    configured = re.search(r"^num_ctx\s+(\d+)", details.parameters, re.MULTILINE)
    return max(WINDOW, int(configured[1]) if configured else 0)


class OllamaModel(PieceModel):
    def __init__(self, endpoint: Endpoint, http: httpx2.AsyncClient, window: int) -> None:
        # Ollama drops a `$ref` from a tool's parameters.
        profile = ModelProfile(
            context_window=window, json_schema_transformer=InlineDefsJsonSchemaTransformer
        )
        super().__init__(endpoint.model, profile)
        self._endpoint, self._http = endpoint, http

    @property
    def system(self) -> str:
        return "ollama"

    async def respond(self, messages: list[ModelMessage], info: AgentInfo) -> AsyncGenerator[Piece]:
        async with _post(
            self._endpoint, self._http, "chat", self._body(messages, info)
        ) as response:
            async for line in response.aiter_lines():
                chunk = _parsed(_Chunk, line or "{}", self._endpoint)
                if chunk.error:
                    raise errors.ModelServerError(self.name, chunk.error, in_stream=True)
                for piece in _pieces(chunk):
                    yield piece
                if chunk.done:
                    return
        raise errors.ModelConnectionError(self.name, "The stream ended early", phase="read")

    def _body(self, messages: list[ModelMessage], info: AgentInfo) -> dict[str, Any]:
        settings = info.model_settings or {}
        may_call = settings.get("tool_choice") != "none"  # Ollama has no such field
        functions = [
            {
                "name": at.name,
                "description": at.description,
                "parameters": at.parameters_json_schema,
            }
            for at in info.function_tools
        ]
        system = [{"role": "system", "content": info.instructions}] if info.instructions else []
        return {
            "messages": [*system, *(sent for message in messages for sent in _sent(message))],
            "tools": [{"type": "function", "function": at} for at in functions if may_call],
            "options": {
                "num_ctx": self.context_window,
                "num_predict": settings.get("max_tokens", -1),
            },
            **_LOSE_NOTHING,
        }


def _sent(message: ModelMessage) -> Iterator[dict[str, Any]]:
    pieces = [(part, plain(part)) for part in message.parts]
    if isinstance(message, ModelResponse):
        yield {
            "role": "assistant",
            "content": "".join(at.text for _, at in pieces if isinstance(at, Text)),
            "thinking": "".join(at.content for at in message.parts if isinstance(at, ThinkingPart)),
            "tool_calls": [
                {"id": at.id, "function": {"name": at.name, "arguments": at.input}}
                for _, at in pieces
                if isinstance(at, Call)
            ],
        }
        return
    for part, piece in pieces:
        if isinstance(piece, Result):
            name = getattr(part, "tool_name", "")
            yield {
                "role": "tool",
                "content": piece.text,
                "tool_name": name,
                "tool_call_id": piece.id,
            }
        elif isinstance(piece, Text):
            yield {"role": "user", "content": piece.text}


def _pieces(chunk: _Chunk) -> Iterator[Piece]:
    if chunk.message.thinking:
        yield Thought(chunk.message.thinking)
    if chunk.message.content:
        yield Text(text=chunk.message.content)
    for call in chunk.message.tool_calls or []:
        name, arguments = call.function.name, call.function.arguments or {}
        yield Call(id=f"call_{uuid.uuid4().hex[:12]}", name=name, input=arguments)
    if chunk.done:
        yield Reply(
            input_tokens=chunk.prompt_eval_count,
            output_tokens=chunk.eval_count,
            cut=chunk.done_reason == "length",
        )


@asynccontextmanager
async def _post(
    endpoint: Endpoint, http: httpx2.AsyncClient, path: str, body: dict[str, Any]
) -> AsyncIterator[httpx2.Response]:
    url = f"{endpoint.root}/api/{path}"
    with _as_model_errors(endpoint.model):
        async with http.stream("POST", url, json={"model": endpoint.model, **body}) as response:
            if response.is_error:
                await response.aread()
                response.raise_for_status()
            yield response


@contextmanager
def _as_model_errors(name: str) -> Iterator[None]:
    """Raises what pydantic-ai's own clients would, so that retries and messages are shared."""
    try:
        yield
    except httpx2.HTTPStatusError as error:
        raise _refusal(name, error.response) from error
    except (httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.ProxyError) as error:
        raise errors.ModelConnectionError(name, "Cannot connect", phase="connect") from error
    except httpx2.TransportError as error:
        raise errors.ModelConnectionError(name, "The connection ended", phase="read") from error


def _refusal(name: str, response: httpx2.Response) -> errors.ModelHTTPError:
    status, said = response.status_code, response.text
    with suppress(ValidationError):
        said = _Chunk.model_validate_json(said).error
    usual = errors.ModelServerError if status >= 500 else errors.ModelRequestRejectedError
    category = _CATEGORIES.get(status, usual)
    if re.search(r"exceeds the (available )?context", said):
        category = errors.ModelContextWindowExceededError
    return errors.ModelHTTPError.for_category(
        category, status_code=status, model_name=name, body=said, headers=response.headers
    )


def _parsed(kind: type[_Reply], text: str | bytes, endpoint: Endpoint) -> _Reply:
    try:
        return kind.model_validate_json(text)
    except ValidationError:
        raise errors.ModelAPIError(endpoint.model, "The reply is not Ollama's") from None
