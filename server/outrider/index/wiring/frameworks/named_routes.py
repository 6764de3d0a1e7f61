"""The helpers that make a URL from a route's name, in code and in templates."""

from __future__ import annotations

import re
from collections.abc import Iterator

from outrider.index import facts
from outrider.index.wiring import pages, picks
from outrider.index.wiring.model import End, Found
from outrider.index.wiring.pages import helper
from outrider.index.wiring.rows import (
    CSHARP,
    GO,
    PHP,
    PYTHON,
    RUBY,
    RUST,
    Calls,
    Finder,
    Framework,
    Wired,
)
from outrider.index.wiring.terms import Reading, Term

_NAME = r"""["'](?P<name>[\w.: -]++)["'](?!\s*+(?:[+~.]|%(?!\})))"""
_CALLED = rf"\(\s*+(?:viewname=|endpoint=|name:\s*)?{_NAME}"
_RAILS = r"(?<![\w@:$])(?<!def )(?P<name>[a-z]\w*)_(?:path|url)\b(?!:|\s*=[^=>])"
_ACTION = r"""(?:"(?P<action>\w+)"|nameof\((?P<method>\w+)\))(?:,\s*"(?P<controller>\w+)")?"""


def _action(found: re.Match[str], path: str) -> str:
    return f"{found['controller'] or _controller(path)}#{found['action'] or found['method']}"


def _controller(path: str) -> str:
    """The controller that a file is, or is a view of."""
    *folders, name = path.split("/")
    return name.removesuffix("Controller.cs") if name.endswith(".cs") else "".join(folders[-1:])


def _held_name(call: Term) -> list[Term]:
    """A name that is given by a constant or a field. One that is spelled out is read as text."""
    return [given for given in call.arguments[:1] if not isinstance(given.expr, facts.Text)]


def _tag_helpers(reading: Reading) -> Iterator[Found]:
    views = (path for path in pages.templates(reading) if path.endswith(".cshtml"))
    for page in pages.pages(reading, views):
        for element in page.elements:
            controller = element.get("asp-controller") or _controller(page.path)
            action, razor_page = element.get("asp-action"), element.get("asp-page")
            name = f"{controller}#{action}" if action else element.get("asp-route") or razor_page
            if name:
                is_link = element.tag == "a"
                method = "GET" if is_link else element.get("method").upper() or "POST"
                note = "link" if is_link else "form"
                end = End("sends", page.path, page.line(element.start), note=note)
                yield Found("route", name, end, (), method, only_joins=True)


def _record_forms(reading: Reading) -> Iterator[Found]:
    """A form for a record creates or updates it, by whether it has been saved."""
    import inflection

    form = re.compile(r"form_(?:for[ (]|with[ (]\s*:?model(?::| =>))\s*@?(\w+)\b(?!\.|.*\burl\b)")
    for page in pages.pages(reading, pages.templates(reading)):
        for found in form.finditer(page.text):
            end = End("sends", page.path, page.line(found.start()), confirmed=False, note="form")
            yield Found("route", inflection.pluralize(found[1]), end, (), "POST", only_joins=True)
            yield Found("route", found[1], end, (), "PATCH", only_joins=True)


NAMED_ROUTES = (
    Framework(
        "Django's route names",
        PYTHON,
        ("django",),
        (
            helper(rf"\{{%\s*+url\s++{_NAME}"),
            helper(
                rf"\b(?:reverse|reverse_lazy|redirect|resolve_url){_CALLED}",
                code=r"\.py$",
                words="reverse reverse_lazy redirect resolve_url",
            ),
            Wired(
                Calls("reverse reverse_lazy", holding=r"reverse(_lazy)?\(\s*[\w.]+\s*[,)]"),
                "route",
                "sends",
                _held_name,
                note=picks.fixed("named"),
                only_joins=True,
            ),
        ),
    ),
    Framework(
        "url_for",
        f"{PYTHON} {RUST}",
        ("flask", "quart", "fastapi", "starlette", "actix_web"),
        (
            helper(
                rf"\burl(?:_path)?_for{_CALLED}", code=r"\.(?:py|rs)$", words="url_for url_path_for"
            ),
        ),
    ),
    Framework(
        "Rails' route helpers",
        RUBY,
        (),
        (
            helper(_RAILS, code=r"\.rb$"),
            Finder("route", _record_forms),
        ),
        sign_files=r"(?:^|/)config/routes\.rb$",
    ),
    Framework(
        "PHP's route names",
        PHP,
        ("Illuminate", "Symfony"),
        (
            helper(rf"(?<![\w.])(?:path|url){_CALLED}", views=r"\.twig$"),
            helper(
                r"(?:(?<![\w>])(?:to_route|route)|(?:\(\)->|::)(?:route|signedRoute)"
                rf"|->(?:redirectToRoute|generateUrl|generate))(?<!request\(\)->route){_CALLED}",
                code=r"\.(?:php|[jt]sx?)$",
                words="route to_route signedRoute redirectToRoute generateUrl generate",
            ),
        ),
    ),
    Framework(
        "Go's route names",
        GO,
        ("github.com/gorilla/mux", "github.com/labstack/echo", "github.com/gofiber/fiber"),
        (
            helper(rf"\{{\{{-?\s*+(?i:route|reverse|url|urlFor|pathFor)\s++{_NAME}"),
            helper(
                rf"\.(?:Reverse|GetRouteURL|RedirectToRoute|Get(?=\([^()]*\)\.URL)){_CALLED}",
                code=r"\.go$",
                words="Reverse GetRouteURL RedirectToRoute URL URLPath",
            ),
        ),
    ),
    Framework(
        "ASP.NET's route names",
        CSHARP,
        (),
        (
            Finder("route", _tag_helpers),
            helper(
                r'\b(?:(?:RedirectToAction|Url\.Action|BeginForm)\(|ActionLink\("[^"]*",)\s*'
                + _ACTION,
                code=r"\.cs$",
                words="RedirectToAction Url",
                name=_action,
            ),
            helper(
                rf"\b(?:RedirectToRoute|CreatedAtRoute|Url\.RouteUrl|Url\.Link){_CALLED}",
                code=r"\.cs$",
                words="RedirectToRoute CreatedAtRoute Url",
            ),
        ),
        sign_files=r"\.cshtml$|Controller\.cs$",
    ),
)
