"""Results for a person: styled in a terminal, and plain in a pipe."""

from __future__ import annotations

import os
import sys
import time
from itertools import takewhile
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

from outrider.base.printable import counted, one_line, printable

if TYPE_CHECKING:
    from outrider.index.model import Symbol
    from outrider.service.doctor import Diagnosis
    from outrider.service.store import Summary

_SKIPPED_SHOWN = 30


def write(stream: TextIO, *parts: str | tuple[str, str]) -> None:
    """Print one line. A part may come with a style, which only a terminal gets."""
    if stream.isatty() or os.environ.get("FORCE_COLOR"):
        from rich.console import Console
        from rich.text import Text

        Console(file=stream, soft_wrap=True).print(Text.assemble(*parts))
    else:
        print(*(at if isinstance(at, str) else at[0] for at in parts), sep="", file=stream)


def larger_project() -> None:
    """An answer for one folder of a project looks complete, and is not."""
    if not sys.stderr.isatty():
        return
    from outrider.index.queries.entry_points import MANIFESTS

    marks, folder = (".git", *MANIFESTS), Path.cwd()
    folders = takewhile(lambda at: at != Path.home(), [folder, *folder.parents])
    top = next((at for at in folders if any(os.path.lexists(at / m) for m in marks)), folder)
    if top != folder:
        note = f"Only this folder was read. For all of the project: --root {os.path.relpath(top)}"
        write(sys.stderr, (note, "yellow"))


def hits(found: list[Symbol], none: str) -> None:
    for symbol in found:
        place = one_line(f"{symbol.path}:{symbol.span.line}:", 1_000)
        name = one_line(symbol.qualified)
        write(sys.stdout, (place, "cyan"), f" {name} ", (f"({symbol.kind})", "dim"))
    if not found:
        print(f"{printable(none)} Try other words.", file=sys.stderr)


def conversations(found: list[Summary]) -> None:
    for at in found:
        when = time.strftime("%Y-%m-%d %H:%M", time.localtime(at.updated))
        print(f"{at.conversation}  {when}  {counted(at.runs, 'run'):8} {one_line(at.title, 80)}")
    if not found:
        print("This project has no conversations yet.", file=sys.stderr)


def diagnosis(found: Diagnosis) -> None:
    wide = max(map(len, [*found.settings, *found.places]), default=0)
    settings = [f"{name:{wide}} {at.value:12} ({at.source})" for name, at in found.settings.items()]
    named = any(found.settings[n].value != "none" for n in found.settings if n.endswith("model"))
    models = [
        f"{name} answered, and can call tools. Its context window is "
        + (f"{window:,} tokens." if window else "not known: set context_window.")
        for name, window in found.windows.items()
    ]
    skipped = [f"{path}: {reason}" for path, reason in sorted(found.skipped.items())]
    if len(skipped) > _SKIPPED_SHOWN:
        skipped[_SKIPPED_SHOWN:] = [f"and {len(skipped) - _SKIPPED_SHOWN} more: see --json"]
    sections = {
        "Settings": settings,
        "Places": [f"{name:{wide}} {place}" for name, place in found.places.items()],
        "Personas": [", ".join(found.personas)],
        "Model": models
        if named or not settings
        else ["None is named, so the index answers alone."],
        "Index": [f"{counted(found.files, 'file')}, {found.parsed:,} parsed as source code."],
        "Skipped": skipped,
        "Problems": found.problems,
    }
    for title, lines in sections.items():
        if lines:
            write(sys.stdout, (title, "bold red" if title == "Problems" else "bold"))
            write(sys.stdout, "\n".join(f"  {printable(line)}" for line in lines))
