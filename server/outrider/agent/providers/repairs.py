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

_TAG = r"<tool_call>|<tools>|<\|tool_call\|>|<\|python_tag\|>|\[TOOL_CALLS\]"
_FIRST_TAG = re.compile(rf"{_TAG}|<function=")
_FIRST_JSON = re.compile(r"^(```(json)?\s*)?[\[{]", re.MULTILINE)
_BETWEEN_CALLS = re.compile(rf"(?:\s|[,;]|{_TAG}|</(?:tool_call|tools|function)>|```(?:json)?)*")
_NAME_FIRST = re.compile(r"(?:<function=)?([\w-]+)(?:>|\[ARGS\]|(?=\s*<arg_key>))\s*")
"""How Qwen and Llama, Mistral, and GLM name a tool before its arguments."""
_XML_ARGUMENT = re.compile(
    r"<(?:parameter=|arg_key>)([\w-]+)(?:>|</arg_key>\s*<arg_value>)"
    r"\n?(.*?)\n?</(?:parameter|arg_value)>\s*",
    re.DOTALL,
)
_CITATION = re.compile(r"\w:\d")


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
    """Splits a response into a remark and the calls after it. An answer has no calls.

    A call that an answer only quotes must not be run, so one in code or in mid-sentence is none.
    """
    tag = _FIRST_TAG.search(text)
    if tag and text.count("`", 0, tag.start()) % 2 == 0:
        remark, (calls, rest) = text[: tag.start()], _read_calls(text[tag.start() :])
        starts_line = not remark.rpartition("\n")[2].strip()
        if starts_line and not calls and (named := set(re.findall(r"\w+", rest[:40])) & tools):
            calls = [ToolCallPart(min(named, key=rest.index), rest)]  # validation sends it back
        if starts_line or not rest:
            return remark.strip(), calls
    elif bare := _FIRST_JSON.search(text):
        remark, (calls, rest) = text[: bare.start()], _read_calls(text[bare.start() :])
        is_answer = rest or _CITATION.search(remark)
        if not is_answer and all(call.tool_name in tools for call in calls):
            return remark.strip(), calls
    return text, []


def _read_calls(text: str) -> tuple[list[ToolCallPart], str]:
    """The calls with which a text starts, and the rest of it."""
    calls: list[ToolCallPart] = []
    while text := _BETWEEN_CALLS.sub("", text, count=1):
        try:
            value, rest = _read_value(text)
            calls += [_part(call) for call in (value if isinstance(value, list) else [value])]
        except (ValueError, RecursionError):
            break
        text = rest
    return calls, text


def _read_value(text: str) -> tuple[object, str]:
    """The JSON with which a text starts, or a call in another form as JSON has it, and the rest."""
    if not (name := _NAME_FIRST.match(text)):
        value, end = json.JSONDecoder().raw_decode(text)
        return value, text[end:]
    arguments: dict[str, object] = {}
    end = name.end()
    if text.startswith("{", end):
        arguments, end = json.JSONDecoder().raw_decode(text, end)
    while argument := _XML_ARGUMENT.match(text, end):
        arguments[argument[1]], end = argument[2], argument.end()
    return {"name": name[1], "arguments": arguments}, text[end:]


def _part(call: object) -> ToolCallPart:
    match call:
        case {"function": dict(function)}:
            return _part(function)
        case {"name": str(name), "arguments": given} | {"name": str(name), "parameters": given}:
            return ToolCallPart(name, given if isinstance(given, str) else json.dumps(given or {}))
        case {"name": str(name), **others} if not others:
            return ToolCallPart(name, "{}")
    raise ValueError("not a call")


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
