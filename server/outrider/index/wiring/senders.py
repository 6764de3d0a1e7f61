"""Joins requests, links and forms to the routes that they reach."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property

from outrider.index.search import roles
from outrider.index.wiring.choosing import RouteTable
from outrider.index.wiring.ends import ordered
from outrider.index.wiring.markup import is_page, is_script
from outrider.index.wiring.model import ANY, SCREEN, SCREEN_NOTE, End, Found, Place, Wire
from outrider.index.wiring.pages import pages
from outrider.index.wiring.patterns import HOLE, path_of
from outrider.index.wiring.terms import Reading

OWN_PAGE = "#"
"""The name that a form gives when it is sent to the URL of its own page."""
_HOST = re.compile(r"(?:[a-z+]+:)?//([^/:?]*)")
_OWN_HOST = re.compile(rf"[^.]*|127\.0\.0\.1|0\.0\.0\.0|.*\.(?:local|localhost|test|{HOLE})")
_MAX_GUESSES = 4
_MAX_BRANCHES = 2
"""A line that seems to reach more URLs has values that tracing could not tell apart."""


def with_senders(
    reading: Reading, routes: list[Wire], found: Iterable[Found]
) -> tuple[list[Wire], list[Found]]:
    """The routes with the ends that name them or match them, and the requests that match none.

    A guess is dropped where a rule has followed the same line to a route.
    """
    targets = Targets(reading, routes)
    declared = {_place(end) for wire in routes for end in wire.having("declares")}
    every = [(one, *targets.of(one)) for one in found if _place(one.end) not in declared]
    urls = defaultdict[Place, set[str]](set)
    for one, reached, _ in every:
        urls[_place(one.end)] |= _urls(reached) if "/" in one.name else set()
    sure = [one.end for one, reached, is_sure in every if reached and is_sure and one.end.confirmed]
    settled = {place for end in sure for place in (_place(end), *end.via)}
    # What follows a helper's URL is only the end of a path, and another route may be spelled so.
    helped = {_place(one.end) for one, _, _ in every if "/" not in one.name}
    added, matched = defaultdict[int, list[End]](list), set[Place]()
    for one, reached, is_sure in every:
        if reached and (one.end.confirmed or _place(one.end) not in settled):
            is_sure = is_sure and one.end.confirmed and len(urls[_place(one.end)]) <= _MAX_BRANCHES
            is_sure &= not (one.name.startswith(HOLE) and _place(one.end) in helped)
            end = replace(_in_symbol(reading, one.end), confirmed=is_sure)
            matched.add(_place(end))
            for wire in reached:
                added[id(wire.address)].append(end)  # a guess is a copy of its route
    strays = [
        one
        for one, _, _ in every
        if not one.only_joins and _place(one.end) not in matched
        if _spells_a_path(one.name)
    ]
    return [
        replace(wire, ends=ordered([*wire.ends, *ends])) if ends else wire
        for wire in routes
        for ends in [added.get(id(wire.address))]
    ], strays


def unanswered(requests: Iterable[Found]) -> list[Wire]:
    """Requests that no route here takes, each as a wire with only its sender."""
    return [
        Wire("route", f"{one.method or ANY} {url.replace(HOLE, '…')}", (one.end,))
        for one in requests
        if not one.only_joins and _spells_a_path(url := one.name.partition("?")[0])
    ]


class Targets:
    """Finds the routes that a sender means.

    What it gives is a URL if it holds a slash. Else it is a route's name, `.name` within the
    sender's own group of routes, `Controller#action`, or `OWN_PAGE`.
    """

    def __init__(self, reading: Reading, routes: list[Wire]) -> None:
        self._reading, self._routes, self._table = reading, routes, RouteTable(routes)
        self._reached: dict[tuple[str, str], tuple[list[Wire], bool]] = {}

    def of(self, sender: Found) -> tuple[list[Wire], bool]:
        """The routes, and whether it is sure that they are meant."""
        name, method = sender.name, sender.method
        if "/" in name:
            method = SCREEN if (method, sender.end.note) == ("GET", "link") else method
            if (name, method) not in self._reached:
                self._reached[name, method] = self._at(name, method)
            reached, is_sure = self._reached[name, method]
            return reached, is_sure and not _may_leave(sender)
        if name == OWN_PAGE:
            named = self._showing(sender.end.path)
        else:
            named = self._named.get(name.lower() if "#" in name else name, [])
        if name != OWN_PAGE and len(_urls(named)) > 1:
            named = [w for w in named if w.ends[0].path == sender.end.path] or named
            named = named if len(_urls(named)) <= _MAX_GUESSES else []
        taking = [wire for wire in named if _method(wire) in (method or _method(wire), ANY)]
        if not taking and sender.end.note == "form":  # a hidden field may change its method
            return [wire for wire in named if _method(wire) != "GET"], False
        is_sure = len({wire.ends[0] for wire in taking}) == 1
        if not (is_sure or method or roles.is_test(sender.end.path)):
            taking = [wire for wire in taking if _method(wire) == "GET"] or taking
        return taking, is_sure

    def _at(self, url: str, method: str) -> tuple[list[Wire], bool]:
        if (host := _HOST.match(url)) and not _OWN_HOST.fullmatch(host[1]):
            return [], False
        is_call = url.startswith(HOLE) and method != SCREEN  # a client's base leads to no screen
        reached, is_sure = (self._endpoints if is_call else self._table).reached(url, method)
        return reached if len(reached) <= _MAX_GUESSES else [], is_sure

    def _showing(self, template: str) -> list[Wire]:
        """The routes at the URLs whose handlers name a template, themselves or by a constant."""
        name = "/".join(template.rpartition("templates/")[2].split("/")[-2:]).partition(".")[0]
        quoted = rf"""["'/]{re.escape(name)}(?:\.\w+)*["']"""
        holding = self._handled.keys() & self._reading.store.words.holding(name)
        urls = set()
        for page in pages(self._reading, holding):
            constants = re.findall(rf"\b([A-Z_]{{3,}}) = {quoted}", page.text)
            names = re.compile("|".join([quoted, *constants])).search
            for wire, end in self._handled[page.path]:
                lines = end.symbol and page.offsets(end.symbol.first_line, end.symbol.last_line)
                if lines and names(page.text, *lines):
                    urls.add(wire.name.partition(" ")[2])
        return [wire for wire in self._routes if wire.name.partition(" ")[2] in urls]

    @cached_property
    def _endpoints(self) -> RouteTable:
        return RouteTable([wire for wire in self._routes if wire.ends[0].note != SCREEN_NOTE])

    @cached_property
    def _handled(self) -> dict[str, list[tuple[Wire, End]]]:
        """The handlers, by file."""
        found = defaultdict(list)
        for wire in self._routes:
            for end in wire.having("handles"):
                found[end.path].append((wire, end))
        return found

    @cached_property
    def _named(self) -> dict[str, list[Wire]]:
        found = defaultdict(list)
        for wire in self._routes:
            names = {*wire.aliases, *(f".{alias.rpartition('.')[2]}" for alias in wire.aliases)}
            for symbol in filter(None, (end.symbol for end in wire.having("handles"))):
                if action := re.search(r"(\w+)Controller\.(\w+?)(?:Async)?$", symbol.qualified):
                    names.add(f"{action[1]}#{action[2]}".lower())
            for name in names:
                found[name].append(wire)
        return found


def _in_symbol(reading: Reading, end: End) -> End:
    """An end that was read from text gets the function around it."""
    file = None if end.symbol else reading.store.file(end.path)
    return replace(end, symbol=reading.layout(file).enclosing.at(end.line)) if file else end


def _spells_a_path(url: str) -> bool:
    return bool(path_of(url).strip(f"{HOLE}/"))


def _urls(routes: list[Wire]) -> set[str]:
    return {wire.name.partition(" ")[2] for wire in routes}


def _may_leave(sender: Found) -> bool:
    """Whether a server's request may as well be for another service: it spells so little."""
    path = sender.end.path
    is_server = not (is_script(path) or is_page(path) or roles.is_test(path))
    return is_server and sender.name[0] == HOLE and len(re.findall(r"/\w", sender.name)) < 2


def _method(wire: Wire) -> str:
    return wire.address.method if wire.address else ANY


def _place(end: End) -> Place:
    return Place(end.path, end.line)
