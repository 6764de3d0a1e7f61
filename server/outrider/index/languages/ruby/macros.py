"""The calls that declare: `attr_reader`, `include`, `require`, `Struct.new` and their like."""

from __future__ import annotations

import re

from tree_sitter import Node

from outrider.index import facts
from outrider.index.facts import STATIC, Decl, Declared, Expr, Imported, Member, Name
from outrider.index.languages.base import find, find_all
from outrider.index.languages.ruby import CLASS_METHODS, NEW
from outrider.index.languages.ruby.definitions import Definitions
from outrider.index.languages.ruby.expressions import CONSTANTS

_READ, _WRITE, _BOTH = ("",), ("=",), ("", "=")
_ATTRIBUTES = {
    **dict.fromkeys(("attr", "attr_reader", "cattr_reader", "mattr_reader"), _READ),
    **dict.fromkeys(("attr_writer", "cattr_writer", "mattr_writer"), _WRITE),
    **dict.fromkeys(
        ("attr_accessor", "cattr_accessor", "mattr_accessor", "class_attribute"), _BOTH
    ),
}
"""Each of their arguments names methods, which have these endings."""
_TO_ONE = ("belongs_to", "has_one")
_NAMING = {
    **dict.fromkeys((*_TO_ONE, "has_many", "has_and_belongs_to_many", "attribute"), _BOTH),
    **dict.fromkeys(("define_method", "define_singleton_method", "scope"), _READ),
}
"""Only their first argument does."""
_ON_THE_CLASS = ("define_singleton_method", "scope", "private_class_method", "public_class_method")
_MIXINS = {"include": 0, "extend": STATIC, "prepend": facts.PREPENDED}
_REQUIRES = ("require", "require_relative", "load", "autoload")
_MAKERS = ("Struct.new", "Data.define", "Class.new", "Module.new")
_ONLY_NAMES = re.compile(r"private\w*|public\w*|protected|\w+_(?:function|method)|skip_\w+")
"""The macros that do not call the methods that their symbols name."""
_CALLED_OPTIONS, _NAMED_OPTIONS = ("if", "unless", "with", "to"), ("only", "except")


class Ruby(Definitions):
    def on_call(self, node: Node) -> Expr:
        name = self.text_at(node, "method")
        if name in (NEW, "define") and self.made(node):
            return self._class(None, node, node)
        if find(node, "receiver"):
            return super().on_call(node)
        if name == "class_methods" and (body := find(node, "block/body")):
            with self.opened(find(node, "method"), "module", node, (), CLASS_METHODS):
                return self.visit(body)
        is_macro = self.owner >= 0 and not self.method and self._is_class_code(node)
        if not (is_macro or name in _REQUIRES):
            return super().on_call(node)
        arguments = find_all(node, "arguments/*")
        if is_macro and name in _MIXINS:
            return self._mix(name, node, arguments)
        value = super().on_call(node)
        if name in _REQUIRES and arguments:
            self._require(arguments[-1], "./" if name == "require_relative" else "/")
        elif is_macro and arguments:
            self._macro(name, node, arguments)
        return value

    def on_identifier(self, node: Node) -> Expr:
        if self.owner >= 0 and self.text(node) == "module_function":
            self.decls[self.owner].flags |= STATIC
        return super().on_identifier(node)

    def _is_class_code(self, node: Node) -> bool:
        """Whether a call is in no block, or directly in one that is run as the body of a class."""
        if not self.in_block:
            return True
        taker = node.parent and node.parent.parent and node.parent.parent.parent
        return bool(taker and self.text_at(taker, "method") in ("included", "with_options"))

    def _require(self, path: Node, prefix: str) -> None:
        contents = find_all(path, "*") if path.type == "string" else []
        if len(contents) == 1 and contents[0].type == "string_content":
            module = prefix + self.text(contents[0])
            self.refer(module, contents[0], Imported(module), "imported")

    def _mix(self, how: str, node: Node, modules: list[Node]) -> Expr:
        """A module that extends itself is flagged `STATIC`, as is one with module functions."""
        result = self.bare(how, find(node, "method") or node)
        bases = tuple(self.used(module, "extended") for module in modules)
        self.calls[result.call].arguments = bases
        if [module.type for module in modules] == ["self"]:
            self.decls[self.owner].flags |= STATIC
            return result
        flags = self.side or _MIXINS[how]
        number = self.add(self.decls[self.owner].name, "extension", node, node, flags)
        self.decls[number].value, self.decls[number].bases = Declared(self.owner), bases[::-1]
        self.facts.extensions += (number,)
        return result

    def _macro(self, name: str, node: Node, arguments: list[Node]) -> None:
        """Reads the symbols of a call in a class's body as methods that it declares or uses."""
        side = STATIC if name in _ON_THE_CLASS else self.side
        this, names = self.receiver(side), [one for one in arguments if self._spelled(one)]
        options = {
            self.text_at(pair, "key").strip(":"): value
            for pair in arguments
            if pair.type == "pair" and (value := find(pair, "value"))
        }
        given = {
            key: self.sent(symbol, this, calls=key in _CALLED_OPTIONS)
            for key in (*_CALLED_OPTIONS, *_NAMED_OPTIONS)
            if key in options
            for symbol in find_all(options[key], "*|.")
        }
        if name in _ATTRIBUTES:
            for one in names:
                held = Member(this, f"@{self._spelled(one)}", facts.FIELDS)
                sides = side if name.startswith("attr") else STATIC | facts.OPTIONAL
                self._generate(one, node, sides, _ATTRIBUTES[name]).value = held
        elif name in _NAMING and self._spelled(arguments[0]):
            decl = self._generate(arguments[0], node, side, _NAMING[name])
            if name in _TO_ONE and "polymorphic" not in options:
                named = self._spelled(options.get("class_name"))
                decl.type = self._constant(named or decl.name.title().replace("_", ""))
        elif name == "alias_method" and len(names) == 2:
            self._alias(names[0], names[1], node)
        elif name == "delegate" and "to" in options:
            for one in names:
                result = self.sent(one, given.get("to"))
                if "prefix" not in options:
                    self._generate(one, node, side, _READ).value = result
        elif name in ("def_delegators", "def_delegator"):
            for one in names[1:] if name == "def_delegators" else names[1:][-1:]:
                self._generate(one, node, side, _READ)
        else:
            self.decls[self.owner].flags |= STATIC * (name == "module_function")
            for one in names:
                self.sent(one, this, calls=not _ONLY_NAMES.fullmatch(name))

    def _spelled(self, node: Node | None) -> str:
        """The text of a plain symbol or string, or nothing."""
        if node is not None and node.type == "simple_symbol":
            return self.text(node)[1:]
        is_plain = node and node.type == "string" and not find(node, ".interpolation")
        return self.text(node)[1:-1] if is_plain else ""

    def _constant(self, written: str) -> Expr:
        first, *others = written.removeprefix("::").split("::")
        found: Expr = Name(first, 0 if written.startswith("::") else self.scope, 0, facts.TYPES)
        for name in others:
            found = Member(found, name, facts.TYPES)
        return found

    def _generate(self, symbol: Node, whole: Node, flags: int, endings: tuple[str, ...]) -> Decl:
        """Declares a method that no `def` does. With `OPTIONAL`, it is on both sides."""
        name = self._spelled(symbol) or self.text(symbol)
        flags |= facts.METHODS | facts.LISTED | facts.WRAPPED
        number = self.add(name, "method", symbol, whole, flags)
        decl = self.decls[number]
        decl.scope, decl.column = self.home, decl.column + self.text(symbol).index(name)
        for ending in endings:
            self.scopes[self.home].names.setdefault(name + ending, []).append(number)
        return decl

    def on_alias(self, node: Node) -> Expr:
        new, old = find(node, "name"), find(node, "alias")
        if new and old and new.type != "global_variable":
            self._alias(new, old, node)
        return None

    def _alias(self, new: Node, old: Node, whole: Node) -> None:
        """An alias names a method of this body, or else is a method that calls the original."""
        name = self._spelled(old) or self.text(old)
        result = self.called(name, old, self.receiver(self.side))
        self.calls[result.call].spread = True
        self.last_ref.column += self.text(old).index(name)
        names = self.scopes[self.home].names
        own = [n for n in names.get(name, ()) if self.decls[n].flags & STATIC == self.side]
        if own and self.owner >= 0:
            self.last_ref.use = "passed"
            names.setdefault(self._spelled(new) or self.text(new), []).extend(own)
        else:
            self._generate(new, whole, self.side, _READ).value = result

    def on_assignment(self, node: Node) -> Expr:
        left, right = find(node, "left"), find(node, "right")
        if left and right and left.type in CONSTANTS and self.made(right):
            return self._class(left, right, node)
        return self.read(node)

    def made(self, call: Node | None) -> Node | None:
        if call is None or (maker := find(call, "receiver")) is None or maker.type != "constant":
            return None
        if (written := f"{self.text(maker)}.{self.text_at(call, 'method')}") not in _MAKERS:
            return None
        return (written == "Class.new" and find(call, "arguments/0")) or maker

    def fill(self, call: Node) -> None:
        for argument in find_all(call, "arguments/*"):
            if argument.type == "simple_symbol":
                self._generate(argument, argument, 0, _BOTH)
            elif argument != self.made(call):
                self.visit(argument)
        self.at(call, "block/body")

    def _class(self, name: Node | None, call: Node, whole: Node) -> Expr:
        base = self.used(self.made(call), "extended")
        is_module = self.text_at(call, "receiver") == "Module"
        with self.opened(name, "module" if is_module else "class", whole, (base,)) as declared:
            self.fill(call)
        return declared
