"""Lines that may run a symbol without writing its name. They are sought only if nothing uses it."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from posixpath import dirname, join, normpath

from inflection import camelize, pluralize, underscore

from outrider.index.model import Hook, Span, Symbol
from outrider.index.queries.by_string import attribute_name, property_name
from outrider.index.queries.dependents import VERY_COMMON, cost, is_inside, is_own
from outrider.index.queries.excerpts import around
from outrider.index.queries.hooks import finder_of, hooks
from outrider.index.queries.kinship import known_ancestors
from outrider.index.queries.symbols import role
from outrider.index.search.roles import is_document
from outrider.index.snapshot import CALLABLE, CONSTRUCTORS, Snapshot
from outrider.workspace.text import Text

_MOST_FILES, _MOST_SIGNS, _NEAR, _LONGEST_LINE = 400, 3, 6, 1_000
_WORD_START = r"(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|(?<=_)|(?=_)"
_COMMENT = re.compile(r"\s*(?://|/?\*|#(?!\[))")

_HOLE = r"[#$]?\{[^{}]*\}|%s|\$\w+"
_JOINED = r"""["']\s*[+.]\s*[\w$][^"'+]*?\s*[+.]\s*["']"""
_TEMPLATE = re.compile(
    rf"""([+.]\s*)?["'`]((?:[\w:.\\]|{_HOLE}|{_JOINED})++)["'`](\s*\+|\s+\.|\.(?=\$|\w+\(\$))?"""
)
"""A string that could spell a name, with the operators that join more to either end."""
_WITHOUT_NAMES = re.compile(r"\.(?:[ch](?:pp|xx)?|cc|rs)$")
"""Languages in which a running program cannot look a name up."""
_FINDS_TYPE = re.compile(
    r"constantize|const_get|forName|loadClass|GetType\([^)]|class_exists|new \$|getattr|globals\(\)"
    r"|import_string"
)
_FINDS_FUNCTION = re.compile(
    r"\b(?:[gG]et(?:Declared)?Method|MethodByName|getattr|globals"
    r"|method_exists|call_user_func\w*)[( ]|->\{?\$|\w\[[^\]]*[+`][^\]]*\]\(|\bthis\["
)
_FINDS_IN_RUBY = re.compile(r"\b(?:(?:public_)?send|try|respond_to\?)[( ]")

_SCANS = (
    r"typeof\(@\)\.IsAssignableFrom|(?:IsSubclassOf|AssignableTo|GetInterfaces\(\).*)[(<](?:typeof\()?@\b"
    r"|(?:[sS]ub(?:[cC]lasses|[tT]ypes)\w*|ServiceLoader\.load|Implementing)\(@(?:\.|::)class"
    r"|\b@\.(?:descendants|subclasses|__subclasses__)\b|(?:issubclass|is_subclass_of)\(.*\b@\b"
)
"""Ways to pick out the subtypes of `@`."""
_MAKES = re.compile(r"\b(?:CreateInstance|[gn]e[tw]Instance)\(")

_LOADS = re.compile(
    r"(?i)(?<!up)(?<!down)load|glob|scan|discover|read_?dir|listdir|require\.context|\bDir\[|iter_modules"
    r"|walk_packages|directory|migrat|require_?(?:all|dir)"
)
_IMPORTS = re.compile(r"\b(?:import\w*|__import__|require)\(")
_FOLDER = re.compile(r"""["'`](?:[#$]\{[^{}]*\})?([\w./@~-]+)(["'`]|\*\*|\*|[#$]?\{)""")

_HERE = "__dirname __DIR__ __dir__ __path__ __file__ dirname glob context"
_OWN_FOLDER = re.compile(
    r"(?:(?<!dirname\()__(?:dirname|DIR__|dir__|path__)|meta\.dirname|(?<!dirname\(os\.path\.)"
    r"dirname\(__file__\)|__file__\)\.parent)"
    r"""(?:\)(?!\s*[,+/.]\s*["'])|, (?:\{|__name__|prefix)|(?:[\s,+}"'`/]|\.(?!\.)|r?glob\()+\*)"""
    r"""|\b(?:glob|context)(?:<.*>)?\(["']\.(?:/?["']|/\*)"""
)
"""A file's own folder, with no path below it. It holds one of the words `_HERE`."""

_SCRIPT = re.compile(r"\.(?:[cm]?[jt]sx?|vue|svelte)$")
_PASSES = re.compile(r"(?:[(,]\s*\[?\{|=\{\{|\breturn [\[{]|[\w>]\()\s*$")
"""Ends a line that opens an argument, a tag's attribute or a result."""
_DEFINES = re.compile(r"\bdefine(?:Store|Component)\(")
"""What these are given is used by name, as a class's members are."""
_NESTS = re.compile(r"\s*(?:\S+: )?[\[{]+\s*")

_STRING = "[\"']@[\"']"
_SHORT_NAMES = (
    (".php", r"create(\w+)Driver", rf"\bdriver\({_STRING}"),
    (".cs", r"(\w+)ViewComponent", rf"Invoke\w*\({_STRING}|<vc:@[\s/>]|Component\w* = {_STRING}"),
    (".cs", r"(\w+)TagHelper", r"<@[\s/>]"),
    ((".java", ".kt"), r"([A-Z][a-z\d]\w*)", r'(?:\bref|Ref|[bB]ean|Qualifier|Named)\W+@"|\x40@\.'),
    (("_controller.js", "_controller.ts"), r"([a-z]+[A-Z]\w*)", r"actions?\b.*:@\b"),
    (".rb", r"(\w+)Validator", r"validates?\b.*\b@:"),
    (".rb", r"(\w+)Mailbox", r"routing\b.*:@\b"),
    (".rb", r"([A-Z]\w+)", r"\b(?:has_many|has_one|belongs_to|has_and_belongs_to_many)\W+@\b"),
)  # fmt: skip
"""Files, the names that a framework shortens there, and how the short name `@` is written."""
_READ = rf"(?:->|[\w?)\]]\.)@\b(?!\()|{_STRING}"
"""How templates, scripts and lists such as `$appends` name the attribute `@` of a model."""
_FOR_A_FIELD = re.compile(r"(?:clean|validate|get|resolve|filter)_(\w+)")
"""Python's forms, serializers and schemas call such a method for the field that it names."""
_FIELD = rf"\s*(?:@ = .*(?:Field|Filter|graphene)|(?:fields = .*)?{_STRING})"


def signs(snapshot: Snapshot, symbol: Symbol) -> list[Hook]:
    """The strongest of an unused symbol's `hooks`, then the lines that may reach it."""
    known: dict[Symbol, list[Hook]] = snapshot.store.searches.setdefault("signs", {})
    if symbol not in known:  # a report's uses and its impact both ask
        strongest, lines = (snapshot.about(symbol, hooks) or [])[:1], _reaching(snapshot, symbol)
        known[symbol] = [at for at in strongest if not lines or at.kind != "inherits"] + lines
    return known[symbol]


def _reaching(snapshot: Snapshot, symbol: Symbol) -> list[Hook]:
    """The lines that may reach it by reflection or by convention. Each is a guess.

    A method that is called through a base also gets the lines that bring its class into use.
    """
    owner = snapshot.owner(symbol)
    found = [*_short_names(snapshot, symbol, owner), *_built_names(snapshot, symbol)]
    found += _handed_over(snapshot, symbol)
    if symbol.kind == "class":
        found += [*_scans(snapshot, symbol), *islice(_extensions_used(snapshot, symbol), 1)]
    if not found and (symbol.kind == "module" or (symbol.kind == "class" and not owner)):
        found += [*_loads_beside(snapshot, symbol.path), *_folder_loads(snapshot, symbol.path)]
    if not found and symbol.kind in ("module", "class") and (finder := finder_of(symbol.path)):
        found.append(Hook("convention", finder, symbol.span))
    if not found and symbol.kind == "module":
        found += _through_contents(snapshot, symbol)
    if not found and owner and symbol.kind == "method":
        found += _through_type(snapshot, symbol, owner)
    if not found and (name := property_name(symbol)):
        found.append(Hook("accessor", name, symbol.span))
    return list(dict.fromkeys(found))[:_MOST_SIGNS]


def _short_names(snapshot: Snapshot, symbol: Symbol, owner: Symbol | None) -> Iterator[Hook]:
    """Where a framework's short name for it is written, as `disk` for `createDiskDriver`."""
    for suffixes, names, written in _SHORT_NAMES:
        if symbol.path.endswith(suffixes) and (named := re.fullmatch(names, symbol.name)):
            stem, snake = named[1], underscore(named[1])
            forms = {
                stem,
                stem[0].lower() + stem[1:],
                snake,
                snake.replace("_", "-"),
                pluralize(snake),
            }
            snapshot.store.words.holding_each(forms, "text")  # one pass over a tree with no index
            for form in sorted(forms - {symbol.name}):
                pattern = re.compile(written.replace("@", form))
                for text, number in _lines(snapshot, [form], pattern):
                    yield Hook("short name", form, _span(text, number))
    if key := attribute_name(snapshot, symbol):
        for form in sorted({key, camelize(key, uppercase_first_letter=False)} - {symbol.name}):
            for text, number in _lines(snapshot, [form], re.compile(_READ.replace("@", form))):
                yield Hook("short name", form, _span(text, number))
    if owner and symbol.path.endswith(".py") and (named := _FOR_A_FIELD.fullmatch(symbol.name)):
        field = re.compile(_FIELD.replace("@", named[1]))
        text, prefix = snapshot.read(symbol.path), symbol.name.partition("_")[0]
        for number in range(owner.first_line, owner.last_line + 1):
            line = text.line(number)
            if field.match(line) and (prefix != "get" or "MethodField" in line):
                yield Hook("short name", named[1], _span(text, number))


def _built_names(snapshot: Snapshot, symbol: Symbol) -> Iterator[Hook]:
    """Strings with holes that its name fits, near a call that looks a name up."""
    if symbol.kind not in ("class", "method", "function") or _WITHOUT_NAMES.search(symbol.path):
        return
    finds = _FINDS_IN_RUBY if symbol.path.endswith(".rb") else _FINDS_FUNCTION
    finds = _FINDS_TYPE if symbol.kind == "class" else finds
    names = {symbol.name, underscore(symbol.name)} if symbol.kind == "class" else {symbol.name}
    pieces = {
        piece
        for name in names
        for cut in re.finditer(_WORD_START, name)
        for piece in (name[: cut.start()], name[cut.start() :])
        if len(piece.strip("_")) > 1 and piece != name
    }
    language = snapshot.store.language(symbol.path)
    ends = "|".join(map(re.escape, sorted(pieces)))
    for text, number in _lines(snapshot, pieces, re.compile(rf"\b(?:{ends})(?:[\"'`{{#$%])")):
        near = "\n".join(text.lines[number - 1 : number + 2])
        if snapshot.store.language(text.path) is not language or not finds.search(near):
            continue
        for string in _TEMPLATE.finditer(text.line(number)):
            whole = "{}" * bool(string[1]) + string[2] + "{}" * bool(string[3])
            last = re.split(r"[:.\\]", re.sub(f"{_JOINED}|{_HOLE}", "*", whole))[-1]
            fits = re.sub(r"\*+", r"\\w+", last)
            if "*" in last and last.strip("*_") and any(re.fullmatch(fits, at) for at in names):
                yield Hook("built name", last, _span(text, number))


def _scans(snapshot: Snapshot, symbol: Symbol) -> Iterator[Hook]:
    """Where the subtypes of one of its bases are picked out, and where those are then made."""
    for base in (snapshot.about(symbol, known_ancestors) or [])[1:]:
        name = base.decl.name
        picking = re.compile(_SCANS.replace("@", re.escape(name)))
        for text, number in islice(_lines(snapshot, [name], picking), 1):
            yield Hook("scanned", name, _span(text, number))
            after = range(number + 1, number + _NEAR + 1)
            for making in [n for n in after if _MAKES.search(text.line(n))][:1]:
                yield Hook("made", name, _span(text, making))


def _handed_over(snapshot: Snapshot, symbol: Symbol) -> Iterator[Hook]:
    """Where a script's function is set as a handler, or the object that it is in is passed on."""
    if symbol.kind not in CALLABLE or not _SCRIPT.search(symbol.path):
        return
    text, name, number = snapshot.read(symbol.path), re.escape(symbol.name), symbol.span.line
    line = text.line(number)
    if symbol.name.startswith("on") and re.search(rf"\.{name} = ", line):
        yield Hook("handed over", symbol.name, symbol.span)
    elif re.match(rf"\s+(?:async )?{name}\s*[(:]", line):
        openings = (n for n in around(text, 1, number) if not _NESTS.fullmatch(text.line(n)))
        opening = text.line(above := next(openings, 0))
        is_config = ".config." in symbol.path and opening[:1].strip()
        if (_PASSES.search(opening) or is_config) and not _DEFINES.search(opening):
            yield Hook("handed over", symbol.name, _span(text, above))


def _extensions_used(snapshot: Snapshot, holder: Symbol) -> Iterator[Hook]:
    """Calls of a C# class's extension methods, which do not name the class."""
    text = snapshot.read(holder.path)
    for method in snapshot.members(holder) if holder.path.endswith(".cs") else ():
        head = "".join(text.lines[method.span.line - 1 : method.span.line + 1])
        if re.search(r"\(\s*this ", head) and cost(snapshot, method) <= VERY_COMMON:
            for use in filter(is_own, snapshot.references(method)):
                if not is_inside(use, holder):
                    yield Hook("member used", method.name, use.span)


def _loads_beside(snapshot: Snapshot, path: str) -> Iterator[Hook]:
    """Where another file of the same folder gives that folder to something that loads."""
    folder = dirname(path)

    def is_beside(other: str) -> bool:
        return other != path and dirname(other) == folder

    for text, number in _lines(snapshot, _HERE.split(), _OWN_FOLDER, is_beside):
        before = text.line(number - 1).rstrip()
        if _LOADS.search(before * before.endswith("(") + text.line(number)):
            yield Hook("folder", folder or ".", _span(text, number))


def _folder_loads(snapshot: Snapshot, path: str) -> Iterator[Hook]:
    """Where a file's folder, or with `**` the one above it, is given to something that loads."""
    folder = dirname(path)
    for text, number in _lines(snapshot, filter(None, folder.split("/")[-2:]), _FOLDER):
        line, before = text.line(number), text.line(number - 1).rstrip()
        code = before * before.endswith("(") + _FOLDER.sub("", line)
        for string in _FOLDER.finditer(line):
            if not (_LOADS.search(code) or ("{" in string[2] and _IMPORTS.search(code))):
                continue
            written = string[1] if "/" in string[1] else string[1].replace(".", "/")
            tail, beside = written.lstrip("./@~").rstrip("/"), join(dirname(text.path), written)
            for at in (folder, dirname(folder))[: 1 + (string[2] == "**")]:
                if normpath(beside) == at or ("/" in tail and f"/{at}".endswith(f"/{tail}")):
                    yield Hook("folder", at, _span(text, number))


def _through_contents(snapshot: Snapshot, module: Symbol) -> list[Hook]:
    """The signs of the first of a file's classes that has any, after a line that names it."""
    classes = [at for at in snapshot.outline(module.path) if at.kind == "class" and at != module]
    for held in classes[:_MOST_SIGNS]:
        found = [at for at in signs(snapshot, held) if at.kind != "inherits"]
        if found:
            return [Hook("declares", held.name, held.span), *found]
    return []


def _through_type(snapshot: Snapshot, method: Symbol, owner: Symbol) -> list[Hook]:
    """What brings a method's type into use, if code that knows only a base may call the method."""
    if method.name in (*CONSTRUCTORS, owner.name):
        return _reaching(snapshot, owner)
    is_implicit = method.path.endswith(".go") and method.name[0].isupper()
    is_override = snapshot.bases(method) or any(
        at.kind == "overrides" for at in snapshot.about(method, hooks) or []
    )
    if not (is_implicit or is_override) or owner.kind == "interface":
        return []
    makers = [at for at in snapshot.outline(owner.path) if at.name == f"New{owner.name}"]
    made = makers[0] if makers else owner
    uses = [
        use.span
        for use in (snapshot.references(made) if cost(snapshot, made) <= VERY_COMMON else [])
        if use.confirmed and is_own(use) and use.use not in ("imported", "extended")
        if use.span.path != owner.path or (is_implicit and not _is_receiver(snapshot, use.span))
    ]
    found = [Hook("implicit" if is_implicit else "type used", owner.name, at) for at in uses[:2]]
    return found or _reaching(snapshot, owner)


def _is_receiver(snapshot: Snapshot, span: Span) -> bool:
    return snapshot.read(span.path).line(span.line).startswith("func (")


def _lines(
    snapshot: Snapshot,
    words: Iterable[str],
    pattern: re.Pattern[str],
    among: Callable[[str], bool] = bool,
) -> Iterator[tuple[Text, int]]:
    """The project's own lines that match, in files with one of the words. The rarest words lead."""
    holding = snapshot.store.words.holding_each(set(words), "text")
    rarest = sorted(holding.values(), key=lambda paths: (len(paths), paths))
    every = (at for paths in rarest for at in paths if among(at))
    own = (at for at in every if not (any(role(at)) or is_document(at)))
    for text in snapshot.scan(list(dict.fromkeys(own))[:_MOST_FILES]):
        for number, line in enumerate(text.lines, 1) if pattern.search(text.content) else ():
            if len(line) < _LONGEST_LINE and pattern.search(line) and not _COMMENT.match(line):
                yield text, number


def _span(text: Text, number: int) -> Span:
    return Span(text.path, number, 0, 0)
