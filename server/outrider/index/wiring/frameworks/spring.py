"""Routes of Spring's annotated controllers."""

from __future__ import annotations

import re
from contextlib import suppress

from outrider.index.wiring import picks
from outrider.index.wiring.declarations import ancestors
from outrider.index.wiring.frameworks.spring_security import with_url_rules
from outrider.index.wiring.origins import origins
from outrider.index.wiring.picks import argument, decorated_class, decorator, inherited, then
from outrider.index.wiring.rows import JVM, Calls, Framework, Middleware, Route, Unseen
from outrider.index.wiring.syntaxes import BRACES, GLOB, PARENTHESES, syntax
from outrider.index.wiring.terms import Term, name_of
from outrider.index.wiring.texts import texts_of
from outrider.workspace.text import Unreadable

_MAPPINGS = (
    "RequestMapping GetMapping PostMapping PutMapping PatchMapping DeleteMapping "
    "HttpExchange GetExchange PostExchange PutExchange PatchExchange DeleteExchange"
)
_CHECKS = "PreAuthorize PostAuthorize Secured RolesAllowed PermitAll DenyAll"
_PLATFORM = ("java.", "javax.", "jakarta.", "kotlin.", "org.springframework.")
_CONTEXT_PATH = re.compile(
    r"""(?m)^(?:server\.servlet\.|spring\.webflux\.| +)(?:context-path|contextPath)"""
    r"""\s*[:=]\s*["']?(/[\w/-]*\w)"""
)
_SETTING = re.compile(r"\$\{[^:{}]*(?::((?:[^{}]|\{[^{}]*\})*))?\}")
_PATH = picks.edited(
    picks.first(argument(None, "value", "path", "url"), picks.arguments()),
    lambda path: _SETTING.sub(lambda found: "\0" if found[1] is None else found[1], path),
)
"""`${api.prefix:/api}` stands for its default."""
_MAPPING = then(decorated_class, inherited(decorator("RequestMapping HttpExchange")))


def _prefix(site: Term, _above: tuple[Term, ...]) -> list[Term]:
    """The context path is optional, since a proxy or a test often leaves it out."""
    module, is_standard, _ = site.file.path.rpartition("src/main/")
    store, context = site.reading.store, ""
    names = (
        f"{module}src/main/resources/application.{end}" for end in ("properties", "yml", "yaml")
    )
    for path in store.paths.intersection(names) if is_standard else ():
        with suppress(Unreadable):
            if found := _CONTEXT_PATH.search(store.read(path).content):
                context = f"({found[1]})"
    paths = texts_of(then(_MAPPING, _PATH)(site)) or [""]
    return [site.literal(context + ("/" + path.lstrip("/")) * bool(path)) for path in paths]


def _is_controller(site: Term) -> bool:
    """A client that is made from an interface has the same annotations."""
    holder = site.decorated
    return bool(holder and holder.is_class and holder.decl and holder.decl.kind != "interface")


def _is_only_mapped(site: Term) -> bool:
    """Whether a class is mapped, and made a controller by an annotation of the project's own."""
    others = {call.name for call in site.decorated.decorators} if site.decorated else set()
    is_marked = len(others) > 1 and not others & {"Controller", "RestController"}
    return is_marked and _is_controller(site)


def _inherits_unseen_mappings(site: Term) -> bool:
    """Whether a controller's mappings may be on a base that is generated, or in a library.

    That is taken to be so if the base is named as an API, or the controller maps no method itself.
    """
    own = ancestors(site.decorated) if site.decorated else []
    known = {"Object", "Any", *(one.name for one in own)}
    bases = (one.at(base) for one in own if one.decl for base in one.decl.bases)
    others = (at for at in bases if not any(name.startswith(_PLATFORM) for name in origins(at)))
    if not (unknown := {name_of(at.expr) for at in others} - known):
        return False
    text = site.reading.store.read(site.file.path).content
    is_mapped = re.search(r"(?m)^[ \t]+@\w+(?:Mapping|Exchange)\b", text)
    return not is_mapped or any(name.lower().endswith("api") for name in unknown)


SPRING = Framework(
    "Spring",
    JVM,
    (
        "org.springframework.web.bind.annotation",
        "org.springframework.web.service.annotation",
        "org.springframework.stereotype",
    ),
    (
        *(
            Route(
                at,
                on=picks.nothing,
                prefix=_prefix,
                syntax=syntax(BRACES, GLOB, PARENTHESES),
                methods=then(_MAPPING, picks.keyword("method")),
                holds=decorated_class,
            )
            for at in (
                Calls("Controller RestController", when=_is_controller),
                Calls("RequestMapping", when=_is_only_mapped),
            )
        ),
        Route(
            Calls(_MAPPINGS),
            on=picks.enclosing_class,
            path=_PATH,
            methods=picks.each(picks.own_name, picks.keyword("method")),
            handler=picks.decorated_function,
            unmounted="ignored",
        ),
        Middleware(Calls(_CHECKS, any_origin=True), picks.itself, on=picks.decorated),
    ),
    signs=("org.springframework.web.bind.annotation",),
    syntax=syntax(BRACES, GLOB),
    url_rules=with_url_rules,
    unseen=(
        Unseen(
            Calls("Controller RestController", when=_inherits_unseen_mappings),
            "route",
            "unknown use",
        ),
    ),
)
