"""Chat Completions from servers that number their streamed tool calls wrongly."""

from __future__ import annotations

import json
from collections.abc import AsyncIterator
from dataclasses import dataclass

from openai.types.chat import ChatCompletionChunk
from openai.types.chat.chat_completion_chunk import ChoiceDeltaToolCall, ChoiceDeltaToolCallFunction
from pydantic_ai.models.openai import OpenAIChatModel, OpenAIStreamedResponse


class ChatModel(OpenAIChatModel):
    @property
    def streamed_response_cls(self) -> type[OpenAIStreamedResponse]:
        return _Renumbered


@dataclass
class _Call:
    number: int
    id: str | None
    name: str | None
    arguments: str = ""

    def is_ended_by(
        self, piece: ChoiceDeltaToolCall, function: ChoiceDeltaToolCallFunction
    ) -> bool:
        """Whether `piece` begins another call: by a new id, or by more after whole arguments."""
        if function.name and piece.id and self.id and piece.id != self.id:
            return True
        is_new_name = function.name and (function.name != self.name or not piece.id)
        if not (is_new_name or (function.arguments or "").lstrip().startswith("{")):
            return False
        try:
            json.loads(self.arguments)
        except ValueError:
            return False
        return True


class _Renumbered(OpenAIStreamedResponse):
    """Some servers give every call `index: 0`, or no index, which would merge the calls.

    Some also repeat a call's name in each piece, and pydantic-ai would join the names.
    """

    async def validate_chunks(self) -> AsyncIterator[ChatCompletionChunk]:
        calls: list[_Call] = []
        latest: dict[int, _Call] = {}  # by the server's index
        async for chunk in super().validate_chunks():
            delta = chunk.choices[0].delta if chunk.choices else None
            for piece in (delta.tool_calls or []) if delta else []:
                call = latest.get(piece.index)
                function = piece.function = piece.function or ChoiceDeltaToolCallFunction()
                if call is None or call.is_ended_by(piece, function):
                    if any(earlier.id == piece.id for earlier in calls):
                        piece.id = None  # pydantic-ai makes one up
                    function.name = function.name or (call.name if call else None)
                    calls.append(call := _Call(len(calls), piece.id, function.name))
                    latest[piece.index] = call
                elif function.name == call.name:
                    function.name = None
                call.arguments += function.arguments or ""
                piece.index = call.number
            yield chunk
