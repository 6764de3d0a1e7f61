"""Each request's way through the run's budget and throttle."""

from __future__ import annotations

import asyncio
import json
from dataclasses import dataclass, replace

from pydantic_ai import RequestUsage, RunContext
from pydantic_ai import exceptions as errors
from pydantic_ai.capabilities import AbstractCapability, CapabilityOrdering
from pydantic_ai.messages import ModelMessage, ModelResponse, OperatorSource, OperatorText
from pydantic_ai.models import Model, ModelRequestContext
from pydantic_ai.settings import ModelSettings
from pydantic_ai_harness.wrap_up_at_limits import DEFAULT_WRAP_UP_PROMPT, WrapUpAtLimits, WrapUpPart

from outrider.agent.deps import Deps
from outrider.agent.providers.connect import CONGESTION
from outrider.base.usage import Context, Usage
from outrider.fanout.budget import Price
from outrider.fanout.run import Run

_DEAR_TOKENS = 300_000
"""Past the size at which some providers charge more."""
_CACHE_WRITE = 1.25
_PART_TOKENS = 20


@dataclass
class Meter(AbstractCapability[Deps]):
    """Make one for each agent's run: it knows whether that agent has a place in the throttle."""

    _entered: bool = False
    _owing: bool = False
    """A try was sent and not refused, and its usage has not been reported."""

    def close(self, deps: Deps) -> None:
        """Give back all that the agent holds, paying for a request that was cut short."""
        if self._owing:
            deps.account.lost()
        self._owing = False
        deps.account.close()
        self._leave(deps)

    def get_ordering(self) -> CapabilityOrdering:
        return CapabilityOrdering(wrapped_by=[WrapUpAtLimits])

    async def before_model_request(
        self, ctx: RunContext[Deps], request_context: ModelRequestContext
    ) -> ModelRequestContext:
        if ctx.deps.node.stopped:  # something swallowed its cancellation
            raise asyncio.CancelledError
        settings = ModelSettings(**(request_context.model_settings or {}))
        wrapping_up = settings.get("tool_choice") == "none"
        ctx.deps.node.doing("thinking")
        grant = await ctx.deps.account.reserve(_most_tokens(request_context), is_last=wrapping_up)
        if grant.is_last and not wrapping_up:
            prompt, source = OperatorText(DEFAULT_WRAP_UP_PROMPT), OperatorSource()
            ctx.enqueue(
                WrapUpPart(
                    content=prompt, source=source, scope="request", limit="total_tokens_limit"
                )
            )
            settings["tool_choice"] = "none"
        settings["max_tokens"] = grant.output
        return replace(request_context, model_settings=settings)

    async def prepare_model_request(
        self, ctx: RunContext[Deps], request_context: ModelRequestContext
    ) -> ModelRequestContext:
        node = ctx.deps.node
        if self._owing:
            self._owing = False
            ctx.deps.account.again()
        if not self._entered:
            await node.run.throttle.enter(lambda: node.doing("waiting for the rate limit"))
            self._entered = True
        self._owing = True
        node.doing("thinking")
        return request_context

    async def on_model_request_error(
        self, ctx: RunContext[Deps], *, request_context: ModelRequestContext, error: Exception
    ) -> ModelResponse:
        if isinstance(error, errors.ModelHTTPError) or getattr(error, "phase", "") == "connect":
            self._owing = False
        ctx.deps.node.doing("waiting to try again")
        if isinstance(error, CONGESTION) and ctx.deps.node.run.throttle.refused(error.retry_after):
            self._leave(ctx.deps)
            raise errors.RetryModelRequest
        raise error

    async def after_model_request(
        self,
        ctx: RunContext[Deps],
        *,
        request_context: ModelRequestContext,
        response: ModelResponse,
    ) -> ModelResponse:
        node, account, reported = ctx.deps.node, ctx.deps.account, response.usage
        if not self._owing:  # it was left behind, and has paid
            return response
        self._owing = False
        node.run.throttle.served()
        self._leave(ctx.deps)
        used = Usage(
            requests=1,
            input_tokens=reported.input_tokens or account.asking or 0,
            output_tokens=reported.output_tokens or _size([response]),
            cost=None if reported.cost is None else float(reported.cost),
        )
        if response.state == "incomplete":  # what it reports stops short too
            account.lost()
        else:
            account.settle(used)
        if isinstance(node, Run):
            window = request_context.model.context_window
            node.state.context = Context(tokens=used.tokens, window=window)
        node.spent(used)
        return response

    def _leave(self, deps: Deps) -> None:
        if self._entered:
            deps.node.run.throttle.leave()
        self._entered = False


def price_of(model: Model) -> Price:
    usage = RequestUsage(input_tokens=_DEAR_TOKENS, output_tokens=_DEAR_TOKENS)
    sample = ModelResponse(
        [],
        usage=usage,
        model_name=model.model_name,
        provider_name=model.system,
        provider_url=model.base_url,
    )
    try:
        quote = sample.cost()
    except (LookupError, ValueError):
        return Price()
    return Price(
        _CACHE_WRITE * float(quote.input_price) / _DEAR_TOKENS,
        float(quote.output_price) / _DEAR_TOKENS,
    )


def _most_tokens(request: ModelRequestContext) -> int:
    """What the provider last counted, and a token for each byte since: no text needs more."""
    messages = request.messages
    for at, message in reversed(list(enumerate(messages))):
        if isinstance(message, ModelResponse) and message.usage.input_tokens:
            return message.usage.total_tokens + _size(messages[at + 1 :])
    parameters = request.model_request_parameters
    tools = [(tool.description, tool.parameters_json_schema) for tool in parameters.function_tools]
    instructions = [part.content for part in parameters.instruction_parts or []]
    # Tool descriptions are our own English, at four bytes or so for a token.
    return _size(messages) + len("".join(instructions).encode()) + len(json.dumps(tools)) // 2


def _size(messages: list[ModelMessage]) -> int:
    texts = (
        str(getattr(part, "content", None) or getattr(part, "args", ""))
        for m in messages
        for part in m.parts
    )
    return sum(len(text.encode(errors="replace")) + _PART_TOKENS for text in texts)
