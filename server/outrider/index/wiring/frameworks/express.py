"""Routes of Express, and what the routers that follow its style share with it."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from functools import reduce

from outrider.index import facts
from outrider.index.wiring import picks
from outrider.index.wiring.declarations import declarations
from outrider.index.wiring.file_routes import SCRIPT, component
from outrider.index.wiring.origins import origins
from outrider.index.wiring.patterns import HOLE, Piece
from outrider.index.wiring.picks import Pick, argument, arguments
from outrider.index.wiring.rows import JAVASCRIPT, Calls, Framework, Middleware, Route
from outrider.index.wiring.syntaxes import COLON, FINAL_SLASH, OPTIONAL_BRACES, STAR, regex, syntax
from outrider.index.wiring.terms import Term
from outrider.index.wiring.texts import texts_of
from outrider.index.wiring.tracing import entry, items, trace

VERBS = "get post put patch delete head options all"
PATHS = syntax(
    COLON, (r"\(\.[*+]\)", lambda _: [Piece("rest")]), STAR, OPTIONAL_BRACES, FINAL_SLASH
)
_SERVING = (
    "static serveStatic createHandler graphqlHTTP expressMiddleware createYoga "
    "createExpressMiddleware createProxyMiddleware toNodeHandler"
)
_FOLDER_LOADERS = {"auto-load", "require-dir", "require-all", "require-directory"}
_COMPUTED = r"\w\[(\w+(?:\.\w+)*?)(?:\.toLowerCase\(\))?\]\("
_OTHER_OBJECT = re.compile(r"\(\)\.(?!app\.|router\.)\w+\.|\.(?:Request|Response|Context)\b")


def is_on_router(site: Term) -> bool:
    """Whether a call is on a router, and not on what a request holds, as `req.db.get(…)` is."""
    return not all(map(_OTHER_OBJECT.search, origins(site.callee)))


def has_path(site: Term) -> bool:
    """Whether a call starts with a path, where it may also start with a handler."""
    values = _first_values(site)
    if any(isinstance(one.expr, facts.Text) for one in values):
        return True
    is_named_so = any(re.search("(?i)(path|prefix|url|base|root)$", one.name) for one in values)
    return is_named_so and len(site.arguments) > 1 and not any(one.is_function for one in values)


def is_route(site: Term) -> bool:
    """Whether a call has a path and more. `app.get("env")` and `cache.get("key", done)` do not."""
    paths = texts_of(site.arguments[:1])
    is_path = any(path[:1] in ("", "/", "*", ":", "{", HOLE) for path in paths) or _is_regex(site)
    return is_path and bool(arguments(1)(site)) and is_on_router(site) and not _has_handler(site)


def own_path(site: Term) -> list[Term]:
    """The path that a call may start with."""
    return site.arguments[:1] if has_path(site) else []


def after_path(site: Term) -> list[Term]:
    """The arguments after the path that a call may start with."""
    return arguments(int(has_path(site)))(site)


def verb_routes(
    names: str, methods: Pick = picks.own_name, unless: Callable[[Term], object] = picks.nothing
) -> Iterator[Route]:
    """The rows for calls such as `get(path, guard, handler)`, whose path may be a regex."""
    for at, read in (
        (
            Calls(
                names, when=lambda site: is_route(site) and not (_is_regex(site) or unless(site))
            ),
            None,
        ),
        (Calls(names, when=lambda site: _is_regex(site) and is_route(site)), regex),
    ):
        yield Route(at, path=argument(0), methods=methods, handler=arguments(1), syntax=read)


def bare_routes(names: str) -> Route:
    """The row for `post("pins.create", handler)`, in a router that needs no slash before a path."""

    def is_bare(site: Term) -> bool:
        is_word = any(path[:1].isalnum() for path in texts_of(site.arguments[:1]))
        is_handled = arguments(1)(site) and texts_of(site.arguments[1:2]) in ([], [HOLE])
        return bool(is_word and is_handled and is_on_router(site) and not is_route(site))

    at = Calls(names, when=is_bare)
    return Route(at, path=argument(0), methods=picks.own_name, handler=arguments(1))


def _first_values(site: Term) -> list[Term]:
    given = (item for first in site.arguments[:1] for item in items(first))
    return [one for item in given for one in trace(item)]


def _has_handler(site: Term) -> bool:
    """Whether a call starts with a handler, which a library may have made."""
    values = _first_values(site)
    is_made = any(one.call and one.name not in ("join", "concat") for one in values)
    return not has_path(site) and (is_made or any(one.is_function for one in values))


def _is_regex(site: Term) -> bool:
    return any(getattr(one.expr, "form", "") == "regex" for one in _first_values(site))


def _is_on_path(site: Term) -> bool:
    """Whether it is the `get` of `router.route(path).get(…)`."""
    return any(".route()" in origin for origin in origins(site.callee)) and is_on_router(site)


def _answers(site: Term) -> bool:
    """Whether `use(path, …)` ends in what answers requests, and not in middleware or a router.

    That is a function with no `next`, or what a library is known to serve with.
    """
    last = [one for given in after_path(site)[-1:] for one in trace(given)] * has_path(site)
    return any(
        one.name in _SERVING.split() if one.call else one.is_function and len(one.parameters) == 2
        for one in last
    )


def _passes_on(site: Term) -> bool:
    """Whether `all("/*", …)` is middleware: its last function calls `next()` with no error."""
    if site.name != "all" or not all(path.endswith("*") for path in texts_of(own_path(site))):
        return False
    last = (one for given in after_path(site)[-1:] for one in trace(given) if one.is_function)
    return any(
        call.name == parameter.name and not call.arguments
        for function in last
        for parameter in function.parameters[2:3]
        for call in function.calls_within()
    )


def _computed_verb(site: Term) -> list[Term]:
    """The `route.method` of `app[route.method](…)`, which facts do not record."""
    if not (site.call and isinstance(site.call.callee, facts.Operation)):
        return []
    line = site.reading.store.read(site.file.path).line(site.line)
    found = re.search(_COMPUTED, line)
    first, *others = found[1].split(".") if found else [""]
    verb = site.at(facts.Name(first, site.call.scope, facts.END))
    return _passed(reduce(Term.member, others, verb)) if found else []


def _passed(value: Term) -> list[Term]:
    """`options.path` is what one caller passes, and not what any object of that type holds."""
    options = value.receiver if not value.call else None
    if options and any(one.is_parameter for one in declarations(options)):
        return entry(options, value.name) or [value.literal(HOLE)]
    return [value]


def _indexed(site: Term) -> list[Term]:
    """The `app` of `app[verb](…)`."""
    callee = site.callee.expr
    return [site.at(callee.operand)] if isinstance(callee, facts.Operation) else []


def _mounted(site: Term) -> list[Term]:
    """What `use` is given. A member of a folder that a library loads is the file of that name."""
    return [one for given in after_path(site) for one in _loaded_file(given) or [given]]


def _loaded_file(member: Term) -> list[Term]:
    made = trace(member.receiver) if member.receiver and not member.call else []
    loads = [one for one in made if one.call and origins(one.callee) & _FOLDER_LOADERS]
    given = [at for one in loads for at in picks.first(picks.keyword("dirname"), argument(-1))(one)]
    store = member.reading.store
    for folder in texts_of(given):
        end = re.escape(folder.rpartition(HOLE)[2].strip("./"))
        fits = re.compile(rf"(?:.*/)?{end}/{re.escape(member.name)}{SCRIPT}").fullmatch
        if end and len(paths := list(filter(fits, store.paths))) == 1:
            return [component(member.reading.module(file)) for file in store.files(paths)]
    return []


def _middleware(site: Term) -> list[Term]:
    """A function of four parameters handles errors, and guards nothing."""
    given = picks.listed(_mounted)(site)
    return [at for at in given if all(len(one.parameters) != 4 for one in trace(at))]


EXPRESS = Framework(
    "Express",
    JAVASCRIPT,
    ("express", "express-promise-router", "express-serve-static-core"),
    (
        Route(Calls("express"), on=picks.nothing),
        Route(
            Calls("Router PromiseRouter express-promise-router"),
            on=picks.nothing,
            unmounted="partial",
        ),
        Route(Calls("route", when=is_on_router), path=argument(0)),
        *verb_routes(f"{VERBS} ws", unless=lambda site: _is_on_path(site) or _passes_on(site)),
        Route(
            Calls(
                "*",
                holding=_COMPUTED,
                when=lambda at: _computed_verb(at) and at.arguments[1:] and is_on_router(at),
            ),
            on=_indexed,
            path=picks.then(argument(0), _passed),
            methods=_computed_verb,
            handler=arguments(1),
        ),
        Route(
            Calls(VERBS.removesuffix(" all"), when=_is_on_path),
            methods=picks.own_name,
            handler=arguments(),
        ),
        Middleware(Calls("all", when=_is_on_path), arguments(), covers="later"),
        Route(Calls("use"), path=own_path, holds=_mounted, guards=_middleware),
        Route(
            Calls("use", when=_answers),
            path=picks.edited(own_path, lambda path: path.rstrip("/") + "{/*rest}"),
            handler=after_path,
        ),
        Middleware(
            Calls("all", when=lambda site: has_path(site) and _passes_on(site)),
            after_path,
            path=own_path,
            covers="later",
            needs_star=True,
        ),
        Middleware(Calls("use"), _middleware, path=own_path, covers="later"),
    ),
    syntax=PATHS,
    chooses="first",
    ignores_case=True,
)
