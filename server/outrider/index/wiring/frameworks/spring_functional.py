"""Routes that Spring's `RouterFunctions` build, for MVC and for WebFlux."""

from __future__ import annotations

from outrider.index.wiring import picks
from outrider.index.wiring.frameworks.spring_security import with_url_rules
from outrider.index.wiring.handlers import handlers
from outrider.index.wiring.picks import argument
from outrider.index.wiring.rows import JVM, Calls, Framework, Middleware, Route
from outrider.index.wiring.syntaxes import BRACES, GLOB, syntax
from outrider.index.wiring.terms import Term
from outrider.index.wiring.tracing import results

_VERBS = "GET POST PUT PATCH DELETE HEAD OPTIONS"


def _predicates(site: Term) -> list[Term]:
    """The calls of the first argument, as in `GET("/x").and(accept(JSON))`."""
    chains = [call for first in site.arguments[:1] for call in (*first.earlier, first) if call.call]
    joins = (call for call in chains if call.name in ("and", "or"))
    return chains + [inner for call in joins for inner in _predicates(call)]


def _path(site: Term) -> list[Term]:
    if predicates := _predicates(site):
        named = (call for call in predicates if call.name in ("path", *_VERBS.split()))
        return [path for call in named for path in call.arguments[:1]]
    return [first for first in site.arguments[:1] if not handlers(first)]


def _handler(site: Term) -> list[Term]:
    """The first function. One that describes the route may follow it."""
    functions = (given for given in site.arguments if not given.call and handlers(given))
    return [next(functions, site.arguments[-1])]


def _is_route(site: Term) -> bool:
    """A predicate has the same name as the builder's method, and takes only a path."""
    is_on_builder = site.receiver and site.receiver.name != "RequestPredicates"
    return len(site.arguments) > 1 or bool(is_on_builder and any(map(handlers, site.arguments)))


def _nested(site: Term) -> list[Term]:
    """A router, a function that fills a builder, or one that returns a router."""
    given = site.arguments[1:2]
    return given + [value for one in given for value in results(one)]


def _bean(site: Term) -> list[Term]:
    """The router that a method hands to the application."""
    methods = [one for one in picks.decorated_function(site) if one.decl]
    routers = (
        one for one in methods if one.decl and one.at(one.decl.type).name == "RouterFunction"
    )
    return [value for method in routers for value in results(method)]


SPRING_FUNCTIONAL = Framework(
    "Spring's router functions",
    JVM,
    (
        "org.springframework.web.servlet.function",
        "org.springframework.web.reactive.function.server",
        "org.springdoc.webflux.core.fn",
        "org.springdoc.webmvc.core.fn",
    ),
    (
        Route(Calls("Bean", any_origin=True), on=picks.nothing, holds=_bean),
        Route(
            Calls("route", when=lambda at: not at.arguments), on=picks.nothing, unmounted="partial"
        ),
        Route(Calls(_VERBS, when=_is_route), path=_path, methods=picks.own_name, handler=_handler),
        Route(
            Calls("route andRoute", when=lambda site: len(site.arguments) > 1),
            path=_path,
            methods=picks.then(_predicates, picks.own_name),
            handler=argument(1),
            unmounted="partial",
        ),
        Route(
            Calls("path nest andNest", when=lambda site: len(site.arguments) > 1),
            path=_path,
            holds=_nested,
            unmounted="partial",
        ),
        Middleware(Calls("filter before after", of="RouterFunctions RouterFunction"), argument(0)),
    ),
    syntax=syntax(BRACES, GLOB),
    chooses="first",
    url_rules=with_url_rules,
)
