"""Jobs in Python: Celery with its beat, Dramatiq, Huey, RQ, APScheduler and background tasks."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator

from outrider.index import facts
from outrider.index.queries.symbols import module_names
from outrider.index.wiring import picks
from outrider.index.wiring.declarations import callers, declarations, written
from outrider.index.wiring.mentions import matches, modules_with
from outrider.index.wiring.messages import as_written, run_by, scheduled, scheduled_in
from outrider.index.wiring.model import End, Found
from outrider.index.wiring.origins import origins
from outrider.index.wiring.picks import Pick, argument, decorated_function, first, then
from outrider.index.wiring.rows import PYTHON, Calls, Finder, Framework, Wired
from outrider.index.wiring.sites import Search
from outrider.index.wiring.terms import Reading, Term
from outrider.index.wiring.texts import texts_of
from outrider.index.wiring.tracing import entry, functions

_MAX_WRAPPERS = 8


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


def _plain(names: str, function: Pick, of: str = "") -> tuple[Wired, Wired]:
    """The rows for a call that is given any function to run later."""
    at, run = Calls(names, of=of), run_by(function)
    return Wired(at, "job", "sends", _name(run)), _declared(at, run)


_RECEIVER = _name(then(picks.receiver, _task))
_GIVEN = run_by(argument(0, "func", "f"))
CELERY: Framework = Framework(
    "Celery",
    PYTHON,
    ("celery",),
    (
        *_tasks("task shared_task periodic_task", lambda: CELERY),
        Wired(
            Calls("delay apply_async delay_on_commit s si signature", any_origin=True),
            "job",
            "sends",
            _RECEIVER,
        ),
        Wired(Calls("send_task signature"), "job", "sends", argument(0, "name")),
        Finder("job", _beat),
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
            Calls("send send_with_options delay enqueue schedule", any_origin=True),
            "job",
            "sends",
            _RECEIVER,
            only_joins=True,
        ),
        _declared(Calls("delay", any_origin=True), then(picks.receiver, _task)),
        *_plain("enqueue enqueue_call async_task", argument(0, "func", "f")),
        *_plain("enqueue_at enqueue_in", argument(1)),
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
            Calls("add_job scheduled_job add_schedule"),
            _name(first(decorated_function, _GIVEN)),
            as_written,
            first(decorated_function, _GIVEN),
        )
    ),
)
