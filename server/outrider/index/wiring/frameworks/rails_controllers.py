"""What answers a Rails route: a controller's action, and the filters that run before it."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator

from outrider.index import facts
from outrider.index.wiring.declarations import ancestors, declarations
from outrider.index.wiring.guards import Layer, covering
from outrider.index.wiring.listing import classes_in, modules
from outrider.index.wiring.model import Guard, Place
from outrider.index.wiring.picks import enclosing_class, keyword
from outrider.index.wiring.terms import Reading, Term
from outrider.index.wiring.texts import texts_of

_FILTER = re.compile(r"(?:(skip|prepend|append)_)?(?:before|around)_(?:action|filter)")
_MACROS = re.compile(
    "http_basic_authenticate_with|rate_limit|allow_browser|protect_from_forgery"
    "|(?:load_and_)?authorize_resource"
)
"""Those that add a filter of their own."""
_FILE = re.compile(
    r"(?P<root>.*?)\b(?:controllers/(?P<controller>.+)_controller\.rb|views/(?P<view>[^.]+)\..+)"
)


class Controllers:
    """Finds controllers and templates by the paths that Rails expects them at."""

    def __init__(self, reading: Reading) -> None:
        self._reading = reading
        self._files = defaultdict[tuple[str, str], list[str]](list)
        self._layers: dict[object, list[Layer]] = {}
        for found in filter(None, map(_FILE.fullmatch, sorted(reading.store.paths))):
            kind = "controller" if found["controller"] else "view"
            self._files[kind, found[kind]].append(found[0])

    def action(
        self, root: str, controller: str, name: str
    ) -> tuple[Term | Place | None, tuple[Guard, ...]]:
        """An action's method, or the template that stands for it, and its filters."""
        wanted = controller.rpartition("/")[2].replace("_", "") + "controller"
        files = modules(self._reading, self._nearest(root, "controller", controller))
        found = [one for file in files for one in classes_in(file) if one.name.lower() == wanted]
        if not found:
            return None, ()
        if found[0].key not in self._layers:
            self._layers[found[0].key] = _filters(found[0])
        views = (Place(path, 1) for path in self._nearest(root, "view", f"{controller}/{name}"))
        handler = _method(found[0], name) or next(views, None)
        return handler, covering(self._layers[found[0].key], (), name)

    def _nearest(self, root: str, kind: str, name: str) -> list[str]:
        paths = self._files.get((kind, name), [])
        return sorted(paths, key=lambda path: not path.startswith(f"{root}app/"))[:1]


def _method(controller: Term, name: str) -> Term | None:
    assert controller.entity
    own = facts.Member(facts.This(controller.entity.number), name, facts.METHODS)
    return next(iter(declarations(controller.at(own))), None)


def _filters(controller: Term) -> list[Layer]:
    """In the order in which they run: a base's first, and a concern's where it is included."""
    found: list[Layer] = []
    seen: set[object] = set()
    for holder in reversed(ancestors(controller)):
        is_class = holder.decl and holder.decl.kind == "class"
        for call in _body(holder, seen) if is_class else ():
            kind = _FILTER.fullmatch(call.name)
            if not (kind or _MACROS.fullmatch(call.name)):
                continue
            given = [_guard(controller, call, one) for one in call.arguments] if kind else []
            guards = tuple(given or [Guard(call.name, call.place)])
            is_skip = bool(kind and kind[1] == "skip")
            if is_skip and {"if", "unless"} & set(call.keywords):  # they may still run
                continue
            only, skips = texts_of(keyword("only")(call)), texts_of(keyword("except")(call))
            layer = Layer(guards, (), only, skips, is_skip)
            if kind and not is_skip:  # a filter that is named again replaces the earlier one
                names = {guard.name for guard in guards} - {"(anonymous)"}
                found = [_without(one, names) for one in found]
            found.insert(0 if kind and kind[1] == "prepend" else len(found), layer)
    return found


def _without(layer: Layer, names: set[str]) -> Layer:
    return layer._replace(guards=tuple(one for one in layer.guards if one.name not in names))


def _body(holder: Term, seen: set[object]) -> Iterator[Term]:
    """The calls that run when a class or concern is loaded, with those of its own macros."""
    if holder.key in seen:
        return
    seen.add(holder.key)
    for call in holder.calls_within():
        named = next(one for one in call.around if one.name or one.is_module)
        if named.key != holder.key:
            continue
        if call.name in ("include", "prepend"):
            concerns = (one for given in call.arguments for one in declarations(given))
            yield from (inner for one in concerns for inner in _body(one, seen))
        elif holder.is_class and enclosing_class(call):
            macros = [one for one in declarations(call.callee) if one.is_function]
            for macro in macros[:1]:
                yield from _body(macro.binding(macro, call), set())
        yield call


def _guard(controller: Term, call: Term, given: Term) -> Guard:
    name = texts_of([given])[0] if isinstance(given.expr, facts.Text) else given.name
    own = _method(controller, name) if name else None
    return Guard(name or "(anonymous)", call.place, own.symbol if own else None)
