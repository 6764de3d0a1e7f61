"""Mending tool calls that a model wrote as text, or with a list written as a string."""

from __future__ import annotations

import json
import re
from contextlib import suppress
from dataclasses import replace
from typing import Any

from pydantic_ai import ModelResponse, RunContext, TextPart, ToolCallPart, ToolDefinition
from pydantic_ai.capabilities import AbstractCapability
from pydantic_ai.models import ModelRequestContext

_OPENING = r"<tool_call>|<\|tool_call\|>|<\|python_tag\|>|\[TOOL_CALLS\]"
_BETWEEN_CALLS = re.compile(rf"(?:\s|[,;]|{_OPENING}|</tool_call>|```(?:json)?)*")
_XML_CALL = re.compile(r"<function=([\w-]+)>(.*?)</function>", re.DOTALL)
_XML_ARGUMENT = re.compile(r"<parameter=([\w-]+)>\n?(.*?)\n?</parameter>", re.DOTALL)


class RepairCalls(AbstractCapability[Any]):
    async def after_model_request(
        self, ctx: RunContext[Any], *, request_context: ModelRequestContext, response: ModelResponse
    ) -> ModelResponse:
        if response.tool_calls:
            return response
        tools = {tool.name for tool in request_context.model_request_parameters.function_tools}
        remark, calls = written_calls(response.text or "", tools)
        if not calls:
            return response
        others = [part for part in response.parts if not isinstance(part, TextPart)]
        return replace(response, parts=[*others, *([TextPart(remark)] if remark else []), *calls])

    async def before_tool_validate(
        self, ctx: RunContext[Any], *, call: ToolCallPart, tool_def: ToolDefinition, args: Any
    ) -> Any:
        given = _decoded(args)
        if not isinstance(given, dict):
            return args
        schemas = tool_def.parameters_json_schema.get("properties", {})
        lists = {
            name: _as_list(value)
            for name, value in given.items()
            if isinstance(value, str) and _takes_list(schemas.get(name, {}))
        }
        return given | lists if lists else args


def written_calls(text: str, tools: set[str]) -> tuple[str, list[ToolCallPart]]:
    """Splits a response into a remark and the calls that end it.

    A call that an answer only quotes must not be run. So calls have to reach the end of the text.
    They start at a tag outside code, or else they are the whole text and name only `tools`.
    """
    tag = re.search(rf"{_OPENING}|<function=", text)
    is_tagged = tag is not None and text.count("`", 0, tag.start()) % 2 == 0
    start = at = tag.start() if tag and is_tagged else 0
    calls: list[Any] = []
    while (at := _skipped(text, at)) < len(text):
        if xml := _XML_CALL.match(text, at):
            calls.append({"name": xml[1], "arguments": dict(_XML_ARGUMENT.findall(xml[2]))})
            at = xml.end()
            continue
        try:
            value, at = json.JSONDecoder().raw_decode(text, at)
        except (ValueError, RecursionError):
            return text, []
        calls += value if isinstance(value, list) else [value]
    parts = [part for call in calls if (part := _part(call))]
    if len(parts) < len(calls) or not (is_tagged or all(at.tool_name in tools for at in parts)):
        return text, []
    return text[:start].strip(), parts


def _skipped(text: str, at: int) -> int:
    found = _BETWEEN_CALLS.match(text, at)
    return found.end() if found else at


def _part(call: object) -> ToolCallPart | None:
    match call:
        case {"function": dict(function)}:
            return _part(function)
        case {"name": str(name), "arguments": given} | {"name": str(name), "parameters": given}:
            return ToolCallPart(name, given if isinstance(given, str) else json.dumps(given or {}))
    return None


def _decoded(value: object) -> object:
    if isinstance(value, str):
        with suppress(ValueError, RecursionError):
            return json.loads(value)
    return value


def _as_list(text: str) -> object:
    """Plain words are one item. A broken list is left for validation to send back."""
    return _decoded(text) if text.lstrip().startswith("[") or text == "null" else [text]


def _takes_list(schema: dict[str, Any]) -> bool:
    return any(choice.get("type") == "array" for choice in schema.get("anyOf", [schema]))
