"""Buses that choose a handler by the type of a message: MediatR, MassTransit, or a project's own.

They are known by their shape: a class has a base `Something<Message>`, and a method that takes it.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from outrider.index import facts
from outrider.index.wiring import picks
from outrider.index.wiring.mentions import end_at, matches, modules_with, on_line
from outrider.index.wiring.messages import named_classes, taken_types
from outrider.index.wiring.model import Found
from outrider.index.wiring.rows import CSHARP, JAVASCRIPT, JVM, Finder, Framework
from outrider.index.wiring.terms import Reading, Term
from outrider.index.wiring.tracing import functions, trace

_METHODS = "Handle HandleAsync Consume ConsumeAsync Execute ExecuteAsync"
_BASES = (
    "EventHandler CommandHandler QueryHandler MessageHandler ApplicationListener "
    "IEventHandler ICommandHandler IQueryHandler"
)
_HANDLING = re.compile(r"(?i)(?:handle|consume|execute|on)\w*")
_BUS_BASE = re.compile(
    r"\w*(?:Event|Notification|Request|Command|Query|Message)(?:Handler|Listener)\w*"
    r"|IHandle\w*|IConsumer|ApplicationListener"
)
_SENDING = re.compile(
    r"(?i)(?:publish|send|dispatch|raise|emit|enqueue|fire|post|push|notify|schedule|execute)\w*"
    r"|(?:add|queue|register|record|apply)\w*(?:event|message|command)\w*|apply"
)


def _bus(languages: str, words: str) -> Framework:
    def find(reading: Reading) -> Iterator[Found]:
        modules = modules_with(reading, languages, words, r"\b(?:class|record)\b[^{;]*<")
        handled = [found for module in modules for found in _handlers(module)]
        names = {name for name, _, _ in handled}
        sent = [found for name in sorted(names) for found in _senders(reading, languages, name)]
        names = {name for name, base, _ in handled if _BUS_BASE.fullmatch(base)}
        names |= {one.name for one in sent if one.end.confirmed}
        yield from (one for one in sent if one.name in names)
        for name, base, method in handled:
            if name in names:
                via = _registrations(languages, method) or _scans(method, base)
                yield Found("event", name, end_at("handles", method, via=via))

    rows = (Finder("event", find),)
    return Framework("typed messages", languages, (), rows, signs=tuple(words.split()))


def _handlers(module: Term) -> Iterator[tuple[str, str, Term]]:
    """Each message's name, with the name of the handler's base and the method that takes it."""
    for number, decl in enumerate(list(module.file.facts.decls)):
        holder = module.at(facts.Declared(number))
        for base in decl.bases if decl.kind == "class" else ():
            if not (isinstance(base, facts.Apply) and base.arguments):
                continue
            message, base_name = module.at(base.arguments[0]), module.at(base).name
            is_class = named_classes(message) or _BUS_BASE.fullmatch(base_name)
            is_generic = any(module.at(one).name == message.name for one in decl.type_parameters)
            for method in holder.members if is_class and not is_generic else ():
                if _HANDLING.fullmatch(method.name) and message.name in _taken(method):
                    yield message.name, base_name, method


def _registrations(languages: str, method: Term) -> list[Term]:
    """The calls in a handler's project that name its class, as in `Subscribe<A, Handler>()`."""
    name = next(method.around).name
    pattern = rf"\w<[^<>()]*\b{name}>\("
    modules = modules_with(method.reading, languages, name, pattern)
    near = [one for one in modules if _project(one) == _project(method)]
    return [on_line(one, line) for one in near for line, _ in matches(one, pattern)]


def _scans(method: Term, base: str) -> list[Term]:
    """The calls by which MediatR takes all handlers of a project."""
    pattern = r"\bRegisterServicesFromAssembl"
    is_mediated = base in ("IRequestHandler", "INotificationHandler")
    modules = modules_with(method.reading, CSHARP, "AddMediatR" * is_mediated)
    near = [one for one in modules if _project(one) == _project(method)]
    return [on_line(one, line) for one in near for line, _ in matches(one, pattern)]


def _project(term: Term) -> str:
    """The folder of the nearest C# project above a term."""

    def folders() -> list[str]:
        paths = term.reading.store.paths
        return [path[: path.rfind("/") + 1] for path in paths if path.endswith(".csproj")]

    every: list[str] = term.reading.once("C# projects", folders, [])
    return max(filter(term.file.path.startswith, every), key=len, default="")


def _taken(method: Term) -> list[str]:
    """The type of the first parameter, and what it wraps, as in `ConsumeContext<Message>`."""
    kinds = [method.at(one.decl.type) for one in method.parameters[:1] if one.decl]
    wrapped = [inner for kind in kinds for inner in picks.type_argument()(kind)]
    return [one.name for one in (*taken_types(method), *wrapped)]


def _senders(reading: Reading, languages: str, name: str) -> Iterator[Found]:
    """A message that is made and not seen to be sent is possibly sent where it is made."""
    for module in modules_with(reading, languages, name):
        made = {call.key: call for call in module.calls(name) if not call.decorated}
        for call in _sending_calls(module):
            for given in call.arguments[:2]:
                sources = [one for one in trace(given) if one.call]
                own = [one for one in sources if one.name == name]
                if own or name in (one.name for one in picks.class_name(picks.itself)(given)):
                    if not _is_direct(call, name):
                        yield Found("event", name, end_at("sends", call, via=own))
                    made = {
                        key: one for key, one in made.items() if key not in {o.key for o in own}
                    }
                elif name in (t.name for one in sources for t in picks.type_argument()(one)):
                    yield Found("event", name, end_at("sends", call, confirmed=False))
        for call in made.values():
            yield Found("event", name, end_at("sends", call, confirmed=False))


def _is_direct(call: Term, name: str) -> bool:
    """Whether a call runs a method that is written for one message. A bus takes any."""
    return any(name in _taken(one) for one in functions(call) if one.is_function)


def _sending_calls(module: Term) -> list[Term]:
    def search() -> list[Term]:
        names = {found[1] for _, found in matches(module, r"\b(\w+)\s*[(<]")}
        return [
            call
            for name in sorted(filter(_SENDING.fullmatch, names))
            for call in module.calls(name)
        ]

    return module.reading.once(("sending calls", module.key), search, [])


BUSES = _bus(CSHARP, _METHODS), _bus(f"{JVM} {JAVASCRIPT}", _BASES)
