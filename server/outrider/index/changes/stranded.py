"""The uses that a removed, renamed, moved or re-signed symbol has left behind.

The code as it was says what used the symbol. Each such line that is still there, and each new line
with the name, is then resolved in the code as it is.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from outrider.index import facts
from outrider.index.changes.symbols import ChangedSymbol, Lines
from outrider.index.facts import Ref
from outrider.index.model import Accounting, Span, Symbol
from outrider.index.queries.certainty import EXCLUDED, Certainty
from outrider.index.queries.definitions import meant
from outrider.index.queries.excerpts import call_end
from outrider.index.queries.symbols import entity_of
from outrider.index.queries.verdicts import Judge
from outrider.index.resolve.arguments import match_arguments
from outrider.index.resolve.overloads import ByType
from outrider.index.resolve.resolver import Resolver
from outrider.index.resolve.values import (
    Binding,
    Class,
    Instance,
    Namespace,
    Outside,
    space_of,
)
from outrider.index.search.query import words
from outrider.index.snapshot import CALLABLE, Snapshot
from outrider.index.storage.store import File

Fault = Literal[
    "gone",  # nothing declares what it names
    "inherited",  # the same, but a base outside the workspace may supply it
    "arguments",  # they do not fit the parameters
    "loose",  # the same, in a language that lets a call pass too few or too many
    "shifted",  # they fit in number, but the parameters' types or order changed and they did not
    "overload",  # it now reaches another overload
    "unknown",  # it only may have meant the symbol, and no longer can
    "common",  # the same, for a name of one word, which most often means something else
    "text",  # a string, a template or a config file has the name
]


@dataclass(frozen=True)
class Stranded:
    span: Span
    within: Symbol
    """The declaration around it, or else its file."""
    change: ChangedSymbol
    fault: Fault
    confirmed: bool


def stranded(
    snapshot: Snapshot, change: ChangedSymbol, before: Accounting, files: dict[str, Lines]
) -> list[Stranded]:
    """What is left behind of the uses that a symbol had `before`, one for each line."""
    former = change.former or change.symbol
    is_same_name = change.how not in ("removed", "renamed")
    is_in_place = is_same_name and former.path == change.symbol.path
    # If nothing else has its name, even a string or a receiver of unknown type likely meant it.
    is_telling = len(words(former.name)) > 1
    is_extinct = is_telling and not snapshot.lookup(former.name)
    importers = {
        use.span.path
        for use in before.references
        if use.confirmed and use.use == "imported" and _line_now(use.span, files)
    }

    def at_place(span: Span, fault: Fault, confirmed: bool) -> Stranded:
        within = snapshot.enclosing(span.path, span.line) or snapshot.whole_file(span.path)
        return Stranded(span, within, change, fault, confirmed)

    def judged(resolver: Resolver, tracing: Resolver) -> Iterator[Stranded]:
        tracing.evaluator.traces_arguments = True  # as in a search for uses
        entity = entity_of(snapshot.store, change.symbol) if is_same_name else None
        judge = Judge(tracing, entity) if entity else None
        for file, ref, was_sure, is_new in _suspects(resolver, former.name, before, files):
            span = Span(file.path, ref.line, ref.column, ref.end_column)
            may_be_library = file.path in files and file.path not in importers
            fault = _fault(resolver, file, ref, may_be_library=may_be_library)
            is_lost = fault in ("gone", "inherited")
            # A method's use can be confirmed though its receiver has no known type, by its name.
            now = (judge.verdict(file, ref) if judge and is_lost else EXCLUDED).certainty
            if now == Certainty.CONFIRMED or (now == Certainty.POSSIBLE and is_in_place):
                fault = None
            elif fault == "gone" and was_sure and is_in_place:
                fault = "arguments" if ref.call >= 0 and not is_new else None
            is_untouched = not is_new and ref.call >= 0 and not _is_edited(file, ref, files)
            if not fault and is_untouched and was_sure:
                fault = _hidden_fault(resolver, file, ref, change)
            if not fault or (fault == "loose" and change.how != "re-signed"):
                continue
            if was_sure or (is_extinct and fault in ("gone", "inherited")):
                yield at_place(span, fault, was_sure and fault in ("gone", "arguments"))
            elif fault == "gone" and not is_new and now == Certainty.EXCLUDED:
                yield at_place(span, "unknown" if is_telling else "common", False)

    found = snapshot.resolve(lambda one: snapshot.resolve(lambda other: list(judged(one, other))))
    for at in before.mentions if is_extinct else ():
        if at.kind in ("template", "config", "string") and (line := _line_now(at.span, files)):
            span = Span(at.span.path, line, at.span.column, at.span.end_column)
            found.append(at_place(span, "text", False))
    return list({(at.span.path, at.span.line): at for at in found}.values())


def _suspects(
    resolver: Resolver, name: str, before: Accounting, files: dict[str, Lines]
) -> Iterator[tuple[File, Ref, bool, bool]]:
    """Each use to judge, whether it surely meant the symbol, and whether its line is new."""
    store, users = resolver.store, {at.span.path for at in before.references if at.confirmed}
    for use in before.references:
        if (line := _line_now(use.span, files)) and (file := store.file(use.span.path)):
            column = use.span.column + _shift(use.span, line, files)
            for ref in [r for _, r in file.facts.refs_on(line, line) if r.column == column][:1]:
                yield file, ref, use.confirmed, False
    for file in store.files([path for path in store.holding(name) if path in files]):
        kept = set(files[file.path].kept.values())
        for ref in file.facts.refs(name):
            if ref.line not in kept:
                yield file, ref, _is_surely_meant(resolver, file, ref, file.path in users), True


def _is_surely_meant(resolver: Resolver, file: File, ref: Ref, was_user: bool) -> bool:
    """For a new line: it resolves, or its file used the symbol and its receiver is known."""
    if any(isinstance(at, Binding) for at in resolver.names.meanings(file, ref.expr)):
        return True
    if not isinstance(ref.expr, facts.Member):
        return was_user and not isinstance(ref.expr, facts.Keyword)
    receivers = resolver.evaluator.value(file, ref.expr.receiver)
    return was_user and any(isinstance(at, Instance | Class | Namespace) for at in receivers)


def _fault(resolver: Resolver, file: File, ref: Ref, *, may_be_library: bool) -> Fault | None:
    """What is wrong with a use as the code is now."""
    meanings = resolver.names.meanings(file, ref.expr, space=space_of(ref))
    is_declared = any(isinstance(at, Binding | Namespace) for at in meanings)
    if is_declared or isinstance(ref.expr, facts.Super):
        return _misfit(resolver, file, ref)
    if isinstance(ref.expr, facts.Member):
        for value in resolver.evaluator.value(file, ref.expr.receiver):
            own = value.instance if isinstance(value, Class) else value
            if isinstance(own, Instance):
                lineage = resolver.inheritance.lineage(own)
                return "gone" if all(isinstance(at, Instance) for at in lineage) else "inherited"
    return None if may_be_library and any(isinstance(at, Outside) for at in meanings) else "gone"


def _misfit(resolver: Resolver, file: File, ref: Ref) -> Fault | None:
    """The fault of a call whose arguments fit none of the functions that it may run."""
    if ref.call < 0 or ref.use != "called":
        return None
    call = file.facts.call(ref.call)
    fault: Fault | None = None
    for value in resolver.evaluator.value(file, call.callee):
        for function in resolver.signatures.of(value):
            for entity in function.overloads:
                is_opaque = entity.decl.flags & (facts.WRAPPED | facts.PROPERTY)
                if is_opaque or match_arguments(call, entity, bound=function.bound)[1]:
                    return None
                overloads, decls = resolver.overloads[entity.file.language], entity.file.facts.decls
                is_typed = any(decls[number].type for number in entity.decl.parameters)
                is_strict = is_typed or not overloads.may_reach(call, entity, bound=function.bound)
                fault = "arguments" if is_strict else "loose"
    return fault


def _hidden_fault(resolver: Resolver, file: File, ref: Ref, change: ChangedSymbol) -> Fault | None:
    """Why a call that is as it was, and still fits, may now be wrong."""
    own = change.symbol
    reached = [at for at in meant(resolver, file, ref) if at.kind in CALLABLE]
    are_siblings = all((at.path, at.qualified) == (own.path, own.qualified) for at in reached)
    is_by_type = isinstance(resolver.overloads[file.language], ByType)
    if reached and are_siblings and own not in reached and is_by_type:
        return "overload"
    return "shifted" if change.shifts_arguments else None


def _is_edited(file: File, ref: Ref, files: dict[str, Lines]) -> bool:
    """Whether a line of a call differs, even one after its first."""
    if not (lines := files.get(file.path)) or not lines.change.after:
        return False
    last = call_end(lines.change.after, Span(file.path, ref.line, ref.column, ref.end_column))
    return any(ref.line <= number <= last for number in lines.written)


def _line_now(span: Span, files: dict[str, Lines]) -> int | None:
    return files[span.path].kept.get(span.line) if span.path in files else span.line


def _shift(span: Span, line: int, files: dict[str, Lines]) -> int:
    """How much further a place is indented on its present line."""
    change = files[span.path].change if span.path in files else None
    if not (change and change.before and change.after):
        return 0
    return len(change.after.line(line).rstrip()) - len(change.before.line(span.line).rstrip())
