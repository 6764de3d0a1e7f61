"""The ways in which frameworks write URL patterns. Each reads a text as a `Pattern`."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator

from outrider.index.wiring.patterns import CLOSE, HOLE, OPEN, SLASH, UNKNOWN, Pattern, Piece

Syntax = Callable[[str], Pattern]
Form = tuple[str, Callable[[re.Match[str]], Iterable[Piece]]]
"""A regular expression for one construct, and the pieces that a match stands for."""

_UUID = "[0-9a-fA-F-]{32,36}"
_TYPES = {"int": r"-?\d+", "long": r"-?\d+", "float": r"-?[\d.]+", "uuid": _UUID, "guid": _UUID}
_TYPES |= {"slug": r"[-\w]+", "alpha": "[A-Za-z]+", "bool": "(?i:true|false)"}
"""Named constraints. Any other name constrains nothing."""
_NESTED_BRACES = r"(?:[^{}]|\{[^{}]*\})*"


def syntax(*forms: Form) -> Syntax:
    """The syntax in which these constructs are special, and all else is plain text."""

    def read(text: str) -> Pattern:
        every = [(re.compile(form), make) for form, make in (*forms, (HOLE, lambda _: [UNKNOWN]))]
        pieces: list[Piece] = []
        at = 0
        while at < len(text):
            found, make = next(
                ((found, make) for form, make in every if (found := form.match(text, at))),
                (None, None),
            )
            pieces += make(found) if found and make else [Piece("text", text[at])]
            at = found.end() if found else at + 1
        return _balanced(pieces)

    return read


def parameter(name: str, constraint: str = "", *, is_rest: bool = False) -> Piece:
    """A parameter, whose constraint is a regular expression or the name of a type."""
    is_rest = is_rest or constraint in ("path", ".*", ".+")
    if re.fullmatch(r"[A-Za-z_]\w*(?:\(.*\))?(?::.*)?", constraint) or HOLE in constraint:
        constraint = _TYPES.get(re.split(r"\W", constraint)[0], "")
    constraint = constraint.removeprefix("^").removesuffix("$")
    return Piece("rest" if is_rest else "blank", name, constraint)


def _optional(found: re.Match[str], piece: Piece, *, is_optional: bool) -> list[Piece]:
    """An optional parameter takes the slash before it along."""
    pieces = [SLASH, piece] if found["slash"] else [piece]
    return [OPEN, *pieces, CLOSE] if is_optional else pieces


def _braced(found: re.Match[str]) -> list[Piece]:
    constraint = (found["constraint"] or found["angled"] or "").strip()
    is_optional = bool(found["default"]) or bool(re.fullmatch(r"[\w():]+\?", constraint))
    is_rest = bool(found["stars"] or found["dots"])
    piece = parameter(found["name"], constraint.rstrip("?" * is_optional), is_rest=is_rest)
    return _optional(found, piece, is_optional=is_optional)


def _after_colon(found: re.Match[str]) -> list[Piece]:
    piece = parameter(found["name"], is_rest=found["count"] in ("*", "+"))
    piece = piece._replace(regex=found["round"] or found["curly"] or "")
    return _optional(found, piece, is_optional=found["count"] in ("?", "*"))


BRACES: Form = (
    r"(?P<slash>/)?\{\s*(?P<stars>\**)(?P<name>\w[\w-]*|(?=:))(?P<dots>\.\.\.)?(?:<(?P<angled>[^>]*)>)?"
    rf"\s*(?::(?P<constraint>{_NESTED_BRACES})|(?P<default>[?=][^}}]*))?\}}",
    _braced,
)
r"""`{id}`, `{id:int}`, `{id:\d+}`, `{id<\d+>}`, `{id?}`, `{id=1}`, `{*rest}` and `{rest...}`."""
COLON: Form = (
    r"(?P<slash>/)?:(?P<name>[A-Za-z_]\w*)"
    rf"(?:\((?![/.:])(?P<round>(?:[^()]|\([^()]*\))*)\)|\{{(?![/.:])(?P<curly>{_NESTED_BRACES})\}})?"
    r"(?P<count>[?*+]?)",
    _after_colon,
)
r"""`:id`, `:id?`, `:rest*`, `:id(\d+)` and `:id{\d+}`."""
ANGLES: Form = (
    r"<(?:(?P<type>\w+)(?:\(.*?\))?:)?(?P<name>\w+)>",
    lambda found: [parameter(found["name"], found["type"] or "")],
)
"""`<id>` and `<int:id>`."""
STAR: Form = r"\*+(\w*)", lambda found: [Piece("rest", found[1])]
"""`*` and `*rest`, which take all that is left."""
GLOB: Form = (
    r"/\*\*|\*",
    lambda found: [Piece("blank")] if found[0] == "*" else [OPEN, SLASH, Piece("rest"), CLOSE],
)
"""`*` within one segment, and `/**` for any number."""
FINAL_SLASH: Form = r"/$", lambda _: ()
"""A final slash that makes no difference."""
PARENTHESES: Form = r"[()]", lambda found: [OPEN if found[0] == "(" else CLOSE]
"""`(/page/:page)` is optional."""
OPTIONAL_BRACES: Form = r"[{}]", lambda found: [OPEN if found[0] == "{" else CLOSE]
"""`{/:page}` is optional."""

_GROUP = r"(?:\\.|\[(?:\\.|[^\]\\])*\]|[^()\\\[]|%s)*+"
_BALANCED = _GROUP % (r"\(%s\)" % (_GROUP % (r"\(%s\)" % (_GROUP % r"\([^()]*\)"))))
_COUNT = r"(?:[?*+]|\{[\d,]+\})\??"
_ATOM = re.compile(
    rf"(?:\((?:\?P?<(?P<name>\w+)>|(?P<mode>\?[:!=]|\?<[!=]))?(?P<inner>{_BALANCED})\)"
    rf"|(?P<set>\[(?:\\.|[^\]\\])*\]|\\[dDwWsS]|\.(?={_COUNT}))|(?P<anchor>[$^]|\\[AZzb])"
    rf"|\\?(?P<text>.))(?P<count>{_COUNT})?",
    re.DOTALL,
)


def regex(text: str) -> Pattern:
    """Reads a regular expression. Its groups and character sets become parameters."""
    return _balanced(_atoms(text))


def _atoms(text: str) -> Iterator[Piece]:
    for found in _ATOM.finditer(text):
        inner, is_optional = found["inner"], found["count"] == "?"
        if found["anchor"] or found["mode"] not in (None, "?:"):
            continue
        yield from [OPEN] * is_optional
        if found["text"] and (is_optional or not found["count"]):
            yield UNKNOWN if found["text"] == HOLE else Piece("text", found["text"])
        elif inner and not found["name"] and "|" not in inner and re.search(r"(?<!\^)/", inner):
            yield from _atoms(inner)
        else:
            whole = found[0].removesuffix("?" * is_optional)
            kind = "rest" if re.search(r"(?<!\\)\.[*+]", whole) else "blank"
            yield parameter(found["name"] or "", f"(?:{whole})", is_rest=kind == "rest")
        yield from [CLOSE] * is_optional


def _balanced(pieces: Iterable[Piece]) -> Pattern:
    """Merges neighbouring texts, and mends brackets that have no partner."""
    found: list[Piece] = []
    depth = 0
    for piece in pieces:
        if piece.kind == "text" and found and found[-1].kind == "text":
            found[-1] = Piece("text", found[-1].text + piece.text)
        elif depth or piece != CLOSE:
            depth += (piece == OPEN) - (piece == CLOSE)
            found.append(piece)
    return (*found, *[CLOSE] * depth)
