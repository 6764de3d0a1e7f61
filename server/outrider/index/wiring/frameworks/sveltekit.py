"""Routes of SvelteKit: endpoints, pages, form actions, layouts and the `handle` hook."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from posixpath import normpath

from outrider.index.wiring.file_routes import (
    BRACKETS,
    GROUP,
    SCRIPT,
    Project,
    by_exported_method,
    component,
    exported,
    folders_down_to,
    projects,
)
from outrider.index.wiring.found_routes import guards_at, route
from outrider.index.wiring.model import ANY, SCREEN_NOTE, Guard, Wire
from outrider.index.wiring.patterns import CLOSE, OPEN, SLASH, Piece
from outrider.index.wiring.rows import JAVASCRIPT, Framework, RouteFinder
from outrider.index.wiring.syntaxes import syntax
from outrider.index.wiring.terms import Reading, Term
from outrider.index.wiring.tracing import entries, trace

_FOLDERS = syntax(
    (r"\[[xu]\+([0-9a-f]{2,5})\]", lambda found: [Piece("text", chr(int(found[1], 16)))]),
    (r"/\[\.\.\.(\w+)(?:=\w+)?\]", lambda found: [OPEN, SLASH, Piece("rest", found[1]), CLOSE]),
    BRACKETS,
    GROUP,
)
_FILE = r"(?P<folder>.*)/\+(?P<kind>page|layout|server)(?:@(?P<reset>[^/]*?))?"
_FILE += rf"(?:(?P<view>\.svelte)|(?:\.server)?{SCRIPT})"

_Parts = defaultdict[tuple[str, str], list[Term]]
"""The files of each folder and kind: the server's script, the shared script, then the view."""


def _routes(reading: Reading) -> Iterator[Wire]:
    for project in projects(reading, "@sveltejs/kit", "svelte.config"):
        folder = normpath(project.text("routes") or "src/routes") + "/"
        parts, resets = _Parts(list), dict[tuple[str, str], str]()
        files = project.matching(folder, _FILE)
        for found, module in sorted(files, key=lambda at: (bool(at[0]["view"]), -len(at[0][0]))):
            parts[found["folder"], found["kind"]].append(module)
            if found["reset"] is not None:
                resets[found["folder"], found["kind"]] = found["reset"]
        hooks, base = _hooks(project), project.text("base")
        for (folder, kind), modules in list(parts.items()):
            layouts = [one for at in _layouts(folder, kind, resets) for one in parts[at, "layout"]]
            if kind != "layout":
                yield from _served(project, base + folder, kind, modules, hooks, layouts)


def _served(
    project: Project, path: str, kind: str, own: list[Term], hooks: list[Guard], layouts: list[Term]
) -> Iterator[Wire]:
    def made(method: str, handler: Term, *guards: Guard, note: str = "") -> Wire:
        pattern, every = _FOLDERS(path), [*hooks, *guards]
        place = (handler if handler.is_module else own[0]).place
        return route(method, pattern, place, handler, every, application=project.root, note=note)

    if kind == "server":
        yield from (made(method, handler) for method, handler in by_exported_method(own[0]))
        yield from (made(ANY, handler) for handler in exported(own[0], "fallback"))
        return
    steps = [step for module in own for step in _steps(module)]
    if steps:
        before = [step for module in layouts for step in _steps(module)] + steps[:-1]
        yield made("GET", steps[-1], *guards_at(before), note=SCREEN_NOTE)
    for name, action in (pair for at in exported(own[0], "actions") for pair in entries(at)):
        wire = made("POST", action)
        yield wire if name.name == "default" else replace(wire, name=f"{wire.name}?/{name.name}")


def _steps(module: Term) -> list[Term]:
    """What one file of a page or layout runs: its view, or its `load`."""
    return [component(module)] if module.file.path.endswith(".svelte") else exported(module, "load")


def _layouts(folder: str, kind: str, resets: dict[tuple[str, str], str]) -> list[str]:
    """The folders whose layouts are around a page. `+page@name` skips up to that folder."""
    above = folders_down_to(folder)
    if kind == "layout":
        above.pop()
    if (reset := resets.get((folder, kind))) is not None:
        while len(above) > 1 and above[-1].rpartition("/")[2] != reset:
            above.pop()
    return [*_layouts(above[-1], "layout", resets), above[-1]] if above else []


def _hooks(project: Project) -> list[Guard]:
    modules = project.modules("src/", rf"/hooks\.server(?:/index)?{SCRIPT}")
    found: list[Guard] = []
    for handle in (one for module in modules for one in exported(module, "handle")):
        joined = [one for one in trace(handle) if one.call and one.name == "sequence"]
        found += guards_at(joined[0].arguments if joined else [handle])
    return found


SVELTEKIT = Framework(
    "SvelteKit",
    JAVASCRIPT,
    ("@sveltejs/kit",),
    (RouteFinder(_routes),),
    signs=(),
    sign_files=r"/\+(?:page|server)\b[^/]*$",
)
