"""What one file says, in terms shared by all languages. Facts depend on that file's text alone.

Declarations, scopes and calls refer to each other by their number in the file's tables.
"""

from __future__ import annotations

from typing import Literal, TypeAlias

from msgspec import Struct

from outrider.index.model import Kind, Use


class _Fact(Struct, array_like=True, omit_defaults=True, gc=False):
    """Facts hold no cycles, so the garbage collector need never pause to look through them."""


class Name(_Fact, tag=0):
    name: str
    scope: int
    at: int
    """Its byte offset, which decides the assignments that reach it."""
    space: int = 0
    """If set, only a declaration with one of these flags can be meant: see `SPACES`."""


class Member(_Fact, tag=1):
    receiver: Expr
    name: str
    space: int = 0


class Imported(_Fact, tag=2):
    module: str
    """As written; the language's `Modules` interprets it."""
    name: str = ""
    """Empty for the module itself."""


class Declared(_Fact, tag=3):
    """A function, class or type written in place."""

    decl: int


class Builtin(_Fact, tag=4):
    """A literal: an instance of a class of the prelude. `holds` are values, not types."""

    name: str
    holds: tuple[Expr, ...] = ()


class Result(_Fact, tag=5):
    call: int


class Operation(_Fact, tag=6):
    """The result of a method that syntax calls, as a loop does. No method means the operand."""

    operand: Expr
    method: str = ""
    optional: bool = False
    """An operand without the method is its own result, as with `await`."""


class Apply(_Fact, tag=7):
    """`base[arguments]`: a generic type with its arguments, or else a subscript."""

    base: Expr
    arguments: tuple[Expr, ...]


class Item(_Fact, tag=8):
    """One place of a tuple. Of anything else, the result of calling `methods` in a chain."""

    of: Expr
    position: int
    methods: tuple[str, ...]


class Either(_Fact, tag=9):
    """Any of these. With no options it is null, which has no members worth finding."""

    options: tuple[Expr, ...] = ()


class Typed(_Fact, tag=10):
    """Some value of this type."""

    annotation: Expr


class TypeOf(_Fact, tag=11):
    value: Expr


class This(_Fact, tag=12):
    """The receiver of a method of `owner`, or as a type, the receiver's type."""

    owner: int


class Super(_Fact, tag=13):
    owner: int


class Expected(_Fact, tag=14):
    """A value of the type that the callee declares for this argument."""

    call: int
    position: int


class ParameterOf(_Fact, tag=15):
    function: Expr
    position: int


class Keyword(_Fact, tag=16):
    """The name of an argument, as in `Point(x=1)`."""

    call: int
    name: str


class Text(_Fact, tag=17):
    """A literal with its text, a template with its holes, or the operands of a concatenation."""

    value: Expr
    """What it is to the resolver, which reads nothing else of it."""
    parts: tuple[str | Expr, ...]
    """Texts without their quotes and simple escapes, and the expressions between them."""
    line: int
    form: Literal["string", "symbol", "regex", "word"] = "string"
    """A word is a number, `true` or `false`, as it is written."""


class Items(_Fact, tag=18):
    """A list, tuple, map, object or struct that is written out."""

    value: Expr
    """What it is to the resolver, which reads nothing else of it."""
    values: tuple[Expr, ...]
    keys: tuple[str | Expr, ...] = ()
    """One for each value, if any has one: "" where there is none, and `SPREAD` for `*rest`."""


class Known(_Fact, tag=30):
    """Several ways to the same type, as the branches of an `if` are. The best known one counts."""

    options: tuple[Expr, ...]


Expr: TypeAlias = (
    Name | Member | Imported | Declared | Builtin | Result | Operation | Apply | Item | Either
    | Typed | TypeOf | This | Super | Expected | ParameterOf | Keyword | Text | Items | Known
    | None
)  # fmt: skip
"""A value or a type, according to where it stands. None is unknown."""

DeclKind: TypeAlias = Literal[Kind, "parameter", "type parameter", "alias", "object", "extension"]
"""An alias is an import or export: names resolve through it. An object is a literal with members.
An extension adds its `body` and `bases` to the `value` that it names, for members declared
outside their type."""

LISTED = 1  # in the outline
STATIC = 2
PROPERTY = 4  # a function that is read like a field
SECONDARY = 8  # an overload signature or setter: one symbol with its namesake
WRAPPED = 16  # decorated, so its parameters may not be what callers see
STRUCTURAL = 32  # a type that anything with the same members satisfies
OPTIONAL = 64
REST = 128  # takes any further positional arguments
KEYWORD_REST = 256
KEYWORD_ONLY = 512
RECEIVER = 1024  # a parameter that a call through an instance fills by itself
DEFERRED = 2048  # assigned from some function, at a time that the order of lines does not tell
POSITIONAL_ONLY = 4096
TEST = 8192  # marked as test code, wherever its file is
GENERATED = 1 << 14  # made by a tool from the declaration in its `value`: one symbol with that
FOREIGN = 1 << 15  # a function with no body here, which another language supplies
FINAL = 1 << 16  # a built-in type that nothing outside the workspace derives from
TYPES, VALUES, METHODS, FIELDS, MACROS = (1 << bit for bit in range(17, 22))
SPACES = TYPES | VALUES | METHODS | FIELDS | MACROS
"""For languages in which one scope can give a name to a type, a variable and a method at once."""
PROTOTYPE = 1 << 24  # declared here and defined elsewhere: one symbol with that definition
PRIVATE = 1 << 25  # in a namespace, but hidden from other files, as by C's `static`
EXTENDS = 1 << 26  # a function that is called as a method of the type of its `RECEIVER`
PREPENDED = 1 << 27  # an extension whose bases are searched before the type that it adds them to

DEFAULT_EXPORT = "default"
"""The name under which a module exports what its importers each name for themselves."""
SUPER = "super"
"""The name under which a call of a base's constructor is filed, when it spells no other."""
SPREAD = "*"
"""The key of a value whose own items are spliced in."""
BLOCK = "{}"
"""The keyword of a lambda that follows a call, and fills the last parameter."""
SUBSCRIPT, APPEND, ASSIGN = "[]", "+=", "="
"""The members that `env["KEY"]`, `routes += more` and `app.prefix = x` are filed as calls of."""
END = 2**31


class Decl(_Fact):
    """A declaration, or one assignment to a variable."""

    name: str
    kind: DeclKind
    scope: int
    line: int
    column: int
    first_line: int
    last_line: int
    flags: int = 0
    value: Expr = None
    """What is assigned; for a function, what it returns."""
    type: Expr = None
    """The annotation; for a function, of its result; for a type parameter, its bound."""
    at: int = 0
    """The offset from which it holds."""
    until: int = END
    """The end of the branch that it is in. Past that, it may not have run."""
    loop: int = END
    """The start of the loop that it is in, since it also reaches back to there."""
    body: int = -1
    parameters: tuple[int, ...] = ()
    type_parameters: tuple[Expr, ...] = ()
    bases: tuple[Expr, ...] = ()
    """Types whose members it gets: extended, implemented or embedded."""
    decorators: tuple[int, ...] = ()
    """The calls that stand for its decorators, annotations or attributes."""
    columns: tuple[int, int] | None = None
    """Where it starts and ends on its first and last lines, if other code may share those."""

    def covers(self, line: int, column: int) -> bool:
        first, last = self.columns or (0, END)
        return (self.first_line, first) <= (line, column) <= (self.last_line, last)


class Scope(_Fact):
    kind: Literal["module", "class", "function", "block"]
    parent: int
    owner: int
    """The innermost declaration around it, or -1."""
    names: dict[str, list[int]] = {}
    stars: tuple[Expr, ...] = ()
    """Modules or types whose members are all imported."""
    namespace: str | None = None
    """Its full name, with dots, if other files can add to it. The global one's is empty.

    All scopes of one namespace share their `LISTED` names. A class's body has one if the class
    can be declared in parts.
    """


class CallSite(_Fact):
    """A call, or what is like one: `new`, a decorator, a JSX element, a macro."""

    callee: Expr
    arguments: tuple[Expr, ...] = ()
    keywords: tuple[str, ...] = ()
    """The names of the last arguments."""
    spread: bool = False
    """There may be more arguments than those listed."""
    constructs: bool = False
    type_arguments: tuple[Expr, ...] = ()
    line: int = 0
    column: int = 0
    """The place of the callee's name, or else of the call's start."""
    scope: int = 0
    rest: Items | None = None
    """What is spread into the arguments."""


class Ref(_Fact):
    """One use of a name."""

    line: int
    column: int
    end_column: int
    use: Use
    expr: Expr
    call: int = -1
    is_type: bool = False


class Body(_Fact):
    """Where a function's body is, which has not been parsed yet. It may take in the parameters."""

    start: int
    end: int
    row: int
    """Counted from zero."""
    column: int
    scope: int
    owner: int
    """The class that it is in."""
    result: Expr = None
    """A value of the type that it should return."""
    generics: tuple[Expr, ...] = ()
    carried: tuple[Expr | str | int, ...] = ()
    """Whatever else its extractor knew there."""
    declares: tuple[str, ...] = ()
    """The names of any fields, functions and types that it may declare. Some may be false."""


ANY_CLASS = "class"
"""Is among `Body.declares` if the body has a class, whatever its name."""
