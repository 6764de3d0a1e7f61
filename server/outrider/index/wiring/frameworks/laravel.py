"""Routes of Laravel, read from where the application loads them, as its router reads them."""

from __future__ import annotations

import re
from dataclasses import replace
from itertools import pairwise

from outrider.index.wiring.frameworks.laravel_controllers import MiddlewareTable, action_of
from outrider.index.wiring.frameworks.laravel_groups import Group, constraints_of, options_in
from outrider.index.wiring.frameworks.laravel_resources import Settings, actions, sign_in_routes
from outrider.index.wiring.frameworks.php_files import (
    files_named,
    includes,
    iterations,
    named_functions,
)
from outrider.index.wiring.handlers import method_of
from outrider.index.wiring.listing import (
    Listed,
    folders_above,
    lines_of,
    listing,
    modules,
    statements,
)
from outrider.index.wiring.methods import methods_in
from outrider.index.wiring.model import Gap, Place
from outrider.index.wiring.patterns import HOLE
from outrider.index.wiring.picks import argument
from outrider.index.wiring.rows import PHP, Framework
from outrider.index.wiring.terms import Reading, Term
from outrider.index.wiring.texts import texts, texts_of
from outrider.index.wiring.tracing import entries, functions, items, trace

_VERBS = ("get", "post", "put", "patch", "delete", "options", "any", "match", "fallback")
_FIXED = {"view": "shows the view", "redirect": "redirects to", "permanentRedirect": "redirects to"}
_RESOURCES = re.compile(r"(?:resource|apiResource|singleton|apiSingleton)s?")
_REGISTERS = re.compile(
    rf"(?:\bRoute::|\$router->)(?:{'|'.join([*_VERBS, *_FIXED])}|{_RESOURCES.pattern}"
    r"|group|prefix|middleware|name|namespace|domain|controller|macro|patterns?)\("
    r"|withRouting|loadRoutesFrom|Auth::routes"
)
_ROUTE_FILE = re.compile(r"(?:^|/)[Rr]outes(?:/.+)?\.php$")
_CONTROLLERS = "App\\Http\\Controllers"
_MAX_DEPTH, _MAX_BLOCKS = 40, 20_000


class _Router:
    def __init__(self, reading: Reading) -> None:
        self.found: list[Listed | Gap] = []
        self._reading, self._blocks_left = reading, _MAX_BLOCKS
        self._open: list[object] = []
        self._read: set[object] = set()
        self._roots: dict[str, Group] = {}
        self._patterns: dict[str, str] = {}
        words = "Route", "router", "withRouting", "loadRoutesFrom"
        paths = {
            p for word in words for p in reading.store.words.holding(word) if p.endswith(".php")
        }
        self._files = {p for p in paths if any(map(_REGISTERS.search, lines_of(reading, p)))}
        files = sorted(modules(reading, self._files), key=_loading_order)
        macros = (call for file in files for call in file.calls("macro") if _is_start(call))
        self._macros = {
            texts(one.arguments[0])[0]: one.arguments[-1] for one in macros if one.arguments
        }
        for file in files:
            group = self._root(file.file.path)
            if file.key not in self._read and _ROUTE_FILE.search(file.file.path):
                self.found.append(Gap("not mounted", file.place))
                group = replace(group, namespace=_CONTROLLERS)
                group = replace(group, path="" if file.file.path.endswith("/web.php") else HOLE)
            for body in (file, *named_functions(file)):
                if body.key not in self._read:
                    self._run(body, group, body.place)

    def _root(self, path: str) -> Group:
        paths = self._reading.store.paths
        root = next((at for at in folders_above(path) if f"{at}bootstrap/app.php" in paths), "")
        if root not in self._roots:
            self._roots[root] = Group(root, MiddlewareTable(self._reading, root))
        return self._roots[root]

    def _run(self, body: Term, group: Group, caller: Place) -> None:
        self._blocks_left -= 1
        if body.key in self._open or len(self._open) > _MAX_DEPTH or self._blocks_left < 0:
            self.found += [Gap("not followed", caller)] * (body.key not in self._open)
            return
        self._read.add(body.key)
        self._open.append(body.key)
        for one in sorted([*statements(body), *includes(body)], key=lambda one: one.line):
            self._reading.store.work.step()
            if not one.call:
                self._load(one, [one], group)
            elif _is_start(one):
                for variant in iterations(one):
                    self._chain([variant, *variant.chain], group)
            else:
                self._other(one, group)
        self._open.pop()

    def _other(self, call: Term, group: Group) -> None:
        """A call that is not the router's may still lead to routes."""
        if call.name == "withRouting":
            self._bootstrap(call, group)
        elif call.name == "loadRoutesFrom":
            self._load(call, call.arguments, group)
        elif call.name == "routes" and call.receiver and call.receiver.name == "Auth":
            self._sign_in(call, group)
        elif call.name == "routes" and call.receiver and call.receiver.name[:1].isupper():
            own = [one for one in functions(call) if one.is_function]
            self.found += [Gap("not followed", call.place, call.receiver.name)] * (not own)
            for one in own:
                self._run(one.binding(one, call), group, call.place)
        elif not any(map(_is_start, call.earlier[:1])):
            helpers = [one.binding(one, call) for one in functions(call) if one.is_function]
            for one in (*helpers, *call.arguments):
                if one.is_function and one.file.path in self._files:
                    self._run(one, group, call.place)

    def _bootstrap(self, call: Term, group: Group) -> None:
        prefix = argument(None, "apiPrefix")(call) or [call.literal("api")]
        for name, position, path in (("api", 2, prefix), ("web", 1, [])):
            settings: Settings = [("middleware", [call.literal(name)]), ("prefix", path)]
            self._load(call, argument(position, name)(call), group.having(call, settings))
        self._load(call, argument(0, "using")(call) + argument(None, "then")(call), group)
        for url in texts_of(argument(None, "health")(call)):
            self._add(call, ("GET",), url, group, note="Laravel's health check")

    def _load(self, site: Term, given: list[Term], group: Group) -> None:
        """Reads the routes of closures, or of the files that paths lead to."""
        group = replace(group, via=(*group.via, site.place))
        for one in (item for term in given for item in items(term)):
            bodies = [at for at in trace(one) if at.is_function] or files_named(one, group.root)
            self.found += [Gap("not followed", site.place)] * (not bodies)
            for body in bodies:
                self._run(body, group, site.place)

    def _chain(self, calls: list[Term], group: Group) -> None:
        """One call of a chain adds routes, and those before and after it are its settings."""
        main = next((one for one in calls if _adds_routes(one) or one.name in self._macros), None)
        if main is None:
            self._patterns |= constraints_of(calls[0].name, calls[0].arguments)
            return
        given, number = main.arguments, calls.index(main)
        group = group.having(main, [(one.name, one.arguments) for one in calls[:number]])
        after: Settings = [(one.name, one.arguments) for one in calls[number + 1 :]]
        if main.name == "group":
            self._load(main, given[-1:], group.having(main, options_in(given[:-1])))
        elif main.name in self._macros:
            macro = self._macros[main.name]
            self._load(main, [macro.binding(macro, main)], group)
        elif _RESOURCES.fullmatch(main.name):
            many = [pair for one in given[:1] for pair in entries(one)]
            settings = options_in(given[1 if many else 2 :]) + after
            for name, controller in many or pairwise(given[:2]):
                self._resource(main, texts(name)[0], controller, settings, group)
        else:
            self._verb(main, after, group)

    def _verb(self, call: Term, after: Settings, group: Group) -> None:
        start = int(call.name == "match")
        methods = methods_in(call.arguments[:1] if start else [call.literal(call.name)])
        paths, action = texts_of(argument(start, "uri")(call)), argument(start + 1, "action")(call)
        if call.name == "fallback":
            methods, paths, action = ("GET",), ["{*path}"], call.arguments
        settings = [*options_in(action), *after]
        name = "".join(texts_of(one for key, at in settings if key in ("name", "as") for one in at))
        group = group.having(call, [one for one in settings if one[0] != "prefix"])
        is_named = name or any(one.name in ("name", "as") for one in call.earlier)
        group = group if is_named else replace(group, name="")
        target = "".join(texts_of(action)[:1])
        template = f"{group.root}resources/views/{target.replace('.', '/')}.blade.php"
        for path in paths:
            if call.name == "view" and template in self._reading.store.paths:
                self._add(call, ("GET",), path, group, Place(template, 1))
            elif call.name in _FIXED:
                note = f"{_FIXED[call.name]} {target}"
                self._add(call, ("GET",) * (call.name == "view"), path, group, note=note)
            elif action:
                handler, method = action_of(action[0], group.namespace, group.controller)
                self._add(call, methods, path, group, handler, method)

    def _sign_in(self, call: Term, group: Group) -> None:
        """What a controller of `Auth::routes()` does not write itself comes from its trait."""
        for methods, path, action, name in sign_in_routes(call):
            holder, method = action_of(call.literal(action), group.namespace, None)
            holder = holder or action_of(call.literal(action), _CONTROLLERS, None)[0]
            if holder:
                inner = replace(group, name=name and group.name + name)
                self._add(call, methods, path, inner, holder, method)

    def _resource(
        self, call: Term, name: str, controller: Term, settings: Settings, group: Group
    ) -> None:
        holder, _ = action_of(controller, group.namespace, None)
        shared = [one for one in settings if one[0] not in ("name", "as")]
        for action in actions(call.name, name, settings):
            own = [
                (key.removesuffix("For"), given[1:])
                for key, given in settings
                if key.endswith("iddlewareFor") and action.name in texts_of(given[:1])
            ]
            inner = replace(group.having(call, shared + own), name=group.name + action.route_name)
            self._add(call, action.methods, action.path, inner, holder, action.name)

    def _add(
        self,
        call: Term,
        methods: tuple[str, ...],
        path: str,
        group: Group,
        handler: Term | Place | None = None,
        method: str = "",
        note: str = "",
    ) -> None:
        """Adds a route for each of `methods`. With a `method`, the handler is its class."""
        guards = [*group.middleware.everywhere(call), *group.guards]
        if isinstance(holder := handler, Term) and method:
            guards += group.middleware.of_action(holder, method)
            handler = method_of(holder, method) or (holder if call.name == "routes" else None)
            note = "" if handler else f"{holder.name}::{method}, which is not in the workspace"
        group = replace(group, constraints={**self._patterns, **group.constraints})
        kept = {guard.name: guard for guard in guards if guard.name not in group.removed}
        self.found += [
            Listed(
                one,
                group.pattern(path),
                call.place,
                handler,
                # Neither a fallback nor a route of another domain comes before the others.
                application=f"{group.root}routes {group.domain} {call.name == 'fallback'}",
                names=(group.name,),
                guards=tuple(kept.values()),
                via=group.via,
                note=(note or f"on the domain {group.domain}" * bool(group.domain)).replace(
                    HOLE, "…"
                ),
            )
            for one in [methods[at : at + 1] for at in range(len(methods) or 1)]
        ]


def _routes(reading: Reading) -> list[Listed | Gap]:
    """A route takes the place of an earlier one with the same method and path."""
    places: dict[object, list[Listed | Gap]] = {}
    for one in _Router(reading).found:
        key = one if isinstance(one, Gap) else (one.application, one.methods, one.pattern)
        places.setdefault(key, []).insert(0, one)
    return [one for same in places.values() for one in same]


def _loading_order(file: Term) -> tuple[bool, ...]:
    path = file.file.path
    is_routes = bool(_ROUTE_FILE.search(path))
    return not path.endswith("bootstrap/app.php"), is_routes, not path.endswith("/web.php")


def _is_start(call: Term) -> bool:
    """Whether it is the first of a chain of calls on the router."""
    return bool(call.receiver and not call.earlier and call.receiver.name in ("Route", "router"))


def _adds_routes(call: Term) -> bool:
    return call.name in (*_VERBS, *_FIXED, "group") or bool(_RESOURCES.fullmatch(call.name))


LARAVEL = Framework(
    "Laravel",
    PHP,
    ("Illuminate.Support.Facades.Route", "Illuminate.Routing"),
    (listing(_routes, is_ordered=True),),
    signs=("Illuminate",),
)
