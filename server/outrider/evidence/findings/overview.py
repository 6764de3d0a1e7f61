"""What a repository is: its own description, its parts, and where it is entered."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from posixpath import basename, dirname

from outrider.base.printable import counted
from outrider.evidence.findings.excerpts import file_documentation
from outrider.evidence.findings.parts import Part, parts_of
from outrider.evidence.findings.wording import quote
from outrider.evidence.shown import Shown
from outrider.index.search import roles
from outrider.workspace.files import Workspace
from outrider.workspace.text import Text, Unreadable

_PARTS, _IMPORTS, _LARGEST, _ENTRIES, _ABOUT_LINES = 20, 5, 2, 10, 8
_NAME = r"""(?m)^\s*(?:module\s+|"?name"?\s*[:=]\s*["'])([^"'\s]+)"""
_DESCRIPTION = r'\s*"?description"?\s*[:=]'
# For each manifest: a line that is an entry point, and one that opens a block of them.
_MANIFESTS = {
    "pyproject.toml": (
        "",
        r"\[(?:project\.(?:gui-)?scripts|project\.entry-points|tool\.poetry\.scripts)",
    ),
    "setup.cfg": (r"\s*[\w.-]+\s*=\s*[\w.]+:\w+$", ""),
    "setup.py": (r""".*["'][\w.-]+\s*=\s*[\w.]+:\w+["']""", ""),
    "package.json": (r'\s*"(?:main|module|bin|exports|start)"\s*:\s*"', r'\s*"bin"\s*:\s*\{'),
    "Cargo.toml": ("", r"\[\[bin\]\]"),
    "go.mod": ("", ""),
    "pom.xml": (r"\s*<mainClass>", ""),
    "build.gradle": (r"\s*mainClass", ""),
    "build.gradle.kts": (r"\s*mainClass", ""),
    "Dockerfile": (r"(?:ENTRYPOINT|CMD)\b", ""),
    "Procfile": (r"\w+:", ""),
}
_MAIN = (
    r"""(?m)^(?:if __name__ == ["']__main__|(?:func|fun|int|(?:pub )?(?:async )?fn) main\("""
    r"|[ \t]*(?:public )?static (?:async )?\w+ [mM]ain\()"
)
_FACE = r"(?:index\.[cm]?[jt]sx?|lib\.rs|__init__\.py)"
_FOLDER_FILES = ("__init__.py", "mod.rs")
_TYPE = r"(?:\w+ )*(?:class|interface|enum|record|struct|object|trait)"
_MOST_USED = 3

Place = tuple[Text, int]


@dataclass(frozen=True)
class Style:
    """How names and places are written: as Markdown, or plainly."""

    name: Callable[[str], str]
    cite: Callable[[str, int], str]


PLAIN = Style(str, "{}:{}".format)


@dataclass(frozen=True)
class Overview:
    about: list[Place]
    """What the project says of itself."""
    parts: list[Part]
    entries: list[tuple[str, Place]]
    """Each with its kind."""
    aside: Counter[str]
    """The number of files of each kind that is in no part."""

    def sections(self) -> dict[str, Callable[[Style, Shown], str]]:
        """By title, without those that would be empty."""
        return {
            title: section
            for title, section, content in (
                ("What it says of itself", self._about, self.about),
                ("Entry points", self._entries, self.entries),
                ("Parts", self._parts, self.parts),
            )
            if content
        }

    def _short(self, folder: str) -> str:
        """The shortest ending that no other part has."""
        names = folder.split("/")
        endings = ("/".join(names[-length:]) for length in range(1, len(names)))
        others = [f"/{part.folder}" for part in self.parts if part.folder != folder]
        unique = (e for e in endings if not any(other.endswith(f"/{e}") for other in others))
        return _label(next(unique, folder))

    def _about(self, style: Style, shown: Shown) -> str:
        return "\n".join(f"- {_quoted(place, style, shown)}" for place in self.about)

    def _entries(self, style: Style, shown: Shown) -> str:
        rows = [f"- {kind}: {_quoted(at, style, shown)}" for kind, at in self.entries[:_ENTRIES]]
        rest = self.entries[_ENTRIES:]
        return "\n".join([*rows, f"- and {len(rest):,} more"] if rest else rows)

    def _parts(self, style: Style, shown: Shown) -> str:
        rows = []
        for part in self.parts[:_PARTS]:
            largest = sorted(part.files, key=lambda text: -len(text.lines))[:_LARGEST]
            files = ", ".join(style.name(t.path[len(part.folder) :].lstrip("/")) for t in largest)
            row = f"- {style.name(_label(part.folder))}: {counted(len(part.files), 'file')}, "
            row += f"{counted(part.lines, 'line')} ({files}{', …' * (len(part.files) > _LARGEST)})."
            if used := part.imports.most_common():
                listed = ", ".join(
                    f"{style.name(self._short(f))} ({n})" for f, n in used[:_IMPORTS]
                )
                more = f" and {len(used) - _IMPORTS} more" if len(used) > _IMPORTS else ""
                row += f" Imports {listed}{more}."
            if users := sum(part.folder in other.imports for other in self.parts):
                row += f" Imported by {counted(users, 'part')}."
            rows.append(row)
            rows += [f"  - {_quoted(place, style, shown)}" for place in _purpose(part)]
        if rest := self.parts[_PARTS:]:
            rows.append(f"- and {counted(len(rest), 'smaller part')}")
        if aside := ", ".join(counted(n, f"{kind} file") for kind, n in self.aside.most_common()):
            rows.append(f"- Besides: {aside}.")
        lead = "Largest first. A number in brackets counts the files whose import lines lead there."
        return f"{lead}\n\n" + "\n".join(rows)


def overview(workspace: Workspace) -> Overview:
    """Reads all of the project's own source. Blocks."""
    paths = sorted(workspace.paths(), key=lambda path: (path.count("/"), path))
    kinds = {path: _aside(path) for path in paths}
    own = [path for path in paths if not kinds[path]]
    sources = list(_texts(workspace, [path for path in own if roles.is_source(path)]))
    manifests = list(_texts(workspace, [path for path in own if basename(path) in _MANIFESTS]))
    packages = {
        spelling: dirname(text.path)
        for text in manifests
        if (name := re.search(_NAME, text.content))
        for spelling in (name[1], name[1].replace("-", "_"))
    }
    readmes = [p for p in paths if re.fullmatch(r"(?i)readme(?:\.\w+)?", basename(p))]
    top = {prefix.rstrip("/") for prefix in workspace.folders}
    about = [
        (text, number)
        for text in manifests
        if dirname(text.path) in top
        for number in _matching(text, _DESCRIPTION)[:1]
    ]
    for text in _texts(workspace, [path for path in readmes if dirname(path) in top][:1]):
        about += [(text, number) for number in _introduction(text)]
    parts = parts_of(sources, packages)
    entries = [("declared", (text, number)) for text in manifests for number in _declared(text)]
    entries += _in_code(sources, packages)
    entries = entries or [("most used type", place) for place in _most_used(sources)]
    return Overview(about, parts, entries, Counter(filter(None, kinds.values())))


def _aside(path: str) -> str:
    kinds = {
        "generated or vendored": roles.is_generated,
        "test": roles.is_test,
        "documentation": roles.is_document,
        "example": roles.is_example,
    }
    return next((kind for kind, fits in kinds.items() if fits(path)), "")


def _texts(workspace: Workspace, paths: list[str]) -> Iterator[Text]:
    for path in paths:
        with suppress(Unreadable):
            yield workspace.read(path)


def _matching(text: Text, pattern: str) -> list[int]:
    return [n for n, line in enumerate(text.lines, 1) if pattern and re.match(pattern, line[:400])]


def _introduction(readme: Text) -> list[int]:
    """The first paragraph of prose, past titles, badges and markup."""
    found: list[int] = []
    for number, line in enumerate(readme.lines, 1):
        is_title = re.match(r"[=-]{3}", readme.line(number + 1))
        is_prose = re.match(r"(?:> )?[*_`]*\[?\w.* \w", line[:400]) and not is_title
        if is_prose or (found and line.strip()):
            found.append(number)
        elif found:
            break
    return found[:_ABOUT_LINES]


def _declared(manifest: Text) -> list[int]:
    single, opening = _MANIFESTS[basename(manifest.path)]
    found = _matching(manifest, single)
    for start in _matching(manifest, opening):
        if "}" in manifest.line(start):
            found.append(start)
            continue
        for number, line in enumerate(manifest.lines[start:], start + 1):
            if line.lstrip().startswith(("[", "}")):
                break
            if re.match(r"""\s*["'\w]""", line):
                found.append(number)
    return sorted(set(found))


def _in_code(sources: list[Text], packages: dict[str, str]) -> list[tuple[str, Place]]:
    """Programs, then the files through which a library is imported: the outermost ones."""
    programs, faces = [], []
    for text in sources:
        if main := re.search(_MAIN, text.content):
            programs.append((text, text.content.count("\n", 0, main.start()) + 1))
        elif basename(text.path) == "__main__.py":
            programs += [(text, number) for number in _matching(text, r"\w")[-1:]]
        elif re.fullmatch(_FACE, basename(text.path)):
            offered = _matching(text, r"(?:export|pub|def|class|__all__|module\.exports)\b")
            faces += [(text, n) for n in (offered or _matching(text, "from "))[:1]]
        elif text.path.endswith(".go") and dirname(text.path) in packages.values():
            faces += [(text, number) for number in _matching(text, r"func [A-Z]")[:3]]
    programs.sort(key=lambda place: "main" not in basename(place[0].path).lower())
    outermost = min((text.path.count("/") for text in sources if text.lines), default=0) + 1
    depth = min([outermost, *(text.path.count("/") for text, _ in faces)])
    return [("program", place) for place in programs] + [
        ("library", place) for place in faces if place[0].path.count("/") == depth
    ]


def _most_used(sources: list[Text]) -> list[Place]:
    """Of the types that have a file named after them, those that most other files name."""
    named = Counter(word for t in sources for word in set(re.findall(r"\b[A-Z]\w+", t.content)))
    stems = {text.path: basename(text.path).partition(".")[0] for text in sources}
    shared = [text for text in sources if named[stems[text.path]] > 1]
    shared.sort(key=lambda text: -named[stems[text.path]])
    return [
        (text, number)
        for text in shared[:_MOST_USED]
        for number in _matching(text, rf"{_TYPE} {stems[text.path]}\b")[:1]
    ]


def _purpose(part: Part) -> list[Place]:
    """The first line of what the file that stands for its folder says of it."""
    return [
        (text, number)
        for text in part.files
        if dirname(text.path) == part.folder and basename(text.path) in _FOLDER_FILES
        for number in file_documentation(text)
        if re.search(r"\w \w", text.line(number))
    ][:1]


def _quoted(place: Place, style: Style, shown: Shown) -> str:
    text, number = place
    return f"{style.cite(text.path, number)} {style.name(quote(shown, text, number))}"


def _label(folder: str) -> str:
    return f"{folder or '.'}/"
