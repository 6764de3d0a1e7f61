"""The table-driven base of the extractors, which turn a file's syntax tree into its `facts`.

To add a language, subclass `Extractor` and fill in `rows`. A row says which construct a type of
node is, and where its parts are. Print a sample's tree with `str(tree.root_node)` to find them.

    class Toy(base.Extractor):
        spaces = base.TYPED
        modifiers_at = ".modifiers/**"
        modifier_flags = {"static": facts.STATIC}
        rows = {
            "class_declaration": base.Class(bases="superclass/*"),
            "method_declaration": base.Function(result="type"),
            "formal_parameter": base.Parameter(),
            "local_declaration field_declaration": base.Variables(each="declarator"),
            "block": base.Block(),
            "identifier": base.Identifier(),
            "field_access": base.Access("object", "field"),
            "method_invocation": base.Call("name", receiver="object"),
            "string_literal": base.String(facts.Builtin("String")),
        }

        def on_import_declaration(self, node): ...

The strings in a row are paths from the node to its parts: see `paths`. The rows are:

- `declarations`: Class, Function, Lambda, Parameter, TypeParameter, Variables
- `expressions`: Identifier, Self, Access, Index, Call, Decorator, Generic, Cast, Through
- `operators`: Binary, Unary, TypeTest, Assign, Unpack
- `literals`: Constant, Word, String, Collection, and Pair and Spread, which calls use too
- `statements`: Block, If, Loop, Each, Return

A node with no row is walked through. For what is particular to the language, such as imports,
write a method `on_<node type>` that returns the `facts.Expr` that the node is. It outranks a row
for the same type, and can call `self.read(node)` to run that row and then amend the result.
`Builder` has the methods that record facts, and `Extractor` the settings and hooks that rows use.
Broken source is normal input, so any part may be missing.

Set `skipper`, and the bodies of functions are parsed only when a query needs them: see `bodies`.

`java/` is the example to follow. `docs/extending.md` tells of the other parts: the
`Language`, its `Modules` and its prelude.
"""

from outrider.index.languages.base.bodies import Braces, Keywords, Skipped, Skipper
from outrider.index.languages.base.declarations import (
    Class,
    Function,
    Lambda,
    Parameter,
    TypeParameter,
    Variables,
    parameters,
    type_parameters,
)
from outrider.index.languages.base.expressions import (
    Access,
    Call,
    Cast,
    Decorator,
    Generic,
    Identifier,
    Index,
    Self,
    Through,
    pass_arguments,
)
from outrider.index.languages.base.extractor import TYPED, Extractor, Outcome, Row, Spaces
from outrider.index.languages.base.literals import (
    MAX_ITEMS,
    Collection,
    Constant,
    Pair,
    Spread,
    String,
    Word,
    as_key,
    items,
    joined,
)
from outrider.index.languages.base.operators import (
    Assign,
    Binary,
    TypeTest,
    Unary,
    Unpack,
    note_assignment,
)
from outrider.index.languages.base.paths import find, find_all
from outrider.index.languages.base.statements import Block, Each, If, Loop, Return

__all__ = [
    "MAX_ITEMS",
    "TYPED",
    "Access",
    "Assign",
    "Binary",
    "Block",
    "Braces",
    "Call",
    "Cast",
    "Class",
    "Collection",
    "Constant",
    "Decorator",
    "Each",
    "Extractor",
    "Function",
    "Generic",
    "Identifier",
    "If",
    "Index",
    "Keywords",
    "Lambda",
    "Loop",
    "Outcome",
    "Pair",
    "Parameter",
    "Return",
    "Row",
    "Self",
    "Skipped",
    "Skipper",
    "Spaces",
    "Spread",
    "String",
    "Through",
    "TypeParameter",
    "TypeTest",
    "Unary",
    "Unpack",
    "Variables",
    "Word",
    "as_key",
    "find",
    "find_all",
    "items",
    "joined",
    "note_assignment",
    "parameters",
    "pass_arguments",
    "type_parameters",
]  # fmt: skip
