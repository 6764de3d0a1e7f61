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
    numbered: dict[str, tuple[int, Citation]] = {}

    def reference(citation: Citation) -> str:
        number, _ = numbered.setdefault(citation.label, (len(numbered) + first, citation))
        return f"[{number}]"

    text = _with_links(markdown, citations, reference)
    targets = (f"[{number}]: {_target(at, address)}\n" for number, at in numbered.values())
    return f"{text}\n\n{''.join(targets)}"


def linked_in_place(markdown: str, citations: list[Citation]) -> str:
    """As `linked`, with each target beside its citation, for a chat that renders it in pieces."""
    return _with_links(
        markdown, citations, lambda citation: f"({citation.uri}{_fragment(citation)})"
    )


def _with_links(markdown: str, citations: list[Citation], target: Callable[[Citation], str]) -> str:
    read = {citation.label: citation for citation in citations if citation.verified}
    tokens = inert.parse(markdown)
    for children in (token.children for token in tokens if token.children):
        for at, child in enumerate(children):
            marked = any(after.content.startswith(NOT_READ) for after in children[at + 1 : at + 2])
            if child.type == "code_inline" and child.content in read and not marked:
                citation = read[child.content]
                link = f"[{code(child.content)}]{target(citation)}"
                stale = " (changed since)" * citation.stale
                children[at] = Token("html_inline", "", 0, content=link + stale)
                if at and children[at - 1].content.endswith("!"):  # that would make it an image
                    children[at - 1].content += " " * (children[at - 1].type == "text")
    return inert.render(tokens)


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
        Link(row, *use.span(), target[1], int(target[2]), int(target[3] or target[2]), target[4])
        for row, line in enumerate(report.split("\n"))
        for use in _USE.finditer(line)
        if (target := targets.get(use[2]))
    ]


def _target(citation: Citation, address: Callable[[Citation], str] | None) -> str:
    if address:
        return address(citation) + _fragment(citation)
    return f'{citation.uri}{_fragment(citation)} "{citation.fingerprint}"'


def _fragment(citation: Citation) -> str:
    first, last = citation.line + citation.moved, citation.end_line + citation.moved
    return f"#L{first}-L{last}" if last > first else f"#L{first}"
