"""Routes of chi."""

import re

from outrider.index.wiring import picks
from outrider.index.wiring.picks import argument, arguments, edited
from outrider.index.wiring.rows import GO, Calls, Framework, Middleware, Route
from outrider.index.wiring.syntaxes import BRACES, STAR, syntax

CHI = Framework(
    "chi",
    GO,
    ("github.com/go-chi/chi",),
    (
        Route(Calls("NewRouter NewMux"), on=picks.nothing),
        Route(Calls("With"), guards=arguments()),
        Route(Calls("Group"), holds=argument(0), is_router=True),
        Route(Calls("Route"), path=argument(0), holds=argument(1), is_router=True),
        Route(
            Calls("Mount"),
            path=edited(argument(0), lambda path: path.rstrip("/") + "/*"),
            prefix=lambda site, _above: argument(0)(site),
            holds=argument(1),
            handler=argument(1),
        ),
        Route(
            Calls("Get Post Put Patch Delete Head Options Connect Trace"),
            path=argument(0),
            methods=picks.own_name,
            handler=argument(1),
        ),
        Route(
            Calls("Handle HandleFunc"),  # the pattern may be `GET /items`
            path=edited(argument(0), lambda text: re.sub(r"^[A-Z]+\s+", "", text)),
            methods=edited(argument(0), lambda text: text.partition("/")[0]),
            handler=argument(1),
        ),
        Route(
            Calls("Method MethodFunc"), methods=argument(0), path=argument(1), handler=argument(2)
        ),
        Middleware(Calls("Use"), arguments(), covers="later"),
    ),
    syntax=syntax(BRACES, STAR),
    handler_method="ServeHTTP",
)
