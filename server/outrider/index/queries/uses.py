"""Judges every use and declaration of a name that the parsers recorded, in all languages."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from itertools import chain

from outrider.index.facts import SUPER, Ref, Super
from outrider.index.languages.embedded.registry import is_component
from outrider.index.model import Reference, Span
from outrider.index.queries.aliases import forgetting, original_name, spellings
from outrider.index.queries.certainty import CONFIRMED, Certainty, Verdict
from outrider.index.queries.likelihood import Likelihood
from outrider.index.queries.symbols import Enclosing, role, role_of, span_of, symbol_of
from outrider.index.queries.verdicts import Judge
from outrider.index.resolve.resolver import Resolver
from outrider.index.resolve.values import FUNCTION_KINDS, VARIABLE_KINDS, Entity
from outrider.index.storage.store import File


class Uses:
    """The confirmed and possible uses of one declaration, and the places that were judged."""

    def __init__(self, resolver: Resolver, target: Entity, *, only_calls: bool) -> None:
        self.store, self.name, self.only_calls = resolver.store, target.decl.name, only_calls
        self.seeks_possible = resolver.lookups[target.file.language].seeks_possible
        self.declarations: set[Span] = set()
        self.excluded_calls = 0
        self._resolver, self._target = resolver, target
        self._confirmed: dict[Span, Reference] = {}
        self._possible: dict[Span, tuple[Reference, float]] = {}
        self._lines: dict[tuple[str, int], str] = {}
        self._judged: set[tuple[str, int, int]] = set()
        resolver.evaluator.traces_arguments = True
        self._judge = Judge(resolver, target)
        self._classes = self._judge.constructed()

    def ranked(self) -> list[Reference]:
        """Confirmed ones by place, then possible ones by likelihood. Source precedes tests."""
        confirmed = sorted(self._confirmed.values(), key=lambda r: (_role(r), r.span))
        possible = sorted(self._possible.values(), key=lambda p: (_role(p[0]), -p[1], p[0].span))
        return confirmed + [use for use, _ in possible if use.span not in self._confirmed]

    def has_judged(self, span: Span) -> bool:
        """Whether a parser recorded a name that starts here, whatever its verdict."""
        return (span.path, span.line, span.column) in self._judged

    def verdict_of_line(self, path: str, line: int) -> str | None:
        """`confirmed` or `possible`, whichever is the best on a line, if either is there."""
        return self._lines.get((path, line))

    def count_lines(self) -> int:
        """How many lines are confirmed or possible, under any name."""
        return len(self._lines)

    def is_visible_at(self, span: Span) -> bool:
        """False outside the function that the declaration is a variable of."""
        function = self._function
        return function is None or (
            span.path == function.file.path
            and function.decl.first_line <= span.line <= function.decl.last_line
        )

    def add_possible(self, use: Reference, likelihood: float = 0) -> None:
        self._possible[use.span] = use, likelihood
        self._lines.setdefault((use.span.path, use.span.line), "possible")

    def places(self) -> Iterator[tuple[File, str]]:
        """Each file that may name the declaration, once with each name that it may use."""
        own = spellings(self._resolver, [self._target, *self._classes])
        seen = set()
        for file, name in chain(own, self._passing()):
            seen.add((file.path, name))
            yield file, name
        if self._function is None:
            left = [p for p in self.store.words.holding(self.name) if (p, self.name) not in seen]
            left = [path for path in left if self.seeks_possible or self._shares_names(path)]
            for file in forgetting(self._resolver, self.store.files(left)):
                yield file, self.name

    def _shares_names(self, path: str) -> bool:
        language = self.store.language(path)
        return bool(language and language.shares_names(self._target.file.language))

    def _passing(self) -> Iterator[tuple[File, str]]:
        """The other files that may name a parameter, in a call of its function."""
        resolver, target, function = self._resolver, self._target, self._function
        if not (function and target.decl.kind == "parameter"):
            return
        left = set(self.store.words.holding(self.name)) - {target.file.path}
        for file, name in spellings(resolver, [function, *Judge(resolver, function).constructed()]):
            file.facts.extract_naming(name)  # a field may stand for the function
            if file.path in left:
                left.remove(file.path)
                yield file, self.name

    def judge_file(self, file: File, name: str) -> None:
        """Judges one of `places`."""
        enclosing = Enclosing(lambda: file)
        refs = file.facts.refs(name)
        if self._classes:
            refs += [ref for ref in file.facts.refs(SUPER) if isinstance(ref.expr, Super)]
        for ref in refs:
            self._judge_use(file, name, ref, enclosing)
        for number, decl in enumerate(file.facts.decls if self._target.decl.decorators else ()):
            if decl.name == name and self._judge.injects(Entity(file, number)):
                self._judged.add((file.path, decl.line, decl.column))
                ref = Ref(decl.line, decl.column, decl.column + len(name.encode()), "passed", None)
                self._add(file, ref, CONFIRMED, enclosing, is_call=True)
        if name == self.name:
            self._judge_declarations(file, enclosing)

    def _judge_declarations(self, file: File, enclosing: Enclosing) -> None:
        """Also rules out longer names: a parser reads `valid?` or `#count` as one word."""
        name = self.name
        longer = {f"{name}{end}": 0 for end in "?!=$"} | {f"{start}{name}": 1 for start in "$#"}
        for other in longer.keys() & file.facts.names.keys():
            refs = file.facts.refs(other)
            self._judged |= {(file.path, ref.line, ref.column + longer[other]) for ref in refs}
        named = [
            (n, d) for n, d in enumerate(file.facts.decls) if d.name == name or d.name in longer
        ]
        # An alias may be at the same place as what it stands for.
        for number, decl in sorted(named, key=lambda pair: pair[1].kind == "alias"):
            if decl.name in longer:
                self._judged.add((file.path, decl.line, decl.column + longer[decl.name]))
            elif (file.path, decl.line, decl.column) not in self._judged:
                self._judge_declaration(Entity(file, number), enclosing)

    def _judge_use(self, file: File, name: str, ref: Ref, enclosing: Enclosing) -> None:
        is_call = ref.use == "called" or self._judge.runs_on(ref)
        is_spelled = name == self.name and not isinstance(ref.expr, Super)
        self._judged.add((file.path, ref.line, ref.column))
        if self.only_calls and not is_call:
            return
        span = Span(file.path, ref.line, ref.column, ref.end_column)
        if span == self._declaration:
            self._add_declaration(span)
            return
        verdict = self._judge.verdict(file, ref)
        if verdict.certainty == Certainty.EXCLUDED:
            self.excluded_calls += is_call and is_spelled
        elif (
            is_spelled
            or name in self._judge.other_names
            or verdict.certainty == Certainty.CONFIRMED
            or self._is_renamed(file, ref)
        ):
            self._add(file, ref, verdict, enclosing, is_call=is_call)

    def _is_renamed(self, file: File, ref: Ref) -> bool:
        """Whether a bare name was imported as the declaration, or as a class that it constructs."""
        name = original_name(file, ref.expr)
        return bool(name) and any(name == e.decl.name for e in (self._target, *self._classes))

    def _judge_declaration(self, entity: Entity, enclosing: Enclosing) -> None:
        span = span_of(entity)
        if entity.decl.kind == "alias" and not self.only_calls:
            # A default import has no use by this name. An export is not placed at its name.
            line = self.store.workspace.read(span.path).line(span.line).encode(errors="replace")
            if line[span.column : span.end_column] == self.name.encode():
                ref = Ref(span.line, span.column, span.end_column, "imported", entity.decl.value)
                self._judge_use(entity.file, self.name, ref, enclosing)
            return
        self._judged.add((span.path, span.line, span.column))
        if self.only_calls or not self.seeks_possible:
            return
        verdict = self._judge.declaration(entity)
        if verdict.certainty == Certainty.CONFIRMED:
            self._add_declaration(span)
        elif verdict.certainty == Certainty.POSSIBLE:
            ref = Ref(span.line, span.column, span.end_column, "declared", None)
            self._add(entity.file, ref, verdict, enclosing, is_call=False)

    def _add_declaration(self, span: Span) -> None:
        self.declarations.add(span)
        target = self._target
        if span != self._declaration or not is_component(target.file.facts, target.number):
            self._lines[span.path, span.line] = "confirmed"

    def _add(
        self, file: File, ref: Ref, verdict: Verdict, enclosing: Enclosing, *, is_call: bool
    ) -> None:
        span = Span(file.path, ref.line, ref.column, ref.end_column)
        through = symbol_of(verdict.through) if verdict.through else None
        is_sure = verdict.certainty == Certainty.CONFIRMED
        within = enclosing.at(ref.line, ref.column)
        use = Reference(span, within, ref.use, is_sure, through, verdict.doubt, is_call)
        if is_sure:
            self._confirmed[span] = use
            self._lines[span.path, span.line] = "confirmed"
        else:
            self.add_possible(use, self._likelihood.of(file, ref))

    @cached_property
    def _likelihood(self) -> Likelihood:
        return Likelihood(self._resolver, self._target)

    @cached_property
    def _declaration(self) -> Span:
        return span_of(self._target)

    @cached_property
    def _function(self) -> Entity | None:
        """The function that the declaration is a variable or parameter of."""
        owner = self._target.owner
        is_local = self._target.decl.kind in VARIABLE_KINDS and not self._target.is_member
        return owner if is_local and owner and owner.decl.kind in FUNCTION_KINDS else None


def _role(reference: Reference) -> tuple[bool, bool]:
    return role_of(reference.within) if reference.within else role(reference.span.path)
