"""Routes of httprouter."""

from outrider.index.wiring import picks
from outrider.index.wiring.picks import argument
from outrider.index.wiring.rows import GO, Calls, Framework, Route
from outrider.index.wiring.syntaxes import COLON, STAR, syntax

HTTPROUTER = Framework(
    "httprouter",
    GO,
    ("github.com/julienschmidt/httprouter",),
    (
        Route(Calls("New"), on=picks.nothing),
        Route(
            Calls("GET POST PUT PATCH DELETE HEAD OPTIONS"),
            path=argument(0),
            methods=picks.own_name,
            handler=argument(1),
        ),
        Route(
            Calls("Handle Handler HandlerFunc", when=lambda site: len(site.arguments) == 3),
            methods=argument(0),
            path=argument(1),
            handler=argument(2),
        ),
    ),
    syntax=syntax(COLON, STAR),
    handler_method="ServeHTTP",
)
