"""Screens of React Router, written as objects or as `<Route>` elements."""

from __future__ import annotations

from collections.abc import Iterator

from outrider.index import facts
from outrider.index.wiring.file_routes import Project, projects, value_of
from outrider.index.wiring.frameworks.express import PATHS
from outrider.index.wiring.handlers import handlers
from outrider.index.wiring.model import Wire
from outrider.index.wiring.patterns import HOLE
from outrider.index.wiring.picks import keyword
from outrider.index.wiring.rows import JAVASCRIPT, Framework, RouteFinder
from outrider.index.wiring.screens import (
    Screen,
    declared,
    linked,
    modules_with,
    place_of,
    records,
    screen_routes,
    views_of,
)
from outrider.index.wiring.terms import Reading, Term
from outrider.index.wiring.texts import texts_of

_VIEWS, _CHECKS = ("component", "Component", "lazy"), ("middleware", "loader", "onEnter")


def _routes(reading: Reading) -> Iterator[Wire]:
    for project in projects(reading, "react-router(?:-dom)?"):
        objects = linked(map(_from_object, records(project, " ".join([*_VIEWS, "element"]))))
        screens = [*objects, *_elements(project)]
        _nest(screens)
        modules = modules_with(project, "basename", r"\bbasename\s*[:=]", "Router")
        routers = (call for at in modules for call in at.calls_within() if "Router" in call.name)
        bases = [base for call in routers for base in keyword("basename")(call)]
        yield from screen_routes(screens, project, PATHS, bases=bases)


def _from_object(record: Term) -> Screen:
    views = views_of(one for key in _VIEWS for one in value_of(record, key))
    for field in (one for one in declared(record).members if one.name == "element"):
        views = _shown(field, field.position[1:])
    paths = texts_of(value_of(record, "path")) or [""] * bool(value_of(record, "index"))
    checks = [one for key in _CHECKS for one in value_of(record, key)]
    return Screen(record, place_of(record), paths, views, checks, is_shown=bool(views))


def _elements(project: Project) -> list[Screen]:
    """Those of the project's own components count too, such as `<PrivateRoute path=…>`."""
    known = {
        call.key: _from_element(call)
        for module in modules_with(project, "path", r"<\w*Route\s")
        for call in module.calls_within()
        if _is_route(call)
    }
    for screen in known.values():
        screen.children += [known[at.key] for at in _children(screen.site) if at.key in known]
    return list(known.values())


def _from_element(site: Term) -> Screen:
    given = site.keywords
    views = views_of(given[key] for key in _VIEWS if key in given)
    for key in {"element", "render"} & set(given):
        places = ((ref.line, ref.column) for ref in site.file.facts.refs(key))
        start = min((at for at in places if at > site.position[1:]), default=site.position[1:])
        views = _shown(given[key], start)
    views = views or next(filter(None, map(_wrapped, _children(site))), [])
    paths = texts_of([given["path"]]) if "path" in given else [""] * ("index" in given)
    checks = [site] * (site.name != "Route") + [given[key] for key in _CHECKS if key in given]
    return Screen(site, site.place, [at for at in paths if at != HOLE], views, checks)


def _shown(value: Term, start: tuple[int, int]) -> list[Term]:
    """The components of an element that is written from some place on. It has no value itself."""
    own = value.at(value.decl.value) if value.decl and value.is_variable else value
    if own.name and not (own.decl or own.call):
        return views_of([own])
    found: list[Term] = []
    for call in (value if value.decl else value.reading.module(value.file)).calls_within():
        if call.position[1:] > start and call.arguments and call.arguments[0].expr is None:
            if _is_element(call):
                return [*found, *inner] if (inner := _wrapped(call)) else []
            found += views_of([call.callee])  # as in `signedIn(<Page />)`
    return []


def _wrapped(element: Term) -> list[Term]:
    """The project's components from an element inwards, while each holds just one."""
    if _is_route(element):
        return []
    own, inner = views_of([element.callee]), list(filter(None, map(_wrapped, _children(element))))
    renders = (given for key, given in element.keywords.items() if key.startswith("render"))
    inner = inner or [_shown(given, given.position[1:]) for given in renders if given.is_function]
    return [*own, *inner[0]] if len(inner) == 1 or (inner and not own) else own


def _nest(screens: list[Screen]) -> None:
    """Puts the routes that a screen's component renders below that screen."""
    held = {child for screen in screens for child in screen.children}
    showing = {
        found.target.key: screen
        for screen in screens
        for view in screen.views[-1:]
        for found in handlers(view)
        if screen.paths
    }
    for screen in (screen for screen in screens if screen not in held):
        around = (showing.get(one.key) for one in screen.site.around)
        if (parent := next(filter(None, around), None)) and parent is not screen:
            parent.children.append(screen)


def _children(element: Term) -> list[Term]:
    return [child for child in element.arguments[1:] if child.call and _is_element(child)]


def _is_element(call: Term) -> bool:
    is_tag = call.name[:1].isupper() or isinstance(call.callee.expr, facts.Text)
    return bool(is_tag and call.arguments and call.arguments[0].expr is None)


def _is_route(call: Term) -> bool:
    is_named = call.name == "Route" or (call.name.endswith("Route") and "path" in call.keywords)
    return is_named and _is_element(call)


REACT_ROUTER = Framework(
    "React Router", JAVASCRIPT, ("react-router", "react-router-dom"), (RouteFinder(_routes),)
)
