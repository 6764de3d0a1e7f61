"""Bounds and guesses for the tokens in a request, for a model whose tokenizer we do not have."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Sequence

from pydantic_ai.messages import ModelMessage, ModelResponse, ThinkingPart
from pydantic_ai.models import ModelRequestContext

BYTES_PER_TOKEN = 3
"""In numbered source lines. Prose has more, so a guess from this errs towards too many tokens."""
_PART_TOKENS = 20
_PIECE = re.compile(r"[^\w\s]?[^\W\d]+|\d{1,3}|[^\w\s]+")
"""Tokenizers split text about here before they merge anything, so each piece is a token or more."""


def most_tokens(request: ModelRequestContext) -> int:
    """What the provider last counted, and a token for each byte since: no text needs more."""
    return _since_count(request, 1)


def likely_tokens(request: ModelRequestContext) -> int:
    return _since_count(request, BYTES_PER_TOKEN)


def fewest_tokens(request: ModelRequestContext) -> int:
    """Leaves out schemas and thinking, which a server may shorten or drop."""
    parameters = request.model_request_parameters
    told = [part.content for part in parameters.instruction_parts or []]
    texts = [*told, *_texts(request.messages, skip=ThinkingPart)]
    return sum(len(_PIECE.findall(text)) for text in texts)


def size(messages: Sequence[ModelMessage]) -> int:
    """Bytes, with an allowance for what marks each part."""
    return sum(len(text.encode(errors="replace")) + _PART_TOKENS for text in _texts(messages))


def last_counted(messages: Sequence[ModelMessage]) -> tuple[int, ModelResponse] | None:
    """The latest response whose input the provider counted, and its place."""
    for at, message in reversed(list(enumerate(messages))):
        if isinstance(message, ModelResponse) and message.usage.input_tokens:
            return at, message
    return None


def _since_count(request: ModelRequestContext, bytes_per_token: int) -> int:
    if counted := last_counted(request.messages):
        at, response = counted
        return response.usage.total_tokens + size(request.messages[at + 1 :]) // bytes_per_token
    parameters = request.model_request_parameters
    tools = [(tool.description, tool.parameters_json_schema) for tool in parameters.function_tools]
    told = "".join(part.content for part in parameters.instruction_parts or [])
    # Tool descriptions are our own English, at four bytes or so for a token.
    described = len(json.dumps(tools)) // max(2, bytes_per_token)
    return (size(request.messages) + len(told.encode())) // bytes_per_token + described


def _texts(messages: Sequence[ModelMessage], skip: type | tuple[()] = ()) -> Iterator[str]:
    for message in messages:
        for part in message.parts:
            if not isinstance(part, skip):
                yield str(getattr(part, "content", None) or getattr(part, "args", ""))
