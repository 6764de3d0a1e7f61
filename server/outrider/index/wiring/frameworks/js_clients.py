"""Requests from JavaScript: `fetch`, axios and its kind, generated clients and wrappers."""

from __future__ import annotations

import re
from collections.abc import Callable

from outrider.index.facts import Items, Text
from outrider.index.wiring import picks
from outrider.index.wiring.clients import client_base, given_a_url, is_no_response, or_get, request
from outrider.index.wiring.model import METHODS
from outrider.index.wiring.origins import origins
from outrider.index.wiring.patterns import HOLE
from outrider.index.wiring.picks import argument, first, fixed, keyword
from outrider.index.wiring.rows import JAVASCRIPT, Calls, Framework, Wired
from outrider.index.wiring.terms import Term
from outrider.index.wiring.texts import texts_of
from outrider.index.wiring.tracing import entry, functions, trace

_VERBS = (
    "get post put patch delete del head options GET POST PUT PATCH DELETE getJSON "
    "postForm putForm patchForm $get $post $put $patch $delete"
)
_CLIENT = re.compile(
    r"(?:axios|redaxios|ky|got|superagent|supertest|ofetch|wretch|jquery|jQuery|\$|openapi-fetch"
    r"|@angular\.common\.http|@nestjs\.axios|@inertiajs|@playwright|@hey-api)(?!\w)"
)
_INSTANCE = re.compile(r"(?:axios|ky|got|ofetch|\$fetch)(?:\.\$?\w+)?\.(?:create|extend)\(\)")
_INSTANCE_CALL = r"""(?i)(?:api|client|http|fetch|instance|request)\w*(?:<[^()]*>)?\(\s*["'`]/"""
_LIKE_FETCH = r"(?:\.fetch|\wFetch)"
_METHOD, _URL = keyword("method"), first(keyword("url"), argument(0))
_VERB = picks.edited(picks.own_name, lambda name: "DELETE" if name == "del" else name)
_GIVEN = given_a_url(_VERBS)
_NAVIGATION = r"(?:navigate(?:To)?|goto|redirect|(?:outer|history)\.(?:push|replace))\("
_NO_COPY = r"^(?!(?:.*/)?(?:dist|vendor|\.next|\.yarn)/|.*[-.](?:min|bundle|umd)\.)"


def _calls(names: str, when: Callable[[Term], object] = bool, holding: str = "") -> Calls:
    """Generated clients count, though bundles and copies of libraries do not."""
    return Calls(names, any_origin=True, files=_NO_COPY, when=when, holding=holding)


def _is_client(call: Term) -> bool:
    return any(map(_CLIENT.match, origins(call.callee))) and is_no_response(call)


def _options(call: Term) -> list[Term]:
    """The objects that are written out as a call's arguments."""
    return [given for given in call.arguments if isinstance(given.expr, Items)]


def _described(call: Term) -> list[Term]:
    """The URL in `post({url: "/x"})` or `request({path: "/x", method: "POST"})`."""
    configures = re.fullmatch(
        r"forRoutes|exclude|route|(?:mock|intercept|expect|toHave).*", call.name
    )
    for given in [] if configures else _options(call):
        has_method = entry(given, "method") or call.name in _VERBS.split()
        if has_method and not entry(given, "handler"):
            return entry(given, "url") or entry(given, "path")
    return []


def _is_unknown_client(call: Term) -> bool:
    """Whether a call such as `api.get("/items")` looks like a request, and not like a route."""
    is_router = call.receiver and re.search(r"(?i)(?:app|router|server)$", call.receiver.name)
    is_named = call.receiver and re.search(
        r"(?i)(?:http|api|axios)(?:client)?$", call.receiver.name
    )
    if is_router or not (is_named or any("/" in text for text in texts_of(call.arguments[:1]))):
        return False
    handlers = (one for given in call.arguments[1:] for one in trace(given) if one.is_function)
    return not (call.decorated or any(handlers) or _is_client(call))


def _is_like_fetch(call: Term) -> bool:
    """As `sdk.fetch("/items")` or `authFetch("/items")`, whose code may not be found."""
    return bool(re.search(f"{_LIKE_FETCH}$", "." * bool(call.receiver) + call.name))


def _is_global(call: Term) -> bool:
    """Whether `fetch` is the platform's, a library's, or one that a framework hands in."""
    is_own = call.receiver and call.receiver.name not in ("window", "globalThis", "self", "event")
    return not (is_own or functions(call))


def _resource(call: Term) -> list[Term]:
    """The URL that `fetch` is given, which may be within a `Request` or a `URL`."""
    given = argument(0)(call)
    made = [one for at in given for one in trace(at) if one.call and one.name in ("Request", "URL")]
    return [url for one in made for url in argument(0)(one)] or given


def _fetch_method(call: Term) -> list[Term]:
    made = (one for at in argument(0)(call) for one in trace(at) if one.name == "Request")
    return _METHOD(call) or [method for one in made if one.call for method in _METHOD(one)]


def _starts_with_method(call: Term) -> bool:
    """As in `request("POST", url)`."""
    texts = texts_of(call.arguments[:1]) if call.arguments[1:] else []
    return any(text.upper() in METHODS for text in texts)


def _is_instance(call: Term) -> bool:
    """Whether a client that was made with options is itself called."""
    is_bare = not call.receiver and any(isinstance(at.expr, Text) for at in call.arguments[:1])
    return is_bare and any(map(_INSTANCE.fullmatch, origins(call.callee)))


def _is_whole_chain(start: Term) -> bool:
    """Whether the calls after `wretch(url)` send to that URL, and add nothing to it."""
    names = {call.name for call in start.chain}
    return "url" not in names and not names.isdisjoint(_VERBS.split())


def _navigates(call: Term) -> bool:
    return not call.receiver or call.receiver.name.lstrip("$") in ("router", "history")


def _local(name: str) -> picks.Pick:
    """Picks a variable of the function that a site is in."""

    def pick(site: Term) -> list[Term]:
        scope = site.file.facts.scopes[site.call.scope] if site.call else None
        return (
            [site.at(site.file.facts.decls[n].value) for n in scope.names.get(name, ())]
            if scope
            else []
        )

    return pick


def _template(term: Term) -> list[Term]:
    """The text that a chain of `replace` calls starts from."""
    start = next(iter(term.earlier), term)
    return [start.receiver if start.call and start.receiver else start]


CLIENTS = Framework(
    "JavaScript's clients",
    JAVASCRIPT,
    (),
    (
        request(
            _calls(
                "fetch $fetch ofetch useFetch useLazyFetch",
                when=_is_global,
                holding=r"[fF]etch[(<]",
            ),
            _resource,
            or_get(_fetch_method),
            base=keyword("baseURL"),
        ),
        request(
            _calls(
                "raw",
                when=lambda call: call.receiver and call.receiver.name in ("$fetch", "ofetch"),
                holding=r"fetch\.raw",
            ),
            argument(0),
            or_get(_METHOD),
            base=keyword("baseURL"),
        ),
        request(
            _calls("*", when=_is_instance, holding=_INSTANCE_CALL),
            argument(0),
            or_get(_METHOD),
            base=client_base,
        ),
        request(
            _calls(
                "request",
                when=lambda call: _starts_with_method(call) and _is_client(call),
                holding=r"""request(?:<[^()]*>)?\(\s*["']\w+["'],""",
            ),
            argument(1),
            argument(0),
            base=client_base,
        ),
        request(_calls("wretch", when=_is_whole_chain), argument(0), picks.chained(_VERBS, _VERB)),
        request(_calls("EventSource useSWR"), argument(0), fixed("GET")),
        request(_calls("WebSocket"), argument(0), picks.nothing),
        request(_calls("sendBeacon"), argument(0), fixed("POST")),
        request(
            _calls("open", holding="XMLHttpRequest"),
            argument(1),
            argument(0),
        ),
        request(
            _calls(_VERBS, when=_is_client, holding=_GIVEN),
            _URL,
            _VERB,
            base=client_base,
        ),
        request(
            _calls(
                "axios ky got ajax request", when=_is_client, holding=r"axios|ky\b|got\(|ajax\("
            ),
            _URL,
            or_get(first(_METHOD, keyword("type"))),
            base=client_base,
        ),
        Wired(
            _calls("navigate navigateTo goto redirect push replace", _navigates, _NAVIGATION),
            "route",
            "sends",
            picks.edited(argument(0), lambda url: url if url.startswith("/") else None),
            method=fixed("GET"),
            note=fixed("link"),
            only_joins=True,
        ),
        # Generated clients describe each request in an object.
        request(
            _calls("*", when=_described, holding=r"\b(?:url|path): ?[^,\n]*/"),
            _described,
            first(_METHOD, _VERB),
            base=client_base,
        ),
        request(
            _calls("URL", holding="localVarPath"),
            picks.then(_local("localVarPath"), _template),
            picks.then(_local("localVarRequestOptions"), lambda options: entry(options, "method")),
            base=fixed(HOLE),
        ),
        request(
            _calls(_VERBS, when=_is_unknown_client, holding=_GIVEN),
            argument(0),
            _VERB,
            base=client_base,
            confirmed=False,
        ),
        request(
            _calls("*", when=_is_like_fetch, holding=rf"""{_LIKE_FETCH}\(\s*["'`]/"""),
            argument(0),
            or_get(_METHOD),
            base=fixed(HOLE),
            confirmed=False,
        ),
    ),
)
