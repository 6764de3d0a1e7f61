"""Routes of JAX-RS, as in Jersey, RESTEasy, Quarkus and Dropwizard."""

from __future__ import annotations

import re

from outrider.index.wiring import picks
from outrider.index.wiring.config_files import contents, keys
from outrider.index.wiring.declarations import ancestors
from outrider.index.wiring.listing import modules
from outrider.index.wiring.picks import argument, decorated_class, decorator, inherited, then
from outrider.index.wiring.rows import JVM, Calls, Framework, Middleware, Route
from outrider.index.wiring.terms import Term
from outrider.index.wiring.texts import texts_of
from outrider.index.wiring.tracing import trace

_VERBS = "GET POST PUT PATCH DELETE HEAD OPTIONS"
_VALUE = argument(0, "value")
_SERVLETS = (
    "ServletContainer HttpServletDispatcher HttpServlet30Dispatcher CXFNonSpringJaxrsServlet"
)
_SETTINGS = (
    "quarkus.rest.path",
    "quarkus.resteasy.path",
    "quarkus.resteasy-reactive.path",
    "spring.jersey.application-path",
)


def _application(site: Term) -> list[Term]:
    """The `@ApplicationPath` of the module that a resource is in."""
    return _calls_beside(site, "ApplicationPath")


def _path(site: Term) -> list[Term]:
    """A resource's path. With no `@ApplicationPath`, it follows the place of the servlet."""
    own = then(decorated_class, inherited(decorator("Path", _VALUE)))(site)
    bases: list[str] = site.reading.once(("servlet", _module(site)), lambda: _bases(site), [])
    if not bases or _application(site):
        return own
    return [site.literal(f"{base.rstrip('/*')}/{path}") for base in bases for path in texts_of(own)]


def _bases(site: Term) -> list[str]:
    """Where code, `web.xml` or a setting maps the servlet that serves a module's resources."""
    mapping = _calls_beside(site, "setUrlPattern", beside="jersey")
    for call in _calls_beside(site, "addServlet", beside=_SERVLETS):
        mapping += [call] if any(_is_servlet(one) for one in call.arguments[:1]) else []
    found = texts_of(path for call in mapping for path in call.arguments[-1:])
    files = rf"^{re.escape(_module(site))}(?:.*/)?(?:web\.xml|application\.(?:properties|ya?ml))$"
    for path, content in contents(site.reading, files):
        if path.endswith(".xml"):
            found += _mapped_in(content)
        else:
            found += [key.value for key in keys(path, content) if ".".join(key.names) in _SETTINGS]
    return list(dict.fromkeys(found))


def _is_servlet(given: Term, depth: int = 0) -> bool:
    """Whether a value is made of such a servlet, as `new Holder(new ServletContainer())` is."""
    return depth < 3 and any(
        one.name in _SERVLETS.split()
        or any(_is_servlet(inner, depth + 1) for inner in (*one.arguments, *picks.receiver(one)))
        for one in (given, *trace(given))
    )


def _mapped_in(descriptor: str) -> list[str]:
    """The URL patterns that a `web.xml` gives to such servlets."""

    def within(tag: str, text: str) -> list[str]:
        return re.findall(rf"(?s)<{tag}(?:\s[^>]*)?>\s*(.*?)\s*</{tag}>", text)

    text = re.sub(r"(?s)<!--.*?-->", "", descriptor)
    is_served = re.compile("|".join([*_SERVLETS.split(), r"ws\.rs\.(?:core\.)?Application"])).search
    names = [within("servlet-name", one) for one in within("servlet", text) if is_served(one)]
    mappings = within("servlet-mapping", text)
    own = (one for one in mappings if is_served(one) or within("servlet-name", one) in names)
    return [pattern for one in own for pattern in within("url-pattern", one)]


def _calls_beside(site: Term, name: str, beside: str = "") -> list[Term]:
    """The calls of a name in a site's module, in the files that have one of the words `beside`."""
    holding = site.reading.store.words.holding
    near = {path for word in (beside or name).split() for path in holding(word)}
    paths = [path for path in holding(name) if path in near and path.startswith(_module(site))]
    return [call for module in modules(site.reading, paths) for call in module.calls(name)]


def _module(site: Term) -> str:
    return "".join(site.file.path.rpartition("src/main/")[:2])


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
            path=_path,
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
