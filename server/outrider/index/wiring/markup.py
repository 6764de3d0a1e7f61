"""The elements of a template or component, read loosely enough to suit every template language."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from outrider.index.search import roles

CODE = re.compile(
    r"(?s)\{\{.{0,2000}?\}\}|\{%.{0,2000}?%\}|<[%?].{0,2000}?[%?]>|\{!!.{0,2000}?!!\}"
)
"""What a template's own language runs."""
_RAZOR = re.compile(r"@[\w.]*+\((?:[^()\n]|\([^()\n]*+\))*+\)")
_COMMENT = re.compile(
    r"(?s)<!--.*?(?:-->|\Z)|\{#\s.{0,2000}?#\}|<%#.{0,2000}?%>|\{\{--.{0,2000}?--\}\}"
    r"|\{\{?-? ?/\*.{0,2000}?\*/ ?-?\}|@\*.{0,2000}?\*@|\{% comment .{0,5000}?endcomment %\}"
)
_TAG = re.compile(r"<(/?)([A-Za-z][\w.:-]*+)")
_ATTRIBUTE = re.compile(
    r"""\s*+(?:(?P<end>/?>|(?=<)|\Z)|(?P<name>[^\s/>={<"']++)"""
    r"""(?:\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|([^\s>{]*+)))?|[^{]|)"""
)
_VOID = ("area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source")
_MAX_ATTRIBUTES, _MAX_BRACED, _MAX_UNCLOSED = 100, 5000, 100


def is_script(path: str) -> bool:
    """Whether a file is JavaScript or TypeScript, whose markup is JSX."""
    return re.search(r"\.[cm]?[jt]sx?$", path) is not None


def is_page(path: str) -> bool:
    """Whether a file is mostly markup."""
    is_markup = roles.is_template(path) or path.endswith((".vue", ".svelte", ".astro"))
    return is_markup and not roles.is_document(path)


class Attribute(NamedTuple):
    name: str
    value: str
    """Without its quotes. An expression keeps its braces."""
    start: int
    end: int


@dataclass(eq=False)
class Element:
    tag: str
    start: int
    opened: int
    """Where its opening tag ends."""
    end: int
    parent: Element | None = None
    attributes: list[Attribute] = field(default_factory=list)

    def get(self, name: str) -> str:
        """The value of an attribute, whether or not it has a prefix such as `th:`."""
        found = (at for at in self.attributes if at.name.lower().rpartition(":")[2] == name)
        return next((at.value for at in found), "")

    @property
    def lineage(self) -> Iterator[Element]:
        """Itself and the elements around it, innermost first."""
        element: Element | None = self
        while element:
            yield element
            element = element.parent

    @property
    def is_form(self) -> bool:
        submits = (at.name.lower().partition(".")[0].endswith("submit") for at in self.attributes)
        return self.tag.lower().endswith("form") or any(submits)


class Page:
    """A file's text with its comments blanked out. Positions are offsets into that."""

    def __init__(self, path: str, content: str) -> None:
        self.path = path
        comments = _COMMENT if is_page(path) else re.compile(r"(?m)^[ \t]*+(?:#|//|/?\*).*")
        self.text = comments.sub(lambda found: re.sub(r"[^\r\n]", " ", found[0]), content)

    def line(self, offset: int) -> int:
        return bisect_right(self._starts, offset)

    def offsets(self, first: int, last: int) -> tuple[int, int]:
        """Where some lines start and end."""
        starts = [*self._starts[first - 1 : last + 1], len(self.text), len(self.text)]
        return starts[0], starts[min(last - first + 1, len(starts) - 1)]

    def element_at(self, offset: int) -> Element | None:
        """The innermost element around a position."""
        number = bisect_right(self.elements, offset, key=lambda element: element.start)
        around = self.elements[number - 1].lineage if number else iter(())
        return next((element for element in around if offset < element.end), None)

    def code_at(self, offset: int) -> tuple[int, int] | None:
        """Where the template's own code that is around a position starts and ends."""
        spans = (found.span() for found in CODE.finditer(self.text))
        return next((span for span in spans if span[0] <= offset < span[1]), None)

    @cached_property
    def elements(self) -> list[Element]:
        text, found, opened = self._masked, list[Element](), list[Element]()
        is_jsx = is_script(self.path)
        for tag in _TAG.finditer(text) if is_jsx or is_page(self.path) else ():
            while opened and opened[-1].end <= tag.start():
                opened.pop()
            if tag[1]:
                if any(one.tag == tag[2] for one in opened[-_MAX_UNCLOSED:]):
                    while (closed := opened.pop()).tag != tag[2]:
                        closed.end = tag.start()
                    closed.end = tag.end() + 1
            elif not (is_jsx and text[tag.start() - 1 : tag.start()].isalnum()):  # `List<Item>`
                found.append(element := self._element(tag, opened[-1] if opened else None))
                opened.append(element)
        return found

    def _element(self, tag: re.Match[str], parent: Element | None) -> Element:
        text, at, attributes = self._masked, tag.end(), []
        for _ in range(_MAX_ATTRIBUTES):
            found = _ATTRIBUTE.match(text, at)
            assert found
            at = found.end()
            if found["end"] is not None:
                break
            start, stop = found.span(found.lastindex or 0)
            if text.startswith("{", at):
                start, at = at, closing(text, at)
                stop = at
            if name := found["name"]:
                value = self.text[start:stop] if found.lastgroup != "name" else ""
                attributes.append(Attribute(name, value, found.start("name"), at))
        is_empty = tag[2] in _VOID or text[at - 2 : at] == "/>"
        return Element(tag[2], tag.start(), at, at if is_empty else len(text), parent, attributes)

    @cached_property
    def _masked(self) -> str:
        """The text without the template's code, whose quotes and brackets are not the markup's."""
        code = _RAZOR if self.path.endswith((".cshtml", ".razor")) else CODE
        return code.sub(lambda at: "_" * len(at[0]), self.text) if is_page(self.path) else self.text

    @cached_property
    def _starts(self) -> list[int]:
        return [0, *(found.end() for found in re.finditer(r"\r\n?|\n", self.text))]


def closing(text: str, start: int) -> int:
    """The position after the brace that closes the one at `start`."""
    depth = 0
    for brace in re.compile("[{}]").finditer(text, start, start + _MAX_BRACED):
        depth += 1 if brace[0] == "{" else -1
        if depth == 0:
            return brace.end()
    return start + 1
