"""The editor's own model, as a pydantic-ai Model."""

from __future__ import annotations

from collections.abc import AsyncGenerator
from contextlib import aclosing

from pydantic_ai import exceptions as errors
from pydantic_ai.messages import ModelMessage, ModelResponse
from pydantic_ai.models.function import AgentInfo
from pydantic_ai.profiles import ModelProfile

from outrider.agent.providers.pieces import Piece, PieceModel, plain
from outrider.base.editor_model import Call, Message, Refused, Relay, Reply, Request, Text, Tool

_ERRORS: dict[str, type[errors.ModelAPIError]] = {
    "rateLimit": errors.ModelRateLimitError,
    "transient": errors.ModelServerError,
    "overflow": errors.ModelContextWindowExceededError,
}


class EditorModel(PieceModel):
    def __init__(self, name: str, relay: Relay, window: int | None) -> None:
        super().__init__(name, ModelProfile())
        self._relay, self._window = relay, window

    @property
    def system(self) -> str:
        return "editor"

    @property
    def context_window(self) -> int | None:
        return self._window

    async def respond(self, messages: list[ModelMessage], info: AgentInfo) -> AsyncGenerator[Piece]:
        # An editor can forbid calls only by offering no tools. Its models may then refuse a
        # history that has calls, so at a wrap-up those are told in words.
        settings = info.model_settings or {}
        may_call = settings.get("tool_choice") != "none"
        sent = [message for message in map(_message, messages) if message.parts]
        tools = [
            Tool(name=at.name, description=at.description or "", schema=at.parameters_json_schema)
            for at in info.function_tools
        ]
        request = Request(
            model=self.name,
            instructions=info.instructions or "",
            messages=sent if may_call else list(map(_in_words, sent)),
            tools=tools if may_call else [],
            max_output_tokens=settings.get("max_tokens"),
        )
        try:
            async with aclosing(self._relay(request)) as pieces:
                async for piece in pieces:
                    if isinstance(piece, Reply):  # a client may not answer `modelInfo`
                        self._window = self._window or piece.window
                    yield piece
        except Refused as refused:
            kind, wait = refused.failure.kind, refused.failure.retry_after
            raise _ERRORS[kind](self.name, str(refused), retry_after=wait) from None


def _message(message: ModelMessage) -> Message:
    parts = [piece for part in message.parts if (piece := plain(part))]
    return Message("assistant" if isinstance(message, ModelResponse) else "user", parts)


def _in_words(message: Message) -> Message:
    texts = (
        f"I used {part.name} with {part.input}." if isinstance(part, Call) else part.text
        for part in message.parts
    )
    return Message(role=message.role, parts=[Text(text="\n\n".join(texts))])
