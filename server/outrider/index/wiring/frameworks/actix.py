"""Routes of Actix Web."""

from __future__ import annotations

from outrider.index.wiring import picks
from outrider.index.wiring.picks import argument, arguments, decorated_function, keyword
from outrider.index.wiring.rows import RUST, Calls, Framework, Middleware, Route, by_library
from outrider.index.wiring.terms import Term

_VERBS = "get post put patch delete head options trace"


def _is_method(site: Term) -> bool:
    """As in `web::get()`."""
    return not (site.decorated or site.arguments)


ACTIX = Framework(
    "Actix Web",
    RUST,
    ("actix_web",),
    (
        Route(Calls("new", of="App"), on=picks.nothing),
        Route(Calls("scope resource"), on=picks.nothing, path=argument(0), unmounted="partial"),
        Route(Calls("service configure"), holds=argument(0)),
        Route(
            Calls("route", when=lambda at: at.arguments), path=arguments(0, -1), holds=argument(-1)
        ),
        Route(
            Calls(f"{_VERBS} route", of="web", when=_is_method),
            on=picks.nothing,
            methods=picks.each(picks.own_name, picks.chained("method", argument(0))),
            unmounted="ignored",
        ),
        Route(Calls("to"), handler=argument(0), unmounted="ignored"),
        Route(
            Calls(f"{_VERBS} route", when=decorated_function),
            on=decorated_function,
            path=argument(0),
            methods=picks.each(picks.own_name, keyword("method")),
            handler=decorated_function,
            name=picks.first(keyword("name"), picks.then(decorated_function, picks.own_name)),
            unmounted="partial",
        ),
        *(
            Route(at, on=picks.nothing, path=argument(0), endpoints=served, unmounted="ignored")
            for at, served in (
                (Calls("redirect", of="web"), by_library()),
                (Calls("new", of="Redirect"), by_library()),
                (Calls("new", of="actix_files", any_origin=True), by_library("GET", "{rest:.*}")),
            )
        ),
        Middleware(Calls("wrap wrap_fn"), argument(0)),
    ),
    chooses="first",
)
