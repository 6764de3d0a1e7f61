"""Routes of axum."""

from outrider.index.wiring import picks
from outrider.index.wiring.picks import argument
from outrider.index.wiring.rows import RUST, Calls, Framework, Middleware, Route
from outrider.index.wiring.syntaxes import BRACES, COLON, STAR, syntax
from outrider.index.wiring.terms import Term


def _layer(site: Term) -> list[Term]:
    """The function of `from_fn(function)`, or else the layer."""
    return [
        given.arguments[-1] if given.name.startswith("from_fn") and given.arguments else given
        for given in site.arguments
    ]


AXUM = Framework(
    "axum",
    RUST,
    ("axum",),
    (
        Route(Calls("new default", of="Router"), on=picks.nothing),
        Route(Calls("route nest nest_service", of="Router"), path=argument(0), holds=argument(1)),
        Route(Calls("merge", of="Router"), holds=argument(0)),
        Route(
            Calls("get post put patch delete head options trace any", of="routing"),
            methods=picks.own_name,
            handler=argument(0),
            unmounted="ignored",
        ),
        Route(
            Calls("on", of="routing"), methods=argument(0), handler=argument(1), unmounted="ignored"
        ),
        Middleware(Calls("layer route_layer"), _layer, covers="earlier"),
    ),
    syntax=syntax(BRACES, COLON, STAR),
)
