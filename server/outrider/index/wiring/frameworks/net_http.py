"""Routes of Go's own `ServeMux`."""

from __future__ import annotations

import re

from outrider.index.wiring import picks
from outrider.index.wiring.picks import argument, edited
from outrider.index.wiring.rows import GO, Calls, Framework, Route

_PATTERN = re.compile(r"(?:([A-Z]+)\s+)?(?:[\w.-]+(?=/))?(.*)", re.DOTALL)
"""`[METHOD ][HOST]/PATH`."""


def _method(pattern: str) -> str | None:
    return found[1] if (found := _PATTERN.match(pattern)) else None


def _path(pattern: str) -> str:
    """A final slash takes all that is below it, unless `{$}` follows."""
    path = found[2] if (found := _PATTERN.match(pattern)) else pattern
    return path + "{rest...}" if path.endswith("/") else path.removesuffix("{$}")


NET_HTTP = Framework(
    "net/http",
    GO,
    ("net/http",),
    (
        Route(Calls("NewServeMux"), on=picks.nothing),
        Route(
            Calls("Handle HandleFunc"),
            path=edited(argument(0), _path),
            methods=edited(argument(0), _method),
            handler=argument(1),
            holds=argument(1),
            prefix=lambda _site, _above: [],  # a mux within another sees the whole path
        ),
        Route(Calls("StripPrefix"), on=picks.nothing, path=argument(0), holds=argument(1)),
    ),
    adds_slashes=False,
    handler_method="ServeHTTP",
)
