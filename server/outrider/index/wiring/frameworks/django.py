"""Routes of Django, and of the routers and views of its REST framework."""

from __future__ import annotations

import re
from collections.abc import Iterator

from outrider.index.facts import Imported
from outrider.index.queries.symbols import role
from outrider.index.wiring import picks, syntaxes
from outrider.index.wiring.declarations import ancestors, declarations
from outrider.index.wiring.guards import layer
from outrider.index.wiring.handlers import handlers, method_of
from outrider.index.wiring.methods import by_method, methods_in
from outrider.index.wiring.model import Guard
from outrider.index.wiring.origins import origins
from outrider.index.wiring.patterns import HOLE
from outrider.index.wiring.picks import argument, decorator, keyword, member, then
from outrider.index.wiring.rows import PYTHON, Calls, Declarations, Endpoint, Framework, Route
from outrider.index.wiring.terms import Reading, Term
from outrider.index.wiring.texts import is_true, texts, texts_of
from outrider.index.wiring.tracing import entries, entry, items, trace

_VIEW = argument(1, "view")
_PERMISSIONS = keyword("permission_classes")
_API_VIEW = re.compile(r"rest_framework\.(views|generics|viewsets)\.")
_ACTIONS = (
    # The method of a view set, its HTTP method, whether it is about one object, and a word of the
    # names of the framework's classes that supply it.
    ("list", "GET", False, "List|ModelViewSet"),
    ("create", "POST", False, "Create|^ModelViewSet"),
    ("retrieve", "GET", True, "Retrieve|ModelViewSet"),
    ("update", "PUT", True, "Update|^ModelViewSet"),
    ("partial_update", "PATCH", True, "Update|^ModelViewSet"),
    ("destroy", "DELETE", True, "Destroy|^ModelViewSet"),
)
_GENERIC = (
    ("GET", "(Template|List|Detail|Redirect|Archive|Form|Create|Update|Delete|Login)View$"),
    ("POST", "(Form|Create|Update|Delete|Login|Logout)View$"),
)
_LIMITS = "api_view require_http_methods"
_NOT_GUARDS = (
    *_LIMITS.split(), "require_GET", "require_POST", "require_safe", "action", "extend_schema",
    "extend_schema_view", "swagger_auto_schema", "permission_classes", "method_decorator",
)  # fmt: skip


def _urlconf(term: Term) -> list[Term]:
    """The patterns that a module, its dotted name, or a pair with an app's name stands for."""
    found = items(term)
    if len(found) == 2 and not found[1].call and texts(found[1]) != [HOLE]:
        return _urlconf(found[0])
    modules = [term.at(Imported(name)) for name in texts(term) if HOLE not in name] or [term]
    return [one.member("urlpatterns") for m in modules for one in trace(m) if one.is_module] or [
        term
    ]


def _settings(reading: Reading) -> list[Term]:
    """The modules that `django.conf.settings` may stand for."""
    paths = [path for path in reading.store.words.holding("INSTALLED_APPS") if not any(role(path))]
    modules = map(reading.module, reading.store.files(paths))
    return [one for one in modules if any(at.name == "INSTALLED_APPS" for at in one.members)]


def _middleware(setting: Term) -> list[Term]:
    """Those of the `MIDDLEWARE` beside a setting that the project itself declares."""
    listed = member("MIDDLEWARE")(setting.reading.module(setting.file))
    classes = [setting.at(Imported(*name.rsplit(".", 1))) for name in texts_of(listed)]
    return list(filter(declarations, classes))


def _namespace(site: Term) -> list[Term]:
    given = argument(0, "arg")(site)
    modules = [found.member("app_name") for t in given for p in _urlconf(t) for found in _module(p)]
    pairs = [item for term in given for item in items(term)[1:2] if not item.call]
    names = texts_of([*argument(1, "namespace")(site), *pairs, *modules])
    return [site.literal(f"{name}:") for name in names if HOLE not in name][:1]


def _module(patterns: Term) -> list[Term]:
    return [patterns.reading.module(patterns.file)] if patterns.name == "urlpatterns" else []


def _views(site: Term, _above: tuple[Term, ...]) -> Iterator[Endpoint]:
    for given in _VIEW(site):
        if given.name in ("include", "urls"):  # a library's routes
            yield Endpoint(None, path="(?P<rest>.*)" if site.name != "path" else "<path:rest>")
            continue
        found = handlers(given)
        for view, wrappers in found:
            if view.is_class:
                made = [one for one in trace(given, lambda at: at.name == "as_view") if one.call]
                for endpoint in _of_class(view, argument(0, "actions")(made[0]) if made else []):
                    yield Endpoint(endpoint.handler, endpoint.methods, guards=wrappers, holder=view)
            elif len(found) == 1:
                yield Endpoint(given, " ".join(_allowed(view)))
        if len(found) != 1 and not any(one.target.is_class for one in found):
            yield Endpoint(given)


def _allowed(view: Term) -> tuple[str, ...]:
    """The methods that a function's decorators let through."""
    named = decorator("require_GET require_POST")(view)
    listed = decorator(_LIMITS, argument(0, "http_method_names", "request_method_list"))(view)
    is_plain = decorator("api_view require_safe")(view)
    return methods_in([*named, *listed]) or ("GET",) * bool(is_plain)


def _of_class(view: Term, actions: list[Term]) -> list[Endpoint]:
    """What a class does not write itself comes from the framework, and the class stands for it."""
    if pairs := [pair for given in actions for pair in entries(given)]:
        chosen = ((key.name.upper(), texts(value)[0]) for key, value in pairs)
        return [Endpoint(method_of(view, name) or view, method) for method, name in chosen]
    found = {endpoint.methods: endpoint for endpoint in by_method(view)}
    for name, method, _, supplier in _ACTIONS:
        if _inherits(view, f"(?=.*APIView$)({supplier})".replace(")(", ").*(")):
            found.setdefault(method, Endpoint(method_of(view, name) or view, method))
    for method, supplier in _GENERIC:
        if _inherits(view, supplier):
            found.setdefault(method, Endpoint(view, method))
    return list(found.values()) or [Endpoint(method_of(view, "dispatch") or view)]


def _view_set(site: Term, above: tuple[Term, ...]) -> Iterator[Endpoint]:
    """In the router's order: the list, its extra actions, one object, and its extra actions."""
    slashes = texts_of(keyword("trailing_slash")(above[-1])) if above else []
    end = "" if slashes in (["False"], [""]) else "/"
    given = argument(1, "viewset")(site)
    for view in (one for term in given for one in trace(term) if one.is_class):
        key = _setting(view, "lookup_url_kwarg") or _setting(view, "lookup_field") or "pk"
        lookup = f"/(?P<{key}>{_setting(view, 'lookup_value_regex') or '[^/.]+'})"
        base = "".join(texts_of(argument(2, "basename", "base_name")(site))[:1]) or _model(view)
        for is_detail, start in ((False, ""), (True, lookup)):
            name = f"{base}-{'detail' if is_detail else 'list'}"
            for action, method, of_one, supplier in _ACTIONS:
                own = method_of(view, action)
                if of_one == is_detail and (own or _inherits(view, supplier)):
                    yield Endpoint(own or view, method, start + end, name, holder=view)
            for function, mark in _extra_actions(view):
                if is_true(argument(1, "detail")(mark)) == is_detail:
                    path = (texts_of(keyword("url_path")(mark)) or [function.name])[0]
                    label = texts_of(keyword("url_name")(mark)) or [function.name.replace("_", "-")]
                    methods = " ".join(methods_in(argument(0, "methods")(mark))) or "GET"
                    url = f"{start}/{path}{end}"
                    yield Endpoint(function, methods, url, f"{base}-{label[0]}", holder=view)
                    yield from (Endpoint(f, m, url, holder=view) for f, m in _mapped(function))


def _extra_actions(view: Term) -> list[tuple[Term, Term]]:
    """Each method with its `@action`, by name, as the router takes them."""
    every = {one.name: one for base in reversed(ancestors(view)) for one in base.members}
    return [(one, mark) for _, one in sorted(every.items()) for mark in decorator("action")(one)]


def _mapped(action: Term) -> Iterator[tuple[Term, str]]:
    """The methods that `@action_name.mapping.delete` adds to an action."""
    for other in next(action.around).members:
        for mark in other.decorators:
            mapping = mark.receiver
            if mapping and mapping.receiver and mapping.receiver.name == action.name:
                yield from [(other, mark.name.upper())] * (mapping.name == "mapping")


def _setting(view: Term, name: str) -> str:
    return next((text for text in texts_of(member(name)(view)) if HOLE not in text), "")


def _model(view: Term) -> str:
    """The name that a router takes from `queryset = models.Item.objects.all()`."""
    for field in member("queryset")(view):
        root = field.at(field.decl.value if field.decl else None)
        while root.receiver and not root.name[:1].isupper():
            root = root.receiver
        return root.name.lower()
    return view.name


def _inherits(view: Term, pattern: str) -> bool:
    return any(re.search(pattern, origin.rpartition(".")[2]) for origin in origins(view))


def _guards(handler: Term, view: Term | None) -> list[Term]:
    """Its decorators, and its class's permission classes, decorators and access mixins."""
    marks = [*(view.decorators if view and view.key != handler.key else []), *handler.decorators]
    found = [mark for mark in marks if mark.name not in _NOT_GUARDS and not mark.receiver]
    listed = [mark for mark in marks if mark.name in ("permission_classes", "method_decorator")]
    found += [given for mark in listed for given in mark.arguments[:1]]
    own = decorator("action", _PERMISSIONS)(handler)
    if view:
        bases = [b.at(base) for b in ancestors(view) if b.decl for base in b.decl.bases]
        found += [base for base in bases if re.search("(Required|PassesTest)Mixin$", base.name)]
        own = own or declarations(view.member("permission_classes"))
    return [*found, *own]


def _default_permissions(site: Term, handler: Term, view: Term | None) -> Iterator[Guard]:
    """The `DEFAULT_PERMISSION_CLASSES`, for a view of the REST framework that sets none itself.

    A view's `get_permissions` comes first, and replaces them unless it calls the inherited one.
    """
    own = decorator("permission_classes")(handler) + then(_VIEW, _PERMISSIONS)(site)
    own += decorator("action", _PERMISSIONS)(handler)
    if view:
        own += declarations(view.member("permission_classes"))
        for chooser in declarations(view.member("get_permissions")):
            yield Guard(chooser.name, chooser.place, chooser.symbol)
            if not any(call.name == chooser.name for call in chooser.calls_within()):
                return
    is_api = any(map(_API_VIEW.match, origins(view))) if view else decorator("api_view")(handler)
    if own or not is_api:
        return
    reading = site.reading
    for module in reading.once("Django's settings", lambda: _settings(reading), list[Term]()):
        for listed in entry(module.member("REST_FRAMEWORK"), "DEFAULT_PERMISSION_CLASSES"):
            for item in items(listed):
                names = [name for name in texts(item) if "." in name and HOLE not in name]
                classes = [item.at(Imported(*name.rsplit(".", 1))) for name in names]
                yield from layer(item if item.line else handler, classes or [item]).guards


DJANGO = Framework(
    "Django",
    PYTHON,
    ("django.urls", "django.conf.urls", "rest_framework", "rest_framework_nested"),
    (
        Route(Declarations("ROOT_URLCONF"), on=picks.nothing, holds=_urlconf, guards=_middleware),
        Route(
            Calls("include"),
            on=picks.nothing,
            holds=then(argument(0, "arg"), _urlconf),
            name=_namespace,
            unmounted="partial",
        ),
        *(
            Route(
                Calls(names),
                on=picks.nothing,
                path=argument(0, "route", "regex"),
                syntax=syntax,
                holds=_VIEW,
                endpoints=_views,
                name=argument(3, "name"),
                unmounted="partial",
            )
            for names, syntax in (("path", None), ("re_path url", syntaxes.regex))
        ),
        Route(Calls("i18n_patterns"), on=picks.nothing, holds=picks.arguments()),
        Route(Calls("format_suffix_patterns"), on=picks.nothing, holds=argument(0)),
        Route(Calls("DefaultRouter SimpleRouter"), on=picks.nothing, unmounted="partial"),
        Route(
            Calls("register", of="DefaultRouter SimpleRouter"),
            path=argument(0, "prefix"),
            syntax=syntaxes.regex,
            endpoints=_view_set,
            unmounted="partial",
        ),
    ),
    signs=("urlpatterns",),
    syntax=syntaxes.syntax(syntaxes.ANGLES),
    chooses="first",
    adds_slashes=False,
    proxies=(("django.conf.settings", _settings),),
    guards=_guards,
    default_guards=_default_permissions,
)
