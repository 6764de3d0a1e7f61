"""Routes of NestJS's controllers, with the application's prefix, versions and guards."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import product
from posixpath import commonpath, dirname

from outrider.index.wiring import patterns, picks
from outrider.index.wiring.declarations import ancestors, callers
from outrider.index.wiring.frameworks.express import PATHS
from outrider.index.wiring.methods import methods_in
from outrider.index.wiring.picks import argument, arguments, decorator, inherited, keyword
from outrider.index.wiring.rows import JAVASCRIPT, Calls, Endpoint, Framework, Middleware, Route
from outrider.index.wiring.sites import Search
from outrider.index.wiring.terms import Term
from outrider.index.wiring.texts import texts_of
from outrider.index.wiring.tracing import entry, functions, items, results, trace

_VERBS = Calls("Get Post Put Patch Delete Head Options All Sse RequestMapping")
_ATTACHING = "UseGuards", "UseInterceptors"
_CREATE, _ROUTER = Calls("create", of="NestFactory"), Calls("register", of="RouterModule")
_PREFIX = Calls("setGlobalPrefix", any_origin=True)
_SETTINGS = Calls("registerAs", any_origin=True)
_VERSIONING = Calls("enableVersioning", any_origin=True)


def _sites(beside: Term, at: Calls) -> list[Term]:
    """The sites in the same application: the one that is started nearest to them."""
    reading = beside.reading

    def every(calls: Calls) -> list[Term]:
        return reading.once(calls, lambda: Search(reading, NEST, in_tests=False).sites(calls), [])

    def application(term: Term) -> str:
        folders = {"/" + dirname(call.file.path) for call in every(_CREATE)}
        shared = {commonpath([at, f"/{term.file.path}"]).rstrip("/") + "/" for at in folders}
        return max(shared, key=len, default="")

    own = application(beside)
    others = ((site, application(site)) for site in every(at))
    return [site for site, other in others if own.startswith(other) or other.startswith(own)]


def _uses(site: Term) -> list[Term]:
    """A decorator where it is applied, which may be through a decorator of the project's own."""
    if picks.decorated(site):
        return [site]
    own = [one for one in site.around if one.is_function][-1:]
    return [site.binding(one, at) for one in own for at in callers(one, functions) if at.decorated]


def _target(site: Term) -> list[Term]:
    """What a decorator stands on. Inside another decorator, it is read once for each use."""
    if not (found := picks.decorated(site)):
        site.reading.choices += [one for one in site.around if one.is_function][-1:]
    return found


def _controller(site: Term) -> list[Term]:
    return picks.then(picks.decorated, picks.enclosing_class)(site)


def _methods(site: Term) -> list[Term]:
    if site.name == "RequestMapping":
        return keyword("method")(site) or [site.literal("GET")]
    return [site.literal(site.name.replace("Sse", "Get"))]


def _own_path(decorator: Term) -> list[Term]:
    """The first argument, or the `path` of the options that are given in its place."""
    options = [one for at in decorator.arguments for one in trace(at) if _is_object(one)]
    return keyword("path")(decorator) if options else argument(0)(decorator)


def _endpoints(site: Term, above: tuple[Term, ...]) -> Iterator[Endpoint]:
    for controller, handler in product(above[-1:], picks.decorated_function(site)):
        versions = _versions(handler, controller)
        for path, version in product(_paths(site, controller), versions):
            whole = f"{_global_prefix(site, path)}/{version}/{path}"
            yield Endpoint(handler, path=re.sub("//+", "/", whole).rstrip("/"))


def _paths(site: Term, controller: Term) -> list[str]:
    """A route's paths, without the application's prefix and version."""
    parts = _module_paths(controller), texts_of(_own_path(controller)), texts_of(_own_path(site))
    return ["/".join(("", *one)) for one in product(*(part or [""] for part in parts))]


def _is_object(term: Term) -> bool:
    return any(getattr(term.expr, "keys", ()))


def _module_paths(controller: Term) -> list[str]:
    """The paths that `RouterModule` gives the module of a controller."""

    def walk(given: Term, above: str, depth: int) -> Iterator[str]:
        for item in items(given) if depth < 8 else ():
            path = f"{above}/{''.join(texts_of(entry(item, 'path'))[:1])}"
            modules = [one for at in entry(item, "module") or [item] for one in trace(at)]
            listed = picks.listed(decorator("Module", keyword("controllers")))
            held = {one.key for module in modules for at in listed(module) for one in trace(at)}
            yield from (path for one in picks.decorated(controller) if one.key in held)
            yield from (
                p for child in entry(item, "children") for p in walk(child, path, depth + 1)
            )

    trees = (tree for call in _sites(controller, _ROUTER) for tree in call.arguments)
    return [path for tree in trees for path in walk(tree, "", 0)]


def _global_prefix(site: Term, path: str) -> str:
    for call in _sites(site, _PREFIX)[:1]:
        if not _is_listed(keyword("exclude")(call), site, path):
            return "".join(texts_of(picks.then(argument(0), _configured)(call))[:1])
    return ""


def _configured(value: Term) -> list[Term]:
    """What `registerAs("app", …)` has for `config.get("app.prefix")`, or else the value."""
    reads = (one for one in trace(value) if one.name in ("get", "getOrThrow"))
    for key in texts_of(given for read in reads for given in read.arguments[:1]):
        space, _, name = key.partition(".")
        for call in _sites(value, _SETTINGS):
            made = (
                at for given in call.arguments[1:] for one in trace(given) for at in results(one)
            )
            if space in texts_of(call.arguments[:1]):
                return [found for one in made for found in entry(one, name)] or [value]
    return [value]


def _versions(handler: Term, controller: Term) -> list[str]:
    """The segments, such as `v1`, of an application that has its versions in the URL."""
    for call in _sites(handler, _VERSIONING)[:1]:
        if all(kind.name == "URI" for kind in keyword("type")(call)):
            given = decorator("Version", argument(0))(handler) or keyword("version")(controller)
            given = [item for at in given or keyword("defaultVersion")(call) for item in items(at)]
            prefix = next(iter(texts_of(keyword("prefix")(call))), "v").removeprefix("false")
            named = [at for at in given if at.name != "VERSION_NEUTRAL"]
            return [prefix + v for v in texts_of(named)] + [""] * (not given or named != given)
    return [""]


def _is_listed(given: list[Term], site: Term, path: str, below: str = "") -> bool:
    """Whether a route is among some paths, `{ path, method }` objects and controllers."""
    url = patterns.path_of(path.lstrip("/"))
    for item in (item for one in given for item in items(one)):
        bases = {base.key for one in trace(item) for base in ancestors(one)}
        if any(holder.key in bases for holder in _controller(site)):
            return True
        methods, own = methods_in(entry(item, "method")), entry(item, "path")
        if not methods or site.name.upper() in (*methods, "ALL"):
            texts = [text for text in texts_of(own or [item]) if patterns.HOLE not in text]
            listed = (patterns.joined([PATHS(f"/{text}{'' if own else below}")]) for text in texts)
            if any(patterns.fit(pattern, url) is not None for pattern in listed):
                return True
    return False


def _all_handlers(site: Term) -> list[Term]:
    return picks.then(_verbs, picks.decorated)(site)


def _verbs(site: Term) -> list[Term]:
    return [use for verb in _sites(site, _VERBS) for use in _uses(verb)]


def _chosen_handlers(site: Term) -> list[Term]:
    """Those that `consumer.apply(…).exclude(…).forRoutes(…)` covers."""
    skipped = [given for call in site.earlier if call.name == "exclude" for given in call.arguments]
    controllers = picks.then(_controller, inherited(_marks))
    return [
        handler
        for verb in _verbs(site)
        for controller in controllers(verb)
        for path in _paths(verb, controller)[:1]
        if _is_listed(site.arguments, verb, path, "{/*}") and not _is_listed(skipped, verb, path)
        for handler in picks.decorated(verb)
    ]


def _marks(holder: Term) -> list[Term]:
    """The `Controller` that stands on a class, or that one of its decorators applies."""
    own = decorator("Controller")(holder)
    inner = (
        call
        for mark in ([] if own else holder.decorators)
        for function in functions(mark)
        for call in function.binding(function, mark).calls_within()
    )
    return own or [call for call in inner if call.name == "Controller"]


def _applied(site: Term) -> list[Term]:
    return [given for call in site.earlier if call.name == "apply" for given in arguments()(call)]


def _provided(module: Term) -> list[Term]:
    """The guards and interceptors that a module provides for the whole application."""
    return [
        value
        for item in picks.listed(keyword("providers"))(module)
        if any(token.name in ("APP_GUARD", "APP_INTERCEPTOR") for token in entry(item, "provide"))
        for key in ("useClass", "useExisting", "useValue")
        for value in entry(item, key)
    ]


def _decorators(handler: Term, controller: Term | None) -> list[Term]:
    """The project's own decorators count if they attach guards, or set what guards read."""
    found: list[Term] = []
    holders = [*reversed(ancestors(controller) if controller else []), handler]
    for call in (call for holder in holders for call in holder.decorators):
        inner = {one.name for function in functions(call) for one in function.calls_within()}
        if call.name in _ATTACHING:
            found += arguments()(call)
        elif inner & {*_ATTACHING, "SetMetadata"}:
            found.append(call)
    return found


NEST: Framework = Framework(
    "NestJS",
    JAVASCRIPT,
    ("@nestjs/common", "@nestjs/core", "@nestjs/platform-express", "@nestjs/platform-fastify"),
    (
        Route(Calls("Controller"), on=picks.nothing, holds=_target),
        Route(
            _VERBS,
            on=_controller,
            methods=_methods,
            handler=_target,
            endpoints=_endpoints,
            unmounted="ignored",
        ),
        Middleware(
            Calls("use", when=lambda site: len(site.arguments) == 1), argument(0), on=_all_handlers
        ),
        Middleware(Calls("forRoutes"), _applied, on=_chosen_handlers),
        Middleware(Calls("Module", when=_provided), _provided, on=_all_handlers),
        Middleware(
            Calls("useGlobalGuards useGlobalInterceptors useGlobalPipes", any_origin=True),
            arguments(),
            on=_all_handlers,
        ),
    ),
    syntax=PATHS,
    chooses="first",
    guards=_decorators,
)
