"""HTTP methods, as code spells them."""

from __future__ import annotations

import re
from collections.abc import Iterable

from outrider.index.wiring.handlers import method_of
from outrider.index.wiring.model import METHODS
from outrider.index.wiring.patterns import HOLE
from outrider.index.wiring.rows import Endpoint
from outrider.index.wiring.terms import Term
from outrider.index.wiring.texts import texts
from outrider.index.wiring.tracing import items, trace

_WORDS = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")


def methods_in(terms: Iterable[Term]) -> tuple[str, ...]:
    """The HTTP methods that some strings or names spell, such as `"get"` or `RequestMethod.GET`."""
    names = []
    for item in (item for term in terms for item in items(term)):
        written = texts(item)
        unresolved = (one.name for one in trace(item) if not one.decl)
        names += written if written != [HOLE] else [*unresolved, *[item.name] * item.name.isupper()]
    words = (word.upper() for name in names for word in _WORDS.findall(name))
    return tuple(dict.fromkeys(word for word in words if word in METHODS))


def by_method(view: Term) -> list[Endpoint]:
    """The endpoints of a class whose methods are named `get`, `post` and so on."""
    found = ((name, method_of(view, name.lower())) for name in METHODS if name != "CONNECT")
    return [Endpoint(method, name, holder=view) for name, method in found if method]
