"""Telling a model that has stalled from one that is thinking, or waiting in a queue."""

from __future__ import annotations

import asyncio
from collections.abc import AsyncIterable, AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from typing import Any

from pydantic_ai import ModelResponse, RunContext
from pydantic_ai import messages as ai
from pydantic_ai.capabilities import AbstractCapability
from pydantic_ai.models import ModelRequestContext

from outrider.base.errors import OutriderError
from outrider.base.remedy import Remedy

PATIENCE = 6
"""Times `stall_seconds` that a model gets while it may be loading, reading or thinking."""
_SENTENCE_ENDS = tuple(".:!?…。\N{FULLWIDTH COLON}")
"""After one, a model may think, or write a call that its server holds back until it is whole."""


class Stalled(OutriderError):
    pass


def stalled(name: str, seconds: float) -> Stalled:
    problem = f"{name} was silent for {seconds:g} s"
    remedy = Remedy(kind="setting", name="stall_seconds", problem=f"{problem}.")
    return Stalled(f"{problem}. If it needs longer, raise stall_seconds.", remedy)


@dataclass
class Activity:
    """When a server last sent anything to any of a run's agents, on the event loop's clock."""

    heard: float = 0


@dataclass
class Stalls(AbstractCapability[Any]):
    """Ends a request that stops in mid-sentence for `seconds`, or is otherwise silent for longer.

    A request that is not writing may be in a queue, so its clock restarts with all `activity`.
    """

    name: str
    seconds: float
    activity: Activity = field(default_factory=Activity)
    _heard: float | None = None
    """None while no request is out."""
    _is_mid_sentence: bool = False

    @asynccontextmanager
    async def watching(self) -> AsyncIterator[None]:
        """Raises `Stalled` from the agent's run inside it."""
        loop = asyncio.get_running_loop()
        timer: asyncio.Handle

        def look(was_overdue: bool = False) -> None:
            """It takes two looks: after a pause of this process, what came is not yet read."""
            nonlocal timer
            is_overdue = self._is_overdue(loop.time())
            if was_overdue and is_overdue:
                clock.reschedule(loop.time())
            else:
                timer = loop.call_later(min(self.seconds / 10, 1), look, is_overdue)

        self._heard = None
        try:
            async with asyncio.timeout(None) as clock:
                timer = loop.call_soon(look)
                try:
                    yield
                finally:
                    timer.cancel()
        except TimeoutError:
            if not clock.expired():
                raise
            patience = 1 if self._is_mid_sentence else PATIENCE
            raise stalled(self.name, patience * self.seconds) from None

    def _is_overdue(self, now: float) -> bool:
        if self._heard is None:
            return False
        if self._is_mid_sentence:
            return now > self._heard + self.seconds
        return now > max(self._heard, self.activity.heard) + PATIENCE * self.seconds

    async def prepare_model_request(
        self, ctx: RunContext[Any], request_context: ModelRequestContext
    ) -> ModelRequestContext:
        self._heard, self._is_mid_sentence = asyncio.get_running_loop().time(), False
        return request_context

    async def wrap_run_event_stream(
        self, ctx: RunContext[Any], *, stream: AsyncIterable[ai.AgentStreamEvent]
    ) -> AsyncIterable[ai.AgentStreamEvent]:
        async for event in super().wrap_run_event_stream(ctx, stream=stream):
            if self._heard is not None and (text := _said(event)) is not None:
                self._heard = self.activity.heard = asyncio.get_running_loop().time()
                self._is_mid_sentence = bool(text) and not text.endswith(_SENTENCE_ENDS)
            yield event

    async def on_model_request_error(
        self, ctx: RunContext[Any], *, request_context: ModelRequestContext, error: Exception
    ) -> ModelResponse:
        self._heard = None
        raise error

    async def after_model_request(
        self, ctx: RunContext[Any], *, request_context: ModelRequestContext, response: ModelResponse
    ) -> ModelResponse:
        self._heard = None
        return response


def _said(event: ai.AgentStreamEvent) -> str | None:
    """The text in an event. None for the empty pieces with which servers keep a stream alive."""
    match event:
        case (
            ai.PartStartEvent(part=ai.TextPart(content=text))
            | ai.PartDeltaEvent(delta=ai.TextPartDelta(content_delta=text))
        ):
            return text.strip() if text else None
        case ai.PartDeltaEvent(delta=ai.ToolCallPartDelta() as call):
            return "" if call.args_delta or call.tool_name_delta else None
        case ai.PartDeltaEvent(delta=ai.ThinkingPartDelta() as thought):
            return "" if thought.content_delta or thought.signature_delta else None
    return "" if isinstance(event, ai.PartStartEvent) else None
