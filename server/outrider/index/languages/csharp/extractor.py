"""C#'s statements, expressions and patterns."""

from __future__ import annotations

from tree_sitter import Node

from outrider.index.facts import VALUES, Builtin, Decl, Expr, Member, Operation, Text, Typed
from outrider.index.languages import base
from outrider.index.languages.base import find, find_all
from outrider.index.languages.builder import NULL, known, parts, plain
from outrider.index.languages.csharp import GET
from outrider.index.languages.csharp.declarations import OBJECT, Declarations
from outrider.index.languages.csharp.directives import with_every_branch

_BOOLEAN, _STRING = Builtin("Boolean"), Builtin("String")
_NUMBERS = {"ul": "UInt64", "lu": "UInt64", "l": "Int64", "u": "UInt32"}
_REALS = {"f": "Single", "m": "Decimal"}
_VALUE = ".this|*"
"""The grammar takes `this` for a keyword, which is no part of its node."""
_LOCAL_FUNCTION = (
    rb"\n[ \t]*+(?!(?:else|return|await|new|throw|yield|case)\b)(?:[\w<>\[\],.?]++ )++"
    rb"\w++(?:<[\w, ]++>)?\((?:[^();]|\([^();]*+\))*+\)\s*+(?:\{|=>|where\b)"
)


class CSharp(Declarations):
    rows = {
        "lambda_expression": base.Lambda(
            "parameters/.parameter|.implicit_parameter", result="type"
        ),
        "anonymous_method_expression": base.Lambda("parameters/.parameter", ".block"),
        "variable_declaration": base.Variables(".variable_declarator", value=".this|after:="),
        "catch_declaration": base.Variables(),
        "block catch_clause using_statement fixed_statement": base.Block(),
        "if_statement": base.If(),
        "conditional_expression": base.If(valued=True),
        "while_statement for_statement": base.Loop(body="update,body", start="initializer"),
        "foreach_statement": base.Each(type="type"),
        "return_statement": base.Return(_VALUE),
        "labeled_statement": base.Through("1:"),
        "parenthesized_expression arrow_expression_clause checked_expression": base.Through(_VALUE),
        "ref_expression collection_element expression_element": base.Through(_VALUE),
        "parenthesized_pattern negated_pattern and_pattern or_pattern": base.Through(),
        "interpolation": base.Through("1"),
        "identifier": base.Identifier(),
        "this": base.Self(),
        "base": base.Self(is_super=True),
        "member_access_expression": base.Access("expression"),
        "element_access_expression": base.Index("expression", "subscript/*", GET),
        "invocation_expression": base.Call(),
        "object_creation_expression": base.Call("type", constructs=True),
        "argument": base.Pair("name", ".this|-1"),
        "spread_element": base.Spread(),
        "cast_expression": base.Cast(),
        "as_expression": base.Cast("left", "right"),
        "assignment_expression": base.Assign(),
        "binary_expression": base.Binary(_BOOLEAN),
        "prefix_unary_expression postfix_unary_expression unary_expression": base.Unary(),
        "is_expression": base.TypeTest(boolean=_BOOLEAN),
        "parenthesized_variable_designation tuple_expression": base.Unpack(),
        "collection_expression": base.Collection(items="*/*"),
        "string_literal verbatim_string_literal": base.String(_STRING),
        "raw_string_literal": base.String(_STRING, raw=True),
        "interpolated_string_expression": base.String(_STRING),
        "boolean_literal": base.Word(_BOOLEAN),
        "character_literal": base.Constant(Builtin("Char")),
        "null_literal": base.Constant(NULL),
        "preproc_if preproc_define preproc_undef preproc_pragma": base.Constant(),
    }
    skipper = base.Braces(_LOCAL_FUNCTION + rb"|return new ?\(")  # that uses a class unnamed
    iteration = ("_element",)
    expecting = (
        "implicit_object_creation_expression",
        "initializer_expression",
        "declaration_expression",
        "switch_expression",
    )
    prepare = staticmethod(with_every_branch)
    _subject: Expr = None
    """What the pattern that is being read is matched against, or what stands before `?.`."""

    def local(self, name: Node, whole: Node) -> Decl:
        """A local's scope is the whole of its block."""
        if self.scopes[self.scope].kind == "class":
            return super().local(name, whole)
        return self._variable(name, whole)

    def _variable(self, name: Node, whole: Node) -> Decl:
        scope = self.scopes[self.scope]
        if scope.kind != "class" and self.text(name) in scope.names:
            self.scope = self.new_scope("block")
        return self.declare(name, "variable", whole, VALUES)

    def on_compilation_unit(self, node: Node) -> None:
        """Top-level statements share a scope that the file's types do not see."""
        statements = self.new_scope("block")
        for part in parts(node):
            self.scope = statements if part.type == "global_statement" else 0
            self.visit(part)

    def on_for_statement(self, node: Node) -> None:
        with self.inside(self.new_scope("block")):
            self.read(node)

    on_while_statement = on_for_statement

    def on_yield_statement(self, node: Node) -> None:
        self.given(find(node, "0"), self.element(self.result))

    def on_invocation_expression(self, node: Node) -> Expr:
        if self.text_at(node, "function") != "nameof":
            return self._call(node)
        named = find(node, "arguments/0/-1")
        self.used_as(named, "read", self.spaces.receivers)
        return Text(_STRING, (self.text(named).rpartition(".")[2],), node.start_point[0] + 1)

    def _call(self, node: Node) -> Expr:
        """A named argument that comes before a plain one is in its own position."""
        number, result = len(self.calls), self.read(node)
        call = self.calls[number]
        named = [bool(find(one, "name")) for one in find_all(node, "arguments/*") if call.keywords]
        if named != sorted(named) and len(named) == len(call.arguments):
            count = len(named) - len(call.keywords)
            groups = iter(call.arguments[:count]), iter(call.arguments[count:])
            call.arguments = tuple(next(groups[is_named]) for is_named in named)
            call.keywords = call.keywords[len(call.keywords) - named[::-1].index(False) :]
        return result

    def on_conditional_access_expression(self, node: Node) -> Expr:
        self._subject = self.used(find(node, "condition"), "member")
        return self.at(node, "1:")

    def on_member_binding_expression(self, node: Node) -> Expr:
        return self.member(node, self._subject, find(node, "name"), VALUES)

    def on_element_binding_expression(self, node: Node) -> Expr:
        element = Operation(self._subject, GET)
        self.each(node)
        return element

    def on_await_expression(self, node: Node) -> Expr:
        return Operation(self.last(node), "_awaited")

    def on_typeof_expression(self, node: Node) -> Expr:
        return Builtin("Type", (Typed(self.type(find(node, "type"))),))

    def on_sizeof_expression(self, node: Node) -> Expr:
        self.type(find(node, "type"))
        return Builtin("Int32")

    def on_default_expression(self, node: Node) -> Expr:
        return Typed(held) if (held := self.type(find(node, "type"))) else NULL

    def on_integer_literal(self, node: Node) -> Expr:
        written = self.text(node)
        suffixes, usual = (_REALS, "Double") if node.type == "real_literal" else (_NUMBERS, "Int32")
        name = next((suffixes[s] for s in suffixes if written.lower().endswith(s)), usual)
        return Text(Builtin(name), (written,), node.start_point[0] + 1, "word")

    on_real_literal = on_integer_literal

    def operate(self, operator: str, left: Expr, right: Expr, node: Node) -> Expr:
        return _STRING if _STRING in (left, right) else left or right

    # Making objects

    def on_object_creation_expression(self, node: Node) -> Expr:
        made = self._call(node)
        return self.given(find(node, "initializer"), made) or made

    def on_implicit_object_creation_expression(self, node: Node) -> Expr:
        made = self.wanted(node)
        written = made.annotation if isinstance(made, Typed) else None
        self.construct(node, node.child(0), written, find(node, ".argument_list"))
        return self.given(find(node, ".initializer_expression"), made) or made

    def on_array_creation_expression(self, node: Node) -> Expr:
        array = Typed(self.field(node, "type"))
        return self.given(find(node, ".initializer_expression"), array) or array

    on_stackalloc_expression = on_array_creation_expression

    def on_implicit_array_creation_expression(self, node: Node) -> Expr:
        values = [self.visit(item) for item in find_all(node, "-1/*")]
        return base.items(Builtin("_Array", (known(map(plain, values[:3])),)), values)

    def on_initializer_expression(self, node: Node) -> Expr:
        return self._initialize(self.wanted(node), parts(node))

    def on_with_expression(self, node: Node) -> Expr:
        return self._initialize(
            plain(self.at(node, ".this|0")), find_all(node, ".with_initializer")
        )

    def _initialize(self, made: Expr, entries: list[Node]) -> Expr:
        """Reads `{ Name = value, [key] = value, item }`."""
        keys: list[str | Expr] = []
        values = []
        for entry in entries:
            key: str | Expr = ""
            wanted, value = self.element(made), entry
            if entry.type in ("assignment_expression", "with_initializer"):
                target, value = parts(entry)[0], parts(entry)[-1]
                if target.type == "identifier":
                    key = self.text(target)
                    wanted = self.refer(key, target, Member(made, key, VALUES), "assigned").expr
                else:
                    key, wanted = self.at(target, "*"), Operation(made, GET)
            keys.append(key)
            values.append(self.given(value, wanted))
        return base.items(made, values, keys)

    def on_anonymous_object_creation_expression(self, node: Node) -> Expr:
        fields: list[tuple[Node, Expr]] = []
        name = None
        for part in parts(node):
            if (following := part.next_sibling) and following.type == "=":
                name = part
            else:
                fields.append((name or find(part, "name") or part, self.visit(part)))
                name = None
        made = Typed(self.unnamed_class(node, OBJECT, fields))
        return base.items(made, (v for _, v in fields), (self.text(n) for n, _ in fields))

    def on_tuple_expression(self, node: Node) -> Expr:
        return Builtin("tuple", tuple(map(plain, self.each(node))))

    # Variables that expressions declare

    def on_assignment_expression(self, node: Node) -> Expr:
        left = find(node, "left")
        if left is None or left.type not in ("declaration_expression", "tuple_expression"):
            return self.read(node)
        self.assign(left, value := self.field(node, "right"), node)
        return value

    def assign(self, target: Node | None, value: Expr, whole: Node) -> None:
        if target and target.type == "argument":
            inner = find(target, "-1")
            if inner and inner.type == "identifier":
                self.used(inner, "assigned")
            else:
                self.assign(inner, value, whole)
        elif target and target.type == "declaration_expression":
            self._designate(target, value)
        else:
            super().assign(target, value, whole)

    def on_declaration_expression(self, node: Node) -> Expr:
        """`out var item` has the type of its parameter, so it tells nothing of the overload."""
        value = self._designate(node, self.wanted(node))
        return value if isinstance(value, Typed) else None

    def _designate(self, node: Node, value: Expr) -> Expr:
        """Declares the names after a type or `var`, and gives what they hold."""
        if held := self.type(find(node, "type")):
            value = Typed(held)
        if name := find(node, "name"):
            decl = self._variable(name, node)
            decl.type, decl.value = held, value
        self.assign(find(node, ".parenthesized_variable_designation"), value, node)
        return value

    # Patterns

    def _match(self, subject: Expr, pattern: Node | None) -> None:
        self._subject = subject
        self.visit(pattern)
        self._subject = subject

    def on_is_pattern_expression(self, node: Node) -> Expr:
        self._match(self.field(node, "expression"), find(node, "pattern"))
        return _BOOLEAN

    def on_declaration_pattern(self, node: Node) -> None:
        self._designate(node, self._subject)

    on_var_pattern = on_type_pattern = on_declaration_pattern

    def on_constant_pattern(self, node: Node) -> None:
        """The grammar cannot tell a constant from a type, nor `Point(1, 2)` from a call."""
        inner = find(node, "0")
        if inner and inner.type == "invocation_expression":
            self.type(find(inner, "function"))
            self.field(inner, "arguments")
        else:
            self.used_as(inner, "read", self.spaces.receivers)

    def on_recursive_pattern(self, node: Node) -> None:
        outer = self._subject
        subject = self._designate(node, outer)
        for part in find_all(node, ".positional_pattern_clause/*,.property_pattern_clause/*"):
            member = self._path(subject, path) if (path := find(part, ":-1")) else None
            self._match(member, find(part, "-1"))
        self._subject = outer

    def _path(self, subject: Expr, path: Node) -> Expr:
        """The member that `A.B:` names in a pattern."""
        if outer := find(path, "expression"):
            subject = self._path(subject, outer)
        return self.selected(subject, find(path, "name") or path, VALUES)

    def on_list_pattern(self, node: Node) -> None:
        element = self.element(self._subject)
        for part in parts(node):
            self._match(element, part)

    def on_switch_statement(self, node: Node) -> None:
        self._cases(self.field(node, "value"), find_all(node, "body/*"), None)

    def on_switch_expression(self, node: Node) -> Expr:
        return self._cases(
            self.at(node, ".this|0"), find_all(node, ".switch_expression_arm"), self.wanted(node)
        )

    def _cases(self, subject: Expr, cases: list[Node], wanted: Expr) -> Expr:
        results = []
        for case in cases:
            with self.inside(self.new_scope("block")):
                self._subject = subject
                self.at(case, ":-1")
                results.append(self.given(find(case, "-1"), wanted))
        return known(results)

    # Queries

    def on_query_expression(self, node: Node) -> Expr:
        selected: Expr = None
        with self.inside(self.new_scope("block")):
            for clause in parts(node):
                if clause.type == "identifier":  # after `into`
                    self._variable(clause, clause).value = selected
                else:
                    selected = self.visit(clause)
        return Builtin("IEnumerable", (selected,))

    def on_from_clause(self, node: Node) -> None:
        element = self._designate(node, self.element(self.visit(find(node, "after:in"))))
        self.at(node, "after:on,after:equals")
        if group := find(node, ".join_into_clause/name"):
            self._variable(group, group).value = Builtin("IEnumerable", (element,))

    on_join_clause = on_from_clause

    def on_let_clause(self, node: Node) -> None:
        self._designate(node, self.at(node, "-1"))

    def on_select_clause(self, node: Node) -> Expr:
        return plain(self.last(node))

    def on_group_clause(self, node: Node) -> Expr:
        return Builtin("IGrouping", self.each(node)[::-1])
