"""The symbols that were added, edited, given other parameters, renamed, moved or removed."""

from __future__ import annotations

import operator
from collections import defaultdict
from collections.abc import Container, Iterator
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from functools import cached_property
from typing import Literal, NamedTuple

import msgspec
from msgspec import structs

from outrider.index import facts
from outrider.index.model import Span, Symbol
from outrider.index.queries.occurrences import Occurrence, Surroundings
from outrider.index.queries.symbols import listed, symbol_of
from outrider.index.snapshot import CALLABLE, Snapshot
from outrider.index.wiring import links
from outrider.workspace.changes import Change
from outrider.workspace.text import Text

How = Literal["removed", "renamed", "re-signed", "edited", "added", "moved"]
"""The likeliest to break something first."""
_HOW_PASSED = facts.OPTIONAL | facts.REST | facts.KEYWORD_REST | facts.KEYWORD_ONLY
_ALIKE = 0.6
"""The share of its words that a declaration keeps, if it counts as renamed."""


class Parameter(NamedTuple):
    name: str
    flags: int
    type: tuple[str, ...]
    """The names in its annotation."""


@dataclass(frozen=True)
class Declaration:
    """A symbol on one side of a change. It holds what is needed to compare it with the other."""

    symbol: Symbol
    parameters: tuple[Parameter, ...]
    code: list[str]
    """Its lines, less blank ones and comments."""

    @cached_property
    def words(self) -> list[str]:
        return " ".join(self.code).split()


@dataclass(frozen=True)
class ChangedSymbol:
    how: How
    symbol: Symbol
    """As it is now or, if removed, as it was. A file's top level is a symbol of kind `module`."""
    former: Symbol | None = None
    """As it was, if uses of that may no longer hold."""
    shifts_arguments: bool = False
    """A parameter has another type or place, so that a call may fit and yet be wrong."""


@dataclass(frozen=True)
class Lines:
    """How the lines of a changed file correspond."""

    change: Change

    @cached_property
    def kept(self) -> dict[int, int]:
        """The present number of each old line that is the same but for its indentation."""
        before, after = ([line.strip() for line in side] for side in self._sides)
        blocks = SequenceMatcher(operator.not_, before, after)
        return {
            old + step + 1: new + step + 1
            for old, new, size in blocks.get_matching_blocks()
            for step in range(size)
        }

    @cached_property
    def gone(self) -> list[int]:
        """The old lines of code that were removed or replaced."""
        return _code_lines(self.change.before, self.kept.keys())

    @cached_property
    def written(self) -> list[int]:
        """The present lines of code that are new or differ."""
        old, new = self._sides
        same = {now for was, now in self.kept.items() if old[was - 1] == new[now - 1]}
        return _code_lines(self.change.after, same)

    @property
    def _sides(self) -> list[list[str]]:
        return [text.lines if text else [] for text in (self.change.before, self.change.after)]


def declarations(snapshot: Snapshot, paths: list[str]) -> dict[str, list[Declaration]]:
    """The outline of each of the files that can be parsed, less what is local to a function."""
    found: dict[str, list[Declaration]] = {}
    for file in snapshot.store.files(paths):
        text, found[file.path] = snapshot.read(file.path), []
        is_code = set(_code_lines(text, ())).__contains__
        for entity in listed(file):
            symbol = symbol_of(entity)
            if (owner := snapshot.owner(symbol)) and owner.kind in CALLABLE:
                continue
            parameters = tuple(
                Parameter(at.name, at.flags & _HOW_PASSED, (*_names(msgspec.to_builtins(at.type)),))
                for at in map(file.facts.decls.__getitem__, entity.parameters)
            )
            numbers = filter(is_code, range(symbol.first_line, symbol.last_line + 1))
            found[file.path].append(Declaration(symbol, parameters, [*map(text.line, numbers)]))
    return found


def changed_symbols(
    snapshot: Snapshot, files: dict[str, Lines], before: dict[str, list[Declaration]]
) -> list[ChangedSymbol]:
    """What differs between the declarations `before` and those of the same files now."""
    now = declarations(snapshot, [path for path, at in files.items() if at.change.after])
    found: list[ChangedSymbol] = []
    removed: list[Declaration] = []
    added: list[Declaration] = []
    for path, lines in files.items():
        if (lines.change.after and path not in now) or (lines.change.before and path not in before):
            continue
        old, new = before.get(path, []), now.get(path, [])
        pairs, lost, gained = _paired(old, new)
        removed, added = removed + lost, added + gained
        touched = {_innermost(new, n) for n in lines.written} | {
            _innermost(old, n) for n in lines.gone
        }
        found += [
            _compared(was, at, "edited")
            for was, at in pairs
            if touched & {was.symbol, at.symbol} and was.code != at.code
        ]
        found += _outside_declarations(snapshot, lines, old, new) if lines.change.after else []
    return [*found, *_came_and_went(removed, added)]


def _code_lines(text: Text | None, but: Container[int]) -> list[int]:
    """The numbers of a text's lines but some, less blank lines and whole lines of comment."""
    if not text:
        return []
    found, offset, kind_at = [], 0, Surroundings(text).kind
    for number, line in enumerate(text.lines, 1):
        if line.strip() and number not in but:
            ends = len(line) - len(line.lstrip()), len(line.rstrip()) - 1
            places = [Occurrence(Span(text.path, number, n, n), offset + n, "read") for n in ends]
            found += [number] * any(kind_at(at) != "comment" for at in places)
        offset += len(line) + 1
    return found


def _paired(
    old: list[Declaration], new: list[Declaration]
) -> tuple[list[tuple[Declaration, Declaration]], list[Declaration], list[Declaration]]:
    """Declarations of one name in pairs, then those left on each side. Overloads go by type."""
    pairs = []
    for is_exact in (True, False):
        free, left = defaultdict[object, list[Declaration]](list), []
        for at in new:
            free[at.symbol.qualified, is_exact and at.parameters].append(at)
        for was in old:
            if rivals := free[was.symbol.qualified, is_exact and was.parameters]:
                pairs.append((was, rivals.pop(0)))
            else:
                left.append(was)
        old, new = left, [at for rivals in free.values() for at in rivals]
    return pairs, old, new


def _compared(was: Declaration, now: Declaration, otherwise: How) -> ChangedSymbol:
    if was.parameters == now.parameters:
        return ChangedSymbol(otherwise, now.symbol, None if otherwise == "edited" else was.symbol)
    names = {at.name for at in was.parameters} & {at.name for at in now.parameters}
    shifts = any(
        old.type != new.type or (old.name != new.name and bool({old.name, new.name} & names))
        for old, new in zip(was.parameters, now.parameters, strict=False)
    )
    how: How = "renamed" if otherwise == "renamed" else "re-signed"
    return ChangedSymbol(how, now.symbol, was.symbol, shifts)


def _came_and_went(removed: list[Declaration], added: list[Declaration]) -> list[ChangedSymbol]:
    """Tells moves and new names from what is really gone or new. A class stands for its fields."""
    found, lost = [], []
    for was in removed:
        namesakes = (at for at in added if at.symbol.qualified == was.symbol.qualified)
        siblings = (at for at in added if _place(at.symbol) == _place(was.symbol))
        if now := _likest(was, namesakes) or _likest(was, siblings):
            added.remove(now)
            how: How = "renamed" if now.symbol.name != was.symbol.name else "moved"
            change = _compared(was, now, how)
            is_edited = change.how == "moved" and was.words != now.words
            found.append(replace(change, how="edited") if is_edited else change)
        else:
            lost.append(was.symbol)
    wholes = {(at.path, at.qualified) for at in lost}
    wholes |= {(at.former.path, at.former.qualified) for at in found if at.former}
    found += [ChangedSymbol("removed", at, at) for at in lost if _place(at)[:2] not in wholes]
    wholes = {(at.symbol.path, at.symbol.qualified) for at in added}
    new = [at.symbol for at in added]
    return found + [
        ChangedSymbol("added", at)
        for at in new
        if at.kind in CALLABLE or _place(at)[:2] not in wholes
    ]


def _likest(was: Declaration, rivals: Iterator[Declaration]) -> Declaration | None:
    def likeness(at: Declaration) -> float:
        words = [word.replace(at.symbol.name, was.symbol.name) for word in at.words]
        return SequenceMatcher(None, was.words, words).quick_ratio()

    best = max(rivals, key=likeness, default=None)
    # Any two short declarations share most of their words.
    return best if best and likeness(best) >= (_ALIKE if len(was.words) > 20 else 0.9) else None


def _outside_declarations(
    snapshot: Snapshot, lines: Lines, old: list[Declaration], new: list[Declaration]
) -> list[ChangedSymbol]:
    """The handlers with no name that changed, and the top level if more than its imports did."""
    path = lines.change.path
    file = snapshot.store.file(path)
    gone = [n for n in lines.gone if not _innermost(old, n)]
    # A removed line counts at the nearest line above it that is still there.
    holes = {next((lines.kept[n] for n in range(at, 0, -1) if n in lines.kept), 1) for at in gone}
    written = set(lines.written)
    found: dict[Symbol, None] = {}
    for number in sorted(written | holes) if file else ():
        if (handler := links.unnamed_handler_at(snapshot, Span(path, number, 0, 0))) and (
            links.is_unnamed(handler)
        ):
            found[handler] = None
        elif file and not (number in written and _innermost(new, number)):
            uses = {ref.use for _, ref in file.facts.refs_on(number, number)}
            if uses and "imported" not in uses and not _innermost(new, number):
                top = snapshot.whole_file(path)
                if not any(at.kind == "module" for at in found):
                    found[structs.replace(top, span=Span(path, number, 0, 0))] = None
    return [ChangedSymbol("edited" if lines.change.before else "added", at) for at in found]


def _innermost(outline: list[Declaration], line: int) -> Symbol | None:
    around = (at.symbol for at in outline if at.symbol.covers(line))
    return min(around, key=lambda at: at.last_line - at.first_line, default=None)


def _place(symbol: Symbol) -> tuple[str, str, str]:
    """Its file, what declares it, and its kind."""
    return symbol.path, symbol.qualified.rpartition(".")[0], symbol.kind


def _names(expr: object) -> Iterator[str]:
    """The names in an expression. Its numbers are offsets, which any edit above it changes."""
    if isinstance(expr, str):
        yield expr
    elif isinstance(expr, list | tuple):
        for part in expr:
            yield from _names(part)
