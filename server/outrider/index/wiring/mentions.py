"""Finds names that are used without a call, for ends that no row's site can stand for."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from outrider.index import facts
from outrider.index.queries.symbols import role
from outrider.index.wiring.catalogue import is_in
from outrider.index.wiring.config_files import content_of
from outrider.index.wiring.model import End, Place, Role
from outrider.index.wiring.rows import Framework
from outrider.index.wiring.terms import Reading, Term


def modules_with(reading: Reading, languages: str, words: str, pattern: str = "") -> list[Term]:
    """The files that hold one of some words and match a pattern, without tests and copies."""
    holding, among = reading.store.words.holding, Framework("", languages, (), ())
    paths = sorted({path for word in words.split() for path in holding(word)})
    paths = [path for path in paths if is_in(among, path) and not any(role(path))]
    paths = [path for path in paths if not pattern or re.search(pattern, content_of(reading, path))]
    return list(map(reading.module, reading.store.files(paths)))


def matches(module: Term, pattern: str) -> Iterator[tuple[int, re.Match[str]]]:
    """The matches of a pattern in a file, each with its line."""
    return numbered(content_of(module.reading, module.file.path), pattern)


def numbered(content: str, pattern: str) -> Iterator[tuple[int, re.Match[str]]]:
    """The matches of a pattern in a text, each with the line that it ends on."""
    line, read = 1, 0
    for found in re.finditer(pattern, content):
        line, read = line + content.count("\n", read, found.end()), found.end()
        yield line, found


def members_read(module: Term, holder: str) -> Iterator[tuple[Term, Term]]:
    """Each `holder.NAME` in a file's code, also when it is unpacked: the term, and its place.

    `holder` is a pattern for the last name before the dot.
    """
    text = content_of(module.reading, module.file.path)
    names = set(re.findall(rf"\b(?:{holder})\s*[?!]?\.\s*(\w+)", text))
    for unpacked in re.findall(rf"\{{([^{{}}]*)\}}\s*=\s*[\w.]*\b(?:{holder})\b", text):
        names.update(re.findall(r"\w+", unpacked))
    for name in sorted(names):
        for ref in module.file.facts.refs(name):
            term = module.at(ref.expr)
            is_read = ref.use not in ("called", "assigned")
            if is_read and term.receiver and re.fullmatch(holder, term.receiver.name):
                yield term, on_line(module, ref.line, name)


def on_line(module: Term, line: int, text: str = "") -> Term:
    """A term that stands for a line of a file."""
    return module.at(facts.Text(None, (text,), line))


def end_at(kind: Role, place: Term, *, confirmed: bool = True, via: Iterable[Term] = ()) -> End:
    others: dict[Place, None] = {one.place: None for one in via if one.place != place.place}
    return End(kind, place.file.path, place.line, place.symbol, confirmed, tuple(others))


def declared(module: Term) -> list[Term]:
    """All that the parsed part of a file declares, however deep."""
    return [module.at(facts.Declared(number)) for number in range(len(module.file.facts.decls))]
