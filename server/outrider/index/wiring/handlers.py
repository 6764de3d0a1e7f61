"""The function behind what is registered as a handler, past any wrappers and factories."""

from __future__ import annotations

from typing import NamedTuple

from outrider.index import facts
from outrider.index.wiring.declarations import declarations
from outrider.index.wiring.terms import Term
from outrider.index.wiring.tracing import functions, returned, trace

_MAX_DEPTH = 6


class Handler(NamedTuple):
    target: Term
    """A function or a class."""
    wrappers: tuple[Term, ...] = ()
    """The calls that it was passed through, outermost first."""


def handlers(term: Term, method: str = "") -> list[Handler]:
    """What runs when a term is called. An object with the member `method` runs that."""
    found = _handlers(term, method, 0)
    if not found:  # a factory whose result comes from a library
        calls = [one for one in trace(term, _is_call) if one.call]
        found = [Handler(function) for call in calls for function in functions(call)]
    return list({handler.target.key: handler for handler in found}.values())


def method_of(holder: Term, name: str) -> Term | None:
    """The method of this name that a class has or inherits within the workspace."""
    found = (one for member in declarations(holder.member(name)) for one in trace(member))
    return next((one for one in found if one.is_function), None)


def _handlers(term: Term, method: str, depth: int) -> list[Handler]:
    if depth > _MAX_DEPTH:
        return []
    if method and (own := method_of(term, method)) and not _is_abstract(own):
        return [Handler(own)]
    found: list[Handler] = []
    for one in trace(term, _is_call):
        if one.call:
            found += _from_call(one, method, depth + 1)
        elif method and (own := method_of(one, method)) and not _is_abstract(own):
            found.append(Handler(own))
        elif one.is_function or one.is_class:
            found.append(Handler(one))
    return found


def _from_call(call: Term, method: str, depth: int) -> list[Handler]:
    if call.name == "bind" and call.receiver:
        return _handlers(call.receiver, method, depth)
    for argument in reversed(call.arguments):
        inner = _handlers(argument, method, depth)
        if wrapped := [one for one in inner if one.target.is_function or _is_view(one, argument)]:
            return [Handler(one.target, (call, *one.wrappers)) for one in wrapped]
    reached = functions(call)
    made = [one for value in returned(call) for one in _handlers(value, method, depth)]
    for number, handler in enumerate(made):
        around = {outer.key for outer in handler.target.around}
        if factory := next((one for one in reached if one.key in around), None):
            made[number] = Handler(factory)
    if depth > 1 and not call.receiver:
        return made
    receivers = trace(call.receiver) if call.receiver else []
    return made or [Handler(one) for one in (*receivers, *reached) if one.is_class]


def _is_view(handler: Handler, argument: Term) -> bool:
    """Whether an argument is made from a class by a call on it, as in `guard(View.as_view())`."""
    return bool(argument.receiver and argument.receiver.name == handler.target.name)


def _is_abstract(method: Term) -> bool:
    holder = next(method.around)
    return bool(holder.decl and holder.decl.flags & facts.STRUCTURAL)


def _is_call(term: Term) -> bool:
    return term.call is not None
