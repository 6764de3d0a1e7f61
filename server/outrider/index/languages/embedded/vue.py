"""Reads a Vue component: its directives, and the names that its options give to its template."""

from __future__ import annotations

import re

from outrider.index.facts import (
    DEFAULT_EXPORT,
    Builtin,
    Decl,
    Declared,
    Expr,
    Facts,
    Imported,
    Items,
    Member,
    Name,
    Operation,
    Result,
    Typed,
    TypeOf,
)
from outrider.index.languages.embedded.markup import UNKNOWN, Markup, Range, Tag
from outrider.index.languages.embedded.registry import camel_case, pascal_case
from outrider.index.languages.typescript import AWAITED

_FOR = re.compile(
    r"\s*\(?\s*(?P<item>[\w$]+|\{.*?\}|\[.*?\])(?P<others>(?:\s*,\s*[\w$]+)*)\s*\)?"
    r"\s*\b(?:in|of)\b(?P<list>.*)",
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
_LONGEST_EXPRESSION = 5_000
_TABLES = ("props", "computed", "methods", "inject", "components", "filters")
_FUNCTIONS = ("setup", "data", "asyncData")
"""The options that hold names for the template, and those that return them."""


class Vue(Markup):
    opener = "{{"

    def __init__(self, text: str) -> None:
        super().__init__(text)
        self._words = set(re.findall(r"\w+", "".join(_SCRIPT.findall(text))))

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

    def finish(self, facts: Facts, component: Decl) -> None:
        """Lets the template, and `this` in the options, see what the options declare."""
        given = _defined_props(facts)
        if options := _object(facts, _default_export(facts)):
            tables = {
                name: _entry(facts, options, name) for name in facts.scopes[options.body].names
            }
            this = Declared(facts.scopes[options.body].owner)
            given += [Member(this, name) for name in _TABLES if name in tables]
            given += [
                Operation(Operation(Member(this, name)), AWAITED, optional=True)
                for name in _FUNCTIONS
                if name in tables
            ]
            match _bare(tables.get("mixins")):
                case Builtin(_, (mixins,)):
                    given += [Member(mixins, name) for name in ("props", "computed", "methods")]
            if registered := _object(facts, tables.get("components")):
                _register(facts, registered)
            own = (_object(facts, tables.get(name)) for name in ("computed", "methods", "watch"))
            for holder in filter(None, (options, *own)):
                holder.bases += tuple(map(TypeOf, given))
        facts.scopes[component.body].stars += tuple(given)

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


def _defined_props(facts: Facts) -> list[Expr]:
    calls = (facts.call(ref.call) for ref in facts.refs("defineProps") if ref.call >= 0)
    return [
        props for call in calls for props in (*map(Typed, call.type_arguments), *call.arguments)
    ]


def _default_export(facts: Facts) -> Expr:
    numbers = facts.scopes[facts.exports].names.get(DEFAULT_EXPORT)
    return facts.decls[numbers[-1]].value if numbers else None


def _object(facts: Facts, expr: Expr) -> Decl | None:
    """The object literal that a value is, or that it is made from, as by `defineComponent`."""
    if isinstance(expr, Name) and (numbers := facts.scopes[0].names.get(expr.name)):
        expr = facts.decls[numbers[0]].value
    if isinstance(expr, Result):
        expr = next(iter(facts.call(expr.call).arguments), None)
    expr = _bare(expr)
    decl = facts.decls[expr.decl] if isinstance(expr, Declared) else None
    return decl if decl and decl.kind == "object" else None


def _entry(facts: Facts, holder: Decl, name: str) -> Expr:
    return facts.decls[facts.scopes[holder.body].names[name][-1]].value


def _bare(expr: Expr) -> Expr:
    return expr.value if isinstance(expr, Items) else expr


def _register(facts: Facts, components: Decl) -> None:
    """Files each entry of `components` under the name of its tag, and follows lazy imports."""
    names = facts.scopes[components.body].names
    for name, numbers in list(names.items()):
        decl = facts.decls[numbers[-1]]
        if "-" in name:
            decl.name = pascal_case(name)
            names[decl.name] = numbers
        match decl.value:
            case Builtin("Promise", (Imported(module),)):
                decl.kind, decl.flags, decl.value = "alias", 0, Imported(module, DEFAULT_EXPORT)
            case Name() if decl.kind == "field":
                decl.kind = "alias"
