"""Routes of ASP.NET's controllers: by their attributes, or else by the conventional routes."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from typing import NamedTuple

from outrider.index.wiring.declarations import ancestors
from outrider.index.wiring.frameworks.aspnet_projects import (
    SYNTAX,
    attribute_class,
    attribute_kinds,
    filters_of,
    has_modifier,
    pipeline,
    project_of,
    serving,
)
from outrider.index.wiring.listing import Listed, classes_in, lines_of, modules
from outrider.index.wiring.methods import methods_in
from outrider.index.wiring.model import Gap
from outrider.index.wiring.origins import origins
from outrider.index.wiring.patterns import CLOSE, HOLE, OPEN, Pattern
from outrider.index.wiring.picks import argument, arguments, decorator, inherited, keyword
from outrider.index.wiring.terms import Reading, Term
from outrider.index.wiring.texts import texts, texts_of
from outrider.index.wiring.tracing import entries, functions, trace

_VERBS = "HttpGet HttpPost HttpPut HttpPatch HttpDelete HttpHead HttpOptions AcceptVerbs"
_CONVENTIONS = (
    "MapControllerRoute MapAreaControllerRoute MapDefaultControllerRoute MapRoute MapAreaRoute "
    "MapHttpRoute UseMvcWithDefaultRoute"
)
_PROVIDERS = "IRouteTemplateProvider", "IActionHttpMethodProvider"
_DEFAULT = "{controller=Home}/{action=Index}/{id?}"
_BASES = {"Controller", "ControllerBase", "ApiController", "ODataController"}
_ANY_NAME = re.compile(r"\b(?:ControllerBase|EndpointBase(?:Async|Sync)?)\b")
"""Bases that make a controller whatever it is called. The endpoints are Ardalis's."""
_HOOKS = re.compile(r"Dispose|OnAction(?:Execut\w+)|ToString|Equals|GetHashCode")
_ASSIGNED = re.compile(r'\bTemplate\s*(?:\{[^{}]*\}\s*)?=>?\s*(\$?)"([^"]*)";')
_DASHES = re.compile("(?i)slug|kebab")
_PROVIDED = re.compile(r"\bHttpMethods\s*(?:\{[^{}]*\}\s*)?=>?([^;]*);")
_PARAMETER = re.compile(r"\{(\w+)(?::[^=?{}]*)?(?:=([^{}]*)|(\?))?\}")


class _Convention(NamedTuple):
    call: Term
    template: str
    defaults: dict[str, str]


def routes(reading: Reading) -> Iterator[Listed | Gap]:
    words = "Controller", "EndpointBase"
    paths = (
        at for one in words for at in reading.store.words.resembling(one) if at.endswith(".cs")
    )
    for module in modules(reading, paths):
        for controller in filter(_is_controller, classes_in(module)):
            path = module.file.path
            conventions = list(map(_convention, serving(reading, _CONVENTIONS, path)))
            shared = pipeline(reading, path, f"MapControllers {_CONVENTIONS}")
            shared += filters_of(*reversed(ancestors(controller)))
            for action, marked in _actions(controller):
                base = Listed(
                    (),
                    (),
                    action.place,
                    action,
                    application=project_of(reading, path),
                    guards=shared + filters_of(marked),
                )
                yield from _of_action(controller, marked, conventions, base)


def _is_controller(holder: Term) -> bool:
    """A name alone is not enough, since much else is called a controller."""
    is_named = holder.name.endswith("Controller")
    if not (is_named or holder.decorators or (holder.decl and holder.decl.bases)):
        return False
    marks = {mark.name for base in ancestors(holder) for mark in base.decorators}
    bases = {origin.rpartition(".")[2] for origin in origins(holder)}
    is_marked = (
        (bases & _BASES and (is_named or holder.decorators))
        or marks & {"ApiController", "Controller"}
        or any(map(_ANY_NAME.search, origins(holder)))
    )
    is_routed = is_named and "Route" in marks
    is_left_out = "NonController" in marks or has_modifier(holder, "abstract")
    is_generic = holder.decl and holder.decl.type_parameters
    return bool(is_marked or is_routed) and not (is_left_out or is_generic)


def _actions(controller: Term) -> Iterator[tuple[Term, Term]]:
    """Each public method, and the nearest of it and those that it overrides with attributes."""
    versions: dict[object, list[Term]] = {}
    for base in ancestors(controller):
        for one in base.members:
            if one.decl and one.decl.kind == "method" and one.name != base.name:
                found = versions.setdefault((one.name, len(one.parameters)), [])
                if found and next(found[-1].around).key == base.key:  # an overload
                    found = versions.setdefault(one.key, [])
                found.append(one)
    for action, *overridden in versions.values():
        every = [action, *overridden]
        is_open = has_modifier(action, "public") and not has_modifier(action, "static")
        is_left_out = _HOOKS.fullmatch(action.name) or any(map(decorator("NonAction"), every))
        if is_open and not is_left_out:
            yield action, next((one for one in every if _marks(one)), action)


def _of_action(
    controller: Term, action: Term, conventions: list[_Convention], base: Listed
) -> Iterator[Listed | Gap]:
    renamed = texts_of(decorator("ActionName", argument(0))(action))
    area = texts_of(inherited(decorator("Area RouteArea", argument(0)))(controller))
    versions = texts_of(inherited(decorator("ApiVersion", argument(0)))(controller))
    values = {
        "controller": controller.name.removesuffix("Controller"),
        "action": (renamed or [action.name.removesuffix("Async")])[0],
        "area": "".join(area[:1]),
    }
    prefixes = [(mark, _template(mark)) for mark in inherited(_marks)(controller)]
    marks = [(mark, _template(mark), _methods(mark)) for mark in _marks(action)]
    bare = tuple(method for _, template, methods in marks if template is None for method in methods)
    own = [(mark, path, methods or bare) for mark, path, methods in marks if path is not None]
    if not own or (bare and all(methods for _, path, methods in marks if path is not None)):
        own.append((marks[0][0] if marks else action, "", bare))
        if not prefixes:
            own.pop()
            yield from _conventional(action, values, conventions, replace(base, methods=bare))

    def filled(text: str, joint: str = "") -> str:
        token = r"(?i)\[(controller|action|area)\]"
        text = re.sub(token, lambda at: _joined(values[at[1].lower()], joint), text)
        version = versions[0].removesuffix(".0") if len(versions) == 1 else HOLE
        return text if HOLE in version else re.sub(r"\{\w+:apiVersion\}", lambda _: version, text)

    for (mark, path, methods), (above, prefix) in product(own, prefixes or [(action, "")]):
        whole = path.lstrip("~") if path.startswith(("/", "~/")) else f"{prefix or ''}/{path}"
        yield replace(
            base,
            methods=methods,
            pattern=SYNTAX("/" + filled(whole, _joint(controller)).strip("~/")),
            declared=mark.place,
            via=(above.place,) * bool(prefixes),
            names=tuple(map(filled, texts_of(keyword("Name")(mark)))),
        )


def _joint(controller: Term) -> str:
    """What the project's transformer puts between the words of a token, as in `my-orders`.

    It is empty with no transformer, and a `HOLE` if that cannot be told.
    """
    for call in serving(
        controller.reading, "RouteTokenTransformerConvention", controller.file.path
    ):
        made = [one for given in call.arguments for one in trace(given)]
        own = (one for given in made for one in functions(given))
        source = "".join(map(_source, own))
        if found := re.search(r'"\$1([-_])\$2"', source):
            return found[1]
        return "-" if any(_DASHES.search(one.name) for one in made) else HOLE
    return ""


def _joined(name: str, joint: str) -> str:
    if joint == HOLE:
        return HOLE
    return re.sub("(?<=[a-z])(?=[A-Z])", joint, name).lower() if joint else name


def _marks(holder: Term) -> list[Term]:
    """The attributes that give a template or a method, the project's own among them."""
    kinds = {"Route", "RoutePrefix", *_PROVIDERS, *_VERBS.split()}
    return [mark for mark in holder.decorators if attribute_kinds(mark) & kinds]


def _methods(mark: Term) -> tuple[str, ...]:
    names = sorted(attribute_kinds(mark) & set(_VERBS.split()))
    if not names and (own := attribute_class(mark)):  # an `IActionHttpMethodProvider`
        names = [text for base in ancestors(own) for text in _PROVIDED.findall(_source(base))][:1]
    return methods_in(arguments()(mark) if mark.name == "AcceptVerbs" else map(mark.literal, names))


def _template(mark: Term) -> str | None:
    """What an attribute gives as its path, through the constructors of the project's own."""
    own, call = attribute_class(mark), mark
    for base in ancestors(own) if own else ():
        made = [one for one in base.members if one.is_function and one.name == base.name]
        made = [one for one in made if len(one.parameters) >= len(call.arguments)]
        constructor = made[0].binding(made[0], call) if made else None
        if any(one.name == "Template" for one in base.members):
            return _own_template(base, constructor)
        if constructor:
            call = next(iter(constructor.calls_within()), call)
    position = None if mark.name == "AcceptVerbs" else 0
    return next(iter(texts_of(argument(position, "template", "Route")(call))), None)


def _own_template(attribute: Term, constructor: Term | None) -> str:
    """The string that a class assigns to its `Template`, with its constructor's arguments in it."""
    found = _ASSIGNED.search(_source(attribute))
    known = (
        {one.name.lower(): texts(one)[0] for one in constructor.parameters} if constructor else {}
    )
    if not (found and found[1]):
        return found[2] if found else HOLE
    return re.sub(
        r"\{(\{)|(\})\}|\{([^{}]*)\}",
        lambda at: at[1] or at[2] or known.get(at[3].lower(), HOLE),
        found[2],
    )


def _source(holder: Term) -> str:
    assert holder.decl
    lines = lines_of(holder.reading, holder.file.path)
    return "\n".join(lines[holder.line - 1 : holder.decl.last_line])


def _convention(call: Term) -> _Convention:
    shift = int("Area" in call.name)
    given = argument(1 + shift, "pattern", "template", "url", "routeTemplate")(call)
    pairs = (pair for one in argument(2 + shift, "defaults")(call) for pair in entries(one))
    defaults = {key.name.lower(): texts(value)[0] for key, value in pairs}
    if shift:
        defaults["area"] = "".join(texts_of(argument(1, "areaName")(call))[:1])
    return _Convention(call, (texts_of(given) or [_DEFAULT])[0], defaults)


def _conventional(
    action: Term, values: dict[str, str], conventions: list[_Convention], base: Listed
) -> Iterator[Listed | Gap]:
    if not conventions:
        yield Gap("not mounted", next(action.around).place, f"{values['controller']}Controller")
    for call, template, defaults in conventions:
        route, wanted = base, values
        if call.name == "MapHttpRoute":  # a method's name gives its verb
            verb = methods_in([action.literal(action.name)])[:1] or ("POST",)
            route = replace(base, methods=base.methods or verb)
            wanted = values if "{action" in template else {"controller": values["controller"]}
        if (pattern := _expanded(template, defaults, wanted)) is not None:
            yield replace(route, pattern=pattern, via=(call.place,))


def _expanded(template: str, defaults: dict[str, str], values: dict[str, str]) -> Pattern | None:
    """A conventional route for one action, or None if it cannot lead there.

    The last segments are optional as far as they have their defaults.
    """
    named = {found[1].lower() for found in _PARAMETER.finditer(template)}
    for key, value in values.items():
        if not (value if key in named else defaults.get(key, "").lower() == value.lower()):
            return None
    pattern: Pattern = ()
    is_optional = True
    for segment in reversed(template.strip("/").split("/")):
        if found := _PARAMETER.fullmatch(segment):
            key = found[1].lower()
            default = found[2] or found[3] or defaults.get(key, "")
            is_optional &= (
                default.lower() == values[key].lower() if key in values else bool(default)
            )
            joint = "-" if _DASHES.search(segment.partition("=")[0]) else ""
            segment = _joined(values.get(key, ""), joint) or re.sub(r"(=[^{}]*|\?)\}", "}", segment)
        else:
            is_optional = False
            segment = _PARAMETER.sub(lambda at: values.get(at[1].lower(), at[0]), segment)
        pattern = (*SYNTAX(f"/{segment}"), *pattern)
        pattern = (OPEN, *pattern, CLOSE) if is_optional else pattern
    return pattern
