"""Routes of gin."""

from outrider.index.wiring import picks
from outrider.index.wiring.picks import argument, arguments
from outrider.index.wiring.rows import GO, Calls, Framework, Middleware, Route, by_library
from outrider.index.wiring.syntaxes import COLON, STAR, syntax

GIN = Framework(
    "gin",
    GO,
    ("github.com/gin-gonic/gin",),
    (
        Route(Calls("New Default"), on=picks.nothing),
        Route(Calls("Group"), path=argument(0), guards=arguments(1)),
        Route(
            Calls("GET POST PUT PATCH DELETE HEAD OPTIONS Any"),
            path=argument(0),
            methods=picks.own_name,
            handler=arguments(1),
        ),
        Route(Calls("Handle Match"), methods=argument(0), path=argument(1), handler=arguments(2)),
        Route(
            Calls("OPTIONS", when=lambda site: not arguments(1)(site)),  # for middleware to answer
            path=argument(0),
            endpoints=by_library("OPTIONS"),
        ),
        Route(
            Calls("Static StaticFS"),
            path=argument(0),
            endpoints=by_library("GET HEAD", "*filepath"),
        ),
        Route(Calls("StaticFile StaticFileFS"), path=argument(0), endpoints=by_library("GET HEAD")),
        Middleware(Calls("Use"), arguments(), covers="later"),
    ),
    syntax=syntax(COLON, STAR),
)
