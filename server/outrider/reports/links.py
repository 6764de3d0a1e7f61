"""Links from a report's citations to their lines: writing them, and finding them again."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass

from markdown_it import MarkdownIt
from markdown_it.token import Token

from outrider.base.citation import Citation
from outrider.citations import inert
from outrider.citations.check import NOT_READ
from outrider.reports.markdown import code

_USE = re.compile(r"\[(`{1,4})(?:(?!\1).){1,500}\1\]\[(\d+)\]")
_TARGET = re.compile(r"(file:[^#]+)#L(\d+)(?:-L(\d+))? (\w*)")


@dataclass(frozen=True)
class Link:
    """A link in a report: in `row`, from zero, between the characters `start` and `end`."""

    row: int
    start: int
    end: int
    uri: str
    line: int
    end_line: int
    fingerprint: str


def linked(
    markdown: str,
    citations: list[Citation],
    first: int = 1,
    address: Callable[[Citation], str] | None = None,
) -> str:
    """Checked Markdown with each read citation as a link, numbered from `first`.

    The targets go at the end, since most editors show a report as plain text. With an
    `address` for each file, they are for a page that is read elsewhere, and have no fingerprints.
    """
    read = {citation.label: citation for citation in citations if citation.verified}
    numbers: dict[str, int] = {}
    tokens = inert.parse(markdown)
    for children in (token.children for token in tokens if token.children):
        for at, child in enumerate(children):
            marked = any(after.content.startswith(NOT_READ) for after in children[at + 1 : at + 2])
            if child.type == "code_inline" and child.content in read and not marked:
                number = numbers.setdefault(child.content, len(numbers) + first)
                stale = " (changed since)" * read[child.content].stale
                children[at] = Token(
                    "html_inline", "", 0, content=f"[{code(child.content)}][{number}]{stale}"
                )
                if at and children[at - 1].content.endswith("!"):  # that would make it an image
                    children[at - 1].content += " " * (children[at - 1].type == "text")
    targets = "".join(
        f"[{number}]: {_target(read[label], address)}\n" for label, number in numbers.items()
    )
    return f"{inert.render(tokens)}\n\n{targets}"


def links(report: str) -> list[Link]:
    """The links in a report. Its text is enough, so any server can follow any report."""
    found: dict[str, dict[str, dict[str, str]]] = {}
    parser = MarkdownIt("zero").enable(["reference", "fence", "code", "list", "blockquote"])
    parser.validateLink = lambda url: True  # type: ignore[method-assign]  # it refuses file:
    parser.parse(report, found)
    targets = {
        number: _TARGET.fullmatch(f"{reference['href']} {reference['title']}")
        for number, reference in found.get("references", {}).items()
    }
    return [
        Link(
            row,
            use.start(),
            use.end(),
            target[1],
            int(target[2]),
            int(target[3] or target[2]),
            target[4],
        )
        for row, line in enumerate(report.split("\n"))
        for use in _USE.finditer(line)
        if (target := targets.get(use[2]))
    ]


def _target(citation: Citation, address: Callable[[Citation], str] | None) -> str:
    first, last = citation.line + citation.moved, citation.end_line + citation.moved
    end = f"-L{last}" if last > first else ""
    if address:
        return f"{address(citation)}#L{first}{end}"
    return f'{citation.uri}#L{first}{end} "{citation.fingerprint}"'
