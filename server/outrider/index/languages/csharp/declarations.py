"""C#'s types and their members."""

from __future__ import annotations

from tree_sitter import Node

from outrider.index import facts
from outrider.index.facts import LISTED, TYPES, VALUES, Apply, Declared, Expr, Member, Name, Typed
from outrider.index.languages import base
from outrider.index.languages.base import find, find_all, pass_arguments
from outrider.index.languages.builder import built_in
from outrider.index.languages.csharp import CALL, CONSTRUCTOR, CONVERTED, GET
from outrider.index.languages.csharp.names import ATTRIBUTES, Names

EXPLICIT = facts.PRIVATE
"""Flags a member that implements an interface's by name, and is reached only through that."""
OBJECT = built_in("Object")
_PARAMETERS, _GENERICS = "parameters/.parameter", ".type_parameter_list/*"
_PRIMARY = ".parameter_list/.parameter"
_BASE_CALL = ".base_list/.argument_list|.base_list/.primary_constructor_base_type/.argument_list"
_ACCESSORS = "accessors/*,value"


class Declarations(Names):
    rows = {
        "class_declaration struct_declaration record_declaration union_declaration": base.Class(
            type_parameters=_GENERICS, parameters=_PRIMARY, visits=".union_case_list"
        ),
        "interface_declaration": base.Class("interface", type_parameters=_GENERICS),
        "enum_declaration": base.Class("enum"),
        "delegate_declaration": base.Class("type", body=""),
        "method_declaration": base.Function(parameters=_PARAMETERS, result="returns"),
        "local_function_statement": base.Function(parameters=_PARAMETERS, result="type"),
        "constructor_declaration": base.Function(
            parameters=_PARAMETERS,
            visits=".constructor_initializer",
            flags=facts.STATIC,
            filed_as=CONSTRUCTOR,
        ),
        "destructor_declaration": base.Function("", filed_as="Finalize"),
        "indexer_declaration": base.Function(
            ".this",
            _PARAMETERS,
            "type",
            body="",
            visits=_ACCESSORS,
            flags=facts.METHODS,
            filed_as=GET,
        ),
        "operator_declaration": base.Function(".operator", result="type", filed_as="$operator"),
        "conversion_operator_declaration": base.Function(
            ".operator", result="type", flags=facts.METHODS, filed_as=CONVERTED
        ),
        "parameter receiver_parameter": base.Parameter(default="after:="),
        "type_parameter": base.TypeParameter(unbounded=OBJECT),
        "field_declaration event_field_declaration": base.Variables(
            ".variable_declaration/.variable_declarator",
            value="after:=",
            type=".variable_declaration/type",
        ),
    }
    modifiers_at = ".attribute_list/.attribute,.modifier"
    modifier_flags = {"static": facts.STATIC, "sealed": facts.FINAL, "this": facts.RECEIVER}

    def before_body(self, number: int, node: Node) -> None:
        decl = self.decls[number]
        for clause in find_all(node, ".type_parameter_constraints_clause"):
            self._constrain(decl, clause)
        if decl.kind in ("method", "function"):
            self._complete_function(decl, node)
        elif decl.kind == "type":
            self._complete_delegate(number, node)
        else:
            self._complete_class(number, node)

    def _constrain(self, generic: facts.Decl, clause: Node) -> None:
        bounds, name = self.types(clause, "*/type"), self.text_at(clause, "0")
        for parameter in generic.type_parameters if bounds else ():
            if isinstance(parameter, Declared) and self.decls[parameter.decl].name == name:
                self.decls[parameter.decl].type = self.intersection(clause, list(bounds))

    def _complete_function(self, decl: facts.Decl, node: Node) -> None:
        decl.parameters += self._params(find(node, "parameters"))
        if decl.parameters and self.decls[decl.parameters[0]].flags & facts.RECEIVER:
            decl.flags = decl.flags & ~facts.STATIC | facts.EXTENDS
        if self.types(node, ".explicit_interface_specifier/0"):
            decl.flags |= EXPLICIT
        if decl.name == "operator":
            decl.name += " " + self.text_at(node, "operator|type")
        modifiers = set(map(self.text, find_all(node, ".modifier")))
        if "partial" in modifiers and not find(node, "body"):
            decl.flags |= facts.PROTOTYPE
        if "static" in modifiers and node.type == "constructor_declaration":
            self.scopes[decl.scope].names[CONSTRUCTOR].pop()  # no `new` runs it

    def _params(self, parameters: Node | None) -> tuple[int, ...]:
        """Declares a `params` parameter, whose parts the grammar leaves loose in the list."""
        if parameters is None or (name := find(parameters, "name")) is None:
            return ()
        held = self.type(find(parameters, "type"))
        self.declare(name, "parameter", name, VALUES | facts.REST).type = held
        return (len(self.decls) - 1,)

    def _complete_delegate(self, number: int, node: Node) -> None:
        invoke = self._implied_method(number, CALL, node)
        self.decls[number].bases = (built_in("Delegate"),)
        with self.function_body(invoke):
            self.decls[invoke].type = self.type(find(node, "type"))
            listed = base.parameters(self, find_all(node, _PARAMETERS))
            self.decls[invoke].parameters = listed + self._params(find(node, "parameters"))

    def _complete_class(self, number: int, node: Node) -> None:
        decl = self.decls[number]
        written = [b for b in find_all(node, ".base_list/*") if b.type != "argument_list"]
        with self.inside(self.scopes[self.scope].parent):
            if decl.kind == "enum":
                decl.bases = (built_in("Enum"),)
            else:
                types = [b if "primary" not in b.type else find(b, "type") for b in written]
                decl.bases = (*(self.type(one, "extended") for one in types), OBJECT)
        if written and self.text(written[0]).endswith("Attribute"):
            decl.flags |= ATTRIBUTES
        outer = self.scopes[decl.scope].namespace
        if outer is not None and "partial" in map(self.text, find_all(node, ".modifier")):
            self.scopes[decl.body].namespace = f"{outer}.{decl.name}".lstrip(".")
        if primary := find(node, ".parameter_list"):
            for field in decl.parameters if node.type != "record_declaration" else ():
                self.decls[field].flags &= ~LISTED
            constructor = self.decls[self._implied_method(number, CONSTRUCTOR, node)]
            constructor.parameters = decl.parameters + self._params(primary)
        if arguments := find(node, _BASE_CALL):
            self.construct(arguments, arguments.child(0), decl.bases[0], arguments)

    def _implied_method(self, owner: int, filed_as: str, node: Node) -> int:
        """A delegate's `Invoke` or a primary constructor. It is placed at the name of its type."""
        name = find(node, "name") or node
        number = self.add(self.decls[owner].name, "method", name, name, self.spaces.methods)
        self.scopes[self.scope].names[filed_as] = [number]
        return number

    def on_constructor_initializer(self, node: Node) -> None:
        if self.owner >= 0 and (place := find(node, ".base|.this")):
            made = self.decls[self.owner].bases[0] if place.type == "base" else Declared(self.owner)
            self.construct(node, place, made, find(node, ".argument_list"))

    def construct(self, node: Node, place: Node | None, made: Expr, arguments: Node | None) -> Expr:
        """Records a call of a constructor. `place` is a token that stands for its class."""
        number, call = self.new_call(node)
        made = made.base if isinstance(made, Apply) else made
        call.callee, call.constructs = made, True
        named = self.decls[made.decl] if isinstance(made, Declared) else made
        if place and isinstance(named, Name | Member | facts.Decl):
            self.refer(named.name, place, made, "called").call = number
        pass_arguments(self, number, find_all(arguments, "*") if arguments else ())
        return facts.Result(number)

    def on_property_declaration(self, node: Node) -> None:
        if (name := find(node, "name")) is None:
            return
        (flags, decorators), held = self.modifiers(node), self.type(find(node, "type"))
        if self.types(node, ".explicit_interface_specifier/0"):
            flags |= EXPLICIT
        number, outer = len(self.decls), self.result
        decl = self.declare(name, "field", node, flags | LISTED | VALUES)
        decl.type, decl.decorators, self.result = held, decorators, Typed(held)
        with self.inside(self.new_scope("block", number)):
            self.at(node, "accessors/*")
            decl.value = self.given(find(node, "value"), self.result)
        self.result = outer

    on_event_declaration = on_property_declaration

    def on_accessor_declaration(self, node: Node) -> None:
        self.modifiers(node)
        if (body := find(node, "body")) is None or (name := find(node, "name")) is None:
            return
        outer, owner = self.result, self.scopes[self.scope].owner
        held = self.decls[owner].type if owner >= 0 else None
        self.result = Typed(held)
        with self.inside(self.new_scope("block")):
            if name.type != "get":
                self.bind(
                    self.add("value", "parameter", name, name, VALUES), self.scope
                ).type = held
            self.given(body, self.result)
        self.result = outer

    def on_enum_member_declaration(self, node: Node) -> None:
        decorators, value = self.modifiers(node)[1], self.field(node, "value")
        decl = self.declare(find(node, "name") or node, "field", node, LISTED | VALUES)
        decl.type, decl.value, decl.decorators = Declared(max(self.owner, 0)), value, decorators

    def on_extension_declaration(self, node: Node) -> None:
        """The members of `extension(Cart cart) { … }` get its receiver as their first parameter."""
        holder, first = self.scope, len(self.decls)
        with self.inside(self.new_scope("block")):
            self.at(node, _GENERICS)
            receiver = base.parameters(self, find_all(node, ".receiver_parameter"))
            self.at(node, ".extension_body/*")
            inner = self.scope
        for number in receiver:
            self.decls[number].flags |= facts.RECEIVER
        for number, decl in enumerate(self.decls[first:], first):
            if decl.scope == inner and decl.flags & LISTED and not decl.flags & TYPES:
                self.bind(number, holder)
                decl.flags |= facts.EXTENDS | facts.METHODS
                decl.flags |= facts.PROPERTY if decl.kind == "field" else 0
                decl.kind, decl.parameters = "method", receiver + decl.parameters
