"""Routes of Fiber."""

from outrider.index.wiring import picks
from outrider.index.wiring.picks import argument, arguments
from outrider.index.wiring.rows import GO, Calls, Framework, Middleware, Route, by_library
from outrider.index.wiring.syntaxes import COLON, STAR, syntax
from outrider.index.wiring.terms import Term
from outrider.index.wiring.texts import texts

_ROUTERS = "New App Router Group"


def _has_path(site: Term) -> bool:
    return any(text.startswith("/") for given in site.arguments[:1] for text in texts(given))


FIBER = Framework(
    "Fiber",
    GO,
    ("github.com/gofiber/fiber",),
    (
        Route(Calls("New"), on=picks.nothing),
        Route(Calls("Group"), path=argument(0), guards=arguments(1)),
        Route(Calls("Route Mount", of=_ROUTERS), path=argument(0), holds=argument(1)),
        Route(
            Calls("Get Post Put Patch Delete Head Options All", of=_ROUTERS),
            path=argument(0),
            methods=picks.own_name,
            handler=arguments(1),
        ),
        Route(
            Calls("Static", of=_ROUTERS), path=argument(0), endpoints=by_library("GET HEAD", "*")
        ),
        Middleware(
            Calls("Use", when=_has_path), arguments(1), path=argument(0), covers="later routes"
        ),
        Middleware(
            Calls("Use", when=lambda at: not _has_path(at)), arguments(), covers="later routes"
        ),
    ),
    syntax=syntax(COLON, STAR),
    chooses="first",
)
