"""Jobs of .NET: hosted services, Quartz and Hangfire."""

from __future__ import annotations

import re

from outrider.index import facts
from outrider.index.languages.builder import NULL
from outrider.index.wiring import picks
from outrider.index.wiring.config_files import content_of
from outrider.index.wiring.declarations import declarations
from outrider.index.wiring.messages import method, qualified, scheduled
from outrider.index.wiring.origins import origins
from outrider.index.wiring.picks import argument, then, type_argument
from outrider.index.wiring.rows import CSHARP, Calls, Framework, Subclasses, Wired
from outrider.index.wiring.terms import Term
from outrider.index.wiring.texts import texts_of
from outrider.index.wiring.tracing import functions, passed, trace


def _called(site: Term) -> list[Term]:
    """The method that a lambda such as `mailer => mailer.Send(id)` names."""
    calls = [call for one in site.arguments if one.is_function for call in one.calls_within()]
    typed = then(type_argument(), lambda kind: [m for c in calls for m in method(c.name)(kind)])
    own = [one for call in calls if call.key != site.key for one in functions(call)]
    return (typed(site) or [one for one in own if one.is_function])[:1]


def _cron(site: Term) -> list[Term]:
    """It follows the lambda, before which an id and a queue may stand."""
    after = [number + 1 for number, one in enumerate(site.arguments) if one.is_function]
    return argument(next(iter(after), None), "cronExpression")(site)


def _job_interfaces(job: Term) -> list[Term]:
    """The project's interfaces that a class lists and that are jobs, by which it is registered."""
    bases = [job.at(base) for base in job.decl.bases] if job.decl else []
    own = (one for base in bases for one in declarations(base) if _is_interface(one))
    return [job.literal(one.name) for one in own if any(o.endswith("IJob") for o in origins(one))]


def _is_interface(holder: Term) -> bool:
    return bool(holder.decl and holder.decl.kind == "interface")


def _given_time(call: Term) -> list[Term]:
    """What a call gives the parameter for the schedule, if the project wraps Quartz's method."""
    taken = (one for function in functions(call) for one in function.parameters)
    times = (one for one in taken if re.search("(?i)cron|schedule(?!r)", one.name))
    return [value for one in times for value in passed(one, call)][:1]


def _written_time(call: Term) -> list[Term]:
    """Only a literal is shown, since a function may give any of several times."""
    return [one for one in _given_time(call) if isinstance(one.expr, facts.Text)]


def _has_trigger(call: Term) -> bool:
    """Quartz's own `AddJob` only stores a job, and so does a wrapper that is given no time."""
    if given := _given_time(call):
        return given[0].expr != NULL and texts_of(given) != [""]
    if call.name == "ScheduleJob" or functions(call):
        return True
    return bool(re.search(r"Trigger\b|ScheduleJob", content_of(call.reading, call.file.path)))


def _key(call: Term) -> list[Term]:
    """The name in a `JobKey`, or the name itself."""
    made = [one for one in trace(call.arguments[0]) if one.call] if call.arguments else []
    keys = [one for one in made if "JobKey" in (one.name, one.receiver and one.receiver.name)]
    return argument(0)(keys[0] if keys else call)


_CLASS = then(type_argument(), picks.own_name)
_ENQUEUED = Calls(
    "Enqueue Schedule ContinueJobWith",
    any_origin=True,
    beside="Hangfire BackgroundJob IBackgroundJobClient",
)
HOSTED = Framework(
    ".NET",
    CSHARP,
    (),
    (
        Wired(
            Subclasses("BackgroundService IHostedService IJob", any_origin=True),
            "job",
            "handles",
            picks.own_name,
            aliases=_job_interfaces,
            place=method("ExecuteAsync", "StartAsync", "Execute"),
        ),
        Wired(
            Calls("AddHostedService", any_origin=True),
            "job",
            "declares",
            _CLASS,
            note=picks.fixed("runs in the background from start-up"),
        ),
        *scheduled(
            Calls("AddJob ScheduleJob", any_origin=True, when=_has_trigger), _CLASS, _written_time
        ),
        Wired(
            Calls("AddJob", any_origin=True, when=lambda call: not _has_trigger(call)),
            "job",
            "declares",
            _CLASS,
            note=picks.fixed("registered here with no schedule"),
        ),
        Wired(Calls("TriggerJob", any_origin=True), "job", "sends", _key, only_joins=True),
    ),
    signs=("BackgroundService", "IHostedService", "AddHostedService", "IJob"),
)
HANGFIRE = Framework(
    "Hangfire",
    CSHARP,
    ("Hangfire",),
    (
        Wired(_ENQUEUED, "job", "sends", qualified(_called)),
        Wired(_ENQUEUED, "job", "handles", qualified(_called), place=_called),
        *scheduled(
            Calls("AddOrUpdate", any_origin=True, beside="RecurringJob IRecurringJobManager"),
            qualified(_called),
            _cron,
            _called,
        ),
    ),
)
