"""PHP's classes, functions, constants and properties, with the types that docblocks give them."""

from __future__ import annotations

import re

from msgspec.structs import replace
from tree_sitter import Node

from outrider.index import facts
from outrider.index.facts import (
    LISTED,
    METHODS,
    TYPES,
    Apply,
    Decl,
    Declared,
    Either,
    Expr,
    Member,
    Name,
)
from outrider.index.languages import base
from outrider.index.languages.base import find, find_all
from outrider.index.languages.builder import built_in, either
from outrider.index.languages.php import CONSTANTS, VARIABLES, docblocks, eloquent
from outrider.index.languages.php.docblocks import Tag
from outrider.index.languages.php.names import Names

_TRAITS = "body/.use_declaration/.name,body/.use_declaration/.qualified_name"
_BASES = f"{_TRAITS},.base_clause/*,.class_interface_clause/*"
_RELATION = re.compile(eloquent.RELATION).search
_VARIABLE = "name/.variable_name/0|name/0"


class Declarations(Names):
    rows = {
        "class_declaration trait_declaration anonymous_class": base.Class(bases=_BASES),
        "interface_declaration": base.Class("interface", bases=_BASES),
        "enum_declaration": base.Class("enum", bases=_BASES),
        "function_definition method_declaration": base.Function(result="return_type"),
        "anonymous_function arrow_function": base.Lambda(result="return_type"),
        "simple_parameter property_promotion_parameter": base.Parameter(
            _VARIABLE, default="default_value", field="visibility|readonly"
        ),
        "variadic_parameter": base.Parameter(_VARIABLE, flags=facts.REST),
        "property_declaration": base.Variables(".property_element", _VARIABLE, "default_value"),
        "property_hook": base.Lambda(),
        "attribute": base.Call("0", "parameters/*", constructs=True),
        "optional_type": base.Through(),
    }
    modifiers_at = "attributes/*/*,.static_modifier"
    modifier_flags = {"static": facts.STATIC}

    def on_class_declaration(self, node: Node) -> Expr:
        """A named class or function belongs to the namespace, wherever it is written."""
        outer = self.scope, self.owner, self.parent, self.generics
        if node.type not in ("anonymous_class", "method_declaration"):
            self.scope, self.owner = self.home, -1
        declared = self.read(node)
        self.scope, self.owner, self.parent, self.generics = outer
        return declared

    on_trait_declaration = on_interface_declaration = on_enum_declaration = on_class_declaration
    on_anonymous_class = on_function_definition = on_method_declaration = on_class_declaration

    def before_body(self, number: int, node: Node) -> None:
        decl, tags = self.decls[number], self.tags(node)
        if decl.kind not in ("function", "method"):
            return self._begin_class(decl, node, tags)
        if node.type != "arrow_function":  # the only function that sees the variables around it
            outer, self.scopes[self.scope].parent = self.scopes[self.scope].parent, -1
            for variable in find_all(node, ".anonymous_function_use_clause/*"):
                self.share(find(variable, "0/0|0"), outer, node.end_byte)
        if decl.name:
            self._templates(decl, tags, self.scope)
        decl.type = self.documented(tags, "return", "", decl.type)
        if decl.kind == "method" and (found := _RELATION(self.source, *node.byte_range)):
            decl.flags |= VARIABLES
            related = self.type_named(found[1].decode()) if found[1] else None
            decl.type = eloquent.relation_type(decl.type, related)
        for parameter in (self.decls[number] for number in decl.parameters):
            held = self.documented(tags, "param", parameter.name, parameter.type)
            parameter.type = docblocks.array_of(held) if parameter.flags & facts.REST else held
            if parameter.kind == "alias" and isinstance(parameter.value, Declared):
                self.decls[parameter.value.decl].type = held
        return None

    def _begin_class(self, decl: Decl, node: Node, tags: list[Tag]) -> None:
        extends = decl.kind == "class" and find(node, ".base_clause/*")
        self.parent = decl.bases[len(find_all(node, _TRAITS))] if extends else None
        self._templates(decl, tags, self.scopes[self.scope].parent)
        if decl.kind == "enum":
            decl.bases += (built_in("BackedEnum"),)
        for tag in tags:
            if tag.kind in ("extends", "implements", "use"):
                for given in _applied(docblocks.type_of(tag.type, self.type_named)):
                    same = (_word(one) == _word(given.base) for one in decl.bases)
                    pairs = zip(decl.bases, same, strict=True)
                    decl.bases = tuple(Apply(b, given.arguments) if it else b for b, it in pairs)

    def after_members(self, number: int, node: Node) -> None:
        self._declare_documented(node)
        for numbers in list(self.scopes[self.scope].names.values()):
            for member in numbers:
                if self.decls[member].kind == "method" and self.decls[member].flags & LISTED:
                    self._name_as_eloquent(member)

    def _name_as_eloquent(self, number: int) -> None:
        method = self.decls[number]
        names, space = eloquent.other_names(method)
        for name in names:
            if name == method.name:
                method.flags |= space
            elif not self._has_member(name, space & METHODS):
                alias = replace(method, name=name, kind="alias", flags=space, decorators=())
                alias.value, alias.type = Declared(number), None
                alias.body, alias.parameters = -1, ()
                self.decls.append(alias)
                self.bind(len(self.decls) - 1, self.scope)

    def _has_member(self, name: str, space: int) -> bool:
        """Whether the current class declares the name in exactly this space."""
        namesakes = self.scopes[self.scope].names.get(name, ())
        return any(self.decls[number].flags & facts.SPACES == space for number in namesakes)

    def _declare_documented(self, node: Node) -> None:
        """Declares the members that only a class's docblock tells of."""
        comment = self._docblock(node)
        for tag in self.tags(node) if comment else ():
            space = {"property": VARIABLES, "method": METHODS}.get(tag.kind, 0)
            if comment and space and tag.name and not self._has_member(tag.name, space):
                kind: facts.DeclKind = "method" if space == METHODS else "field"
                added = self.add(tag.name, kind, comment, comment, space | facts.WRAPPED)
                decl, before = self.bind(added, self.scope), self.text(comment)[: tag.at].encode()
                _, is_below, start = before.rpartition(b"\n")
                decl.line = decl.first_line = decl.last_line = decl.line + before.count(b"\n")
                decl.column = len(start) + (0 if is_below else decl.column)
                decl.type = docblocks.type_of(tag.type, self.type_named)

    def _templates(self, decl: Decl, tags: list[Tag], scope: int) -> None:
        for tag in tags:
            if tag.kind == "template" and tag.name not in self.scopes[scope].names:
                self.decls.append(Decl(tag.name, "type parameter", scope, 0, 0, 0, 0, TYPES))
                decl.type_parameters += (Declared(len(self.decls) - 1),)
                template = self.bind(len(self.decls) - 1, scope)
                template.line = template.first_line = template.last_line = decl.first_line
                template.type = docblocks.type_of(tag.type, self.type_named)
                self.generics += (Name(tag.name, scope, 0, TYPES),)

    def share(self, name: Node | None, scope: int, at: int) -> None:
        """Lets a function see a variable of another scope, as `use` and `global` do."""
        if name and scope != self.scope:
            with self.inside(scope):
                self.named(name, VARIABLES)
            text = self.text(name)
            self.alias(text, name, Name(text, scope, at, VARIABLES), self.scope, VARIABLES)

    def on_global_declaration(self, node: Node) -> None:
        for name in find_all(node, ".variable_name/0"):
            self.share(name, self.globals, facts.END)

    def on_property_declaration(self, node: Node) -> None:
        first, tags = len(self.decls), self.tags(node)
        self.read(node)
        for decl in self.decls[first:]:
            if decl.scope == self.scope:
                named = self.documented(tags, "var", decl.name, decl.type)
                decl.type = self.documented(tags, "var", "", named)
        self.at(node, ".property_hook_list")

    def on_const_declaration(self, node: Node) -> None:
        self.type(find(node, "type"))
        decorators = self.modifiers(node)[1]
        for element in find_all(node, ".const_element"):
            if name := find(element, "0"):
                self.constant(name, node, self.at(element, "1")).decorators = decorators

    def on_enum_case(self, node: Node) -> None:
        if (name := find(node, "name")) and self.owner >= 0:
            decl = self.constant(name, node, self.field(node, "value"))
            decl.type, decl.decorators = Declared(self.owner), self.modifiers(node)[1]

    def constant(self, name: Node, whole: Node, value: Expr) -> Decl:
        is_member = self.scopes[self.scope].kind == "class"
        with self.inside(self.scope if is_member else self.home):
            decl = self.declare(
                name, "field" if is_member else "variable", whole, LISTED | CONSTANTS
            )
        decl.value = value
        return decl

    def on_use_declaration(self, node: Node) -> None:
        """Traits are among the bases already. What is left is `as` and `insteadof`."""
        traits = find_all(node, ".name,.qualified_name")
        for clause in find_all(node, ".use_list/*"):
            if not (method := find(clause, "0/1|0")):
                continue
            trait = self.type(find(clause, "0/0"), "member")
            trait = trait or either(self.resolved(self.text(one), TYPES) for one in traits)
            value, name = self.selected(trait, method, METHODS), find(clause, "1")
            if clause.type == "use_instead_of_clause":
                self.type(name)
                self.alias(self.text(method), method, value, self.scope, METHODS)
            elif (name := find(clause, "-1")) and name.type == "name":
                self.alias(self.text(name), name, value, self.scope, METHODS)

    def tags(self, node: Node) -> list[Tag]:
        """The tags of the docblock before a declaration or a statement."""
        comment = self._docblock(node)
        return docblocks.tags(self.text(comment)) if comment else []

    def _docblock(self, node: Node) -> Node | None:
        start = node.start_byte
        if not self.source[max(start - 200, 0) : start].rstrip().endswith(b"*/"):
            return None
        comment = node.prev_sibling
        return comment if comment and comment.type == "comment" else None

    def documented(self, tags: list[Tag], kind: str, name: str, declared: Expr) -> Expr:
        """The type that a tag gives, or else the declared one, which a parameter's class stays."""
        for tag in reversed(tags):
            if tag.kind == kind and (tag.name == name or kind == "return"):
                found = docblocks.type_of(tag.type, self.type_named)
                is_kept = _word(declared) and _word(found) and found not in self.generics
                if found and not (is_kept and (kind == "param" or _word(found) == _word(declared))):
                    return found
        return declared


def _word(type_: Expr) -> str:
    """The last word of a plain class's name."""
    return type_.name if isinstance(type_, Name | Member) else ""


def _applied(type_: Expr) -> list[Apply]:
    options = type_.options if isinstance(type_, Either) else (type_,)
    return [option for option in options if isinstance(option, Apply) and _word(option.base)]
