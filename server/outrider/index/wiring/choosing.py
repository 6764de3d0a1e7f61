"""Which routes a request reaches, with the one that its framework would choose first."""

from __future__ import annotations

import re
from collections import defaultdict
from dataclasses import replace

from outrider.index.search.roles import is_example
from outrider.index.wiring import patterns
from outrider.index.wiring.model import ANY, GUESS_NOTE, SCREEN, Address, Wire
from outrider.index.wiring.patterns import HOLE

_Match = tuple[Wire, Address, int]
"""A route, and how loosely it fits."""
_UNKNOWN_WORD = re.compile(rf"{HOLE}/|/(?!api/|v\d+/)[\w-]+/{HOLE}")
_REQUEST = "?"
"""The method of a request to a server, where the code does not show it."""


class RouteTable:
    def __init__(self, routes: list[Wire]) -> None:
        self._routes = [(wire, wire.address) for wire in routes if wire.address]
        self._named = defaultdict[str, list[Wire]](list)
        for wire in routes:
            for alias in wire.aliases:
                self._named[alias].append(wire)
        self._matched: dict[tuple[str, str], list[_Match]] = {}

    def matching(self, url: str, method: str = "") -> list[Wire]:
        """The routes with this name, or all that match this URL or pattern, the chosen first.

        A word with no slash finds the routes that have it in their paths.
        """
        if url in self._named:
            found = self._named[url]
        elif "/" not in url:
            found = [wire for wire, _ in self._routes if url.lower() in wire.name.lower()]
        elif not (
            "(" in url and (found := [w for w, _ in self._routes if w.name.endswith(f" {url}")])
        ):
            found = [wire for wire, _, _ in self._matches(patterns.path_of(url), method)]
        return [wire for wire in found if _takes(wire.address, method)]

    def reached(self, url: str, method: str) -> tuple[list[Wire], bool]:
        """The routes that a request in the code goes to, and whether that is sure.

        An unknown start is taken for the server's address, or failing that, for a prefix too.
        """
        if url in self._named:
            return [wire for wire in self._named[url] if _takes(wire.address, method)], True
        path = patterns.path_of(url.lstrip(HOLE))
        if not path.strip(f"/{HOLE}") and url != "/":
            return [], False
        method = method or _REQUEST
        found = self._matches(path, method)
        if path.endswith(HOLE) and path[-2] != "/":  # it may be a query string
            found = self._matches(path[:-1], method) or found
        if not found or (not any(map(_spells_a_segment, found)) and path != "/"):
            found = [] if url.startswith("/") else self._ending(path, method)
            return [wire for wire, _, _ in found] or self._filling(path, method), False
        _, best, looseness = found[0]
        if (
            url[0] == HOLE
            and path[1:2].isalpha()
            and found[0][0].name.partition(" ")[2][1:2] == "{"
        ):
            # A parameter takes its first word, which is likelier the middle of a longer route.
            if longer := self._ending(path, method):
                return [wire for wire, _, _ in longer], False
            looseness = 2
        same = [wire for wire, at, _ in found if _shape(at) == _shape(best)]
        if method != _REQUEST:
            same = [w for w in same if w.address and w.address.method == best.method]
        return same, len(same) == 1 and looseness < 2

    def _filling(self, path: str, method: str) -> list[Wire]:
        """The routes that match if a path's unknown segments are words, as in `/api/${kind}/3`.

        In `/api/${rest}`, the unknown part may as well be a whole path.
        """
        if not _UNKNOWN_WORD.search(path) or method in (_REQUEST, SCREEN):
            return []
        fits = re.compile("[^/]+".join(map(re.escape, path.split(HOLE)))).fullmatch
        own = (wire for wire, address in self._routes if address.method == method)
        return [wire for wire in own if fits(wire.name.partition(" ")[2])]

    def _ending(self, path: str, method: str) -> list[_Match]:
        """The few routes that match with some of their leading segments put before a path."""
        found = []
        for wire, address in self._routes:
            own = patterns.path_of(patterns.spelled(address.pattern)).rstrip("/").split("/")
            start = "/".join(own[: -path.rstrip("/").count("/")])
            is_fixed = HOLE not in "".join(own[len(start.split("/")) :][:1])
            if start and is_fixed and _takes(address, method):
                fit = address.fit(start + path)
                found += [] if fit is None else [(wire, address, fit)]
        found.sort(key=lambda match: patterns.vagueness(match[1].pattern))
        return [match for match in found if _shape(match[1]) == _shape(found[0][1])]

    def _matches(self, path: str, method: str) -> list[_Match]:
        if (path, method) not in self._matched:
            by_application, forwards = defaultdict[str, list[_Match]](list), list[_Match]()
            for wire, address in self._routes:
                fit = address.fit(path) if _takes(address, method) else None
                if fit is not None and address.forwards_to is not None:
                    forwards.append((wire, address, fit))
                elif fit is not None:
                    wire = _as_guess(wire) if fit > 1 and not path.startswith(HOLE) else wire
                    by_application[address.application].append((wire, address, fit))
            groups = [sorted(group, key=_turn) for group in by_application.values()]
            groups.sort(key=lambda group: _likelihood(group[0]))
            found = self._matched[path, method] = [match for group in groups for match in group]
            found += [one for match in forwards for one in self._forwarded(match, path, method)]
        return self._matched[path, method]

    def _forwarded(self, match: _Match, path: str, method: str) -> list[_Match]:
        """The routes that a path is passed on to, and after them the route that does so."""
        address = match[1]
        kept = path.split("/")[patterns.spelled(address.pattern).count("/") :]
        onward = f"{address.forwards_to}/{'/'.join(kept)}"
        found = self._matches(onward, method) if len(onward) < len(path) else []
        own = [one for one in found if one[1].application == address.application]
        return [*own, match] if own else []


def _takes(address: Address | None, method: str) -> bool:
    """A screen may be the browser's own, or a page that the server sends."""
    if method == _REQUEST:
        return bool(address and address.method != SCREEN)
    taken = (SCREEN, "GET", ANY) if method == SCREEN else (method, ANY)
    return bool(address and (not method or address.method in taken))


def _as_guess(route: Wire) -> Wire:
    """A route for a URL that fits it only if its unknown text is whatever the URL has there."""
    ends = [end if end.role == "sends" else replace(end, confirmed=False) for end in route.ends]
    ends = [replace(end, note=GUESS_NOTE) if end.role == "declares" else end for end in ends]
    return replace(route, ends=tuple(ends))


def _guessed(match: _Match) -> tuple[bool, int]:
    """Sorts guesses last, and of those first the one that spells most of the path."""
    _, address, fit = match
    return fit > 1, -sum(len(at.text) for at in address.pattern if at.kind == "text") * (fit > 1)


def _turn(match: _Match) -> tuple[object, ...]:
    """Within one application. A catch-all does not outrank a route that lacks only a slash."""
    wire, address, fit = match
    takes_rest = any(piece.kind == "rest" for piece in address.pattern)
    is_catch_all = takes_rest and not (_spells_a_segment(match) and wire.having("handles"))
    rank = patterns.vagueness(address.pattern) if address.turn is None else (address.turn,)
    return _guessed(match), fit > 0 or is_catch_all, is_catch_all, rank, fit, address.method == ANY


def _likelihood(match: _Match) -> tuple[object, ...]:
    wire, address, fit = match
    aside = not _spells_a_segment(match), is_example(wire.ends[0].path)
    return aside, _guessed(match), patterns.vagueness(address.pattern), fit


def _spells_a_segment(match: _Match) -> bool:
    return patterns.has_fixed_text(match[1].pattern)


def _shape(address: Address) -> tuple[tuple[str, str], ...]:
    return tuple((piece.kind, piece.text * (piece.kind == "text")) for piece in address.pattern)
