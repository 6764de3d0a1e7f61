"""Events in JavaScript: emitters, sockets, the DOM's custom events, NestJS and Electron."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator

from outrider.index.wiring import pages, picks
from outrider.index.wiring.declarations import ancestors, classes, declarations
from outrider.index.wiring.mentions import end_at, modules_with
from outrider.index.wiring.messages import run_by
from outrider.index.wiring.model import End, Found
from outrider.index.wiring.origins import origins
from outrider.index.wiring.patterns import HOLE
from outrider.index.wiring.picks import argument, decorated_function
from outrider.index.wiring.rows import JAVASCRIPT, Calls, Finder, Framework, Wired
from outrider.index.wiring.sites import variants
from outrider.index.wiring.terms import Reading, Term
from outrider.index.wiring.texts import texts_of
from outrider.index.wiring.tracing import entries

_EMITTING = "emit emitAsync emitWithAck $emit"
_LISTENING = "on once addListener prependListener prependOnceListener $on $once listen"
_TO_MAIN = "send sendSync invoke postMessage"
_SOCKET = "socket"


def _emitters(reading: Reading) -> Iterator[Found]:
    """Any object's `emit` and `on`. A wire needs both, as libraries emit and listen too.

    A plain word such as `close` joins only calls that are seen to be on one emitter.
    """
    sent, heard = _by_name(reading, _EMITTING), _by_name(reading, _LISTENING)
    for name, calls in sent.items():
        emitters = [_identity(call) for call in calls]
        for call, emitter in zip(calls, emitters, strict=True):
            outermost = [call, *(one for one in call.bound.values() if one.call)][-1]
            end = end_at("sends", outermost, via=[call])
            yield Found("event", name, end, only_joins=_SOCKET not in emitter)
        for call in heard.get(name, ()):
            own = _identity(call)
            shared = [own & emitter for emitter in emitters]
            is_telling = bool(re.search(r"[a-z][A-Z]|[-_:./ ]", name))
            is_known = bool(own) and all(emitters)
            if is_telling or any(shared):
                is_sure = all(shared) or (is_telling and (any(shared) or not is_known))
                for target in _listeners(call):
                    end = end_at("handles", target, confirmed=is_sure, via=[call])
                    yield Found("event", name, end)
    for name in sorted(heard.keys() - sent.keys()):  # a server in another language may emit it
        for call in (call for call in heard[name] if _SOCKET in _identity(call)):
            for target in _listeners(call):
                yield Found("event", name, end_at("handles", target, via=[call]), only_joins=True)


def _listeners(call: Term) -> list[Term]:
    return run_by(argument(1))(call) or [call]


def _by_name(reading: Reading, methods: str) -> dict[str, list[Term]]:
    found = defaultdict[str, list[Term]](list)
    pattern = rf"\.(?:{'|'.join(map(re.escape, methods.split()))})\s*[(<]"
    for module in modules_with(reading, JAVASCRIPT, methods, pattern):
        for call in (call for method in methods.split() for call in module.calls(method)):
            is_to_parent = call.name == "$emit" and call.receiver and not call.receiver.name
            if not call.receiver or is_to_parent:
                continue
            for variant in variants(call, _is_named) if _may_be_wrapped(call) else [call]:
                for name in texts_of(variant.arguments[:1]):
                    found[name] += [variant] * (HOLE not in name)
    return found


def _may_be_wrapped(call: Term) -> bool:
    """Whether it emits, on a socket, whatever its function is given. Callers are slow to find."""
    is_given = any(one.is_parameter for at in call.arguments[:1] for one in declarations(at))
    return is_given and call.name in _EMITTING.split() and _SOCKET in _identity(call)


def _is_named(call: Term) -> bool:
    return any(HOLE not in name for name in texts_of(call.arguments[:1]))


def _identity(call: Term) -> set[Hashable]:
    """What shows two calls to be on one emitter: its variable, its class, or being a socket."""
    emitter = [*call.earlier, call][0].receiver
    if not emitter:
        return set()
    may_be_socket = call.reading.store.words.holding("socket.io")  # tracing each emitter is slow
    is_socket = may_be_socket and any("socket.io" in origin for origin in origins(emitter))
    if is_socket or re.fullmatch(r"(?i)\W?(?:socket|io)", emitter.name):
        return {_SOCKET}
    held = [one for one in declarations(emitter) if not one.is_parameter]
    bases = [base for holder in classes(emitter) for base in ancestors(holder)]
    return {one.key for one in (*held, *bases)}


def _topic(call: Term) -> list[Term]:
    """An event's name. A pattern such as `{ cmd: "sum" }` is named by its values."""
    values = texts_of(value for given in call.arguments[:1] for _, value in entries(given))
    return [call.literal(" ".join(values))] if values else argument(0)(call)


def _is_custom(event: Term) -> bool:
    """The browser's own events have no punctuation in their names."""
    return any(re.search("[-_:.]", name) for name in texts_of(event.arguments[:1]))


def _listening(at: Calls, *, only_joins: bool = False) -> Wired:
    place = picks.first(decorated_function, argument(1))
    return Wired(at, "event", "handles", _topic, place=place, only_joins=only_joins)


def _in_markup(reading: Reading) -> Iterator[Found]:
    """Stimulus's listeners, as in `data-action="cart:changed->total#update"`."""
    for page in pages.pages(reading, pages.templates(reading)):
        for found in re.finditer(r"""(?<=["' ])(\w+[:-][\w:-]+)(?:@\w+)?->[\w-]+#""", page.text):
            end = End("handles", page.path, page.line(found.start()))
            yield Found("event", found[1], end, only_joins=True)


EMITTERS = Framework(
    "emitters", JAVASCRIPT, (), (Finder("event", _emitters),), signs=tuple(_EMITTING.split())
)
DOM = Framework(
    "DOM",
    JAVASCRIPT,
    (),
    (
        Finder("event", _in_markup),
        Wired(Calls("CustomEvent", any_origin=True), "event", "sends", argument(0)),
        Wired(
            Calls("Event", any_origin=True, holding=r"new Event\(", when=_is_custom),
            "event",
            "sends",
            argument(0),
        ),
        _listening(
            Calls(
                "addEventListener",
                any_origin=True,
                when=lambda call: (
                    not all(t.isalpha() and t.islower() for t in texts_of(call.arguments[:1]))
                ),
            ),
            only_joins=True,
        ),
    ),
    signs=("CustomEvent", "dispatchEvent"),
)
NEST = Framework(
    "NestJS",
    JAVASCRIPT,
    ("@nestjs/event-emitter", "@nestjs/websockets", "@nestjs/microservices"),
    (
        _listening(Calls("OnEvent SubscribeMessage EventPattern MessagePattern")),
        Wired(Calls("send", of="ClientProxy ClientKafka"), "event", "sends", _topic),
    ),
)
ELECTRON = Framework(
    "Electron",
    JAVASCRIPT,
    ("electron",),
    (
        _listening(Calls("on once handle handleOnce", of="ipcMain ipcRenderer")),
        Wired(Calls(_TO_MAIN, of="ipcRenderer"), "event", "sends", argument(0)),
        Wired(Calls("reply", of="ipcMain IpcMainEvent"), "event", "sends", argument(0)),
        Wired(
            Calls(
                "send",
                any_origin=True,
                when=lambda call: call.receiver and call.receiver.name in ("webContents", "sender"),
            ),
            "event",
            "sends",
            argument(0),
        ),
    ),
    signs=("ipcMain", "ipcRenderer"),
)
