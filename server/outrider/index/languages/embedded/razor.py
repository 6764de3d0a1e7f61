"""Reads a Razor component or view as the C# class that it is compiled to.

Directives and `@code` give the class its members. The markup is the body of one method, in which
an expression is a statement, and a component's tag makes that component.
"""

from __future__ import annotations

import re
from collections import defaultdict
from contextlib import suppress

from outrider.index.facts import LISTED
from outrider.index.file_facts import Facts
from outrider.index.languages.csharp import COMPONENT
from outrider.index.languages.embedded.projection import Projection

_RENDER = "BuildRenderTree"
_COMMENT = r"(?P<comment>@\*(?s:.*?)(?:\*@|\Z))"
_TRANSITION = r"@@|(?P<at>(?<![A-Za-z0-9])@|@(?=\())"
_IN_MARKUP = re.compile(rf"{_COMMENT}|{_TRANSITION}|<(?P<closes>/?)(?P<tag>[A-Za-z][\w.:-]*+)")
_IN_A_TAG = re.compile(
    rf"""{_COMMENT}|(?P<end>/?>|(?=<))|(?P<name>@?[\w:.-]++)\s*=\s*(?P<quote>["']?)|{_TRANSITION}"""
)
_IN_A_VALUE = re.compile(rf"""{_COMMENT}|{_TRANSITION}|["']""")
_IN_CODE = re.compile(
    rf"""{_COMMENT}|(?P<remark>//.*|/\*(?s:.*?)(?:\*/|\Z))|\"\"\"(?s:.*?)\"\"\"|@\$?"[^"]*+"
    |"(?:\\.|[^"\\\n])*+"|'(?:\\.|[^'\\\n]){{1,6}}?'|[(){{}}\[\]]|@[:<(\w]|<(?=[A-Za-z])|[;:]""",
    re.VERBOSE,
)
_DIRECTIVE = re.compile(
    r"(using(?![ \t]*\()|inject|model|inherits|implements|attribute|page|layout|typeparam|namespace"
    r"|rendermode|addTagHelper|removeTagHelper|tagHelperPrefix|preservewhitespace|section)"
    r"(?:[ \t]+([^\r\n]*[^\s;])|(?=[ \t]*[\r\n]))"
)
_MEMBERS = re.compile(r"(?:code|functions)\s*\{")
_STATEMENT = re.compile(r"(?:if|for|foreach|while|switch|using|lock)\s*(?=\()|(?:do|try)\s*(?=\{)")
_CONTINUATION = re.compile(r"\s*(?:else(?:\s+if)?|catch|finally|when)\s*(?=[({])")
_DO_WHILE = re.compile(r"\s*while\s*(?=\()")
_NAME, _STEP = (
    re.compile(r"(?:await +)?[A-Za-z_]\w*"),
    re.compile(r"[?!]?(?:\.[A-Za-z_]\w*|(?=[(\[]))"),
)
_BLANK = re.compile(r"\s*")
_TAKES_CODE = re.compile(r"@(?:on\w+|bind[\w-]*(?::(?:get|set|after))?|ref|key|attributes)")
_CALLBACK = re.compile(r"On[A-Z]\w*|\w+Changed")
_PLAINLY_CODE = re.compile(r"""[^"\n]*=>|!?[A-Za-z_]\w*(?:\.[A-Z]\w*)+["(]""")
_VOID = re.compile("area|base|br|col|embed|hr|img|input|link|meta|source|track|wbr")
_GLUE = {
    "using": ("usings", "global using ", ";\n"),
    "attribute": ("attributes", "", "\n"),
    "page": ("attributes", "[Route(", ")]\n"),
    "layout": ("attributes", "[Layout(typeof(", "))]\n"),
    "inherits": ("bases", "", ", "),
    "implements": ("bases", "", ", "),
    "inject": ("members", "", ";\n"),
    "model": ("members", "", " Model;\n"),
}
"""The part of the class that a directive goes to, and the code before and after its text.

A `using` is global so that `_Imports.razor` passes it on.
"""


def project(text: str) -> Projection:
    return _Reader(text).project()


def _hide_glue(facts: Facts) -> None:
    """Keeps the names that the file does not spell from standing over those that it does."""
    for decl in facts.decls:
        if decl.name == _RENDER and not decl.flags & LISTED:
            decl.name = ""
        elif decl.name == "Model" and decl.kind == "field" and not decl.flags & LISTED:
            decl.line, decl.column = decl.first_line, 0


class _Reader:
    """Each method reads from an offset, and returns the offset after what it read."""

    def __init__(self, text: str) -> None:
        self.text, self.out = text, Projection(text, "csharp", outside="template")
        self.parts: dict[str, list[str | tuple[int, int]]] = defaultdict(list)
        """For each part of the class, glue and ranges of the text."""
        self.part = "markup"

    def project(self) -> Projection:
        with suppress(RecursionError):  # blocks nested hundreds deep: what was read stands
            self.markup(0, len(self.text))
        parts = self.parts
        generics = ["<", *parts["generics"][1:], ">"] if parts["generics"] else []
        for piece in (
            *parts["usings"], *parts["attributes"], f"partial class {COMPONENT}", *generics, " : ",
            *parts["bases"], "ComponentBase {\n", *parts["members"],
            f"\nasync void {_RENDER}() {{\n", *parts["markup"], "\n}}\n",
        ):  # fmt: skip
            self.out.glue(piece) if isinstance(piece, str) else self.out.copy(*piece)
        self.out.finish = _hide_glue
        return self.out

    def write(self, *pieces: str | tuple[int, int]) -> None:
        self.parts[self.part] += pieces

    def markup(self, at: int, end: int, *, one_element: bool = False) -> int:
        outermost, depth = "", 0
        while at < end and (found := _IN_MARKUP.search(self.text, at, end)):
            at = self.transition(found)
            if name := found["tag"]:
                at, is_empty = (at, False) if found["closes"] else self.tag(found)
                outermost = outermost or name
                if name == outermost and not is_empty:
                    depth += -1 if found["closes"] else 1
                if one_element and depth <= 0:
                    return self.text.find(">", at) + 1 or end if found["closes"] else at
        return max(at, end)

    def transition(self, found: re.Match[str]) -> int:
        """Reads what a match begins, if that is a comment or an `@`."""
        text, at = self.text, found.end()
        if found["comment"]:
            self.out.mark(*found.span(), "comment")
        if not found["at"]:
            return at
        starts_line = not text[text.rfind("\n", max(at - 200, 0), at) + 1 : at - 1].strip(" \tï»¿")
        if starts_line and (directive := _DIRECTIVE.match(text, at)):
            return self.directive(directive)
        if members := _MEMBERS.match(text, at):
            outer, self.part = self.part, "members"
            at = self.block(members.end())
            self.part = outer
            return at
        if text.startswith("{", at):
            return self.block(at + 1)
        if _STATEMENT.match(text, at):
            return self.statement(at)
        end = self.expression(at)
        self.write(*(("_(", (at, end), ");\n") if end > at else ()))
        return end

    def directive(self, found: re.Match[str]) -> int:
        if found[1] == "section":
            return found.end(1)
        if found[2] and found[1] == "typeparam":
            self.parts["generics"] += (
                ", ",
                (found.start(2), found.start(2) + len(found[2].split()[0])),
            )
        elif found[2] and found[1] in _GLUE:
            part, before, after = _GLUE[found[1]]
            self.parts[part] += before, found.span(2), after
        return found.end()

    def expression(self, at: int) -> int:
        """Finds the end of `@(a + b)` or `@cart.Lines[0].Total()`."""
        if self.text.startswith("(", at):
            return self.group(at)
        step = _NAME.match(self.text, at)
        while step:
            at = step.end()
            while self.text.startswith(("(", "["), at):
                at = self.group(at)
            step = _STEP.match(self.text, at)
        return at

    def group(self, at: int) -> int:
        """Finds the end of what a bracket opens."""
        depth = 0
        for token in _IN_CODE.finditer(self.text, at):
            depth += (token[0] in ("(", "[", "{", "@(")) - (token[0] in ")]}")
            if not depth:
                return token.end()
        return len(self.text)

    def statement(self, at: int) -> int:
        """Reads `if (…) { … } else { … }` and its like."""
        text, start = self.text, at
        header = _STATEMENT.match(text, at)
        while header:
            end = self.group(header.end()) if text[header.end()] == "(" else header.end()
            self.write((at, end))
            at = blank.end() if (blank := _BLANK.match(text, end)) else end
            if text.startswith("{", at):
                self.write(" {\n")
                at = self.block(at + 1)
                self.write("}")
            header = _CONTINUATION.match(text, at)
            if not header and text.startswith("do", start):
                header, start = _DO_WHILE.match(text, at), len(text)
        self.write(";\n")
        return at

    def block(self, at: int) -> int:
        """Reads code, with any markup in it, from after a brace to after the one that closes it."""
        text, copied, depth, may_be_markup = self.text, at, 0, True
        while token := _IN_CODE.search(text, at):
            word, start = token[0], token.start()
            may_be_markup = may_be_markup and not text[at:start].strip()
            at = token.end()
            depth += (word == "{") - (word == "}")
            if depth < 0:
                self.write((copied, start), "\n")
                return at
            is_transition = may_be_markup and word[0] in "<@" and word[-1] != '"'
            if token["comment"] or word in ("@:", "@<") or is_transition:
                self.write((copied, start), "\n")
                copied = at = self.markup_in_code(token)
                may_be_markup = may_be_markup or word == "@:"
            elif not token["remark"]:
                may_be_markup = word in ("{", "}", ";", ":")
        self.write((copied, len(text)), "\n")
        return len(text)

    def markup_in_code(self, token: re.Match[str]) -> int:
        text, start = self.text, token.start()
        if token[0] == "@:":
            return self.markup(token.end(), text.find("\n", start) + 1 or len(text))
        if token[0] == "@<":  # a template is a value
            self.write("() => {\n")
            end = self.markup(start + 1, len(text), one_element=True)
            self.write("}")
            return end
        if token[0] == "<":
            return self.markup(start, len(text), one_element=True)
        found = _IN_MARKUP.match(text, start)
        return self.transition(found) if found else token.end()

    def tag(self, opening: re.Match[str]) -> tuple[int, bool]:
        """Also returns whether the element has no content."""
        name, at = opening["tag"], opening.end()
        is_component = name.rpartition(".")[2][:1].isupper() and not {"-", ":"} & set(name)
        parameters: list[str | tuple[int, int]] = []
        while (found := _IN_A_TAG.search(self.text, at)) and found["end"] is None:
            if not (attribute := found["name"]):
                at = self.transition(found)
                continue
            code, at = self.value(found, is_component)
            key = attribute.removeprefix("@bind-")
            if is_component and key.isidentifier():
                place = found.end("name") - len(key), found.end("name")
                parameters += place, " = ", code or "null", ", "
            elif code:
                self.write("_(", code, ");\n")
        if is_component:
            self.write("new ", opening.span("tag"), " { ", *parameters, "};\n")
        if found is None:
            return len(self.text), True
        return found.end(), found["end"] == "/>" or bool(_VOID.fullmatch(name))

    def value(
        self, attribute: re.Match[str], of_component: bool
    ) -> tuple[tuple[int, int] | None, int]:
        """Also returns where an attribute's value is, if all of it is code."""
        text, name, quote, at = self.text, attribute["name"], attribute["quote"], attribute.end()
        if text.startswith("@", at):
            end = self.expression(at + 1)
            if end > at + 1 and text.startswith(quote, end):
                return (at + 1, end), end + len(quote)
        elif _TAKES_CODE.fullmatch(name) or (
            of_component and (_CALLBACK.fullmatch(name) or _PLAINLY_CODE.match(text, at, at + 200))
        ):
            end = at
            while end < len(text) and text[end] not in (quote or " \r\n/>"):
                end = self.group(end) if text[end] in "([{" else end + 1
            return (at, end) if end > at else None, end + len(quote)
        while quote and (found := _IN_A_VALUE.search(text, at)):
            at = self.transition(found)
            if found[0] == quote:
                break
        return None, at
