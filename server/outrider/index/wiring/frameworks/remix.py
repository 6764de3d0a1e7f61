"""Routes of Remix, and of React Router as a framework: by `routes.ts`, or by names of files."""

from __future__ import annotations

import re
from collections.abc import Iterator
from posixpath import normpath

from outrider.index import facts
from outrider.index.wiring.file_routes import SCRIPT, Project, exported, projects
from outrider.index.wiring.found_routes import guards_at, route
from outrider.index.wiring.frameworks.express import PATHS
from outrider.index.wiring.model import SCREEN_NOTE, Place, Wire
from outrider.index.wiring.patterns import CLOSE, OPEN, SLASH, Pattern, Piece
from outrider.index.wiring.rows import JAVASCRIPT, Framework, RouteFinder
from outrider.index.wiring.syntaxes import syntax
from outrider.index.wiring.terms import Reading, Term
from outrider.index.wiring.texts import texts
from outrider.index.wiring.tracing import items, trace

_NAMES = syntax(
    (r"\[(.*?)\]", lambda found: [Piece("text", found[1])]),
    (r"\._[^.]*|_(?=\.|$)", lambda _: ()),
    (
        r"\.\((\$?)(.*?)\)",
        lambda at: [OPEN, SLASH, Piece("blank" if at[1] else "text", at[2]), CLOSE],
    ),
    (r"\$(\w*)", lambda found: [Piece("blank" if found[1] else "rest", found[1])]),
    (r"\.", lambda _: [SLASH]),
)
"""Of a file's name, with a dot before it."""
_MAX_DEPTH = 12

_Found = tuple[Pattern, Place, list[Term], bool]
"""A route's path, its declaration, the files from the outermost layout down to its own, and
whether an index route shows in its place."""


def _routes(reading: Reading) -> Iterator[Wire]:
    for project in projects(reading, "(?:@react-router|@remix-run)/dev", "react-router.config"):
        app = normpath(project.text("appDirectory") or "app") + "/"
        root, tables = (project.modules(app, f"/{name}{SCRIPT}") for name in ("root", "routes"))
        given = [one for table in tables for one in exported(table, facts.DEFAULT_EXPORT)]
        found = [one for term in given for one in _listed(project, app, term, "", [])]
        if not tables or any(table.calls("flatRoutes") for table in tables):
            found += _by_names(project, app)
        for pattern, place, nest, has_index in found:
            yield from _served(project, pattern, place, [*root, *nest], has_index=has_index)


def _served(
    project: Project, pattern: Pattern, place: Place, nest: list[Term], *, has_index: bool
) -> Iterator[Wire]:
    """A file with no component is a resource, for which no layout runs."""
    own, application = nest[-1], project.root
    first = [*guards_at(i for at in nest for m in exported(at, "middleware") for i in items(m))]
    names = "loader", "clientLoader", facts.DEFAULT_EXPORT
    steps = [step for module in nest for name in names for step in exported(module, name)]
    if not exported(own, facts.DEFAULT_EXPORT):
        for loader in exported(own, "loader"):
            yield route("GET", pattern, place, loader, first, application=application)
    elif not has_index:
        guards = [*first, *guards_at(steps[:-1])]
        yield route(
            "GET", pattern, place, steps[-1], guards, application=application, note=SCREEN_NOTE
        )
    for action in exported(own, "action"):
        yield route("POST", pattern, place, action, first, application=application)


def _listed(
    project: Project, app: str, given: Term, base: str, nest: list[Term]
) -> Iterator[_Found]:
    """The routes of a list of calls of `route`, `index`, `layout` and `prefix`."""
    for call in _calls(given) if len(nest) < _MAX_DEPTH else ():
        words = [texts(one)[0] for one in call.arguments[:2]]
        path = f"{base}/{words.pop(0).strip('/')}" if call.name in ("route", "prefix") else base
        name = re.escape("/" + normpath(words[0])) if words and call.name != "prefix" else ""
        own = project.modules(app, name) if name else []
        if own and call.name != "layout":
            has_index = any(child.name == "index" for child in _calls(call.arguments[-1]))
            yield PATHS(path), call.place, [*nest, *own], has_index
        yield from _listed(project, app, call.arguments[-1], path.rstrip("/"), [*nest, *own])


def _calls(given: Term) -> list[Term]:
    found = (one for item in items(given) for one in trace(item) if one.arguments)
    return [call for call in found if call.name in ("route", "index", "layout", "prefix")]


def _by_names(project: Project, app: str) -> Iterator[_Found]:
    """Dots stand for slashes, and a file is around those whose names start with its own."""
    files = project.matching(f"{app}routes/", rf"/([^/]*?)(?:/route|/index)?{SCRIPT}")
    modules = {found[1]: module for found, module in files}
    for name, module in modules.items():
        nest = [at for other, at in sorted(modules.items()) if f"{name}.".startswith(f"{other}.")]
        if not re.search(r"(?:^|\.)_(?!index$)[^.]*$", name):
            yield _NAMES(f".{name}"), module.place, nest, f"{name}._index" in modules


REMIX = Framework(
    "Remix",
    JAVASCRIPT,
    ("@remix-run/react", "@remix-run/node", "@react-router/dev"),
    (RouteFinder(_routes),),
)
