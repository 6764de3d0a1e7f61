"""Passing on what an agent is doing as it happens, and noticing when its model falls silent."""

from __future__ import annotations

import asyncio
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
    ThinkingPartDelta,
    ToolCallPart,
    ToolCallPartDelta,
    ToolReturnPart,
)

from outrider.agent.deps import Deps
from outrider.base.printable import counted
from outrider.citations.shown import Shown
from outrider.fanout.run import Run


class Silence(Exception):
    """A response began, and then nothing came for `stall_seconds`."""


async def follow(context: RunContext[Deps], events: AsyncIterable[AgentStreamEvent]) -> None:
    """Handles one model response, or one round of tool calls."""
    deps, node, restart = context.deps, context.deps.node, True
    loop, patience = asyncio.get_running_loop(), node.run.settings.stall_seconds
    try:
        async with asyncio.timeout(None) as clock:
            async for event in events:
                if _says_something(event):
                    clock.reschedule(loop.time() + patience)
                match event:
                    case FunctionToolCallEvent(part=call):
                        node.calls.begin(call.tool_call_id, described := _described(call))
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
                            node.wrote(text, restart=restart)
                        restart = False
    except TimeoutError as error:
        raise (Silence() if clock.expired() else error) from None


def _says_something(event: AgentStreamEvent) -> bool:
    """Some servers keep a stream alive with empty pieces."""
    if not isinstance(event, PartDeltaEvent):
        return isinstance(event, PartStartEvent)
    if isinstance(delta := event.delta, ToolCallPartDelta):
        return bool(delta.args_delta or delta.tool_name_delta)
    if isinstance(delta, ThinkingPartDelta):
        return bool(delta.content_delta or delta.signature_delta or delta.provider_details)
    return not isinstance(delta, TextPartDelta) or bool(delta.content_delta)


def _described(call: ToolCallPart) -> str:
    arguments = call.args_as_dict()
    if call.tool_name == "agent" and isinstance(prompts := arguments.get("prompts"), list):
        return f"agent with {counted(len(prompts), 'prompt')}"
    if call.tool_name in ("edit", "todo", "ask", "finding"):
        return f"{call.tool_name} {arguments.get('path', '')}".strip()
    words = [v if isinstance(v, str) else f"{k}={json.dumps(v)}" for k, v in arguments.items() if v]
    return " ".join([call.tool_name, *words])


def _error(result: ToolReturnPart | RetryPromptPart) -> str | None:
    if isinstance(result, RetryPromptPart):
        return result.model_response()
    return None if result.outcome == "success" else str(result.content)
