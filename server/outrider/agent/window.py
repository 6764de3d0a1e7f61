"""Keeping an agent's requests inside its model's context window, and noticing when one was not."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from pydantic_ai import RunContext
from pydantic_ai.capabilities import AbstractCapability, CompactionRequest, CompactionResult
from pydantic_ai.messages import ModelMessage, ModelResponse, ToolReturnPart
from pydantic_ai.models import Model, ModelRequestContext
from pydantic_ai.settings import ModelSettings
from pydantic_ai_harness import ClearToolResults

from outrider.agent.deps import Deps
from outrider.agent.sizes import BYTES_PER_TOKEN, fewest_tokens, likely_tokens, size
from outrider.base.usage import USUAL_WINDOW
from outrider.fanout.budget import THINKING_ROOM

_CLEARED = "[Cleared to make room. Call the tool again if you need this.]"
_KEPT = frozenset({"agent"})
"""Other results can be fetched again. Children's reports cannot."""
_ROUND_SHARE = 0.6
"""Of the room that is free, what one round of results may fill, so that another can follow."""
_LEAST_OUTPUT = 256
_LEAST_CUT = 1_000
"""No server's window is smaller, so a lower count of input is a placeholder and not a cut."""


class _Count(NamedTuple):
    counted: int
    fewest: int


@dataclass
class Window(AbstractCapability[Deps]):
    """Make one for each agent's run. It sets `Deps.room`, clears old results and bounds output."""

    cut_at: int | None = None
    """The tokens that the server read of a request that had more."""
    _before: _Count | None = None
    """Of the last request, unless results have been cleared since."""

    async def before_model_request(
        self, ctx: RunContext[Deps], request_context: ModelRequestContext
    ) -> ModelRequestContext:
        tokens = likely_tokens(request_context)
        if tokens > self._input_limit(request_context.model):
            ctx.request_compaction(reason="threshold")
            tokens -= _clearable(request_context.messages[:-1])
        settings = ModelSettings(**(request_context.model_settings or {}))
        window = self.cut_at or request_context.model.context_window
        if window and request_context.model.system != "editor":  # whose window is for input alone
            fitting = max(_LEAST_OUTPUT, int(0.97 * window) - tokens)
            settings["max_tokens"] = min(settings.get("max_tokens", fitting), fitting)
        return replace(request_context, model_settings=settings)

    async def compact_history(
        self, ctx: RunContext[Deps], request: CompactionRequest
    ) -> CompactionResult | None:
        """Clears every result that the model has read. It has not read the latest round's."""
        self._before = None
        unread = sum(isinstance(part, ToolReturnPart) for part in request.messages[-1].parts)
        clear = ClearToolResults[Deps](keep_pairs=unread, exclude_tools=_KEPT, placeholder=_CLEARED)
        return await clear.compact_history(ctx, request)

    async def after_model_request(
        self,
        ctx: RunContext[Deps],
        *,
        request_context: ModelRequestContext,
        response: ModelResponse,
    ) -> ModelResponse:
        counted = response.usage.input_tokens
        if self._was_cut(request_context, counted) and counted >= _LEAST_CUT:
            self.cut_at = max(counted, self.cut_at or 0)
        used = response.usage.total_tokens
        if not counted:
            used = likely_tokens(request_context) + size([response]) // BYTES_PER_TOKEN
        lasting = max(0, used - _clearable(request_context.messages))
        free = max(0, self._input_limit(request_context.model) - lasting)
        ctx.deps.room = int(_ROUND_SHARE * free * BYTES_PER_TOKEN) // max(
            1, len(response.tool_calls)
        )
        return response

    def _was_cut(self, request: ModelRequestContext, counted: int) -> bool:
        """Whether the server counted less than was sent, or stopped at a limit of its own."""
        fewest, before = fewest_tokens(request), self._before
        self._before = _Count(counted, fewest)
        if counted < 0.8 * fewest:
            return True
        is_round = any((counted + short).bit_count() == 1 for short in (0, 1))
        if is_round and counted < 1.25 * fewest:
            return True
        # The count must grow with the results, unless tools or old thinking could be left out.
        may_call = (request.model_settings or {}).get("tool_choice") != "none"
        only_results = all(isinstance(at, ToolReturnPart) for at in request.messages[-1].parts)
        if not (before and may_call and only_results and counted < 2 * fewest):
            return False
        grown = fewest - before.fewest
        return grown > 200 and counted - before.counted < grown / 4

    def _input_limit(self, model: Model) -> int:
        window = self.cut_at or model.context_window or USUAL_WINDOW
        return window - max(window // 8, min(THINKING_ROOM, window // 4))


def _clearable(messages: Sequence[ModelMessage]) -> int:
    """The tokens that clearing these messages' results frees, guessed low."""
    results = (part for at in messages for part in at.parts if isinstance(part, ToolReturnPart))
    sizes = (len(str(part.content)) for part in results if part.tool_name not in _KEPT)
    return sum(max(0, length - len(_CLEARED)) for length in sizes) // (BYTES_PER_TOKEN + 1)
