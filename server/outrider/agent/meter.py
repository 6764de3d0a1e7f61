"""Each request's way through the run's budget and throttle."""

from __future__ import annotations

import asyncio
from dataclasses import dataclass, replace

from pydantic_ai import RequestUsage, RunContext
from pydantic_ai import exceptions as errors
from pydantic_ai.capabilities import AbstractCapability, CapabilityOrdering
from pydantic_ai.messages import ModelResponse, OperatorSource, OperatorText
from pydantic_ai.models import Model, ModelRequestContext
from pydantic_ai.settings import ModelSettings
from pydantic_ai_harness.wrap_up_at_limits import DEFAULT_WRAP_UP_PROMPT, WrapUpAtLimits, WrapUpPart

from outrider.agent.deps import Deps
from outrider.agent.providers.connect import CONGESTION
from outrider.agent.providers.pieces import PieceModel
from outrider.agent.sizes import last_counted, most_tokens, size
from outrider.base.usage import Context, Usage
from outrider.fanout.budget import Wish
from outrider.fanout.prices import Price
from outrider.fanout.run import Run

_GROWTH = 32_000
"""Tokens by which a context may grow before its last request, and so reach a dearer rate."""


@dataclass
class Meter(AbstractCapability[Deps]):
    """Make one for each agent's run: it knows whether that agent has a place in the throttle."""

    _entered: bool = False
    _owing: bool = False
    """A try was sent and not refused, and its usage has not been reported."""

    _was_told_to_end: bool = False

    def interrupted(self, deps: Deps) -> None:
        """Pay for a request that was cut short, and give back its place in the throttle."""
        if self._owing:
            deps.account.lost()
            _count_try(deps)
        self._owing = False
        deps.account.withdraw()
        self._leave(deps)

    def close(self, deps: Deps) -> None:
        self.interrupted(deps)
        deps.account.close()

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
        account, context = ctx.deps.account, most_tokens(request_context)
        account.price = price_of(request_context.model, context + _GROWTH)
        counted = last_counted(request_context.messages)
        before = counted[1].usage if counted else RequestUsage()
        is_cached = before.cache_read_tokens or before.cache_write_tokens
        cached = before.input_tokens if is_cached else 0
        wish = Wish(context, cached, settings["max_tokens"], ctx.deps.least_output)
        grant = await account.reserve(wish, is_last=wrapping_up)
        if grant.is_last and not wrapping_up:
            prompt, source = OperatorText(DEFAULT_WRAP_UP_PROMPT), OperatorSource()
            ctx.enqueue(
                WrapUpPart(
                    content=prompt, source=source, scope="request", limit="total_tokens_limit"
                )
            )
            # Forbidding tools empties Anthropic's cache, so there words alone are tried first.
            if self._was_told_to_end or not before.cache_write_tokens:
                settings["tool_choice"] = "none"
            self._was_told_to_end = True
        settings["max_tokens"] = grant.output
        return replace(request_context, model_settings=settings)

    async def prepare_model_request(
        self, ctx: RunContext[Deps], request_context: ModelRequestContext
    ) -> ModelRequestContext:
        node = ctx.deps.node
        if self._owing:
            self._owing = False
            _count_try(ctx.deps)
            ctx.deps.account.again()
        if not self._entered:
            await node.run.throttle.enter(
                lambda: node.doing("waiting for the rate limit", rate_limited=True)
            )
            self._entered = True
        self._owing = True
        node.doing("thinking")
        return request_context

    async def on_model_request_error(
        self, ctx: RunContext[Deps], *, request_context: ModelRequestContext, error: Exception
    ) -> ModelResponse:
        refusals = (errors.ModelHTTPError, errors.ModelRequestRejectedError, *CONGESTION)
        if isinstance(error, refusals) or getattr(error, "phase", "") == "connect":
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
        # The name of a local or editor's model may match one that has a price elsewhere.
        is_priced = not isinstance(request_context.model, PieceModel)
        used = Usage(
            requests=1,
            input_tokens=reported.input_tokens or (account.asking.context if account.asking else 0),
            output_tokens=reported.output_tokens or size([response]),
            cached_tokens=reported.cache_read_tokens,
            editor_requests=account.price.is_editors,
            cost=float(reported.cost) if is_priced and reported.cost is not None else None,
        )
        if response.state == "incomplete":  # what it reports stops short too
            account.lost()
        else:
            account.settle(used, is_cached=bool(used.cached_tokens or reported.cache_write_tokens))
        if isinstance(node, Run):
            window = request_context.model.context_window
            node.state.context = Context(tokens=used.tokens, window=window)
        node.spent(used)
        return response

    def _leave(self, deps: Deps) -> None:
        if self._entered:
            deps.node.run.throttle.leave()
        self._entered = False


def _count_try(deps: Deps) -> None:
    """A try that reported no usage has still used up some of the editor's quota."""
    if deps.account.price.is_editors:
        deps.node.spent(Usage(editor_requests=1, cost=None))


def price_of(model: Model, context: int = _GROWTH) -> Price:
    """The rates for a request of `context` tokens. The first call blocks, to load all prices."""
    if isinstance(model, PieceModel):
        return Price(is_editors=model.system == "editor")

    def rates(written: int = 0, read: int = 0) -> tuple[float, float]:
        quote = ModelResponse(
            [],
            usage=RequestUsage(
                input_tokens=context,
                output_tokens=context,
                cache_write_tokens=written,
                cache_read_tokens=read,
            ),
            model_name=model.model_name,
            provider_name=model.system,
            provider_url=model.base_url,
        ).cost()
        return float(quote.input_price) / context, float(quote.output_price) / context

    try:
        plain, output = rates()
        written, cached = rates(written=context)[0], rates(read=context)[0]
    except (LookupError, ValueError):
        return Price()
    return Price(max(plain, written), cached, output)
