"""Events in Python: the signals of Django, Blinker and Celery, and Socket.IO."""

from __future__ import annotations

from collections.abc import Iterator

from outrider.index.wiring import picks
from outrider.index.wiring.declarations import declarations
from outrider.index.wiring.mentions import end_at
from outrider.index.wiring.model import Found
from outrider.index.wiring.origins import origins
from outrider.index.wiring.picks import Pick, argument, decorated_function, first, listed
from outrider.index.wiring.rows import PYTHON, Calls, Finder, Framework, Subclasses, Unseen, Wired
from outrider.index.wiring.sites import Search
from outrider.index.wiring.terms import Reading, Term
from outrider.index.wiring.texts import texts_of
from outrider.index.wiring.tracing import trace

_SIGNAL = "Signal signal signals ModelSignal NamedSignal"
_NAMESPACES = Subclasses("Namespace AsyncNamespace ClientNamespace AsyncClientNamespace")


def _name(signal: Term) -> str:
    """The name under which it is declared, whatever it is imported as."""
    if signal.call and (given := _registered(signal)):
        return given[0]
    own = [one.name for one in declarations(signal) if one.is_variable]
    return next(iter(own or sorted(o.rpartition(".")[2] for o in origins(signal))), signal.name)


def _registered(signal: Term) -> list[str]:
    """The name by which Blinker's `signal("name")` gives the same signal anywhere."""
    made = (one for one in trace(signal) if one.call and one.name == "signal")
    return texts_of(name for one in made for name in argument(0, "name")(one))


def _named(signals: Pick) -> Pick:
    return picks.then(signals, lambda one: list(map(one.literal, [_name(one), *_registered(one)])))


def _by_sender(signals: Pick) -> Pick:
    """Django's own signals are sent by every model, so each model has a wire of its own."""

    def pick(site: Term) -> list[Term]:
        senders = argument(0 if "send" in site.name else None, "sender")(site)
        names = (one.name.rpartition(".")[2] for one in senders)  # it may be "shop.Order"
        model = "".join(name for name in names if name.lower() != name)
        return [
            site.literal(_name(one) + f" of {model}" * bool(model and not declarations(one)))
            for one in signals(site)
        ]

    return pick


def _handled(at: Calls, signals: Pick, handler: Pick) -> Wired:
    return Wired(
        at, "event", "handles", _by_sender(signals), aliases=_shared(signals), place=handler
    )


def _shared(signals: Pick) -> Pick:
    return lambda site: _named(signals)(site) if len(signals(site)) == 1 else []


def _of_model(site: Term) -> bool:
    """Whether a handler is connected to one of the signals of Django's models."""
    signals = picks.receiver if site.name == "connect" else listed(argument(0, "signal"))
    return any("db.models.signals" in origin for one in signals(site) for origin in origins(one))


def _namespaces(reading: Reading) -> Iterator[Found]:
    """A namespace of Socket.IO handles `paid` with its method `on_paid`."""
    for holder in Search(reading, SOCKETS, in_tests=False).sites(_NAMESPACES):
        for one in (one for one in holder.members if one.name.startswith("on_")):
            yield Found("event", one.name.removeprefix("on_"), end_at("handles", one))


SIGNALS = Framework(
    "signals",
    PYTHON,
    ("django.dispatch", "blinker"),
    (
        _handled(Calls("receiver"), listed(argument(0, "signal")), decorated_function),
        _handled(
            Calls("connect connect_via", of=_SIGNAL, any_origin=True),
            picks.receiver,
            first(decorated_function, argument(0, "receiver")),
        ),
        Wired(
            Calls("send send_robust asend asend_robust send_async", of=_SIGNAL, any_origin=True),
            "event",
            "sends",
            _by_sender(picks.receiver),
        ),
    ),
    signs=("django.dispatch", "blinker", "django.signals", "celery.signals"),
    unseen=(
        Unseen(Calls("receiver connect", any_origin=True, when=_of_model), "event", "model signal"),
    ),
)
SOCKETS: Framework = Framework(
    "Socket.IO",
    PYTHON,
    ("socketio", "flask_socketio"),
    (
        Wired(Calls("emit call"), "event", "sends", argument(0, "event")),
        Wired(
            Calls("on on_event"),
            "event",
            "handles",
            argument(0, "event", "message"),
            place=first(decorated_function, argument(1, "handler")),
        ),
        Finder("event", _namespaces),
        Wired(
            Calls("event"),
            "event",
            "handles",
            picks.then(decorated_function, picks.own_name),
            place=decorated_function,
        ),
    ),
)
