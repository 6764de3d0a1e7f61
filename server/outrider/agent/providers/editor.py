"""The editor's own model, as a pydantic-ai Model."""

from __future__ import annotations

from collections.abc import AsyncGenerator, AsyncIterator, Iterator
from contextlib import aclosing, asynccontextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

from pydantic_ai import RequestUsage, RunContext
from pydantic_ai import messages as ai
from pydantic_ai.models import Model, ModelRequestParameters, StreamedResponse
from pydantic_ai.settings import ModelSettings

from outrider.base.editor_model import Call, Message, Relay, Reply, Request, Result, Text, Tool


def is_editors(name: str) -> bool:
    return name.partition(":")[0] == "editor"


class EditorModel(Model[None]):
    def __init__(self, name: str, relay: Relay) -> None:
        super().__init__()
        self._name, self._relay = name, relay
        self.window: int | None = None
        """Known once the editor has replied."""

    @property
    def model_name(self) -> str:
        return self._name

    @property
    def system(self) -> str:
        return "editor"

    @property
    def context_window(self) -> int | None:
        return self.window

    async def request(
        self,
        messages: list[ai.ModelMessage],
        model_settings: ModelSettings | None,
        model_request_parameters: ModelRequestParameters,
    ) -> ai.ModelResponse:
        async with self.request_stream(
            messages, model_settings, model_request_parameters
        ) as stream:
            async for _ in stream:
                pass
            return stream.get()

    @asynccontextmanager
    async def request_stream(
        self,
        messages: list[ai.ModelMessage],
        model_settings: ModelSettings | None,
        model_request_parameters: ModelRequestParameters,
        run_context: RunContext[Any] | None = None,
    ) -> AsyncGenerator[StreamedResponse]:
        _, parameters = self.prepare_request(model_settings, model_request_parameters)
        # An editor cannot forbid tool calls, and its models may refuse a history of calls to
        # tools that are not offered. So at a wrap-up the tools stay, and only the words ask.
        tools = [
            Tool(name=at.name, description=at.description or "", schema=at.parameters_json_schema)
            for at in parameters.declared_function_tools
        ]
        request = Request(
            model=self._name,
            instructions="\n\n".join(part.content for part in parameters.instruction_parts or []),
            messages=[message for message in map(_message, messages) if message.parts],
            tools=tools,
            max_output_tokens=(model_settings or {}).get("max_tokens"),
        )
        async with aclosing(self._relay(request)) as pieces:
            yield _Stream(parameters, self, pieces)


@dataclass
class _Stream(StreamedResponse):
    _model: EditorModel
    _pieces: AsyncGenerator[Text | Call | Reply]
    _began: datetime = field(default_factory=lambda: datetime.now(UTC))

    async def _get_event_iterator(self) -> AsyncIterator[ai.ModelResponseStreamEvent]:
        parts = self._parts_manager
        async for piece in self._pieces:
            if isinstance(piece, Text):
                for event in parts.handle_text_delta(vendor_part_id=None, content=piece.text):
                    yield event
            elif isinstance(piece, Call):
                yield parts.handle_tool_call_part(
                    vendor_part_id=None,
                    tool_name=piece.name,
                    args=piece.input,
                    tool_call_id=piece.id,
                )
            else:
                self._model.window = piece.window
                self.finish_reason = "length" if piece.cut else "stop"
                self._usage = RequestUsage(
                    input_tokens=piece.input_tokens, output_tokens=piece.output_tokens
                )

    async def close_stream(self) -> None:
        await self._pieces.aclose()

    @property
    def model_name(self) -> str:
        return self._model.model_name

    @property
    def provider_name(self) -> str:
        return self._model.system

    @property
    def provider_url(self) -> None:
        return None

    @property
    def timestamp(self) -> datetime:
        return self._began


def _message(message: ai.ModelMessage) -> Message:
    role = "assistant" if isinstance(message, ai.ModelResponse) else "user"
    return Message(role=role, parts=list(_parts(message)))


def _parts(message: ai.ModelMessage) -> Iterator[Text | Call | Result]:
    for part in message.parts:
        match part:
            case ai.ToolCallPart():
                yield Call(id=part.tool_call_id, name=part.tool_name, input=part.args_as_dict())
            case ai.ToolReturnPart():
                yield Result(id=part.tool_call_id, text=part.model_response_str())
            case ai.RetryPromptPart(tool_name=str()):
                yield Result(id=part.tool_call_id, text=part.model_response())
            case ai.RetryPromptPart():
                yield Text(text=part.model_response())
            case ai.TextPart() | ai.SystemPromptPart() | ai.UserPromptPart() if part.content:
                items = [part.content] if isinstance(part.content, str) else part.content
                yield Text(text="\n\n".join(str(getattr(at, "content", at)) for at in items))
