"""Routes of Razor Pages and of Blazor's components, which an `@page` line makes."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from outrider.index.queries.symbols import role
from outrider.index.wiring.declarations import ancestors
from outrider.index.wiring.frameworks.aspnet_projects import (
    SYNTAX,
    calls_named,
    filters_of,
    has_modifier,
    pipeline,
    project_of,
)
from outrider.index.wiring.listing import Listed, classes_in, folders_above, lines_of, modules
from outrider.index.wiring.model import Guard, Place
from outrider.index.wiring.patterns import CLOSE, OPEN, Pattern
from outrider.index.wiring.terms import Reading
from outrider.index.wiring.texts import texts_of

_PAGE = re.compile(r'\s*@page(?:\s+"(.*)")?\s*$')
_CHECK = re.compile(r"\s*@attribute\s*\[(?:[\w.]+\.)?(\w*Authorize\w*|AllowAnonymous)")
_LOCATION = re.compile(r"(?:.*?/)??(?:Areas(/[^/]+)/)?Pages(/.+)\.cshtml")
_HANDLER = re.compile(r"On(Get|Post|Put|Patch|Delete|Head|Options)([A-Z]\w*?)??(?:Async)?")


def routes(reading: Reading) -> Iterator[Listed]:
    views = (at for at in reading.store.paths if at.endswith((".razor", ".cshtml")))
    for path in sorted(at for at in views if not role(at)[1]):
        for number, line in enumerate(lines_of(reading, path), 1):
            if found := _PAGE.match(line):
                place, project = Place(path, number), project_of(reading, path)
                guards = pipeline(reading, path, "MapRazorPages MapRazorComponents")
                guards += _checks(reading, path)
                pattern = SYNTAX(found[1] or "")
                page = Listed(("GET",), pattern, place, place, application=project, guards=guards)
                yield from [page] if path.endswith(".razor") else _of_page(reading, page, found[1])


def _checks(reading: Reading, path: str) -> tuple[Guard, ...]:
    """The attributes that authorize a file, from the imports of its folders too."""
    imports = [f"{folder}_Imports.razor" for folder in folders_above(path)][::-1]
    files = [at for at in imports if path.endswith(".razor") and at in reading.store.paths]
    return tuple(
        Guard(found[1], Place(file, number))
        for file in (*files, path)
        for number, line in enumerate(lines_of(reading, file), 1)
        if (found := _CHECK.match(line))
    )


def _of_page(reading: Reading, page: Listed, template: str | None) -> Iterator[Listed]:
    """A Razor Page has a route for each handler of its model. A named one is chosen by a query."""
    path = page.declared.path
    if not (location := _LOCATION.fullmatch(path.removeprefix(page.application))):
        return
    area, name = location[1] or "", location[2]
    pattern = _pattern(area + name, template or "")
    page = replace(page, pattern=pattern, guards=page.guards + _conventions(reading, page, name))
    lines = lines_of(reading, path)
    named = [re.findall(r"\w+", at)[-1] for at in lines if at.lstrip().startswith("@model ")]
    files = modules(reading, [f"{path}.cs"])
    files = files or modules(reading, (at for one in named for at in reading.store.holding(one)))
    models = [one for file in files for one in classes_in(file) if one.name in named]
    bases = ancestors(models[0]) if models else []
    page = replace(page, guards=page.guards + filters_of(*reversed(bases)))
    methods = {one.name: one for base in reversed(bases) for one in base.members}
    found = [
        (at[2] or "", at[1].upper(), method)
        for method in methods.values()
        if (at := _HANDLER.fullmatch(method.name)) and has_modifier(method, "public")
    ]
    if not any(verb == "GET" and not handler for handler, verb, _ in found):
        yield page
    for handler, verb, method in sorted(found, key=lambda one: one[0]):
        own, count = re.subn(r"\{handler\??\}", handler, template or "")
        note = f"?handler={handler}" if handler and not count else ""
        pattern = _pattern(area + name, own)
        yield replace(page, methods=(verb,), pattern=pattern, handler=method, note=note)


def _pattern(name: str, template: str) -> Pattern:
    """A template follows the page's own path, unless it starts with a slash."""
    if template.startswith(("/", "~/")):
        return SYNTAX(template.lstrip("~"))
    index = (OPEN, *SYNTAX("/Index"), CLOSE) if name.endswith("/Index") else ()
    return (*SYNTAX(name.removesuffix("/Index")), *index, *SYNTAX(f"/{template}".rstrip("/")))


def _conventions(reading: Reading, page: Listed, name: str) -> tuple[Guard, ...]:
    """The calls such as `AuthorizeFolder("/Admin")` that cover a page."""
    names = "AuthorizeFolder AuthorizePage AllowAnonymousToFolder AllowAnonymousToPage"
    return tuple(
        Guard(call.name, call.place)
        for call in calls_named(reading, names)
        if project_of(reading, call.file.path) == page.application
        for covered in texts_of(call.arguments[:1])
        if f"{name}/".startswith(covered.rstrip("/") + "/")
    )
