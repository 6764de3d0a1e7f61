"""Finds the route that carries out an action, such as "upload an image".

Routes seldom use a person's words, so each is also sought in the code that a handler reaches.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable
from posixpath import basename

from outrider.answers.aspects import is_grammar
from outrider.answers.tour.parts import Parts, changes, senders
from outrider.index.model import Symbol
from outrider.index.search.fulltext import stem
from outrider.index.search.query import words
from outrider.index.wiring.model import ANY, SCREEN, Wire

_MAKING = {"add", "create", "new", "store", "save", "make", "write", "post", "submit", "send"}
_CHANGING = {"edit", "update", "change", "modify", "rename", "set", "reset", "mark", "put", "patch"}
_REMOVING = {"delete", "remove", "destroy"}
_KINDS = {"POST": _MAKING, "PUT": _CHANGING, "PATCH": _CHANGING, "DELETE": _REMOVING}
"""The verbs that stand for each other, under the method that says the same."""
_FILLER = r"(?i)api|v\d*|\d+|controller|view|handler?|action|route|router|index|app|resource|form"
_PARTICLE = r"(?i)(?:(?<=sign)|(?<=log))[-_ /](in|up|out)\b"
"""It makes another verb: to sign in is not to sign."""
_DETERMINERS = {"a", "an", "the", "my", "our", "their", "your"}
_FOLLOWED, _FOLLOWED_WIDELY, _LINES, _OFTEN = 16, 100, 150, 8
_ENOUGH, _NEARLY = 1.0, 1.4
"""The least fit for a route, and the gap within which another is a rival."""


def routes_for(parts: Parts, topic: str) -> list[Wire]:
    """The route that fits best, then its rivals. Empty unless the topic is a verb and object."""
    verb, *rest = words(re.sub(_PARTICLE, r"\1", topic)) or [""]
    nouns = {stem(word) for word in rest if not is_grammar(word) and word not in _DETERMINERS}
    if not nouns or verb in _DETERMINERS:
        return []
    routes = [
        _Candidate(parts, wire, handler)
        for wire in parts.wires("route")
        if wire.address and wire.address.method not in ("GET", "HEAD", "OPTIONS", SCREEN)
        if (handler := parts.handler_of(wire))
    ]
    naming = [at for at in routes if verb in at.named]
    if not (_alike(verb) or _DETERMINERS & set(rest[:2])):  # it may be no verb, as in "user roles"
        routes = [at for at in naming if nouns <= _stems(at.named)]
    most = _FOLLOWED if naming or _alike(verb) else _FOLLOWED_WIDELY
    routes = sorted(routes, key=lambda at: -at.fit(verb, nouns))[:most]
    for route in routes:
        route.look_behind()
    fits = {at: at.fit(verb, nouns) for at in routes}
    least = max(_ENOUGH, max(fits.values(), default=0) - _NEARLY)
    return [at.wire for at in sorted(routes, key=lambda at: -fits[at]) if fits[at] >= least]


class _Candidate:
    """A route, and the words that are found in and behind it."""

    def __init__(self, parts: Parts, wire: Wire, handler: Symbol) -> None:
        self._parts, self.wire, self._handler = parts, wire, handler
        self._method, _, path = wire.name.partition(" ")
        self._path = {at for at in _words([re.sub(r"{.*?}", " ", path)]) if at[1:]}
        is_unnamed = handler.kind == "module" or not handler.name.isidentifier()
        own = "" if is_unnamed else handler.qualified
        self.named = self._path | _words([own, *wire.aliases])
        self._stems = _stems(self.named)
        self._written: set[str] = set()
        self._called = _stems(_words([basename(handler.path)]))
        self._code = self._text(handler)
        self._behind = Counter[str]()
        self._merit = 0.3 * bool(senders(wire))

    def look_behind(self) -> None:
        """Adds the functions that its handler reaches, and the tables that those write."""
        if function := self._parts.main_function(self._handler):
            found = self._parts.follow(function)
            written = [at.wire for at in found.effects if changes(at)]
            self._written = _stems(_words(at.name for at in written if at.kind == "table"))
            self._called |= _stems(_words(at.name for at in found.routes))
            self._behind = sum(map(self._text, found.routes), Counter())
            self._merit += 0.6 * bool(written) + self._parts.richness(function) / 30

    def fit(self, verb: str, nouns: set[str]) -> float:
        """High if it shows signs of both the verb and its object, and its name says little else."""
        does, concerns = self._does(verb), sum(map(self._concerns, nouns)) / len(nouns)
        others = _stems(self._path.difference(*_KINDS.values())) - nouns - {stem(verb)}
        if len(nouns) > 1 and concerns == 1 and self._method == "POST":
            does = max(does, 0.7)  # so much of the topic is in its name that the verb is implied
        is_enough = does > 1 or (does and concerns >= (0.4 if _alike(verb) else 0.1))
        if not is_enough:
            return does + concerns - 2
        # A common verb tells little apart, so the rest of the name must.
        surplus = len(others) * (1.5 if _alike(verb) else 0.5)
        surplus += 0.5 * (_KINDS.get(self._method) is _CHANGING and verb not in _CHANGING)
        return 2.5 * does + 2 * concerns + self._merit - surplus - 1.5

    def _does(self, verb: str) -> float:
        """The strongest sign of a verb. Over 1 if it is a telling one, in the route's own name."""
        alike, stemmed = _alike(verb), stem(verb)
        if "un" + verb in self.named or (self.named & _REMOVING and alike is not _REMOVING):
            return 0
        if self._method == "DELETE":
            return alike is _REMOVING
        mentions = sum(count for word, count in self._behind.items() if word.startswith(stemmed))
        signs = (
            (1.5, verb in self._path and not alike),
            (1.2, verb in self.named and not alike),
            (1.0, verb in self.named),
            (0.9, self.named & alike),
            (0.7, _KINDS.get(self._method) is alike),
            (0.5, stemmed in self._called or stemmed in self._stems),
            (0.4, alike and self._method == ANY and self._written),
            (0.2 + 0.6 * min(mentions / _OFTEN, 1), mentions or self._code[stemmed]),
        )
        return max((weight for weight, is_there in signs if is_there), default=0)

    def _concerns(self, noun: str) -> float:
        """The strongest sign of a noun's stem."""
        signs = (
            (1.0, noun in self._stems),
            (0.8, noun in self._written),
            (0.5, noun in self._called),
            (0.4, self._code[noun]),
            (0.3, self._behind[noun]),
        )
        return next((weight for weight, is_there in signs if is_there), 0)

    def _text(self, symbol: Symbol) -> Counter[str]:
        """The stems in a symbol's code, each once."""
        first, lines = symbol.first_line - 1, self._parts.snapshot.read(symbol.path).lines
        return Counter(_stems(_words(lines[first : min(symbol.last_line, first + _LINES)])))


def _alike(verb: str) -> set[str]:
    """The verbs that mean the same to a route. Empty for one that says more, such as "invite"."""
    return next((kind for kind in _KINDS.values() if verb in kind), set())


def _words(texts: Iterable[str]) -> set[str]:
    said = set(words(re.sub(_PARTICLE, r"\1", " ".join(texts))))
    return {at for at in said if not re.fullmatch(_FILLER, at)}


def _stems(said: Iterable[str]) -> set[str]:
    return set(map(stem, said))
