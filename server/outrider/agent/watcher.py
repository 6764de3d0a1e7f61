"""Passing on what an agent is doing and spending, as it happens."""

from __future__ import annotations

import json
from collections.abc import AsyncIterable
from dataclasses import dataclass
from typing import Any

from pydantic_ai import RunContext, ToolDefinition
from pydantic_ai.capabilities import AbstractCapability, ValidatedToolArgs
from pydantic_ai.exceptions import ToolFailed
from pydantic_ai.messages import (
    AgentStreamEvent,
    FunctionToolCallEvent,
    ModelResponse,
    PartDeltaEvent,
    PartStartEvent,
    TextPart,
    TextPartDelta,
    ToolCallPart,
)
from pydantic_ai.models import ModelRequestContext

from outrider.agent.deps import Deps
from outrider.base.errors import OutriderError
from outrider.base.printable import counted
from outrider.base.runs import Context, Usage
from outrider.fanout.run import Run


@dataclass
class Watcher(AbstractCapability[Deps]):
    async def before_model_request(
        self, ctx: RunContext[Deps], request_context: ModelRequestContext
    ) -> ModelRequestContext:
        ctx.deps.node.run.check_budget()
        return request_context

    async def after_model_request(
        self,
        ctx: RunContext[Deps],
        *,
        request_context: ModelRequestContext,
        response: ModelResponse,
    ) -> ModelResponse:
        node, used = ctx.deps.node, response.usage
        if isinstance(node, Run):
            window = request_context.model.context_window
            node.state.context = Context(tokens=used.total_tokens, window=window)
        node.spent(
            Usage(
                requests=1,
                input_tokens=used.input_tokens,
                output_tokens=used.output_tokens,
                cost=None if used.cost is None else float(used.cost),
            )
        )
        return response

    async def on_tool_execute_error(
        self,
        ctx: RunContext[Deps],
        *,
        call: ToolCallPart,
        tool_def: ToolDefinition,
        args: ValidatedToolArgs,
        error: Exception,
    ) -> Any:
        """A refusal goes back to the model with its reason."""
        raise ToolFailed(str(error)) if isinstance(error, OutriderError) else error


async def follow(context: RunContext[Deps], events: AsyncIterable[AgentStreamEvent]) -> None:
    """Handles one model response, or one round of tool calls."""
    node, restart = context.deps.node, True
    async for event in events:
        match event:
            case FunctionToolCallEvent(part=call):
                node.called(_described(call))
            case (
                PartStartEvent(part=TextPart(content=text))
                | PartDeltaEvent(delta=TextPartDelta(content_delta=text))
            ) if text:
                node.doing("writing")
                if isinstance(node, Run):
                    node.wrote(text, restart=restart)
                restart = False


def _described(call: ToolCallPart) -> str:
    arguments = call.args_as_dict()
    if call.tool_name == "agent" and isinstance(prompts := arguments.get("prompts"), list):
        return f"agent with {counted(len(prompts), 'prompt')}"
    words = [v if isinstance(v, str) else f"{k}={json.dumps(v)}" for k, v in arguments.items() if v]
    return " ".join([call.tool_name, *words])
