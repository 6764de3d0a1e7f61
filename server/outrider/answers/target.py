"""From what a user or a model calls a symbol to the one declaration that is meant."""

from __future__ import annotations

import difflib
import re

from outrider.answers import unseen
from outrider.answers.answer import holder, plain
from outrider.answers.intent import Target
from outrider.answers.places import MAX_CHOICES, Ambiguous, as_place, ending_in, path_of
from outrider.answers.subject import Subject
from outrider.base.errors import OutriderError
from outrider.base.printable import counted
from outrider.base.requests import Cursor
from outrider.index.model import Span, Symbol
from outrider.index.queries import borrowed
from outrider.index.queries.excerpts import lines_holding, word_at
from outrider.index.queries.occurrences import occurrences
from outrider.index.queries.symbols import role_of
from outrider.index.search.roles import FOLDER_FILES, is_source
from outrider.index.snapshot import Snapshot
from outrider.workspace.text import Text

MAX_NAME_CHARACTERS = 1_000
_PLACES = 3
_TYPES = ("class", "interface", "enum")


class UnknownSymbol(OutriderError):
    pass


def find(snapshot: Snapshot, target: Target) -> Symbol:
    """The one symbol that a target means. Raises `UnknownSymbol` or `Ambiguous` otherwise.

    A name is `Class.method`, a dotted name, a path, `path:Class.method` or `path:line[:name]`.
    """
    return subject(snapshot, target).symbol


def subject(snapshot: Snapshot, target: Target) -> Subject:
    """What `find` gives, marked as a guess if it was a use that only a name ties to the symbol."""
    if isinstance(target, Symbol):
        return Subject(target)
    if isinstance(target, Cursor):
        text = snapshot.read(snapshot.workspace.find(str(target.file)))
        return _at(snapshot, text, target.line, target.column) or _on_line(
            snapshot, text, target.line
        )
    name = target.strip().strip("`").removesuffix("()")
    if not name or len(name) > MAX_NAME_CHARACTERS:
        raise OutriderError(
            "Give a name such as Class.method, or a place as path:line, "
            f"in 1 to {MAX_NAME_CHARACTERS:,} characters."
        )
    if not (place := as_place(name)):
        is_whole = name.endswith("!") and declared(snapshot, name)  # Ruby's `save!` is not `save`
        return Subject(_by_name(snapshot, name if is_whole else _undecorated(name)))
    text, line, word = snapshot.read(path_of(snapshot.workspace, place[0])), place[1], place[2]
    if not word:
        return _on_line(snapshot, text, line)
    if found := _at(snapshot, text, line, _column_of(text, line, word)):
        return found
    raise _undeclared(snapshot, word, [])


def near_misses(snapshot: Snapshot, name: str) -> list[Symbol]:
    """What a name that nothing declares may be a misspelling of."""
    owner = ".".join(_parts(name)[:-1])
    nearby = [*snapshot.lookup(owner), *(hit.symbol for hit in snapshot.search(name, 20))]
    files = list(dict.fromkeys(symbol.path for symbol in nearby))[:MAX_CHOICES]
    near = _closest(name, [symbol for path in files for symbol in snapshot.outline(path)])
    # In `app.send`, the first part is often whatever some caller named its variable.
    namesakes = _preferred(snapshot.lookup(_parts(name)[-1])) if owner else []
    return near or namesakes[:MAX_CHOICES]


def undeclared_member(snapshot: Snapshot, name: str) -> str:
    """The last part of `Class.member`, if that class is declared. Else nothing."""
    *owner, member = _parts(name) or [""]
    types = (at for at in snapshot.lookup(".".join(owner)) if at.kind in _TYPES)
    return member if owner and any(types) else ""


def candidates(snapshot: Snapshot, name: str, most: int = MAX_CHOICES) -> list[Symbol]:
    """Like `find`, but a name that up to `most` symbols share gives them all."""
    try:
        return [find(snapshot, name)]
    except Ambiguous as error:
        if not 0 < len(error.symbols) <= most:
            raise
        return list(error.symbols)


def declared(snapshot: Snapshot, name: str) -> list[Symbol]:
    """All that a plain or dotted name may mean, an inherited member included."""
    parts = _parts(name)
    if (found := snapshot.lookup(".".join(parts))) or len(parts) < 2:
        return _likeliest(found, name)
    # A crate or a root package goes by the project's name, which no folder inside has.
    if parts[0] in snapshot.workspace.projects and not any(
        f"/{parts[0]}/" in f"/{path}" for path in snapshot.workspace.paths()
    ):
        return declared(snapshot, ".".join(parts[1:]))
    owners = _preferred(snapshot.lookup(".".join(parts[:-1])))
    seen: set[Symbol] = set()
    while owners and not found:
        seen.update(owners)
        owners = [base for owner in owners for base in snapshot.bases(owner) if base not in seen]
        found = [m for owner in owners for m in snapshot.members(owner) if m.name == parts[-1]]
    return _preferred(found)


def modules(snapshot: Snapshot, name: str) -> list[Symbol]:
    """The files that a dotted name or the ending of a path may mean."""
    ending = re.escape("/".join(_parts(name)))
    pattern = rf"(?:^|/)(?:{re.escape(name)}|{ending}(?:/(?:{'|'.join(FOLDER_FILES)}))?\.\w+)$"
    last = "".join(_parts(name)[-1:])
    named = (p for p in snapshot.workspace.paths() if last in p and re.search(pattern, p))
    paths = (p for p in named if is_source(p) or p.endswith(name))  # `order_items` is no fixture
    return [snapshot.whole_file(text.path) for text in snapshot.scan(paths)]


def _by_name(snapshot: Snapshot, name: str) -> Symbol:
    """What a name, a path or `path:name` means."""
    # A PHP namespace, and no path of Windows.
    if "\\" in name and snapshot.lookup(re.split("::|->", name)[0]):
        name = ".".join(_parts(name.replace("\\", ".")))
    inside = re.fullmatch(r"(.*?(?:[/\\][^:]*|\.\w+))::?(.+)", name)
    if inside and re.fullmatch(r"[\w.]+", inside[1]) and not is_source(inside[1]):
        name = name.replace("::", ".").replace(":", ".")  # Python's `package.module:name`
    elif inside:
        outline = snapshot.outline(path := path_of(snapshot.workspace, inside[1]))
        ending = "." + ".".join(_parts(inside[2]))
        if found := [symbol for symbol in outline if f".{symbol.qualified}".endswith(ending)]:
            return _sole(inside[2], _likeliest(found, inside[2]))
        raise _undeclared(snapshot, inside[2], _closest(inside[2], outline), path)
    if "/" in name or "\\" in name:
        return snapshot.whole_file(path_of(snapshot.workspace, name))
    found = declared(snapshot, name) or modules(snapshot, name) or member_of_value(snapshot, name)
    found = found or from_a_library(snapshot, name)
    if found:
        return _sole(name, found)
    if "." in name:  # it may be a file's name
        paths = ending_in(snapshot.workspace.paths(), name)
        snapshot.workspace.check_read(paths[0] if paths else name)
    raise _undeclared(snapshot, name, near_misses(snapshot, name))


def _at(snapshot: Snapshot, text: Text, line: int, column: int) -> Subject | None:
    """What the name at a place means. None if no name is there: a keyword or a remark is none."""
    if not (word := word_at(text, line, column)):
        return None
    name, span = word
    if found := snapshot.definitions(text.path, line, column):
        symbol = _sole(name, found)
        return Subject(snapshot.whole_file(symbol.path) if symbol.kind == "module" else symbol)
    from outrider.index.queries.call_graph import is_outside

    outside = is_outside(snapshot, span)
    if outside and (inherited := snapshot.resolve(lambda at: borrowed.called_at(at, span))):
        return Subject(inherited)
    if not outside and (found := snapshot.lookup(name)):
        return Subject(symbol := _sole(name, found), is_guess=symbol.span != span)
    if outside is None and (snapshot.store.language(text.path) or not is_source(text.path)):
        return None  # only a parser can tell a keyword from a name
    unread = plain(unseen.not_read(snapshot, only_code=True))
    where = "the files that are parsed" if outside is None else "this workspace"
    raise UnknownSymbol(
        f"{name}, at {text.path}:{line}, is not declared in {where}. It "
        f"{'belongs' if outside else 'may belong'} to the language or to a dependency. To report "
        f"on the code around it, give {text.path}:{line}. {unread}".strip()
    )


def from_a_library(snapshot: Snapshot, dotted: str) -> list[Symbol]:
    """What `Class.method` means where the class inherits the method from outside the workspace."""
    *owner, name = _parts(dotted) or [""]
    types = [s for s in _preferred(snapshot.lookup(".".join(owner))) if s.kind in _TYPES]
    found = (snapshot.about(t, lambda at, holder: borrowed.named(at, holder, name)) for t in types)
    return list(filter(None, found))


def member_of_value(snapshot: Snapshot, dotted: str) -> list[Symbol]:
    """What `variable.name` means where the code writes it."""
    from outrider.index.queries.call_graph import selected_member

    holder, _, name = dotted.rpartition(".")
    values = [s for s in snapshot.lookup(holder) if s.kind in ("variable", "field")]
    uses = (use.span for value in values[:_PLACES] for use in snapshot.references(value))
    for at in uses:
        if selected_member(snapshot, at).removesuffix("(…)") == f".{name}":
            found = snapshot.definitions(at.path, at.line, at.end_column + len(name))
            if found := [symbol for symbol in found if symbol.name == name]:
                return found
    return []


def _on_line(snapshot: Snapshot, text: Text, line: int) -> Subject:
    """What a line declares, or else lies in."""
    _check_line(text, line)
    declared = (symbol for symbol in snapshot.outline(text.path) if symbol.span.line == line)
    return Subject(next(declared, None) or holder(snapshot, Span(text.path, line, 0, 0)))


def _undecorated(name: str) -> str:
    """Strips what code and traces write around a name: `(*T).f`, `T<U>`, `@f`, `f(x)`."""
    name = re.sub(r"^(?:[\w./-]+\.)?\(\*(\w+)\)(?=\.)", r"\1", name)
    if "/" in name or "\\" in name:
        return name
    around = (
        r"^(?:@|new |(?:crate|self|super)::)|\.prototype(?=\.)|(?<=\w)(?:(?:::)?<.*>|\(.*\)$|!$)"
    )
    return re.sub(around, "", name)


def _parts(name: str) -> list[str]:
    return [part for part in re.split(r"\.|::\$?|->|(?<=\w)#", name) if part]


def _likeliest(symbols: list[Symbol], name: str) -> list[Symbol]:
    """Narrows namesakes: a whole name beats one that only ends so, and anything beats a field."""
    dotted, symbols = ".".join(_parts(name)), _preferred(symbols)
    whole = [symbol for symbol in symbols if symbol.qualified == dotted]
    if whole and ("." in dotted or all(symbol.kind in _TYPES for symbol in whole)):
        return whole
    # Where a constructor has its class's name, the name alone means the class.
    made = {f"{symbol.qualified}.{symbol.name}" for symbol in symbols if symbol.kind in _TYPES}
    return [s for s in symbols if s.kind != "field" and s.qualified not in made] or symbols


def _preferred(symbols: list[Symbol]) -> list[Symbol]:
    """Keeps the project's own symbols, if there are any, and the longest of some overloads."""
    longest: dict[tuple[str, str], Symbol] = {}
    for symbol in sorted(symbols, key=lambda s: (s.path, s.first_line - s.last_line, s.span)):
        longest.setdefault((symbol.path, symbol.qualified), symbol)
    unique = sorted(longest.values(), key=lambda symbol: symbol.span)
    own = [s for s in unique if not any(role_of(s))]
    return own or unique


def _sole(name: str, symbols: list[Symbol]) -> Symbol:
    if len(found := _preferred(symbols)) > 1:
        raise Ambiguous(f"{name} could be any of {len(found)} symbols", _rows(found), found)
    return found[0]


def _rows(symbols: list[Symbol]) -> list[str]:
    return [f"{s.path}:{s.span.line}  {s.kind} {s.qualified}" for s in symbols]


def _closest(name: str, symbols: list[Symbol]) -> list[Symbol]:
    by_name = {(s.qualified if "." in name else s.name).lower(): s for s in reversed(symbols)}
    return [by_name[key] for key in difflib.get_close_matches(name.lower(), by_name, 3, 0.75)]


def _undeclared(snapshot: Snapshot, name: str, near: list[Symbol], path: str = "") -> UnknownSymbol:
    """Says what is near the name, where it is written, and what was not read."""
    lines = [f"No symbol named {name} was found in {path or 'this workspace'}."]
    written = [] if path else [at.span for _, at in lines_holding(snapshot, name)]
    limits = [unseen.not_parsed(snapshot, (at.path for at in written))]
    limits += [] if path else [unseen.not_read(snapshot, only_code=True)]
    unread = "\n".join(filter(None, map(plain, limits)))
    if near:
        lines[0] += "\n  ".join([" Did you mean one of these?", *_rows(near)])
    elif unread:
        elsewhere = ", or belong to a dependency" if snapshot.store.paths else ""
        lines[0] += f" It may be in a file that is named below{elsewhere}."
    elif not path:
        lines[0] += " It may belong to a dependency, or to a language that is not parsed."
    if written:
        first = ", ".join(f"{at.path}:{at.line}" for at in written[:_PLACES])
        lines.append(f"It is written on {counted(len(written), 'line')}: see {first}.")
    return UnknownSymbol("\n".join([*lines, unread]).strip())


def _check_line(text: Text, line: int) -> None:
    if not 1 <= line <= len(text.lines):
        raise OutriderError(f"{text.path} has no line {line}. Give 1 to {len(text.lines)}.")


def _column_of(text: Text, line: int, name: str) -> int:
    _check_line(text, line)
    for written in (name, last) if (last := name.rpartition(".")[2]) else ():
        for first, *_ in occurrences(text, written):
            if first.span.line == line:
                return first.span.end_column - len(last.encode(errors="replace"))
    raise UnknownSymbol(f"{name} is not written on line {line} of {text.path}. Check the line.")
