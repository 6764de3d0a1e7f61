"""What a script is given, and what it may return besides a string."""

import uuid
from collections.abc import Mapping
from dataclasses import dataclass, field

# The usage that every answer reports.
INPUT_TOKENS = 100
OUTPUT_TOKENS = 20


@dataclass(frozen=True)
class Request:
    model: str
    system: str
    prompt: str  # the last user message
    tools: list[str]  # the names offered
    results: list[str]  # tool results since the prompt
    round: int  # assistant turns since the prompt
    path: str = field(repr=False)
    headers: dict[str, str] = field(repr=False)  # names in lower case
    raw: str = field(repr=False)


class Call:
    """A tool call. A script returns a list of them."""

    def __init__(self, name, /, **arguments):
        self.id = f"call_{uuid.uuid4().hex[:12]}"
        self.name = name
        self.arguments = arguments


@dataclass(frozen=True)
class Fault:
    """An HTTP error in the API's own shape. `code` is the API's name for it.

    A 429 or 5xx is retried; the default headers let that happen without a wait.
    """

    status: int
    message: str = "scripted fault"
    headers: Mapping[str, str] = field(default_factory=lambda: {"retry-after": "0"})
    code: str | None = None


@dataclass(frozen=True)
class Cut:
    """An answer that stops half way: the body ends cleanly, or else the connection drops."""

    answer: str | list[Call]
    cleanly: bool = True


@dataclass(frozen=True)
class Page:
    """A body sent as it is, as by a server that is no model API."""

    body: str
    status: int = 200
    content_type: str = "text/html"
    headers: Mapping[str, str] | None = None
