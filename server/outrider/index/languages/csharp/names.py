"""C#'s namespaces, `using` directives, names of types, and attributes."""

from __future__ import annotations

from msgspec.structs import replace
from tree_sitter import Node

from outrider.index import facts
from outrider.index.facts import TYPES, Apply, Declared, Expr, Imported, Known, Member, Name, Result
from outrider.index.languages import base
from outrider.index.languages.base import find, find_all
from outrider.index.languages.builder import NULL, built_in, parts
from outrider.index.languages.csharp import ARITY_SHIFT, GLOBAL_USINGS
from outrider.index.model import Use

ATTRIBUTES = facts.MACROS
"""The space of the classes that derive from an attribute."""
_PREDEFINED = {
    "bool": "Boolean", "byte": "Byte", "sbyte": "SByte", "char": "Char", "short": "Int16",
    "ushort": "UInt16", "int": "Int32", "uint": "UInt32", "long": "Int64", "ulong": "UInt64",
    "nint": "IntPtr", "nuint": "UIntPtr", "float": "Single", "double": "Double",
    "decimal": "Decimal", "string": "String", "object": "Object",
}  # fmt: skip


class Names(base.Extractor):
    rows = {
        "qualified_name": base.Access("qualifier", is_type=True),
        "nullable_type ref_type scoped_type pointer_type": base.Through("type"),
        "implicit_type extern_alias_directive": base.Constant(),
        "attribute_argument": base.Pair("name", "-1", names="member"),
    }
    spaces = base.TYPED._replace(
        functions=facts.METHODS | facts.VALUES,
        methods=facts.METHODS | facts.VALUES,
        callees=facts.METHODS | facts.VALUES,
    )
    """A method's name is a value too, and a value that is a delegate can be called."""

    def begin(self) -> None:
        self.facts.exports = usings = self.outermost_scope()
        self.scopes[0].namespace = ""
        self.scopes.append(implicit := facts.Scope("block", -1, -1))
        implicit.stars = Imported("System"), Imported(GLOBAL_USINGS)
        self.scopes[usings].parent = len(self.scopes) - 1

    def on_namespace_declaration(self, node: Node) -> None:
        outer, name = self.scope, find(node, "name") or node
        words = [word.strip() for word in self.text_at(node, "name").split(".")]
        number = self.add(".".join(words), "module", name, node, facts.LISTED)
        for word in words:
            full_name = f"{self.scopes[self.scope].namespace or ''}.{word}".lstrip(".")
            self.scope = self.new_scope("block", number)
            self.scopes[self.scope].kind = "module"
            self.scopes[self.scope].namespace = full_name
        self.at(node, "body|1:")
        self.scope = outer

    on_file_scoped_namespace_declaration = on_namespace_declaration

    def on_using_directive(self, node: Node) -> None:
        target, alias = find(node, "-1"), find(node, "name")
        if target is None:
            return
        scope = self.facts.exports if find(node, ".global") else self.scope
        if alias or find(node, ".static"):
            value = self.type(target, "imported")
        else:
            value = self._namespace(target)
        if alias:
            self.alias(self.text(alias), alias, value, scope, TYPES)
        else:
            self.scopes[scope].stars += (value,)

    def _namespace(self, node: Node) -> Expr:
        """What a plain `using` names. Inside a namespace, that may be relative to it."""
        if self.scope:
            return self.type(node, "imported")
        value = Imported("".join(self.text(node).removeprefix("global::").split()))
        last = find(node, "name") or node
        return self.refer(self.text(last), last, value, "imported").expr

    def on_alias_qualified_name(self, node: Node) -> Expr:
        alias = find(node, "alias")
        outer = Imported("") if self.text(alias) == "global" else self.type(alias, "member")
        return self.member(node, outer, find(node, "name"), TYPES)

    def on_generic_name(self, node: Node) -> Expr:
        arguments, name = self._type_arguments(node), find(node, "0") or node
        expr = self.named(name, self.spaces.values)
        if isinstance(expr, Name) and expr.name in ("Func", "Action"):
            expr.name += str(len(arguments))  # as the prelude has them
        return self.standing_for_name(Apply(expr, arguments))

    def member(self, whole: Node, receiver: Expr, place: Node | None, space: int = 0) -> Expr:
        if place is None or place.type != "generic_name":
            return super().member(whole, receiver, place, space)
        arguments = self._type_arguments(place)
        expr = super().member(whole, receiver, find(place, "0"), space)
        return self.standing_for_name(Apply(expr, arguments))

    def _type_arguments(self, node: Node) -> tuple[Expr, ...]:
        """Those that `typeof(Map<,>)` leaves out are unknown."""
        return self.types(node, "-1/*") or (None,) * (self.text_at(node, "-1").count(",") + 1)

    def used_as(self, node: Node | None, use: Use, space: int, call: int = -1) -> Expr:
        """`Result` and `Result<T>` are different types, so the space tells them apart."""
        expr = super().used_as(node, use, space, call)
        name = expr.base if isinstance(expr, Apply) else None
        if isinstance(expr, Apply) and isinstance(name, Name | Member) and name.space & TYPES:
            name.space = TYPES | len(expr.arguments) << ARITY_SHIFT
        return expr

    def on_predefined_type(self, node: Node) -> Expr:
        name = _PREDEFINED.get(self.text(node))
        return built_in(name) if name else NULL

    def on_nullable_type(self, node: Node) -> Expr:
        return self.type(find(node, "type"))

    def on_array_type(self, node: Node) -> Expr:
        self.at(node, "rank")
        return built_in("_Array", self.type(find(node, "type")))

    def on_tuple_type(self, node: Node) -> Expr:
        held = self.types(node, "*/type")
        names = [find(element, "name") for element in parts(node)]
        whole = built_in("tuple", *held)
        if not any(names):
            return whole
        return self.unnamed_class(
            node, whole, [(n, facts.Typed(t)) for n, t in zip(names, held, strict=False) if n]
        )

    def unnamed_class(self, node: Node, parent: Expr, fields: list[tuple[Node, Expr]]) -> Expr:
        """The type of an anonymous object, or of a tuple whose items have names."""
        number = self.add("", "class", node, node)
        decl = self.decls[number]
        decl.bases, decl.body = (parent,), self.new_scope("class", number)
        with self.inside(decl.body):
            for name, value in fields:
                self.declare(name, "field", name, facts.VALUES).type = facts.TypeOf(value)
        return Declared(number)

    def on_attribute(self, node: Node) -> Expr:
        """`[Foo]` makes a `FooAttribute`, or else a `Foo`. Its callee stays as it is written."""
        number, call = self.new_call(node)
        call.constructs = True
        written = self.used_as(find(node, "name"), "called", TYPES, number)
        if isinstance(written, Apply):
            call.type_arguments, written = written.arguments, written.base
        call.callee = written
        if isinstance(written, Name | Member) and not written.name.endswith("Attribute"):
            suffixed = replace(written, name=f"{written.name}Attribute")
            plain = replace(written, space=written.space & ~TYPES | ATTRIBUTES)
            call.callee = self.last_ref.expr = Known((suffixed, plain))
        base.pass_arguments(self, number, find_all(node, ".attribute_argument_list/*"))
        call.callee = written
        return Result(number)
