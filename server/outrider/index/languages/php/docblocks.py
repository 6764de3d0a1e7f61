"""The tags of a docblock, and the types that they spell."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import NamedTuple

from outrider.index.facts import Apply, Expr, Typed, TypeOf
from outrider.index.languages.builder import built_in, either
from outrider.index.languages.php import ARRAY

_TAG = re.compile(
    r"""(?<=[\s*]) @(?:psalm-|phpstan-)?(?:template-(?=extends|implements|use))?
    (param|return|var|template|extends|implements|use|property|method)
    (?:-read|-write|-covariant|-contravariant)? [ \t]+ ([^@\r\n]*)""",
    re.VERBOSE,
)
_GENERIC_NAME = re.compile(r"([\w\\$-]+)(?:<(.*)>)?")
_SUBJECT = re.compile(r"[\s&.]*\$?(\w+)")
_NESTING = {**dict.fromkeys("<({[", 1), **dict.fromkeys(">)}]", -1)}
_LISTS = ("array", "iterable", "list", "non-empty-array", "non-empty-list")
_MAX_CHARACTERS = 200


class Tag(NamedTuple):
    """`@kind type $name`. A template's type is its bound."""

    kind: str
    type: str
    name: str
    at: int
    """The name's offset in the comment, in characters."""


def tags(comment: str) -> list[Tag]:
    """The tags that bear on types, in order."""
    found = []
    for tag in _TAG.finditer(comment):
        kind, text, start = tag[1], tag[2][:_MAX_CHARACTERS].removesuffix("*/"), tag.start(2)
        if kind == "method":
            pattern = r"(?:static\s+(?=\S+.*\s\w+\())?(.*?)\s*\b(?<!\\)(\w+)\("
            if method := re.match(pattern, text):
                found.append(Tag(kind, method[1], method[2], start + method.start(2)))
            continue
        first, *others = _split(text, " \t")
        words = [*filter(None, others), "", ""]
        if kind == "template":
            found.append(Tag(kind, words[1] if words[0] in ("of", "as") else "", first, start))
        elif first[:1] == "$" and first != "$this":  # the older order, `@var $cart Cart`
            found.append(Tag(kind, words[0], first[1:], start + 1))
        elif "$" in words[0] and (subject := _SUBJECT.match(text, len(first))):
            found.append(Tag(kind, first, subject[1], start + subject.start(1)))
        else:
            found.append(Tag(kind, first, "", start))
    return found


def type_of(text: str, named: Callable[[str], Expr]) -> Expr:
    """The type that a tag spells. `named` gives that of a name."""
    text = text.strip().removeprefix("?")
    if len(options := _split(text, "|&")) > 1:
        return either(type_of(option, named) for option in options)
    if text.endswith("[]"):
        return array_of(type_of(text[:-2], named))
    if text[:1] == "(" and text[-1:] == ")":
        return type_of(text[1:-1], named)
    if not (generic := _GENERIC_NAME.fullmatch(text)):
        return None
    name, listed = generic.groups()
    if not listed:
        return named(name)
    arguments = tuple(type_of(argument, named) for argument in _split(listed, ","))
    if name in _LISTS:
        return array_of(arguments[-1])
    if name == "class-string":
        return TypeOf(TypeOf(Typed(arguments[0])))
    if name.endswith(("Traversable", "Iterator", "IteratorAggregate", "Generator")):
        arguments = (None, *arguments) if len(arguments) == 1 else arguments
    base = named(name)
    if name.endswith("Collection"):  # it is mostly a library's, whose loops we cannot see into
        return either([Apply(base, arguments), array_of(arguments[-1])])
    return base if name in ("static", "self") else base and Apply(base, arguments)


def array_of(element: Expr) -> Expr:
    return built_in(ARRAY, None, element)


def _split(text: str, separators: str) -> list[str]:
    """Splits a text at the separators that are outside all brackets."""
    pieces, start, depth = [], 0, 0
    for at, character in enumerate(text):
        depth += _NESTING.get(character, 0)
        if not depth and character in separators:
            pieces.append(text[start:at])
            start = at + 1
    return [*pieces, text[start:]]
