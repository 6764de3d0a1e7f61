"""Going on after a response that broke off, or that ran out of output tokens."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace

from pydantic_ai import RunContext
from pydantic_ai import exceptions as errors
from pydantic_ai.capabilities import TRANSIENT_MODEL_ERRORS, AbstractCapability
from pydantic_ai.messages import ModelMessage, ModelRequest, ModelResponse, UserPromptPart
from pydantic_ai.models import ModelRequestContext
from pydantic_ai.settings import ModelSettings

from outrider.agent.deps import Deps
from outrider.agent.providers.connect import back_off
from outrider.agent.providers.failures import server_text

USUAL_OUTPUT = 32_000
"""Tokens for a response and its thinking, when `max_output_tokens` is not set."""
_CUTS = 2
"""How often one agent is asked again after it has run out of output."""
_LOWEST_LIMIT = 2_000
_NAMES_LIMIT = re.compile(r"max_?(completion_|output_?|new_)?tokens", re.IGNORECASE)
_BE_BRIEF = (
    "Your last response reached its limit of tokens, thinking included, and was thrown away. "
    "Give it again, with less thinking and in fewer words."
)


class _OutOfOutput(Exception):
    pass


@dataclass
class Recovery(AbstractCapability[Deps]):
    """Make one for each agent's run.

    pydantic-ai cannot repeat a request once its stream has begun. So the agent is run again, from
    the `history` that this keeps.
    """

    history: list[ModelMessage] = field(default_factory=list)
    """Up to the latest request."""
    _limit: int = USUAL_OUTPUT
    _is_limit_found: bool = False
    """The server has refused a higher one."""
    _sent: int = 0
    _has_opened: bool = False
    _breaks: int = 0
    _cuts: int = 0

    async def mend(self, error: Exception) -> None:
        """Get `history` ready for another run, or raise `error` if that would not help."""
        if isinstance(error, _OutOfOutput):
            *earlier, request = self.history
            assert isinstance(request, ModelRequest)
            parts = [*request.parts, UserPromptPart(_BE_BRIEF)]
            self.history = [*earlier, replace(request, parts=parts)]
        elif isinstance(error, errors.ModelAPIError) and self._is_limit_refused(error):
            self._limit, self._is_limit_found = self._sent // 2, True
        elif self._has_opened and isinstance(error, TRANSIENT_MODEL_ERRORS):
            self._breaks += 1
            await back_off(error, self._breaks)
        else:
            raise error

    def _is_limit_refused(self, error: errors.ModelAPIError) -> bool:
        """Many models allow less than `USUAL_OUTPUT`, and say so only by refusing it."""
        is_refusal = isinstance(error, errors.ModelHTTPError) and error.status_code in (
            400,
            402,
            422,
        )
        return (
            is_refusal
            and self._sent > _LOWEST_LIMIT
            and bool(_NAMES_LIMIT.search(server_text(error)))
        )

    async def before_model_request(
        self, ctx: RunContext[Deps], request_context: ModelRequestContext
    ) -> ModelRequestContext:
        self.history = list(ctx.messages)
        chosen = ctx.deps.node.run.settings.max_output_tokens
        limit = self._limit if self._is_limit_found else chosen or self._limit
        settings = ModelSettings(**(request_context.model_settings or {}))
        settings["max_tokens"] = limit
        return replace(request_context, model_settings=settings)

    async def prepare_model_request(
        self, ctx: RunContext[Deps], request_context: ModelRequestContext
    ) -> ModelRequestContext:
        self._sent = (request_context.model_settings or {}).get("max_tokens", 0)
        self._has_opened = True
        return request_context

    async def on_model_request_error(
        self, ctx: RunContext[Deps], *, request_context: ModelRequestContext, error: Exception
    ) -> ModelResponse:
        self._has_opened = False  # this hook hears only of errors from before the stream
        raise error

    async def after_model_request(
        self,
        ctx: RunContext[Deps],
        *,
        request_context: ModelRequestContext,
        response: ModelResponse,
    ) -> ModelResponse:
        if response.state == "complete":
            self._breaks = 0
        if response.finish_reason != "length" or self._cuts == _CUTS:
            return response
        self._cuts += 1
        if not response.tool_calls:
            # The last word may be half of a citation.
            words = (response.text or "").rpartition(" ")[0].strip()
            ctx.deps.draft = f"*Unfinished:*\n\n{words} …" if words else ctx.deps.draft
        ctx.deps.least_output = 2 * self._sent
        if not self._is_limit_found:
            self._limit = max(self._limit, 2 * self._sent)
        raise _OutOfOutput
