"""Pairs the arguments of a call with the parameters of a function."""

from __future__ import annotations

from typing import NamedTuple

from outrider.index import facts
from outrider.index.facts import CallSite, Decl
from outrider.index.resolve.values import NO_CONTEXT, Context, Entity
from outrider.index.storage.store import File


class Site(NamedTuple):
    """A call, with what is needed to evaluate its arguments."""

    file: File
    call: CallSite
    context: Context = NO_CONTEXT


def match_arguments(
    call: CallSite, function: Entity, *, bound: bool
) -> tuple[list[Decl | None], bool]:
    """The parameter that takes each argument, and whether the call fits the signature."""
    parameters = [function.file.facts.decls[number] for number in function.parameters]
    bound = bound or bool(function.decl.flags & facts.STATIC)
    if bound and parameters and parameters[0].flags & facts.RECEIVER:
        del parameters[0]
    rest = next((p for p in parameters if p.flags & facts.REST), None)
    more = next((p for p in parameters if p.flags & facts.KEYWORD_REST), None)
    named = [p for p in parameters if not p.flags & (facts.REST | facts.KEYWORD_REST)]
    ordered = [p for p in named if not p.flags & facts.KEYWORD_ONLY]
    count = len(call.arguments) - len(call.keywords)
    taken = [ordered[n] if n < len(ordered) else rest for n in range(count)]
    taken += [next((p for p in named if p.name == name), more) for name in call.keywords]
    if call.keywords[-1:] == (facts.BLOCK,) and parameters:
        is_free = parameters[-1] is rest or not any(parameters[-1] is t for t in taken)
        taken[-1] = parameters[-1] if is_free else None
    filled = all(p.flags & facts.OPTIONAL or any(p is t for t in taken) for p in named)
    return taken, all(taken) and (filled or call.spread)
