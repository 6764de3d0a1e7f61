"""Where a repository is entered: what its manifests declare, its programs and its libraries."""

from __future__ import annotations

import configparser
import json
import re
import tomllib
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from posixpath import basename, dirname
from typing import Any

from outrider.index.model import Span
from outrider.index.queries.excerpts import SCANNED
from outrider.index.snapshot import Snapshot
from outrider.workspace.text import Text

# Manifests that are programs or plain lines, each with the start of a line that is an entry point.
_ENTRY_LINES = {
    "setup.py": r""".*["'][\w.-]+\s*=\s*[\w.]+:\w+["']""",
    "pom.xml": r"\s*<mainClass>",
    "build.gradle": r"\s*mainClass",
    "build.gradle.kts": r"\s*mainClass",
    "Dockerfile": r"(?:ENTRYPOINT|CMD)\b",
    "Procfile": r"\w+:",
}
# Manifests that are data, each with the keys of its description and of its entry points.
_KEYS = {
    "pyproject.toml": (
        "project.description tool.poetry.description",
        "project.scripts project.gui-scripts project.entry-points tool.poetry.scripts",
    ),
    "setup.cfg": ("metadata.description", "options.entry_points"),
    "package.json": ("description", "main module bin exports scripts.start"),
    "Cargo.toml": ("package.description", "bin"),
}
MANIFESTS = (*_KEYS, *_ENTRY_LINES, "go.mod")
_MAIN = (
    r"""if __name__ == ["']__main__|(?:func|fun|int|(?:pub )?(?:async )?fn) main\("""
    r"|[ \t]*(?:public )?static (?:async )?\w+ [mM]ain\("
)
_MAIN_NAMES = ("main", "Main", "__main__")
# A C# file is a program if what follows its comments and directives is no namespace or type.
_TOP_LEVEL_STATEMENT = (
    r"(?:\s+|//.*|/\*(?s:.*?)\*/|#.*|\[assembly:.*|extern alias \w+;"
    r"|(?:global )?using (?:static )?[\w.:]+\s*(?:=[^;]*)?;)*+"
    r"(?!(?:\w+\s+)*(?:namespace|class|struct|record|interface|enum|delegate)\s)(?=\w)"
)
_LIBRARY_FILE = r"index\.[cm]?[jt]sx?|lib\.rs|__init__\.py"
_OUTER_FILE = rf"{_LIBRARY_FILE}|__main__\.py|Program\.cs"
_FRONT_CONTROLLER = r"(?:(?:.*/)?public/|web/|webroot/)?index\.php"
"""The file to which a web server hands a PHP application's requests."""
_SERVER_FILE = r"(?:main|index|server|app|application|__init__)\.(?:py|[cm]?[jt]s)|config\.ru"
_SERVES = (
    r"\s*(?:(?:await |const \w+ = )*(?:app|server|fastify|httpServer)\.listen\("
    r"|app(?:lication)? = (?:FastAPI|Flask|Starlette|Quart|Sanic|Litestar)\(|run [A-Z][\w:.]+$)"
)
"""The line of such a file that makes a web application, or has it listen."""
_OFFERS = r"(?:export|pub|def|class|__all__|module\.exports|from)\b"
_MOST_USED = 3


@dataclass(frozen=True)
class EntryPoint:
    kind: str
    span: Span


def entry_points(snapshot: Snapshot, manifests: list[Text], sources: list[str]) -> list[EntryPoint]:
    """The entry points of manifests, then programs, servers and a library's outer files."""
    declared = [span for text in manifests for span in _entries_of(text)]
    go_roots = {dirname(text.path) for text in manifests if text.path.endswith("go.mod")}
    programs, servers, libraries = [], [], []
    naming = {path for name in _MAIN_NAMES for path in snapshot.store.holding(name, only_code=True)}
    naming |= {at for at in snapshot.store.holding("args", only_code=True) if at.endswith(".cs")}
    fronts = {path for path in sources if re.fullmatch(_FRONT_CONTROLLER, path)}
    likely = [
        path
        for path in sources
        if path in naming
        or path in fronts
        or dirname(path) in go_roots
        or re.fullmatch(f"{_OUTER_FILE}|{_SERVER_FILE}", basename(path))
    ]
    for text in snapshot.scan(likely):
        if main := _main(text):
            programs.append(main)
        elif re.fullmatch(_SERVER_FILE, basename(text.path)) and (
            serving := [at for at in starting_with(text, _SERVES) if _is_code(snapshot, at)]
        ):
            servers.append(serving[0])
        elif text.path in fronts:
            programs += starting_with(text, r"(?:\$\w+ = )?(?:require|include)(?:_once)?\b")[:1]
        elif basename(text.path) == "__main__.py":
            programs += starting_with(text, r"\w")[-1:]
        elif re.fullmatch(_LIBRARY_FILE, basename(text.path)):
            libraries += starting_with(text, _OFFERS)[:1]
        elif text.path.endswith(".go") and dirname(text.path) in go_roots:
            libraries += starting_with(text, r"func [A-Z]")[:1]
    programs.sort(key=lambda span: "main" not in basename(span.path).lower())
    outermost = min((path.count("/") for path in sources), default=0) + 1
    depth = min([outermost, *(span.path.count("/") for span in libraries)])
    libraries = [span for span in libraries if span.path.count("/") == depth]
    kinds = {"declared": declared, "program": programs, "server": servers, "library": libraries}
    found = [EntryPoint(kind, span) for kind, spans in kinds.items() for span in spans]
    return found or [EntryPoint("most used type", span) for span in _most_used(snapshot, sources)]


def description(manifest: Text) -> list[Span]:
    """The line on which a manifest describes its project, if it does."""
    if basename(manifest.path) in _KEYS:
        return _lines_of(manifest, _KEYS[basename(manifest.path)][0])[:1]
    return starting_with(manifest, r"""\s*(?:description\s*=\s*["']|<description>.)""")[:1]


def starting_with(text: Text, pattern: str) -> list[Span]:
    numbers = (n for n, line in enumerate(text.lines, 1) if re.match(pattern, line[:SCANNED]))
    return [Span(text.path, number, 0, 0) for number in numbers]


def _main(text: Text) -> Span | None:
    """The first line on which a program starts. Only lines that hold the word are matched."""
    content, pattern = text.content, re.compile(_MAIN)
    if text.path.endswith(".cs") and (before := re.match(_TOP_LEVEL_STATEMENT, content)):
        return Span(text.path, before[0].count("\n") + 1, 0, 0)
    for word in re.finditer(r"ain(?:\(|__).*", content):
        if pattern.match(content, start := content.rfind("\n", 0, word.start()) + 1):
            return Span(text.path, content.count("\n", 0, start) + 1, 0, 0)
    return None


def _is_code(snapshot: Snapshot, line: Span) -> bool:
    """False for a line of a docstring or a comment, on which no name is used."""
    file = snapshot.store.file(line.path)
    return not file or bool(file.facts.refs_on(line.line, line.line))


def _entries_of(manifest: Text) -> list[Span]:
    name = basename(manifest.path)
    if name in _KEYS:
        return _lines_of(manifest, _KEYS[name][1])
    return starting_with(manifest, _ENTRY_LINES[name]) if name in _ENTRY_LINES else []


def _lines_of(manifest: Text, keys: str) -> list[Span]:
    """The lines that give the values under some dotted keys. Parsers keep no positions."""
    values = _flattened(_parsed(manifest), "")
    wanted = tuple(f".{key}." for key in keys.split())
    found = set()
    for key, value in [(key, value) for key, value in values if f"{key}.".startswith(wanted)]:
        holding = [n for n, line in enumerate(manifest.lines, 1) if value in line]
        found |= set(
            sorted(holding, key=lambda n: key.rpartition(".")[2] not in manifest.line(n))[:1]
        )
    return [Span(manifest.path, number, 0, 0) for number in sorted(found)]


def _parsed(manifest: Text) -> Any:
    with suppress(ValueError, RecursionError, configparser.Error):
        if not manifest.path.endswith(".cfg"):
            return (json if manifest.path.endswith(".json") else tomllib).loads(manifest.content)
        (parser := configparser.ConfigParser(interpolation=None)).read_string(manifest.content)
        return {name: dict(section) for name, section in parser.items()}
    return {}


def _flattened(value: Any, key: str) -> list[tuple[str, str]]:
    """Each line of each string in nested data, with its dotted key."""
    if isinstance(value, dict):
        return [row for name, inner in value.items() for row in _flattened(inner, f"{key}.{name}")]
    if isinstance(value, list):
        return [row for inner in value for row in _flattened(inner, key)]
    return [(key, line) for line in value.split("\n") if line] if isinstance(value, str) else []


def _most_used(snapshot: Snapshot, sources: list[str]) -> list[Span]:
    """Of the types that have a file named after them, those that most other files name."""
    stems, own = {path: basename(path).partition(".")[0] for path in sources}, set(sources)
    named = Counter(
        {
            stem: len(own.intersection(snapshot.store.holding(stem, only_code=True)))
            for stem in set(stems.values())
            if re.fullmatch(r"[A-Z]\w+", stem)
        }
    )
    shared = sorted((p for p in stems if named[stems[p]] > 1), key=lambda p: -named[stems[p]])
    types = ([s for s in snapshot.outline(p) if s.name == stems[p]] for p in shared[:_MOST_USED])
    return [found[0].span for found in types if found]
