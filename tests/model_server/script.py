"""What a script is given, and what it may return besides a string."""

import json
import re
import threading
import uuid
from collections.abc import Mapping
from dataclasses import dataclass, field

# The usage that an answer reports, unless it is `Billed`.
INPUT_TOKENS = 100
OUTPUT_TOKENS = 20


@dataclass(frozen=True)
class Request:
    model: str
    system: str
    message: str  # the user's last
    tools: list[str]  # the names offered
    results: list[str]  # tool results since the prompt
    round: int  # assistant turns since the prompt
    path: str = field(repr=False)
    headers: dict[str, str] = field(repr=False)  # names in lower case
    raw: str = field(repr=False)

    @property
    def prompt(self):
        """The message without what the index found for it."""
        return re.sub(r"(?s)<from_the_index>.*</from_the_index>\n\n", "", self.message)


class Call:
    """A tool call. A script returns a list of them."""

    def __init__(self, name, /, **arguments):
        self.id = f"call_{uuid.uuid4().hex[:12]}"
        self.name = name
        self.arguments = arguments
        self.text = json.dumps(arguments)


class Garbled(Call):
    """A call whose arguments are not JSON."""

    def __init__(self, name):
        super().__init__(name)
        self.text = '{"path": shop'


@dataclass(frozen=True)
class Billed:
    """An answer with the usage that it reports, and the seconds between its events."""

    answer: str | list[Call]
    input: int = INPUT_TOKENS
    output: int = OUTPUT_TOKENS
    pause: float = 0
    cached: int = 0  # of the input
    is_cut: bool = False  # by the output limit
    silence: float = 0  # before the first event


@dataclass(frozen=True)
class Hang:
    """Half an answer, or only the headers, and then no more until the client hangs up."""

    answer: str | None = None
    kept_alive: bool = False
    closed: threading.Event = field(default_factory=threading.Event)


class Reset:
    """The connection drops with no reply."""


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
