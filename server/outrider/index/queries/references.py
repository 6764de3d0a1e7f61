"""Every use of a declaration's name, each judged confirmed, possible or excluded."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain

from outrider.index.facts import SUPER, Super
from outrider.index.languages import language_of
from outrider.index.languages.language import Language
from outrider.index.model import Callers, Reference, Span
from outrider.index.queries.aliases import spellings
from outrider.index.queries.likelihood import Likelihood
from outrider.index.queries.symbols import innermost, listed, role, role_of, symbol_of
from outrider.index.queries.verdicts import Certainty, Judge
from outrider.index.resolve.resolver import Resolver
from outrider.index.resolve.values import VARIABLE_KINDS, Entity
from outrider.index.storage.store import File

_FILES_AT_ONCE = 150
"""What the resolver remembers keeps files in memory, and a common name is in thousands."""


def callers(resolver: Resolver, target: Entity) -> Callers:
    confirmed, possible, excluded = _uses(resolver, target, only_calls=True)
    store = resolver.store
    holding = set(store.words.holding(target.decl.name))
    unread = {path for path, why in store.words.unreadable.items() if "binary" not in why}
    skipped = [
        path
        for path in store.skipped()
        if (path in holding or path in unread) and _may_refer(path, target.file.language)
    ]
    return Callers(confirmed, possible, excluded, skipped)


def references(resolver: Resolver, target: Entity) -> list[Reference]:
    confirmed, possible, _ = _uses(resolver, target, only_calls=False)
    return confirmed + possible


def _may_refer(path: str, language: Language) -> bool:
    other = language_of(path)
    return other is not None and other.modules == language.modules


def _passing(resolver: Resolver, target: Entity) -> Iterator[tuple[File, str]]:
    """The other files that may name a parameter, in a call of its function."""
    function, name = target.owner, target.decl.name
    if not (function and target.decl.kind == "parameter" and target.file.language.has_keywords):
        return
    left = set(resolver.store.words.holding(name)) - {target.file.path}
    for file, _ in spellings(resolver, [function, *Judge(resolver, function).constructed()]):
        if file.path in left:
            left.remove(file.path)
            yield file, name


def _uses(
    resolver: Resolver, target: Entity, *, only_calls: bool
) -> tuple[list[Reference], list[Reference], int]:
    resolver.store.anticipate(target.decl.name)
    resolver.traces_arguments = True
    judge, likelihood = Judge(resolver, target), Likelihood(resolver, target)
    declaration = symbol_of(target).span
    confirmed: dict[Span, Reference] = {}
    possible: dict[Reference, float] = {}
    excluded = 0
    classes = judge.constructed()
    places = chain(spellings(resolver, [target, *classes]), _passing(resolver, target))
    for step, (file, name) in enumerate(places, 1):
        holders = None
        if step % _FILES_AT_ONCE == 0:
            resolver.forget()
        supers = [r for r in file.facts.refs(SUPER) if isinstance(r.expr, Super)] if classes else []
        for ref in file.facts.refs(name) + supers:
            span = Span(file.path, ref.line, ref.column, ref.end_column)
            if span == declaration or (
                only_calls and ref.use != "called" and not judge.runs_on(ref)
            ):
                continue
            certainty, through = judge.verdict(file, ref)
            same_name = name == target.decl.name and not isinstance(ref.expr, Super)
            if certainty < Certainty.CONFIRMED and not same_name:
                continue
            if certainty == Certainty.EXCLUDED:
                excluded += 1
                continue
            if holders is None:
                holders = [e for e in listed(file) if e.decl.kind not in VARIABLE_KINDS]
            sure = certainty == Certainty.CONFIRMED
            within = innermost(holders, ref.line)
            found = Reference(span, within, ref.use, sure, symbol_of(through) if through else None)
            if sure:
                confirmed[span] = found
            else:
                possible[found] = likelihood.of(file, ref)
    return (
        sorted(confirmed.values(), key=lambda r: (_role(r), r.span)),
        sorted(possible, key=lambda r: (_role(r), -possible[r], r.span)),
        excluded,
    )


def _role(reference: Reference) -> tuple[bool, bool]:
    return role_of(reference.within) if reference.within else role(reference.span.path)
