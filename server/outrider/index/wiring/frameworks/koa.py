"""Routes of Koa's router."""

from __future__ import annotations

from outrider.index.wiring import picks
from outrider.index.wiring.frameworks.express import (
    PATHS,
    VERBS,
    after_path,
    bare_routes,
    is_on_router,
    own_path,
    verb_routes,
)
from outrider.index.wiring.picks import argument, arguments
from outrider.index.wiring.rows import JAVASCRIPT, Calls, Framework, Middleware, Route
from outrider.index.wiring.terms import Term
from outrider.index.wiring.texts import texts_of
from outrider.index.wiring.tracing import trace


def _later_prefix(router: Term) -> list[Term]:
    """What `router.prefix(path)` gives a router, in its own file."""
    calls = (call for call in router.calls("prefix") if call.receiver)
    own = (c for c in calls if c.receiver and any(t.key == router.key for t in trace(c.receiver)))
    return [path for call in own for path in call.arguments[:1]]


def _is_named(site: Term) -> bool:
    """Whether it is written `get(name, path, handler)`."""
    name, path = (next(iter(texts_of(site.arguments[n : n + 1])), "") for n in (0, 1))
    return name[:1].isalpha() and path.startswith("/") and is_on_router(site)


KOA = Framework(
    "Koa",
    JAVASCRIPT,
    ("koa", "koa-mount", "koa-router", "@koa/router"),
    (
        Route(Calls("Koa koa"), on=picks.nothing),
        Route(
            Calls("Router router koa-router"),
            on=picks.nothing,
            path=picks.first(_later_prefix, picks.keyword("prefix")),
            unmounted="partial",
        ),
        *verb_routes(VERBS),
        bare_routes(VERBS),
        *verb_routes("del", picks.fixed("DELETE")),
        Route(
            Calls(VERBS, when=_is_named),
            name=argument(0),
            path=argument(1),
            methods=picks.own_name,
            handler=arguments(2),
        ),
        Route(Calls("mount koa-mount"), on=picks.nothing, path=own_path, holds=after_path),
        Route(Calls("use"), path=own_path, holds=after_path, guards=after_path),
        Middleware(Calls("use"), after_path, path=own_path, covers="later"),
    ),
    signs=("koa-router", "@koa/router"),
    syntax=PATHS,
    chooses="first",
    ignores_case=True,
)
