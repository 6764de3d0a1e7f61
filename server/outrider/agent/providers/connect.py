"""Opening a model by name, and what each run on it needs."""

from __future__ import annotations

import asyncio
import random
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from httpx2 import AsyncClient
from pydantic_ai import ModelResponse, RunContext
from pydantic_ai.capabilities import (
    TRANSIENT_MODEL_ERRORS,
    AbstractCapability,
    Caching,
)
from pydantic_ai.exceptions import (
    ModelAPIError,
    ModelConnectionError,
    ModelHTTPError,
    ModelRateLimitError,
    ModelUnavailableError,
    RetryModelRequest,
)
from pydantic_ai.models import Model, ModelRequestContext

from outrider.agent.providers.editor import EditorModel
from outrider.agent.providers.endpoint import Endpoint, locate
from outrider.agent.providers.failures import explain
from outrider.agent.providers.models import build_model
from outrider.agent.providers.ollama import is_ollama, open_ollama
from outrider.agent.providers.repairs import RepairCalls
from outrider.agent.providers.stalls import PATIENCE, stalled
from outrider.agent.providers.transport import http_client
from outrider.agent.providers.windows import served_window
from outrider.base.editor_model import Relay, is_editors
from outrider.base.errors import OutriderError
from outrider.base.settings import Settings

ATTEMPTS = 4
FIRST_WAIT_SECONDS = 1.0
LONGEST_WAIT_SECONDS = 60.0
CONGESTION = (ModelRateLimitError, ModelUnavailableError)
"""Retried by the run's throttle instead, which slows all its children down."""


@asynccontextmanager
async def connect(
    name: str, settings: Settings, relay: Relay | None = None
) -> AsyncIterator[Model]:
    """The model `provider:name`, with its real window where that can be asked for.

    Sends no code. A bad name, URL or key is an `OutriderError`.
    """
    window = settings.context_window
    if is_editors(name):
        if relay is None:
            raise OutriderError(f"{name} is the editor's own model, so it works only in VS Code.")
        chosen = name.partition(":")[2]
        yield EditorModel(chosen, relay, window or await relay.window(chosen))
        return
    endpoint = locate(name, settings)
    async with await asyncio.to_thread(http_client, endpoint) as http:
        patience = PATIENCE * settings.stall_seconds  # Ollama may have to load the model
        try:
            async with asyncio.timeout(patience):
                model = await _open(endpoint, http, window)
        except TimeoutError:
            raise stalled(name, patience) from None
        except ModelAPIError as error:
            raise explain(error, name, settings) or error from None
        yield model


async def _open(endpoint: Endpoint, http: AsyncClient, window: int | None) -> Model:
    if await is_ollama(endpoint, http):
        return await open_ollama(endpoint, http, window)
    if endpoint.custom and not window and endpoint.provider.name != "google":
        window = await served_window(endpoint, http)
    return await asyncio.to_thread(build_model, endpoint, http, window)


def provider_capabilities() -> list[AbstractCapability[Any]]:
    """For every run on a connected model: retries, caching, mended calls, and no cut answers."""
    return [_RetryFaults(), Caching(), RepairCalls(), _RefuseCutAnswers()]


class _RetryFaults(AbstractCapability[Any]):
    """pydantic-ai's own retries would count the throttle's tries as faults too."""

    _faults = 0

    async def for_run(self, ctx: RunContext[Any]) -> _RetryFaults:
        return _RetryFaults()

    async def before_model_request(
        self, ctx: RunContext[Any], request_context: ModelRequestContext
    ) -> ModelRequestContext:
        self._faults = 0
        return request_context

    async def on_model_request_error(
        self, ctx: RunContext[Any], *, request_context: ModelRequestContext, error: Exception
    ) -> ModelResponse:
        if not (isinstance(error, ModelAPIError) and _may_pass(error)):
            raise error
        self._faults += 1
        await back_off(error, self._faults)
        raise RetryModelRequest


async def back_off(error: ModelAPIError, faults: int) -> None:
    """Wait before another try, or raise `error` if there have been tries enough."""
    guess = FIRST_WAIT_SECONDS * 2 ** (faults - 1) * random.uniform(0.5, 1)
    wait = guess if error.retry_after is None else error.retry_after
    if faults >= ATTEMPTS or wait > LONGEST_WAIT_SECONDS:
        raise error
    await asyncio.sleep(wait)


def _may_pass(error: Exception) -> bool:
    # A server that is not there is reported at once.
    if isinstance(error, ModelConnectionError) and error.phase == "connect":
        return False
    if isinstance(error, ModelHTTPError) and error.provider_retry_hint is False:
        return False
    return isinstance(error, TRANSIENT_MODEL_ERRORS) and not isinstance(error, CONGESTION)


class _RefuseCutAnswers(AbstractCapability[Any]):
    """pydantic-ai marks a stream that ended before its last event, but goes on with it."""

    async def after_model_request(
        self, ctx: RunContext[Any], *, request_context: ModelRequestContext, response: ModelResponse
    ) -> ModelResponse:
        if response.state == "incomplete":
            name = request_context.model.model_name
            raise ModelConnectionError(name, "The stream ended early", phase="read")
        return response
