"""Kotlin's classes, functions and properties."""

from __future__ import annotations

from msgspec.structs import replace
from tree_sitter import Node

from outrider.index import facts
from outrider.index.facts import (
    METHODS,
    VALUES,
    Apply,
    Decl,
    Declared,
    Expr,
    Member,
    Name,
    Operation,
    Result,
    Typed,
    TypeOf,
)
from outrider.index.languages import base
from outrider.index.languages.base import find, find_all, pass_arguments
from outrider.index.languages.base.declarations import type_parameters
from outrider.index.languages.builder import built_in, parts
from outrider.index.languages.kotlin import COMPANION, CONSTRUCTOR, INVOKE
from outrider.index.languages.kotlin.names import ARGUMENTS, GENERICS, Names, receiver_of

_ANY = built_in("Any")
_BODY = ".function_body/-1|.block"
_PARAMETERS = ".function_value_parameters/.parameter"
_BASES = ".delegation_specifiers/*/-1"
_MEMBERS = ".class_body/*|.enum_class_body/*"
_EXTENSION = facts.EXTENDS | facts.STATIC

_ROWS = {
    "class_declaration object_declaration companion_object object_literal": base.Class(
        bases=_BASES, body=_MEMBERS, type_parameters=GENERICS
    ),
    "class_body": base.Class(body="*"),
    "explicit_delegation": base.Through("0"),
    "function_declaration": base.Function("name", _PARAMETERS, "after::", _BODY, GENERICS),
    "secondary_constructor": base.Function(
        ".constructor",
        _PARAMETERS,
        body=_BODY,
        visits=".constructor_delegation_call",
        flags=facts.STATIC,
        filed_as=CONSTRUCTOR,
    ),
    "anonymous_function": base.Lambda(_PARAMETERS, _BODY, "after::"),
    "getter setter": base.Lambda(".identifier", _BODY, "after::"),
    "parameter": base.Parameter(".identifier", "after::"),
    "class_parameter": base.Parameter(
        ".identifier", "after::", "after:=", gathers="Array", field=".val|.var"
    ),
    "multi_variable_declaration": base.Unpack(),
}


class Declarations(Names):
    rows = _ROWS
    _initializers = -1
    """The scope of the primary constructor of the class that the code is in."""

    def on_class_declaration(self, node: Node) -> Expr:
        outer = self._initializers
        made, self._initializers = self.read(node), outer
        return made

    on_object_declaration = on_companion_object = on_class_body = on_class_declaration

    def on_object_literal(self, node: Node) -> Expr:
        return Typed(self.on_class_declaration(node))

    def before_body(self, number: int, node: Node) -> None:
        decl = self.decls[number]
        if self.scopes[self.scope].kind == "class":
            self._open_class(number, node)
        elif node.type == "function_declaration":
            self.at(node, ".type_constraints")
            self._extend(number, receiver_of(node))
            if not (decl.type or find(node, ".function_body/.=")):
                decl.type = built_in("Unit")
        for parameter in reversed(decl.parameters):  # those after a `vararg` can only be named
            if self.decls[parameter].flags & facts.REST:
                for later in decl.parameters[decl.parameters.index(parameter) + 1 :]:
                    self.decls[later].flags |= facts.KEYWORD_ONLY

    def _open_class(self, number: int, node: Node) -> None:
        decl = self.decls[number]
        with self.inside(around := self.scopes[decl.body].parent):
            self.at(node, ".type_constraints")
        if find(node, ".interface"):
            decl.kind = "interface"
        elif "enum" in map(self.text, find_all(node, self.modifiers_at)):
            decl.kind, decl.bases = "enum", (*decl.bases, built_in("Enum", Declared(number)))
        if node.type in ("object_declaration", "companion_object"):
            decl.flags |= VALUES
            instance = self.add("", "field", find(node, "name") or node, node, VALUES)
            self.decls[instance].type = Declared(number)
            self.scopes[self.scope].names["INSTANCE"] = [instance]  # for Java
        outer = self.scopes[self.scopes[around].parent]
        if node.type == "companion_object" and outer.kind == "class":
            outer.names[COMPANION] = [number]
            self.decls[outer.owner].flags |= VALUES
        self._initializers = self._primary_constructor(decl, node)
        with self.inside(self._initializers):
            for specifier, made in zip(find_all(node, _BASES), decl.bases, strict=False):
                if specifier.type == "constructor_invocation":
                    self._construct(specifier, find(specifier, "0/.identifier"), made)
                elif specifier.type == "explicit_delegation":
                    self.at(specifier, "1:")
        decl.bases += (_ANY,)

    def _primary_constructor(self, decl: Decl, node: Node) -> int:
        """Declares it, and gives the scope in which initializers see its parameters."""
        scope = self.new_scope("block")
        if not (written := find(node, ".primary_constructor")):
            return scope
        place = find(written, ".constructor") or find(node, "name") or written
        number = self.add(self.text(place), "method", place, written, facts.STATIC)
        constructor = self.decls[number]
        constructor.decorators = self.modifiers(written)[1]
        self.scopes[self.scope].names[CONSTRUCTOR] = [number]
        with self.function_body(number):
            constructor.parameters = base.parameters(self, find_all(written, "-1/*"))
            self.before_body(number, written)
        for parameter in constructor.parameters:
            self._mark_callable(self.decls[parameter])
        self.scopes[scope].names = self.scopes[constructor.body].names
        if "data" in map(self.text, find_all(node, self.modifiers_at)):
            self._add_data_members(constructor, place)
        return scope

    def _add_data_members(self, constructor: Decl, place: Node) -> None:
        names, optional = self.scopes[self.scope].names, []
        for position, parameter in enumerate((self.decls[n] for n in constructor.parameters), 1):
            names[f"component{position}"] = [self.add("", "method", place, place, METHODS)]
            self.decls[-1].type = parameter.type
            optional.append(len(self.decls))
            self.decls.append(replace(parameter, flags=parameter.flags | facts.OPTIONAL))
        copy = self.bind(self.add("copy", "method", place, place, METHODS), self.scope)
        copy.type, copy.parameters = facts.This(self.owner), tuple(optional)

    def after_members(self, number: int, node: Node) -> None:
        """A lambda implements the one abstract method of a `fun interface`."""
        names = self.scopes[self.scope].names
        for method in find_all(node, _MEMBERS) if find(node, ".fun") else ():
            if not find(method, _BODY) and (found := names.get(self.text_at(method, "name"))):
                names.setdefault(INVOKE, found[:1])

    def on_anonymous_initializer(self, node: Node) -> None:
        with self.inside(max(self._initializers, self.scope)):
            self.each(node)

    def on_constructor_delegation_call(self, node: Node) -> None:
        if self.owner >= 0:
            place, bases = node.child(0), self.decls[self.owner].bases
            self._construct(node, place, Declared(self.owner) if find(node, ".this") else bases[0])

    def on_enum_entry(self, node: Node) -> None:
        enum, decorators = Declared(max(self.owner, 0)), self.modifiers(node)[1]
        decl = self.local(find(node, ".identifier") or node, node)
        decl.type, decl.decorators, decl.value = enum, decorators, Result(len(self.calls))
        self._construct(node, find(node, ".value_arguments/**"), enum)
        if isinstance(made := self.at(node, ".class_body"), Declared):
            self.decls[made.decl].bases = (enum,)

    def _construct(self, node: Node, place: Node | None, made: Expr) -> None:
        """Records a call of a constructor, which is filed under the name of its class."""
        number, call = self.new_call(node)
        made = made.base if isinstance(made, Apply) else made
        call.callee, call.constructs = made, True
        if place and self.owner >= 0:
            name = (made if isinstance(made, Name | Member) else self.decls[self.owner]).name
            self.refer(name, place, made, "called").call = number
        pass_arguments(self, number, find_all(node, ARGUMENTS))

    # Functions and properties

    def on_function_declaration(self, node: Node) -> None:
        if not isinstance(made := self.read(node), Declared):
            return
        decl = self.decls[made.decl]
        decl.type = decl.type or TypeOf(decl.value)
        if decl.flags & facts.PRIVATE and decl.kind == "method":  # nothing overrides it
            decl.flags |= facts.STATIC

    def on_parameter(self, node: Node) -> Expr:
        """Its modifiers and its default are beside it in the tree."""
        before, after, default = node.prev_named_sibling, node.next_sibling, None
        if after and after.type == "=":
            default = self.visit(after.next_named_sibling)
        if not isinstance(made := self.read(node), Declared):
            return None
        decl = self.decls[made.decl]
        self._mark_callable(decl)
        if after and after.type == "=":
            decl.value, decl.flags = facts.Either((default, None)), decl.flags | facts.OPTIONAL
        for modifier in parts(before) if before and before.type == "parameter_modifiers" else ():
            if self.text(modifier) == "vararg":
                decl.type, decl.flags = built_in("Array", decl.type), decl.flags | facts.REST
            elif isinstance(annotation := self.visit(modifier), Result):
                decl.decorators += (annotation.call,)
        return made

    def _extend(self, number: int, receiver: Node | None) -> None:
        """Makes an extension of the function whose scope this is, if it has a receiver."""
        if receiver is None:
            return
        decl, extended = self.decls[number], self.type(receiver)
        this = self.add("", "parameter", receiver, receiver, facts.RECEIVER)
        self.decls[this].type, self.scopes[self.scope].stars = extended, (Typed(extended),)
        decl.parameters, decl.flags = (this, *decl.parameters), decl.flags | _EXTENSION
        names = find_all(receiver, ".identifier|.user_type/.identifier")
        if decl.scope == 0 and names:  # it goes by `Type.name`
            with self.inside(0):
                holder = self.add(self.text(names[-1]), "extension", names[-1], receiver)
                decl.scope = self.new_scope("block", holder)

    def on_property_declaration(self, node: Node) -> None:
        flags, decorators = self.modifiers(node)
        variable = find(node, ".variable_declaration|.multi_variable_declaration")
        name = variable and find(variable, ".identifier")
        if not (variable and name):
            self.assign(variable, self.at(node, "after:="), node)
            return
        if receiver := receiver_of(node):
            number = self.add(self.text(name), "function", name, node, facts.PROPERTY)
            decl = self.bind(number, self.scope)
            with self.function_body(number):
                decl.type_parameters = type_parameters(self, find_all(node, GENERICS))
                self._extend(number, receiver)
                held, value = self._read_property(node, variable)
            flags |= facts.LISTED | VALUES
        else:
            is_member = self.scopes[self.scope].kind == "class"
            with self.inside(max(self._initializers, self.scope) if is_member else self.scope):
                held, value = self._read_property(node, variable)
            decl = self.local(name, node)
        if not held and find(node, ".var") and isinstance(value, Result):
            held = TypeOf(self.call_built_in("$anyOfItsType", node, value))
        is_shared = decl.flags & facts.LISTED
        decl.type = held or (TypeOf(value) if is_shared else None)
        decl.value, decl.decorators, decl.flags = value, decorators, decl.flags | flags
        self._mark_callable(decl)

    def _mark_callable(self, variable: Decl) -> None:
        """Lets a local variable that plainly holds a function outrank the methods of its name."""
        held = variable.type.base if isinstance(variable.type, Apply) else None
        is_function = isinstance(held, Name) and held.name.startswith("$Function")
        if not variable.flags & facts.LISTED and (
            is_function or isinstance(variable.value, Declared)
        ):
            variable.flags |= METHODS

    def _read_property(self, node: Node, variable: Node) -> tuple[Expr, Expr]:
        """Visits its parts, and gives its written type and its value."""
        held = self.type(find(variable, "after::"))
        value = self.given(find(node, "after:="), held and Typed(held))
        if delegate := self.at(node, ".property_delegate/-1"):
            value = Operation(delegate, "getValue")
        for accessor in find_all(node, ".getter,.setter"):
            self.modifiers(accessor)
            is_initializer = self.scope == self._initializers  # whose parameters it does not see
            with self.inside(self.scopes[self.scope].parent if is_initializer else self.scope):
                self.scope = self.new_scope("block")
                field = self.add("field", "variable", accessor, accessor, VALUES)
                self.decls[field].name, self.scopes[self.scope].names["field"] = "", [field]
                made = self.visit(accessor)
            for number in (
                (field, *self.decls[made.decl].parameters) if isinstance(made, Declared) else ()
            ):
                self.decls[number].type, self.decls[number].value = held, value
            value = value or (Operation(made) if accessor.type == "getter" else None)
        return held, value

    def assign(self, target: Node | None, value: Expr, whole: Node) -> None:
        if target and target.type == "multi_variable_declaration":
            for position, item in enumerate(parts(target), 1):
                self.assign(item, value and Operation(value, f"component{position}"), whole)
        elif target and (name := find(target, ".identifier")):
            held, decl = self.type(find(target, "after::")), self.local(name, target)
            decl.type, decl.value = held, value

    def call_built_in(self, name: str, node: Node, *arguments: Expr) -> Expr:
        number, call = self.new_call(node)
        call.callee, call.arguments = Name(name, -1, 0, METHODS), arguments
        return Result(number)
