"""Requests from servers, programs and tests, in all languages but JavaScript."""

from __future__ import annotations

import re

from outrider.index import facts
from outrider.index.wiring import picks
from outrider.index.wiring.clients import client_base, given_a_url, is_no_response, or_get, request
from outrider.index.wiring.declarations import dotted, is_under
from outrider.index.wiring.origins import origins
from outrider.index.wiring.patterns import HOLE
from outrider.index.wiring.picks import argument, fixed
from outrider.index.wiring.rows import CSHARP, GO, JVM, PHP, PYTHON, RUBY, RUST, Calls, Framework
from outrider.index.wiring.terms import Term

_VERBS = "get post put patch delete head"
_URL, _UNKNOWN = argument(0, "url", "path"), fixed(HOLE)
_GO = "Get Post PostForm Head Put Patch Delete"
_CLIENT = "requests|http|client|session|reqwest|resty|api"
_PYTHON, _GOLANG = ("requests", "httpx", "aiohttp"), ("net/http", "github.com/go-resty/resty")
_PHP = ("GuzzleHttp", r"Illuminate\Support\Facades\Http", r"Symfony\Contracts\HttpClient")
_STARTS_A_CHAIN = r"\((?:[^()]|\([^()]*\))*\)\s*(?:\.|->)"
_TESTS = r"(?i)test|spec"
_DOTNET = "GetAsync GetStringAsync GetStreamAsync GetByteArrayAsync GetFromJsonAsync PostAsync"
_DOTNET += " PostAsJsonAsync PutAsync PutAsJsonAsync PatchAsync PatchAsJsonAsync DeleteAsync"
_TEMPLATE = "getForObject getForEntity postForObject postForEntity postForLocation patchForObject"


def _in_tests(names: str, receivers: str = "") -> Calls:
    """Calls of a test's client, which a fixture or a base class supplies."""

    def suits(call: Term) -> bool:
        return (call.receiver.name if call.receiver else "").lower().endswith(receivers)

    return Calls(names, any_origin=True, files=_TESTS, when=suits, holding=given_a_url(names))


def _on_client(names: str, packages: tuple[str, ...]) -> Calls:
    """Calls on a client of these packages. Maps have a `get` too, so the name is checked first."""
    wanted = tuple(map(dotted, packages))

    def suits(call: Term) -> bool:
        start = next(iter(call.earlier), call)
        if not re.search(f"(?i){_CLIENT}", (start.receiver or start).name):
            return False
        return any(is_under(one, wanted) for one in origins(call.callee)) and is_no_response(call)

    verb = rf"[.:>-]+(?:{'|'.join(names.split())})\("
    holding = rf"(?i:{_CLIENT})\w*(?:{verb}|::\w+\(|\.R\(|{_STARTS_A_CHAIN})"
    return Calls(names, any_origin=True, holding=holding, when=suits)


def _is_on_the_test(call: Term) -> bool:
    """Whether a call in Ruby has no receiver written, which its facts give as `self` or `main`."""
    return not call.receiver or isinstance(call.receiver.expr, facts.This | facts.Builtin)


def _earlier_verb(call: Term) -> list[Term]:
    """The method in `client.post().uri(…)`, or in `builder.uri(…).POST(…)`."""
    calls = [*call.earlier, *call.chain]
    named = [one.literal(one.name) for one in calls if one.name.lower() in _VERBS.split()]
    return named or [given for one in calls if one.name == "method" for given in one.arguments[:1]]


def _unwrapped(url: Term) -> list[Term]:
    """The text in `URI.create(text)` or `new Uri(text)`."""
    return url.arguments[:1] if url.name in ("create", "URI", "Uri", "parse") else [url]


_TEXT = picks.then(argument(0), _unwrapped)

SERVER_CLIENTS = (
    Framework(
        "Python's clients",
        PYTHON,
        _PYTHON,
        (
            request(_on_client(_VERBS, _PYTHON), _URL, base=client_base),
            request(
                _on_client("request stream", _PYTHON),
                argument(1, "url"),
                argument(0, "method"),
                base=client_base,
            ),
        ),
    ),
    Framework(
        "Python's test clients",
        PYTHON,
        ("django", "flask", "quart", "fastapi", "starlette"),
        (request(_in_tests(_VERBS, "client"), _URL),),
    ),
    Framework(
        "Go's clients",
        GO,
        _GOLANG,
        (
            request(_on_client(_GO, _GOLANG), _URL),
            request(Calls("NewRequest"), argument(1), argument(0)),
            request(Calls("NewRequestWithContext"), argument(2), argument(1)),
        ),
    ),
    Framework(
        "Java's clients",
        JVM,
        (
            "org.springframework.web.client",
            "org.springframework.web.reactive.function.client",
            "org.springframework.boot.test.web.client",
            "org.springframework.test.web",
            "java.net.http",
            "okhttp3",
            "retrofit2",
            "io.ktor.client",
        ),
        (
            request(
                Calls(
                    f"{_TEMPLATE} {_VERBS}",
                    holding=given_a_url(f"{_TEMPLATE} {_VERBS}"),
                    when=is_no_response,
                ),
                _TEXT,
            ),
            request(Calls("exchange"), _TEXT, argument(1)),
            request(Calls("uri url newBuilder"), _TEXT, or_get(_earlier_verb), base=_UNKNOWN),
            request(Calls(_VERBS.upper(), of="retrofit2"), argument(0, "value"), base=_UNKNOWN),
        ),
    ),
    Framework(
        "HttpClient",
        CSHARP,
        ("HttpClient", "CreateClient"),
        (
            request(
                Calls(_DOTNET, any_origin=True, holding="HttpClient|CreateClient"),
                _TEXT,
                base=_UNKNOWN,
            ),
            request(
                Calls("HttpRequestMessage", any_origin=True),
                argument(1),
                argument(0),
                base=_UNKNOWN,
            ),
        ),
    ),
    Framework(
        "reqwest",
        RUST,
        ("reqwest",),
        (request(_on_client(_VERBS, ("reqwest",)), _URL),),
    ),
    Framework(
        "Ruby's clients",
        RUBY,
        ("Faraday", "HTTParty", "RestClient"),
        (
            request(
                Calls(
                    _VERBS,
                    any_origin=True,
                    of="Faraday HTTParty RestClient",
                    holding="Faraday|HTTParty|RestClient",
                ),
                _URL,
                base=_UNKNOWN,
            ),
        ),
    ),
    Framework(
        "Rails' request tests",
        RUBY,
        (),
        (
            request(
                Calls(
                    _VERBS,
                    any_origin=True,
                    files=_TESTS,
                    holding=r"(?:get|post|put|patch|delete)[ (][\"']/",
                    when=_is_on_the_test,
                ),
                _URL,
            ),
        ),
        sign_files=r"(?:^|/)config/routes\.rb$",
    ),
    Framework(
        "PHP's clients",
        PHP,
        _PHP,
        (
            request(_on_client(_VERBS, _PHP), _URL, base=client_base),
            request(_on_client("request", _PHP), argument(1), argument(0), base=client_base),
        ),
    ),
    Framework(
        "PHP's test clients",
        PHP,
        ("Illuminate", "Symfony"),
        (
            request(_in_tests("getJson postJson putJson patchJson deleteJson"), _URL),
            request(_in_tests(_VERBS, "this"), _URL),
            request(_in_tests("request", "client"), argument(1), argument(0)),
        ),
    ),
)
