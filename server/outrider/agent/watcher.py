"""Passing on what an agent is doing as it happens."""

from __future__ import annotations

import json
from collections.abc import AsyncIterable

from pydantic_ai import RunContext
from pydantic_ai.messages import (
    AgentStreamEvent,
    CompactionEndEvent,
    FunctionToolCallEvent,
    FunctionToolResultEvent,
    PartDeltaEvent,
    PartStartEvent,
    RetryPromptPart,
    TextPart,
    TextPartDelta,
    ToolCallPart,
    ToolReturnPart,
)

from outrider.agent.deps import Deps
from outrider.base.printable import counted
from outrider.citations.shown import Shown
from outrider.fanout.run import Run


async def follow(context: RunContext[Deps], events: AsyncIterable[AgentStreamEvent]) -> None:
    """Handles one model response, or one round of tool calls."""
    deps, node, restart = context.deps, context.deps.node, True
    async for event in events:
        match event:
            case FunctionToolCallEvent(part=call):
                node.calls.begin(call.tool_call_id, described := _described(call), _place(call))
                node.doing(described)
            case FunctionToolResultEvent(part=result):
                node.calls.end(result.tool_call_id, _error(result))
            case CompactionEndEvent():
                deps.reads = Shown()
            case (
                PartStartEvent(part=TextPart(content=text))
                | PartDeltaEvent(delta=TextPartDelta(content_delta=text))
            ) if text:
                node.doing("writing")
                deps.written = ("" if restart else deps.written) + text
                if isinstance(node, Run):
                    node.wrote(text, deps.shown, restart=restart)
                restart = False


def _described(call: ToolCallPart) -> str:
    arguments = call.args_as_dict()
    if call.tool_name == "agent" and isinstance(prompts := arguments.get("prompts"), list):
        return f"agent with {counted(len(prompts), 'prompt')}"
    if call.tool_name in ("edit", "todo", "ask", "finding"):
        return f"{call.tool_name} {arguments.get('path', '')}".strip()
    words = [v if isinstance(v, str) else f"{k}={json.dumps(v)}" for k, v in arguments.items() if v]
    return " ".join([call.tool_name, *words])


def _place(call: ToolCallPart) -> tuple[str, int] | None:
    """The path and line that a call names. Its arguments have not been validated yet."""
    arguments = call.args_as_dict()
    path, line = arguments.get("path"), arguments.get("start")
    return (path, line if isinstance(line, int) else 1) if isinstance(path, str) else None


def _error(result: ToolReturnPart | RetryPromptPart) -> str | None:
    if isinstance(result, RetryPromptPart):
        return result.model_response()
    return None if result.outcome == "success" else str(result.content)
