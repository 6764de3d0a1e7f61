"""Routes of Echo."""

from outrider.index.wiring import picks
from outrider.index.wiring.picks import argument, arguments
from outrider.index.wiring.rows import GO, Calls, Framework, Middleware, Route
from outrider.index.wiring.syntaxes import COLON, STAR, syntax

ECHO = Framework(
    "Echo",
    GO,
    ("github.com/labstack/echo",),
    (
        Route(Calls("New"), on=picks.nothing),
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
        Middleware(Calls("Use Pre"), arguments()),
    ),
    syntax=syntax(COLON, STAR),
    adds_slashes=False,
)
