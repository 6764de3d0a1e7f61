"""A model that the editor holds, and that the server reaches through its front end."""

from __future__ import annotations

from collections.abc import AsyncGenerator
from typing import Any, Literal, Protocol

from outrider.base.data import Data


class Text(Data, kw_only=True):
    kind: Literal["text"] = "text"
    text: str


class Call(Data, kw_only=True):
    kind: Literal["call"] = "call"
    id: str
    name: str
    input: dict[str, Any]


class Result(Data, kw_only=True):
    kind: Literal["result"] = "result"
    id: str
    text: str


class Message(Data):
    role: Literal["user", "assistant"]
    parts: list[Text | Call | Result]


class Tool(Data):
    name: str
    description: str
    schema: dict[str, Any]


class Request(Data):
    model: str
    instructions: str
    messages: list[Message]
    tools: list[Tool]
    max_output_tokens: int | None = None


class Reply(Data):
    input_tokens: int
    output_tokens: int
    window: int | None = None
    cut: bool = False
    """It was stopped at the output limit."""


class ModelInfo(Data):
    """The reply to `outrider/modelInfo`."""

    window: int | None = None
    """The most tokens of input that the model takes."""


class Failure(Data):
    """The `data` of an error from the editor's model, when another try may succeed."""

    kind: Literal["rateLimit", "transient", "overflow"]
    retry_after: float | None = None
    """Seconds."""


class Refused(Exception):
    def __init__(self, message: str, failure: Failure) -> None:
        super().__init__(message)
        self.failure = failure


class Relay(Protocol):
    async def window(self, model: str, /) -> int | None:
        """The most tokens of input that the model takes, if the editor says."""

    def __call__(self, request: Request, /) -> AsyncGenerator[Text | Call | Reply]:
        """The response in pieces, then one `Reply`. Closing it cancels.

        Raises `Refused` if another try may succeed, and otherwise `OutriderError`.
        """


def is_editors(model: str) -> bool:
    """Whether a model's name is that of one of the editor's own."""
    return model.partition(":")[0] == "editor"
