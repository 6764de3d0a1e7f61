"""A few lines on what a project is: its languages, frameworks and main folders."""

from __future__ import annotations

from collections import Counter
from posixpath import commonpath

from outrider.base.printable import one_line
from outrider.index.languages import language_of
from outrider.index.queries.stack import frameworks
from outrider.index.queries.symbols import role
from outrider.index.search import roles
from outrider.index.snapshot import Snapshot

_LANGUAGES, _FRAMEWORKS, _FOLDERS, _NAME = 5, 10, 8, 80
_MINOR, _LARGE = 0.02, 0.6
"""A language or folder with less than this share of the files is left out; with more, split."""


def summary(snapshot: Snapshot) -> str:
    """It has no counts, so that an edit seldom changes it and providers can cache it."""
    sources = [
        path
        for path in snapshot.workspace.paths()
        if roles.is_source(path) and not any(role(path)) and not roles.is_translation(path)
    ]
    names = Counter(at.name if (at := language_of(p)) else p.rpartition(".")[2] for p in sources)
    folders = sorted(_main(_folders(sources), _FOLDERS))
    top = commonpath(folders) if folders[1:] else ""
    facts = {
        "Languages": _main(names, _LANGUAGES),
        "Frameworks": frameworks(snapshot)[:_FRAMEWORKS],
        f"Main folders{top and f', in {one_line(top, _NAME)}/'}": [
            one_line(at.removeprefix(top).lstrip("/") or "./", _NAME) for at in folders
        ],
    }
    return "\n".join(f"{title}: {', '.join(found)}." for title, found in facts.items() if found)


def _main(counts: Counter[str], most: int) -> list[str]:
    return [name for name, n in counts.most_common(most) if name and n >= _MINOR * counts.total()]


def _folders(paths: list[str]) -> Counter[str]:
    """The number of files in each folder. One that holds many of them gives way to its own."""
    parts = [path.split("/")[:-1] for path in paths]
    sizes = Counter("/".join(each[:depth]) for each in parts for depth in range(1, len(each) + 1))

    def folder(each: list[str]) -> str:
        above = ["/".join(each[:depth]) for depth in range(1, len(each) + 1)]
        small = (at for at in above if sizes[at] <= _LARGE * len(paths))
        return f"{next(small, above[-1])}/" if above else ""

    return Counter(map(folder, parts))
