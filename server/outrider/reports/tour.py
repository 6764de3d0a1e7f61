"""A tour as a page for a team's docs: a Mermaid map, then the steps, linked to the repository."""

from __future__ import annotations

import re
from urllib.parse import quote

from outrider.base.citation import Citation
from outrider.base.errors import OutriderError
from outrider.base.runs import RunState
from outrider.base.tours import Step
from outrider.reports.links import linked
from outrider.reports.markdown import fence, prose
from outrider.workspace.files import Workspace
from outrider.workspace.repository import top_of

_SHAPES = {"table": "[({})]", "job": "[[{}]]", "event": "[[{}]]", "route": "([{}])"}


def page(run: RunState, workspace: Workspace) -> str:
    """Its links start at the top of the repository, so the page can lie in any folder."""
    if not run.steps:
        raise OutriderError(f"Run {run.run} has no steps of a tour. Take a tour first.")

    def target(citation: Citation) -> str:
        file = workspace.file(citation.path)
        top = top_of(file.parent)
        return "/" + quote(file.relative_to(top).as_posix() if top else citation.path)

    blocks = [f"# {prose(run.title)}", fence(_mermaid(run.steps), "map.mermaid")]
    for number, step in enumerate(run.steps, 1):
        stale = "> The code has changed since this step was written." * step.stale
        blocks += filter(None, [f"## {number}. {prose(step.title)}", stale, step.text])
    citations = [citation for step in run.steps for citation in step.citations]
    return linked("\n\n".join(blocks), citations, 1, target)


def _mermaid(steps: list[Step]) -> list[str]:
    nodes = [
        f"s{number}" + _SHAPES.get(step.kind, "[{}]").format(_quoted(f"{number}: {step.name}"))
        for number, step in enumerate(steps, 1)
        if step.kind != "about"
    ]
    arrows = [
        f"s{number} {'-->' if link.confirmed else '-.->'}|{_quoted(link.label)}| s{link.to + 1}"
        for number, step in enumerate(steps, 1)
        for link in step.links
    ]
    return ["flowchart TD", *(f"  {line}" for line in nodes + arrows)]


def _quoted(text: str) -> str:
    """A label in which no character is Mermaid's, Markdown's or HTML's."""
    return '"{}"'.format(
        re.sub(r"[^\w ./:{}-]|__+", lambda at: "".join(f"#{ord(c)};" for c in at[0]), text)
    )
