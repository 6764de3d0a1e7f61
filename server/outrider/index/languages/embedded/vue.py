"""Reads a Vue component: its blocks, its tags and their directives."""

from __future__ import annotations

import re

from outrider.index.facts import Decl, Expr
from outrider.index.file_facts import Facts
from outrider.index.languages.embedded.markup import UNKNOWN, Markup, Range, Tag
from outrider.index.languages.embedded.registry import camel_case, pascal_case
from outrider.index.languages.embedded.vue_options import add_options

_FOR = re.compile(
    r"\s*+\(?\s*+(?P<item>[\w$]++|[{\[].{0,500}?[}\]])(?P<others>(?:\s*+,\s*+[\w$]++)*+)"
    r"\s*+\)?\s*+(?:in|of)\b(?P<list>.*)",
    re.DOTALL | re.ASCII,
)
_DIRECTIVE = re.compile(
    r"(?P<kind>[:@#.]|v-[\w-]+|slot-scope$):?(?:\[(?P<key>.*)\]|(?P<name>[\w-]*))"
)
_NATIVE = """
    a abbr address area article aside audio b base bdi bdo blockquote body br button canvas caption
    cite code col colgroup data datalist dd del details dfn dialog div dl dt em embed fieldset
    figcaption figure footer form h1 h2 h3 h4 h5 h6 head header hgroup hr html i iframe img input
    ins kbd label legend li link main map mark menu meta meter nav noscript object ol optgroup
    option output p picture pre progress q rp rt ruby s samp script search section select small
    source span strong style sub summary sup table tbody td textarea tfoot th thead time title tr
    track u ul var video wbr
    svg animate circle clipPath defs desc ellipse filter foreignObject g image line linearGradient
    marker mask path pattern polygon polyline radialGradient rect stop symbol text tspan use
    template slot component transition transition-group keep-alive teleport suspense
"""
_NATIVE_TAGS = frozenset(_NATIVE.split())
_SCRIPT = re.compile(r"<script\b.*?(?:</script|\Z)", re.DOTALL)
_BOUND = re.compile(r"(?:\b(?:import|as|const|let|var|function)\s|[{,])\s*+(\w+)")
_LONGEST_EXPRESSION = 5_000


class Vue(Markup):
    opener = "{{"
    prop = re.compile(r"(?::|v-bind:|v-model:|(?!v-))([a-z][\w-]*+)(?:\.|$)")

    def __init__(self, text: str) -> None:
        super().__init__(text)
        self._words = set(_BOUND.findall("".join(_SCRIPT.findall(text))))
        """The names that its scripts may declare."""

    def is_raw(self, tag: Tag, around: list[str]) -> bool:
        is_custom_block = not around and tag.name != "template"
        is_verbatim = any(attribute.name == "v-pre" for attribute in tag.attributes)
        return is_custom_block or is_verbatim or super().is_raw(tag, around)

    def interpolation(self, start: int) -> int:
        """As in Vue, the first `}}` ends it."""
        if (end := self.text.find("}}", start, start + _LONGEST_EXPRESSION)) < 0:
            return start
        self.expression(Range(start, end))
        return end + 2

    def element(self, tag: Tag) -> str:
        ending = "".join(self._loop(at.value) for at in tag.attributes if at.name == "v-for")
        if tag.name not in _NATIVE_TAGS:
            self.call(self._declared_as(tag.name), tag.at, tag.at + len(tag.name))
            self.set_props(tag)
        slots = []
        for key, at, value in tag.attributes:
            if not (directive := _DIRECTIVE.match(key)) or key == "v-for":
                continue
            kind = directive["kind"]
            if directive["key"]:
                self.expression(Range(at + directive.start("key"), at + directive.end("key")))
            if kind.startswith("v-") and camel_case(kind) in self._words:
                self.call(camel_case(kind), at, at + len(kind))
            if value is None:
                if kind in (":", "v-bind") and (name := directive["name"]):  # `:id` is `:id="id"`
                    self.respell(
                        camel_case(name), at + directive.start("name"), at + directive.end()
                    )
                    self.write(";\n")
            elif kind in ("#", "v-slot", "slot-scope"):
                slots += [value] if self.source(value).strip() else []
            elif kind in ("@", "v-on") and ";" in self.source(value):
                self.write("{", value, "\n}\n")
            elif kind in ("@", "v-on") and directive.end() > len(kind):
                self.handler(value)
            else:
                self.expression(value)
        for pattern in slots:
            self.write("{ let ", pattern, f" = {UNKNOWN};\n")
        return "}" * len(slots) + ending

    def finish(self, facts: Facts, component: Decl) -> Expr:
        return add_options(facts, component)

    def _loop(self, value: Range | None) -> str:
        if not (value and (loop := _FOR.fullmatch(self.text, *value))):
            return ""
        item, others, items = (Range(*loop.span(name)) for name in _FOR.groupindex)
        self.write("for (const ", item, " of ", items, "\n) {\n")
        if loop["others"]:
            self.write("let $$index", others, ";\n")
        return "}\n"

    def _declared_as(self, tag: str) -> str:
        """Vue tries a tag in camel case, and then with a capital."""
        camel, pascal = camel_case(tag), pascal_case(tag)
        is_camel = "." in tag or (camel in self._words and pascal not in self._words)
        return camel if is_camel else pascal
