"""Jobs of .NET: hosted services, Quartz and Hangfire."""

from __future__ import annotations

from outrider.index.wiring import picks
from outrider.index.wiring.messages import method, qualified, scheduled
from outrider.index.wiring.picks import argument, then, type_argument
from outrider.index.wiring.rows import CSHARP, Calls, Framework, Subclasses, Wired
from outrider.index.wiring.terms import Term
from outrider.index.wiring.tracing import functions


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
            place=method("ExecuteAsync", "StartAsync", "Execute"),
        ),
        Wired(
            Calls("AddHostedService", any_origin=True),
            "job",
            "declares",
            _CLASS,
            note=picks.fixed("runs in the background from start-up"),
        ),
        *scheduled(Calls("AddJob ScheduleJob", any_origin=True), _CLASS, picks.nothing),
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
