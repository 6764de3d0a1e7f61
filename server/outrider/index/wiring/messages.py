"""Picks and rows that the frameworks for events and jobs share."""

from __future__ import annotations

import re

from outrider.index import facts
from outrider.index.queries.symbols import module_names
from outrider.index.wiring import picks
from outrider.index.wiring.config_files import content_of
from outrider.index.wiring.declarations import ancestors, classes, declarations, holder_of
from outrider.index.wiring.handlers import handlers, method_of
from outrider.index.wiring.model import SCHEDULED, End, Found, Place
from outrider.index.wiring.patterns import HOLE
from outrider.index.wiring.picks import Pick
from outrider.index.wiring.rows import Sites, Wired
from outrider.index.wiring.terms import Term
from outrider.index.wiring.texts import texts_of

_MAX_NOTE = 80


def scheduled(at: Sites, name: Pick, when: Pick, handler: Pick = picks.nothing) -> list[Wired]:
    """The rows for a site that puts a job on a schedule, and perhaps gives its handler."""

    def note(site: Term) -> list[Term]:
        return [site.literal(schedule_note(" ".join(texts_of(when(site)))))]

    return [
        Wired(at, "job", "declares", name, note=note),
        Wired(at, "job", "handles", name, place=handler),
    ]


def schedule_note(when: str) -> str:
    when = " ".join(when.replace(HOLE, "…").split())[:_MAX_NOTE]
    return f"{SCHEDULED}: {when}" if when.strip("…") else SCHEDULED


def scheduled_in(path: str, name: str, when: str, line: int, *others: int) -> Found:
    """The end for an entry of a file of schedules, which may take several lines."""
    via = tuple(Place(path, other) for other in others if other != line)
    return Found("job", name, End("declares", path, line, via=via, note=schedule_note(when)))


def as_written(site: Term) -> list[Term]:
    """The arguments of a call as they stand on its line, for a schedule that is no string."""
    lines = content_of(site.reading, site.file.path).split("\n", site.line)
    rest = lines[min(site.line, len(lines)) - 1]
    given = re.search(rf"\b{re.escape(site.name)}[( ](.*?)(?: do)?\s*$", rest)
    rest = given[1] if given else ""
    depth = 0
    for end, character in enumerate(rest):
        depth += (character == "(") - (character == ")")
        if depth < 0:
            return [site.literal(rest[:end])]
    return [site.literal(rest)]


def qualified(pick: Pick) -> Pick:
    """The names of the picked functions and classes, with what holds them."""

    def name(one: Term) -> list[Term]:
        symbol = one.symbol
        return [one.literal(symbol.qualified if symbol else module_names(one.file.path)[-1])]

    return picks.then(pick, name)


def run_by(pick: Pick, method: str = "") -> Pick:
    """The functions of the workspace that run when what is picked is called."""
    return picks.then(pick, lambda one: [found.target for found in handlers(one, method)])


def method(*names: str) -> Pick:
    """The first of these methods that a class has or inherits."""

    def pick(holder: Term) -> list[Term]:
        forms = holder.at(facts.Typed(holder.expr)), holder
        return [one for name in names for form in forms if (one := method_of(form, name))][:1]

    return pick


def named_classes(term: Term) -> list[Term]:
    """The classes of the workspace that a term names, or else is an instance of."""
    return [one for one in declarations(term) if one.is_class][:1] or classes(term)


def base_names(term: Term) -> list[Term]:
    """The names of the bases of a value's class, whose listeners get it too."""
    return [term.literal(base.name) for one in classes(term) for base in ancestors(one)[1:]]


def taken_types(function: Term) -> list[Term]:
    """The names of the classes that a function's first parameter is declared as."""
    kinds = [one.decl.type for one in function.parameters[:1] if one.decl]
    options = [o for k in kinds for o in (k.options if isinstance(k, facts.Either) else (k,))]
    return [function.literal(name) for o in options if (name := function.at(o).name)[:1].isupper()]


def holder(member: Term) -> list[Term]:
    return [found] if (found := holder_of(member)) else []


def chain_start(call: Term) -> list[Term]:
    """The `Job` of `Job.set(…).enqueue()`."""
    return picks.receiver([*call.earlier, call][0])
