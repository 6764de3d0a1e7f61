"""What Kotlin's files import and export, and how they write types and annotations."""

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
    Result,
)
from outrider.index.languages import base
from outrider.index.languages.base import find, find_all, pass_arguments
from outrider.index.languages.base.declarations import type_parameters
from outrider.index.languages.builder import NULL, built_in
from outrider.index.languages.java import OWN_PACKAGE
from outrider.index.languages.kotlin.grammar import Grammar

ARGUMENTS, GENERICS = ".value_arguments/*", ".type_parameters/*"
_TYPE = ".user_type|.nullable_type|.function_type|.parenthesized_type"
_GENERATED = facts.GENERATED | METHODS
_MAX_ARITY = 9
"""Of the prelude's types of functions."""

_ROWS = {
    "type_parameter": base.TypeParameter(".identifier", "after::"),
    "nullable_type parenthesized_type type_projection": base.Through(_TYPE),
    "non_nullable_type constructor_invocation": base.Through("0"),
    "package_header shebang label": base.Constant(),
}


class Names(Grammar):
    rows = _ROWS
    spaces = base.TYPED
    modifiers_at = ".modifiers/*"
    modifier_flags = {
        "vararg": facts.REST,
        "private": facts.PRIVATE,
        "external": facts.FOREIGN,
        "final": facts.FINAL,
    }

    def begin(self) -> None:
        self._imports = self.outermost_scope()
        package = self.text_at(self.tree.root_node, ".package_header/-1").replace("`", "")
        self.scopes[self._imports].stars = (Imported(OWN_PACKAGE + package),)

    def on_source_file(self, node: Node) -> None:
        """Other files see all that is not private."""
        end, annotations = 0, list[Node]()
        for child in node.children:
            annotations += self.hidden_annotations(end, child)
            end, first = child.end_byte, len(self.decls)
            if not child.is_extra:
                calls = tuple(r.call for r in map(self.visit, annotations) if isinstance(r, Result))
                self.visit(child)
                for decl in self.decls[first:] if annotations else ():
                    if decl.flags & facts.LISTED and not self._is_in_type(decl):
                        decl.decorators = calls + decl.decorators
                        decl.first_line = annotations[0].start_point[0] + 1
                annotations = []
        self._add_names_for_java()
        self.facts.exports = self.new_scope("block")
        self.scopes[-1].names = {
            name: public
            for name, numbers in self.scopes[0].names.items()
            if (public := [n for n in numbers if not self.decls[n].flags & facts.PRIVATE])
        }

    def _is_in_type(self, decl: Decl) -> bool:
        owner = self.scopes[decl.scope].owner
        return owner >= 0 and self.decls[owner].kind != "extension"

    def _add_names_for_java(self) -> None:
        """Declares the accessors of the top level's properties, and each `@JvmName`."""
        for number, decl in enumerate(self.decls.copy()):
            if not decl.flags & facts.LISTED or decl.flags & (facts.PRIVATE | TYPES):
                continue
            scope = decl.scope if self._is_in_type(decl) else 0
            made = replace(decl, kind="method" if scope else "function", value=Declared(number))
            made.flags = decl.flags & ~(facts.LISTED | facts.PROPERTY | VALUES) | _GENERATED
            names = [name for name in map(self._jvm_name, decl.decorators) if name.isidentifier()]
            if decl.flags & VALUES and not (scope or names or decl.name.isupper()):
                made.flags |= facts.WRAPPED  # it takes a value, or none
                stem = decl.name[:1].upper() + decl.name[1:]
                names = [f"get{stem}", f"set{stem}"]
                if decl.name.startswith("is") and decl.name[2:3].isupper():
                    names = [decl.name, f"set{decl.name[2:]}"]
            for name in names:
                self.scopes[scope].names.setdefault(name, []).append(len(self.decls))
                self.decls.append(replace(made, name=name, decorators=()))

    def _jvm_name(self, annotation: int) -> str:
        match self.calls[annotation]:
            case facts.CallSite(Name("JvmName"), [facts.Text(_, [str(name)])]):
                return name
        return ""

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

    def on_annotation(self, node: Node) -> Expr:
        found = None
        for part in find_all(node, ".constructor_invocation,.user_type"):
            number, call = self.new_call(node)
            call.callee, found = self.type(part), Result(number)
            pass_arguments(self, number, find_all(part, ARGUMENTS))
        return found

    on_file_annotation = on_annotation

    def on_user_type(self, node: Node) -> Expr:
        expr, arguments, last = None, self.types(node, ".type_arguments/*"), None
        self.at(node, ".type_modifiers")
        for name in find_all(node, ".identifier"):
            last = expr = self.selected(last, name, TYPES) if last else self.named(name, TYPES)
        return self.standing_for_name(Apply(expr, arguments)) if arguments else expr

    def on_function_type(self, node: Node) -> Expr:
        self.at(node, ".type_modifiers")
        receiver = self.type(receiver_of(node)) if find(node, "..") else NULL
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
            decl.type_parameters = type_parameters(self, find_all(node, GENERICS))
            decl.value = self.type(find(node, "after:="))

    def on_type_constraint(self, node: Node) -> None:
        bound = self.type(find(node, "-1"))
        for number in self.scopes[self.scope].names.get(self.text_at(node, ".identifier"), ()):
            decl = self.decls[number]
            decl.type = self.intersection(node, [t for t in (decl.type, bound) if t])


def receiver_of(node: Node) -> Node | None:
    """The type before the dot in a function, a property or the type of a function."""
    dot = find(node, "..")
    return dot and dot.prev_named_sibling
