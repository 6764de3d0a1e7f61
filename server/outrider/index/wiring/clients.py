"""What the rows of HTTP clients share: a request's URL with its client's base, and its method."""

from __future__ import annotations

import re

from outrider.index.wiring import picks
from outrider.index.wiring.origins import origins
from outrider.index.wiring.patterns import HOLE
from outrider.index.wiring.picks import Pick
from outrider.index.wiring.rows import Sites, Wired
from outrider.index.wiring.terms import Term
from outrider.index.wiring.texts import texts_of
from outrider.index.wiring.tracing import trace

_URL_FOLLOWS = (
    r"""(?:<[^()]*>)?\(\s*(?:[f$@]?["'`{]|[^,()\n]*(?i:ur[il]|path|route|endpoint|api))"""
)
_URL_PARAMETER = re.compile(
    r"(?i)ur[il]|path|endpoint|route|resource|href|target|config|opt(?:ion)?s|args|input|^.?$"
)
_MAX_WRAPPERS = 3
_BASES = picks.keyword("baseURL", "baseUrl", "base_url", "prefixUrl", "base_uri")


def request(
    at: Sites,
    url: Pick,
    method: Pick = picks.own_name,
    *,
    base: Pick = picks.nothing,
    confirmed: bool = True,
) -> Wired:
    """A row for calls that send a request to `url`, which may be relative to `base`."""

    def whole(site: Term) -> list[Term]:
        choices = site.reading.choices
        start = len(choices)
        urls = [text for text in texts_of(url(site)) if text.strip(HOLE) and not _is_prose(text)]
        # A wrapper passes on as it is only a URL that has a host already.
        urls = [one for one in urls if not any(_adds_a_base(at, one) for at in urls)]
        wrappers = list(filter(_takes_a_url, choices[start:]))
        bases = (texts_of(base(site)) if urls else []) or [""]
        choices[start:] = wrappers[:_MAX_WRAPPERS]  # only their callers can say more of the URL
        return [site.literal(_joined(first, rest)) for first in bases for rest in urls]

    return Wired(at, "route", "sends", whole, method=method, confirmed=confirmed)


def given_a_url(names: str) -> str:
    """A pattern for the calls of some names whose first argument may be a URL."""
    return f"(?:{'|'.join(map(re.escape, names.split()))}){_URL_FOLLOWS}"


def client_base(site: Term) -> list[Term]:
    """The base URL that a call or its client was given as an option. Unknown if there is none."""
    clients = trace(site.receiver or site.callee, lambda term: bool(term.call and _BASES(term)))
    given = [base for call in (site, *clients) if call.call for base in _BASES(call)]
    return given or [site.literal(HOLE)]


def is_no_response(call: Term) -> bool:
    """Whether a call is on a client, and not on what a request gave, such as its headers."""
    answered = re.compile(r"(?i)\.(?:get|post|put|patch|delete|send)\(\)\.|response|headers")
    return not any(map(answered.search, origins(call.callee)))


def or_get(method: Pick) -> Pick:
    return picks.first(method, picks.fixed("GET"))


def _takes_a_url(function: Term) -> bool:
    """Whether a function may be a wrapper, unlike one that is given only an id or a query."""
    return any(_URL_PARAMETER.search(parameter.name) for parameter in function.parameters)


def _adds_a_base(longer: str, url: str) -> bool:
    """Not if the base ends in an unknown segment, as when an optional argument was left out."""
    return longer != url and longer.endswith(url) and not longer.endswith(f"/{HOLE}/{url}")


def _is_prose(text: str) -> bool:
    return " " in text.partition("?")[0].strip()


def _joined(base: str, url: str) -> str:
    url = re.sub(rf"^{HOLE}(?=\w)", f"{HOLE}/", url)
    if re.match(r"[a-z+]+://", url) or (url.startswith(HOLE) and not base.strip(HOLE)):
        return url
    if not base:
        return url if url.startswith("/") else f"{HOLE}/{url.removeprefix('./')}"
    base = re.sub(r"^\.\.?(?=/|$)", HOLE, base)  # it depends on where the page is
    return f"{base.rstrip('/')}/{url.lstrip('/')}"
