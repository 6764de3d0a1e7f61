"""Jobs and events of Rails: Active Job, Sidekiq, mailers, their schedules, and notifications."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator

from outrider.index import facts
from outrider.index.wiring import picks
from outrider.index.wiring.config_files import Key, contents, keys
from outrider.index.wiring.declarations import holder_of, written
from outrider.index.wiring.mentions import declared, end_at, modules_with
from outrider.index.wiring.messages import (
    as_written,
    chain_start,
    method,
    named_classes,
    qualified,
    scheduled,
    scheduled_in,
)
from outrider.index.wiring.model import Found
from outrider.index.wiring.picks import argument, then
from outrider.index.wiring.rows import RUBY, Calls, Finder, Framework, Subclasses, Wired
from outrider.index.wiring.terms import Reading, Term
from outrider.index.wiring.texts import texts_of
from outrider.index.wiring.tracing import entry

_SCHEDULES = r"(?:^|/)config/(?:recurring|schedule|sidekiq\w*|\w*_schedule)\.ya?ml(?:\.erb)?$"
_ENQUEUING = "perform_later perform_now perform_async perform_in perform_at perform_bulk"
_TIMES = ("schedule", "cron", "every", "interval", "at", "in")


def _constant(pick: picks.Pick) -> picks.Pick:
    return picks.edited(qualified(pick), lambda name: name.replace(".", "::"))


def _class(site: Term) -> list[Term]:
    """An `include` is filed as an extension of the class that it is written in."""
    return [site.at(site.decl.value) if site.decl and site.decl.kind == "extension" else site]


def _job(call: Term) -> list[Term]:
    """With no class before it, the job enqueues itself."""
    return then(chain_start, named_classes)(call) or picks.enclosing_class(call) * any(
        isinstance(one.expr, facts.This | facts.TypeOf) or one.name == "class"
        for one in chain_start(call)
    )


def _mail(call: Term) -> list[Term]:
    """The `welcome` of `UserMailer.with(…).welcome.deliver_later`."""
    holders = then(chain_start, named_classes)(call)
    return [one for c in call.earlier[-1:] for holder in holders for one in method(c.name)(holder)]


def _schedules(reading: Reading) -> Iterator[Found]:
    for path, content in contents(reading, _SCHEDULES):
        entries = defaultdict[tuple[str, ...], dict[str, Key]](dict)
        found = keys(path, content)
        for key in found:
            entries[key.names[:-1]][key.names[-1].lstrip(":")] = key
        for key in found:
            given = entries[key.names]
            times = [given[name] for name in _TIMES if name in given]
            if not times or any(entries[time.names] for time in times):
                continue
            named = given.get("class") or given.get("command") or key
            name = named.value if "class" in given else key.names[-1]
            yield scheduled_in(path, name.lstrip(":"), times[0].value, times[0].line, named.line)
            if "command" in given:
                for one in _command(reading, named.value):
                    yield Found("job", name, end_at("handles", one))


def _good_job(reading: Reading) -> Iterator[Found]:
    """The maps with a `cron` and a `class` that GoodJob is configured with."""
    for module in modules_with(reading, RUBY, "good_job", r"\bcron:"):
        module.file.facts.extract_naming("cron")
        for one in written(module):
            for when in (at for at in entry(one, "cron") if at.line):
                for name in texts_of(entry(one, "class")):
                    yield scheduled_in(module.file.path, name, when.name, when.line)


def _command(reading: Reading, code: str) -> Iterator[Term]:
    """The method that a line of Ruby such as `Stats.fill` ends in."""
    if found := re.fullmatch(r"(?:\w*::)*(\w+)\.(?:.*\.)?(\w+[!?]?)(?:\(.*\))?", code.strip()):
        for module in modules_with(
            reading, RUBY, found[1], rf"(?:class|module) [\w:]*{found[1]}\b"
        ):
            for one in declared(module):
                if one.name == found[2] and (holder := holder_of(one)) and holder.name == found[1]:
                    yield one


def _every(call: Term) -> list[Term]:
    takers = (one.taker for one in call.around if one.taker and one.taker.name == "every")
    return [text for taker in takers for text in as_written(taker)]


_PERFORM = method("perform")
_MAILED = Calls("deliver_later deliver_later!", any_origin=True)
JOBS = Framework(
    "Active Job, Sidekiq",
    RUBY,
    ("ActiveJob", "Sidekiq"),
    (
        *(
            Wired(at, "job", "handles", _constant(_class), place=then(_class, _PERFORM))
            for at in (Subclasses("Base"), Subclasses("Job Worker"))
        ),
        Wired(Calls(_ENQUEUING, any_origin=True), "job", "sends", _constant(_job)),
        Wired(
            Calls("*Job *Worker", any_origin=True, beside="perform_all_later enqueue"),
            "job",
            "sends",
            _constant(then(lambda call: [call.callee], named_classes)),
            only_joins=True,
        ),
        Wired(_MAILED, "job", "sends", qualified(_mail)),
        Wired(_MAILED, "job", "handles", qualified(_mail), place=_mail),
        Finder("job", _schedules),
        Finder("job", _good_job),
        *scheduled(
            Calls("runner rake command", any_origin=True, files=r"config/schedule\.rb$"),
            picks.edited(argument(0), lambda code: re.sub(r"\.perform_\w+.*", "", code)),
            _every,
        ),
    ),
    signs=("ActiveJob", "Sidekiq", "deliver_later"),
    sign_files=rf"{_SCHEDULES}|config/schedule\.rb$",
)
NOTIFICATIONS = Framework(
    "Active Support",
    RUBY,
    ("ActiveSupport.Notifications",),
    (
        Wired(Calls("instrument publish"), "event", "sends", argument(0)),
        Wired(
            Calls("subscribe monotonic_subscribe"),
            "event",
            "handles",
            argument(0),
            place=argument(-1),
        ),
    ),
)
