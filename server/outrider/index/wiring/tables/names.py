"""Helpers with which an ORM's rows read declarations and work out the names of tables."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress

from outrider.index.facts import ASSIGN, Declared
from outrider.index.search.roles import is_test
from outrider.index.wiring.patterns import HOLE
from outrider.index.wiring.terms import Reading, Term
from outrider.index.wiring.texts import texts_of
from outrider.workspace.text import Text, Unreadable


def text(terms: Iterable[Term]) -> str:
    """The first string that some terms hold, without a schema or quotes. Empty if none is known."""
    known = (one for one in texts_of(terms) if HOLE not in one)
    return next(known, "").rpartition(".")[2].strip('`"[]\\')


def snake(name: str) -> str:
    import inflection

    return inflection.underscore(name)


def plural(name: str) -> str:
    import inflection

    return inflection.pluralize(name)


def singular(name: str) -> str:
    import inflection

    return inflection.singularize(name)


def squashed(name: str) -> str:
    """The same for `LineItem`, `line_item` and `@line_item`."""
    return re.sub(r"[\W_]", "", name).lower()


def own(holder: Term, name: str) -> list[Term]:
    """The members of a name that a class declares itself."""
    return [member for member in holder.members if member.name == name]


def source(declared: Term) -> str:
    """The lines of a declaration, for what facts do not record."""
    lines = declared.reading.store.read(declared.file.path).lines
    decl = declared.decl
    return "\n".join(lines[decl.first_line - 1 : decl.last_line]) if decl else ""


def assigned(call: Term) -> list[Term]:
    """The variable or field whose value is a call, or a chain that starts with it."""
    values = [one.expr for one in (call, *call.chain)]
    decls = enumerate(call.file.facts.decls)
    return [call.at(Declared(number)) for number, decl in decls if decl.value in values][:1]


def declared_type(declared: Term) -> list[Term]:
    """The annotation of a variable, field or parameter."""
    return [declared.at(declared.decl.type)] if declared.decl and declared.decl.type else []


def read(reading: Reading, paths: Iterable[str]) -> Iterator[Text]:
    """The texts of those of some files that can be read and are no tests."""
    for path in sorted(path for path in paths if not is_test(path)):
        reading.store.work.step()
        with suppress(Unreadable):
            yield reading.store.read(path)


def changed_before(commit: Term) -> list[Term]:
    """The objects that a function has set a field of, by the time of a call that saves changes."""
    function = next((one for one in commit.around if one.is_function), None)
    found = []
    for call in function.calls_within() if function else ():
        if call.receiver and call.line <= commit.line:
            if call.name == ASSIGN:
                found.append(call.receiver.receiver)
            elif re.match(r"set[A-Z]", call.name):
                found.append(call.receiver)
        if call.name in ("setattr", "Entry") and call.line <= commit.line:
            found += call.arguments[:1]
    return [one for one in found if one]
