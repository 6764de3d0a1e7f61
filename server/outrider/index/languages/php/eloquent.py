"""Laravel's models: what their queries give, and the other names that their methods go by."""

from __future__ import annotations

import re
from collections.abc import Sequence

from outrider.index.facts import (
    METHODS,
    TYPES,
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
RELATION = (
    rb"\$this\s*->(?:has(?:One|Many)(?:Through)?|belongsTo(?:Many)?|morph(?:One|To|\w*Many))\("
)
"""It is in the text of a method that can be read as a property of the same name."""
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


def other_name(method: Decl) -> tuple[str, int] | None:
    """The name and space by which a query scope is called, or an accessor is read."""
    if scope := re.fullmatch(r"scope([A-Z])(\w*)", method.name):
        return scope[1].lower() + scope[2], METHODS
    if accessor := re.fullmatch(r"[gs]et([A-Z]\w*)Attribute", method.name):
        return _snake(accessor[1]), VARIABLES
    if isinstance(method.type, Name | Member) and method.type.name == "Attribute":
        return _snake(method.name), VARIABLES
    return None


def _snake(name: str) -> str:
    return re.sub(r"(?<=.)(?=[A-Z])", "_", name).lower()
