"""Routes of gorilla/mux."""

from __future__ import annotations

from outrider.index.wiring import picks
from outrider.index.wiring.picks import argument, arguments, chained
from outrider.index.wiring.rows import GO, Calls, Endpoint, Framework, Middleware, Route
from outrider.index.wiring.terms import Term

_METHODS, _NAME = chained("Methods", arguments()), chained("Name", argument(0))


def _endpoint(site: Term, above: tuple[Term, ...]) -> list[Endpoint]:
    """A handler that follows `PathPrefix` takes all that is below that."""
    paths = [call.name for call in (*above, *site.chain) if call.name in ("Path", "PathPrefix")]
    rest = "{rest:.*}" if paths[-1:] == ["PathPrefix"] else ""
    return [Endpoint(handler, path=rest) for handler in argument(0)(site)]


GORILLA = Framework(
    "gorilla/mux",
    GO,
    ("github.com/gorilla/mux",),
    (
        Route(Calls("NewRouter"), on=picks.nothing),
        Route(Calls("Path PathPrefix"), path=argument(0)),
        Route(Calls("Methods"), methods=arguments()),
        Route(Calls("Subrouter")),
        Route(
            Calls("Handle HandleFunc"),
            path=argument(0),
            methods=_METHODS,
            handler=argument(1),
            name=_NAME,
        ),
        Route(
            Calls("Handler HandlerFunc"),
            path=chained("Path PathPrefix", argument(0)),
            methods=_METHODS,
            endpoints=_endpoint,
            name=_NAME,
        ),
        Middleware(Calls("Use"), arguments()),
    ),
    chooses="first",
    adds_slashes=False,
    handler_method="ServeHTTP",
)
