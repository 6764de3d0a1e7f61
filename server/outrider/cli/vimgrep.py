"""Results as `path:line:column:text`, which editors read as a list of places."""

from __future__ import annotations

import os
import sys
from contextlib import suppress

from outrider.base.printable import one_line, printable
from outrider.base.runs import RunState
from outrider.index.model import Symbol
from outrider.index.wiring.model import Wire
from outrider.reports import sweeps
from outrider.reports.report import all_citations
from outrider.workspace.files import Workspace


def run(workspace: Workspace, state: RunState) -> None:
    """A review's findings, or else the citations that were read: the answer's or the children's."""
    if state.request.kind == "sweep":
        _sweep(workspace, state)
        return
    for found in state.findings or []:
        _print(workspace, found.path, found.line, 1, f"{found.severity}: {found.message}", 1_100)
    states = [state] if state.answer else state.children
    cited = all_citations(states) if state.findings is None else []
    for at in {(at.path, at.line): at for at in cited if at.verified}.values():
        _print(workspace, at.path, at.line, 1, (at.excerpt or "").partition("\n")[0])
    if state.answer and not (state.findings or any(at.verified for at in cited)):
        print(f"No places to list. The answer is in {state.report_uri}", file=sys.stderr)
    if state.cause:
        print(printable(state.cause), file=sys.stderr)


def _sweep(workspace: Workspace, state: RunState) -> None:
    for sweep in state.sweeps:
        for item in sweeps.rows(state, sweep):
            verdict = f": {item.verdict or item.outcome}" * bool(state.model)
            _print(workspace, item.path, item.line, 1, item.name + verdict, 1_100)
        print(sweeps.summary(state, sweep), file=sys.stderr)
    if state.cause:
        print(printable(state.cause), file=sys.stderr)


def hits(workspace: Workspace, found: list[Symbol]) -> None:
    for symbol in found:
        span = symbol.span
        text = f"{symbol.qualified} ({symbol.kind})"
        _print(workspace, symbol.path, span.line, span.column + 1, text)


def wires(workspace: Workspace, found: list[Wire]) -> None:
    for wire in found:
        for end in wire.ends:
            text = f"{end.role} {wire.name}" + ("" if end.confirmed else " (possible)")
            _print(workspace, end.path, end.line, 1, text)


def _print(
    workspace: Workspace, path: str, line: int, column: int, text: str, width: int = 200
) -> None:
    """The path leads from the current folder, which is where the editor will look."""
    name = str(workspace.file(path))
    with suppress(ValueError):  # no path leads to another drive
        name = os.path.relpath(name)
    name = printable(name).replace("\n", "\ufffd")
    print(f"{name}:{line}:{column}:{one_line(text, width)}")
