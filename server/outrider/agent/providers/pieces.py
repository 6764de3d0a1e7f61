"""A pydantic-ai model for an API that pydantic-ai has no client for."""

from __future__ import annotations

import itertools
import json
from abc import abstractmethod
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing, asynccontextmanager
from dataclasses import dataclass
from typing import Any

from pydantic_ai import RunContext
from pydantic_ai import messages as ai
from pydantic_ai.models import Model, ModelRequestParameters, StreamedResponse
from pydantic_ai.models.function import AgentInfo, DeltaThinkingPart, DeltaToolCall, FunctionModel
from pydantic_ai.profiles import ModelProfile
from pydantic_ai.settings import ModelSettings

from outrider.base.editor_model import Call, Reply, Result, Text


@dataclass(frozen=True)
class Thought:
    text: str


Piece = Text | Thought | Call | Reply


class PieceModel(Model[None]):
    """Subclasses give a response as pieces, which `FunctionModel` turns into a stream."""

    def __init__(self, name: str, profile: ModelProfile) -> None:
        super().__init__(profile=profile)
        self.name = name

    @abstractmethod
    def respond(self, messages: list[ai.ModelMessage], info: AgentInfo) -> AsyncGenerator[Piece]:
        """The response in pieces, the last of which is a `Reply`."""

    @property
    def model_name(self) -> str:
        return self.name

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
        async def deltas(messages: list[ai.ModelMessage], info: AgentInfo) -> AsyncIterator[Any]:
            calls = itertools.count(1)
            async with aclosing(self.respond(messages, info)) as pieces:
                async for piece in pieces:
                    match piece:
                        case Text():
                            yield piece.text
                        case Thought():
                            yield {0: DeltaThinkingPart(content=piece.text)}
                        case Call():
                            arguments = json.dumps(piece.input)
                            call = DeltaToolCall(piece.name, arguments, tool_call_id=piece.id)
                            yield {next(calls): call}
                        case Reply():
                            yield {}  # `stream` exists only once something has been yielded
                            stream.finish_reason = "length" if piece.cut else "stop"
                            stream.usage.input_tokens = piece.input_tokens
                            stream.usage.output_tokens = piece.output_tokens

        model = FunctionModel(stream_function=deltas, model_name=self.name, profile=self.profile)
        async with model.request_stream(
            messages, model_settings, model_request_parameters, run_context
        ) as stream:
            yield stream


def plain(part: ai.ModelRequestPart | ai.ModelResponsePart) -> Text | Call | Result | None:
    """A part of the history as text, a call or a result. None for others, such as thinking."""
    match part:
        case ai.ToolCallPart():
            return Call(id=part.tool_call_id, name=part.tool_name, input=part.args_as_dict())
        case ai.ToolReturnPart():
            return Result(id=part.tool_call_id, text=part.model_response_str())
        case ai.RetryPromptPart(tool_name=str()):
            return Result(id=part.tool_call_id, text=part.model_response())
        case ai.RetryPromptPart():
            return Text(text=part.model_response())
        case ai.TextPart() | ai.SystemPromptPart() | ai.UserPromptPart() if part.content:
            items = [part.content] if isinstance(part.content, str) else part.content
            return Text(text="\n\n".join(str(getattr(at, "content", at)) for at in items))
    return None
