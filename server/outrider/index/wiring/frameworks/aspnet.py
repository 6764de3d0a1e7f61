"""Routes of ASP.NET Core: its minimal APIs, and what its controllers and pages add."""

from __future__ import annotations

from outrider.index.wiring import picks
from outrider.index.wiring.frameworks import aspnet_controllers, aspnet_pages
from outrider.index.wiring.frameworks.aspnet_projects import PIPELINE, SYNTAX, filters, middleware
from outrider.index.wiring.handlers import method_of
from outrider.index.wiring.listing import classes_in, listing, modules
from outrider.index.wiring.origins import origins
from outrider.index.wiring.picks import argument, chained
from outrider.index.wiring.rows import (
    CSHARP,
    Calls,
    Endpoint,
    Framework,
    Middleware,
    Route,
    by_library,
)
from outrider.index.wiring.terms import Term
from outrider.index.wiring.texts import texts_of
from outrider.index.wiring.tracing import functions, trace

_PATH = argument(0, "pattern", "prefix")
_ON = picks.each(picks.receiver)
"""Unlike `receiver` itself, it lets the calls that follow a route apply to that route alone."""
_MODULES = {"MapCarter": ("AddRoutes", "ICarterModule"), "MapEndpoints": ("AddRoute", "IEndpoint")}
_CONVENTIONS = (
    "RequireAuthorization AllowAnonymous RequireCors RequireRateLimiting RequireHost "
    "AddEndpointFilter AddEndpointFilterFactory"
)


def _calls(names: str) -> Calls:
    """Implicit usings leave no import, so any call counts that the project does not declare."""
    return Calls(names, any_origin=True, when=lambda site: site.receiver and not functions(site))


def _is_application(site: Term) -> bool:
    return bool(site.receiver and site.receiver.name == "WebApplication")


def _application(site: Term) -> list[Term]:
    """The host calls `Configure` with its builder, for which that method then stands."""
    around = picks.block(site)
    return around if around[0].name == "Configure" else picks.receiver(site)


def _is_endpoint(site: Term) -> bool:
    """Object mappers have a `Map` too, and so has the pipeline, for a branch."""
    is_path = "".join(texts_of(_PATH(site))[:1]).startswith("/")
    return is_path and len(site.arguments) == 2 and not functions(site) and not _is_branch(site)


def _is_branch(site: Term) -> bool:
    bodies = (one for given in site.arguments[1:] for one in trace(given) if one.is_function)
    return any(
        call.name.startswith(("Use", "Run")) for one in bodies for call in one.calls_within()
    )


def _modules(site: Term) -> list[Term]:
    """The methods to which Carter and MinimalApi.Endpoint hand the builder that they are given."""
    method, interface = _MODULES[site.name]
    files = modules(site.reading, site.reading.store.words.holding(method))
    holders = (holder for file in files for holder in classes_in(file))
    own = (one for one in holders if any(f".{at}".endswith(f".{interface}") for at in origins(one)))
    return [found for holder in own if (found := method_of(holder, method))]


def _hub(site: Term, _above: tuple[Term, ...]) -> list[Endpoint]:
    """A hub's class handles it. Health checks and proxies are the library's."""
    return [Endpoint(next(iter(picks.type_argument()(site)), None))]


_NAME = chained("WithName", argument(0))
ASPNET = Framework(
    "ASP.NET",
    CSHARP,
    ("Microsoft.AspNetCore",),
    (
        Route(
            Calls("CreateBuilder CreateSlimBuilder Create", any_origin=True, when=_is_application),
            on=picks.nothing,
        ),
        Route(_calls("UseEndpoints"), on=_application, holds=argument(0)),
        Route(_calls(" ".join(_MODULES)), holds=_modules),
        Route(_calls("MapGroup"), path=_PATH),
        *(
            Route(
                at, on=_ON, path=_PATH, methods=methods, handler=argument(-1, "handler"), name=_NAME
            )
            for at, methods in (
                (_calls("MapGet MapPost MapPut MapPatch MapDelete"), picks.own_name),
                (_calls("MapMethods"), argument(1, "httpMethods")),
                (Calls("Map", any_origin=True, when=_is_endpoint), picks.nothing),
            )
        ),
        Route(_calls("MapHub MapHealthChecks MapForwarder"), on=_ON, path=_PATH, endpoints=_hub),
        Route(
            _calls("MapFallback"),
            on=_ON,
            path=picks.first(picks.arguments(0, -1), picks.fixed("{*path}")),
            handler=argument(-1),
        ),
        Route(
            _calls("MapFallbackToFile"),
            on=_ON,
            path=picks.first(picks.arguments(0, -1), picks.fixed("{*path}")),
            endpoints=by_library("GET"),
        ),
        Middleware(_calls(f"{PIPELINE} {_CONVENTIONS}"), middleware),
        listing(aspnet_controllers.routes),
        listing(aspnet_pages.routes),
    ),
    signs=("Microsoft.AspNetCore", "WebApplication", "System.Web.Mvc", "System.Web.Http"),
    syntax=SYNTAX,
    ignores_case=True,
    guards=lambda handler, _holder: [] if handler.is_class else filters(handler),
)
