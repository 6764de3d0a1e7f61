"""The names that a Vue component's props and options give to its template, and to `this`."""

from __future__ import annotations

from outrider.index.facts import (
    DEFAULT_EXPORT,
    LISTED,
    Builtin,
    Decl,
    Declared,
    Expr,
    Imported,
    Items,
    Member,
    Name,
    Operation,
    Result,
    Typed,
    TypeOf,
)
from outrider.index.file_facts import Facts
from outrider.index.languages.embedded.component import file_uses
from outrider.index.languages.embedded.registry import is_component, pascal_case
from outrider.index.languages.typescript import AWAITED

_TABLES = ("props", "computed", "methods", "inject", "components", "filters")
_FUNCTIONS = ("setup", "data", "asyncData")
"""The options that hold names for the template, and those that return them."""
_WRAPPERS = ("reactive", "shallowReactive", "readonly", "toRefs")
"""What these return has the members of their argument."""


def add_options(facts: Facts, component: Decl) -> Expr:
    """Gives the value whose members are the component's props."""
    for decl in facts.decls:
        decl.value = _unwrapped(facts, decl.value)
        decl.bases = tuple(_unwrapped(facts, base) for base in decl.bases)
    calls = (facts.call(ref.call) for ref in facts.refs("defineProps") if ref.call >= 0)
    given = [props for at in calls for props in (*map(Typed, at.type_arguments), *at.arguments)]
    props = next(iter(given), None)
    exported = facts.scopes[facts.exports].names.get(DEFAULT_EXPORT)
    if exported and (options := _object(facts, facts.decls[exported[-1]].value)):
        given += _declared_by(facts, options)
        props = props or Member(Declared(facts.scopes[options.body].owner), "props")
    facts.scopes[component.body].stars += tuple(given)
    return props


def _declared_by(facts: Facts, options: Decl) -> list[Expr]:
    """The values whose members the component has. It makes them members of `this` too."""
    scope = facts.scopes[options.body]
    entries = {name: facts.decls[numbers[-1]].value for name, numbers in scope.names.items()}
    this = Declared(scope.owner)
    given: list[Expr] = [Member(this, name) for name in _TABLES if name in entries]
    returned = (Operation(Member(this, name)) for name in _FUNCTIONS if name in entries)
    given += [Operation(value, AWAITED, optional=True) for value in returned]
    mixins = [*_items(entries.get("mixins")), *filter(None, [entries.get("extends")])]
    given += [Member(mixin, name) for mixin in mixins for name in ("props", "computed", "methods")]
    if registered := _object(facts, entries.get("components")):
        _register(facts, registered)
    own = (_object(facts, entries.get(name)) for name in ("computed", "methods", "watch"))
    tables = filter(None, (_object(facts, entries.get(name)) for name in (*_TABLES, *_FUNCTIONS)))
    names = (at for table in tables for at in facts.scopes[table.body].names.items())
    declared = {name for name, numbers in names if not _is_only_assigned(facts, numbers)}
    for holder in filter(None, (options, *own)):
        holder.bases += tuple(map(TypeOf, given))
        _undeclare_assigned(facts, holder, declared)
    if state := _object(facts, entries.get("data")):
        for first, *_ in facts.scopes[state.body].names.values():
            facts.decls[first].flags |= LISTED  # so that it can be found by its name
    if mixins:
        _read_as_members(facts, this)
    return given


def _undeclare_assigned(facts: Facts, holder: Decl, declared: set[str]) -> None:
    """Makes `this.total = 0` in a method a use of the component's `total`, if it has one."""
    names = facts.scopes[holder.body].names
    for name in declared & names.keys():
        if _is_only_assigned(facts, names[name]):
            for number in names.pop(name):
                facts.decls[number].flags &= ~LISTED


def _is_only_assigned(facts: Facts, numbers: list[int]) -> bool:
    """Of an object's fields, only those that an assignment to `this` declares are listed."""
    return all(facts.decls[n].kind == "field" and facts.decls[n].flags & LISTED for n in numbers)


def _read_as_members(facts: Facts, this: Expr) -> None:
    """Lets a name that the file does not declare be a member, as it may be one of a mixin's."""
    declared = {name for scope in facts.scopes for name in scope.names}
    for name in facts.names.keys() - declared:
        uses = facts.refs(name)
        for ref in uses:
            if isinstance(ref.expr, Name) and name[:1].islower() and _in_template(facts, ref.expr):
                ref.expr = Member(this, name)
        file_uses(facts, name, uses)


def _in_template(facts: Facts, name: Name) -> bool:
    scope = facts.scopes[name.scope]
    while scope.parent > 0:
        scope = facts.scopes[scope.parent]
    return is_component(facts, scope.owner)


def _register(facts: Facts, components: Decl) -> None:
    """Files each entry of `components` under the name of its tag, and follows lazy imports."""
    names = facts.scopes[components.body].names
    for name, numbers in list(names.items()):
        decl = facts.decls[numbers[-1]]
        if "-" in name:
            decl.name = pascal_case(name)
            names[decl.name] = numbers
        match decl.value:
            case Builtin("Promise", (Imported(module),)):
                decl.kind, decl.flags, decl.value = "alias", 0, Imported(module, DEFAULT_EXPORT)
            case Name() if decl.kind == "field":
                decl.kind = "alias"


def _unwrapped(facts: Facts, expr: Expr) -> Expr:
    if isinstance(expr, TypeOf):
        return TypeOf(_unwrapped(facts, expr.value))
    call = facts.call(expr.call) if isinstance(expr, Result) else None
    if call and isinstance(call.callee, Name) and call.callee.name in _WRAPPERS:
        return next(iter((*map(Typed, call.type_arguments), *call.arguments)), expr)
    return expr


def _object(facts: Facts, expr: Expr) -> Decl | None:
    """The object literal that a value is, or that it is made from, as by `defineComponent`."""
    if isinstance(expr, Name) and (numbers := facts.scopes[0].names.get(expr.name)):
        expr = facts.decls[numbers[0]].value
    if isinstance(expr, Result):
        expr = next(iter(facts.call(expr.call).arguments), None)
    expr = expr.value if isinstance(expr, Items) else expr
    decl = facts.decls[expr.decl] if isinstance(expr, Declared) else None
    return decl if decl and decl.kind == "object" else None


def _items(array: Expr) -> tuple[Expr, ...]:
    if isinstance(array, Items):
        return array.values
    return array.holds if isinstance(array, Builtin) else ()
