"""A tour's parts in order, and the links among them."""

from __future__ import annotations

from dataclasses import dataclass

from outrider.answers import onward, unseen
from outrider.answers.answer import Block, Excerpt, Pending, plain
from outrider.answers.tour.flow import of_topic
from outrider.answers.tour.parts import Part, Parts, name_of
from outrider.answers.tour.project import of_project
from outrider.base.errors import OutriderError
from outrider.base.tours import StepLink
from outrider.index.model import Symbol
from outrider.index.queries.call_graph import Route
from outrider.index.queries.import_graph import imported_files
from outrider.index.snapshot import CALLABLE, Snapshot
from outrider.index.wiring.links import RUNNING

MAX_STEPS = 16
_RUNNING_CODE = (*RUNNING, "code", "guard")
_VERBS = {"router": "routes to", "guard": "guards", "sender": "sends", "test": "tests"}
_Link = tuple[str, bool]
"""An arrow's label, and whether it is certain."""


@dataclass(frozen=True)
class Planned:
    part: Part
    code: Excerpt
    """All of the part's lines."""
    links: list[StepLink]
    leads: list[Pending]
    """Where its calls go, for a child that studies it."""


def plan(topic: str, snapshot: Snapshot) -> list[Planned]:
    """The steps of a topic's tour or, with no topic, of the project's."""
    parts = Parts(snapshot)
    tour = _distinct(of_topic(parts, topic) if topic else of_project(parts))[:MAX_STEPS]
    if not tour:
        raise OutriderError(plain(unseen.nothing(snapshot, "is a README, a manifest or source")))
    return [
        Planned(part, _code(snapshot, part), _links(parts, part, tour), _leads(parts, part))
        for part in tour
    ]


def _distinct(parts: list[Part]) -> list[Part]:
    """Each place once. A title that is taken gains words on where it is."""
    places: dict[tuple[str, int], Part] = {}
    for part in parts:
        titles = {other.title for other in places.values()}
        name = name_of(part.symbol)
        where = part.symbol.path if name in part.title else name
        for ending in (f" in {where}", f" at {part.symbol.path}:{part.lines[0]}"):
            part.title += ending * (part.title in titles)
        places.setdefault((part.symbol.path, part.lines[0]), part)
    return list(places.values())


def _code(snapshot: Snapshot, part: Part) -> Excerpt:
    first, last = part.lines
    return Excerpt(snapshot.read(part.symbol.path), part.symbol, list(range(first, last + 1)))


def _leads(parts: Parts, part: Part) -> list[Pending]:
    if part.symbol.kind not in CALLABLE:
        return []
    found = parts.follow(part.symbol)
    blocks: list[Block] = [onward.calls(parts.snapshot, found)]
    return [Pending.of("calls", "", *blocks, *onward.effects(parts.snapshot, found))]


def _links(parts: Parts, part: Part, tour: list[Part]) -> list[StepLink]:
    """The arrows from a part. What it reaches only through another part is left to that one."""
    stops = {at.symbol for at in tour if at is not part and at.kind in _RUNNING_CODE}
    links = []
    for number, other in enumerate(tour):
        if other is part or "about" in (part.kind, other.kind):
            continue
        link = _wired(part, other) or _reached(parts, part, other, stops)
        if not link and number > tour.index(part):
            link = _imported(parts.snapshot, part, other)
        if link:
            links.append(StepLink(to=number, label=link[0], confirmed=link[1]))
    return links


def _wired(part: Part, other: Part) -> _Link | None:
    if _holds(part.symbol, other.symbol) and part.kind in RUNNING and other.kind == "code":
        return "holds", True
    is_wired = part.kind in _VERBS and other.kind in RUNNING and other.wires[0] in part.wires
    return (_VERBS[part.kind], True) if is_wired else None


def _reached(parts: Parts, part: Part, other: Part, stops: set[Symbol]) -> _Link | None:
    """How a function's calls lead to another part, without passing any of `stops`."""
    if part.symbol.kind not in CALLABLE or part.kind in ("sender", "test", "table"):
        return None
    if other.kind == "setting" or (part.kind, other.kind) == ("start", "table"):
        return None  # nearly everything would have these arrows
    found, place = parts.follow(part.symbol), other.symbol
    ways: list[tuple[str, Route, bool]] = [
        (at.end.role, at.route, at.end.confirmed)
        for at in found.effects
        if at.wire in other.wires and other.kind in (*RUNNING, "table")
        if not any(edge.target in stops for edge in at.route)
    ]
    ways = ways or [
        ("calls", way, True)
        for at, way in found.routes.items()
        if way and other.kind != "table" and _holds(place, at) and not _holds(place, part.symbol)
        if not any(edge.target in stops for edge in way[:-1])
    ]
    links = [(verb, is_sure and not any(at.guessed for at in way)) for verb, way, is_sure in ways]
    return max(links, key=lambda link: (link[1], link[0] != "reads"), default=None)


def _holds(outer: Symbol, inner: Symbol) -> bool:
    return outer.path == inner.path and outer.covers(inner.first_line)


def _imported(snapshot: Snapshot, part: Part, other: Part) -> _Link | None:
    is_shared = other.kind in ("core", "router") and part.kind != "test"
    is_used = is_shared and other.symbol.path in imported_files(snapshot, part.symbol.path)
    return ("imports", True) if is_used else None
