"""PHP's statements and expressions."""

from __future__ import annotations

import re
from collections.abc import Iterator

from tree_sitter import Node, Parser, Tree

from outrider.index import facts
from outrider.index.facts import (
    METHODS,
    TYPES,
    Builtin,
    Decl,
    Expr,
    Items,
    Name,
    Operation,
    Result,
    Text,
    Typed,
    TypeOf,
)
from outrider.index.languages import base
from outrider.index.languages.base import Outcome, find, find_all
from outrider.index.languages.builder import NULL, either, operator_of, parts, plain
from outrider.index.languages.php import ARRAY, CONSTANTS, VARIABLES, docblocks, eloquent
from outrider.index.languages.php.declarations import Declarations
from outrider.index.languages.php.names import NAMES

_BOOLEAN, _STRING = Builtin("bool"), Builtin("string")
_ESCAPE = re.compile(r"\\([\\'])")
_LAST_COMMA = re.compile(rb"(\\\{[^{};]*),(\s*\})")
_CURLY_OFFSET = re.compile(rb"((?:\$|->)\w++)\{([^{};\n\"]++)\}")
_LEAKS = (
    rb"class(?<![:$>\w]class)\s*[\w({]|interface\s+\w|trait\s+\w|enum\s+\w|function\s+&?\w"
    rb"|define\s*\(|DEFINE|include(?:_once)?\b|require(?:_once)?\b|\$this->\w+\s*=[^=>]"
)


class _Bodies(base.Braces):
    """The scripts of a page have functions too, outside `<?php … ?>`."""

    def find(self, source: bytes) -> Iterator[base.Skipped]:
        for body in super().find(source):
            if source.rfind(b"?>", 0, body.start) < source.rfind(b"<?", 0, body.start):
                yield body


class _Binary(base.Binary, frozen=True):
    """The grammar takes `instanceof` for one more operator."""

    def read(self, b: base.Extractor, node: Node) -> Expr:
        if operator_of(node) != "instanceof":
            return base.Binary.read(self, b, node)
        self.test(b, node)
        return _BOOLEAN

    def test(self, b: base.Extractor, node: Node) -> tuple[Outcome, Outcome]:
        if operator_of(node) != "instanceof":
            return base.Binary.test(self, b, node)
        subject, kind = find(node, "left"), find(node, "right")
        b.visit(subject)
        held, key = b.type(kind), b.text(subject)
        key = key[1:] if subject and subject.type == "variable_name" else key
        narrowed: dict[str, Expr] = {key: Typed(held)} if kind and kind.type in NAMES else {}
        return Outcome(b.scope, narrowed), Outcome(b.scope, {})


class _Variable(base.Row, frozen=True):
    def read(self, b: base.Extractor, node: Node) -> Expr:
        if b.text(node) == "$this":
            return b.narrowed.get("this") or (facts.This(b.owner) if b.owner >= 0 else None)
        return b.name(node.children[-1], VARIABLES)

    def assign(self, b: base.Extractor, node: Node, value: Expr, whole: Node) -> None:
        name = node.children[-1]
        text = b.text(name)
        b.refer(text, name, Name(text, b.scope, whole.end_byte, VARIABLES), "assigned")
        b.local(name, whole).value = value


class _Property(base.Access, frozen=True):
    def read(self, b: base.Extractor, node: Node) -> Expr:
        if (name := find(node, self.name)) and name.type == "name":
            return base.Access.read(self, b, node)
        b.each(node)  # `$object->$name`
        return None

    def assign(self, b: base.Extractor, node: Node, value: Expr, whole: Node) -> None:
        """What methods store in a property of their own class types it, if nothing else does."""
        b.narrowed.pop(b.text(node), None)
        b.used(node, "assigned")
        name = find(node, self.name)
        if b.owner < 0 or not name or not re.match(rb"\$this->\w+\s*=", whole.text or b""):
            return
        holder = b.decls[b.owner]
        namesakes = (b.decls[n] for n in b.scopes[holder.body].names.get(b.text(name), ()))
        own = next((decl for decl in namesakes if decl.flags & VARIABLES), None)
        if (own.type is None) if own else (name.type == "name" and not holder.bases):
            number = b.add(b.text(name), "field", name, whole, VARIABLES | facts.DEFERRED)
            b.bind(number, holder.body).value = value


class _List(base.Unpack, frozen=True):
    """`[$a, 'key' => $b]` as a target. An array's items all have one type."""

    def assign(self, b: base.Extractor, node: Node, value: Expr, whole: Node) -> None:
        for item in parts(node):
            is_key = (after := item.next_sibling) is not None and after.type == "=>"
            if is_key:
                b.visit(item)
            else:
                b.assign(item, either([Operation(plain(value), "offsetGet"), None]), whole)


class Php(Declarations):
    rows = {
        "compound_statement colon_block case_statement default_statement": base.Block(),
        "if_statement else_if_clause": base.If(consequence="body"),
        "conditional_expression": base.If(consequence="body", valued=True),
        "while_statement": base.Loop(),
        "for_statement": base.Loop(body="body,update", start="initialize"),
        "do_statement": base.Loop("", "body,condition"),
        "return_statement": base.Return(),
        "goto_statement named_label_statement declare_directive text": base.Constant(),
        "parenthesized_expression by_ref clone_expression error_suppression_expression": (
            base.Through()
        ),
        "heredoc nowdoc": base.Through("value"),
        "variable_name": _Variable(),
        "member_access_expression nullsafe_member_access_expression": _Property(),
        "scoped_property_access_expression": _Property("scope", "name/.name"),
        "subscript_expression": base.Index("0", "1", "offsetGet"),
        "function_call_expression": base.Call(),
        "member_call_expression nullsafe_member_call_expression scoped_call_expression": base.Call(
            "name", receiver="object|scope"
        ),
        "object_creation_expression": base.Call("0", ".arguments/*", constructs=True),
        "argument": base.Pair("name", "-1"),
        "array_element_initializer": base.Pair(":-1", "-1", names="value"),
        "variadic_unpacking": base.Spread(),
        "array_creation_expression": base.Collection(ARRAY, keyed=True),
        "list_literal": _List(),
        "assignment_expression reference_assignment_expression": base.Assign(),
        "augmented_assignment_expression": base.Assign(),
        "static_variable_declaration": base.Assign("name", "value"),
        "binary_expression": _Binary(_BOOLEAN, concatenation="."),
        "unary_op_expression": base.Unary(keeps_type=False),
        "encapsed_string heredoc_body": base.String(_STRING),
        "integer float": base.Word(Builtin("float")),
        "boolean": base.Word(_BOOLEAN),
        "null": base.Constant(NULL),
    }
    spaces = base.TYPED._replace(values=VARIABLES, fields=VARIABLES, receivers=TYPES)
    block_scoped = False
    join = staticmethod(either)
    skipper = _Bodies(_LEAKS, rb"\bfunction\b", prefix=b"<?php ")
    _told: dict[str, Expr] = {}
    """The values that `@var` gives to the variables of the current statement."""

    @staticmethod
    def parse(parser: Parser, source: bytes) -> Tree:
        """The grammar rejects `use A\\{B,}`, and the `$text{0}` of PHP before 8."""
        tree = parser.parse(source)
        if not tree.root_node.has_error:
            return tree
        mended = _CURLY_OFFSET.sub(rb"\1[\2]", _LAST_COMMA.sub(rb"\1 \2", source))
        return tree if mended == source else parser.parse(mended)

    def local(self, name: Node, whole: Node) -> Decl:
        if self.scopes[self.scope].kind == "class":
            return self.declare(name, "field", whole, facts.LISTED | VARIABLES)
        for number in self.scopes[self.scope].names.get(self.text(name), ())[:1]:
            first = self.decls[number]
            if first.kind == "parameter" and first.type:  # its type does not bind what follows
                first.value, first.type = Typed(first.type), None
        return super().local(name, whole)

    def assign(self, target: Node | None, value: Expr, whole: Node) -> None:
        if target and target.type == "variable_name":
            told = self._told.get(self.text(target)[1:]) or self._told.get("")
            value = told or eloquent.fetched(value, self.calls)
        super().assign(target, value, whole)

    def on_comment(self, node: Node) -> None:
        """`/** @var Cart $cart */` holds from here on, and for an assignment that follows."""
        if self.scopes[self.scope].kind != "class" and "@var" in (text := self.text(node)):
            self.narrowed |= {
                name: to for name, to in self._vars(docblocks.tags(text)).items() if name
            }

    def _vars(self, tags: list[docblocks.Tag]) -> dict[str, Expr]:
        types = ((tag.name, self.documented([tag], "var", tag.name, None)) for tag in tags)
        return {name: Typed(held) for name, held in types if held}

    def last(self, node: Node) -> Expr:
        """Visits comments too, as they may give types."""
        value = None
        for child in node.named_children:
            found = self.visit(child)
            value = value if child.is_extra else found
        return value

    def on_expression_statement(self, node: Node) -> None:
        outer, self._told = self._told, self._vars(self.tags(node))
        self.last(node)
        self._told = outer

    def on_foreach_statement(self, node: Node) -> None:
        items, target = find(node, "0"), find(node, "1")
        collection = eloquent.fetched(plain(self.visit(items)), self.calls)
        iterator = Operation(collection, "getIterator", optional=True)
        with self.looping(node):
            if target and target.type == "pair":
                self.assign(find(target, "0"), None, target)
                target = find(target, "-1")
            told = self._vars(self.tags(node)).get(self.text(target)[1:])
            self.assign(target, told or Operation(iterator, "current"), target or node)
            self.at(node, "2:")

    def on_catch_clause(self, node: Node) -> None:
        with self.branch(node):
            caught, name = Typed(self.field(node, "type")), find(node, "name")
            self.assign(name, caught, name or node)
            self.field(node, "body")

    def on_union_type(self, node: Node) -> Expr:
        return either(self.each(node))

    on_type_list = on_disjunctive_normal_form_type = on_intersection_type = on_union_type

    def on_conditional_expression(self, node: Node) -> Expr:
        if find(node, "body"):
            return self.read(node)
        return either([self.field(node, "condition"), self.field(node, "alternative")])

    def on_match_expression(self, node: Node) -> Expr:
        self.field(node, "condition")
        results = []
        for arm in find_all(node, "body/*"):
            tests = [self.test(test)[0] for test in find_all(arm, "conditional_expressions/*")]
            with self.branch(arm, tests[0].narrowed if len(tests) == 1 else None):
                results.append(self.field(arm, "return_expression"))
        return either(results)

    def on_throw_expression(self, node: Node) -> Expr:
        self.last(node)
        return NULL

    def operate(self, operator: str, left: Expr, right: Expr, node: Node) -> Expr:
        return _STRING if operator == "." else None

    def on_string(self, node: Node) -> Expr:
        text = self.text(node).lstrip("bB")[1:-1]
        text = _ESCAPE.sub(r"\1", text) if "\\" in text else text
        return Text(_STRING, base.joined([text]), node.start_point[0] + 1)

    def on_nowdoc_body(self, node: Node) -> Expr:
        return Text(_STRING, base.joined([self.text(node)]), node.start_point[0] + 1)

    def on_class_constant_access_expression(self, node: Node) -> Expr:
        """`Cart::class` is the class itself."""
        scope, name = find(node, "0"), find(node, "-1")
        holder = self.used_as(scope, "member", TYPES)
        if self.text(name).lower() == "class":
            return holder if scope and scope.type in NAMES else TypeOf(holder)
        if name and name.type == "name" and not name.named_child_count:
            return self.selected(holder, name, CONSTANTS)
        self.each(name)
        return None

    def on_array_creation_expression(self, node: Node) -> Expr:
        """`[$object, 'name']` and `[Cart::class, 'name']` use a method."""
        array = self.read(node)
        match array:
            case Items(_, (holder, Text(_, (str(name),), _, "string")), ()) if name.isidentifier():
                if isinstance(holder, Text):
                    written = base.as_key(holder)
                    is_class = isinstance(written, str) and written.lstrip("\\")[:1].isupper()
                    holder = self.resolved(f"\\{written}", TYPES) if is_class else None
                if holder and (place := find(node, "1/0/.string_content")):
                    self.selected(holder, place, METHODS)
                    self.last_ref.use = "passed"
        return array

    def on_member_call_expression(self, node: Node) -> Expr:
        if (name := find(node, "name")) and name.type != "name":  # `$object->$name()`
            self.used_as(find(node, "object|scope"), "member", TYPES)
            self.at(node, "name,arguments")
            return None
        return self._call(node)

    on_nullsafe_member_call_expression = on_scoped_call_expression = on_member_call_expression

    def on_function_call_expression(self, node: Node) -> Expr:
        function = self.text_at(node, "function")[:10].lstrip("\\").lower()
        if function == "assert" and (condition := find(node, "arguments/0/-1")):
            self.narrowed |= self.test(condition)[0].narrowed
            self.at(node, "arguments/1:")
            return None
        result = self._call(node)
        if function == "define" and isinstance(result, Result):
            name, given = find(node, "arguments/0/0/*"), self.calls[result.call].arguments
            if name and len(given) > 1 and base.as_key(given[0]) == self.text(name):
                outer, self.namespace = self.namespace, 0
                self.constant(name, node, given[1])
                self.namespace = outer
        return result

    def _call(self, node: Node) -> Expr:
        """`name(...)` is no call, but the function itself."""
        if not self.source.endswith(b"(...)", 0, node.end_byte):
            return self.read(node)
        if receiver := find(node, "object|scope"):
            holder = self.used_as(receiver, "member", TYPES)
            return self.selected(holder, find(node, "name"), METHODS)
        return self.used_as(find(node, "function"), "read", METHODS)

    def on_object_creation_expression(self, node: Node) -> Expr:
        if not (anonymous := find(node, ".anonymous_class")):
            return self.read(node)
        number, call = self.new_call(node)
        call.callee, call.constructs = self.visit(anonymous), True
        base.pass_arguments(self, number, find_all(anonymous, ".arguments/*"))
        return Result(number)
