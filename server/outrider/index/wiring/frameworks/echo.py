"""Routes of Echo."""

from outrider.index.wiring import picks
from outrider.index.wiring.origins import origins
from outrider.index.wiring.picks import argument, arguments
from outrider.index.wiring.rows import GO, Calls, Framework, Middleware, Route, by_library
from outrider.index.wiring.syntaxes import COLON, STAR, syntax
from outrider.index.wiring.terms import Term


def _is_on_router(site: Term) -> bool:
    """A request's context has `File(name)` and `FileFS(name, files)` too."""
    return len(site.arguments) > (2 if site.name == "FileFS" else 1)


def _is_on_group(site: Term) -> bool:
    """A group copies its middleware into each route as that is added. The root's runs for all."""
    return any(".Group()." in origin or ".Host()." in origin for origin in origins(site.callee))


ECHO = Framework(
    "Echo",
    GO,
    ("github.com/labstack/echo",),
    (
        Route(Calls("New NewWithConfig"), on=picks.nothing),
        Route(Calls("Group"), path=argument(0), guards=arguments(1)),
        Route(
            Calls("GET POST PUT PATCH DELETE HEAD OPTIONS CONNECT TRACE Any"),
            path=argument(0),
            methods=picks.own_name,
            handler=argument(1),
            guards=arguments(2),
        ),
        Route(
            Calls("Add Match", when=lambda site: len(site.arguments) > 2),
            methods=argument(0),
            path=argument(1),
            handler=argument(2),
            guards=arguments(3),
        ),
        Route(
            Calls("Static StaticFS", when=lambda site: len(site.arguments) > 1),
            path=picks.edited(argument(0), lambda path: path.rstrip("/")),
            endpoints=by_library("GET", "/*"),
        ),
        Route(
            Calls("File FileFS", when=_is_on_router), path=argument(0), endpoints=by_library("GET")
        ),
        Middleware(Calls("Use Pre", when=lambda site: not _is_on_group(site)), arguments()),
        Middleware(Calls("Use", when=_is_on_group), arguments(), covers="later"),
    ),
    syntax=syntax(COLON, STAR),
    adds_slashes=False,
)
