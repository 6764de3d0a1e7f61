"""Jobs in JavaScript: BullMQ and Bull, NestJS's queues and schedules, Agenda, pg-boss and cron."""

from __future__ import annotations

import re
from itertools import islice

from outrider.index import facts
from outrider.index.wiring import picks
from outrider.index.wiring.config_files import content_of
from outrider.index.wiring.declarations import declarations
from outrider.index.wiring.job_names import told_apart
from outrider.index.wiring.messages import as_written, method, qualified, run_by, scheduled
from outrider.index.wiring.picks import argument, decorated_class, decorated_function, first, then
from outrider.index.wiring.rows import JAVASCRIPT, Calls, Framework, Wired
from outrider.index.wiring.terms import Term
from outrider.index.wiring.tracing import entry, functions, items, trace

_MAX_FLOW = 100
_ON_A_SERVER = (
    r"(?i)^(?!.*\b(?:public|static|assets|client|frontend)/)"
    r"(?:.*/)?(?:server|backend|cron|jobs)(?:/.*)?\.[cm]?[jt]s$"
)
"""The files whose timers are listed. Elsewhere, most of them redraw a page."""


def _queue(call: Term) -> list[Term]:
    """The name of the queue that a call is made on, which is constructed or injected."""
    if not call.receiver:
        return []
    fields = declarations(call.receiver)
    namesakes = [
        one.at(facts.Declared(number))
        for one in fields
        for number, decl in enumerate(one.file.facts.decls)
        if (decl.name, decl.line) == (one.name, one.line)
    ]
    injected = [name for one in namesakes for name in _INJECTED(one)]
    made = (one for one in trace(call.receiver, to_callers=True) if one.call)
    return injected or [name for one in made for name in one.arguments[:1]]


def _flow(call: Term) -> list[Term]:
    """The queues of a flow's jobs, and of all their children."""
    jobs = [job for given in call.arguments[:1] for job in items(given)]
    for job in islice(jobs, _MAX_FLOW):  # it grows
        jobs += (child for children in entry(job, "children") for child in items(children))
    return [name for job in jobs for name in entry(job, "queueName")]


def _own_name(call: Term) -> list[Term]:
    """A job of node-schedule may have its name before its time."""
    is_named = call.name == "scheduleJob" and call.arguments[2:] and not run_by(argument(1))(call)
    return call.arguments[:1] if is_named else []


def _time(call: Term) -> list[Term]:
    return first(picks.keyword("cronTime"), argument(1 if _own_name(call) else 0))(call)


def _repeat(call: Term) -> list[Term]:
    """When a job is repeated, by the options of `add` or those of a scheduler."""
    given = picks.keyword("repeat")(call) if call.name == "add" else call.arguments[1:2]
    return [
        time for one in given for key in ("pattern", "cron", "every") for time in entry(one, key)
    ]


def _processor(site: Term) -> list[Term]:
    """The `process` of a class, or else those of its methods that are marked to process."""
    marked = [one for holder in decorated_class(site) for one in holder.members if _MARKED(one)]
    return marked or then(decorated_class, method("process"))(site)


def _is_lasting(timer: Term) -> bool:
    """Whether an interval seems to run as long as the server, unlike a poll or a heartbeat."""
    is_stopped = "clearInterval" in content_of(timer.reading, timer.file.path)
    return not is_stopped or bool(re.search("(?i)cron|schedul", timer.file.path))


def _ticked(timer: Term) -> list[Term]:
    """The function that a timer is given, or the one that a closure of a single call runs."""
    given = run_by(argument(0))(timer)
    calls = [call for one in given if not one.name for call in one.calls_within()]
    inner = [call for call in calls if next(call.around).key == given[0].key]
    return [one for call in inner if not inner[1:] for one in functions(call)] or given


def _period(timer: Term) -> list[Term]:
    """The delay as it is written, if the call is on one line."""
    written = as_written(timer)[0].name
    delay = re.search(r",\s*([\w.*+/ ]+)$", written) if timer.arguments[1:] else None
    return [timer.literal(f"at an interval of {delay[1]}" if delay else "at an interval")]


_INJECTED = picks.decorator("InjectQueue", argument(0))
_MARKED = picks.decorator("Process")
_NAME = first(picks.keyword("name"), argument(0))
_NAME_FIRST = then(argument(0), lambda given: entry(given, "name") or [given])
_WORK = first(run_by(picks.arguments(1)), argument(-1))
_TICK = first(picks.keyword("onTick"), run_by(argument(1)), run_by(argument(2)))
BULL = Framework(
    "BullMQ",
    JAVASCRIPT,
    ("bullmq", "bull", "bee-queue", "@nestjs/bullmq", "@nestjs/bull"),
    (
        Wired(Calls("Queue"), "job", "declares", argument(0)),
        Wired(Calls("Worker"), "job", "handles", argument(0), place=argument(1)),
        Wired(Calls("process"), "job", "handles", _queue, place=argument(-1)),
        Wired(Calls("Processor"), "job", "handles", _NAME, place=_processor),
        Wired(Calls("add addBulk createJob"), "job", "sends", first(_flow, _queue)),
        *scheduled(Calls("add upsertJobScheduler", when=_repeat), _queue, _repeat),
    ),
)
NAMED = Framework(
    "job queue",
    JAVASCRIPT,
    ("agenda", "@hokify/agenda", "pg-boss"),
    (
        Wired(Calls("define work"), "job", "handles", argument(0), place=_WORK),
        Wired(Calls("now send sendAfter sendThrottled sendDebounced"), "job", "sends", _NAME_FIRST),
        Wired(Calls("create", of="agenda"), "job", "sends", argument(0)),
        Wired(Calls("schedule", of="agenda"), "job", "sends", argument(1)),
        *scheduled(Calls("every"), argument(1), argument(0)),
        *scheduled(Calls("schedule", of="boss"), argument(0), argument(1)),
    ),
)
CRON = Framework(
    "cron library",
    JAVASCRIPT,
    ("node-cron", "cron", "croner", "node-schedule"),
    tuple(
        scheduled(
            Calls("schedule scheduleJob CronJob Cron from", beside="cron croner scheduleJob"),
            told_apart(qualified(run_by(_TICK)), run_by(_TICK), _own_name),
            _time,
            _TICK,
        )
    ),
)
TIMERS = Framework(
    "timers",
    JAVASCRIPT,
    (),
    tuple(
        scheduled(
            Calls("setInterval", any_origin=True, files=_ON_A_SERVER, when=_is_lasting),
            told_apart(qualified(_ticked), _ticked),
            _period,
            _ticked,
        )
    ),
    signs=("setInterval",),
)
NEST = Framework(
    "NestJS",
    JAVASCRIPT,
    ("@nestjs/schedule",),
    tuple(
        scheduled(
            Calls("Cron Interval Timeout"),
            qualified(decorated_function),
            as_written,
            decorated_function,
        )
    ),
)
