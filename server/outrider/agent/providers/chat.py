"""Chat Completions from servers that number their streamed tool calls wrongly."""

from __future__ import annotations

import json
from collections.abc import AsyncIterator
from dataclasses import dataclass

from openai.types.chat import ChatCompletionChunk
from openai.types.chat.chat_completion_chunk import ChoiceDeltaToolCall
from pydantic_ai.models.openai import OpenAIChatModel, OpenAIStreamedResponse


class ChatModel(OpenAIChatModel):
    @property
    def streamed_response_cls(self) -> type[OpenAIStreamedResponse]:
        return _Renumbered


@dataclass
class _Call:
    number: int
    id: str | None
    arguments: str = ""

    def is_ended_by(self, piece: ChoiceDeltaToolCall) -> bool:
        """Whether `piece` begins another call: it has a name, and a new id or new arguments."""
        if not (piece.function and piece.function.name):
            return False
        if piece.id and self.id and piece.id != self.id:
            return True
        try:
            json.loads(self.arguments)
        except ValueError:
            return False
        return bool(piece.function.arguments) or not piece.id


class _Renumbered(OpenAIStreamedResponse):
    """Some servers give every call `index: 0`, or no index, which would merge the calls."""

    async def validate_chunks(self) -> AsyncIterator[ChatCompletionChunk]:
        calls: list[_Call] = []
        latest: dict[int, _Call] = {}  # by the server's index
        async for chunk in super().validate_chunks():
            delta = chunk.choices[0].delta if chunk.choices else None
            for piece in (delta.tool_calls or []) if delta else []:
                call = latest.get(piece.index)
                if call is None or call.is_ended_by(piece):
                    if any(earlier.id == piece.id for earlier in calls):
                        piece.id = None  # pydantic-ai makes one up
                    calls.append(call := _Call(len(calls), piece.id))
                    latest[piece.index] = call
                call.arguments += (piece.function.arguments or "") if piece.function else ""
                piece.index = call.number
            yield chunk
