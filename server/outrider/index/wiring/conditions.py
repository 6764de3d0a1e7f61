"""Whether a call in a helper is switched off by a flag that the helper's caller passes."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from outrider.index.queries.excerpts import around
from outrider.index.wiring.terms import Term
from outrider.index.wiring.texts import texts
from outrider.index.wiring.tracing import trace

_FLAG = re.compile(r"\s*if[ (]+(!|not )?\$?(\w+)[ )]*[{:]?\s*")


def is_switched_off(site: Term, above: Iterable[Term]) -> bool:
    """Whether a site stands under `if flag`, and is reached with the literal `false` for that.

    `above` are the sites on the way to it, which tell by which calls its functions were entered.
    """
    bound = {key: call for one in (*above, site) for key, call in one.bound.items()}
    entered = [one for one in site.around if one.key in bound]
    flags = dict(_flags(site, entered[-1].line)) if entered else {}
    for parameter in (one for function in entered for one in function.parameters):
        if parameter.name in flags:
            given = trace(Term(site.reading, site.file, parameter.expr, bound), _may_change)
            if [texts(one)[0].lower() for one in given if not one.decl] == [flags[parameter.name]]:
                return len(given) == 1
    return False


def _may_change(term: Term) -> bool:
    """A variable or field that starts as `false` may be a setting."""
    return term.is_variable and not term.is_parameter


def _flags(site: Term, first: int) -> Iterator[tuple[str, str]]:
    """The names that are tested around a site, each with the value that skips it.

    Facts hold no conditions, so the statements around a line are found by their indentation.
    """
    text, is_else = site.reading.store.read(site.file.path), False
    for number in around(text, first + 1, site.line):
        if (found := _FLAG.fullmatch(text.line(number))) and not is_else:
            yield found[2], "true" if found[1] else "false"
        is_else = bool(re.match(r"[\s}]*el(?:se|s?if)\b", text.line(number)))
