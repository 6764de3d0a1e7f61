"""What the routes of one ASP.NET project share: their syntax, middleware and kinds of filter."""

from __future__ import annotations

import re
from collections import defaultdict

from msgspec.structs import replace

from outrider.index import facts
from outrider.index.wiring import picks
from outrider.index.wiring.guards import layer
from outrider.index.wiring.listing import folders_above, lines_of, modules, statements
from outrider.index.wiring.model import Guard
from outrider.index.wiring.origins import origins
from outrider.index.wiring.patterns import CLOSE, HOLE, OPEN, SLASH, Piece
from outrider.index.wiring.syntaxes import BRACES, parameter, syntax
from outrider.index.wiring.terms import Reading, Term
from outrider.index.wiring.texts import texts_of
from outrider.index.wiring.tracing import trace

PIPELINE = "UseMiddleware UseAuthentication UseAuthorization UseAntiforgery UseCors UseRateLimiter"
SYNTAX = syntax(
    (r"/\{\*+(\w+)[^}]*\}", lambda found: [OPEN, SLASH, Piece("rest", found[1]), CLOSE]),
    (r"\{(\w+):regex\((.*?)\)\}(?!\})", lambda found: [parameter(found[1], f"(?i:{found[2]})")]),
    BRACES,
)
_FILTER = re.compile(
    r"Authoriz|AllowAnonymous|Anti[Ff]orgery|Filter|RequireHttps|ableCors$|RateLimit"
)


def project_of(reading: Reading, path: str) -> str:
    """The folder of the project file that is nearest above a file."""
    return next((folder for folder in folders_above(path) if folder in _projects(reading)), "")


def calls_named(reading: Reading, names: str) -> list[Term]:
    """The calls of some names in C# files that are no tests, as they are written."""

    def find() -> list[Term]:
        found = (
            call
            for name in names.split()
            for module in modules(reading, reading.store.words.holding(name))
            if module.file.path.endswith(".cs")
            for call in module.calls(name)
        )
        return sorted(found, key=lambda call: call.position)

    return reading.once(("C# calls", names), find, [])


def serving(reading: Reading, names: str, path: str) -> list[Term]:
    """Such calls in a file's project, or else in the one project that refers to that."""
    project = project_of(reading, path)
    by_project = defaultdict[str, list[Term]](list)
    for call in calls_named(reading, names):
        by_project[project_of(reading, call.file.path)].append(call)
    own = _projects(reading).get(project, "").rpartition("/")[2]
    refers = re.compile(rf"""["'/\\]{re.escape(own)}""").search
    hosts = [
        calls
        for folder, calls in by_project.items()
        if own and any(map(refers, lines_of(reading, _projects(reading).get(folder, ""))))
    ]
    return by_project.get(project) or (hosts[0] if len(hosts) == 1 else [])


def pipeline(reading: Reading, path: str, mapper: str) -> tuple[Guard, ...]:
    """The middleware of a file's application, and what follows a call such as `MapControllers`."""

    def find() -> tuple[Guard, ...]:
        added = [call for one in serving(reading, mapper, path) for call in one.chain]
        required = [call for call in added if call.name.startswith("Require")]
        calls = [*serving(reading, PIPELINE, path), *required]
        return tuple(guard for call in calls for guard in layer(call, middleware(call)).guards)

    return reading.once(("pipeline", project_of(reading, path), mapper), find, ())


def middleware(site: Term) -> list[Term]:
    """The class that a call adds, or else the call, with the policies that it names."""
    if given := picks.type_argument()(site):
        return given
    if site.name.startswith("Add") or site.name.endswith("Filter"):
        helper = picks.block(site)[0]  # an extension that adds a lambda gives it a name
        is_helper = (
            helper.decl and helper.decl.flags & facts.EXTENDS and len(statements(helper)) == 1
        )
        return [helper] if is_helper else site.arguments[:1] or [site]
    policies = [*site.arguments[:1], *picks.argument(None, "Policy", "Roles")(site)]
    known = [text for text in texts_of(policies) if HOLE not in text]
    return [site.literal(f"{site.name}({', '.join(known)})" if known else site.name)]


def filters(holder: Term) -> list[Term]:
    """The attributes of a class or method that are filters, by their names or their bases."""
    found = []
    for mark in holder.decorators:
        own = attribute_class(mark)
        if any(map(_FILTER.search, attribute_kinds(mark))):
            found += [own] if own else middleware(mark)
    return found


def attribute_class(mark: Term) -> Term | None:
    """The class of an attribute, if the project declares it. `[X]` may mean `XAttribute`."""
    written = mark.callee.expr
    if not isinstance(written, facts.Name | facts.Member):
        return None
    names = replace(written, name=f"{written.name}Attribute"), written
    return next((one for name in names for one in trace(mark.at(name)) if one.is_class), None)


def attribute_kinds(mark: Term) -> set[str]:
    """The names of an attribute and of the library's types that it derives from."""
    own = attribute_class(mark)
    bases = (origin.rpartition(".")[2] for origin in (origins(own) if own else ()))
    return {name.removesuffix("Attribute") for name in (mark.name, *bases)}


def filters_of(*holders: Term) -> tuple[Guard, ...]:
    return tuple(guard for one in holders for guard in layer(one, filters(one)).guards)


def has_modifier(declared: Term, word: str) -> bool:
    """Whether a word such as `public` stands before a declaration's name."""
    line = "".join(lines_of(declared.reading, declared.file.path)[declared.line - 1 :][:1])
    return bool(re.search(rf"\b{word}\b.*\b{re.escape(declared.name)}\b", line))


def _projects(reading: Reading) -> dict[str, str]:
    """The project files, by their folders."""
    files = (path for path in reading.store.paths if path.endswith(".csproj"))
    return reading.once("C# projects", lambda: {next(folders_above(p)): p for p in files}, {})
