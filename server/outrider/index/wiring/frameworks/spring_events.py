"""Events and jobs on the JVM: Spring's events, brokers and schedules, Guava's bus and Quartz."""

from __future__ import annotations

from outrider.index.wiring import picks
from outrider.index.wiring.job_names import told_apart
from outrider.index.wiring.messages import (
    as_written,
    base_names,
    method,
    qualified,
    run_by,
    scheduled,
    taken_types,
)
from outrider.index.wiring.origins import origins
from outrider.index.wiring.picks import argument, class_name, decorated_function, first, then
from outrider.index.wiring.rows import JVM, Calls, Framework, Subclasses, Wired
from outrider.index.wiring.terms import Term
from outrider.index.wiring.tracing import trace


def _bus(listening: Calls, sending: Calls) -> tuple[Wired, ...]:
    listed = class_name(picks.listed(argument(0, "value", "classes")))
    taken = first(listed, then(decorated_function, taken_types))
    return (
        Wired(listening, "event", "handles", taken, place=decorated_function),
        Wired(
            sending, "event", "sends", class_name(argument(0)), bases=then(argument(0), base_names)
        ),
    )


def _is_kept(made: Term) -> bool:
    """Whether an event is made, and not seen to be published, as when it is put in a list."""
    given = (one for call in made.calls("publishEvent") for one in call.arguments[:1])
    is_published = any(one.key == made.key for at in given for one in trace(at))
    return made.name[:1].isupper() and not (made.decorated or is_published)


def _routing_key(call: Term) -> list[Term]:
    """Rabbit takes an exchange before it. A message alone goes to a default, which has no name."""
    given = [one for one in call.arguments if not one.is_function]  # a last one edits the message
    is_rabbit = any("amqp" in origin for origin in origins(call.callee))
    if is_rabbit and len(given) > 2:
        return given[1:2]
    return call.arguments[:1] if len(call.arguments) > 1 else []


_RUN = qualified(decorated_function)
SPRING = Framework(
    "Spring",
    JVM,
    ("org.springframework",),
    (
        *_bus(
            Calls("EventListener TransactionalEventListener ApplicationModuleListener"),
            Calls("publishEvent registerEvent", any_origin=True),
        ),
        Wired(
            Calls("*Event", any_origin=True, beside="publishEvent", when=_is_kept),
            "event",
            "sends",
            picks.own_name,
            bases=base_names,
            confirmed=False,
            only_joins=True,
        ),
        Wired(
            Calls("KafkaListener RabbitListener JmsListener"),
            "event",
            "handles",
            argument(None, "topics", "queues", "destination"),
            place=picks.decorated,
        ),
        Wired(
            Calls(
                "send convertAndSend", of="KafkaTemplate RabbitTemplate AmqpTemplate JmsTemplate"
            ),
            "event",
            "sends",
            _routing_key,
        ),
        *scheduled(Calls("Scheduled"), _RUN, as_written, decorated_function),
    ),
)
BUSES = Framework(
    "EventBus",
    JVM,
    ("com.google.common.eventbus", "org.greenrobot.eventbus"),
    _bus(Calls("Subscribe"), Calls("post postSticky")),
)
_REPEATED = first(run_by(argument(0), "run"), picks.block)
EXECUTORS = Framework(
    "scheduled executor",
    JVM,
    (),
    tuple(
        scheduled(
            Calls("scheduleAtFixedRate scheduleWithFixedDelay", any_origin=True),
            told_apart(qualified(_REPEATED), _REPEATED),
            picks.nothing,
            _REPEATED,
        )
    ),
    signs=("scheduleAtFixedRate", "scheduleWithFixedDelay"),
    handler_method="run",
)
SCHEDULERS = Framework(
    "scheduler",
    JVM,
    (
        "org.quartz",
        "org.springframework.scheduling.quartz",
        "io.quarkus.scheduler",
        "io.micronaut.scheduling",
        "jakarta.ejb",
        "androidx.work",
    ),
    (
        *scheduled(Calls("Scheduled Schedule"), _RUN, as_written, decorated_function),
        Wired(
            Subclasses("Job QuartzJobBean Worker CoroutineWorker"),
            "job",
            "handles",
            picks.own_name,
            place=method("execute", "executeInternal", "doWork"),
        ),
        *scheduled(Calls("newJob"), class_name(argument(0)), picks.nothing),
        Wired(
            Calls("OneTimeWorkRequestBuilder PeriodicWorkRequestBuilder"),
            "job",
            "sends",
            then(picks.type_argument(), picks.own_name),
        ),
    ),
)
