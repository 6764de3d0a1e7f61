"""The declarations of C, and those parts of C++'s that have the same form."""

from __future__ import annotations

from typing import NamedTuple

from tree_sitter import Node

from outrider.index import facts
from outrider.index.facts import (
    LISTED,
    PRIVATE,
    PROTOTYPE,
    TYPES,
    VALUES,
    Builtin,
    Declared,
    DeclKind,
    Expr,
    Name,
    Scope,
    Typed,
    TypeOf,
)
from outrider.index.languages.base import find, find_all
from outrider.index.languages.c import CONST, CONSTRUCTOR, MOVED, POINTER, REFERENCE
from outrider.index.languages.c.macros import Macros

_CHAR, TEXT = TypeOf(Builtin("char")), Builtin("char*")


class Declarator(NamedTuple):
    """What the layers around a declared name say."""

    name: Node | None
    function: Node | None
    """The layer with its parameters, if it is a function and no pointer to one."""
    flags: int
    dimensions: int
    value: Node | None


class Declarations(Macros):
    generics_ahead: tuple[Expr, ...] = ()
    """The parameters of the template whose declaration comes next."""
    hidden = 0
    """`PRIVATE`, in a namespace with no name."""

    def unwrap(self, node: Node | None) -> Declarator:
        """Reads a declarator from the outside in, and visits what its layers use."""
        function, value, flags, dimensions = None, None, 0, 0
        while node and (kind := node.type).endswith("declarator") and "binding" not in kind:
            inner = node.child_by_field_name("declarator")
            if "function" in kind:
                self._pointed_to(function)
                function = node
            elif "pointer" in kind:
                self._pointed_to(function)
                function, flags = None, flags | POINTER
            elif "array" in kind:
                self.field(node, "size")
                flags, dimensions = flags | POINTER, dimensions + 1
            elif kind == "init_declarator":
                value = node.child_by_field_name("value")
            else:
                if "reference" in kind:
                    flags |= MOVED if node.children[0].type == "&&" else REFERENCE
                inner = find(node, "0" if kind == "attributed_declarator" else "-1")
            node = inner
        return Declarator(node, function, flags, dimensions, value)

    def _pointed_to(self, function: Node | None) -> None:
        for written in find_all(function, "parameters/*/type") if function else ():
            self.visit(written)

    def _specified(self, node: Node, word: bytes) -> bool:
        end = (node.child_by_field_name("type") or node).start_byte
        return end > node.start_byte and word in self.source[node.start_byte : end].split()

    def on_declaration(self, node: Node) -> None:
        written, declarators = node.child_by_field_name("type"), find_all(node, "declarator")
        if written and not declarators and written.type.endswith("specifier"):
            self.alone(written)
            return
        margin = node.start_byte - node.start_point[1]
        if self.scope == 0 and node.has_error and self.source[margin] in b" \t":
            self.at(node, "*")  # most likely among the arguments of a macro
            return
        held, ref = self.visit(written), self.last_ref
        place = self.scopes[self.scope].kind
        for declarator in declarators:
            found = self.unwrap(declarator)
            if found.name is None or found.name.is_missing:
                continue
            if found.function and place in ("module", "class"):
                self.function(node, found, held)
            elif written and declarator.type == "parenthesized_declarator" and place == "module":
                ref.use, (ref.call, call) = "called", self.new_call(written)
                call.callee = ref.expr = Name(self.text(written), 0, 0, VALUES)
                self.variable(node, found, None)  # `static DEFINE_MUTEX(lock);`
            else:
                self.variable(node, found, held)
        if node.type == "field_declaration":
            self.at(node, "default_value,.bitfield_clause")
        if node.has_error:
            self.at(node, ".ERROR")

    on_field_declaration = on_declaration

    def alone(self, written: Node) -> None:
        """Reads a type that declares no variable. An unnamed one's members are its holder's."""
        if written.type == "enum_specifier" or find(written, "name"):
            self.visit(written)
        else:
            self.at(written, "body/*")

    def variable(self, node: Node, found: Declarator, held: Expr) -> None:
        if found.function or not found.name:  # a prototype in a block hides nothing
            self._pointed_to(found.function)
            return
        decl = self.local(found.name, node)
        decl.type = _pointer(held, found)
        if self.scopes[decl.scope].kind == "module":
            decl.flags |= PRIVATE if self._specified(node, b"static") else self.hidden
            decl.flags |= PROTOTYPE if self._specified(node, b"extern") and not found.value else 0
        decl.value = self.initial(found.value, held and Typed(held), found.dimensions)

    def initial(self, node: Node | None, wanted: Expr, dimensions: int = 0) -> Expr:
        """Visits the value of a variable that holds `wanted`, in an array of these dimensions."""
        raise NotImplementedError

    def on_function_definition(self, node: Node) -> None:
        written, declarator = node.child_by_field_name("type"), find(node, "declarator")
        is_nested = self.scopes[self.scope].kind not in ("module", "class")
        head = written if declarator and declarator.type == "parenthesized_declarator" else None
        head = head or (find(written, "name") if written and "macro" in written.type else None)
        if not written and declarator and self.text_at(declarator, "declarator").isupper():
            head = find(declarator, "declarator")
        if head and not is_nested and self.text(head) != self.class_name():
            self.called(head)
            self.defined_by_macro(node, head, find(node, "body"))
        elif not is_nested and (found := self.unwrap(declarator)).function and found.name:
            self.function(node, found, self.visit(written))
        else:  # a loop that a macro makes, or a misreading
            self.at(node, "*")

    def on_compound_statement(self, node: Node) -> Expr:
        """Outside any function, it is the body of one that the macro before it defines."""
        head = node.prev_named_sibling if self.scopes[self.scope].kind == "module" else None
        if head and (macro := find(head, "0/function|type/name")):
            self.defined_by_macro(head, macro, node)
            return None
        return self.read(node)

    def defined_by_macro(self, node: Node, macro: Node, body: Node | None) -> None:
        """Reads `SYSCALL(name, …) { … }` as a function of that name, which no call leads to."""
        words = self.words_after(macro, node)
        place = words[-1 if "TEST" in self.text(macro) else 0] if words else macro
        number = self.add(self.text(place), "function", place, node, LISTED)
        self.decls[number].last_line = (body or node).end_point[0] + 1
        with self.function_body(number):
            self.function_statements(number, body)

    def words_after(self, macro: Node, node: Node) -> list[Node]:
        """The names among the arguments of a macro that starts a definition."""
        found, left = [], [part for part in node.named_children if part != find(node, "body")]
        for part in left:
            left += part.named_children
            if part.type.endswith("identifier") and part.start_byte > macro.start_byte:
                found.append(part)
        return sorted(found, key=lambda word: word.start_byte)

    def called(self, name: Node) -> None:
        """Records a call whose arguments could not be parsed."""
        number, call = self.new_call(name)
        call.callee, call.spread = self.named(name, VALUES), True
        self.mark_called(number)

    def class_name(self) -> str:
        scope = self.scopes[self.scope]
        return self.decls[scope.owner].name.rpartition(".")[2] if scope.kind == "class" else ""

    def function(self, node: Node, found: Declarator, result: Expr) -> None:
        assert found.name and found.function
        name, body = self.spelled(found.name), find(node, "body|.try_statement")
        is_method = self.scopes[self.scope].kind == "class"
        is_constructor = is_method and name == self.class_name()
        if not (
            is_constructor
            or node.child_by_field_name("type")
            or body
            or name.startswith(("~", "operator"))
        ):
            self.called(found.name)  # `DISALLOW_COPY(Cart);`
            self._pointed_to(found.function)
            return
        flags = LISTED | (0 if node.type == "function_definition" else PROTOTYPE)
        is_static = self._specified(node, b"static")
        if is_method:
            flags |= facts.METHODS | (0 if is_constructor else VALUES)
            flags |= facts.STATIC if is_static or is_constructor else 0
            flags |= CONST if find(found.function, ".type_qualifier") else 0
        else:
            flags |= VALUES | (PRIVATE if is_static else self.hidden)
        number = self.add(name, "method" if is_method else "function", found.name, node, flags)
        filed_as = CONSTRUCTOR if is_constructor else name
        self.scopes[self.scope].names.setdefault(filed_as, []).append(number)
        decl = self.decls[number]
        decl.type_parameters, self.generics_ahead = self.generics_ahead, ()
        with self.function_body(number):
            decl.parameters = self.parameters(found.function)
            decl.type = _pointer(result, found)
            self.before_body(number, found.function)
            if body:
                self.at(node, ".field_initializer_list,.declaration")
                self.function_statements(number, body)

    def spelled(self, name: Node) -> str:
        return self.text(name)

    def parameters(self, function: Node) -> tuple[int, ...]:
        numbers = []
        for node in find_all(function, "parameters/**"):
            kind = node.type
            if kind in ("...", "variadic_parameter"):
                numbers.append(self.add("", "parameter", node, node, facts.REST))
            elif kind.endswith("declaration") and self.text(node) != "void":
                held = self.visit(node.child_by_field_name("type"))
                found = self.unwrap(node.child_by_field_name("declarator"))
                flags = VALUES | found.flags | (facts.REST if kind[0] == "v" else 0)
                number = self.add(
                    self.text(found.name), "parameter", found.name or node, node, flags
                )
                self.bind(number, self.scope).type = _pointer(held, found)
                if kind[0] == "o":
                    self.decls[number].flags |= facts.OPTIONAL
                    self.field(node, "default_value")
                numbers.append(number)
        return tuple(numbers)

    def on_type_definition(self, node: Node) -> None:
        """`typedef struct {…} cart` names the struct. One that repeats a tag is its prototype."""
        written = node.child_by_field_name("type")
        declarators = [self.unwrap(part) for part in find_all(node, "declarator")]
        tag, has_body = (
            (self.text_at(written, "name"), find(written, "body")) if written else ("", 0)
        )
        if written and has_body and not tag and declarators and not declarators[0].flags:
            held = self.record(written, declarators.pop(0).name, node)
        else:
            held = self.visit(written)
        for found in declarators:
            self._pointed_to(found.function)
            repeats = self.text(found.name) == tag
            if found.name and not (repeats and has_body):
                decl = self.declare(found.name, "type", node, self.type_flags())
                decl.value = None if found.function else _pointer(held, found)
                decl.flags |= PROTOTYPE if repeats else 0

    def type_flags(self) -> int:
        """A type is private in that only the files that include it see it."""
        is_local = self.scopes[self.scope].kind not in ("module", "class")
        return TYPES | (0 if is_local else LISTED | PRIVATE)

    def on_struct_specifier(self, node: Node) -> Expr:
        name = node.child_by_field_name("name")
        return self.record(node, name, node) if find(node, "body") else self.visit(name)

    on_union_specifier = on_enum_specifier = on_class_specifier = on_struct_specifier

    def record(self, node: Node, name: Node | None, whole: Node) -> Expr:
        """Declares a struct, union, class or enum."""
        kind: DeclKind = "enum" if node.type == "enum_specifier" else "class"
        number = self.add(
            self.text(name), kind, name or node, whole, self.type_flags() if name else 0
        )
        decl = self.bind(number, self.scope) if name else self.decls[number]
        decl.type_parameters, self.generics_ahead = self.generics_ahead, ()
        bases = [b for b in find_all(node, ".base_class_clause/*") if b.type != "access_specifier"]
        decl.bases = tuple(self.type(written, "extended") for written in bases)
        outer = self.scope, self.owner
        decl.body = self.scope = self.new_scope("class", number)
        if kind == "enum":
            self._enumerators(node, number, outer[0])
        else:
            self.owner = number
            self.at(node, "body/*")
        self.scope, self.owner = outer
        return Declared(number)

    def _enumerators(self, node: Node, enum: int, outer: int) -> None:
        """Unless it is an `enum class`, they are also names of the scope around it."""
        own, around, flags = self.scopes[self.scope], self.scopes[outer], self.type_flags()
        is_scoped, home = find(node, ".class|.struct"), self.scope
        if not is_scoped:
            home = len(self.scopes)
            self.scopes.append(Scope("block", outer, enum, namespace=around.namespace))
        for enumerator in find_all(node, "body/.enumerator"):
            if name := enumerator.child_by_field_name("name"):
                number = self.add(
                    self.text(name), "field", name, enumerator, flags ^ TYPES | VALUES
                )
                decl = self.decls[number]
                decl.scope, decl.type = home, Declared(enum)
                for scope in (own,) if is_scoped else (own, around):
                    scope.names.setdefault(decl.name, []).append(number)
            with self.inside(self.scope if is_scoped else outer):
                self.field(enumerator, "value")

    def on_primitive_type(self, node: Node) -> Expr:
        return TypeOf(Builtin(self.text(node)))

    on_sized_type_specifier = on_primitive_type

    def on_type_descriptor(self, node: Node) -> Expr:
        held = self.field(node, "type")
        return _pointer(held, self.unwrap(node.child_by_field_name("declarator")))

    def on_macro_type_specifier(self, node: Node) -> None:
        if name := find(node, "name"):
            self.called(name)
        self.field(node, "type")


def _pointer(held: Expr, found: Declarator) -> Expr:
    return TypeOf(TEXT) if found.flags & POINTER and held == _CHAR else held
