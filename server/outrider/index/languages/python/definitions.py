"""Python's functions and classes."""

from __future__ import annotations

from collections.abc import Sequence

from msgspec.structs import replace
from tree_sitter import Language, Node

from outrider.index import facts
from outrider.index.facts import (
    LISTED,
    Apply,
    Body,
    Builtin,
    Decl,
    Declared,
    DeclKind,
    Expr,
    Member,
    Name,
    Result,
    This,
    Typed,
    TypeOf,
)
from outrider.index.file_facts import Facts
from outrider.index.languages.base import Skipped
from outrider.index.languages.base.bodies import Header
from outrider.index.languages.builder import either, parts
from outrider.index.languages.python.expressions import Expressions
from outrider.index.languages.python.leaks import declared_names
from outrider.index.languages.python.skipping import Indentation

_DECORATORS = {
    "staticmethod": facts.STATIC,
    "classmethod": facts.STATIC,
    "overload": facts.SECONDARY,
    "setter": facts.SECONDARY | facts.PROPERTY,
    "deleter": facts.SECONDARY | facts.PROPERTY,
    "abstractmethod": 0,
    "override": 0,
    "final": 0,
}
_MARKERS = ("object", "Generic", "Protocol", "ABC")
"""Bases that add no members."""
_ENUMS = frozenset(("Enum", "IntEnum", "StrEnum", "Flag", "IntFlag"))
_ON_THE_CLASS = ("__new__", "__init_subclass__", "__class_getitem__")


class Definitions(Expressions):
    skipper = Indentation()
    carried = ("receiver",)
    receiver = ""
    """What the method around the code calls its instance or class."""

    def may_wait(self, body: Skipped) -> bool:
        """The skipper knew of `self` and the first parameter, but not of a closure's receiver."""
        if self.receiver in ("", "self"):
            return True
        names = declared_names(self.source[body.start : body.end], self.receiver.encode())
        return set(names) <= set(body.declares)

    def on_decorated_definition(self, node: Node) -> Expr:
        decorators: list[int] = []
        for child in parts(node):
            if child.type == "function_definition":
                self._function(child, node, decorators)
            elif child.type == "class_definition":
                self._class(child, node, decorators)
            elif inner := parts(child):
                decorators.append(self._decorator(inner[0]))
        return None

    def _decorator(self, node: Node) -> int:
        if node.type == "call" and isinstance(found := self.visit(node), Result):
            return found.call
        number, call = self.new_call(node)
        call.callee, call.arguments = self.used(node, "called", number), (None,)
        return number

    def on_function_definition(self, node: Node) -> Expr:
        self._function(node, node, ())
        return None

    def _function(self, node: Node, whole: Node, calls: Sequence[int]) -> None:
        decorators = [_name(self.calls[call].callee) for call in calls] if calls else []
        field = node.child_by_field_name
        place = field("name")
        name, place, flags = self.text(place), place or node, LISTED
        for decorator in decorators:
            is_property = decorator.lower().endswith("property")
            flags |= facts.PROPERTY if is_property else _DECORATORS.get(decorator, facts.WRAPPED)
        number = self.add(name, self._function_kind(), place, whole, flags)
        decl = self.bind(number, self.scope, node.end_byte)
        decl.decorators = tuple(calls)
        run = self._skipped.get(decl.last_line)
        if run and run.functions and run.start == place.end_byte and self.may_wait(run):
            del self._skipped[decl.last_line]
            self._leave_whole(number, run.functions[0])
            return
        outer = self.receiver, self.yields
        self.yields = ()
        with self.function_body(number):
            self._signature(decl, node, decorators)
            self.function_statements(number, field("body"))
        self.receiver, self.yields = outer

    def _signature(self, decl: Decl, node: Node, decorators: Sequence[str]) -> None:
        """Reads a function's parameters and the type of its result, from its own scope."""
        field = node.child_by_field_name
        if generic := (written := field("type_parameters")) is not None:
            decl.type_parameters = self.type_parameters(written)
        decl.parameters = self._parameters(field("parameters"), generic=generic)
        if decl.kind == "method":
            receiver: Expr = None if "staticmethod" in decorators else This(self.owner)
            if receiver and ("classmethod" in decorators or decl.name in _ON_THE_CLASS):
                receiver = TypeOf(receiver)
            self.receiver = self._receive(decl.parameters, receiver)
        if result := field("return_type"):
            decl.type = self._annotation(result, generic=generic)

    def declare_skipped(self, statement: Node) -> bool:
        """If a statement stands in for functions that were skipped whole, declares those."""
        last_row = statement.end_point[0]
        run = self._skipped.get(last_row + 1)
        if not (run and run.functions and statement.start_byte == run.hidden[1]):
            return False
        if not self.may_wait(run):  # it stays unmet, so the file is parsed again with it
            return True
        del self._skipped[last_row + 1]
        count, scope, kind = self.source.count, self.scope, self._function_kind()
        position, last = run.start, last_row + 1 - count(b"\n", run.start, run.end)
        for header in run.functions:
            name, at, column, end, _ = header
            line = last + count(b"\n", position, at)
            position, last = end, line + count(b"\n", at, end)
            number = len(self.decls)
            self.decls.append(Decl(name.decode(), kind, scope, line, column, line, last, LISTED))
            self.bind(number, scope, end)
            self._leave_whole(number, header)
        return True

    def _leave_whole(self, function: int, header: Header) -> None:
        """Leaves all that follows a function's name for later."""
        name, at, column, end, declares = header
        row, size, carried = self.decls[function].line - 1, len(name), (self.receiver,)
        self.facts.bodies[function] = Body(
            at + size, end, row, column + size, self.scope, self.owner, None, (), carried, declares
        )

    @classmethod
    def resume(cls, grammar: Language, source: bytes, earlier: Facts, function: int) -> None:
        """A function that was skipped whole has its header read first."""
        if (decl := earlier.decls[function]).body < 0:
            at = earlier.bodies[function]
            start, end = at.start - at.column, source.index(b"\n", at.start)
            tree = cls._parse_body(grammar, source, replace(at, start=start, end=end, column=0))
            builder = cls._resuming(source, tree, earlier, at)
            decorators = [_name(earlier.call(call).callee) for call in decl.decorators]
            with builder.function_body(function):
                builder._signature(decl, tree.root_node.children[0], decorators)
            at.start, at.row, at.column = end + 1, at.row + 1, 0
            at.scope, at.carried = decl.body, builder._carried_values()
        super().resume(grammar, source, earlier, function)

    def _function_kind(self) -> DeclKind:
        return "method" if self.scopes[self.scope].kind == "class" else "function"

    def walk_body(self, function: int, body: Node | None) -> None:
        decl = self.decls[function]
        if decl.value:  # what its first statements return
            self.returns.append(decl.value)
        for statement in body.named_children if body else ():
            self.visit(statement)
        decl.value = either(self.returns) if self.returns else None
        if self.yields:
            decl.value = Builtin("Generator", (either(self.yields),))
        elif decl.flags & facts.WRAPPED and decl.value:
            decl.value = either([decl.value, None])

    def _receive(self, parameters: Sequence[int], receiver: Expr) -> str:
        if not (receiver and parameters) or self.decls[parameters[0]].flags & facts.REST:
            return ""
        first = self.decls[parameters[0]]
        first.flags |= facts.RECEIVER
        first.value = receiver
        if type(first.type) is Name:
            first.value, first.type = either([receiver, Typed(first.type)]), None
        return first.name

    def _parameters(self, node: Node | None, *, generic: bool) -> tuple[int, ...]:
        numbers: list[int] = []
        keyword_only = 0
        around = self.scopes[self.scope].parent
        for parameter in parts(node):
            if parameter.type == "identifier":  # most are, and most of a file's walk is signatures
                numbers.append(len(self.decls))
                self.declare(parameter, "parameter", parameter, keyword_only)
                continue
            name, flags, annotation, value = parameter, keyword_only, None, None
            notes: tuple[int, ...] = ()
            if parameter.type.startswith(("typed", "default")):
                name = parameter.named_children[0]
                annotation = self._annotation(
                    parameter.child_by_field_name("type"), generic=generic
                )
                notes = self.notes if annotation else ()
                if default := parameter.child_by_field_name("value"):
                    with self.inside(around):
                        value = either([self.visit(default), None])
                    flags |= facts.OPTIONAL
            if name.type == "positional_separator":
                for number in numbers:
                    self.decls[number].flags |= facts.POSITIONAL_ONLY
            elif name.type in ("keyword_separator", "list_splat_pattern"):
                keyword_only, flags = facts.KEYWORD_ONLY, facts.REST
                annotation, value = None, Builtin("Sequence", (annotation and Typed(annotation),))
            elif name.type == "dictionary_splat_pattern":
                flags = facts.KEYWORD_REST
                annotation, value = None, Builtin("dict", (None, annotation and Typed(annotation)))
            if name.child_count > 1:
                name = name.children[-1]
            if name.type == "identifier":
                numbers.append(len(self.decls))
                decl = self.declare(name, "parameter", parameter, flags)
                decl.type, decl.value = annotation, value
                decl.decorators = notes
        return tuple(numbers)

    def _annotation(self, node: Node | None, *, generic: bool) -> Expr:
        """A signature sees the names around its function, and its type parameters if it has any."""
        if node is None:
            return None
        with self.inside(self.scope if generic else self.scopes[self.scope].parent):
            return self.self_type(self.annotation(node))

    def on_lambda(self, node: Node) -> Expr:
        number = self.add("", "function", node, node)
        with self.function_body(number):
            parameters = self._parameters(node.child_by_field_name("parameters"), generic=False)
            self.decls[number].parameters = parameters
            self.returns.append(self.field(node, "body"))
        return Declared(number)

    def type_parameters(self, node: Node | None) -> tuple[Expr, ...]:
        declared = []
        for parameter in parts(node):
            name, bound = parameter, None
            while name.named_children:
                if name.type == "constrained_type":
                    bound = self.annotation(name.named_children[-1])
                name = name.named_children[0]
            declared.append(Declared(len(self.decls)))
            self.declare(name, "type parameter", parameter).type = bound
        return tuple(declared)

    def on_class_definition(self, node: Node) -> Expr:
        self._class(node, node, ())
        return None

    def _class(self, node: Node, whole: Node, decorators: Sequence[int]) -> None:
        field = node.child_by_field_name
        name, generics = field("name"), field("type_parameters")
        number = self.add(self.text(name), "class", name or node, whole, LISTED)
        decl = self.bind(number, self.scope, node.end_byte)
        decl.decorators, outer = tuple(decorators), (self.scope, self.owner, self.receiver)
        if generics:
            self.scope = self.new_scope("block")
            decl.type_parameters = self.type_parameters(generics)
        arguments = parts(field("superclasses"))
        bases = [self._base(base) for base in arguments if base.type != "keyword_argument"]
        for keyword in arguments if len(bases) < len(arguments) else ():
            if keyword.type == "keyword_argument":
                self.visit(keyword)
        names = [*map(_name, bases)]
        decl.kind = _kind(names)
        decl.type_parameters = decl.type_parameters or _type_variables(bases)
        decl.bases = tuple([base for base in bases if _name(base) not in _MARKERS])
        decl.flags |= facts.STRUCTURAL if decl.kind == "interface" else 0
        self.scope = decl.body = self.new_scope("class", number)
        self.owner, self.receiver = number, ""
        self.visit(field("body"))
        self.scope, self.owner, self.receiver = outer
        if "NamedTuple" in names:
            members = (self.decls[numbers[0]] for numbers in self.scopes[decl.body].names.values())
            items = tuple(Typed(member.type) for member in members if member.kind == "field")
            decl.bases = (TypeOf(Builtin("tuple", items)),)

    def _base(self, node: Node) -> Expr:
        if node.type != "subscript":
            return self.used(node, "extended")
        base, *arguments = parts(node)
        return Apply(self.used(base, "extended"), tuple(map(self.annotation, arguments)))


def _name(base: Expr) -> str:
    base = base.base if isinstance(base, Apply) else base
    return base.name if isinstance(base, (Name, Member)) else ""


def _kind(names: list[str]) -> DeclKind:
    """That of a class with bases of these names."""
    if not _ENUMS.isdisjoint(names):
        return "enum"
    return "interface" if "Protocol" in names else "class"


def _type_variables(bases: list[Expr]) -> tuple[Expr, ...]:
    """The names that may be a class's type variables. The resolver drops those that are not."""
    if not (generic := [base for base in bases if isinstance(base, Apply)]):
        return ()
    listed = [base for base in generic if _name(base) in _MARKERS]
    return tuple(argument for base in listed or generic for argument in base.arguments)
