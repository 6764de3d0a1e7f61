"""Laravel's models: what their queries give, and the other names that their methods go by."""

from __future__ import annotations

import re
from collections.abc import Sequence

from outrider.index.facts import (
    METHODS,
    TYPES,
    Apply,
    Builtin,
    CallSite,
    Decl,
    Declared,
    Expr,
    Known,
    Member,
    Name,
    Operation,
    Result,
    Typed,
    TypeOf,
)
from outrider.index.languages.builder import either
from outrider.index.languages.php import ARRAY, VARIABLES

ORIGINS = ("Illuminate.Database.Eloquent.", "Illuminate.Foundation.Auth.User")
"""These classes hand the calls that they do not know to classes of the workspace."""
AS_MODEL = "_asModel"
"""The prelude's function that only a model has as a method, and that gives the model."""
QUERIES = re.compile(r"Illuminate\.(?:Contracts\.)?Database\.Eloquent\.(?:Builder|Relations)\b")
"""The origins of the classes on which a model's scopes are called."""
RELATION = (
    rb"\$this\s*->(?:has(?:One|Many)(?:Through)?|belongsTo(?:Many)?|morph(?:One|To|\w*Many))\("
    rb"(?:\s*([\w\\]+)::class)?"
)
"""It is in the text of a method that can be read as a property. Its group is the related model."""
ACCESSOR = re.compile(r"([gs]et)([A-Z]\w*)Attribute")
_ONE = re.compile(r"(?:find|first)(?:Or[A-Z]\w+|Where)?|sole|create(?:One)?|updateOrCreate")
_MANY = ("get", "all", "cursor", "lazy", "paginate", "simplePaginate", "cursorPaginate")


def fetched(value: Expr, calls: Sequence[CallSite]) -> Expr:
    """The value of a call, or failing that the models of a query: `User::where(…)->first()`."""
    names, root = [], value
    while isinstance(root, Result):
        call = calls[root.call]
        if not isinstance(call.callee, Member):
            return value
        names.append(call.callee.name)
        root = call.callee.receiver
    ends = [name for name in names if name in _MANY or _ONE.fullmatch(name)]
    is_class = isinstance(root, Declared | TypeOf) or getattr(root, "space", 0) == TYPES
    if not (is_class and ends and ends == names[:1]):
        return value
    model = Operation(Typed(root), AS_MODEL)
    return Known(
        (value, either([Builtin(ARRAY, (None, model)), None]) if ends[0] in _MANY else model)
    )


def other_names(method: Decl) -> tuple[list[str], int]:
    """The names and the space by which a query scope is called, or an accessor is read."""
    if scope := re.fullmatch(r"scope([A-Z])(\w*)", method.name):
        return [scope[1].lower() + scope[2]], METHODS
    accessor = ACCESSOR.fullmatch(method.name)
    if not (accessor or _type_name(method.type) == "Attribute"):
        return [], 0
    name = accessor[2][0].lower() + accessor[2][1:] if accessor else method.name
    return list(dict.fromkeys((snake(name), name))), VARIABLES


def is_run_by(accessor: Decl, use: str) -> bool:
    """False for a read of what only has a setter here, and an assignment of what has a getter."""
    named = ACCESSOR.fullmatch(accessor.name)
    return not named or (named[1] == "set") == (use == "assigned")


def relation_type(declared: Expr, related: Expr) -> Expr:
    """A relation's declared type with its model as the one argument, as in `HasMany<Post>`."""
    base = declared.base if isinstance(declared, Apply) else declared
    is_relation = re.match(r"(?:Has|Belongs|Morph)[A-Z]|Relation$", _type_name(base))
    return Apply(base, (related,)) if is_relation and related else declared


def snake(name: str) -> str:
    """`full_name` for `fullName`, as Laravel spells it."""
    return re.sub(r"(?<=.)(?=[A-Z])", "_", name).lower()


def _type_name(kind: Expr) -> str:
    plain = kind.base if isinstance(kind, Apply) else kind
    return plain.name if isinstance(plain, Name | Member) else ""
