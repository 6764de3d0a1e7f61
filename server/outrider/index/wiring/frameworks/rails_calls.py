"""The parts of a call in a Rails routes file: its receiver, its target and its options."""

from __future__ import annotations

from outrider.index import facts
from outrider.index.wiring.frameworks.rails_scopes import (
    Options,
    joined,
)
from outrider.index.wiring.handlers import method_of
from outrider.index.wiring.terms import Term
from outrider.index.wiring.texts import texts
from outrider.index.wiring.tracing import entries, trace

VERBS = ("get", "post", "put", "patch", "delete", "options", "match", "root")


def rack_application(given: Term) -> Term | None:
    """The lambda, or the `call` method, that a route or mount is given."""
    for one in trace(given):
        made = one.callee if one.call else one
        bodies = [part for part in (one, *one.arguments) if part.is_function]
        if found := method_of(one, "call") or method_of(made, "call") or next(iter(bodies), None):
            return found
    return None


def owner(call: Term) -> str:
    """The `Blog::Engine` of `Blog::Engine.routes.draw`. Empty for any other call."""
    is_set = call.name in ("draw", "append", "prepend") and call.receiver
    routes = call.receiver if is_set and call.receiver and call.receiver.name == "routes" else None
    return constant(routes.receiver) if routes and routes.receiver else ""


def is_engine(call: Term) -> bool:
    return owner(call).endswith("Engine")


def constant(term: Term) -> str:
    return joined("::", constant(term.receiver) if term.receiver else "", term.name)


def is_self(receiver: Term) -> bool:
    """Whether it is `self`, written or not."""
    kinds = facts.Builtin, facts.This, facts.TypeOf, facts.Either
    return isinstance(receiver.expr, kinds)


def is_symbol(term: Term) -> bool:
    return any(
        isinstance(one.expr, facts.Text) and one.expr.form == "symbol" for one in trace(term)
    )


def pairs_in(call: Term) -> list[tuple[Term, Term]]:
    """Such as `"/login" => "sessions#new"`."""
    return [pair for given in call.arguments for pair in entries(given)]


def options_of(call: Term) -> dict[str, Term]:
    """The keywords of a call, with those of a hash that is passed or spread."""
    spread = map(call.at, call.call.rest.values) if call.call and call.call.rest else ()
    pairs = [*pairs_in(call), *(pair for given in spread for pair in entries(given))]
    first = call.arguments[:1] if call.name in (*VERBS, "mount") else []
    is_pair_a_route = any(map(entries, first))
    return {texts(k)[0]: v for k, v in pairs[is_pair_a_route:]} | call.keywords


def option(options: Options, key: str) -> list[Term]:
    return [options[key]] if key in options else []
