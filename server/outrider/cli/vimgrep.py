"""Results as `path:line:column:text`, which editors read as a list of places."""

from __future__ import annotations

import os
import sys

from outrider.base.printable import one_line, printable
from outrider.base.runs import RunState
from outrider.evidence.report import all_citations
from outrider.index.model import Hit
from outrider.workspace.files import Workspace


def run(workspace: Workspace, state: RunState) -> None:
    """The citations that were read: the answer's or, if there is none, the children's."""
    cited = all_citations([state] if state.answer else state.children)
    for at in {(at.path, at.line): at for at in cited if at.verified}.values():
        _print(workspace, at.path, at.line, 1, (at.excerpt or "").partition("\n")[0])
    if state.cause:
        print(printable(state.cause), file=sys.stderr)


def hits(workspace: Workspace, found: list[Hit]) -> None:
    for symbol in (hit.symbol for hit in found):
        span = symbol.span
        text = f"{symbol.qualified} ({symbol.kind})"
        _print(workspace, symbol.path, span.line, span.column + 1, text)


def _print(workspace: Workspace, path: str, line: int, column: int, text: str) -> None:
    """The path leads from the current folder, which is where the editor will look."""
    name = printable(os.path.relpath(workspace.file(path))).replace("\n", "\ufffd")
    print(f"{name}:{line}:{column}:{one_line(text, 200)}")
