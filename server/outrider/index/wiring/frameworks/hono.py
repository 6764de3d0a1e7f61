"""Routes of Hono, and of its OpenAPI extension."""

from __future__ import annotations

from dataclasses import replace

from outrider.index.wiring import picks
from outrider.index.wiring.frameworks.express import (
    VERBS,
    after_path,
    bare_routes,
    has_path,
    is_on_router,
    own_path,
    verb_routes,
)
from outrider.index.wiring.handlers import handlers
from outrider.index.wiring.picks import Pick, argument, arguments
from outrider.index.wiring.rows import JAVASCRIPT, Calls, Framework, Middleware, Route
from outrider.index.wiring.syntaxes import BRACES, COLON, FINAL_SLASH, STAR, syntax
from outrider.index.wiring.terms import Term
from outrider.index.wiring.tracing import entry, trace


def _described(key: str) -> Pick:
    """An entry of the object that `createRoute` is given."""

    def pick(site: Term) -> list[Term]:
        made = (one for given in site.arguments[:1] for one in trace(given))
        return [value for one in made for at in one.arguments or [one] for value in entry(at, key)]

    return pick


def _handlers(site: Term) -> list[Term]:
    """What follows the path, with the arguments of any `createHandlers` in its place."""
    found: list[Term] = []
    for given in picks.listed(arguments(1))(site):
        made = [one for one in trace(given) if one.call and one.name == "createHandlers"]
        found += made[0].arguments if made else [given]
    return found


def _earlier_path(site: Term) -> list[Term]:
    """In `get(path, read).post(write)`, the second route has the path of the first."""
    routes = (call for call in reversed(site.earlier) if call.name in VERBS.split())
    return next(filter(None, map(own_path, routes)), [])


def _has_no_path(site: Term) -> bool:
    is_handled = any(handlers(given) for given in site.arguments[-1:])
    return not has_path(site) and is_handled and is_on_router(site) and not _is_unknown_path(site)


def _is_unknown_path(site: Term) -> bool:
    return any(one.is_variable for given in site.arguments[:-1][:1] for one in trace(given))


HONO = Framework(
    "Hono",
    JAVASCRIPT,
    ("hono", "@hono/zod-openapi"),
    (
        Route(Calls("Hono OpenAPIHono createApp"), on=picks.nothing),
        Route(Calls("basePath"), path=argument(0)),
        Route(Calls("route"), path=argument(0), holds=argument(1)),
        *(replace(row, handler=_handlers) for row in (*verb_routes(VERBS), bare_routes(VERBS))),
        Route(
            Calls(VERBS, when=_has_no_path),
            path=_earlier_path,
            methods=picks.own_name,
            handler=arguments(),
        ),
        Route(
            Calls("on", when=is_on_router),
            methods=argument(0),
            path=argument(1),
            handler=arguments(2),
        ),
        Route(
            Calls("openapi", when=lambda site: len(site.arguments) > 1),
            path=_described("path"),
            methods=_described("method"),
            guards=_described("middleware"),
            handler=argument(1),
            syntax=syntax(COLON, BRACES, STAR, FINAL_SLASH),
        ),
        Route(
            Calls("doc doc31"), path=argument(0), methods=picks.fixed("GET"), handler=picks.itself
        ),
        Route(
            Calls("mount", when=is_on_router),
            path=picks.edited(argument(0), lambda path: path.rstrip("/") + "/*"),
            handler=argument(1),
        ),
        Middleware(Calls("use"), after_path, path=own_path, covers="later", needs_star=True),
    ),
    syntax=syntax(COLON, STAR, FINAL_SLASH),
    chooses="first",
)
