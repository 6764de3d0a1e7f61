"""What the wiring queries answer with. All of it is plain data, which the cache can hold."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal, get_args

from outrider.index.model import Symbol
from outrider.index.wiring.patterns import Pattern, fit

WireKind = Literal["route", "event", "job", "table", "setting"]
Role = Literal["handles", "declares", "sends", "writes", "reads"]
KINDS: tuple[WireKind, ...] = get_args(WireKind)
ROLES: tuple[Role, ...] = get_args(Role)
"""In the order in which a wire lists its ends."""
METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS", "TRACE", "CONNECT", "WS")
ANY = "ANY"
"""The method of a route that takes them all."""
SCREEN = "SCREEN"
"""The method of a route that a router in the browser shows, and that no request reaches."""
SCREEN_NOTE = "screen"
"""The note on a handler that shows a screen, whether the server or the browser routes to it."""
GUESS_NOTE = "the URL fits only if the unknown part of this path matches"
"""The note on the end that `declares` a route which was found for a URL by that guess."""
SCHEDULED = "on a schedule"
"""How the note begins on the end that `declares` when a job runs."""
HUGE_TREE = 10_000
"""With more files than this, the costliest searches are cut short."""


@dataclass(frozen=True, order=True, slots=True)
class Place:
    path: str
    line: int


@dataclass(frozen=True, slots=True)
class End:
    """One place where a wire is declared or used."""

    role: Role
    path: str
    line: int
    """For a handler, that of its own declaration."""
    symbol: Symbol | None = None
    """The handler, or else the function or class around the line."""
    confirmed: bool = True
    via: tuple[Place, ...] = ()
    """The other lines that join it to the wire: a registration, mounts, or calls of wrappers."""
    note: str = ""
    """A few plain words, such as a schedule. Never the value of a setting."""


@dataclass(frozen=True, slots=True)
class Guard:
    """Middleware, a filter or a permission check that a request passes before its handler."""

    name: str
    place: Place
    """Where it is attached."""
    symbol: Symbol | None = None
    """Its declaration, if that is in the workspace."""


@dataclass(frozen=True, slots=True)
class Address:
    """The requests that a route takes."""

    method: str
    pattern: Pattern
    application: str = ""
    """The same for all routes that one router chooses among."""
    turn: int | None = None
    """When the router tries it. None if the router takes the most specific route."""
    ignores_case: bool = False
    forwards_to: str | None = None
    """If set, what its last parameter takes is put after this path, and routed again."""

    def fit(self, path: str) -> int | None:
        """How well a path matches: see `patterns.fit`."""
        if not self.ignores_case:
            return fit(self.pattern, path)
        return fit(tuple(at._replace(text=at.text.lower()) for at in self.pattern), path.lower())


@dataclass(frozen=True, slots=True)
class Wire:
    kind: WireKind
    name: str
    """For a route, such as `GET /items/{id}`. `…` stands for text that could not be worked out."""
    ends: tuple[End, ...]
    framework: str = ""
    aliases: tuple[str, ...] = ()
    """Its other names: a route's name, or the model of a table."""
    guards: tuple[Guard, ...] = ()
    """Outermost first."""
    address: Address | None = None

    def having(self, *roles: Role) -> list[End]:
        """Its ends that have one of these roles."""
        return [end for end in self.ends if end.role in roles]


@dataclass(frozen=True, slots=True)
class Found:
    """An end with the name that it gives, before it is joined to a wire."""

    kind: WireKind
    name: str
    """A wire's name or alias. For a route, a URL or a route's name, which may hold `HOLE`s."""
    end: End
    aliases: tuple[str, ...] = ()
    method: str = ""
    """Of a request, if it is known."""
    only_joins: bool = False
    """It makes no wire by itself, as a query on a class that may be no model."""
    bases: tuple[str, ...] = ()
    """Of a message that is sent, the classes whose handlers get it too."""


Reason = Literal[
    "unknown framework",  # `name` is imported there, and no rule knows it
    "not followed",  # what is mounted there could not be found
    "not mounted",  # nothing was found that mounts this router, so a prefix may be missing
    "unknown path",  # part of the path is worked out only when the application runs
    "not parsed",  # the file names the framework `name`, and could not be parsed
    "huge tree",  # settings, such as the one read there, were followed only within their files
    "nothing found",  # the framework `name` is imported there, and its rules found nothing
    "unknown use",  # what a framework is given there could not be worked out
    "model signal",  # a model's signal is handled there, and the saves that send it are not seen
    "rewritten",  # middleware sends a request to another route there, as it runs
    "URL rules",  # rules there guard routes by their URLs, and could not be worked out
]


@dataclass(frozen=True, order=True, slots=True)
class Gap:
    """A reason to think that wires are missing."""

    reason: Reason
    place: Place
    name: str = ""


@dataclass(frozen=True, slots=True)
class Wiring:
    """The wires of one kind."""

    wires: list[Wire] = field(default_factory=list)
    frameworks: list[str] = field(default_factory=list)
    """Those that were found in the workspace and have rules for this kind.

    A router in the browser is not among them, since it says nothing of what the server takes.
    """
    gaps: list[Gap] = field(default_factory=list)
    strays: list[Found] = field(default_factory=list)
    """Requests that match no route."""
