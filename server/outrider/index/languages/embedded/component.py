"""The facts that make a file a component: a function that it exports, which takes props."""

from __future__ import annotations

import re
from collections import defaultdict

import msgspec

from outrider.index.facts import DEFAULT_EXPORT, Decl, Declared, Expected, Expr, Member, Ref, TypeOf
from outrider.index.file_facts import Facts
from outrider.index.languages.embedded.projection import Lines
from outrider.index.languages.embedded.registry import COMPONENT, camel_case


def place_component(facts: Facts, text: str) -> Decl:
    """Makes the function of the markup span the file."""
    decls = facts.decls
    number = next((n for n, decl in enumerate(decls) if decl.name == COMPONENT), len(decls))
    if number == len(decls):  # a broken script has swallowed it
        decls.append(Decl(COMPONENT, "function", 0, 1, 0, 1, 1))
    component, facts.scopes[0].names[COMPONENT] = decls[number], [number]
    component.scope, component.line, component.column, component.columns = 0, 1, 0, None
    component.first_line, component.last_line = 1, text.removesuffix("\n").count("\n") + 1
    return component


def export_component(facts: Facts) -> None:
    """Makes the component the default export, in place of any options that the script exports."""
    decls, [number] = facts.decls, facts.scopes[0].names[COMPONENT]
    facts.scopes[facts.exports].names[DEFAULT_EXPORT] = [len(decls)]
    decls.append(Decl(DEFAULT_EXPORT, "alias", facts.exports, 1, 0, 1, 1, 0, Declared(number)))


def add_props(facts: Facts, component: Decl, props: Expr) -> None:
    """Gives the component one parameter, which has the members of `props`."""
    component.parameters = (len(facts.decls),)
    parameter = Decl("", "parameter", component.body, 1, 0, 1, 1, type=props and TypeOf(props))
    facts.decls.append(parameter)


def refer_to_props(facts: Facts, text: str, attributes: dict[int, list[re.Match[str]]]) -> None:
    """Records the names of attributes, given by their tags' offsets, as uses of props."""
    lines, added = Lines(text), defaultdict(list)
    for number in range(len(facts.calls)):
        call = facts.call(number)
        for found in attributes.get(lines.offset(call.line or 1, call.column), ()):
            (line, column), name = lines.place(found.start(1)), camel_case(found[1])
            prop = Member(Expected(number, 0), name)
            added[name].append(Ref(line, column, column + len(found[1]), "assigned", prop))
    for name, uses in added.items():
        file_uses(facts, name, facts.refs(name) + uses)


def file_uses(facts: Facts, name: str, uses: list[Ref]) -> None:
    """Replaces the uses of a name."""
    facts.names[name] = msgspec.msgpack.encode(sorted(uses, key=lambda at: (at.line, at.column)))
