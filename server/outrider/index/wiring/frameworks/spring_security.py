"""Spring Security's URL rules as guards. Of a filter chain's rules, the first that matches wins."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from enum import IntEnum
from fnmatch import fnmatchcase
from typing import NamedTuple

from outrider.index.wiring import patterns
from outrider.index.wiring.model import ANY, METHODS, Gap, Guard, Place, Wire
from outrider.index.wiring.patterns import HOLE
from outrider.index.wiring.picks import argument, decorator
from outrider.index.wiring.rows import JVM, Calls, Framework
from outrider.index.wiring.sites import Search
from outrider.index.wiring.terms import Reading, Term
from outrider.index.wiring.texts import texts, texts_of
from outrider.index.wiring.tracing import items

_AUTHORIZE = Calls("authorizeHttpRequests authorizeRequests authorizeExchange", any_origin=True)
_IGNORING = Calls("ignoring", any_origin=True, beside="WebSecurity WebSecurityCustomizer")
_MATCHER = re.compile(r"any(Request|Exchange)|(request|ant|mvc|path|regex)Matchers|matchers")
_SCOPE = re.compile(r"securityMatchers?|(request|ant|mvc|regex)Matcher")
_DECISION = re.compile(r"(permit|deny)All|(fullyA|a)uthenticated|anonymous|rememberMe|access|has.+")
_WRAPPERS = ("pattern", "matcher", "antMatcher", "AntPathRequestMatcher", "pathMatchers")
_BRANCH = re.compile(r"(?m)^\s*(?:if|for|while|switch|when)\s*\(")
_PARAMETER = re.compile(r"\{\w*\}")


class _Share(IntEnum):
    """How many of a route's requests a rule takes."""

    NONE = 0
    SOME = 1
    ALL = 2


class _Rule(NamedTuple):
    place: Place
    paths: list[str]
    methods: list[str]
    decision: str = ""
    """Empty if the rule could not be worked out, or may not be in force."""


class _Chain(NamedTuple):
    place: Place
    scope: _Rule
    order: float
    rules: list[_Rule]


def with_url_rules(reading: Reading, routes: list[Wire]) -> tuple[list[Wire], list[Gap]]:
    """The routes, each with the rule that decides on it, and the rules that are in doubt."""
    search = Search(reading, Framework("Spring Security", JVM, (), ()), in_tests=False)
    firsts: dict[object, Term] = {}
    for site in search.sites(_AUTHORIZE):
        firsts.setdefault(_method(site).key, site)
    if not firsts:
        return routes, []
    chains = sorted(map(_chain, firsts.values()), key=lambda chain: chain.order)
    ignored = [
        _rule(call, "ignoring")
        for site in search.sites(_IGNORING)
        for call in site.chain
        if _MATCHER.fullmatch(call.name)
    ]
    doubts = {chain.place for chain in chains if not chain.rules}
    known = {_path(route) for route in routes}

    def guarded(route: Wire) -> Wire:
        module = _module(route.having("declares")[0].path)
        own = [chain for chain in chains if _module(chain.place.path) == module]
        if not own:  # another module's rules may be a library's, or another service's
            doubts.update(chain.place for chain in chains)
        rules = [rule for rule in ignored if _module(rule.place.path) == module]
        for rule in [*rules, *_rules_for(route, own)]:
            # `/users/me` says nothing of `/users/{id}` if it is a route of its own.
            paths = [path for path in rule.paths if path == _path(route) or not _is_in(path, known)]
            share = _share(rule._replace(paths=paths), route)
            if share == _Share.ALL and rule.decision:
                return replace(route, guards=(Guard(rule.decision, rule.place), *route.guards))
            if share:
                doubts.add(rule.place)
            if share == _Share.ALL:
                break
        return route

    return list(map(guarded, routes)), [Gap("URL rules", place) for place in doubts]


def _rules_for(route: Wire, chains: list[_Chain]) -> list[_Rule]:
    """Those of the first chain that takes a route, or one in doubt if that cannot be told."""
    taking = [chain for chain in chains if _share(chain.scope, route)]
    if not taking:
        return []
    first = taking[0]
    is_tied = any(other.order == first.order for other in taking[1:])
    if is_tied or not first.scope.decision or _share(first.scope, route) != _Share.ALL:
        return [_Rule(first.place, ["/**"], [])]
    return first.rules


def _chain(site: Term) -> _Chain:
    """The filter chain that the method around a call such as `authorizeRequests` builds."""
    method = _method(site)
    calls = method.calls_within()
    builders = {parameter.name for parameter in method.parameters}
    scope = _Rule(site.place, ["/**"], [], "all")
    rules: list[_Rule] = []
    lambdas = [one for at in calls if at.name in _AUTHORIZE.names.split() for one in at.arguments]
    registries = {parameter.name for one in lambdas for parameter in one.parameters}
    for call in calls:
        root = (call.earlier or [call])[0].receiver
        is_on_builder = bool(root and root.name in builders)
        after = next(call.chain, None)
        if _MATCHER.fullmatch(call.name) and after and _DECISION.fullmatch(after.name):
            rules.append(_rule(call, "" if _follows_branch(call, method) else _label(after)))
        elif _SCOPE.fullmatch(call.name) and (is_on_builder or call.name.startswith("security")):
            scope = _rule(call, "all")
        elif _MATCHER.fullmatch(call.name) and not (after and after.name.startswith("requires")):
            rules.append(_rule(call, ""))
        elif any(one.name in registries and not one.line for one in call.arguments):
            rules.append(_Rule(call.place, ["/**"], []))  # a helper adds rules
    marks = [mark for at in (method, *method.around) for mark in decorator("Order")(at)]
    orders = texts_of(value for mark in marks[:1] for value in argument(0, "value")(mark))
    if orders and not orders[0].isdecimal():
        scope = scope._replace(decision="")
    order = -1 if not scope.decision else float(orders[0] if orders else "inf")
    return _Chain(site.place, scope, order, rules)


def _rule(matcher: Term, decision: str) -> _Rule:
    """A matcher that cannot be read may take any request."""
    given = list(_given(matcher))
    methods = [text for text in given if text in METHODS]
    paths = [text for text in given if text not in METHODS]
    is_read = all(path.startswith("/") and HOLE not in path for path in paths)
    if not is_read or "regex" in matcher.name or not (given or matcher.name.startswith("any")):
        return _Rule(matcher.place, ["/**"], [])
    return _Rule(matcher.place, paths or ["/**"], methods, decision)


def _given(matcher: Term) -> Iterator[str]:
    """The paths and HTTP methods among a matcher's arguments."""
    for term in matcher.arguments:
        if term.name in METHODS:
            yield term.name
        elif term.call and term.name in _WRAPPERS:
            yield from _given(term)
        else:
            yield from (text for item in items(term) or [term] for text in texts(item))


def _label(decision: Term) -> str:
    given = texts_of(decision.arguments)
    is_read = given and not any(HOLE in text for text in given)
    return f"{decision.name}({', '.join(given)})" if is_read else decision.name


def _share(rule: _Rule, route: Wire) -> _Share:
    method, segments = route.name.partition(" ")[0], _path(route).split("/")
    shares = (_overlap(path.split("/"), segments) for path in rule.paths)
    share = max(shares, default=_Share.NONE)
    if rule.methods and method not in rule.methods:
        return min(share, _Share.SOME if method == ANY else _Share.NONE)
    return share


def _overlap(rule: list[str], route: list[str]) -> _Share:
    """Compares an Ant pattern with a route's path, segment by segment."""
    if rule and (rule[0] == "**" or rule[0].startswith("{*")):
        return max(_overlap(rule[1:], route[at:]) for at in range(len(route) + 1))
    if route and ("{*" in route[0] or "…" in route[0]):
        return _Share.SOME
    if not (rule and route):
        return _Share.NONE if rule or route else _Share.ALL
    wanted, own = _PARAMETER.sub("*", rule[0]), _PARAMETER.sub("*", route[0])
    if fnmatchcase(own, wanted):
        return _overlap(rule[1:], route[1:])
    may_match = "{" in wanted or fnmatchcase(wanted, own)
    return min(_Share.SOME, _overlap(rule[1:], route[1:])) if may_match else _Share.NONE


def _path(route: Wire) -> str:
    """A route's path as rules see it, which is without the context path."""
    spelled = patterns.spelled(route.address.pattern) if route.address else ""
    return re.sub(r"^\(/[\w/-]*\)|[()]", "", spelled) or "/"


def _is_in(path: str, routes: set[str]) -> bool:
    return path in routes and "{" not in path


def _module(path: str) -> str:
    return path.rpartition("src/main/")[0]


def _method(site: Term) -> Term:
    return next(at for at in site.around if at.is_module or (at.is_function and at.name))


def _follows_branch(call: Term, method: Term) -> bool:
    lines = call.reading.store.read(call.file.path).lines[method.line - 1 : call.line]
    return bool(_BRANCH.search("\n".join(lines)))
