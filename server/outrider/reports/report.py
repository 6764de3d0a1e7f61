"""A run as Markdown: its answer, and the report file that an editor opens."""

from __future__ import annotations

import os
import re
import textwrap
import time
from collections.abc import Iterable
from pathlib import Path

from outrider.base.citation import Citation
from outrider.base.folders import reports_folder
from outrider.base.printable import counted, one_line, printable
from outrider.base.runs import ChildState, RunState, State
from outrider.citations.check import NOT_READ
from outrider.reports import footer, sweeps
from outrider.reports.commands import commands_section
from outrider.reports.links import linked
from outrider.reports.markdown import code, fence, prose

_FOLDED_LINES = 6
NO_MODEL = "*No model wrote this report. It comes straight from the code index.*"


def sections(children: list[ChildState], level: int = 2) -> str:
    """The children's whole reports, each under its prompt."""
    return _blocks(
        _blocks([_heading(child.prompt, level), note(child), child.report]) for child in children
    )


def actions(run: RunState, output_lines: int | None = _FOLDED_LINES) -> str:
    """What the run found fault with, changed, was kept from doing and ran, by our own record."""
    lists = {
        "Findings": [
            f"{code(printable(f'{at.path}:{at.line}'))} {at.severity}: {prose(at.message)}"
            + " (these lines have changed since)" * at.stale
            for at in run.findings or []
        ],
        "Edited": [
            code(printable(path)) + " (reverted)" * (path in run.reverted) for path in run.edited
        ],
        "Not done": [prose(denial) for denial in run.denied],
    }
    blocks = [
        f"## {title}\n\n" + "\n".join(f"- {row}" for row in rows)
        for title, rows in lists.items()
        if rows
    ]
    return _blocks([*blocks, commands_section(run.commands, output_lines)])


def summary(run: RunState) -> str:
    """One plain line of totals."""
    unread = sum(not citation.verified for citation in run.citations)
    parts = [
        counted(len(run.children), "child", "children") if run.children and run.model else "",
        f"{counted(len(run.citations) - unread, 'citation')} read",
        f"{unread} not read" if unread else "",
        one_line(run.model or ""),
        str(run.usage),
        f"{run.seconds:.1f} s",
    ]
    return " · ".join(filter(None, parts))


def all_citations(states: Iterable[State]) -> list[Citation]:
    found = {(c.label, c.verified): c for state in states for c in state.citations}
    return list(found.values())


def save(run: RunState, folders: Iterable[Path]) -> Path:
    """Write the run's report to a new file that only the user can read."""
    words = re.findall(r"[a-z0-9]+", run.title.lower())
    name = f"{time.strftime('%Y-%m-%d')}-{'-'.join(words)[:40].strip('-')}-{run.run}.md"
    reports_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
    file = reports_folder() / name
    descriptor = os.open(file, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600)
    with os.fdopen(descriptor, "wb") as stream:
        stream.write((document([run]) + footer.written(run.conversation, folders)).encode())
    return file


def document(runs: list[RunState]) -> str:
    """Each run's answer, its cited lines and its children's reports, with links."""
    parts, first = [], 1
    for run in runs:  # one label can mean other lines in another run
        citations = all_citations([run, *run.children]) + sweeps.citations(run)
        parts.append(linked(_body(run), citations, first))
        first += len(citations)
    return "\n".join(parts)


def _body(run: RunState) -> str:
    is_table = run.request.kind == "sweep"
    unseen = [child for child in run.reporters if sections([child]) not in run.answer]
    body = [
        _heading(run.title, 1),
        f"Attached: {', '.join(code(at.label) for at in run.attachments)}" * bool(run.attachments),
        note(run),
        "" if is_table else run.answer,
        sweeps.tables(run),
        actions(run, None),
        _excerpts(run.citations) if run.model and not is_table else "",
        f"## What the children reported\n\n{sections(unseen, 3)}" if unseen else "",
        f"*{prose(summary(run))}*",
    ]
    return _blocks(body)


def _heading(title: str, level: int) -> str:
    """A title that does not fit one line is shortened there, and quoted whole below."""
    line = one_line(title, 300)
    heading = f"{'#' * level} {prose(line)}"
    whole = printable(title).strip()
    return heading if line == whole else _blocks([heading, fence(whole.split("\n"), "")])


def _excerpts(citations: list[Citation]) -> str:
    entries = [
        f"{code(citation.label)}{NOT_READ}"
        if citation.excerpt is None
        else _blocks([code(citation.label), fence(excerpt_lines(citation), citation.path)])
        for citation in citations
    ]
    return _blocks(["## Cited lines", *entries]) if entries else ""


def excerpt_lines(citation: Citation) -> list[str]:
    """A citation's first lines, and a mark if it goes on."""
    lines = textwrap.dedent(citation.excerpt or "").split("\n")
    return lines + ["…"] * (citation.line + len(lines) <= citation.end_line)


def note(state: State) -> str:
    """How a run or a child ended, unless it completed. A cause's indented lines become a list."""
    if state.status == "completed":
        return ""
    lead, *rows = map(prose, printable(state.cause or "").split("\n  "))
    return "\n> - ".join([f"> **{state.status.capitalize()}.** {lead}".rstrip(), *rows])


def _blocks(blocks: Iterable[str]) -> str:
    return "\n\n".join(filter(None, blocks))
