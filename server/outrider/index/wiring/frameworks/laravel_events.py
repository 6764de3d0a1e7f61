"""Laravel's events, listeners, jobs and scheduler."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from outrider.index import facts
from outrider.index.wiring import picks
from outrider.index.wiring.job_names import told_apart
from outrider.index.wiring.mentions import declared, end_at, modules_with, on_line
from outrider.index.wiring.messages import (
    as_written,
    method,
    named_classes,
    qualified,
    run_by,
    scheduled,
    taken_types,
)
from outrider.index.wiring.model import Found
from outrider.index.wiring.patterns import HOLE
from outrider.index.wiring.picks import argument, first, then
from outrider.index.wiring.rows import PHP, Calls, Declarations, Finder, Framework, Wired
from outrider.index.wiring.terms import Reading, Term
from outrider.index.wiring.texts import texts_of
from outrider.index.wiring.tracing import entries, items

_DISPATCHING = (
    "dispatch dispatchSync dispatchNow dispatch_sync dispatch_now dispatchIf dispatchUnless "
    "dispatchAfterResponse"
)
_HANDLE = method("handle", "__invoke")


def _name(term: Term) -> list[Term]:
    """The class that a term names or makes, or else its text."""
    if own := named_classes(term):
        return picks.own_name(own[0])
    texts = [text.rpartition("\\")[2] for text in texts_of([term]) if HOLE not in text]
    return [term.literal(name) for name in texts or [term.name] * term.name[:1].isupper()]


def _dispatched(call: Term) -> list[Term]:
    """The class of `Job::dispatch(…)`, or else of the argument."""
    is_static = call.receiver and call.receiver.name[:1].isupper()
    own = named_classes(call.receiver) if call.receiver and is_static else []
    own = [one for one in own if _HANDLE(one) or "/Events/" in one.file.path]
    return [name for one in own or call.arguments[:1] for name in _name(one)]


def _listener(term: Term) -> list[Term]:
    """The method behind a class, a `[Class::class, 'method']` or a closure."""
    given, *rest = items(term) or [term]
    if isinstance(given.expr, facts.Text):
        path, _, name = given.name.partition("@")
        wanted = method(name) if name else _HANDLE
        return then(_class_at, wanted)(given.literal(path))
    wanted = method(*texts_of(rest)) if rest else _HANDLE
    return then(named_classes, wanted)(given) or run_by(picks.itself)(given)


def _class_at(text: Term) -> list[Term]:
    """The class that a string such as `App\\Listeners\\Greet` names."""
    names = text.name.split("\\")
    ending = "/".join(names[-2:]) + ".php"
    modules = modules_with(text.reading, PHP, names[-1])
    found = (one for m in modules if m.file.path.endswith(ending) for one in declared(m))
    return [one for one in found if one.is_class and one.name == names[-1]]


def _listed(reading: Reading) -> Iterator[Found]:
    """The `$listen` of a provider."""
    for module in modules_with(reading, PHP, "listen", r"\$listen\s*="):
        for field in (one for one in declared(module) if one.name == "listen"):
            for event, listeners in entries(field):
                for name in texts_of(_name(event)):
                    for one in (one for item in items(listeners) for one in _listener(item)):
                        yield Found("event", name, end_at("handles", one, via=[field]))


def _of_models(reading: Reading) -> Iterator[Found]:
    """The events that a model's `$dispatchesEvents` has Eloquent send for it."""
    for module in modules_with(reading, PHP, "dispatchesEvents"):
        for field in (one for one in declared(module) if one.name == "dispatchesEvents"):
            for moment, event in entries(field):
                lines = (ref.line for ref in module.file.facts.refs(event.name))
                place = on_line(module, next((n for n in lines if n >= field.line), field.line))
                note = f"on the model's event {moment.name}"
                end = replace(end_at("sends", place, via=[field]), note=note)
                yield from (Found("event", name, end) for name in texts_of(_name(event)))


def _jobs(reading: Reading) -> Iterator[Found]:
    """Classes that can be dispatched and have a `handle`, and commands, by their first word."""
    for module in modules_with(reading, PHP, "ShouldQueue Dispatchable Queueable signature Jobs"):
        for holder in (one for one in declared(module) if one.is_class):
            commands = texts_of(picks.member("signature")(holder))
            names = [text.split()[0] for text in commands if text.strip(f"{HOLE} \n")]
            for handle in _HANDLE(holder) if "/Listeners/" not in module.file.path else ():
                end = end_at("handles", handle)
                is_job = "/Jobs/" in module.file.path
                yield Found(
                    "job", next(iter(names), holder.name), end, (holder.name,), "", not is_job
                )


def _is_scheduling(call: Term) -> bool:
    return bool(call.receiver and call.receiver.name.lower() == "schedule")


def _frequency(call: Term) -> list[Term]:
    return [call.literal(f"{one.name}({as_written(one)[0].name})") for one in call.chain][:2]


_CALLED = then(argument(0), _listener)
_SCHEDULED = picks.edited(then(argument(0), _name), lambda name: name.partition(" ")[0])
LARAVEL = Framework(
    "Laravel",
    PHP,
    ("Illuminate",),
    (
        Finder("event", _listed),
        Finder("event", _of_models),
        Finder("job", _jobs),
        Wired(
            Declarations("handle* __invoke", files="/Listeners/", when=lambda one: one.is_function),
            "event",
            "handles",
            taken_types,
        ),
        Wired(
            Calls(
                "listen",
                any_origin=True,
                when=lambda c: c.receiver and "event" in c.receiver.name.lower(),
            ),
            "event",
            "handles",
            first(then(picks.listed(argument(0)), _name), then(argument(0), taken_types)),
            place=then(argument(-1), _listener),
        ),
        Wired(
            Calls("event broadcast", any_origin=True, when=lambda call: not call.receiver),
            "event",
            "sends",
            then(argument(0), _name),
        ),
        *(
            Wired(Calls(_DISPATCHING, any_origin=True), kind, "sends", _dispatched, only_joins=True)
            for kind in ("event", "job")
        ),
        Wired(
            Calls("chain batch push pushOn later laterOn bulk", of="Bus Queue"),
            "job",
            "sends",
            then(picks.listed(picks.arguments()), named_classes, picks.own_name),
            only_joins=True,
        ),
        Wired(
            Calls("call queue", of="Artisan", any_origin=True),
            "job",
            "sends",
            _SCHEDULED,
            only_joins=True,
        ),
        *scheduled(
            Calls("command job exec", any_origin=True, when=_is_scheduling), _SCHEDULED, _frequency
        ),
        *scheduled(
            Calls("call", any_origin=True, when=_is_scheduling),
            told_apart(qualified(_CALLED), _CALLED),
            _frequency,
            _CALLED,
        ),
    ),
)
