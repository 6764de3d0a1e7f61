"""Where a repository is entered: what its manifests declare, its programs and its libraries."""

from __future__ import annotations

import re
from collections import Counter
from posixpath import basename, dirname

from outrider.answers.scanning import matching
from outrider.workspace.text import Text

Place = tuple[Text, int]

# For each manifest: a line that is an entry point, and one that opens a block of them.
MANIFESTS = {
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
_TYPE = r"(?:\w+ )*(?:class|interface|enum|record|struct|object|trait)"
_MOST_USED = 3


def entry_points(
    manifests: list[Text], sources: list[Text], packages: dict[str, str]
) -> list[tuple[str, Place]]:
    """Each with its kind. `packages` gives the folder of each name that a manifest declares."""
    entries = [("declared", (text, number)) for text in manifests for number in _declared(text)]
    entries += _in_code(sources, packages)
    return entries or [("most used type", place) for place in _most_used(sources)]


def _declared(manifest: Text) -> list[int]:
    single, opening = MANIFESTS[basename(manifest.path)]
    found = matching(manifest, single) if single else []
    for start in matching(manifest, opening) if opening else []:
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
            programs += [(text, number) for number in matching(text, r"\w")[-1:]]
        elif re.fullmatch(_FACE, basename(text.path)):
            offered = matching(text, r"(?:export|pub|def|class|__all__|module\.exports)\b")
            faces += [(text, n) for n in (offered or matching(text, "from "))[:1]]
        elif text.path.endswith(".go") and dirname(text.path) in packages.values():
            faces += [(text, number) for number in matching(text, r"func [A-Z]")[:3]]
    programs.sort(key=lambda place: "main" not in basename(place[0].path).lower())
    faces.sort(key=lambda place: not _is_named_after_its_package(place[0]))
    outermost = min((text.path.count("/") for text in sources if text.lines), default=0) + 1
    depth = min([outermost, *(text.path.count("/") for text, _ in faces)])
    return [("program", place) for place in programs] + [
        ("library", place) for place in faces if place[0].path.count("/") == depth
    ]


def _is_named_after_its_package(text: Text) -> bool:
    """In Go, that file usually holds the way in."""
    return f"package {basename(text.path).removesuffix('.go')}" in text.lines


def _most_used(sources: list[Text]) -> list[Place]:
    """Of the types that have a file named after them, those that most other files name."""
    named = Counter(word for t in sources for word in set(re.findall(r"\b[A-Z]\w+", t.content)))
    stems = {text.path: basename(text.path).partition(".")[0] for text in sources}
    shared = [text for text in sources if named[stems[text.path]] > 1]
    shared.sort(key=lambda text: -named[stems[text.path]])
    return [
        (text, number)
        for text in shared[:_MOST_USED]
        for number in matching(text, rf"{_TYPE} {stems[text.path]}\b")[:1]
    ]
