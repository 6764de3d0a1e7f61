"""Routes of axum, and of the routers that utoipa makes from its attributes."""

from outrider.index.wiring import picks
from outrider.index.wiring.picks import argument
from outrider.index.wiring.rows import RUST, Calls, Framework, Middleware, Route, by_library
from outrider.index.wiring.syntaxes import BRACES, COLON, STAR, syntax
from outrider.index.wiring.terms import Term

_ROUTERS = "Router OpenApiRouter"


def _layer(site: Term) -> list[Term]:
    """The function of `from_fn(function)`, the layers of a `ServiceBuilder`, or else the layer."""
    found = []
    for given in site.arguments:
        if given.name == "layer":
            found += [layer for call in (*given.earlier, given) for layer in _layer(call)]
        else:
            found += given.arguments[-1:] if given.name.startswith("from_fn") else [given]
    return found


def _is_macro(site: Term) -> bool:
    return not (site.receiver and (site.receiver.call or site.receiver.name != "utoipa_axum"))


AXUM = Framework(
    "axum",
    RUST,
    ("axum", "utoipa_axum"),
    (
        Route(Calls("new default with_openapi", of=_ROUTERS), on=picks.nothing),
        Route(Calls("route nest", of=_ROUTERS), path=argument(0), holds=argument(1)),
        *(
            Route(Calls(name, of=_ROUTERS), path=argument(0), holds=argument(1), endpoints=served)
            for name, served in (
                ("route_service", by_library()),
                ("nest_service", by_library(path="{*rest}")),
            )
        ),
        Route(Calls("merge routes", of=_ROUTERS), holds=argument(0)),
        Route(
            Calls("get post put patch delete head options trace any", of="routing"),
            methods=picks.own_name,
            handler=argument(0),
            unmounted="ignored",
        ),
        Route(
            Calls("on", of="routing"), methods=argument(0), handler=argument(1), unmounted="ignored"
        ),
        Route(
            Calls("routes", of="utoipa_axum", when=_is_macro),
            on=picks.nothing,
            holds=picks.arguments(),
        ),
        Route(
            Calls("path", of="utoipa", any_origin=True, when=picks.decorated_function),
            on=picks.decorated_function,
            path=picks.keyword("path"),
            methods=argument(0),
            handler=picks.decorated_function,
            unmounted="ignored",
        ),
        Middleware(Calls("layer route_layer"), _layer, covers="earlier"),
    ),
    syntax=syntax(BRACES, COLON, STAR),
)
