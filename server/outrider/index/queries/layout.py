"""What a repository is made of: its description, its parts, and which of them import which."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from posixpath import basename, dirname, join
from typing import NamedTuple

from outrider.index.model import Span
from outrider.index.queries import entry_points
from outrider.index.queries.excerpts import SCANNED, file_documentation
from outrider.index.queries.import_graph import imported_files
from outrider.index.search import roles
from outrider.index.snapshot import Snapshot
from outrider.workspace.text import Text

SAMPLE = 40
"""Of each part, the files whose imports are resolved. A whole tree could take minutes to parse."""
_PARTS, _ABOUT_LINES = 18, 8
_MINOR = 0.15
"""A folder with less than this share of the lines is not split."""
_PROSE = r"(?:> )?[*_`]*\[?\w.* \w|[-*] .* \w+ \w+ \w+ .*\.$"
_NOTICE = r">|[*_\[]*(?:Please|Check out|See|Read|Follow|Join|Visit|Learn)\b.*\][(\[]"
_MIGRATION = r"(?i)(?:^|/)(?:(?:\w+_)?migrations|db/migrate|alembic/versions)/"


def is_migration(path: str) -> bool:
    """A past change of the database's schema."""
    return re.search(_MIGRATION, path) is not None


_ASIDE = {
    "generated or vendored": roles.is_generated,
    "test": roles.is_test,
    "documentation": roles.is_document,
    "example": roles.is_example,
    "translation": roles.is_translation,
    "migration": is_migration,
}


class Source(NamedTuple):
    path: str
    lines: int


@dataclass
class Part:
    folder: str
    files: list[Source]
    """Those in the folder and below it that belong to no other part, largest first."""
    imports: Counter[str] = field(default_factory=Counter)
    """For each other part's folder, how many of the sampled files depend on it."""

    @cached_property
    def lines(self) -> int:
        return sum(source.lines for source in self.files)

    def purpose(self, snapshot: Snapshot) -> list[Span]:
        """The first line of what the file that stands for the folder says of it, if any."""
        fronts = join(self.folder, "__init__.py"), join(self.folder, "mod.rs")
        return [
            Span(text.path, number, 0, 0)
            for text in snapshot.scan(at.path for at in self.files if at.path in fronts)
            for number in file_documentation(text)
            if re.search(r"\w \w", text.line(number))
        ][:1]


@dataclass(frozen=True)
class Layout:
    about: list[Span]
    """What the project says of itself."""
    entries: list[entry_points.EntryPoint]
    parts: list[Part]
    """Largest first."""
    aside: Counter[str]
    """The number of files of each kind that is in no part."""
    imported: Counter[str]
    """For each file, how many of the sampled files depend on it."""


def layout(snapshot: Snapshot) -> Layout:
    """Describes the workspace. This reads all of the project's own source, and keeps none."""
    paths = sorted(snapshot.workspace.paths(), key=lambda path: (path.count("/"), path))
    kinds = {path: next((k for k, fits in _ASIDE.items() if fits(path)), "") for path in paths}
    own = [path for path in paths if not kinds[path]]
    reading = snapshot.store.work.through("Measuring files", list(filter(roles.is_source, own)))
    sources = [Source(text.path, _count_lines(text)) for text in snapshot.scan(reading)]
    manifests = list(snapshot.scan(p for p in own if basename(p) in entry_points.MANIFESTS))
    top = {prefix.rstrip("/") for prefix in snapshot.workspace.folders}
    readmes = [p for p in paths if dirname(p) in top and basename(p).lower().startswith("readme")]
    about = [at for t in manifests if dirname(t.path) in top for at in entry_points.description(t)]
    about += [at for text in snapshot.scan(sorted(readmes, key=len)[:1]) for at in _opening(text)]
    parts = _divide(sorted(sources, key=lambda source: -source.lines))
    imported = _connect(snapshot, parts)
    entries = entry_points.entry_points(snapshot, manifests, [at.path for at in sources])
    return Layout(about, entries, parts, Counter(filter(None, kinds.values())), imported)


def _count_lines(text: Text) -> int:
    return text.content.count("\n") + (not text.content.endswith("\n"))


def _connect(snapshot: Snapshot, parts: list[Part]) -> Counter[str]:
    """Counts the imports among parts, and returns those of each file.

    Where imports are not resolved or not needed, naming a type with its own file stands for one.
    """
    owners = {source.path: part.folder for part in parts for source in part.files}
    stems = {path: basename(path).partition(".")[0].lower().replace("_", "") for path in owners}
    counts = Counter(stems.values())
    homes = {stem: path for path, stem in stems.items() if counts[stem] == 1}
    imported = Counter[str]()
    for part in snapshot.store.work.through("Following imports", parts):
        for file in snapshot.store.files([source.path for source in part.files[:SAMPLE]]):
            used = [*imported_files(snapshot, file.path)]
            is_implied = file.language.outlined or file.facts.scopes[0].namespace is not None
            named = [n.lower() for n in file.facts.names if is_implied and n[:1].isupper()]
            used += [homes[name] for name in named if name in homes]
            part.imports.update(sorted({owners.get(p, part.folder) for p in used} - {part.folder}))
            imported.update(sorted(set(used) - {file.path}))
    return imported


def _divide(sources: list[Source]) -> list[Part]:
    """Splits the largest folder into its subfolders, for as long as the parts stay few."""
    whole = Part("", sources)
    done: list[Part] = []
    pending = [whole] if sources else []
    while pending:
        part = pending.pop(max(range(len(pending)), key=lambda at: pending[at].lines))
        inside: dict[str, Part] = {}
        for source in part.files:
            name, nested, _ = source.path[len(part.folder) :].lstrip("/").partition("/")
            folder = join(part.folder, name) if nested else part.folder
            inside.setdefault(folder, Part(folder, [])).files.append(source)
        is_most = part.lines * 2 >= whole.lines
        fits = len(done) + len(pending) + len(inside) <= _PARTS
        if is_most or (fits and part.lines >= _MINOR * whole.lines):
            done += [inside.pop(part.folder)] if part.folder in inside else []
            pending += inside.values()
        else:
            done.append(part)
    return sorted(done, key=lambda part: (-part.lines, part.folder))


def _opening(readme: Text) -> list[Span]:
    """The first paragraph of prose or that under "About", past titles, badges and markup.

    A notice, which is quoted or sends the reader to a link, gives way to the paragraph after it.
    """
    titles = entry_points.starting_with(readme, r"(?i)#+ *(?:what(?:'s| is)|about|introduction)\b")
    hidden = r"(?s)<!--.*?(?:-->|\Z)"
    lines = re.sub(hidden, lambda at: "\n" * at[0].count("\n"), readme.content).split("\n")
    start, paragraphs, is_open = titles[0].line if titles else 1, list[list[int]](), False
    for number, line in enumerate(lines[start - 1 :], start):
        is_title = readme.line(number + 1).startswith(("===", "---"))
        is_prose = re.match(_PROSE, line[:SCANNED]) and not is_title
        if is_open and line.strip():
            paragraphs[-1].append(number)
        elif is_open := bool(is_prose):
            paragraphs.append([number])
        elif paragraphs and line.strip():
            break
    plain = [at for at in paragraphs[:2] if not re.match(_NOTICE, lines[at[0] - 1][:SCANNED])]
    chosen = next(iter(plain or paragraphs), [])
    return [Span(readme.path, number, 0, 0) for number in chosen[:_ABOUT_LINES]]
