"""Java's syntax."""

from __future__ import annotations

from functools import cached_property

from tree_sitter import Node

from outrider.index import facts
from outrider.index.facts import (
    METHODS,
    TYPES,
    VALUES,
    Apply,
    Builtin,
    Declared,
    Expr,
    Member,
    Name,
    Result,
    Text,
    Typed,
    TypeOf,
)
from outrider.index.languages import base
from outrider.index.languages.base import find, find_all, pass_arguments
from outrider.index.languages.builder import NULL, built_in, either, known, parts
from outrider.index.languages.java import CALL, CONSTRUCTOR, ELEMENT, GET
from outrider.index.languages.java.imports import Imports
from outrider.index.languages.java.lombok import Lombok

_BOOLEAN, _STRING, _OBJECT = Builtin("$boolean"), Builtin("String"), built_in("Object")
_OF_OBJECT = ("equals", "hashCode", "toString")
_BASES = "superclass/*,interfaces/*/*,.extends_interfaces/*/*"

_ROWS = {
    "class_declaration": base.Class(bases=_BASES, visits="permits"),
    "record_declaration": base.Class(bases=_BASES, parameters="parameters/*"),
    "enum_declaration": base.Class("enum", bases=_BASES),
    "interface_declaration annotation_type_declaration": base.Class(
        "interface", bases=_BASES, visits="permits"
    ),
    "class_body": base.Class(body="*"),
    "method_declaration annotation_type_element_declaration": base.Function(
        result="type", visits=".throws"
    ),
    "constructor_declaration compact_constructor_declaration": base.Function(
        visits=".throws", flags=facts.STATIC, filed_as=CONSTRUCTOR
    ),
    "lambda_expression": base.Lambda("parameters/*|parameters"),
    "formal_parameter": base.Parameter(),
    "spread_parameter": base.Parameter("-1/name", "-2", flags=facts.REST, gathers="$Array"),
    "type_parameter": base.TypeParameter(".type_identifier", ".type_bound/*", _OBJECT),
    "field_declaration constant_declaration local_variable_declaration": base.Variables(
        "declarator"
    ),
    "catch_formal_parameter": base.Variables(type=".catch_type"),
    "type_pattern record_pattern_component": base.Variables(name="-1", type="-2"),
    "resource": base.Variables(value="value|0"),
    "annotation marker_annotation": base.Decorator(),
    "element_value_pair": base.Pair(names="member"),
    "block constructor_body catch_clause try_with_resources_statement": base.Block(),
    "if_statement": base.If(),
    "ternary_expression": base.If(valued=True),
    "while_statement for_statement": base.Loop(body="update,body", start="init"),
    "do_statement": base.Loop("", "body,condition"),
    "enhanced_for_statement": base.Each("name", "value", type="type"),
    "return_statement": base.Return(),
    "labeled_statement": base.Through("1:"),
    "break_statement continue_statement module_declaration": base.Constant(),
    "expression_statement parenthesized_expression annotated_type wildcard": base.Through(),
    "identifier": base.Identifier(),
    "this": base.Self(),
    "super": base.Self(is_super=True),
    "field_access": base.Access(name="field"),
    "scoped_type_identifier scoped_identifier": base.Access("0", "-1", is_type=True),
    "generic_type": base.Generic(),
    "array_access": base.Index("array", "index", GET),
    "method_invocation": base.Call("name", receiver="object", type_arguments="type_arguments/*"),
    "object_creation_expression": base.Call("type", constructs=True),
    "cast_expression": base.Cast(),
    "assignment_expression": base.Assign(),
    "binary_expression": base.Binary(_BOOLEAN),
    "unary_expression update_expression": base.Unary(),
    "instanceof_expression": base.TypeTest(name="name", visits="pattern", boolean=_BOOLEAN),
    "array_initializer element_value_array_initializer": base.Collection(),
    "string_literal": base.String(_STRING),
    "true false": base.Word(_BOOLEAN),
    "character_literal": base.Constant(Builtin("$char")),
    "null_literal void_type": base.Constant(NULL),
}
_INNER_CREATION = base.Call("type/.type_identifier|type", receiver="0", constructs=True)


class Java(Imports):
    rows = _ROWS
    spaces = base.TYPED
    skipper = base.Braces(
        rb"class(?<![\w.]class)\s+\w|(?:interface|enum|record)\s+[A-Z]"
        rb"|new\s[^;{]*\)\s*\{|new\s[^;{]*\{(?s:.*)\}\s*\)\s*\{"
        rb"|(?:super|this)\s*\("  # parses only in a constructor
    )
    iteration = (ELEMENT,)
    modifiers_at = ".modifiers/**"
    modifier_flags = {"static": facts.STATIC, "final": facts.FINAL}

    def before_body(self, number: int, node: Node) -> None:
        decl = self.decls[number]
        if decl.kind == "method":
            if find(node, ".modifiers/.private"):  # like a static one, nothing overrides it
                decl.flags |= facts.STATIC
            decl.type = self.declarator(node, None, decl.type)[1]
            if node.type == "compact_constructor_declaration" and self.owner >= 0:
                decl.parameters = self.decls[self.owner].parameters
        elif decl.kind == "enum":
            decl.bases += (built_in("Enum", Declared(number)),)
        elif decl.kind != "function" and not (find(node, "superclass") or decl.name[:1] == "$"):
            decl.bases += (_OBJECT,)

    def after_members(self, number: int, node: Node) -> None:
        decl = self.decls[number]
        names = self.scopes[decl.body].names
        for component in decl.parameters:  # it stands for its accessor, unless that is spelled out
            namesakes = [self.decls[other] for other in names.get(self.decls[component].name, ())]
            if not any(other.kind == "method" and not other.parameters for other in namesakes):
                self.decls[component].flags |= METHODS
        if decl.kind == "interface":  # a lambda implements its one abstract method
            methods = find_all(node, "body/.method_declaration")
            abstract = [self.text_at(m, "name") for m in methods if not find(m, "body")]
            abstract = [name for name in abstract if name not in _OF_OBJECT]
            if len(abstract) == 1 and abstract[0] in names:
                names[CALL] = names[abstract[0]][:1]
        elif self._uses_lombok:
            Lombok(self, number).generate()

    @cached_property
    def _uses_lombok(self) -> bool:
        return b"lombok." in self.source

    def declarator(self, node: Node, name: Node | None, held: Expr) -> tuple[Node | None, Expr]:
        dimensions = node.child_by_field_name("dimensions")
        return name, _array_of(held, self.text(dimensions).count("[")) if dimensions else held

    def operate(self, operator: str, left: Expr, right: Expr, node: Node) -> Expr:
        """The prelude's overloads of `$Operators.apply` say how numbers are promoted."""
        if _STRING in (left, right):
            return _STRING
        number, call = self.new_call(node)
        call.callee = Member(built_in("$Operators"), "apply", METHODS)
        call.arguments = left, right
        return Result(number)

    def on_type_identifier(self, node: Node) -> Expr:
        is_inferred = (name := self.text(node)) == "var" or (name == "val" and self._uses_lombok)
        return None if is_inferred else self.named(node, TYPES)

    def on_array_type(self, node: Node) -> Expr:
        return self.declarator(node, None, self.field(node, "element"))[1]

    def on_integral_type(self, node: Node) -> Expr:
        return TypeOf(Builtin(f"${self.text(node)}"))

    on_floating_point_type = on_boolean_type = on_integral_type

    def on_catch_type(self, node: Node) -> Expr:
        return either(self.each(node))

    def on_field_access(self, node: Node) -> Expr:
        if (name := node.child_by_field_name("field")) and name.type == "this":
            return Typed(self.type(find(node, "object"), "member"))
        return self.read(node)

    def on_method_invocation(self, node: Node) -> Expr:
        number, result = len(self.calls), self.read(node)
        callee = self.calls[number].callee
        if node.child_count > 5 and node.children[2].type == "super" and isinstance(callee, Member):
            callee.receiver = Typed(callee.receiver)  # `Interface.super.f()`
        return result

    def on_method_reference(self, node: Node) -> Expr:
        receiver = self.used_as(node.child(0), "member", self.spaces.receivers)
        receiver = receiver.base if isinstance(receiver, Apply) else receiver
        name = node.children[-1]
        return receiver if name.type == "new" else self.selected(receiver, name, METHODS)

    def on_object_creation_expression(self, node: Node) -> Expr:
        number, is_inner = len(self.calls), node.children[0].type != "new"
        result = _INNER_CREATION.read(self, node) if is_inner else self.read(node)
        call = self.calls[number]
        return self._anonymous(node, Apply(call.callee, call.type_arguments)) or result

    def on_explicit_constructor_invocation(self, node: Node) -> None:
        """`this(…)` and `super(…)` are filed under the name of the class that they construct."""
        self.field(node, "object")
        place, made = find(node, "constructor"), None
        if place and self.owner >= 0:
            bases = self.decls[self.owner].bases
            made = next(iter(bases), None) if place.type == "super" else Declared(self.owner)
        self._construct(node, place, made.base if isinstance(made, Apply) else made)

    def on_enum_constant(self, node: Node) -> None:
        enum, decorators = Declared(max(self.owner, 0)), self.modifiers(node)[1]
        decl = self.local(find(node, "name") or node, node)
        decl.type, decl.decorators, decl.value = enum, decorators, Result(len(self.calls))
        self._construct(node, find(node, "arguments/**"), enum)
        self._anonymous(node, enum)

    def _construct(self, node: Node, place: Node | None, made: Expr) -> None:
        number, call = self.new_call(node)
        call.callee, call.constructs = made, True
        if place and self.owner >= 0:
            name = (made if isinstance(made, Name | Member) else self.decls[self.owner]).name
            self.refer(name, place, made, "called").call = number
        pass_arguments(self, number, find_all(node, "arguments/*"))

    def _anonymous(self, node: Node, extended: Expr) -> Expr:
        """An instance of the class whose body ends the node, if one does."""
        if node.children[-1].type != "class_body":
            return None
        made = self.visit(node.children[-1])
        if isinstance(made, Declared):
            self.decls[made.decl].bases = (extended, _OBJECT)
        return Typed(made)

    def on_record_pattern(self, node: Node) -> None:
        self.type(node.named_children[0])
        self.visit(node.named_children[-1])

    def on_guard(self, node: Node) -> None:
        self.scope = self.test(find(node, "0"))[0].scope

    def on_switch_expression(self, node: Node) -> Expr:
        subject, results = self.field(node, "condition"), []
        labels = self.new_scope("block")
        self.scopes[labels].stars = (subject,)  # an enum's constants go unqualified
        with self.inside(outer := self.new_scope("block")):
            for case in find_all(node, "body/*"):
                if case.type == "switch_rule":
                    self.scope = outer
                for label in find_all(case, ".switch_label/*"):
                    if label.type == "identifier":
                        with self.inside(labels):
                            self.named(label, VALUES)
                    else:
                        self.visit(label)
                results += [self.visit(part) for part in parts(case) if part.type != "switch_label"]
        return known(results)

    def on_array_creation_expression(self, node: Node) -> Expr:
        self.at(node, "dimensions")
        dimensions = node.children_by_field_name("dimensions")
        depth = sum(self.text(n).count("[") if n.type == "dimensions" else 1 for n in dimensions)
        array = Typed(_array_of(self.field(node, "type"), depth))
        return self.given(find(node, "value"), array) or array

    def on_class_literal(self, node: Node) -> Expr:
        return Builtin("Class", (Typed(self.last(node)),))

    def on_decimal_integer_literal(self, node: Node) -> Expr:
        written = self.text(node)
        suffix, usual, marked = ("l", "$int", "$long")
        if "floating" in node.type:
            suffix, usual, marked = ("f", "$double", "$float")
        value = Builtin(marked if written[-1:].lower() == suffix else usual)
        return Text(value, (written,), node.start_point[0] + 1, "word")

    on_hex_integer_literal = on_octal_integer_literal = on_decimal_integer_literal
    on_binary_integer_literal = on_decimal_floating_point_literal = on_decimal_integer_literal


def _array_of(element: Expr, dimensions: int) -> Expr:
    for _ in range(dimensions):
        element = built_in("$Array", element)
    return element
