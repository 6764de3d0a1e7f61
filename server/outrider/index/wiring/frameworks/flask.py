"""Routes of Flask and Quart, and the resources of Flask-RESTful and Flask-RESTX."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from outrider.index.wiring import picks
from outrider.index.wiring.frameworks.fastapi import applied_to
from outrider.index.wiring.frameworks.python_settings import configured
from outrider.index.wiring.handlers import handlers, method_of
from outrider.index.wiring.methods import by_method, methods_in
from outrider.index.wiring.origins import origins
from outrider.index.wiring.picks import Pick, argument, edited, first, fixed, keyword, then
from outrider.index.wiring.rows import PYTHON, Calls, Endpoint, Framework, Middleware, Route
from outrider.index.wiring.sites import Search
from outrider.index.wiring.syntaxes import ANGLES, syntax
from outrider.index.wiring.terms import Term
from outrider.index.wiring.tracing import trace

_ROUTERS = "Flask Quart Blueprint Api Namespace"
_APPLICATIONS = Calls("Flask Quart")
_VERBS = "get post put patch delete"
_VIEW = argument(2, "view_func")
_PREFIX = configured(keyword("url_prefix"))
_METHODS = first(keyword("methods"), fixed("GET"))
_NAME = first(keyword("endpoint"), then(picks.decorated, picks.own_name))


def _views(given: Pick) -> Callable[[Term, tuple[Term, ...]], Iterator[Endpoint]]:
    """A function, or the methods of a class."""

    def endpoints(site: Term, _above: tuple[Term, ...]) -> Iterator[Endpoint]:
        for term in given(site):
            classes = [found.target for found in handlers(term) if found.target.is_class]
            for view in classes:
                yield from _served_by(view, methods_in(keyword("methods")(site)))
            yield from [] if classes else [Endpoint(term)]

    return endpoints


def _served_by(view: Term, chosen: tuple[str, ...]) -> list[Endpoint]:
    """The methods that a route is given take the place of those that its class lists or has."""
    chosen = chosen or methods_in(picks.member("methods")(view))
    if own := by_method(view):
        return [one for one in own if not chosen or one.methods in chosen]
    return [Endpoint(method_of(view, "dispatch_request") or view, " ".join(chosen), holder=view)]


def _application(site: Term) -> list[Term]:
    """The receiver. An application that no known caller passes is the project's only one."""
    given = picks.receiver(site)
    is_app = any(one.name == "app" or "flask.Flask()" in origins(one) for one in given)
    if not (is_app and all(at.is_parameter for at in trace(given[0], to_callers=True))):
        return given
    made = Search(site.reading, FLASK, in_tests=False).sites(_APPLICATIONS)
    return made if len(made) == 1 else given


def _view_name(view: Term) -> list[Term]:
    """The name of a function, or the one given to `as_view`, also when a helper passes it on."""
    values = trace(view, lambda one: bool(one.call))
    return [name for one in values for name in first(argument(0, "name"), picks.own_name)(one)]


def _unless_given(own: Pick, given: Pick) -> Callable[[Term, tuple[Term, ...]], list[Term]]:
    """The prefix with which a blueprint is registered takes the place of its own."""
    return lambda site, above: [] if above and given(above[-1]) else own(site)


def _guards(handler: Term, view: Term | None) -> list[Term]:
    listed = picks.each(picks.member("decorators"), picks.member("method_decorators"))
    passed = (
        "route",
        "resource",
        *_VERBS.split(),
        "doc",
        "expect",
        "response",
        "param",
        "marshal_with",
    )
    own = [mark for mark in handler.decorators if not (mark.receiver and mark.name in passed)]
    return [*(listed(view) if view else []), *own]


FLASK: Framework = Framework(
    "Flask",
    PYTHON,
    ("flask", "quart", "flask_restful", "flask_restx", "flask_restplus", "flask_smorest"),
    (
        Route(_APPLICATIONS, on=picks.nothing),
        Route(
            Calls("Blueprint"),
            on=picks.nothing,
            prefix=_unless_given(_PREFIX, keyword("url_prefix")),
            name=edited(argument(0, "name"), lambda name: f"{name}."),
            unmounted="partial",
        ),
        Route(
            Calls("register_blueprint", any_origin=True),
            on=_application,
            path=_PREFIX,
            holds=argument(0, "blueprint"),
        ),
        Route(Calls("Api"), on=argument(0, "app"), path=keyword("prefix")),
        Route(Calls("init_app", of="Api"), on=argument(0, "app"), holds=picks.receiver),
        Route(
            Calls("Namespace"),
            on=picks.nothing,
            prefix=_unless_given(first(keyword("path"), argument(0, "name")), argument(1, "path")),
            unmounted="partial",
        ),
        Route(Calls("namespace", of="Api"), path=first(keyword("path"), argument(0, "name"))),
        Route(Calls("add_namespace"), path=argument(1, "path"), holds=argument(0, "ns")),
        Route(
            Calls("route", of=_ROUTERS),
            on=_application,
            path=first(argument(None, "rule"), picks.arguments()),
            methods=_METHODS,
            endpoints=_views(first(picks.decorated, applied_to)),
            name=_NAME,
        ),
        Route(
            Calls(_VERBS, of=_ROUTERS),
            on=_application,
            path=argument(0, "rule"),
            methods=picks.own_name,
            handler=picks.decorated_function,
            name=_NAME,
        ),
        Route(
            Calls("add_url_rule", of=_ROUTERS),
            on=_application,
            path=argument(0, "rule"),
            methods=_METHODS,
            endpoints=_views(_VIEW),
            name=first(argument(1, "endpoint"), then(_VIEW, _view_name)),
        ),
        Route(Calls("add_resource"), path=picks.arguments(1), endpoints=_views(argument(0))),
        Route(
            Calls("resource", of="Api"), path=picks.arguments(), endpoints=_views(picks.decorated)
        ),
        Middleware(Calls("before_request", of=_ROUTERS), first(picks.decorated, argument(0))),
    ),
    syntax=syntax(ANGLES),
    guards=_guards,
)
