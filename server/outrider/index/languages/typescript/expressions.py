"""JavaScript's expressions, with JSX."""

from __future__ import annotations

import re
import string

from tree_sitter import Node

from outrider.index import facts
from outrider.index.facts import (
    SUPER,
    Builtin,
    CallSite,
    Declared,
    Expected,
    Expr,
    Imported,
    Item,
    Items,
    Member,
    Name,
    Operation,
    Result,
    Text,
    Typed,
)
from outrider.index.languages import base
from outrider.index.languages.builder import NULL, either, operator_of, parts, plain
from outrider.index.languages.typescript import AWAITED, ELEMENT, GET
from outrider.index.languages.typescript.types import Types

OWN_EXPORTS = Imported("")
_STRING = Builtin("String")
_LOADS_LATER = re.compile(r"(?i)lazy|dynamic|loadable|asyncComponent")
"""The names of functions that stand in for what a callback imports, as `React.lazy` does."""
_INSTANCE_OF = base.TypeTest(narrows=True)


class _Binary(base.Binary, frozen=True):
    def test(self, b: base.Extractor, node: Node) -> tuple[base.Outcome, base.Outcome]:
        is_type_test = operator_of(node) == "instanceof"
        return _INSTANCE_OF.test(b, node) if is_type_test else base.Binary.test(self, b, node)


class Expressions(Types):
    rows = {
        "parenthesized_expression non_null_expression sequence_expression": base.Through(),
        "jsx_expression template_substitution": base.Through(),
        "shorthand_property_identifier": base.Identifier(),
        "super": base.Self(is_super=True),
        "await_expression": base.Index("-1", "", AWAITED, optional=True),
        "update_expression": base.Assign("argument", "", ""),
        "spread_element": base.Spread(),
        "type_assertion": base.Cast("-1", "0/*"),
        "ternary_expression": base.If(valued=True),
        "binary_expression": _Binary(),
        "unary_expression": base.Unary(keeps_type=False),
        "array": base.Collection("Array"),
        "string template_string": base.String(_STRING),
        "regex": base.String(Builtin("RegExp"), "regex"),
        "number": base.Word(Builtin("Number")),
        "true false": base.Word(Builtin("Boolean")),
        "null undefined": base.Constant(NULL),
        "jsx_closing_element": base.Constant(),
    }
    join = staticmethod(either)
    iteration = (ELEMENT,)

    def operate(self, operator: str, left: Expr, right: Expr, node: Node) -> Expr:
        return _STRING if operator == "+" and _STRING in (left, right) else None

    def on_identifier(self, node: Node) -> Expr:
        expr = self.name(node)
        return OWN_EXPORTS if isinstance(expr, Name) and expr.name == "exports" else expr

    def on_this(self, node: Node) -> Expr:
        return self.narrowed.get("this", self.this)

    def on_member_expression(self, node: Node) -> Expr:
        field = node.child_by_field_name
        match expr := self.member(node, self.used(field("object"), "member"), field("property")):
            case Member(Name("module"), "exports"):
                return OWN_EXPORTS
            case Member(receiver, "prototype"):
                return Typed(receiver)
        return expr

    def on_subscript_expression(self, node: Node) -> Expr:
        value, index = self.field(node, "object"), node.child_by_field_name("index")
        key = self.visit(index)
        if index and index.type == "string":
            self.note(value, facts.SUBSCRIPT, key, node)
            name = self.key(index)
            return self.refer(name, next(iter(parts(index)), index), Member(value, name)).expr
        value = plain(value)
        if (position := self.text(index)) in tuple(string.digits):
            return Item(value, int(position), (GET,))
        return Operation(value, GET)

    def on_call_expression(self, node: Node) -> Expr:
        field = node.child_by_field_name
        callee, arguments = field("function") or field("constructor"), field("arguments")
        if callee is None:
            return self.last(node)
        match self.text(callee) if callee.child_count < 2 else "", parts(arguments):
            case "require" | "import" as keyword, [path] if _is_fixed_text(path):
                module = self.whole_module(path)
                return module if keyword == "require" else Builtin("Promise", (module,))
        number, call = self.new_call(node)
        call.constructs = node.type == "new_expression"
        call.callee = self._callee(callee, number)
        call.type_arguments = self.each(field("type_arguments"))
        if arguments and arguments.type != "arguments":  # a tagged template
            call.arguments, call.spread = (self.visit(arguments),), True
        else:
            base.pass_arguments(self, number, parts(arguments))
        match call.callee, call.arguments:
            case Name(name) | Member(_, name), [Declared(loader), *_] if _LOADS_LATER.search(name):
                return self._loaded(self.decls[loader].value) or Result(number)
            case Name("inject"), [Name(name) as token, *_] if name[:1].isupper():
                return either([Result(number), Typed(token)])  # an instance of that class
            case Member(Name("Promise"), "all"), [Items(Builtin("tuple", items))]:
                awaited = tuple(Operation(item, AWAITED, optional=True) for item in items)
                return Builtin("Promise", (Builtin("tuple", awaited),))
        if isinstance(call.callee, Member) and call.callee.name == "bind" and call.arguments:
            return either([Result(number), call.callee.receiver])
        if callee.type == "await_expression":
            return Operation(Result(number), AWAITED, optional=True)
        return Result(number)

    on_new_expression = on_call_expression

    def whole_module(self, path: Node) -> Imported:
        """Records an import that takes no name. The quotes keep its key from being a name's."""
        module = Imported(self.text(path)[1:-1])
        self.refer(self.text(path), path, module, "imported")
        self.standing_for_name(None)  # it stays an import, however the module is then used
        return module

    def _loaded(self, promise: Expr) -> Expr:
        """The export that `import("./a")` stands for, or that its `then` picks."""
        match promise:
            case Builtin("Promise", [Imported(module)]):
                return Imported(module, facts.DEFAULT_EXPORT)
            case Builtin("Promise", [Operation(awaited)]):
                return self._loaded(awaited)
        match self.calls[promise.call] if isinstance(promise, Result) else None:
            case CallSite(Member(Builtin("Promise", [Imported() as whole]), "then"), [Declared(n)]):
                match self.decls[n].value:
                    case Member(Name(), name) | Items(_, [Member(Name(), name)], ["default"]):
                        return Member(whole, name)
        return None

    def _callee(self, node: Node, number: int) -> Expr:
        if node.type == "await_expression":  # the grammar reads `await f<T>()` as `(await f)<T>()`
            node = parts(node)[-1]
        while (
            node.type in ("non_null_expression", "parenthesized_expression")
            and len(parts(node)) == 1
        ):
            node = parts(node)[0]
        if node.type == "super":
            ref = self.refer(SUPER, node, self.visit(node), "called")
            ref.call = number
            return ref.expr
        name = node.child_by_field_name("property")
        if name and self.text(name) in ("call", "apply"):
            # Most likely the receiver is a function, and this calls it.
            indirect, call = self.new_call(node)
            call.callee = self.used(node.child_by_field_name("object"), "called", indirect)
            call.spread = True
            ref = self.refer(self.text(name), name, Member(call.callee, self.text(name)), "called")
            ref.call = number
            return ref.expr
        return self.used(node, "called", number)

    def on_decorator(self, node: Node) -> Expr:
        inner = base.find(node, "0") or node
        number = len(self.calls)
        if inner.type == "call_expression":
            self.visit(inner)
        elif inner is not node:
            call = self.new_call(node)[1]
            call.callee, call.spread = self._callee(inner, number), True
        return Result(number) if number < len(self.calls) else None

    def on_jsx_element(self, node: Node) -> None:
        self._element(node)

    on_jsx_self_closing_element = on_jsx_element

    def _element(self, node: Node) -> Result:
        """Records an element as a call of its component, or of the text of a lower-case tag.

        The first argument stands for the props. Then come the children, and then the attributes
        as keywords.
        """
        tag, (number, call) = node.child_by_field_name("open_tag") or node, self.new_call(node)
        name, props = tag.child_by_field_name("name"), None
        if name and (name.type == "member_expression" or not self.text(name)[:1].islower()):
            call.callee, props = self._callee(name, number), Expected(number, 0)
        else:
            call.callee = Text(None, (self.text(name),), call.line)
        named: dict[str, Expr] = {}
        for attribute in tag.children_by_field_name("attribute"):
            if attribute.type != "jsx_attribute":
                self.visit(attribute)
                continue
            key, *values = parts(attribute)
            word, value = self.text(key), values[-1] if values else None
            if props:
                self.expect(value, self.refer(word, key, Member(props, word), "assigned").expr)
            named[word] = self.used(value, "passed" if props else "read")
        children = [self._child(child) for child in parts(node)[1:]] if tag is not node else []
        call.arguments = (None, *filter(None, children), *named.values())
        call.keywords = tuple(named)
        return Result(number)

    def _child(self, node: Node) -> Expr:
        if node.type in ("jsx_element", "jsx_self_closing_element"):
            return self._element(node)
        if node.type == "jsx_text" and (words := self.text(node).split()):
            return Text(_STRING, base.joined([" ".join(words)]), node.start_point[0] + 1)
        return self.visit(node)

    def on_as_expression(self, node: Node) -> Expr:
        value, *rest = parts(node)
        annotation = self.visit(rest[0]) if rest else None
        inner = self.given(value, annotation and Typed(annotation))
        if not rest or node.type != "as_expression":
            return inner
        if isinstance(inner, (Text, Items)):
            inner.value = Typed(annotation)
            return inner
        return Typed(annotation)

    on_satisfies_expression = on_as_expression

    def on_array(self, node: Node) -> Expr:
        found = self.read(node)
        if isinstance(found, Items) and len(found.values) > 1 and self._is_tuple(node):
            found.value = Builtin("tuple", tuple(map(plain, found.values)))
        return found

    def _is_tuple(self, array: Node) -> bool:
        """Whether each place of a literal keeps its own type."""
        parent = array.parent
        if parent is None or any(child.type == "spread_element" for child in parts(array)):
            return False
        if parent.type == "arguments" and parent.parent:
            return self.text(parent.parent.child_by_field_name("function")) == "Promise.all"
        if parent.type == "variable_declarator":
            return parent.children[0].type == "array_pattern"
        return parent.type == "as_expression" and parent.children[-1].type == "const"


def _is_fixed_text(node: Node) -> bool:
    is_fixed = all(part.type != "template_substitution" for part in parts(node))
    return node.type in ("string", "template_string") and is_fixed
