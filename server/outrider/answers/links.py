"""Where control can go from a function, and how sure each step is."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from typing import Literal

from outrider.answers.callables import ARGUMENT, is_property, passed, stored_in
from outrider.answers.scanning import SCANNED, around, span_of
from outrider.answers.sources import CALLABLE, CONSTRUCTORS, constructor, owner, read
from outrider.index.index import Index
from outrider.index.model import Call, Span, Symbol
from outrider.index.search.roles import is_generated, is_test
from outrider.workspace.text import Text

_SUPPLIERS = 6
_OWN_MEMBER = r"\b(?:self|this)\.([\w$]++)(?!\s*=[^=])"
_INLINE_FUNCTION = r"=>|\) ->|\blambda\b|\bfunc(?:tion)? ?\(|[(,] ?(?:move )?\|"


@dataclass(frozen=True)
class Link:
    caller: Symbol
    span: Span
    """Where the call is made."""
    target: Symbol
    guessed: bool
    how: Literal["called", "stored", "supplied", "passed", "read"] = "called"
    """A target is `supplied` to the caller as an argument, or `passed` by it as one.

    A property is `read`.
    """
    stored: Span | None = None
    """Where a stored or supplied target is picked up."""
    overrides: Symbol | None = None
    """What the call names, when the target overrides or implements that."""
    with_callback: bool = False
    """Whether the call hands over a function written in the caller, for the target to run."""


Route = tuple[Link, ...]


async def links_from(index: Index, caller: Symbol) -> list[Link]:
    """In the order of the calls, certain ones first. None leads from a project into its tests."""
    links = []
    text = await read(index, caller.path)
    functions = [s for s in await index.outline(caller.path) if s.kind in CALLABLE]
    inner = {s.name for s in functions if s.qualified.startswith(f"{caller.qualified}.")}
    for call in await index.callees(caller):
        targets = [t for t in call.targets if _is_aside(caller) or not _is_aside(t)]
        if not call.confirmed and len(targets) > 1:
            continue
        rest = _to_closing_bracket(around(text, call.span)[1])
        hands = bool(re.search(_INLINE_FUNCTION, rest)) or any(
            name in inner for _, name in re.findall(ARGUMENT, rest)
        )
        for target in targets:
            if target.kind in ("field", "variable"):
                stored = await stored_in(index, target) if call.confirmed else {}
                # Of twins for blocking and asynchronous code, the caller's own kind comes first.
                kinds = {s: await _is_async(index, s) for s in (caller, *stored)}
                alike = sorted(stored, key=lambda s: kinds[s] != kinds[caller])
                links += [Link(caller, call.span, s, True, "stored", stored[s]) for s in alike]
            else:
                entry = await constructor(index, target) or target
                links.append(
                    Link(caller, call.span, entry, not call.confirmed, with_callback=hands)
                )
    # Resolving a name is slow, so only those that the file declares or imports are tried.
    top = min((s.first_line for s in functions), default=1)
    known = {s.name for s in functions} | set(re.findall(r"[\w$]+", " ".join(text.lines[:top])))
    body = range(caller.span.line + 1, caller.last_line + 1)
    for target, span in (await passed(index, text, body, known - inner)).items():
        links.append(Link(caller, span, target, True, "passed"))
    links += await _properties_read(index, text, caller, functions)
    links = [link for link in links if link.target.kind in CALLABLE]
    return sorted(links, key=lambda link: link.guessed)


async def doubtful_from(index: Index, caller: Symbol, sought: list[Symbol]) -> list[Link]:
    """Its calls on receivers of unknown type that fit several methods, or name a sought one."""
    return [
        Link(caller, call.span, target, guessed=True)
        for call in await index.callees(caller)
        if not call.confirmed
        for target in call.targets or [s for s in sought if s.name == call.name]
        if target.kind == "method" and (target in sought or not _is_aside(target))
    ]


async def overriding(index: Index, link: Link, among: list[Symbol] | None = None) -> list[Link]:
    """The same call, as it runs when the receiver is of a class that overrides its target."""
    target = link.target
    if target.kind != "method" or target.name in CONSTRUCTORS or link.overrides:
        return []
    receiver = around(await read(index, link.span.path), link.span)[0]
    if re.search(r"\bsuper(?:\(.*\))?\.$", receiver):
        return []
    found = await _overrides(index, target) if among is None else among
    found = [s for s in found if s.kind == "method" and (among or not _is_aside(s))]
    if re.search(r"\b(?:self|this)\.$", receiver) and (own := await _class_of(index, link.caller)):
        # A sibling class's override cannot run on this object.
        owners = {s: await owner(index, s) for s in found}
        found = [s for s, of in owners.items() if of and own in [of, *await index.bases(of)]]
    return [replace(link, target=s, guessed=True, overrides=target) for s in found]


async def is_abstract(index: Index, method: Symbol) -> bool:
    """Whether it only declares what others implement."""
    if method.kind != "method":
        return False
    of = await owner(index, method)
    lines = (await read(index, method.path)).lines[method.first_line - 1 : method.last_line]
    marks = r"(?m)^ *@(?:\w+\.)?abstractmethod|^\s*(?:\w+ )?abstract |raise NotImplementedError"
    return bool(of and of.kind == "interface") or bool(re.search(marks, "\n".join(lines)))


async def supplied_to(index: Index, function: Symbol) -> list[Link]:
    """Its calls of its own parameters, to the functions that its callers give it."""
    text = await read(index, function.path)
    signature = set(re.findall(r"[\w$]+", text.line(function.span.line))) - {function.name}
    calls = [c for c in await calls_of(index, function) if c.name in signature and not c.targets]
    # With two such parameters, nothing here tells which argument is which.
    if len({call.name for call in calls}) != 1:
        return []
    uses = [r.span for r in (await index.callers(function)).confirmed if not is_test(r.span.path)]
    links = []
    for use in uses[:_SUPPLIERS]:
        given = await passed(index, await read(index, use.path), range(use.line, use.line + 1))
        links += [Link(function, calls[0].span, s, True, "supplied", at) for s, at in given.items()]
    return links


async def calls_of(index: Index, caller: Symbol) -> list[Call]:
    """Its calls. One of its own variables or parameters is no answer to what is called."""
    own = f"{caller.qualified}."
    return [
        replace(call, targets=[])
        if all(t.kind == "variable" and t.qualified.startswith(own) for t in call.targets)
        else call
        for call in await index.callees(caller)
    ]


def _is_aside(symbol: Symbol) -> bool:
    return is_test(symbol.path) or is_generated(symbol.path)


def _to_closing_bracket(rest: str) -> str:
    """What follows a call on its line, as in `load().map(x => x)`, is not handed to it."""
    depth = 0
    for bracket in re.finditer(r"[()]", rest):
        depth += 1 if bracket[0] == "(" else -1
        if depth <= 0:
            return rest[: bracket.end()]
    return rest


async def _properties_read(
    index: Index, text: Text, caller: Symbol, functions: list[Symbol]
) -> list[Link]:
    """Reading a property that its own class declares runs that property."""
    outer = caller.qualified.rpartition(".")[0]
    siblings = {s.name: s for s in reversed(functions) if s.qualified == f"{outer}.{s.name}"}
    links: dict[Symbol, Link] = {}
    for number in range(caller.span.line + 1, caller.last_line + 1):
        line = text.line(number)[:SCANNED]
        for name in re.finditer(_OWN_MEMBER, line):
            target = siblings.get(name[1])
            if not target or target == caller or not await is_property(index, target):
                continue
            span = span_of(text, number, *name.span(1))
            if await index.definitions(span.path, span.line, span.column):  # else it is only text
                links.setdefault(target, Link(caller, span, target, False, "read"))
    return list(links.values())


async def _overrides(index: Index, method: Symbol) -> list[Symbol]:
    of = await owner(index, method)
    if of and of.kind == "interface":
        return await index.implementations(method)
    # A class may have thousands of subclasses, but few of them name the method.
    namesakes = [s for s in await index.lookup(method.name) if not _is_aside(s)]
    return [s for s in namesakes if s.kind == "method" and method in await index.bases(s)]


async def _is_async(index: Index, function: Symbol) -> bool:
    return "async" in around(await read(index, function.path), function.span)[0].split()


async def _class_of(index: Index, function: Symbol) -> Symbol | None:
    found = await owner(index, function)
    return found if found and found.kind not in CALLABLE else None
