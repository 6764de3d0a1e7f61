"""The function behind what is registered as a handler, past any wrappers and factories."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import NamedTuple

from outrider.index.resolve.values import Instance
from outrider.index.wiring.declarations import declarations
from outrider.index.wiring.origins import origins
from outrider.index.wiring.terms import Term
from outrider.index.wiring.tracing import functions, is_abstract, returned, trace

_MAX_DEPTH = 8


class Handler(NamedTuple):
    target: Term
    """A function or a class."""
    wrappers: tuple[Term, ...] = ()
    """The calls that it was passed through, outermost first."""

    @property
    def is_guess(self) -> bool:
        """Whether a library was given it, and its parameters show that it takes no request."""
        given = self.target.parameters if self.target.is_function else []
        if not (given and all(map(_type, given))) or all(map(functions, self.wrappers)):
            return False
        types = [at.at(at.decl.type) for at in given if at.decl]
        own = (one.name for one in types if "context.Context" not in origins(one))
        return not any(re.search("Req|Res|Ctx|Context", name) for name in own)


@dataclass
class _Search:
    method: str
    calls_left: int = 60
    """Any argument of a wrapper may be the handler, and most lead far into other code."""


def handlers(term: Term, method: str = "") -> list[Handler]:
    """What runs when a term is called. An object with the member `method` runs that."""
    found = _handlers(term, _Search(method), 0)
    if not found:  # a factory whose result comes from a library
        calls = [one for one in trace(term, _is_call) if one.call]
        found = [Handler(function) for call in calls for function in functions(call)]
    return list({handler.target.key: handler for handler in found}.values())


def method_of(holder: Term, name: str) -> Term | None:
    """The method of this name that a class has or inherits within the workspace."""
    found = (one for member in declarations(holder.member(name)) for one in trace(member))
    return next((one for one in found if one.is_function), None)


def _handlers(term: Term, search: _Search, depth: int) -> list[Handler]:
    if depth > _MAX_DEPTH or (depth and _is_data(term, search.method)):
        return []
    method = search.method
    if method and (own := method_of(term, method)) and not is_abstract(own):
        return [Handler(own)]
    found: list[Handler] = []
    for one in trace(term, _is_call):
        if one.call:
            found += _from_call(one, search, depth + 1)
        elif method and (own := method_of(one, method)) and not is_abstract(own):
            found.append(Handler(own))
        elif one.is_function or one.is_class:
            found += _adapted(one, search, depth + 1) or [Handler(one)]
    return found


def _from_call(call: Term, search: _Search, depth: int) -> list[Handler]:
    search.calls_left -= 1
    if search.calls_left < 0:
        return []
    if call.name == "bind" and call.receiver:
        return _handlers(call.receiver, search, depth)
    results = [one for value in returned(call) for one in trace(value)]
    for argument in reversed(call.arguments):
        inner = _handlers(argument, search, depth)
        wrapped = [one for one in inner if _is_view(one, argument) or _suits(one.target, results)]
        if wrapped:
            own = () if call.name.endswith("Func") else (call,)  # a mere conversion, in Go
            return [Handler(one.target, (*own, *one.wrappers)) for one in wrapped]
    reached = functions(call)
    made = [one for value in returned(call) for one in _handlers(value, search, depth)]
    for number, handler in enumerate(made):
        around = {outer.key for outer in handler.target.around}
        if factory := next((one for one in reached if one.key in around), None):
            made[number] = Handler(factory)
    if depth > 1 and not call.receiver:
        return made
    makes_view = call.receiver and (not reached or call.name == "as_view")
    receivers = trace(call.receiver) if call.receiver and makes_view else []
    return made or [Handler(one) for one in (*receivers, *reached) if one.is_class]


def _adapted(closure: Term, search: _Search, depth: int) -> list[Handler]:
    """The handler that a helper was given, if its closure calls that."""
    helper = next(closure.around)
    if not (closure.is_function and helper.key in closure.bound):
        return []
    called = {call.name for call in closure.calls_within() if not call.receiver}
    given = [parameter for parameter in helper.parameters if parameter.name in called]
    return [
        one
        for parameter in given
        for one in _handlers(parameter, search, depth)
        if _suits(one.target, [closure])
        or re.search("(?i)handler", parameter.name + _type(parameter))
    ]


def _type(parameter: Term) -> str:
    return parameter.at(parameter.decl.type).name if parameter.decl else ""


def _suits(function: Term, closures: list[Term]) -> bool:
    """Whether a function may be what a wrapper's closure passes the request to.

    If both declare the types of their parameters, they must have one in common.
    """

    def types(one: Term) -> set[str]:
        return set(map(_type, one.parameters)) - {""}

    own, wanted = types(function), set().union(*map(types, closures))
    return function.is_function and bool(own & wanted or not (own and wanted))


def _is_data(term: Term, method: str) -> bool:
    """Whether the resolver knows a term for an object that cannot be called."""
    resolver, names = term.reading.resolver, (method, term.file.language.call_method)
    values = resolver.value(term.file, term.expr)
    return bool(values) and all(
        isinstance(value, Instance)
        and value.of.decl.kind == "class"
        and value.of.decl.name != "Function"
        and not any(resolver.members.declared(value, name) for name in names if name)
        for value in values
    )


def _is_view(handler: Handler, argument: Term) -> bool:
    """Whether an argument is made from a class by a call on it, as in `guard(View.as_view())`."""
    return bool(argument.receiver and argument.receiver.name == handler.target.name)


def _is_call(term: Term) -> bool:
    return term.call is not None
