"""gRPC. Each `rpc` of a `.proto` file is the route `POST /package.Service/Method`.

Its `google.api.http` option gives it the routes that a gateway serves as well.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import groupby
from posixpath import commonpath
from typing import NamedTuple

from outrider.index.wiring.config_files import contents
from outrider.index.wiring.declarations import ancestors, holder_of
from outrider.index.wiring.found_routes import route
from outrider.index.wiring.mentions import end_at, numbered
from outrider.index.wiring.model import Found, Place, Wire
from outrider.index.wiring.rows import Calls, Declarations, Finder, Framework, RouteFinder
from outrider.index.wiring.sites import Search
from outrider.index.wiring.syntaxes import BRACES, syntax
from outrider.index.wiring.terms import Reading, Term, name_of
from outrider.index.wiring.tracing import functions

_PROTO = r"\.proto$"
_DECLARATION = (
    r'(?m)^[ \t]*//.*|\b(get|put|post|patch|delete)\s*[:=]\s*"(/[^"]*)"'
    r"|^[ \t]*(package|service|rpc)[ \t]+([\w.]+)"
)
_GENERATED = re.compile(r"\.pb\.|_pb2|_pb\.|Grpc\.(?:cs|java|kt)$")


class _Rpc(NamedTuple):
    path: str
    service: str
    method: str
    place: Place
    bindings: tuple[tuple[str, str, Place], ...] = ()
    """The method, the path and the line of each route that a gateway gives it."""

    @property
    def spellings(self) -> str:
        """The names that generators give the method, with spaces between them."""
        lower = self.method[0].lower() + self.method[1:]
        return " ".join(dict.fromkeys((self.method, lower, f"{self.method}Async")))


def _rpcs(reading: Reading) -> Iterator[_Rpc]:
    for path, content in contents(reading, _PROTO):
        last = {"package": "", "service": ""}
        rpcs: list[_Rpc] = []
        for line, found in numbered(content, _DECLARATION):
            verb, url, keyword, name = found.groups()
            place = Place(path, line)
            if keyword == "rpc":
                service = f"{last['package']}.{last['service']}".lstrip(".")
                rpcs.append(_Rpc(f"/{service}/{name}", last["service"], name, place))
            elif keyword:
                last[keyword] = name
            elif verb and rpcs:
                bindings = (*rpcs[-1].bindings, (verb.upper(), url, place))
                rpcs[-1] = rpcs[-1]._replace(bindings=bindings)
        yield from rpcs


def _served(reading: Reading) -> dict[_Rpc, Term]:
    """The methods that this workspace implements. A `.proto` may be only a client's copy."""

    def find() -> dict[_Rpc, Term]:
        search, found = Search(reading, GRPC, in_tests=False), dict[_Rpc, Term]()
        for _, group in groupby(sorted(_rpcs(reading)), key=lambda rpc: rpc.path):
            copies = list(group)
            base = rf"(?:Unimplemented)?{copies[0].service}(?:Server|Servicer|\w*Base)"
            for method in search.sites(Declarations(copies[0].spellings)):
                if not _GENERATED.search(path := method.file.path) and _extends(method, base):
                    nearest = max(copies, key=lambda rpc: len(commonpath([rpc.place.path, path])))
                    found.setdefault(nearest, method)
        return found

    return reading.once("rpcs", find, {})


def _extends(method: Term, pattern: str) -> bool:
    """Whether a method's class has a base whose name matches."""
    parts = ancestors(holder) if (holder := holder_of(method)) else []
    bases = (base for part in parts if part.decl for base in part.decl.bases)
    return any(re.fullmatch(pattern, name_of(base)) for base in bases)


def _routes(reading: Reading) -> Iterator[Wire]:
    for rpc, method in _served(reading).items():
        yield route("POST", syntax(BRACES)(rpc.path), rpc.place, method, note="gRPC")
        for verb, url, place in rpc.bindings:
            yield route(verb, syntax(BRACES)(_unnested(url)), place, method, note="gRPC gateway")


def _unnested(url: str) -> str:
    """A path in which `{name=books/*}` is `books/{name}`."""
    return re.sub(
        r"\{(?:\w+\.)*(\w+)(?:=([^}]*))?\}",
        lambda found: re.sub(r"(\*?)\*", rf"{{\g<1>{found[1]}}}", found[2] or "*"),
        url,
    )


def _is_on_stub(call: Term) -> bool:
    """Whether a call is on a generated client, and not on the project's own wrapper of one."""
    is_named = call.receiver and re.search("(?i)client|stub", call.receiver.name)
    return bool(is_named) and all(_GENERATED.search(one.file.path) for one in functions(call))


def _senders(reading: Reading) -> Iterator[Found]:
    search, served = Search(reading, GRPC, in_tests=True), _served(reading)
    for rpc in served:
        is_unique = sum(other.method == rpc.method for other in served) == 1
        for call in search.sites(Calls(rpc.spellings, any_origin=True, when=_is_on_stub)):
            if not _GENERATED.search(call.file.path):
                end = end_at("sends", call, confirmed=is_unique)
                yield Found("route", rpc.path, end, (), "POST")


GRPC: Framework = Framework(
    "gRPC", "", (), (RouteFinder(_routes), Finder("route", _senders)), sign_files=_PROTO
)
