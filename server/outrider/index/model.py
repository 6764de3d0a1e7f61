"""What the index answers with. Lines are one-based; columns count UTF-8 bytes from zero."""

from __future__ import annotations

from typing import Literal

from msgspec import Struct, field

Kind = Literal[
    "module", "class", "interface", "enum", "type", "function", "method", "field", "variable"
]
Use = Literal["called", "imported", "passed", "assigned", "extended", "member", "read", "declared"]
"""`declared` is another declaration that may be of the same thing: a prototype, or an override."""
Doubt = Literal[
    "receiver",  # the type of what it is called on is unknown
    "import",  # it comes by an import that did not resolve
    "undeclared",  # a bare name that nothing in reach declares
    "variable",  # it is a variable, which may hold the symbol
    "overload",  # the call fits several overloads
    "override",  # it resolves to a method that overrides or implements the symbol
    "language",  # it is in another language than the symbol
    "outlined",  # names in its language are matched, not resolved
    "unparsed",  # it is code in a file that is not parsed, such as one in Groovy
    "syntax",  # it looks like a call, where the parser read none, as in a macro's body
    "built-in",  # it means a built-in, and the workspace holds the source of the built-ins
    "injected",  # a parameter that a test framework may fill by its name
    "wire",  # it sends on a route, an event or a job that the symbol only may handle
]
"""Why a use is only possible."""
MentionKind = Literal["template", "config", "string", "code", "comment", "document", "data"]
"""The most telling first. `code` is a word of parsed code that names nothing, as a label."""


class Span(Struct, frozen=True, order=True):
    """A name where it is written."""

    path: str
    line: int
    column: int
    end_column: int


class Symbol(Struct, frozen=True):
    """A declaration. `first_line` to `last_line` is all of it, decorators included."""

    name: str
    qualified: str
    """Within its file, like `Class.method`."""
    kind: Kind
    span: Span
    first_line: int
    last_line: int
    is_inline_test: bool = False
    """Marked as test code in the source, as by Rust's `#[cfg(test)]`, whatever its path says."""

    @property
    def path(self) -> str:
        return self.span.path

    def covers(self, line: int) -> bool:
        return self.first_line <= line <= self.last_line


class Reference(Struct, frozen=True):
    """A confirmed or possible use of a symbol."""

    span: Span
    within: Symbol | None
    """The innermost function or class around it."""
    use: Use
    confirmed: bool
    through: Symbol | None = None
    """Set when it resolves to a method that the symbol overrides or implements."""
    doubt: Doubt | None = None
    """Set when it is not confirmed."""
    is_call: bool = False
    """It calls the symbol, or reads it when that is a property."""
    wire: str = ""
    """The route, event or job that it sends on, if it gets there by that and not by the name."""


class Mention(Struct, frozen=True):
    """The name in text that is not resolved, such as a string or a template."""

    span: Span
    within: Symbol | None
    kind: MentionKind


class Gap(Struct, frozen=True):
    """A file that could not be read, or that holds the name and could not be parsed."""

    path: str
    reason: str
    was_read: bool
    """If so, its lines have verdicts, though none is confirmed. If not, it may hide a use."""
    is_code: bool


class LineCounts(Struct, frozen=True):
    """Lines by their best verdict. The first four add up to the lines that `grep -w` prints."""

    confirmed: int = 0
    """With the lines of `Accounting.declarations`."""
    possible: int = 0
    mention: int = 0
    excluded: int = 0
    renamed: int = 0
    """Lines that use the symbol without holding its name, as through `import … as`."""


class Callers(Struct, frozen=True):
    """The calls among the uses of a symbol."""

    confirmed: list[Reference]
    possible: list[Reference]
    """Likeliest first."""
    excluded: int
    skipped: list[str]
    """Source files that may hold the name and could not be read or parsed."""


class Accounting(Struct, frozen=True):
    """What every line that holds a symbol's name means."""

    references: list[Reference] = field(default_factory=list)
    """Confirmed ones, then possible ones, likeliest first. A line may have several."""
    declarations: list[Span] = field(default_factory=list)
    """The symbol's own, and those of the methods that it overrides or that override it."""
    mentions: list[Mention] = field(default_factory=list)
    """One for each line that has no reference or declaration. The most telling come first."""
    lines: LineCounts = LineCounts()
    excluded_calls: int = 0
    gaps: list[Gap] = field(default_factory=list)

    @property
    def callers(self) -> Callers:
        calls = [reference for reference in self.references if reference.is_call]
        return Callers(
            [call for call in calls if call.confirmed],
            [call for call in calls if not call.confirmed],
            self.excluded_calls,
            [gap.path for gap in self.gaps if gap.is_code],
        )


class Hook(Struct, frozen=True):
    """A sign that a framework, or the language itself, may call a symbol."""

    kind: Literal[
        "decorated",  # `name` is the decorator, annotation or attribute
        "special",  # the language calls what has this name, as `main` or `__eq__`
        "overrides",  # it is marked as an override, and the base `name` is outside the workspace
        "inherits",  # it or its class has the outside base `name`, so it may override
        "in decorated type",  # its class has the decorator `name`
        "injected",  # it is a class or its constructor, and the call `name` gives it to a container
        "convention",  # the framework `name` calls what has this name in such a place
        "short name",  # a framework spells it `name`, which is written here
        "built name",  # it fits the string `name`, whose holes are `*`, and which is looked up
        "scanned",  # the subtypes of its base `name` are picked out by reflection
        "made",  # and here they are made
        "folder",  # its folder `name` is given to something that loads
        "handed over",  # it is the member `name` of an object that other code is given
        "member used",  # its extension method `name` is used here
        "accessor",  # it gets or sets the property `name`
        "declares",  # it is a file, and the signs that follow are for its class `name`
        "type used",  # it is an override, and its type `name` is used here
        "implicit",  # as in Go, its type `name` may satisfy an outside interface, and is used here
    ]
    name: str
    span: Span


class Call(Struct, frozen=True):
    """A call made by a function. With no targets, it leaves the workspace or is unknown."""

    span: Span
    name: str
    targets: list[Symbol]
    confirmed: bool
    """False when the targets are only the likeliest declarations of that name."""
    wire: str = ""
    """The route, event or job that it sends on, if the target handles that."""


class Hit(Struct, frozen=True):
    """A search result. A file with no declarations is found as a symbol of kind `module`."""

    symbol: Symbol
    score: float


class Progress(Struct, frozen=True):
    """How far a long piece of work is, counted in files."""

    doing: str
    """Such as "Parsing files"."""
    done: int
    total: int


class IndexState(Struct, frozen=True):
    files: int
    parsed: int
    parsable: int
    ready: bool
    skipped: dict[str, str]
    """Why each skipped path was skipped."""
