"""Routes of Fastify, with its plugins, hooks and folders that are loaded whole."""

from __future__ import annotations

import re
from dataclasses import replace
from posixpath import dirname, normpath
from typing import NamedTuple

from outrider.index.wiring import picks
from outrider.index.wiring.declarations import import_path
from outrider.index.wiring.file_routes import SCRIPT, exported, folders_down_to, value_of
from outrider.index.wiring.frameworks.express import VERBS
from outrider.index.wiring.handlers import handlers
from outrider.index.wiring.origins import origins
from outrider.index.wiring.patterns import HOLE, Piece
from outrider.index.wiring.picks import argument, keyword
from outrider.index.wiring.rows import JAVASCRIPT, Calls, Files, Framework, Middleware, Route
from outrider.index.wiring.sites import Search
from outrider.index.wiring.syntaxes import COLON, FINAL_SLASH, STAR, syntax
from outrider.index.wiring.terms import Reading, Term
from outrider.index.wiring.texts import is_true, texts_of
from outrider.index.wiring.tracing import entry, trace

_HOOKS = "onRequest", "preParsing", "preValidation", "preHandler"
_HOOK_FILE = rf"/[_.]?auto_?hooks{SCRIPT}"
_HANDLER = picks.first(keyword("handler"), argument(-1))


class _Loaded(NamedTuple):
    """A file that `@fastify/autoload` registers."""

    call: Term
    prefix: str
    """What its folder gives."""


def _is_on_instance(site: Term) -> bool:
    """A plugin imports nothing: it is known by the calls on its first parameter."""
    if found := [origin for origin in origins(site.callee) if not origin.startswith("any")]:
        return any(re.match(r"@?fastify(?!.*(?:Request|Reply|\(\)\.\w+\.))", o) for o in found)
    root = next(iter(site.earlier), site).receiver
    return bool(root and any(one.is_parameter and one.is_first_parameter for one in trace(root)))


def _calls(names: str, *, needs: picks.Pick = picks.itself) -> Calls:
    return Calls(names, any_origin=True, when=lambda at: _is_on_instance(at) and needs(at))


def _pathless(name: str, *, needs: picks.Pick = picks.itself) -> Calls:
    """Calls that start with no path, by which a plugin's file could be told from others."""
    return replace(_calls(name, needs=needs), holding=rf"\.{name}[(<]")


def _handled(site: Term) -> list[Term]:
    """The handler of what looks like a route. A client's `get(url, options)` has none."""
    paths = texts_of(site.arguments[:1])
    is_path = len(site.arguments) > 1 and any(path[:1] in ("", "/", "*", HOLE) for path in paths)
    is_known = any("fastify" in origin for origin in origins(site.callee))
    return [given for given in _HANDLER(site) if is_path and (is_known or handlers(given))]


def _methods(site: Term) -> list[Term]:
    return [site.literal("WS" if is_true(keyword("websocket")(site)) else site.name)]


def _is_shared(plugin: Term) -> bool:
    """Whether `fastify-plugin` wraps it, so that it has no prefix and no scope of its own."""
    calls = trace(plugin, lambda at: bool(at.call))
    return any(import_path(one.callee).startswith("fastify-plugin") for one in calls)


def _prefix(site: Term) -> list[Term]:
    is_shared = any(map(_is_shared, site.arguments[:1]))
    return [] if is_shared else [at for one in site.arguments[1:2] for at in entry(one, "prefix")]


def _registrations(reading: Reading) -> list[Term]:
    search = Search(reading, FASTIFY, in_tests=False)
    return reading.once("Fastify's plugins", lambda: search.sites(_pathless("register")), [])


def _autoloaded(reading: Reading) -> dict[str, _Loaded]:
    """By path. A folder with an index file has only that loaded, and its hooks."""

    def find() -> dict[str, _Loaded]:
        found, paths = {}, reading.store.paths
        indexed = {dirname(path) for path in paths if re.search(rf"/index{SCRIPT}$", path)}
        for call in _registrations(reading):
            names = [name for at in keyword("dir")(call) for name in _folder_names(at)]
            folder = normpath("/".join([dirname(call.file.path) or ".", *names])) + "/"
            is_flat = "false" in texts_of(keyword("dirNameRoutePrefix")(call))
            for path in (path for path in paths if names and path.startswith(folder)):
                if _is_ignored(call, path.removeprefix(folder)):
                    continue
                is_first = re.search(rf"/index{SCRIPT}$|{_HOOK_FILE}$", path)
                if re.search(rf"(?<!\.d){SCRIPT}$", path) and (
                    is_first or dirname(path) not in indexed
                ):
                    own = "" if is_flat else dirname("/" + path.removeprefix(folder)).rstrip("/")
                    if is_true(keyword("routeParams")(call)):
                        own = re.sub(r"__|(?<=/)_", ":", own)
                    found[path] = _Loaded(call, own)
        return found

    return reading.once("Fastify's folders", find, {})


def _is_ignored(loader: Term, path: str) -> bool:
    """Whether the patterns that a loader is given leave out a file of its folder."""
    import re2

    def fits(option: str, subjects: list[str]) -> list[bool]:
        given = (one for at in keyword(option)(loader) for one in trace(at))
        patterns = texts_of(one for one in given if getattr(one.expr, "form", "") == "regex")
        return [any(re2.search(one, subject) for subject in subjects) for one in patterns]

    try:
        above = [folder[1:] for folder in folders_down_to(f"/{path}")[1:]]
        is_ignored = any(fits("ignorePattern", above) + fits("ignoreFilter", [f"/{path}"]))
        return is_ignored or not all(fits("matchFilter", [f"/{path}"]))
    except re2.error:
        return False


def _entry(name: str) -> picks.Pick:
    return lambda term: entry(term, name)


def _folder_names(folder: Term) -> list[str]:
    """The known parts of `join(__dirname, "routes")`."""
    parts = [part for one in trace(folder) for part in one.arguments or [one]]
    return [name for text in texts_of(parts) if (name := text.replace(HOLE, ""))]


def _loader(module: Term) -> list[Term]:
    return picks.receiver(_autoloaded(module.reading)[module.file.path].call)


def _folder_prefix(module: Term) -> list[Term]:
    if override := exported(module, "prefixOverride"):
        return override
    if any(map(_is_shared, _plugin(module))):
        return []
    call, folder = _autoloaded(module.reading)[module.file.path]
    options = *keyword("options")(call), *exported(module, "autoConfig")
    start = "".join(texts_of(prefix for one in options for prefix in entry(one, "prefix"))[:1])
    own = texts_of(exported(module, "autoPrefix"))[:1]
    parts = own if own and not is_true(keyword("appendAutoPrefix")(call)) else [folder, *own]
    return [module.literal(re.sub("//+", "/", "/".join([start, *parts])))]


def _plugin(module: Term) -> list[Term]:
    return exported(module, "default")


def _loaded(module: Term) -> list[Term]:
    """A file's plugin, or the file itself if it exports the options of one route."""
    return [module] if _described("handler")(module) else _plugin(module)


def _described(*keys: str) -> picks.Pick:
    """Picks from the options of a route that a file exports."""
    return lambda module: [at for one in _plugin(module) for k in keys for at in value_of(one, k)]


def _scopes(hook: Term) -> list[Term]:
    """The instances that a hook is added to: a shared plugin adds it to what registers that."""
    reading, path = hook.reading, hook.file.path
    loaded, own = _autoloaded(reading), picks.block(hook)[0]
    if path in loaded and re.search(_HOOK_FILE, path):
        cascades, folder = is_true(keyword("cascadeHooks")(loaded[path].call)), dirname(path)
        below = [at for at in loaded if at.startswith(f"{folder}/")]
        files = reading.store.files([at for at in below if cascades or dirname(at) == folder])
        plugins = (plugin for file in files for plugin in _plugin(reading.module(file)))
        return [found.target for plugin in plugins for found in handlers(plugin)]
    given = [(call, plugin) for call in _registrations(reading) for plugin in call.arguments[:1]]
    if path in loaded:
        given += [(loaded[path].call, plugin) for plugin in _plugin(reading.module(hook.file))]
    sharing = (
        call
        for call, plugin in given
        if _is_shared(plugin) and any(found.target.key == own.key for found in handlers(plugin))
    )
    return [one for call in (hook, *sharing) for one in picks.receiver(call)]


def _is_before_handler(hook: Term) -> list[Term]:
    return [hook] if set(texts_of(hook.arguments[:1])) & set(_HOOKS) else []


FASTIFY: Framework = Framework(
    "Fastify",
    JAVASCRIPT,
    ("fastify",),
    (
        Route(Calls("fastify Fastify"), on=picks.nothing),
        Route(_pathless("register"), path=_prefix, holds=argument(0), guards=picks.fixed()),
        Route(Files(among=_autoloaded), on=_loader, path=_folder_prefix, holds=_loaded),
        Route(
            _calls(VERBS, needs=_handled),
            path=argument(0),
            methods=_methods,
            guards=picks.each(*map(keyword, _HOOKS)),
            handler=_HANDLER,
            unmounted="partial",
        ),
        Route(
            Files(among=_autoloaded, when=_described("handler")),
            on=picks.itself,
            path=_described("url", "path"),
            methods=_described("method"),
            guards=_described(*_HOOKS),
            handler=_described("handler"),
        ),
        Route(
            _pathless("route", needs=keyword("handler")),
            path=keyword("url", "path"),
            methods=keyword("method"),
            guards=picks.each(*map(keyword, _HOOKS)),
            handler=keyword("handler"),
            unmounted="partial",
        ),
        Middleware(_pathless("addHook", needs=_is_before_handler), argument(1), on=_scopes),
    ),
    syntax=syntax(("::", lambda _: [Piece("text", ":")]), COLON, STAR, FINAL_SLASH),
)
