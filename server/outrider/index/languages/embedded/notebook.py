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
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_RUNS_THE_LINE = r"%(?:time|timeit|prun|debug|memit)(?: +-[nrps] *\w+| +-\w+)* +"
_MAGIC_OR_CODE = re.compile(
    rf"""
    ^[ \t]*+ (?:[\w, ]++=\ *+)?+ (?: (?P<prefix>{_RUNS_THE_LINE.replace(" ", "[ ]")})
                                  | (?P<line>(?:%%?[a-zA-Z]|!(?!=)|\?)(?:\\\n|.)*+) )
    | ^[ \t]*+[\w.]++ (?P<help>\?\??) [ \t]*$
    | (?P<opens>[(\[{{]) | (?P<closes>[)\]}}]) | \#.*
    | \"\"\"(?s:.*?)\"\"\" | '''(?s:.*?)''' | (?P<unclosed>\"\"\"|''')(?s:.*)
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
    source, closing = _as_python(source) if projection.language == "python" else (source, "")
    for code, start, end in pieces:
        for kept in re.finditer(r"[^\0]+", source[at : at + len(code)]):
            last = end if kept.end() == len(code) else start + kept.end()
            projection.spell(kept[0], start + kept.start(), last)
        at += len(code)
    projection.glue(f"\n{closing}\n")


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


def _as_python(source: str) -> tuple[str, str]:
    """A cell with NULs for what only IPython reads, and the code that closes what it leaves open.

    In brackets and strings, `%` and `!` are Python. An unfinished cell must not swallow the next.
    """
    closers: list[str] = []
    parts, at = [], 0
    while found := _MAGIC_OR_CODE.search(source, at):
        kind, end = found.lastgroup, found.end()
        if kind in ("opens", "unclosed"):
            closers.append(_CLOSERS.get(found[kind], found[kind]))
        elif kind == "closes":
            del closers[-1:]
        elif kind and closers:
            end = found.start(kind) + 1
        elif kind:
            stand_in = "0" if kind == "line" else ""  # a block or an assignment needs something
            parts += [source[at : found.start(kind)], stand_in.ljust(end - found.start(kind), "\0")]
            at = end
        parts.append(source[at:end])
        at = end
    return "".join(parts) + source[at:], "".join(reversed(closers))
