"""A model that the editor holds, and that the server reaches through its front end."""

from __future__ import annotations

from collections.abc import AsyncGenerator
from typing import Any, Literal, Protocol

from outrider.base.data import Data


class Text(Data):
    kind: Literal["text"] = "text"
    text: str


class Call(Data):
    kind: Literal["call"] = "call"
    id: str
    name: str
    input: dict[str, Any]


class Result(Data):
    kind: Literal["result"] = "result"
    id: str
    text: str


class Message(Data):
    role: Literal["user", "assistant"]
    parts: list[Text | Call | Result]


class Request(Data):
    model: str
    instructions: str
    messages: list[Message]
    tools: list[dict[str, Any]]
    """Each has a `name`, a `description` and a `schema`."""
    max_output_tokens: int | None = None


class Reply(Data):
    input_tokens: int
    output_tokens: int
    window: int | None = None
    cut: bool = False
    """It was stopped at the output limit."""


class Relay(Protocol):
    def __call__(self, request: Request, /) -> AsyncGenerator[Text | Call | Reply]:
        """The response in pieces, then one `Reply`, or `OutriderError`. Closing it cancels."""
