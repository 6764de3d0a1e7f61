"""Follows a term back to what it holds: through names, imports, fields, returns and parameters."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator

from outrider.index import facts
from outrider.index.facts import Declared, Expr, Items, Member, Name, Result, Text
from outrider.index.languages.go import ELEMENT, KEY
from outrider.index.resolve.arguments import match_arguments
from outrider.index.wiring.declarations import assignments, callers, declarations
from outrider.index.wiring.terms import Term

_MAX_STEPS, _MAX_DEPTH = 3000, 8
"""The steps are those of one trace with all the traces within it."""
_ADDING = ("append", "push", "add", "Add", "insert", "extend", facts.APPEND)
_LISTING = ("list", "tuple", "of", "asList", "listOf", "arrayOf", "vec", "freeze", "sorted")
"""Calls that give their arguments as a list."""


def trace(
    term: Term, stop: Callable[[Term], bool] | None = None, *, to_callers: bool = False
) -> list[Term]:
    """What a term may hold: literals, functions, classes, files, and what cannot be followed.

    It goes no further than a term for which `stop` is true. A parameter that is not bound ends
    the search, unless `to_callers` asks for what any caller passes.
    """
    reading = term.reading
    if reading.depth == 0:
        reading.steps = 0
    elif reading.depth >= _MAX_DEPTH:
        return [term]
    if stop:
        return _trace(term, stop, to_callers=to_callers)
    # A remembered trace uses up its steps again, so that no answer depends on what came before.
    key, start = (term.identity, to_callers, reading.depth), reading.steps
    if (known := reading.traced.get(key)) and (not start or start + known[1] <= _MAX_STEPS):
        reading.steps += known[1]
        reading.choices += known[2]
        return known[0].copy()
    cuts, met = reading.cuts, len(reading.choices)
    found = _trace(term, None, to_callers=to_callers)
    if reading.cuts == cuts and (not start or reading.steps <= _MAX_STEPS):
        reading.traced[key] = found.copy(), reading.steps - start, reading.choices[met:]
    return found


def _trace(term: Term, stop: Callable[[Term], bool] | None, *, to_callers: bool) -> list[Term]:
    reading, found, pending = term.reading, [], [term]
    seen: set[Hashable] = set()
    reading.depth += 1
    try:
        while pending:
            here = pending.pop()
            if (key := (here.key, *(value.key for value in here.bound.values()))) in seen:
                continue
            seen.add(key)
            reading.steps += 1
            is_end = (stop and stop(here)) or reading.steps > _MAX_STEPS
            if is_end or not (earlier := step(here, to_callers=to_callers)):
                found.append(here)
            else:
                pending += reversed(earlier)
    finally:
        reading.depth -= 1
    return found


def step(term: Term, *, to_callers: bool = False) -> list[Term]:
    """The terms that a term gets its value from directly."""
    match term.expr:
        case Name() | facts.Imported():
            return declarations(term)
        case Member(receiver, name):
            found = declarations(term)
            if isinstance(receiver, facts.This) and (given := _passed_up(term.at(receiver), found)):
                return given
            is_shared = len(found) > 1 and all(at.decl and at.decl.kind == "field" for at in found)
            is_open = is_shared or all(map(_is_unset_field, found))
            if is_open and not isinstance(receiver, facts.This):
                return _field(term.at(receiver), name) or found
            return [one.binding(one, term) if _may_read_its_base(one) else one for one in found]
        case Declared():
            return _declared(term, to_callers=to_callers)
        case Result():
            return term.arguments[:1] if term.name == "useCallback" else returned(term)
        case facts.Either(options) | facts.Known(options):
            return [term.at(option) for option in options if option]
        case facts.TypeOf(inner) | facts.Builtin("Promise", [inner]):
            return [term.at(inner)]
        case facts.Builtin("Class" | "Type", [facts.Typed(inner)]):
            return [term.at(inner)]
        case facts.Operation(operand, _, True):
            return [term.at(operand)]
        case facts.Operation(over, method) if method in (KEY, ELEMENT) and entries(term.at(over)):
            return _ranged(term.at(facts.Operation(over, KEY)), (KEY, ELEMENT).index(method))
        case facts.Operation():
            return _looped(term)
        case facts.Item(of, position):
            held = trace(term.at(of))
            picked = [item for one in held if _is_list(one) for item in items(one)[position:][:1]]
            return picked or [one for one in held if position == 0 and one.call]
        case facts.Apply(base):
            return [one for one in trace(term.at(base)) if one.is_class or one.is_function]
    return []


def items(term: Term) -> list[Term]:
    """The items of a list in order, with those added later. Anything else is its own one item."""
    return list(_items(term, set()))


def entries(term: Term) -> list[tuple[Term, Term]]:
    """The keys and values of a map, object or struct that is written out."""
    found: list[tuple[Term, Term]] = []
    for one in trace(term):
        if isinstance(one.expr, Items):
            for key, value in zip(one.expr.keys, map(one.at, one.expr.values), strict=False):
                if key == facts.SPREAD and term.reading.depth < _MAX_DEPTH:
                    term.reading.depth += 1
                    found += entries(value)
                    term.reading.depth -= 1
                elif key:
                    found.append((one.literal(key) if isinstance(key, str) else one.at(key), value))
    return found


def entry(term: Term, name: str) -> list[Term]:
    """The values that a map, object or struct has under a key."""
    pairs = entries(term)
    return [value for key, value in pairs if isinstance(key.expr, Text) and key.name == name]


def functions(call: Term) -> list[Term]:
    """The functions and classes of the workspace that a call may reach."""
    callee = call.callee
    if isinstance(callee.expr, Member) and isinstance(callee.expr.receiver, Result):
        found = declarations(callee)  # tracing each link of a long chain would take long
    else:
        found = trace(callee)
    found = [one for one in found if one.is_function or one.is_class]
    return [one for one in found if len(found) == 1 or _fits(call, one)] or found


def returned(call: Term) -> list[Term]:
    """What the functions of the workspace that a call reaches return to it."""
    reached = functions(call)
    if reached and all(map(is_abstract, reached)):
        reached = _implementations(call)
    entered = (one.binding(one, call) for one in reached if one.key not in call.bound)
    return [value for function in entered for value in results(function)]


def is_abstract(method: Term) -> bool:
    """Whether a member is one of an interface that any type with such members satisfies."""
    holder = next(method.around)
    return bool(holder.decl and holder.decl.flags & facts.STRUCTURAL)


def results(function: Term) -> list[Term]:
    """What a function returns."""
    if not (function.entity and function.is_function):
        return []
    function.file.facts.extract([function.entity.number])
    return [function.at(value)] if (value := function.entity.decl.value) else []


def passed(parameter: Term, call: Term) -> list[Term]:
    """What a call gives a parameter, which may be its default."""
    assert parameter.decl and call.call
    function = next(parameter.around)
    assert function.entity
    if parameter.decl.flags & facts.RECEIVER:
        return [call.receiver] if call.receiver else []
    taken, _ = match_arguments(call.call, function.entity, bound=True)
    pairs = zip(call.call.arguments, taken, strict=True)
    given = [argument for argument, taker in pairs if taker is parameter.decl]
    if parameter.decl.flags & facts.REST:
        keys = [""] * len(given) + [facts.SPREAD] * bool(call.call.rest)
        return [call.at(Items(None, (*given, call.call.rest)[: len(keys)], tuple(keys)))]
    if parameter.decl.flags & facts.KEYWORD_REST:
        names = zip(call.call.keywords[::-1], taken[::-1], strict=False)
        keys = [name for name, taker in names if taker is parameter.decl]
        return [call.at(Items(None, tuple(given), tuple(keys[::-1])))]
    return [call.at(argument) for argument in given] or [parameter.at(parameter.decl.value)]


def alternatives(choice: Term) -> list[Term]:
    """What one of `Reading.choices` can be bound to: a function's calls, or a loop's items."""
    if choice.is_function:
        return callers(choice, functions)
    if isinstance(choice.expr, facts.Operation):
        return [_pair(key, value) for key, value in entries(choice.at(choice.expr.operand))]
    found = []
    for one in trace(choice):
        if _is_list(one):
            found += items(one)
        elif one.name in ("items", "entries", "values") and one.call:
            maps = one.arguments or filter(None, [one.receiver])
            pairs = [pair for given in maps for pair in entries(given)]
            found += [v if one.name == "values" else _pair(k, v) for k, v in pairs]
    return found


def _implementations(call: Term) -> list[Term]:
    """The methods that a call through an interface runs, if its receiver is seen to be made."""
    made = [one for one in trace(call.receiver) if not one.decl] if call.receiver else []
    found = (method for one in made for method in declarations(one.member(call.name)))
    return [method for method in found if method.is_function]


def _pair(key: Term, value: Term) -> Term:
    return value.at(Items(None, (key.expr, value.expr)))


def _declared(term: Term, *, to_callers: bool) -> list[Term]:
    decl = term.decl
    if decl is None:
        whole = term.file.facts.whole
        return [term.at(whole)] if whole else []
    if term.is_parameter:
        return _parameter(term, to_callers=to_callers)
    if not term.is_variable:
        return results(term) if decl.flags & facts.PROPERTY else []
    if item := term.bound.get(term.key):  # the variable of a loop that is at one item
        return [item]
    own = [term.at(decl.value)] if decl.value else []
    if isinstance(decl.value, Text) and decl.kind == "variable" and next(term.around).is_function:
        return own + [one for one in assignments(term) if _is_literal(one)]
    given = own or (assignments(term) if decl.kind != "parameter" else [])
    # The `id: ""` of a blank record says nothing of the other objects of its interface.
    return [one for one in given if not (_is_empty(one) and is_abstract(term))]


def _parameter(parameter: Term, *, to_callers: bool) -> list[Term]:
    function = next(parameter.around)
    if not function.is_function:
        return []
    if call := parameter.bound.get(function.key):
        others = {key: at for key, at in parameter.bound.items() if key != function.key}
        return passed(parameter, Term(call.reading, call.file, call.expr, others | call.bound))
    maker = parameter.bound.get(next(function.around).key)
    if maker and maker.decorated and parameter.is_first_parameter:
        return [maker.decorated]  # the function is what a decorator with arguments returns
    if to_callers:
        calls = callers(function, functions)
        return [argument for call in calls for argument in passed(parameter, call)]
    if (taker := function.taker) and taker.name in ("forEach", "map", "each", "flatMap"):
        is_item = parameter.is_first_parameter and taker.receiver
        return _looped(taker.receiver) if is_item and taker.receiver else []
    outer = next(function.around)
    parameter.reading.choices += [function, *[outer] * outer.is_function]
    return []


def _passed_up(this: Term, fields: list[Term]) -> list[Term]:
    """What a base's constructor puts in a field, when this class calls it as `super("/items")`."""
    assert isinstance(this.expr, facts.This)
    own, name = this.at(Declared(this.expr.owner)), this.file.language.constructor
    if not (name and len(fields) == 1 and fields[0].is_variable and own.decl and own.decl.bases):
        return []
    field, base = fields[0], this.at(facts.Super(this.expr.owner))
    holders = {one.key for one in field.around if one.is_class}
    inherited = [] if own.key in holders else declarations(base.member(name))
    calls = (
        (constructor, call)
        for constructor in inherited
        if next(constructor.around).key in holders
        for one in own.members
        if one.name == name
        for call in one.calls_within()
        if call.callee.key in (base.key, base.member(name).key)
    )
    for constructor, call in calls:
        assert call.call and constructor.entity
        taken, _ = match_arguments(call.call, constructor.entity, bound=True)
        pairs = zip(call.call.arguments, taken, strict=True)
        # TypeScript's `constructor(private url)` declares a parameter that stands for the field.
        given = [call.at(one) for one, taker in pairs if taker and taker.value == field.expr]
        return given or [value.binding(constructor, call) for value in step(field)]
    return []


def _field(holder: Term, name: str) -> list[Term]:
    """What a literal, or a keyword of a constructor, gives a field."""
    made = trace(holder)
    given = [one.keywords[name] for one in made if name in one.keywords]
    literals = (one for one in made if isinstance(one.expr, Items))
    return given or [value for one in literals for value in entry(one, name)]


def _looped(term: Term) -> list[Term]:
    """A loop's variable holds each item. Of what is no list, the operation changes nothing."""
    while isinstance(term.expr, facts.Operation):
        term = term.at(term.expr.operand)
    if item := term.bound.get(term.key):
        return [Term(item.reading, item.file, item.expr, {**item.bound, **term.bound})]
    if found := alternatives(term):
        term.reading.choices.append(term)
    return found or [one for one in trace(term) if one.call]


def _ranged(loop: Term, position: int) -> list[Term]:
    """The keys (0) or values (1) that a loop over a map is at."""
    if not (pair := loop.bound.get(loop.key)):
        loop.reading.choices.append(loop)
    pairs = [pair] if pair else alternatives(loop)
    return [one.at(one.expr.values[position]) for one in pairs if isinstance(one.expr, Items)]


def _items(term: Term, seen: set[Hashable]) -> Iterator[Term]:
    if term.key in seen:
        return
    seen.add(term.key)
    is_variable = isinstance(term.expr, Declared) and term.is_variable
    if _is_list(term) or is_variable or not term.call:
        parts = _spliced(term)
        if parts is not None:
            for part, is_spliced in parts:
                yield from _items(part, seen) if is_spliced else [part]
            return
    earlier = step(term)
    if not any(map(_is_list, trace(term))):
        yield term
        return
    if isinstance(term.expr, facts.Either | facts.Known):  # one may be the other with additions
        earlier.sort(key=lambda one: not _is_list(one))
    for one in earlier:
        yield from _items(one, seen)
    for call in _additions(term) if is_variable else ():
        for argument in call.arguments[-1:] if call.name == "insert" else call.arguments:
            yield from _items(argument, seen)


def _spliced(term: Term) -> list[tuple[Term, bool]] | None:
    """The parts of a list that is written out, each with whether it is a list itself."""
    match term.expr:
        case Items(_, values, keys) if _is_list(term):
            spliced = [key == facts.SPREAD for key in keys] or [False] * len(values)
            return list(zip(map(term.at, values), spliced, strict=True))
        case Text(_, parts) if _is_list(term):
            return [(term.at(part), True) for part in parts if not isinstance(part, str)]
        case facts.Builtin(_, holds) if _is_list(term):  # a comprehension, or a bare tuple
            return [(term.at(item), False) for item in holds]
        case Result() if _is_list(term):
            return [(argument, True) for argument in term.arguments]
    return None


def _is_list(term: Term) -> bool:
    match term.expr:
        case Items(_, _, keys):
            return all(key in ("", facts.SPREAD) for key in keys)
        case Text(_, parts) if parts and not any(isinstance(part, str) for part in parts):
            operands: list[Expr] = [part for part in parts if not isinstance(part, str)]
            return any(_lists(term.at(part)) for part in operands)
        case facts.Builtin(kind, holds):
            return kind in ("list", "tuple", "set", "Generator") and bool(holds)
        case Result():
            return term.name in _LISTING and not functions(term)
    return False


def _lists(term: Term) -> list[Term]:
    """The lists that an operand may hold. A sum may be one of its own operands."""
    return term.reading.once(("operand", term.key), lambda: list(filter(_is_list, trace(term))), [])


def _additions(variable: Term) -> list[Term]:
    """The calls in its own file that add to a list."""
    variable.file.facts.extract_naming(variable.name)
    named = variable.reading.layout(variable.file).complete().named
    calls = [variable.at(Result(number)) for name in _ADDING for number in named.get(name, ())]
    return [
        call
        for call in sorted(calls, key=lambda call: call.position)
        if (receiver := call.receiver) and receiver.name == variable.name
        if any(one.key == variable.key for one in declarations(receiver))
    ]


def _is_literal(term: Term) -> bool:
    return isinstance(term.expr, Text) and all(isinstance(part, str) for part in term.expr.parts)


def _is_empty(term: Term) -> bool:
    return isinstance(term.expr, Text) and not any(term.expr.parts)


def _may_read_its_base(member: Term) -> bool:
    """Whether it is a property of a subclass, in which `super()` is the object that is read."""
    is_property = member.decl and member.decl.flags & facts.PROPERTY
    return bool(is_property and (holder := next(member.around).decl) and holder.bases)


def _is_unset_field(term: Term) -> bool:
    return bool(term.decl and term.decl.kind == "field" and not term.decl.value)


def _fits(call: Term, function: Term) -> bool:
    assert call.call and function.entity
    return function.is_class or match_arguments(call.call, function.entity, bound=True)[1]
