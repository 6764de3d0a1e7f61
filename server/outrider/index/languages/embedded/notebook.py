"""Reads the code cells of a Jupyter notebook as one program, in the order of the file."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from outrider.index.languages.embedded.projection import Projection
from outrider.index.languages.interpreters import language_run_by

_TOKEN = re.compile(r'"((?:[^"\\\n]++|\\.)*+)"(\s*+:)?|[{}\[\]]|".*')
_ESCAPE = re.compile(r'(?:\\u[0-9a-fA-F]{4})++|\\["\\/bfnrt]')
_CELLS = (("cells", ""), ("worksheets", "", "cells", ""))
"""The keys that lead to a cell, in formats 4 and 3. An item of a list has an empty key."""
_LANGUAGE_KEYS = (("metadata", "language_info", "name"), ("metadata", "kernelspec", "language"))
_DEEPEST = 6

_CELL_MAGIC = re.compile(r"\s*%%(\w+)")
_RUNS_THE_CELL = ("time", "timeit", "capture", "prun", "debug", "writefile", "file", "px")
_RUNS_THE_LINE = r"%(?:time|timeit|prun|debug|memit)(?: +-[nrps] *\w+| +-\w+)* +"
_MAGIC_OR_CODE = re.compile(
    rf"""
    ^[ \t]*+ (?:[\w, ]++=\ *+)?+ (?: (?P<prefix>{_RUNS_THE_LINE.replace(" ", "[ ]")})
                                  | (?P<line>(?:%%?[a-zA-Z]|!(?!=)|\?)(?:\\\n|.)*+) )
    | ^[ \t]*+[\w.]++ (?P<help>\?\??) [ \t]*$
    | (?P<opens>[(\[{{]) | (?P<closes>[)\]}}]) | \#.*
    | \"\"\"(?s:.*?)(?:\"\"\"|\Z) | '''(?s:.*?)(?:'''|\Z)
    | "(?:\\.|[^"\\\n])*+"? | '(?:\\.|[^'\\\n])*+'?
    """,
    re.VERBOSE | re.MULTILINE | re.ASCII,
)


@dataclass
class _Cell:
    kind: str = ""
    strings: list[tuple[int, int]] = field(default_factory=list)
    """Where its source is written, without the quotes."""


def project(text: str) -> Projection:
    cells, language = _read(text)
    projection = Projection(text, language, "data")
    for cell in cells:
        for start, end in cell.strings:
            projection.mark(start, end, "string" if cell.kind == "code" else "document")
        if cell.kind == "code":
            _add_cell(projection, cell)
    return projection


def language_of_kernel(text: str) -> str:
    """The name of the language that a notebook's code is in. Empty if that is not parsed."""
    return _read(text)[1]


def _add_cell(projection: Projection, cell: _Cell) -> None:
    pieces = [piece for at in cell.strings for piece in _decoded(projection.text, *at)]
    source, at = "".join(code for code, _, _ in pieces), 0
    if (magic := _CELL_MAGIC.match(source)) and magic[1] not in _RUNS_THE_CELL:  # `%%sql`
        return
    if projection.language == "python":
        source = _without_magics(source)
    for code, start, end in pieces:
        for kept in re.finditer(r"[^\0]+", source[at : at + len(code)]):
            last = end if kept.end() == len(code) else start + kept.end()
            projection.spell(kept[0], start + kept.start(), last)
        at += len(code)
    projection.glue("\n\n")


def _read(text: str) -> tuple[list[_Cell], str]:
    """The cells and their language. It reads on through JSON that a merge or a cut has broken."""
    cells: list[_Cell] = []
    path: list[str] = []
    key, language = "", ""
    for token in _TOKEN.finditer(text):
        if token[2]:
            key = token[1]
            continue
        keys = (*path[1:], key) if len(path) <= _DEEPEST else ()
        if token[0] in ("{", "["):
            path.append(key)
            if keys in _CELLS:
                cells.append(_Cell())
        elif token[1] is None:
            del path[len(path) - (token[0] in "]}") :]
        elif keys in _LANGUAGE_KEYS:
            language = token[1]
        elif cells and keys[:-1] in _CELLS and key == "cell_type":
            cells[-1].kind = token[1]
        elif cells and (own := keys if key else keys[:-1])[:-1] in _CELLS:
            cells[-1].strings += [token.span(1)] if own[-1] in ("source", "input") else []
        key = ""
    return cells, language_run_by(language or "python")


def _decoded(text: str, start: int, end: int) -> Iterator[tuple[str, int, int]]:
    """A JSON string's plain stretches and escapes, each with what it says and where it is."""
    for escape in _ESCAPE.finditer(text, start, end):
        yield text[start : escape.start()], start, escape.start()
        said = json.loads(f'"{escape[0]}"').replace("\r", " ").replace("\0", " ")
        yield said.encode(errors="replace").decode("latin-1"), *escape.span()
        start = escape.end()
    yield text[start:end], start, end


def _without_magics(source: str) -> str:
    """Turns what only IPython reads into NULs. In brackets and strings, `%` and `!` are Python."""
    depth = 0

    def blank(found: re.Match[str]) -> str:
        nonlocal depth
        if found.lastgroup is None:
            return found[0]
        if found.lastgroup in ("opens", "closes"):
            depth = depth + 1 if found["opens"] else max(depth - 1, 0)
            return found[0]
        if depth:
            depth = max(
                depth + sum(map(found[0].count, "([{")) - sum(map(found[0].count, ")]}")), 0
            )
            return found[0]
        kept = found.start(found.lastgroup) - found.start()
        stand_in = "0" if found["line"] else ""  # a block or an assignment needs something
        return (found[0][:kept] + stand_in).ljust(len(found[0]), "\0")

    return _MAGIC_OR_CODE.sub(blank, source)
