"""Finds where a framework's rows apply. Only files that hold the right words are parsed."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from fnmatch import fnmatchcase
from functools import cache, cached_property
from typing import TypeGuard

from outrider.index import facts
from outrider.index.queries.symbols import role
from outrider.index.search.roles import is_minified
from outrider.index.wiring import rows
from outrider.index.wiring.catalogue import is_in
from outrider.index.wiring.declarations import dotted, is_under, written
from outrider.index.wiring.origins import origins
from outrider.index.wiring.rows import Framework, Sites
from outrider.index.wiring.terms import Reading, Term
from outrider.index.wiring.tracing import alternatives

_FEW_FILES = 40
_MAX_VARIANTS, _MAX_BINDINGS = 500, 4
_FILES_AT_ONCE = 150


def is_by_file(at: Sites) -> TypeGuard[rows.Calls]:
    """Whether a file's own words tell if it may have such sites."""
    return isinstance(at, rows.Calls) and all(map(_word, at.names.split()))


class Search:
    """The sites of one framework."""

    def __init__(self, reading: Reading, framework: Framework, *, in_tests: bool) -> None:
        self._reading, self._framework, self._in_tests = reading, framework, in_tests
        self._packages = tuple(map(dotted, framework.packages))

    def sites(self, at: Sites, likely: str = "") -> list[Term]:
        """Where a row applies, in the order of the source.

        Where a name is very common, a file that does not name the framework is read only if the
        name is followed by a match of `likely`, unless the row has its own test in `holding`.
        """
        found: Iterable[Term]
        match at:
            case rows.Calls():
                found = (
                    call
                    for name in at.names.split()
                    for module in self._holding(at, name, likely)
                    for call in _calls(module, name)
                )
            case rows.Subclasses():
                found = self._subclasses(at)
            case rows.Declarations():
                found = (
                    term
                    for name in at.names.split()
                    for module in self._holding(at, name)
                    for term in _declared(module)
                    if fnmatchcase(term.name, name) and term.decl and term.decl.flags & facts.LISTED
                )
            case rows.Strings():
                found = (
                    string
                    for word in at.names.split()
                    for module in self._holding(at, word)
                    for string in _strings(module, word)
                )
            case _:
                assert isinstance(at, rows.Files)
                found = self._modules(at, sorted(at.among(self._reading)))
        return self._suited(at, found)

    def calls(self, at: rows.Calls, among: Callable[[str], bool]) -> Iterator[Term]:
        """The `sites` of a row that `is_by_file`, in the files whose paths pass `among`.

        The files that are only searched are not noted, so that an edit to one costs little. Keep
        no term: the reading starts afresh now and then, since the files may not fit in memory.
        """
        reading, store = self._reading, self._reading.store
        with store.recall.unnoted():
            naming = {
                name: set(self._allowed(at, list(filter(among, self._naming(name)))))
                for name in at.names.split()
            }
        paths = sorted(set[str]().union(*naming.values()))
        for start in range(0, len(paths), _FILES_AT_ONCE):
            reading.forget()
            with store.recall.unnoted():
                found = [
                    call
                    for file in store.files(paths[start : start + _FILES_AT_ONCE])
                    for name in naming
                    if file.path in naming[name]
                    for call in _calls(reading.module(file), name)
                ]
            yield from self._suited(at, found)

    def matches(self, at: Sites, call: Term) -> bool:
        """Whether a row applies to a call, which may name a subclass or an alias."""
        if not (isinstance(at, rows.Calls) and re.search(at.files, call.file.path)):
            return False
        names = {call.name, *(origin.rpartition(".")[2] for origin in origins(call.callee))}
        is_named = any(fnmatchcase(name, wanted) for name in names for wanted in at.names.split())
        return is_named and self._suits(at, call)

    def _suited(self, at: Sites, found: Iterable[Term]) -> list[Term]:
        ordered = sorted({term.key: term for term in found}.values(), key=lambda t: t.position)
        return [term for term in ordered if self._suits(at, term)]

    def _suits(self, at: Sites, term: Term) -> bool:
        self._reading.store.work.step()
        if not self._in_tests and _is_inline_test(term):
            return False
        if isinstance(at, rows.Calls) and (at.of or not at.any_origin):
            return self._is_from(at, origins(term.callee)) and bool(at.when(term))
        return bool(at.when(term))

    def _is_from(self, at: rows.Calls | rows.Subclasses, found: Iterable[str]) -> bool:
        wanted = set(at.of.split())
        return (at.any_origin and not wanted) or any(
            (at.any_origin or is_under(origin, self._packages))
            and (not wanted or wanted.intersection(re.findall(r"\w+", origin)))
            for origin in found
        )

    def _subclasses(self, at: rows.Subclasses) -> Iterator[Term]:
        """Each class that is found gives another name to look for."""
        wanted, names, seen = at.names.split(), at.names.split(), set()
        for name in names:
            for module in self._holding(at, name):
                for term in _declared(module):
                    if not (term.decl and term.decl.bases) or term.key in seen:
                        continue
                    seen.add(term.key)
                    bases = [o for o in origins(term) if o.rpartition(".")[2] in wanted]
                    if bases and self._is_from(at, bases):
                        names += [term.name] * bool(term.name and term.name not in names)
                        yield term

    def _holding(self, at: Sites, name: str, likely: str = "") -> Iterator[Term]:
        store = self._reading.store
        if not (word := _word(name)):
            return self._modules(
                at, sorted(store.paths if at.beside else self._near or store.paths)
            )
        paths = self._allowed(at, self._naming(name))
        if likely and not at.holding and len(far := set(paths) - self._near) > _FEW_FILES:
            pattern = rf"(?:@|#\[)[\w.:]*\b{word}\b|\b{word}\b{likely}"
            paths = [path for path in paths if path not in far or self._holds(path, pattern)]
        return self._modules(at, paths)

    def _naming(self, name: str) -> list[str]:
        words = self._reading.store.words
        return words.resembling(_word(name)) if "*" in name else words.holding(_word(name))

    def _modules(self, at: Sites, paths: list[str]) -> Iterator[Term]:
        return map(self._reading.module, self._reading.store.files(self._allowed(at, paths)))

    def _allowed(self, at: Sites, paths: list[str]) -> list[str]:
        holding = self._reading.store.words.holding
        in_source = self._framework not in self._reading.only_tested
        beside = {path for word in at.beside.split() for path in holding(word)}
        return [
            path
            for path in paths
            if not at.beside or path in beside
            if re.search(at.files, path) and is_in(self._framework, path)
            if (self._in_tests if role(path)[1] else in_source)
            if not at.holding or self._holds(path, at.holding)
            if not self._is_minified(path)
        ]

    def _is_minified(self, path: str) -> bool:
        """Such a file repeats its source, on a line that nobody can read."""
        return path.endswith("js") and self._reading.once(
            ("minified", path), lambda: is_minified(path, self._reading.store.content(path)), False
        )

    def _holds(self, path: str, pattern: str) -> bool:
        def search() -> bool:
            return bool(
                _searcher(pattern)(self._reading.store.content(path).encode(errors="replace"))
            )

        return self._reading.once(("holds", path, pattern), search, False)

    @cached_property
    def _near(self) -> set[str]:
        """The files that name the framework."""
        holding = self._reading.store.words.holding
        return {path for package in self._framework.packages for path in holding(package)}


def variants(site: Term, knowledge: Callable[[Term], int], depth: int = 0) -> list[Term]:
    """A site once for each caller or item of a loop that says more about it, or else itself.

    `knowledge` reads what matters at the site, and says how much of that is known. So
    `get(path, handler)` inside a helper stands for each call of the helper.
    """
    choices = site.reading.choices
    start = len(choices)
    known = knowledge(site)
    met = {choice.key: choice for choice in choices[start:] if choice.key not in site.bound}
    del choices[start:]
    for choice in met.values() if depth < _MAX_BINDINGS else ():
        found: list[Term] = []
        for value in alternatives(choice)[:_MAX_VARIANTS]:
            bound = site.binding(choice, value)
            found += variants(bound, knowledge, depth + 1)
            if len(found) > _MAX_VARIANTS:
                break
        is_loop = not choice.is_function
        if any(is_loop or knowledge(one) > known for one in found):
            del choices[start:]
            return found
    del choices[start:]
    return [site]


@cache
def _searcher(pattern: str) -> Callable[[bytes], object]:
    """RE2 goes through many whole files several times as fast, but has no look-around."""
    import re2

    options = re2.Options()
    options.log_errors, options.never_capture = False, True
    try:
        search: Callable[[bytes], object] = re2.compile(pattern.encode(), options).search
    except re2.error:
        search = re.compile(pattern.encode()).search
    return search


def _is_inline_test(term: Term) -> bool:
    """Whether a term is in code that is marked as a test, as by Rust's `#[cfg(test)]`."""
    return any(one.decl and one.decl.flags & facts.TEST for one in (term, *term.around))


def _word(name: str) -> str:
    return max(re.findall(r"\w+", name), key=len, default="")


def _calls(module: Term, name: str) -> list[Term]:
    if "*" in name:
        return [call for call in module.calls_within() if fnmatchcase(call.name, name)]
    return module.calls(name) if re.search(r"\w", name) else _unnamed(module, name)


def _unnamed(module: Term, name: str) -> list[Term]:
    """Calls such as `[]`, which no word in a body gives away."""
    return [call for call in module.calls_within() if call.name == name]


def _declared(module: Term) -> list[Term]:
    numbers = range(len(module.file.facts.decls))
    return [module.at(facts.Declared(number)) for number in numbers]


def _strings(module: Term, word: str) -> Iterator[Term]:
    module.file.facts.extract_naming(word)
    for term in written(module):
        parts = term.expr.parts if isinstance(term.expr, facts.Text) else ()
        if any(isinstance(part, str) and word in part for part in parts):
            yield term
