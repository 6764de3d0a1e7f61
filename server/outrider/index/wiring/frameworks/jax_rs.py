"""Routes of JAX-RS, as in Jersey, RESTEasy, Quarkus and Dropwizard."""

from __future__ import annotations

from outrider.index.wiring import picks
from outrider.index.wiring.declarations import ancestors
from outrider.index.wiring.picks import argument, decorated_class, decorator, inherited, then
from outrider.index.wiring.rows import JVM, Calls, Framework, Middleware, Route
from outrider.index.wiring.terms import Term
from outrider.index.wiring.tracing import trace

_VERBS = "GET POST PUT PATCH DELETE HEAD OPTIONS"
_VALUE = argument(0, "value")


def _application(site: Term) -> list[Term]:
    """The `@ApplicationPath` of the module that a resource is in."""
    store, module = site.reading.store, "".join(site.file.path.rpartition("src/main/")[:2])
    paths = [path for path in store.words.holding("ApplicationPath") if path.startswith(module)]
    modules = map(site.reading.module, store.files(paths))
    return [call for module in modules for call in module.calls("ApplicationPath")]


def _is_resource(site: Term) -> bool:
    """A REST client is declared with the same annotations."""
    return bool(decorated_class(site)) and not decorator("RegisterRestClient")(site)


def _is_locator(site: Term) -> bool:
    """A method with a path and no HTTP method hands the request to the resource that it returns."""
    return bool(picks.decorated_function(site)) and not decorator(_VERBS)(site)


def _returned_class(site: Term) -> list[Term]:
    method = site.decorated
    declared = trace(method.at(method.decl.type)) if method and method.decl else []
    return [one for one in declared if ancestors(one)]


JAX_RS = Framework(
    "JAX-RS",
    JVM,
    ("javax.ws.rs", "jakarta.ws.rs"),
    (
        Route(Calls("ApplicationPath"), on=picks.nothing, path=_VALUE),
        Route(
            Calls("Path", when=_is_resource),
            on=_application,
            path=then(decorated_class, inherited(decorator("Path", _VALUE))),
            holds=decorated_class,
        ),
        Route(
            Calls("Path", when=_is_locator),
            on=picks.enclosing_class,
            path=_VALUE,
            holds=_returned_class,
            unmounted="partial",
        ),
        Route(
            Calls(_VERBS, when=picks.decorated_function),
            on=picks.enclosing_class,
            path=decorator("Path", _VALUE),
            methods=picks.own_name,
            handler=picks.decorated_function,
            unmounted="ignored",
        ),
        Middleware(
            Calls("RolesAllowed PermitAll DenyAll Authenticated", any_origin=True),
            picks.itself,
            on=picks.decorated,
        ),
    ),
)
