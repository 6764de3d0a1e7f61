"""Kotlin's imports, types, classes, functions and properties."""

from __future__ import annotations

from msgspec.structs import replace
from tree_sitter import Node

from outrider.index import facts
from outrider.index.facts import (
    METHODS,
    SPACES,
    TYPES,
    VALUES,
    Apply,
    Decl,
    Declared,
    Expr,
    Imported,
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
from outrider.index.languages.builder import NULL, built_in, parts
from outrider.index.languages.java import OWN_PACKAGE
from outrider.index.languages.kotlin import COMPANION, CONSTRUCTOR, INVOKE
from outrider.index.languages.kotlin.grammar import Grammar

ANY = built_in("Any")
ARGUMENTS = ".value_arguments/*"
_TYPE = ".user_type|.nullable_type|.function_type|.parenthesized_type"
_BODY, _GENERICS = ".function_body/-1|.block", ".type_parameters/*"
_PARAMETERS = ".function_value_parameters/.parameter"
_SPECIFIERS = ".delegation_specifiers/*"
_BASES = f"{_SPECIFIERS}/-1"
_MEMBERS = ".class_body/*|.enum_class_body/*"
_EXTENSION = facts.EXTENDS | facts.STATIC
_MAX_ARITY = 9
"""Of the prelude's types of functions."""

_ROWS = {
    "class_declaration object_declaration companion_object object_literal": base.Class(
        bases=_BASES, body=_MEMBERS, type_parameters=_GENERICS
    ),
    "class_body": base.Class(body="*"),
    "constructor_invocation explicit_delegation": base.Through("0"),
    "function_declaration": base.Function("name", _PARAMETERS, "after::", _BODY, _GENERICS),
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
    "type_parameter": base.TypeParameter(".identifier", "after::", ANY),
    "multi_variable_declaration": base.Unpack(),
    "nullable_type parenthesized_type type_projection": base.Through(_TYPE),
    "non_nullable_type": base.Through("0"),
    "package_header shebang label": base.Constant(),
}


class Declarations(Grammar):
    rows = _ROWS
    spaces = base.TYPED
    modifiers_at = ".modifiers/*"
    modifier_flags = {"vararg": facts.REST, "private": facts.PRIVATE, "external": facts.FOREIGN}
    modifier_flags |= {"final": facts.FINAL}
    _initializers = -1
    """The scope of the primary constructor of the class that the code is in."""
    _stray: tuple[int, ...] = ()
    """Annotations that were parsed apart from the declaration that comes next."""

    def begin(self) -> None:
        self._imports = self.outermost_scope()
        package = self.text_at(self.tree.root_node, ".package_header/-1").replace("`", "")
        self.scopes[self._imports].stars = (Imported(OWN_PACKAGE + package),)

    def on_source_file(self, node: Node) -> None:
        """Other files see all that is not private."""
        self.each(node)
        self.facts.exports = self.new_scope("block")
        self.scopes[-1].names = {
            name: public
            for name, numbers in self.scopes[0].names.items()
            if (public := [n for n in numbers if not self.decls[n].flags & facts.PRIVATE])
        }

    def on_import(self, node: Node) -> None:
        if self.scope or not (places := find_all(node, "0/*|0")):
            return
        names, is_star = [self.text(p).strip("`") for p in places], bool(find(node, ".*"))
        first = next((n for n, w in enumerate(names) if w[:1].isupper()), len(names) - 1 + is_star)
        value: Expr = Imported(".".join(names[:first]))
        for name, place in zip(names[first:], places[first:], strict=True):
            is_last = place == places[-1] and not is_star
            self.refer(name, place, Member(value, name, SPACES if is_last else TYPES), "imported")
            value = Member(value, name, 0 if is_last else TYPES)
        if is_star:  # the file's package outranks it, so that stays the last
            self.scopes[self._imports].stars = (value, *self.scopes[self._imports].stars)
        else:
            place = find(node, "after:as") or places[-1]
            self.alias(self.text(place), place, value, self._imports, SPACES)

    # Annotations and types

    def modifiers(self, node: Node) -> tuple[int, tuple[int, ...]]:
        stray, self._stray = self._stray, ()
        flags, decorators = super().modifiers(node)
        return flags, stray + decorators

    def on_annotation(self, node: Node) -> Expr:
        found = None
        for part in find_all(node, ".constructor_invocation,.user_type"):
            number, call = self.new_call(node)
            call.callee, found = self.type(part), Result(number)
            pass_arguments(self, number, find_all(part, ARGUMENTS))
        return found

    on_file_annotation = on_annotation

    def on_annotated_expression(self, node: Node) -> Expr:
        """The grammar takes `@A(x)` before a declaration for an annotation of `(x)`."""
        annotation, inner, before = find(node, "0"), find(node, "-1"), self._stray
        if not (annotation and inner and isinstance(made := self.visit(annotation), Result)):
            return self.visit(inner)
        if inner.start_byte == annotation.end_byte and inner.type == "parenthesized_expression":
            pass_arguments(self, made.call, parts(inner))
            self._stray = (*before, made.call)
            return None
        value = self.visit(inner)
        self._stray = (made.call, *self._stray) if self._stray else ()
        return value

    def on_user_type(self, node: Node) -> Expr:
        expr, arguments, last = None, self.types(node, ".type_arguments/*"), None
        self.at(node, ".type_modifiers")
        for name in find_all(node, ".identifier"):
            last = expr = self.selected(last, name, TYPES) if last else self.named(name, TYPES)
        return self.standing_for_name(Apply(expr, arguments)) if arguments else expr

    def on_function_type(self, node: Node) -> Expr:
        self.at(node, ".type_modifiers")
        receiver = self.type(_receiver(node)) if find(node, "..") else NULL
        written = find_all(node, ".function_type_parameters/*")
        taken = [self.type(find(p, "-1") if p.type == "parameter" else p) for p in written]
        result = self.type(find(node, "-1"))
        if len(taken) > _MAX_ARITY:
            return None
        return built_in(f"$Function{len(taken)}", receiver, *taken, result)

    def on_type_alias(self, node: Node) -> None:
        flags = self.modifiers(node)[0] | facts.LISTED | TYPES
        decl = self.declare(find(node, "type") or node, "type", node, flags)
        with self.inside(self.new_scope("block")):
            decl.type_parameters = type_parameters(self, find_all(node, _GENERICS))
            decl.value = self.type(find(node, "after:="))

    def on_type_constraint(self, node: Node) -> None:
        bound = self.type(find(node, "-1"))
        for number in self.scopes[self.scope].names.get(self.text_at(node, ".identifier"), ()):
            decl = self.decls[number]
            decl.type = self.intersection(node, [t for t in (decl.type, bound) if t != ANY])

    # Classes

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
            self._extend(number, _receiver(node))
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
        decl.bases += (ANY,)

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
        if receiver := _receiver(node):
            number = self.add(self.text(name), "function", name, node, facts.PROPERTY)
            decl = self.bind(number, self.scope)
            with self.function_body(number):
                decl.type_parameters = type_parameters(self, find_all(node, _GENERICS))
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


def _receiver(node: Node) -> Node | None:
    """The type before the dot in a function, a property or the type of a function."""
    dot = find(node, "..")
    return dot and dot.prev_named_sibling
