"""The workspace's lines that a stack trace or a compiler's output names."""

from __future__ import annotations

import re
from dataclasses import dataclass
from posixpath import basename

from outrider.answers.places import copied_to, ending_in
from outrider.index.model import Span, Symbol
from outrider.index.queries.excerpts import SCANNED
from outrider.index.snapshot import CALLABLE, Snapshot
from outrider.workspace.text import Text

_FRAMES = 200
_PLACE = re.compile(
    r'"([^"]+)", line (\d{1,7})'
    r"|(?<![\w./\\@+~$-])([\w./\\@+~$-]+\.[A-Za-z]\w*)(?::|\(|#L)(\d{1,7}+)(?!-L?\d)"
)
"""A range of lines is a selection, and no frame."""


@dataclass(frozen=True)
class Frame:
    span: Span
    written: int
    """The line that the trace gives. It differs when the trace is of another version."""


def frames(snapshot: Snapshot, trace: str) -> list[Frame]:
    """The frames that lie in the workspace, innermost first.

    A file counts if its path is clear, or if it declares the frame's function.
    """
    lines = [line[:SCANNED] for line in trace.split("\n")]
    places = [(at, found) for at, line in enumerate(lines) if (found := _PLACE.search(line))]
    if not places:
        return []
    if any(place[1] for _, place in places):  # Python prints the outermost first
        places.reverse()
    by_name: dict[str, list[str]] = {}
    for path in snapshot.workspace.paths():
        by_name.setdefault(basename(path), []).append(path)
    found_frames = []
    for at, place in places[:_FRAMES]:
        name = (place[1] or place[3]).replace("\\", "/").removeprefix("./")
        namesakes = by_name.get(basename(name), [])
        here = ending_in(namesakes, name)
        paths = here or copied_to(namesakes, name)
        is_clear = len(paths) == 1 and (bool(here) or "/" in paths[0])
        # Go and Rust give the function on the line above.
        beside = _words(lines[at].replace(place[0], " ")) or _words("".join(lines[at - 1 : at]))
        source = "".join(lines[at + 1 : at + 2]).strip() if place[1] else ""
        written, fitting = int(place[2] or place[4]), []
        for text in snapshot.scan(paths):
            outline = snapshot.outline(text.path)
            named = [s for s in outline if s.name in beside and s.kind in CALLABLE]
            if (named or is_clear) and (line := _line_now(text, written, named, source)):
                fitting.append(Frame(Span(text.path, line, 0, 0), written))
        found_frames += fitting if len(fitting) == 1 else []
    return list(dict.fromkeys(found_frames))


def _words(line: str) -> set[str]:
    """The names that a trace may give for the function. A question's words are none of them."""
    line = re.sub(r"\.func\d+(?:\.\d+)*|lambda\$|\$\d+|::\{\{closure\}\}", "", line)  # closures
    names = re.findall(r"(?:, in |\bat (?:async |new )?|^\s*\d+: )([\w$.:<>]+)|(\S+)\(", line)
    return {word for name in names for word in re.findall(r"[A-Za-z_$][\w$]*", "".join(name))[-1:]}


def _line_now(text: Text, written: int, named: list[Symbol], source: str) -> int | None:
    """Where a frame's line is now: by its quoted source, its function, or else its number."""
    inside = [n for symbol in named for n in range(symbol.first_line, symbol.last_line + 1)]
    if quoting := [n for n in inside if source and text.line(n).strip() == source]:
        return min(quoting, key=lambda n: abs(n - written))
    if named and written not in inside:
        return min((symbol.span.line for symbol in named), key=lambda n: abs(n - written))
    return written if 1 <= written <= len(text.lines) else None
