"""From what a user or a model calls a symbol to the one declaration that is meant."""

from __future__ import annotations

import difflib
import re
from functools import partial
from itertools import islice

from outrider.answers.places import MAX_CHOICES, Ambiguous, as_place, path_of
from outrider.answers.scanning import SCANNED, holding, span_of
from outrider.answers.sources import members, read, whole_file
from outrider.answers.spelled import anywhere
from outrider.answers.wording import is_own, is_test_code
from outrider.base.errors import OutriderError
from outrider.base.printable import counted
from outrider.index.index import Index
from outrider.index.model import Symbol
from outrider.index.search.roles import FOLDER_FILES, is_generated, is_source
from outrider.workspace.files import Workspace
from outrider.workspace.text import Text

MAX_NAME_CHARACTERS = 1_000
_PLACES, _USES_TRIED = 3, 50
_TYPES = ("class", "interface", "enum")


class UnknownSymbol(OutriderError):
    pass


async def find_symbol(index: Index, name: str) -> Symbol:
    """For `Class.method`, a dotted name, a path, `path:Class.method` or `path:line[:name]`."""
    name = name.strip().strip("`").removesuffix("()")
    if not name or len(name) > MAX_NAME_CHARACTERS:
        raise OutriderError(
            "Give a name such as Class.method, or a place as path:line, "
            f"in 1 to {MAX_NAME_CHARACTERS:,} characters."
        )
    if place := as_place(name):
        text, line, word = await _open_file(index, place[0]), place[1], place[2]
        if word:
            return await symbol_at(index, text.path, line, _column_of(text, line, word))
        return await _on_line(index, text, line)
    name = _undecorated(name)
    inside = re.fullmatch(r"(.*?(?:[/\\][^:]*|\.\w+))::?(.+)", name)
    if inside and re.fullmatch(r"[\w.]+", inside[1]) and not is_source(inside[1]):
        name = name.replace("::", ".").replace(":", ".")  # Python's `package.module:name`
    elif inside:
        text = await _open_file(index, inside[1])
        outline = await index.outline(text.path)
        ending = "." + ".".join(_parts(inside[2]))
        if found := [symbol for symbol in outline if f".{symbol.qualified}".endswith(ending)]:
            return _sole(inside[2], _likeliest(found, inside[2]))
        raise _unknown(inside[2], text.path, _closest(inside[2], outline))
    if "/" in name or "\\" in name:
        return whole_file(await _open_file(index, name))
    if (
        found := await declared(index, name)
        or await modules(index, name)
        or await _member_of_value(index, name)
    ):
        return _sole(name, found)
    error = _unknown(name, "this workspace", await near_misses(index, name))
    if re.fullmatch(r"[\w$]+", name) and (written := await anywhere(index, name)):
        spans = [r.span for r in sorted(written, key=lambda r: not is_own(r))]
        first = ", ".join(f"{at.path}:{at.line}" for at in spans[:_PLACES])
        raise UnknownSymbol(
            f"{error}\nIt is written on {counted(len(spans), 'line')}: see {first}."
        )
    raise error


async def symbol_at(index: Index, path: str, line: int, column: int) -> Symbol:
    """What the cursor means: the name under it, or else the declaration around it."""
    text = await read(index, path)
    if word := _word_at(text.line(line), column):
        if found := await index.definitions(path, line, column):
            symbol = _sole(word, found)
            return whole_file(await read(index, symbol.path)) if symbol.kind == "module" else symbol
        if found := await index.lookup(word):
            return _sole(word, found)
    return await _on_line(index, text, line)


async def near_misses(index: Index, name: str) -> list[Symbol]:
    """What a name that nothing declares may be a misspelling of."""
    owner = ".".join(_parts(name)[:-1])
    nearby = [*await index.lookup(owner), *(hit.symbol for hit in await index.search(name, 20))]
    files = list(dict.fromkeys(symbol.path for symbol in nearby))[:MAX_CHOICES]
    near = _closest(name, [symbol for path in files for symbol in await index.outline(path)])
    # In `app.send`, the first part is often whatever some caller named its variable.
    namesakes = _preferred(await index.lookup(_parts(name)[-1])) if owner else []
    return near or namesakes[:MAX_CHOICES]


async def candidates(index: Index, name: str) -> list[Symbol]:
    """Like `find_symbol`, but a name that a few symbols share gives them all."""
    try:
        return [await find_symbol(index, name)]
    except Ambiguous:
        found = await declared(index, name.strip().strip("`").removesuffix("()"))
        if not 0 < len(found) <= MAX_CHOICES:
            raise
        return found


async def declared(index: Index, name: str) -> list[Symbol]:
    """All that a plain or dotted name may mean, an inherited member included."""
    parts = _parts(name)
    if (found := await index.lookup(".".join(parts))) or len(parts) < 2:
        return _likeliest(found, name)
    if await index.offload(partial(_is_root, index.workspace, parts[0])):
        return await declared(index, ".".join(parts[1:]))
    owners = _preferred(await index.lookup(".".join(parts[:-1])))
    seen: set[Symbol] = set()
    while owners and not found:
        seen.update(owners)
        owners = [base for owner in owners for base in await index.bases(owner) if base not in seen]
        found = [m for owner in owners for m in await members(index, owner) if m.name == parts[-1]]
    return _preferred(found)


async def modules(index: Index, name: str) -> list[Symbol]:
    """The files that a dotted name or the ending of a path may mean."""
    ending = re.escape("/".join(_parts(name)))
    pattern = rf"(?:^|/)(?:{re.escape(name)}|{ending}(?:/(?:{'|'.join(FOLDER_FILES)}))?\.\w+)$"
    paths = await index.offload(
        lambda: [path for path in index.workspace.paths() if re.search(pattern, path)]
    )
    return [whole_file(await read(index, path)) for path in paths]


async def _member_of_value(index: Index, dotted: str) -> list[Symbol]:
    """What `variable.name` means where the code writes it."""
    holder, _, name = dotted.rpartition(".")
    values = [s for s in await index.lookup(holder) if s.kind in ("variable", "field")]
    if not (values and name):
        return []
    written = re.compile(rf"(?<![\w$])({re.escape(values[0].name)})[?!]?\.({re.escape(name)})\b")
    texts = await holding(index, name, is_source)
    uses = (
        [span_of(text, number, *match.span(group)) for group in (1, 2)]
        for text in texts
        for number, line in enumerate(text.lines, 1)
        if (match := written.search(line[:SCANNED]))
    )
    for value, member in await index.offload(lambda: list(islice(uses, _USES_TRIED))):
        if set(values) & set(await index.definitions(value.path, value.line, value.column)):
            return await index.definitions(member.path, member.line, member.column)
    return []


async def _open_file(index: Index, name: str) -> Text:
    return await read(index, await index.offload(partial(path_of, index.workspace, name)))


async def _on_line(index: Index, text: Text, line: int) -> Symbol:
    _check_line(text, line)
    outline = await index.outline(text.path)
    declared = next((symbol for symbol in outline if symbol.span.line == line), None)
    return declared or await index.enclosing(text.path, line) or whole_file(text)


def _is_root(workspace: Workspace, name: str) -> bool:
    """A crate or a root package goes by the project's name, which no folder inside has. Blocks."""
    return name in workspace.projects and not any(
        f"/{name}/" in f"/{path}" for path in workspace.paths()
    )


def _undecorated(name: str) -> str:
    """Without what code and stack traces write around a name: `(*T).f`, `T<U>`, `@f`, `f(x)`."""
    name = re.sub(r"^(?:[\w./-]+\.)?\(\*(\w+)\)(?=\.)", r"\1", name)
    if "/" in name or "\\" in name:
        return name
    around = (
        r"^(?:@|new |(?:crate|self|super)::)|\.prototype(?=\.)|(?<=\w)(?:(?:::)?<.*>|\(.*\)$|!$)"
    )
    return re.sub(around, "", name)


def _parts(name: str) -> list[str]:
    return [part for part in re.split(r"\.|::|(?<=\w)#", name) if part]


def _likeliest(symbols: list[Symbol], name: str) -> list[Symbol]:
    """A name in full wins over a longer one that ends in it, and anything wins over a field."""
    dotted, symbols = ".".join(_parts(name)), _preferred(symbols)
    whole = [symbol for symbol in symbols if symbol.qualified == dotted]
    if whole and ("." in dotted or all(symbol.kind in _TYPES for symbol in whole)):
        return whole
    return [symbol for symbol in symbols if symbol.kind != "field"] or symbols


def _preferred(symbols: list[Symbol]) -> list[Symbol]:
    """The project's own, if it has any. Of overloads, the longest stands for all."""
    longest: dict[tuple[str, str], Symbol] = {}
    for symbol in sorted(symbols, key=lambda s: (s.path, s.first_line - s.last_line, s.span)):
        longest.setdefault((symbol.path, symbol.qualified), symbol)
    unique = sorted(longest.values(), key=lambda symbol: symbol.span)
    own = [s for s in unique if not is_test_code(s) and not is_generated(s.path)]
    return own or unique


def _sole(name: str, symbols: list[Symbol]) -> Symbol:
    first, *others = _preferred(symbols)
    if not others:
        return first
    raise Ambiguous(f"{name} could be any of {len(others) + 1} symbols", _rows([first, *others]))


def _rows(symbols: list[Symbol]) -> list[str]:
    return [f"{s.path}:{s.span.line}  {s.kind} {s.qualified}" for s in symbols]


def _closest(name: str, symbols: list[Symbol]) -> list[Symbol]:
    by_name = {(s.qualified if "." in name else s.name).lower(): s for s in reversed(symbols)}
    return [by_name[key] for key in difflib.get_close_matches(name.lower(), by_name, 3, 0.75)]


def _unknown(name: str, where: str, near: list[Symbol]) -> UnknownSymbol:
    problem = f"No symbol named {name} was found in {where}."
    if not near:
        return UnknownSymbol(
            f"{problem} It may belong to a dependency, or to a language that is not parsed. "
            "Search for it, then give its place as path:line."
        )
    return UnknownSymbol("\n  ".join([f"{problem} Did you mean one of these?", *_rows(near)]))


def _check_line(text: Text, line: int) -> None:
    if not 1 <= line <= len(text.lines):
        raise OutriderError(f"{text.path} has no line {line}. Give 1 to {len(text.lines)}.")


def _column_of(text: Text, line: int, name: str) -> int:
    _check_line(text, line)
    source, last = text.line(line), name.rpartition(".")[2]
    for written in (name, last):
        if last and (found := re.search(rf"(?<![\w$]){re.escape(written)}(?![\w$])", source)):
            return len(source[: found.end() - len(last)].encode(errors="replace"))
    raise UnknownSymbol(f"{name} is not written on line {line} of {text.path}. Check the line.")


def _word_at(line: str, column: int) -> str:
    at = len(line.encode(errors="replace")[:column].decode(errors="ignore"))
    return next((m[0] for m in re.finditer(r"[\w$]+", line) if m.start() <= at <= m.end()), "")
