"""The rows for classes, functions, parameters and variables."""

from __future__ import annotations

from collections.abc import Iterable
from typing import ClassVar

from tree_sitter import Node

from outrider.index import facts
from outrider.index.facts import (
    LISTED,
    Apply,
    Declared,
    DeclKind,
    Expr,
    Operation,
    ParameterOf,
    Result,
    Typed,
)
from outrider.index.languages.base.extractor import Extractor, Row
from outrider.index.languages.base.operators import Unpack
from outrider.index.languages.base.paths import find, find_all
from outrider.index.languages.builder import built_in, either


class Class(Row, frozen=True):
    """A class, interface, enum or module. With no name, it is anonymous."""

    kind: DeclKind = "class"
    name: str = "name"
    bases: str = ""
    """Each is a type, or a call of one's constructor."""
    body: str = "body/*"
    type_parameters: str = "type_parameters/*"
    parameters: str = ""
    """Those of a primary constructor that are all fields, as a record's are."""
    visits: str = ""
    """Other parts that use names."""
    flags: int = 0

    def read(self, b: Extractor, node: Node) -> Declared:
        name, (flags, decorators) = find(node, self.name), b.modifiers(node)
        flags |= self.flags | b.spaces.types | (LISTED if name else 0)
        number = b.add(b.text(name), self.kind, name or node, node, flags)
        decl = b.bind(number, b.scope) if name else b.decls[number]
        decl.decorators, outer = decorators, (b.scope, b.owner)
        b.scope = b.new_scope("block")
        decl.type_parameters = type_parameters(b, find_all(node, self.type_parameters))
        decl.bases = tuple(_base(b, base) for base in find_all(node, self.bases))
        b.at(node, self.visits)
        decl.body = b.scope = b.new_scope("class", number)
        b.owner = number
        decl.parameters = parameters(b, find_all(node, self.parameters))
        for field in decl.parameters:
            b.decls[field].kind = "field"
            b.decls[field].flags |= LISTED
        b.before_body(number, node)
        b.at(node, self.body)
        b.after_members(number, node)
        b.scope, b.owner = outer
        return Declared(number)


class Function(Row, frozen=True):
    """A function, which is a method if it is in a class."""

    name: str = "name"
    parameters: str = "parameters/*"
    result: str = ""
    body: str = "body"
    """If it has a value, the function returns that."""
    type_parameters: str = "type_parameters/*"
    visits: str = ""
    """Other parts that use names, and that see the parameters."""
    flags: int = 0
    filed_as: str = ""
    """The name that leads to it, if not its own: that of constructors, say."""

    def read(self, b: Extractor, node: Node) -> Declared:
        return self.declare(b, node, find(node, self.name))

    def declare(self, b: Extractor, node: Node, name: Node | None) -> Declared:
        """Reads it under a name that no path can find."""
        flags, decorators = b.modifiers(node)
        is_method = b.scopes[b.scope].kind == "class"
        kind: DeclKind = "method" if is_method else "function"
        spelled = b.text(name) or self.filed_as
        number = b.add(spelled, kind, name or node, node, flags | self.flags | LISTED)
        decl = b.decls[number]
        decl.decorators = decorators
        if self.filed_as:
            b.scopes[b.scope].names.setdefault(self.filed_as, []).append(number)
        else:
            b.bind(number, b.scope).flags |= b.spaces.methods if is_method else b.spaces.functions
        with b.function_body(number):
            decl.type_parameters = type_parameters(b, find_all(node, self.type_parameters))
            decl.type = b.type(find(node, self.result))
            decl.parameters = parameters(b, find_all(node, self.parameters))
            b.before_body(number, node)
            b.at(node, self.visits)
            b.function_statements(number, find(node, self.body))
        return Declared(number)


class Lambda(Row, frozen=True):
    """A function or block with no name. What is wanted of it types its parameters."""

    parameters: str = "parameters/*"
    body: str = "body"
    """It returns the value of the last that this finds."""
    result: str = ""
    implicit: str = ""
    """The name of its one parameter, if it lists none: `it`."""

    expects: ClassVar[bool] = True

    def read(self, b: Extractor, node: Node) -> Declared:
        wanted, narrowed = b.wanted(node), b.narrowed
        number = b.add("", "function", node, node)
        decl, body = b.decls[number], find_all(node, self.body)
        with b.function_body(number):
            b.narrowed = dict(narrowed)
            decl.parameters = parameters(b, find_all(node, self.parameters))
            if self.implicit and not decl.parameters:
                flags = b.spaces.values | facts.OPTIONAL
                decl.parameters = (b.add(self.implicit, "parameter", node, node, flags),)
                b.bind(decl.parameters[0], b.scope)
            for position, parameter in enumerate(decl.parameters if wanted else ()):
                b.decls[parameter].value = ParameterOf(wanted, position)
            decl.type = b.type(find(node, self.result))
            b.before_body(number, node)
            for statement in body[:-1]:
                b.visit(statement)
            b.function_statements(number, body[-1] if body else None, wanted and Operation(wanted))
        return Declared(number)


class Parameter(Row, frozen=True):
    """A parameter. One that is a bare name needs no row. A name may be an `Unpack`."""

    name: str = "name"
    type: str = "type"
    default: str = ""
    flags: int = 0
    gathers: str = ""
    """The prelude's class that holds the arguments of a `facts.REST` parameter of this type."""
    field: str = ""
    """If this finds a node, such as `private` or `val`, it declares a field of the class too."""

    def read(self, b: Extractor, node: Node) -> Declared:
        flags, decorators = b.modifiers(node)
        name, held = b.declarator(node, find(node, self.name), b.type(find(node, self.type)))
        flags |= self.flags | b.spaces.values
        if self.gathers and flags & facts.REST:
            held = built_in(self.gathers, held)
        value = None
        if self.default and (default := find(node, self.default)):
            value, flags = either([b.visit(default), None]), flags | facts.OPTIONAL
        number = _parameter(b, name, node, flags)
        decl = b.decls[number]
        decl.type, decl.value, decl.decorators = held, value, decorators
        if self.field and name and b.owner >= 0 and find(node, self.field):
            field = b.add(decl.name, "field", name, node, LISTED | b.spaces.fields)
            member = b.bind(field, b.decls[b.owner].body)
            member.type, member.value, member.decorators = held, value, decorators
            decl.kind, decl.value = "alias", Declared(field)  # the two are one symbol
        return Declared(number)


class TypeParameter(Row, frozen=True):
    name: str = "name"
    bounds: str = ""
    unbounded: Expr = None
    default: str = ""
    """What it stands for, if it has no bound."""

    def read(self, b: Extractor, node: Node) -> Expr:
        if (name := find(node, self.name)) is None:
            return None
        number = len(b.decls)
        decl = b.declare(name, "type parameter", node, b.spaces.types)
        bound = b.intersection(node, list(b.types(node, self.bounds)))
        default = b.type(find(node, self.default))
        decl.type = bound or default or self.unbounded
        return Declared(number)


class Variables(Row, frozen=True):
    """Locals, fields or constants: `Extractor.local` tells which. A name may be an `Unpack`."""

    each: str = "."
    """The declarators, from which `name` and `value` are found."""
    name: str = "name"
    value: str = "value"
    type: str = "type"
    flags: int = 0

    def read(self, b: Extractor, node: Node) -> Expr:
        flags, decorators = b.modifiers(node)
        written = b.type(find(node, self.type))
        for declarator in find_all(node, self.each):
            name, held = b.declarator(declarator, find(declarator, self.name), written)
            value = b.given(find(declarator, self.value), held and Typed(held))
            if name is None or isinstance(b.row_of.get(name.type), Unpack):
                b.assign(name, Typed(held) if held else value, node)
                continue
            decl = b.local(name, node)
            decl.type, decl.value, decl.decorators = held, value, decorators
            decl.flags |= flags | self.flags
        return None


def parameters(b: Extractor, nodes: Iterable[Node]) -> tuple[int, ...]:
    """Declares parameters in the current scope, and gives their numbers."""
    numbers = []
    for node in nodes:
        row = b.row_of.get(node.type)
        if isinstance(row, Unpack) or not (node.child_count or isinstance(row, Parameter)):
            numbers.append(_parameter(b, node, node, b.spaces.values))
        elif isinstance(found := b.visit(node), Declared):
            numbers.append(found.decl)
    return tuple(numbers)


def type_parameters(b: Extractor, nodes: Iterable[Node]) -> tuple[Expr, ...]:
    return tuple(found for node in nodes if isinstance(found := b.visit(node), Declared))


def _parameter(b: Extractor, name: Node | None, whole: Node, flags: int) -> int:
    if name and not isinstance(b.row_of.get(name.type), Unpack):
        b.declare(name, "parameter", whole, flags)
        return len(b.decls) - 1
    number = b.add("", "parameter", whole, whole, flags)
    b.assign(name, Declared(number), whole)
    return number


def _base(b: Extractor, node: Node) -> Expr:
    base = b.type(node, "extended")
    if not isinstance(base, Result):
        return base
    call = b.calls[base.call]
    return Apply(call.callee, call.type_arguments) if call.type_arguments else call.callee
