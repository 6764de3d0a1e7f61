"""What Vue, Svelte and Astro files share: scripts, tags, and expressions in braces.

The scripts come first in the projection. The markup follows as the body of one function, which
stands for the component: a tag is a call there, and an expression is a statement.
"""

from __future__ import annotations

import re
from typing import NamedTuple

from outrider.index.facts import END, Decl, Expr, Name, Typed
from outrider.index.file_facts import Facts
from outrider.index.languages.embedded.component import (
    add_props,
    export_component,
    place_component,
    refer_to_props,
)
from outrider.index.languages.embedded.projection import Projection
from outrider.index.languages.embedded.registry import COMPONENT
from outrider.index.model import MentionKind

UNKNOWN = "void 0"
"""Code for a value of which nothing is known."""
PATH = re.compile(r"\s*[\w$]+(?:\??\.[\w$]+)*\s*", re.ASCII)
_TAG = r"<!--(?s:.*?)(?:-->|\Z)|<(?P<closes>/?)(?P<tag>[A-Za-z][\w.:-]*+|(?=>))"
_ATTRIBUTE = re.compile(
    r"[\s/]*?(?:(?P<end>/?>|\Z|(?=<))|(?P<name>[^\s/>={<]++)(?P<is>\s*=\s*)?|[{=])", re.ASCII
)
_VALUE = re.compile(r"""(?:"([^"]*+)"?|'([^']*+)'?|(`[^`]*+`|(?:[^\s>/]|/(?!>))*+))""", re.ASCII)
_IN_BRACES = re.compile(
    r"""[{}`]|\\.|"(?:\\.|[^"\\\n])*+"|'(?:\\.|[^'\\\n])*+'|//.*|/\*(?s:.*?)(?:\*/|\Z)"""
    r"|(?<=[(,=:])[ ]?/(?![/*])(?:\\.|[^/\\\n])++/"
    r"|<(?=[A-Za-z>!])"
)
_BEFORE_AN_OPERAND = (*"(,?:{[=", "&&", "||", "=>", "return", "*/")
_SIBLING = re.compile(r"\s*<[A-Za-z!]")
_IN_BACKTICKS = re.compile(r"\\.|`|\$\{")
_VOID = re.compile("area|base|br|col|embed|hr|img|input|link|meta|source|track|wbr")
_NO_PROP = re.compile("class|style|key|ref|is|slot|slot-scope|(?:data|aria)-.*")
_SCRIPT_TYPES = ("", "module", "text/javascript", "application/javascript", "text/typescript")
_GRAMMARS = {"ts": "typescript", "typescript": "typescript", "tsx": "tsx"}
_MAX_NESTING, _MAX_UNCLOSED, _LOOK_BACK = 20, 100, 200


class Range(NamedTuple):
    start: int
    end: int


class Attribute(NamedTuple):
    name: str
    at: int
    value: Range | None


class Tag(NamedTuple):
    name: str
    at: int
    attributes: list[Attribute]
    expressions: list[tuple[str, Range]]
    """Those in braces, each with the name of its attribute."""
    end: int
    is_empty: bool


class Markup:
    """Reads one component. A subclass says what its attributes and its braces mean."""

    opener = "{"
    """What starts an expression in text. If it is one brace, it does so in tags too."""
    grammar = "javascript"
    prop = re.compile(r"(?:bind:)?([a-z]\w*+)$")
    """Finds the name of the prop that an attribute sets."""
    nests_markup = False
    """Whether an expression may hold tags."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.out = Projection(text, self.grammar, "template")
        self.scripts: list[Range] = []
        self._inner_scripts: list[Range] = []
        self._body: list[str | tuple[str, int, int]] = []
        self._next = re.compile(f"{_TAG}|{re.escape(self.opener)}", re.ASCII)
        self._marks: set[tuple[int, int, MentionKind]] = set()
        self._props: dict[int, list[re.Match[str]]] = {}
        self._depth = 0
        self._ends: dict[int, int] = {}

    @classmethod
    def project(cls, text: str) -> Projection:
        reader = cls(text)
        reader.children(reader.preamble())
        return reader._assemble()

    def preamble(self) -> int:
        """Reads what comes before the markup, and gives where that ends."""
        return 0

    def is_script(self, tag: Tag, around: list[str]) -> bool:
        """Whether a script is the component's own, and not one for the page that it renders."""
        return not around

    def is_raw(self, tag: Tag, around: list[str]) -> bool:
        """Whether an element's content is no markup."""
        return tag.name in ("script", "style")

    def element(self, tag: Tag) -> str:
        """Writes the code of an opening tag, and gives the code that ends the element."""
        if tag.name[:1].isupper() or "." in tag.name:
            self.call(tag.name, tag.at, tag.at + len(tag.name))
            self.set_props(tag)
        for _, expression in tag.expressions:
            self.expression(expression)
        return ""

    def interpolation(self, start: int) -> int:
        """Writes the expression that follows an `opener` in text, and gives where it ends."""
        end = self.closing_brace(start)
        self.expression(Range(start, end))
        return end + 1

    def add_script(self, script: Range) -> None:
        self.out.copy(*script)

    def finish(self, facts: Facts, component: Decl) -> Expr:
        """Adds what the framework implies. Gives the value whose members are the props."""
        return Typed(Name("Props", 0, END)) if "Props" in facts.scopes[0].names else None

    def set_props(self, tag: Tag) -> None:
        """Notes that the attributes of a component's tag are uses of its props."""
        found = (self.prop.match(self.text, at, at + len(key)) for key, at, _ in tag.attributes)
        self._props[tag.at] = [at for at in found if at and not _NO_PROP.fullmatch(at[1])]

    def write(self, *parts: str | Range) -> None:
        """Adds glue, and stretches of the file, to the component's body."""
        for part in parts:
            self._body.append(part if isinstance(part, str) else (self.source(part), *part))

    def source(self, stretch: Range) -> str:
        return self.text[stretch.start : stretch.end]

    def call(self, name: str, start: int, end: int) -> None:
        """Writes a call of a name that the file spells from `start` to `end`."""
        if PATH.fullmatch(name):
            self.respell(name, start, end)
            self.write(f"({UNKNOWN}, ...[]);\n")

    def respell(self, name: str, start: int, end: int) -> None:
        self._body.append((name, start, end))

    def handler(self, code: Range) -> None:
        """Writes an event's handler. One that is only named is called."""
        if PATH.fullmatch(self.source(code)):
            self.write(code, "(...[]);\n")
        else:
            self.expression(code)

    def expression(self, code: Range) -> None:
        self.write("[")
        if self.nests_markup:
            self.closing_brace(code.start, writes=True)
        else:
            self.write(code)
        self.write("\n];\n")

    def children(self, at: int, *, is_nested: bool = False) -> int:
        """Reads markup to the file's end or, if it is in an expression, until its tags close."""
        names: list[str] = []
        endings: list[str] = []
        while found := self._next.search(self.text, at):
            at, name = found.end(), found["tag"]
            if found[0] == self.opener:
                at = self.interpolation(at)
            elif name is None:
                self._marks.add((*found.span(), "comment"))
            elif found["closes"]:
                self._marks.add((*found.span(), "code"))  # the opening tag is the use
                at = self.text.find(">", at) + 1 or len(self.text)
                while name in names[-_MAX_UNCLOSED:]:
                    self.write(endings.pop())
                    if names.pop() == name:
                        break
            elif self.is_raw(tag := self._tag(name, at), names) and not tag.is_empty:
                at = self._raw(tag, names)
            elif tag.is_empty:
                self.write(self.element(tag))
                at = tag.end
            else:
                at = tag.end
                endings.append(self.element(tag))
                names.append(name)
            if is_nested and not names and not _SIBLING.match(self.text, at):
                break
        else:
            at = len(self.text)
        self.write(*reversed(endings))
        return at

    def closing_brace(self, start: int, *, writes: bool = False) -> int:
        """Where an expression in braces ends. With `writes`, it goes to the body on the way."""
        at, written, opened = start, start, ["{"]
        while opened:
            pattern = _IN_BACKTICKS if opened[-1] == "`" else _IN_BRACES
            if not (found := pattern.search(self.text, at)):
                at = len(self.text) + 1
                break
            at, token = found.end(), found[0]
            if token in ("{", "${") or (token == "`" and opened[-1] != "`"):
                opened.append(token[0])
            elif token in ("}", "`"):
                opened.pop()
            elif token == "<" and self._starts_markup(found.start()):
                if writes:
                    self.write(Range(written, found.start()))
                written = at = self._nested(found.start(), writes=writes)
        if writes:
            self.write(Range(written, at - 1))
        return at - 1

    def _starts_markup(self, at: int) -> bool:
        """Whether a `<` stands where an operand should, and so compares nothing."""
        before = self.text[max(at - _LOOK_BACK, 0) : at].rstrip()
        follows_comment = before.rpartition("\n")[2].lstrip().startswith("//")
        is_operand = follows_comment or before.endswith(_BEFORE_AN_OPERAND)
        return self.nests_markup and self._depth < _MAX_NESTING and is_operand

    def _nested(self, start: int, *, writes: bool) -> int:
        """Reads the tags in an expression. Where they end is kept, so depth multiplies nothing."""
        before = len(self._body)
        if writes or start not in self._ends:
            self._depth += 1
            self.write("(() => {\n")
            self._ends[start] = self.children(start, is_nested=True)
            self.write("})")
            self._depth -= 1
        if not writes:
            del self._body[before:]
        return self._ends[start]

    def _tag(self, name: str, at: int) -> Tag:
        start, attributes, expressions = at - len(name), [], []
        while (found := _ATTRIBUTE.match(self.text, at)) and found["end"] is None:
            at, key, value = found.end(), found["name"] or "", None
            if found["is"] or found[0].endswith("{"):
                value, inside, at = self._value(at - (not key))
                expressions += [(key, expression) for expression in inside]
            if key:
                attributes.append(Attribute(key, found.start("name"), value))
        is_empty = bool(_VOID.fullmatch(name)) or not (found and found["end"] == ">")
        return Tag(name, start, attributes, expressions, found.end() if found else at, is_empty)

    def _value(self, at: int) -> tuple[Range, list[Range], int]:
        """An attribute's value, the expressions in it, and where it ends."""
        if self.opener == "{" and self.text.startswith("{", at):
            value = Range(at + 1, self.closing_brace(at + 1))
            return value, [value], value.end + 1
        found = _VALUE.match(self.text, at)
        assert found and found.lastindex
        return self.quoted(Range(*found.span(found.lastindex)), found.end())

    def quoted(self, value: Range, end: int) -> tuple[Range, list[Range], int]:
        """`_value`, for one that is not in braces."""
        return value, [], end

    def _raw(self, tag: Tag, around: list[str]) -> int:
        closing = re.compile(rf"</{re.escape(tag.name)}\s*>|\Z").search(self.text, tag.end)
        assert closing
        given = {one.name: self.source(one.value) for one in tag.attributes if one.value}
        if tag.name != "script":
            self.write(self.element(tag))
        elif given.get("type", "") in _SCRIPT_TYPES:
            self.write(self.element(tag))
            content = Range(tag.end, closing.start())
            if self.is_script(tag, around):
                self.scripts.append(content)
            else:
                self._inner_scripts.append(content)
            if self.out.language != "tsx":
                self.out.language = _GRAMMARS.get(given.get("lang", ""), self.out.language)
        return closing.end()

    def _assemble(self) -> Projection:
        out = self.out
        for mark in sorted(self._marks):
            out.mark(*mark)
        for script in self.scripts:
            self.add_script(script)
            out.glue("\n;\n")
        for script in sorted(set(self._inner_scripts)):
            out.glue("{\n")
            out.copy(*script)
            out.glue("\n}\n")
        out.glue(f"function {COMPONENT}() {{\n")
        for part in self._body:
            if isinstance(part, str):
                out.glue(part)
            else:
                out.spell(*part)
        out.glue("}\n")
        out.finish = self._finish
        return out

    def _finish(self, facts: Facts) -> None:
        component = place_component(facts, self.text)
        if component.body >= 0:
            add_props(facts, component, self.finish(facts, component))
            refer_to_props(facts, self.text, self._props)
        export_component(facts)
