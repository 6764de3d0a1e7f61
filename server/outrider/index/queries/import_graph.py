"""What a file imports from the workspace, and which files import it."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass
from posixpath import basename, dirname, join, splitext

from outrider.index import facts
from outrider.index.languages.embedded.registry import component_name
from outrider.index.languages.folders import above
from outrider.index.model import Accounting, Doubt, Mention, Reference, Span, Symbol
from outrider.index.queries.definitions import meant
from outrider.index.queries.excerpts import SCANNED
from outrider.index.queries.occurrences import Surroundings, occurrences
from outrider.index.queries.symbols import module_names
from outrider.index.resolve.resolver import Resolver
from outrider.index.resolve.values import TYPE_KINDS, space_of
from outrider.index.search.passages import module
from outrider.index.search.roles import is_source, is_template
from outrider.index.snapshot import Snapshot
from outrider.index.storage.store import File
from outrider.workspace.text import Text

_QUALIFIES = re.compile(rb"\.|::| import (?!\*)")
_IMPORT = re.compile(r"\s*(?:import|from|use|require\w*|#\s*include|\} from)\b")
_PACKAGE = re.compile(r"""\b(?:from|import) ["']((?:@[\w.-]+/)?[\w.-]+)""")
_STATEMENT_LINES = 200


@dataclass(frozen=True)
class Import:
    span: Span
    symbol: Symbol
    """What it leads to, after any re-exports."""
    qualifies: bool
    """Whether it only leads on to the next name, as `shop` does in `from shop import cart`."""


def imports(snapshot: Snapshot, path: str) -> list[Import]:
    """The names that a file imports from the workspace, in source order."""
    if not _imports_by_use(snapshot, path) or not (file := snapshot.store.file(path)):
        return _imports(snapshot, path, meant)

    def first_uses(resolver: Resolver) -> list[Import]:
        found: dict[Symbol, Import] = {}
        for _, ref in file.facts.refs_on(1, facts.END):
            for symbol in meant(resolver, file, ref)[:1] if space_of(ref) & facts.TYPES else ():
                if symbol.path != path and (symbol.kind in TYPE_KINDS or ref.use == "called"):
                    span = Span(path, ref.line, ref.column, ref.end_column)
                    found.setdefault(symbol, Import(span, symbol, qualifies=False))
        return list(found.values())

    return snapshot.resolve(first_uses)


def unfound(snapshot: Snapshot, path: str, resolved: list[Import]) -> list[str]:
    """The modules that a file imports, less the language's and those that `imports` resolved."""
    if _imports_by_use(snapshot, path) or not (file := snapshot.store.file(path)):
        return []
    found = {(at.span.line, at.span.column) for at in resolved}
    written: dict[int, tuple[str, bool]] = {}
    for ref in sorted(_import_refs(file), key=lambda ref: (ref.line, ref.column)):
        source = ref.expr.receiver if isinstance(ref.expr, facts.Member) else ref.expr
        if isinstance(source, facts.Imported):  # the last name of a line has the whole module
            written[ref.line] = source.module, (ref.line, ref.column) in found
    known = {name for name, is_found in written.values() if is_found}
    is_standard = snapshot.store.modules(file.language).is_standard
    return [name for name, _ in written.values() if not (name in known or is_standard(name))]


def _import_refs(file: File) -> list[facts.Ref]:
    """The names in a file's imports. One that only binds a module has its declaration's place."""
    refs = file.facts.imports()
    lines = {ref.line for ref in refs}
    return refs + [
        facts.Ref(decl.line, decl.column, decl.column + len(decl.name), "imported", decl.value)
        for decl in file.facts.decls
        if isinstance(decl.value, facts.Imported) and decl.line and decl.line not in lines
    ]


def _imports_by_use(snapshot: Snapshot, path: str) -> bool:
    language = snapshot.store.language(path)
    return bool(language and snapshot.store.modules(language).imports_by_use)


def imported_files(snapshot: Snapshot, path: str) -> set[str]:
    """The files that a file's imports lead to. Quicker than `imports`, as it opens few of them."""
    return {at.symbol.path for at in _imports(snapshot, path, _file_meant) if not at.qualifies}


def _file_meant(resolver: Resolver, file: File, ref: facts.Ref) -> list[Symbol]:
    """Like `meant`, but stops at a folder, and at a file that is named after what is imported."""
    modules = resolver.store.modules(file.language)
    match ref.expr:
        case facts.Imported(_, "") if import_unit(file.path) != file.path:
            return []
        case facts.Member(facts.Imported(source, ""), name):
            named = modules.find(file.path, source)
            for path in modules.declaring(named, name)[:1] if named else ():
                if module_names(path)[-1] == name:
                    return [module(path, 1, 1)]
    return meant(resolver, file, ref)


def _imports(
    snapshot: Snapshot, path: str, follow: Callable[[Resolver, File, facts.Ref], list[Symbol]]
) -> list[Import]:
    language = snapshot.store.language(path)
    if not language or language.outlined or not (file := snapshot.store.file(path)):
        return []
    text, modules = snapshot.read(path), snapshot.store.modules(file.language)

    def module_of(expr: facts.Expr) -> list[Symbol]:
        named = modules.find(path, expr.module) if isinstance(expr, facts.Imported) else None
        paths = [other for other in named.paths if other in snapshot.workspace] if named else []
        # A Java package has many files, and importing it imports none of them in particular.
        is_one = len({splitext(import_unit(other))[0] for other in paths}) == 1
        return [module(paths[0], 1, 1)] if is_one else []

    def resolve(resolver: Resolver) -> list[Import]:
        found = []
        for ref in _import_refs(file):
            span = Span(path, ref.line, ref.column, ref.end_column)
            rest = text.line(ref.line).encode(errors="replace")[ref.end_column :]
            symbols = follow(resolver, file, ref)[:1]
            found += [Import(span, symbol, bool(_QUALIFIES.match(rest))) for symbol in symbols]
            # A module that only re-exports the name is imported too.
            found += [Import(span, whole, bool(symbols)) for whole in module_of(ref.expr)]
        return found

    found = snapshot.resolve(resolve)
    for star in (star for scope in file.facts.scopes for star in scope.stars):
        if isinstance(star, facts.Imported):  # facts do not say where it is written
            for line in [n for n, source in enumerate(text.lines, 1) if star.module in source][:1]:
                found += [Import(Span(path, line, 0, 0), whole, False) for whole in module_of(star)]
    return sorted((at for at in found if at.symbol.path != path), key=lambda at: at.span)


def account(snapshot: Snapshot, path: str) -> Accounting:
    """The imports of a file, one for each importer, and other lines that write it as a path.

    An import that names it and did not resolve is a possible one. A re-export is not followed.
    """
    if _imports_by_use(snapshot, path):
        return _users(snapshot, path)
    unit, file_name = import_unit(path), basename(path)
    *outer, name = module_names(unit.removesuffix("/"))
    forms = [rf"""/{re.escape(name)}["']|<{re.escape(name)}\b"""]  # a component is used as a tag
    forms += [rf"(?<![\w-]){re.escape(file_name)}\b"]
    forms += [rf"{re.escape(at)}[.:\\/]+{re.escape(name)}\b" for at in outer[-1:]]
    as_path = re.compile("|".join(forms))
    if is_template(path) and not snapshot.store.components(component_name(path)):
        name, as_path = _naming_template(path)
    # An import of a folder's own file, such as `..`, need not spell the folder's name.
    is_folder = name != file_name.partition(".")[0] and not is_template(path)
    below = [p for p in snapshot.store.paths if is_folder and p.startswith(dirname(path))]
    found = Accounting()
    for text in snapshot.scan(sorted({*snapshot.store.holding(name), *below} - {path})):
        written = [line[0] for line in occurrences(text, name)]
        known, kind_at = imports(snapshot, text.path), Surroundings(text).kind
        if spans := [at.span for at in known if import_unit(at.symbol.path) == unit]:
            statement = range(spans[0].line, spans[0].line + _STATEMENT_LINES)
            inside = (at.span for at in written if at.span.line in statement)
            after = (at for at in inside if at.line == spans[0].line or _ends_import(text, at))
            found.references.append(Reference(next(after, spans[0]), None, "imported", True))
            continue
        of_namesakes = {at.span.line for at in known}
        for at in [at for at in written if at.span.line not in of_namesakes]:
            line = text.line(at.span.line)[:SCANNED]
            is_import = is_source(text.path) and _IMPORT.match(line) and kind_at(at) != "comment"
            if is_import and not _imports_a_package(snapshot, text.path, line):
                doubt: Doubt = "import" if snapshot.store.language(text.path) else "unparsed"
                found.references.append(Reference(at.span, None, "imported", False, None, doubt))
            elif as_path.search(line):
                found.mentions.append(Mention(at.span, None, kind_at(at)))
    found.references.extend(tags := _tags(snapshot, path))
    tagged = {(at.span.path, at.span.line) for at in tags}
    found.mentions[:] = [at for at in found.mentions if (at.span.path, at.span.line) not in tagged]
    return found


def _ends_import(text: Text, span: Span) -> bool:
    return text.line(span.line).lstrip().startswith(("}", "from"))


def _naming_template(path: str) -> tuple[str, re.Pattern[str]]:
    """A template's name as code gives it, with no suffix or underscore, and lines that do so."""
    name = basename(path).partition(".")[0].lstrip("_")
    folder, own = re.escape(basename(dirname(path))), re.escape(name)
    rendered = rf"""\b(?:render|include|partial|template|view)\w*[ (:=]+["':]{own}["'\s,)]"""
    forms = rf"(?<![\w-]){re.escape(basename(path))}\b", rf"{folder}/_?{own}(?![\w./-])", rendered
    dotted = [rf"""["'][\w.]*{folder}\.{own}["']"""] * path.endswith(".blade.php")
    return name, re.compile("|".join([*forms, *dotted]))


def _imports_a_package(snapshot: Snapshot, importer: str, line: str) -> bool:
    """Whether an import names an outside package that a `package.json` above its file lists."""
    named, language = _PACKAGE.search(line), snapshot.store.language(importer)
    if not (named and language and snapshot.store.modules(language).is_outside(named[1])):
        return False
    manifests = (join(folder, "package.json") for folder in above(importer))
    texts = snapshot.scan(path for path in manifests if path in snapshot.workspace)
    return any(f'"{named[1]}":' in text.content for text in texts)


def _users(snapshot: Snapshot, path: str) -> Accounting:
    """One use, in each other file, of a file's types or extension methods. A sure one if any is."""
    file = snapshot.store.file(path)
    decls = file.facts.decls if file else []
    extensions = {decl.line for decl in decls if decl.flags & facts.EXTENDS}
    offered = [
        at for at in snapshot.outline(path) if at.kind in TYPE_KINDS or at.span.line in extensions
    ]
    uses = [use for at in offered for use in snapshot.references(at) if use.span.path != path]
    first: dict[str, Reference] = {}
    for use in sorted(uses, key=lambda use: (not use.confirmed, use.span)):
        first.setdefault(use.span.path, use)
    found = Accounting()
    found.references.extend(first.values())
    return found


def _tags(snapshot: Snapshot, path: str) -> list[Reference]:
    """Where a file's component is rendered, which may need no import."""
    name = component_name(path)
    is_component = path in snapshot.store.registry().components(name)
    own = [at for at in snapshot.outline(path) if at.name == name] if is_component else []
    return [use for at in own[:1] for use in snapshot.references(at) if use.use == "called"]


def import_unit(path: str) -> str:
    """What an import that leads to a file names: the file, or in Go, its folder."""
    return f"{dirname(path) or '.'}/" if path.endswith(".go") else path
