"""Routes of FastAPI, and of Starlette, which it is built on."""

from __future__ import annotations

from collections.abc import Iterator

from outrider.index.wiring import picks
from outrider.index.wiring.declarations import declarations
from outrider.index.wiring.handlers import handlers
from outrider.index.wiring.methods import by_method
from outrider.index.wiring.origins import origins
from outrider.index.wiring.picks import argument, decorated_function, each, fixed, keyword, then
from outrider.index.wiring.rows import PYTHON, Calls, Endpoint, Framework, Middleware, Route
from outrider.index.wiring.terms import Term
from outrider.index.wiring.tracing import trace

_ROUTERS = "FastAPI APIRouter Starlette Router"
_PATH = argument(0, "path")
_ENDPOINT = argument(1, "endpoint", "route")
_DEPENDENCY = argument(0, "dependency")
_DEPENDENCIES = then(picks.listed(keyword("dependencies")), picks.first(_DEPENDENCY, picks.itself))
_METHODS = picks.first(keyword("methods"), fixed("GET"))
_NAME = picks.first(keyword("name"), then(each(decorated_function, _ENDPOINT), picks.own_name))


def _injected(handler: Term, _holder: Term | None) -> list[Term]:
    """What a handler's parameters depend on, by their defaults or their annotated types."""
    types = [handler.at(one.decl.type) for one in handler.parameters if one.decl]
    aliases = [alias for kind in types for alias in declarations(kind) if alias.is_variable]
    holders = [*handler.parameters, *aliases]
    calls = [call for holder in holders for call in holder.calls_within()]
    return [
        at for call in calls if call.name in ("Depends", "Security") for at in _DEPENDENCY(call)
    ]


def _views(site: Term, _above: tuple[Term, ...]) -> Iterator[Endpoint]:
    """A function, or the methods of an `HTTPEndpoint`."""
    for given in _ENDPOINT(site):
        classes = [found.target for found in handlers(given) if found.target.is_class]
        yield from [one for view in classes for one in by_method(view)] or [Endpoint(given)]


def _serves_files(mount: Term) -> bool:
    made = (one for given in argument(1, "app")(mount) for one in trace(given) if one.call)
    return any("StaticFiles" in origin for one in made for origin in origins(one.callee))


def _decorator(names: str, methods: picks.Pick) -> Route:
    """Also when it is applied by hand, as in `router.get("/")(handler)`."""
    handler = picks.first(decorated_function, applied_to)
    at = Calls(names, of=_ROUTERS)
    return Route(at, path=_PATH, methods=methods, handler=handler, guards=_DEPENDENCIES, name=_NAME)


def applied_to(site: Term) -> list[Term]:
    """The `handler` of `route(path)(handler)`."""
    outer = (call for call in site.calls("") if call.callee.key == site.key)
    return [given for call in outer for given in call.arguments[:1]]


FASTAPI = Framework(
    "FastAPI",
    PYTHON,
    ("fastapi", "starlette"),
    (
        Route(
            Calls("FastAPI Starlette"),
            holds=keyword("routes"),
            guards=each(_DEPENDENCIES, then(picks.listed(keyword("middleware")), argument(0))),
            on=picks.nothing,
        ),
        Route(
            Calls("APIRouter Router"),
            path=keyword("prefix"),
            holds=argument(0, "routes"),
            guards=_DEPENDENCIES,
            on=picks.nothing,
            unmounted="partial",
        ),
        Route(
            Calls("include_router"),
            path=keyword("prefix"),
            holds=argument(0, "router"),
            guards=_DEPENDENCIES,
        ),
        Route(Calls("mount", of=_ROUTERS), path=_PATH, holds=argument(1, "app")),
        Route(Calls("Mount"), on=picks.nothing, path=_PATH, holds=argument(1, "app", "routes")),
        Route(
            Calls("mount", of=_ROUTERS, when=_serves_files),
            path=picks.edited(_PATH, lambda path: path.rstrip("/") + "/{path:path}"),
            methods=fixed("GET"),
            handler=argument(1, "app"),
            name=argument(2, "name"),
        ),
        _decorator("get post put patch delete head options trace", picks.own_name),
        _decorator("api_route route", _METHODS),
        _decorator("websocket websocket_route", fixed("WS")),
        Route(
            Calls("add_api_route add_route", of=_ROUTERS),
            path=_PATH,
            methods=_METHODS,
            endpoints=_views,
            guards=_DEPENDENCIES,
            name=_NAME,
        ),
        Route(
            Calls("add_api_websocket_route add_websocket_route", of=_ROUTERS),
            path=_PATH,
            methods=fixed("WS"),
            handler=_ENDPOINT,
        ),
        *(
            Route(
                Calls(names),
                on=picks.nothing,
                path=_PATH,
                methods=methods,
                endpoints=_views,
                name=_NAME,
                unmounted="partial",
            )
            for names, methods in (("Route APIRoute", _METHODS), ("WebSocketRoute", fixed("WS")))
        ),
        Middleware(Calls("add_middleware", of=_ROUTERS), argument(0, "middleware_class")),
        Middleware(Calls("middleware", of=_ROUTERS), decorated_function),
    ),
    chooses="first",
    adds_slashes=False,
    guards=_injected,
)
