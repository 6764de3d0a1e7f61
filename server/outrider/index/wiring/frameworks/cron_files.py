"""Schedules outside the code: crontabs, Kubernetes, GitHub Actions, Vercel and systemd's timers."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from outrider.index.wiring.config_files import contents, keys
from outrider.index.wiring.mentions import numbered
from outrider.index.wiring.messages import scheduled_in
from outrider.index.wiring.model import Found
from outrider.index.wiring.rows import Finder, Framework
from outrider.index.wiring.terms import Reading

_CRONTABS = r"(?:^|/)(?:[\w.-]*crontab(?:\.txt)?|cron\.d/[^/]+|[\w.-]+\.cron|cron)$"
_MANIFESTS = r"(?i)(?:^|/)(?:\.github/workflows/[^/]+|[\w/.-]*cron[^/]*)\.ya?ml$"
_VERCEL, _TIMERS = r"(?:^|/)vercel\.json$", r"\.timer$"
_ENTRY = r"(?m)^[ \t]*(@[a-z]+|[\d*][\d*/,-]*(?:[ \t]+[\w*/,-]+){4})[ \t]+(\S.*)"
_TIMER = r"(?m)^On(?:Calendar|UnitActiveSec)=(.*)"
_MAX_NAME = 80


def _schedules(reading: Reading) -> Iterator[Found]:
    for path, content in contents(reading, _CRONTABS):
        for line, found in numbered(content, _ENTRY):
            command = re.sub(r"\b\w+=\S*\s*|\s*\d?>.*", "", found[2])  # a variable may be a secret
            yield scheduled_in(path, command.strip()[:_MAX_NAME], found[1], line)
    for path, content in contents(reading, _MANIFESTS):
        for key in keys(path, content):
            if key.names in (("on", "schedule", "cron"), ("spec", "schedule")):
                yield scheduled_in(path, PurePosixPath(path).stem, key.value, key.line)
    for path, content in contents(reading, _VERCEL):
        for line, entry in numbered(content, r'"schedule"\s*:\s*"([^"]*)"'):
            around = content[content.rfind("{", 0, entry.start()) : content.find("}", entry.end())]
            for url in re.findall(r'"path"\s*:\s*"([^"]*)"', around):
                yield scheduled_in(path, url, entry[1], line)
    for path, content in contents(reading, _TIMERS):
        for line, found in numbered(content, _TIMER):
            yield scheduled_in(path, PurePosixPath(path).stem, found[1], line)


CRON = Framework(
    "cron",
    "",
    (),
    (Finder("job", _schedules),),
    sign_files="|".join(
        f"(?i:{at.removeprefix('(?i)')})" for at in (_CRONTABS, _MANIFESTS, _VERCEL, _TIMERS)
    ),
    sign_text=f"{_ENTRY}|{_TIMER.removeprefix('(?m)')}|schedule",
)
