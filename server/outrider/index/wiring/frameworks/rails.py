"""Routes of Rails, read from the top of `routes.rb` down, as its router reads them."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from outrider.index import facts
from outrider.index.wiring.frameworks.rails_calls import (
    VERBS,
    constant,
    is_engine,
    is_self,
    is_symbol,
    option,
    options_of,
    owner,
    pairs_in,
    rack_application,
)
from outrider.index.wiring.frameworks.rails_controllers import Controllers
from outrider.index.wiring.frameworks.rails_devise import (
    are_all_known,
    devise_modules,
    devise_routes,
)
from outrider.index.wiring.frameworks.rails_scopes import (
    Options,
    Resource,
    Scope,
    joined,
    mapping,
    text,
)
from outrider.index.wiring.listing import Listed, listing, modules, statements
from outrider.index.wiring.methods import methods_in
from outrider.index.wiring.model import Gap, Guard, Place
from outrider.index.wiring.patterns import CLOSE, HOLE, OPEN, Pattern, Piece
from outrider.index.wiring.rows import RUBY, Framework
from outrider.index.wiring.syntaxes import PARENTHESES, STAR, syntax
from outrider.index.wiring.terms import Reading, Term
from outrider.index.wiring.texts import texts_of
from outrider.index.wiring.tracing import alternatives, entries, functions, trace

_FILES = r"(?:^|/)config/routes(?:/.+)?\.rb$"
_SYNTAX = syntax((r":(\w+)", lambda found: [Piece("blank", found[1])]), STAR, PARENTHESES)
_FORMAT = OPEN, Piece("blank", "format", r"\.[^/.]+"), CLOSE
_COLLECTION = ("collection", "get", "index"), ("collection", "post", "create")
_MEMBER = (
    ("new", "get", "new"), ("member", "get", "edit"), ("member", "get", "show"),
    ("member", "patch", "update"), ("member", "put", "update"), ("member", "delete", "destroy"),
)  # fmt: skip
_RESOURCE_OPTIONS = ("as", "controller", "path", "only", "except", "param", "concerns")
_ADDS_ROUTES = re.compile(r"extend|load|instance_eval|use_\w+|mount_\w+|\w+_(?:for|routes?)")
"""Calls by which a library, or code that is not followed, adds routes."""
_MAX_DEPTH, _MAX_BLOCKS = 40, 20_000


class _Router:
    def __init__(self, reading: Reading) -> None:
        self.found: list[Listed | Gap] = []
        self._reading, self._controllers = reading, Controllers(reading)
        self._concerns: dict[str, Term] = {}
        self._names: set[tuple[str, str]] = set()
        self._open: list[object] = []
        self._blocks_left = _MAX_BLOCKS
        files = modules(reading, filter(re.compile(_FILES).search, reading.store.paths))
        calls = (call for file in files for call in statements(file))
        self._sets = [call for call in calls if owner(call)]
        self._unread = {call.key for call in self._sets}
        for call in sorted(self._sets, key=is_engine):
            if call.key in self._unread:
                root = call.file.path.rpartition("config/routes")[0]
                if is_engine(call):
                    self.found.append(Gap("not mounted", call.place, owner(call)))
                self._draw(call, Scope(root, f"{root}config/routes.rb", HOLE * is_engine(call)))

    def _draw(self, call: Term, scope: Scope) -> None:
        """An engine that is isolated has its controllers in its own module."""
        from inflection import underscore

        self._unread.discard(call.key)
        root, module = call.file.path.rpartition("config/routes")[0], ""
        if is_engine(call) and call.earlier[0].receiver:
            engines = (one for one in trace(call.earlier[0].receiver) if one.is_class)
            marks = (mark for one in engines for mark in one.calls("isolate_namespace"))
            module = next((constant(one) for mark in marks for one in mark.arguments), "")
        self._block(call, replace(scope, root=root, module=underscore(module).replace("::", "/")))

    def _block(self, call: Term, scope: Scope) -> None:
        for given in call.arguments[-1:]:
            if given.is_function:
                self._run(given, scope)

    def _run(self, body: Term, scope: Scope) -> None:
        self._blocks_left -= 1
        if body.key in self._open or len(self._open) > _MAX_DEPTH or self._blocks_left < 0:
            self.found.append(Gap("not followed", body.place, body.name))
            return
        self._open.append(body.key)
        for call in statements(body):
            self._reading.store.work.step()
            self._statement(call, scope)
        self._open.pop()

    def _statement(self, call: Term, scope: Scope) -> None:
        if call.receiver and not is_self(call.receiver):
            if call.name == "routes" and call.arguments:  # such as `ActiveAdmin.routes(self)`
                self.found.append(Gap("not followed", call.place, call.receiver.name))
            looped = alternatives(call.receiver) if call.name == "each" else []
            for variant in [call.binding(call.receiver, item) for item in looped] or [call]:
                self._block(variant, scope)
            return
        options = options_of(call)
        given = [one for one in call.arguments if not (one.is_function or entries(one))]
        match call.name:
            case verb if verb in VERBS:
                self._verb(call, given, options, scope)
            case "resources" | "resource":
                for name in texts_of(given):
                    self._resources(call, name, options, scope)
            case "scope" | "with_options" | "defaults":
                path = {"path": call.literal("/".join(texts_of(given)))} if given else {}
                self._block(call, scope.entered(call, path | options))
            case "namespace" if given:
                scope = scope.on("nested") if scope.is_in_resource else scope
                own = dict.fromkeys(("path", "as", "module"), given[0]) | options
                own = {"shallow_path": own["path"], "shallow_prefix": own["as"]} | own
                self._block(call, scope.entered(call, own))
            case "controller" | "constraints":
                own = dict.fromkeys([call.name][: len(call.arguments) - 1], *call.arguments[:1])
                self._block(call, scope.entered(call, own or options))
            case "shallow":
                self._block(call, scope.entered(call, {"shallow": call.literal("true")}))
            case "member" | "collection" | "new" | "nested":
                self._block(call, scope.on(call.name))
            case "authenticate" | "authenticated" | "unauthenticated":
                guard = Guard(" ".join([call.name, *texts_of(given[:1])]), call.place)
                self._block(call, replace(scope, guards=(*scope.guards, guard)))
            case "concern":
                self._concerns |= dict.fromkeys(texts_of(given[:1]), call)
            case "concerns":
                self._use_concerns(call, given, scope)
            case "mount":
                self._mount(call, options, scope)
            case "draw":
                paths = [f"{scope.root}config/routes/{name}.rb" for name in texts_of(given)]
                self._follow(call, modules(self._reading, paths), scope)
            case "devise_for":
                for name in texts_of(given):
                    self._devise(call, name, options, scope)
            case "direct" | "resolve" | "redirect" | "lambda" | "proc":
                pass
            case name:
                helpers = [one.binding(one, call) for one in functions(call) if one.is_function]
                if helpers or _ADDS_ROUTES.fullmatch(name):
                    self._follow(call, helpers, scope)
                self._block(call, scope)

    def _follow(self, call: Term, bodies: list[Term], scope: Scope) -> None:
        self.found += [Gap("not followed", call.place, call.name)] * (not bodies)
        for body in bodies:
            self._unread -= {one.key for one in statements(body)}
            self._run(body, replace(scope, via=(*scope.via, call.place)))

    def _use_concerns(self, call: Term, names: list[Term], scope: Scope) -> None:
        for name in texts_of(names):
            given = self._concerns[name].arguments if name in self._concerns else []
            self._follow(call, [one for one in given if one.is_function], scope)

    def _devise(self, call: Term, name: str, options: Options, scope: Scope) -> None:
        used = devise_modules(call, name, options, scope.root)
        self.found += [Gap("not followed", call.place, call.name)] * (not are_all_known(used))
        for methods, path, own in devise_routes(call, name, options, used):
            self._add(call, methods, path, path, own, scope)

    def _resources(self, call: Term, name: str, options: Options, scope: Scope) -> None:
        from inflection import pluralize, singularize

        scope = scope.on("nested") if scope.is_in_resource else scope
        scope = scope.entered(
            call, {k: v for k, v in options.items() if k not in _RESOURCE_OPTIONS}
        )
        called, path = text(options, "as") or name, text(options, "path", name)
        if call.name == "resources":
            one, controller, actions = singularize(called), name, [*_COLLECTION, *_MEMBER]
            many = f"{called}_index" if one == called else called
            resource = Resource(path, one, many, text(options, "param", "id"))
        else:
            resource, controller = Resource(path, called, called, ""), pluralize(name)
            actions = [*_MEMBER, _COLLECTION[1]]
        own = {**scope.options, "controller": options.get("controller", call.literal(controller))}
        scope = replace(scope, level=call.name, resource=resource, options=own)
        self._block(call, scope)
        self._use_concerns(call, option(options, "concerns"), scope)
        limits = options if {"only", "except"} & set(options) else scope.options
        only, skipped = texts_of(option(limits, "only")), texts_of(option(limits, "except"))
        for level, verb, action in actions:
            if action not in skipped and ("only" not in limits or {action, HOLE} & set(only)):
                self._add(call, (verb.upper(),), action, None, {}, scope.on(level))

    def _verb(self, call: Term, given: list[Term], options: dict[str, Term], scope: Scope) -> None:
        via = option(options, "via") or option(scope.options, "via")
        methods = methods_in(via) if call.name == "match" else (call.name.upper(),)
        if call.name == "root":
            options = (
                {"as": call.literal("root")} | dict(zip(["to"], given, strict=False)) | options
            )
            scope = scope.on("root") if scope.is_in_resource else scope
            methods, given = methods_in(via) or ("GET",), [call.literal("/")]
        elif "on" in options or scope.is_in_resource:
            scope = scope.on(
                text(options, "on", "member" if scope.level == "resource" else "nested")
            )
        for key, target in [] if given else pairs_in(call)[:1]:
            given, options = [key], {"action" if is_symbol(target) else "to": target} | options
        for one in given:
            for written in texts_of([one]):
                path = text(options, "path", written) if is_symbol(one) else written
                is_action = is_symbol(one) and "path" not in options
                self._add(call, methods, written, None if is_action else path, options, scope)

    def _add(
        self,
        call: Term,
        methods: tuple[str, ...],
        written: str,
        path: str | None,
        options: Options,
        scope: Scope,
    ) -> None:
        """Adds one route. With no `path`, what is `written` is an action."""
        scope = scope.constrained(call, options)
        own = {**scope.options, **mapping(options.get("defaults")), **options}
        if path is None:
            path = scope.path_names.get(written, written) * scope.spells(written)
        is_plain = bool(re.fullmatch(r"[-\w/]+", written))
        name = text(options, "as") or written * (is_plain and scope.spells(written))
        name = scope.route_name(name)
        if "as" in options:
            name *= options["as"].expr != facts.Either() and text(options, "as") != "false"
        elif (
            (scope.application, name) in self._names
            or (scope.resource and not is_plain)
            or not re.match("[A-Za-z_]", name)
        ):
            name = ""
        self._names.add((scope.application, name))
        handler, filters, note = self._target(written, own, scope)
        whole = f"{scope.path}/{path}".removesuffix("(.:format)").rstrip("/")
        whole += ".:format" * (text(own, "format") == "true" and ":format" not in whole)
        has_format = text(own, "format") != "false" and ":format" not in whole
        self.found.append(
            Listed(
                methods,
                _pattern(whole, scope),
                call.place,
                handler,
                application=scope.application,
                names=(name,),
                guards=(*scope.guards, *filters),
                via=scope.via,
                note=note.replace(HOLE, "…"),
                suffix=_FORMAT * has_format,
            )
        )

    def _target(
        self, written: str, options: Options, scope: Scope
    ) -> tuple[Term | Place | None, tuple[Guard, ...], str]:
        """A route's handler and filters, and for one with no handler here, what it leads to."""
        to, given = text(options, "to"), options.get("to")
        if given and given.name == "redirect":
            return None, (), f"redirects to {(texts_of(given.arguments) or [HOLE])[0]}"
        if given and to == HOLE:
            return rack_application(given), (), ""
        written = written.removesuffix("(.:format)").replace("-", "_")
        if not (to or "action" in options) and re.fullmatch(r"/?\w+/[\w/]+", written):
            to = "#".join(written.removeprefix("/").rsplit("/", 1))
        controller, _, action = to.rpartition("#")
        controller = controller or text(options, "controller")
        action = action or text(options, "action", written)
        controller = (
            controller[1:] if controller[:1] == "/" else joined("/", scope.module, controller)
        )
        handler, filters = self._controllers.action(scope.root, controller, action)
        return (
            handler,
            filters,
            "" if handler else f"{controller}#{action}, which is not in the workspace",
        )

    def _mount(self, call: Term, options: Options, scope: Scope) -> None:
        pairs = [(one, options["at"]) for one in call.arguments[:1] if "at" in options]
        for mounted, at in pairs or pairs_in(call)[:1]:
            inner = scope.entered(call, {**options, "path": at})
            sets = [one for one in self._sets if owner(one) == constant(mounted)]
            for engine in sets:
                self._draw(engine, replace(inner, name="", level="", resource=None, options={}))
            if not sets:
                route = Listed(
                    (),
                    _pattern(f"{inner.path}(/*rest)", inner),
                    call.place,
                    rack_application(mounted),
                    application=scope.application,
                    names=(text(options, "as"),),
                    guards=inner.guards,
                    via=inner.via,
                    note=f"mounts {constant(mounted)}",
                )
                self.found.append(route)


def _routes(reading: Reading) -> Iterator[Listed | Gap]:
    """A name stands for a path, so it also leads to the path's routes of other methods."""
    found = _Router(reading).found
    by_path = defaultdict[object, list[Listed]](list)
    for route in found:
        if isinstance(route, Listed):
            by_path[route.application, route.pattern].append(route)
    for route in found:
        if isinstance(route, Gap):
            yield route
            continue
        others = [
            r for r in by_path[route.application, route.pattern] if r.methods != route.methods
        ]
        yield replace(route, names=(*route.names, *(name for r in others for name in r.names)))


def _pattern(path: str, scope: Scope) -> Pattern:
    """A parameter takes no dot unless its constraint does. Matching knows no look-ahead."""
    path = re.sub("//+", "/", re.sub(r"/+(\(+)/?", r"\1/", f"/{path}")).rstrip("/")

    def constrained(piece: Piece) -> Piece:
        own = re.sub(r"\(\?<?[=!][^()]*\)", "", scope.constraints.get(piece.text, ""))
        default = "[^/.]+" if piece.kind == "blank" and not own else ".+"
        return piece._replace(regex="" if HOLE in own else own or default)

    return tuple(constrained(p) if p.kind in ("blank", "rest") else p for p in _SYNTAX(path))


RAILS = Framework("Rails", RUBY, (), (listing(_routes, is_ordered=True),), sign_files=_FILES)
