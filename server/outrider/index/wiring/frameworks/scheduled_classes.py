"""Classes whose base is named as a scheduled job's is, for schedulers that no rule knows."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from outrider.index.wiring.mentions import declared, end_at, modules_with
from outrider.index.wiring.messages import method, schedule_note
from outrider.index.wiring.model import Found
from outrider.index.wiring.rows import Finder, Framework
from outrider.index.wiring.terms import Reading

_BASES = (
    "CronTask CronJob CronJobBase ICronJob ScheduledJob ScheduledTask IScheduledJob "
    "IScheduledTask PeriodicJob RecurringJob TimedJob"
)
_RUN = method("perform", "run", "execute", "handle", "do", "Execute", "ExecuteAsync", "Run")


def _subclasses(reading: Reading) -> Iterator[Found]:
    names = _BASES.split()
    derives = rf"\bclass\s+\w+[^{{;=]{{0,200}}?\b(?:{'|'.join(names)})\b"
    for module in modules_with(reading, "", _BASES, derives):
        for holder in (one for one in declared(module) if one.is_class and one.name):
            bases = (holder.at(base).name for base in holder.decl.bases) if holder.decl else ()
            base = next((name for name in bases if name in names), "")
            for run in _RUN(holder) if base else ():
                note = schedule_note(f"a guess, from its base {base}")
                end = replace(end_at("declares", holder, confirmed=False), note=note)
                yield Found("job", holder.name, end)
                yield Found("job", holder.name, end_at("handles", run, confirmed=False))


SCHEDULED_CLASSES = Framework(
    "scheduled classes", "", (), (Finder("job", _subclasses),), signs=tuple(_BASES.split())
)
