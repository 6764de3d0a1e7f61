"""What a repository is: its own description, its parts, and where it is entered."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from posixpath import basename, dirname

from outrider.answers.entries import MANIFESTS, Place, entry_points
from outrider.answers.excerpts import file_documentation
from outrider.answers.parts import Part, parts_of
from outrider.answers.scanning import SCANNED, matching, readable
from outrider.answers.wording import quote
from outrider.base.printable import counted
from outrider.citations.shown import Shown
from outrider.index.search import roles
from outrider.workspace.files import Workspace
from outrider.workspace.text import Text

_PARTS, _IMPORTS, _LARGEST, _ENTRIES, _ABOUT_LINES = 20, 5, 2, 10, 8
_NAME = r"""(?m)^\s*(?:module\s+|"?name"?\s*[:=]\s*["'])([^"'\s]+)"""
_DESCRIPTION = r"""\s*"?description"?\s*[:=](?!\s*[\w.]+[\[(,])"""
"""Not one that code computes."""
_FUNDRAISING = re.compile(r"(?i)\b(?:sponsor(?:s|ed|ships?)?|donat(?:e|ions?)|backers)\b")
_ABOUT = r"(?i)#* *(?:what(?:'s| is)|about|overview|introduction)\b"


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
    sources = list(readable(workspace, [path for path in own if roles.is_source(path)]))
    manifests = list(readable(workspace, [path for path in own if basename(path) in MANIFESTS]))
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
        for number in matching(text, _DESCRIPTION)[:1]
    ]
    for text in readable(workspace, [path for path in readmes if dirname(path) in top][:1]):
        about += [(text, number) for number in _introduction(text)]
    parts = parts_of(sources, packages)
    entries = entry_points(manifests, sources, packages)
    return Overview(about, parts, entries, Counter(filter(None, kinds.values())))


def _aside(path: str) -> str:
    kinds = {
        "generated or vendored": roles.is_generated,
        "test": roles.is_test,
        "documentation": roles.is_document,
        "example": roles.is_example,
    }
    return next((kind for kind, fits in kinds.items() if fits(path)), "")


def _introduction(readme: Text) -> list[int]:
    """The first paragraph. If that asks for money, the one under a title such as "About"."""
    first = _paragraph(readme, 1)
    if any(_FUNDRAISING.search(readme.line(number)) for number in first):
        for number in matching(readme, _ABOUT):
            if readme.line(number).startswith("#") or _is_underlined(readme, number):
                return _paragraph(readme, number)
    return first


def _is_underlined(readme: Text, number: int) -> bool:
    return readme.line(number + 1).startswith(("===", "---"))


def _paragraph(readme: Text, start: int) -> list[int]:
    """The next one of prose, past titles, badges and markup."""
    found: list[int] = []
    for number, line in enumerate(readme.lines[start - 1 :], start):
        is_title = _is_underlined(readme, number)
        is_prose = re.match(r"(?:> )?[*_`]*\[?\w.* \w", line[:SCANNED]) and not is_title
        if is_prose or (found and line.strip()):
            found.append(number)
        elif found:
            break
    return found[:_ABOUT_LINES]


def _purpose(part: Part) -> list[Place]:
    """The first line of what the file that stands for its folder says of it."""
    return [
        (text, number)
        for text in part.files
        if dirname(text.path) == part.folder and basename(text.path) in ("__init__.py", "mod.rs")
        for number in file_documentation(text)
        if re.search(r"\w \w", text.line(number))
    ][:1]


def _quoted(place: Place, style: Style, shown: Shown) -> str:
    text, number = place
    return f"{style.cite(text.path, number)} {style.name(quote(shown, text, number))}"


def _label(folder: str) -> str:
    return f"{folder or '.'}/"
