"""Jobs in Python: Celery with its beat, Dramatiq, Huey, RQ, APScheduler and background tasks."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import replace

from outrider.index import facts
from outrider.index.queries.symbols import module_names
from outrider.index.wiring import picks
from outrider.index.wiring.declarations import callers, declarations, written
from outrider.index.wiring.handlers import method_of
from outrider.index.wiring.job_names import told_apart
from outrider.index.wiring.mentions import end_at, matches, modules_with
from outrider.index.wiring.messages import (
    as_written,
    run_by,
    schedule_note,
    scheduled,
    scheduled_in,
)
from outrider.index.wiring.model import End, Found
from outrider.index.wiring.origins import origins
from outrider.index.wiring.picks import Pick, argument, decorated_function, first, then
from outrider.index.wiring.rows import PYTHON, Calls, Finder, Framework, Subclasses, Wired
from outrider.index.wiring.sites import Search
from outrider.index.wiring.terms import Reading, Term
from outrider.index.wiring.texts import texts_of
from outrider.index.wiring.tracing import entry, functions

_MAX_WRAPPERS = 8
_CELERY_SENDS = (
    "delay apply_async delay_on_commit apply_async_on_commit s si signature subtask "
    "map starmap chunks"
)
_TIMES = ("interval", "cron", "crontab", "schedule", "every", "run_every")
_TIMED_DECORATOR = (
    r"(?m)^[ \t]*@(?:\w+\.)*(\w*(?:job|task|cron|periodic|schedul)\w*)"
    rf"\((?:[^()]{{0,300}}?[\s,])?(?:{'|'.join(_TIMES)}) *="
)


def _paths(function: Term) -> list[Term]:
    """Its dotted names, shortest first, since nothing says which folder imports start from."""
    own = function.symbol.qualified if function.symbol else function.name
    names = [*module_names(function.file.path), own]
    return [function.literal(".".join(names[-count:])) for count in range(1, len(names) + 1)]


def _name(functions: Pick) -> Pick:
    """Such as `shop.tasks.ship`."""
    return then(functions, lambda one: _paths(one)[:3][-1:])


def _task(term: Term) -> list[Term]:
    """The decorated function that a name, or a signature such as `ship.s(1)`, stands for."""
    named = term.receiver if term.call and term.receiver else term
    return [one for one in declarations(named) if one.is_function and one.decorators][:1]


def _declared(at: Calls, function: Pick = decorated_function) -> Wired:
    aliases = picks.each(argument(None, "name", "actor_name"), then(function, _paths))
    return Wired(at, "job", "handles", _name(function), aliases=aliases, place=function)


def _wrapped(site: Term) -> list[Term]:
    """The functions under a decorator of the project's own, in whose body a task is registered."""
    found, wrappers = list[Term](), [one for one in site.around if one.is_function]
    for wrapper in wrappers:
        for call in callers(wrapper, functions):
            found += decorated_function(call)
            if not call.decorated and len(wrappers) < _MAX_WRAPPERS:
                seen = {one.key for one in wrappers}
                wrappers += [at for at in call.around if at.is_function and at.key not in seen]
    return found


def _tasks(names: str, framework: Callable[[], Framework]) -> tuple[Wired, Finder]:
    """The rows for the decorators that make tasks, whether used directly or through a wrapper."""

    def find(reading: Reading) -> Iterator[Found]:
        for site in Search(reading, framework(), in_tests=False).sites(Calls(names)):
            is_huey = any(origin.startswith("huey") for origin in origins(site.callee))
            wrapped = _wrapped(site)
            for task in wrapped or decorated_function(site):
                name, aliases = texts_of(_name(picks.itself)(task))[0], texts_of(_paths(task))
                if wrapped:
                    end = End("handles", task.file.path, task.line, task.symbol, via=(site.place,))
                    yield Found("job", name, end, tuple(aliases))
                for call in callers(task, functions) if is_huey else ():  # a call enqueues it
                    yield Found("job", name, End("sends", call.file.path, call.line, call.symbol))

    direct = Calls(names, when=lambda site: not (site.decorated and _wrapped(site)))
    return _declared(direct), Finder("job", find)


def _beat(reading: Reading) -> Iterator[Found]:
    """Maps that name a `task`, in a file whose maps have a `schedule`."""
    for module in modules_with(reading, PYTHON, "schedule", r"""["']task["']\s*:"""):
        module.file.facts.extract_naming("task")
        times = list(matches(module, r"""["']schedule["']\s*:[ \t]*(.*)"""))
        maps = [one for one in written(module) if isinstance(one.expr, facts.Items) and times]
        for one, task in [(at, task) for at in maps for task in entry(at, "task") if task.line]:
            _, _, line, when = min((abs(at - task.line), -at, at, m[1]) for at, m in times)
            text = re.sub(r"[,}\s]*(?:#.*)?$", "", when) if entry(one, "schedule") else ""
            for name in texts_of([task]):
                yield scheduled_in(module.file.path, name, text, task.line, line)


def _runs(given: Pick) -> Pick:
    """The function that is picked, or that a string such as `shop.tasks.ship` names."""

    def named(term: Term) -> list[Term]:
        module, _, name = texts_of([term])[0].replace(":", ".").rpartition(".")
        store, wanted = term.reading.store, module.split(".")
        paths = store.words.holding(name) if module and name.isidentifier() else []
        files = store.files(
            [at for at in paths if list(module_names(at)[-len(wanted) :]) == wanted]
        )
        return [one for file in files if (one := method_of(term.reading.module(file), name))][:1]

    return first(run_by(given), then(given, named))


def _task_class(holder: Term) -> list[Term]:
    """The `run` of a class of tasks. A base that only adds hooks has none."""
    return [one for one in holder.members if one.name == "run"]


def _timed(reading: Reading) -> Iterator[Found]:
    """Entries of Celery's beat that are written as `dict(task=…, schedule=…)`."""
    for module in modules_with(reading, PYTHON, "schedule", r"\btask\s*="):
        for call in (one for one in module.calls("dict") if "schedule" in one.keywords):
            for name in texts_of(argument(None, "task")(call)):
                yield scheduled_in(module.file.path, name, "", call.line)


def _guessed(reading: Reading) -> Iterator[Found]:
    """What stands under a decorator that is named as a job's is, and is given a time."""
    for module in modules_with(reading, PYTHON, " ".join(_TIMES), _TIMED_DECORATOR):
        names = sorted({found[1] for _, found in matches(module, _TIMED_DECORATOR)})
        for call in (one for name in names for one in module.calls(name)):
            given = as_written(call)[0].name
            times = [key for key in call.keywords if key in _TIMES and f"{key}=None" not in given]
            if not (times and (job := call.decorated)):
                continue
            name = texts_of(_name(picks.itself)(job))[0]
            note = schedule_note(f"a guess, from @{call.name}({given})")
            yield Found("job", name, replace(end_at("declares", call, confirmed=False), note=note))
            for run in _task_class(job) or [job]:
                yield Found("job", name, end_at("handles", run, confirmed=False))


def _plain(names: str, function: Pick, of: str = "") -> tuple[Wired, Wired]:
    """The rows for a call that is given any function to run later."""
    at, run = Calls(names, of=of), _runs(function)
    return Wired(at, "job", "sends", _name(run)), _declared(at, run)


_RECEIVER = _name(then(picks.receiver, _task))
_GIVEN = first(_runs(argument(0, "func", "f")), _runs(argument(1)))
"""Flask-APScheduler takes the job's id first."""
CELERY: Framework = Framework(
    "Celery",
    PYTHON,
    ("celery",),
    (
        *_tasks("task shared_task periodic_task", lambda: CELERY),
        Wired(
            Calls(_CELERY_SENDS, any_origin=True),
            "job",
            "sends",
            _RECEIVER,
        ),
        Wired(Calls("send_task signature"), "job", "sends", argument(0, "name")),
        Wired(
            Subclasses("Task", when=_task_class),
            "job",
            "handles",
            _name(picks.itself),
            aliases=picks.each(picks.member("name"), _paths),
            place=_task_class,
        ),
        Finder("job", _beat),
        Finder("job", _timed),
        *scheduled(Calls("periodic_task"), _name(decorated_function), as_written),
        *scheduled(
            Calls("add_periodic_task", any_origin=True),
            _name(then(argument(1, "sig"), _task)),
            as_written,
        ),
    ),
)
QUEUES: Framework = Framework(
    "task queue",
    PYTHON,
    ("dramatiq", "huey", "rq", "django_rq", "django.tasks", "django_tasks", "django_q"),
    (
        *_tasks("actor task db_task periodic_task db_periodic_task job", lambda: QUEUES),
        *scheduled(Calls("periodic_task db_periodic_task"), _name(decorated_function), as_written),
        Wired(
            Calls("send send_with_options delay enqueue aenqueue schedule", any_origin=True),
            "job",
            "sends",
            _RECEIVER,
            only_joins=True,
        ),
        _declared(Calls("delay", any_origin=True), then(picks.receiver, _task)),
        *_plain("enqueue enqueue_call async_task", argument(0, "func", "f")),
        *_plain("enqueue_at enqueue_in", argument(1)),
        *scheduled(Calls("schedule", of="django_q"), _name(_GIVEN), as_written, _GIVEN),
    ),
    signs=(
        "dramatiq",
        "huey",
        "rq.Queue",
        "rq.job",
        "django_rq",
        "django.tasks",
        "django_tasks",
        "django_q",
    ),
)
BACKGROUND = Framework(
    "background tasks",
    PYTHON,
    ("fastapi", "starlette"),
    _plain("add_task", argument(0, "func")),
    signs=("BackgroundTasks",),
)
SCHEDULERS = Framework(
    "APScheduler",
    PYTHON,
    ("apscheduler", "flask_apscheduler"),
    tuple(
        scheduled(
            Calls("add_job scheduled_job add_schedule task"),
            told_apart(_name(first(decorated_function, _GIVEN)), _GIVEN),
            as_written,
            first(decorated_function, _GIVEN),
        )
    ),
)
REPEATED = Framework(
    "repeat_every",
    PYTHON,
    (),
    tuple(
        scheduled(
            Calls("repeat_every", any_origin=True),
            _name(decorated_function),
            as_written,
            decorated_function,
        )
    ),
    signs=("repeat_every",),
)
DECORATED = Framework(
    "scheduling decorators",
    PYTHON,
    (),
    (Finder("job", _guessed),),
    sign_files=r"(?:jobs?|tasks?|cron|schedul\w*)(?:/\w+)?\.py$",
    sign_text=_TIMED_DECORATOR,
)
