"""Routes of Macaron and of its successor, Flamego."""

from __future__ import annotations

import re

from outrider.index.wiring import picks
from outrider.index.wiring.declarations import callers
from outrider.index.wiring.picks import argument, arguments, edited
from outrider.index.wiring.rows import GO, Calls, Framework, Middleware, Route
from outrider.index.wiring.syntaxes import BRACES, COLON, STAR, syntax
from outrider.index.wiring.terms import Term
from outrider.index.wiring.tracing import functions

_VERBS = "Get Post Put Patch Delete Head Options Connect Trace Any"
_MAX_CALLERS = 3


def _groups(site: Term, depth: int = 0) -> list[Term]:
    """The blocks of the groups that are open as a call runs. Its receiver does not show them."""
    block = picks.block(site)[0]
    if block.taker and block.taker.name == "Group":
        return [block]
    if not block.is_function or depth == _MAX_CALLERS:
        return []
    outer = [block.taker] if block.taker else callers(block, functions)
    return [group for call in outer for group in _groups(call, depth + 1)]


def _is_combined(site: Term) -> bool:
    return any(call.name == "Combo" for call in site.earlier)


def _plain(path: str) -> str:
    """A path without Macaron's anchors and escapes, and with Flamego's parameters in usual form."""
    path = re.sub(r"(?<=/)\^|\$(?=/|$)|\\(?=\.)", "", path)
    path = re.sub(r"/\?(:\w+)|/\?\{(\w+)\}", lambda at: f"/{at[1] or ':' + at[2]}?", path)
    path = re.sub(r"\{(?:(\w+):\s*)?\*\*[^{}]*\}", lambda at: f"{{*{at[1] or 'rest'}}}", path)
    return re.sub(r"(\{\w+):\s*/(.*?)/\}", r"\1:\2}", path)


_ON, _PATH = picks.first(_groups, picks.receiver), edited(argument(0), _plain)
MACARON = tuple(
    Framework(
        name,
        GO,
        (package,),
        (
            Route(Calls("New Classic NewWithLogger"), on=picks.nothing),
            Route(Calls("Group"), on=_ON, path=_PATH, holds=argument(1), guards=arguments(2)),
            Route(Calls("Combo"), on=_ON, path=_PATH, guards=arguments(1)),
            Route(Calls(_VERBS, when=_is_combined), methods=picks.own_name, handler=arguments()),
            Route(
                Calls(_VERBS, when=lambda site: not _is_combined(site)),
                on=_ON,
                path=_PATH,
                methods=picks.own_name,
                handler=arguments(1),
            ),
            Route(Calls(several), on=_ON, path=_PATH, methods=argument(1), handler=arguments(2)),
            Middleware(Calls("Use"), arguments()),
        ),
        syntax=syntax(BRACES, COLON, STAR),
        adds_slashes=False,
    )
    for name, package, several in (
        ("Macaron", "gopkg.in/macaron.v1", "Route"),
        ("Flamego", "github.com/flamego/flamego", "Routes"),
    )
)
