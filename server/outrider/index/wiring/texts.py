"""The strings that a term may hold, put together from literals, constants and formatting."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from itertools import islice, product

from outrider.index.facts import Text
from outrider.index.wiring.patterns import HOLE
from outrider.index.wiring.terms import Term
from outrider.index.wiring.tracing import functions, items, trace

_MAX_TEXTS, _MAX_DEPTH, _MAX_LENGTH = 16, 8, 4000
_MAX_STEPS = 1000
"""Of all the traces for one text."""
_FIELD = re.compile(r"\{\{|\}\}|%%|%[-+#.\d]*[a-z]|\{\w*(?::[?#.\d]+)?\}")
_UNCHANGED = ("into", "to_string", "to_owned", "as_str", "clone", "toString", "to_s", "freeze")
_CASTS = ("str", "String", "string")
"""As a method, such as `config.String("key")`, these look a value up."""
_CONVERSIONS = ("from", "valueOf", "gettext", "gettext_lazy", "_")
_DEFAULTS = ("getenv", "get", "env", "fetch", "getProperty", "unwrap_or")
_TRIMS: dict[str, Callable[[str, str], str]] = {
    "strip": str.strip, "rstrip": str.rstrip, "lstrip": str.lstrip,
    "removeprefix": str.removeprefix, "removesuffix": str.removesuffix,
    "Trim": str.strip, "TrimRight": str.rstrip, "TrimLeft": str.lstrip,
    "TrimPrefix": str.removeprefix, "TrimSuffix": str.removesuffix,
}  # fmt: skip


def texts(term: Term, depth: int = 0) -> list[str]:
    """The texts that a term may be, with a `HOLE` for each unknown part. There is at least one.

    A value that is known in one case and wholly unknown in another, as a default is, counts as
    known.
    """
    reading = term.reading
    reading.text_steps *= depth > 0
    if depth > _MAX_DEPTH or reading.text_steps > _MAX_STEPS:
        return [HOLE]
    traced = trace(term)
    reading.text_steps += reading.steps
    found = [text for one in traced for text in _texts(one, depth + 1)]
    known = [text for text in dict.fromkeys(found) if text != HOLE]
    return known[:_MAX_TEXTS] or [HOLE]


def texts_of(terms: Iterable[Term]) -> list[str]:
    """The texts of some terms, and of the items of those that are lists."""
    found = (text for term in terms for item in items(term) for text in texts(item))
    return list(dict.fromkeys(found))


def is_true(terms: Iterable[Term]) -> bool:
    return any(text.lower() == "true" for text in texts_of(terms))


def _texts(term: Term, depth: int) -> list[str]:
    if isinstance(term.expr, Text):
        parts = term.expr.parts
        return _joined([p] if isinstance(p, str) else texts(term.at(p), depth) for p in parts)
    if not term.call or functions(term):
        return [HOLE]
    name, receiver, arguments = term.name, term.receiver, term.arguments
    on_text = bool(receiver and any(isinstance(one.expr, Text) for one in trace(receiver)))
    if receiver and on_text:
        arguments = [receiver, *arguments]
    given = [texts(argument, depth) for argument in arguments[:8]]
    if not given:
        return [HOLE]
    if name in ("format", "formatted", "Sprintf", "sprintf", "Format"):
        named = {key: texts(value, depth)[0] for key, value in term.keywords.items()}
        rest = [one[0] for one in given[1:]]
        return [_formatted(text, rest, named) for text in given[0]]
    if name in ("Join", "JoinPath", "join", "urljoin") and not on_text and len(given) > 1:
        extra = "(?<=[^:]/)/+|(?<=^/)/+" + "|(?<=.)/+$" * (name == "Join")  # Go's cleans the end
        return [re.sub(extra, "", text) for text in _joined(given, "/")]
    if name == "concat":
        return _joined(given)
    if name in _TRIMS and len(given) == 2:
        return [_TRIMS[name](text, given[1][0]) for text in given[0]]
    conversions = _CONVERSIONS if receiver else _CONVERSIONS + _CASTS
    if name in (_UNCHANGED if on_text else conversions) and len(given) == 1:
        return given[0]
    return given[-1] if name in _DEFAULTS and len(given) == 2 and "/" in given[1][0] else [HOLE]


def _joined(parts: Iterable[list[str]], between: str = "") -> list[str]:
    found = (between.join(one) for one in islice(product(*parts), _MAX_TEXTS))
    return [re.sub(f"{HOLE}+", HOLE, text[:_MAX_LENGTH]) for text in found]


def _formatted(template: str, given: list[str], named: dict[str, str]) -> str:
    """Fills `%s` and `{}`. A template with `%` in it keeps its braces, which are a route's."""
    rest, is_printf = iter(given), bool(re.search("%[a-z]", template))

    def filled(found: re.Match[str]) -> str:
        field = found[0]
        if field.startswith("%") != is_printf:
            return field
        if field in ("{{", "}}", "%%"):
            return field[0]
        key = "" if is_printf else field[1:-1].partition(":")[0]
        if key.isdecimal():
            return next(iter(given[int(key) :]), HOLE)
        return named.get(key, HOLE) if key else next(rest, HOLE)

    return _FIELD.sub(filled, template)
