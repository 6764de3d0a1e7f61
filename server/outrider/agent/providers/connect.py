"""Opening a model by name, and what each run on it needs."""

from __future__ import annotations

import asyncio
import random
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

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
    ModelTimeoutError,
    ModelUnavailableError,
    RetryModelRequest,
)
from pydantic_ai.models import Model, ModelRequestContext

from outrider.agent.providers.editor import EditorModel, is_editors
from outrider.agent.providers.endpoint import locate
from outrider.agent.providers.models import build_model
from outrider.agent.providers.transport import http_client
from outrider.base.editor_model import Relay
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
    """The model `provider:name`. Sends nothing; a bad name, URL or key is an `OutriderError`."""
    if is_editors(name):
        if relay is None:
            raise OutriderError(f"{name} is the editor's own model, so it works only in VS Code.")
        yield EditorModel(name.partition(":")[2], relay)
        return
    endpoint = locate(name, settings)
    # Longer than stall_seconds, so that a run sees the stall before the socket gives up.
    async with await asyncio.to_thread(http_client, endpoint, 2 * settings.stall_seconds) as http:
        yield await asyncio.to_thread(build_model, endpoint, http)


def provider_capabilities() -> list[AbstractCapability[Any]]:
    """For every run on a connected model: retries, prompt caching, and no cut answers."""
    return [_RetryFaults(), Caching(), _RefuseCutAnswers()]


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
        guess = FIRST_WAIT_SECONDS * 2 ** (self._faults - 1) * random.uniform(0.5, 1)
        wait = guess if error.retry_after is None else error.retry_after
        if self._faults >= ATTEMPTS or wait > LONGEST_WAIT_SECONDS:
            raise error
        await asyncio.sleep(wait)
        raise RetryModelRequest


def _may_pass(error: Exception) -> bool:
    # A server that is not there is reported at once, and a silent one was waited for already.
    if isinstance(error, ModelConnectionError) and error.phase == "connect":
        return False
    if isinstance(error, ModelTimeoutError) and error.phase == "read":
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
