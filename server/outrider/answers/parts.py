"""A repository's parts, and which of them import which."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from posixpath import basename, dirname, join, normpath, splitext

from outrider.workspace.text import Text

_PARTS = 18
_MINOR = 0.15
"""A folder with less than this share of the lines is not split."""
_ROOTS = ("src", "lib", "java", "kotlin", "scala", "include")
_PYTHON = r"(?m)^[ \t]*(?:from ([\w.]+) import \(?\s*(\w*)|import ([\w.]+))"
_DOTTED = r"(?m)^[ \t]*(?:pub )?(?:import|use|using) (?:static )?([\w.:\\]+)"
_QUOTED = r"""(?m)^(?![ \t]*(?:\*|//)).{0,200}?\b(?:from|import|include|require\w*)[ (]+["'<]([^"'>\s]+)"""  # noqa: E501
_GO = r'(?m)^(?:import |[ \t]+)(?:[\w.]+ )?"([^"\s]+)"$'


@dataclass
class Part:
    folder: str
    files: list[Text]
    """Those in the folder and below it that belong to no other part."""
    imports: Counter[str] = field(default_factory=Counter)
    """For each other part's folder, how many of these files import from it."""

    @property
    def lines(self) -> int:
        return sum(len(text.lines) for text in self.files)


def parts_of(sources: list[Text], packages: Mapping[str, str]) -> list[Part]:
    """Largest first. `packages` gives the folder of each name that a manifest declares.

    Imports are read from the text, so that a whole tree is covered without waiting for a parse.
    """
    parts = _divide(sources)
    owners = {text.path: part.folder for part in parts for text in part.files}
    places = {dirname(path): owner for path, owner in owners.items()}
    places |= {splitext(path)[0]: owner for path, owner in owners.items()}
    python = {dirname(path) for path in owners if basename(path) == "__init__.py"}
    roots = {"", *packages.values(), *({dirname(folder) for folder in python} - python)}
    roots |= {
        path[: found.end()]
        for path in owners
        for found in re.finditer(rf"(?<![^/])(?:{'|'.join(_ROOTS)})(?=/)", path)
    } - python
    for part in parts:
        for text in part.files:
            reached = {
                next((places[p] for p in _places(text, name, roots, packages) if p in places), None)
                for name in set(_imported(text))
            }
            part.imports.update(sorted(f for f in reached if f is not None and f != part.folder))
    return parts


def _divide(sources: list[Text]) -> list[Part]:
    """Splits the largest folder into its subfolders, for as long as the parts stay few."""
    whole = Part("", sources)
    done: list[Part] = []
    pending = [whole] if sources else []
    while pending:
        part = pending.pop(max(range(len(pending)), key=lambda at: pending[at].lines))
        inside: dict[str, Part] = {}
        for text in part.files:
            name, nested, _ = text.path[len(part.folder) :].lstrip("/").partition("/")
            folder = join(part.folder, name) if nested else part.folder
            inside.setdefault(folder, Part(folder, [])).files.append(text)
        is_most = part.lines * 2 >= whole.lines
        fits = len(done) + len(pending) + len(inside) <= _PARTS
        if is_most or (fits and part.lines >= _MINOR * whole.lines):
            done += [inside.pop(part.folder)] if part.folder in inside else []
            pending += inside.values()
        else:
            done.append(part)
    return sorted(done, key=lambda part: (-part.lines, part.folder))


def _imported(text: Text) -> Iterator[str]:
    """With slashes between the names, and `./` or `../` first if it is relative."""
    if text.path.endswith((".py", ".pyi")):
        for module, member, whole in re.findall(_PYTHON, text.content):
            name = (module or whole).lstrip(".")
            dots = len(module or whole) - len(name)
            yield "./" * bool(dots) + "../" * (dots - 1) + join(name.replace(".", "/"), member)
    elif text.path.endswith(".go"):
        yield from re.findall(_GO, "\n".join(text.lines))
    elif text.path.endswith((".rs", ".java", ".kt", ".scala", ".cs", ".php")):
        yield from (re.sub(r"[.:\\]+", "/", name) for name in re.findall(_DOTTED, text.content))
    else:
        yield from re.findall(_QUOTED, text.content)


def _places(text: Text, name: str, roots: set[str], packages: Mapping[str, str]) -> Iterator[str]:
    """The folders and files, without their endings, that an import may mean. Likeliest first."""
    is_go, bases = text.path.endswith(".go"), sorted(roots)
    package = max((p for p in packages if f"{name}/".startswith(f"{p}/")), key=len, default="")
    if name.startswith("."):
        bases = [dirname(text.path)]
    elif name.startswith("crate/"):
        bases, name = [text.path.rpartition("src/")[0] + "src"], name.removeprefix("crate/")
    elif package and not text.path.endswith(".py"):
        bases = [packages[package], join(packages[package], "src")]
        name = name[len(package) + 1 :] or "."
    elif is_go:
        return
    names = re.sub(r"\.(?:[cm]?[jt]sx?|h|hpp)$", "", name).split("/")
    for length in range(len(names), 0, -1):
        for base in bases:
            place = normpath(join(base, *names[:length]))
            yield "" if place == "." else place
