"""Jobs in Go: channels of work, tickers, cron libraries and Asynq."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from functools import partial

from outrider.index import facts
from outrider.index.wiring import picks
from outrider.index.wiring.job_names import told_apart
from outrider.index.wiring.mentions import end_at, matches, modules_with, on_line
from outrider.index.wiring.messages import as_written, qualified, run_by, scheduled
from outrider.index.wiring.model import Found, WireKind
from outrider.index.wiring.picks import argument
from outrider.index.wiring.rows import GO, Calls, Finder, Framework, Wired
from outrider.index.wiring.terms import Reading, Term
from outrider.index.wiring.tracing import trace

_CARRIED: dict[WireKind, str] = {
    "job": r"\w*(?:[Jj]ob|[Tt]ask|[Ww]ork)\w*",
    "event": r"\w*(?:[Ee]vent|[Mm]essage|[Nn]otification)",
}
_OPERATION = r"(\w+)(?<!chan)(?<!case)(?<!return) <- |(?:<-|\brange )(?!chan\b)(?:\w+\.)*(\w+)"


def _channels(kind: WireKind, reading: Reading) -> Iterator[Found]:
    """Channels are joined by what they carry. With several of one type, a sender is a guess."""
    declaring = rf"\bchan(?:<-)? \*?(?:\w+\.)?({_CARRIED[kind]})\b"
    modules = modules_with(reading, GO, "chan", declaring)
    made = Counter(m[1] for one in modules for _, m in matches(one, rf"make\({declaring}"))
    for module in modules:
        for line, found in matches(module, _OPERATION):
            refs = [ref for ref in module.file.facts.refs(found[1] or found[2]) if ref.line == line]
            for name in {name for ref in refs for name in _carried(module.at(ref.expr))}:
                if not re.fullmatch(_CARRIED[kind], name):
                    continue
                place = on_line(module, line)
                end = end_at("sends", place, confirmed=made[name] <= 1)
                if found[2]:
                    end = end_at("handles", _function_at(place), via=[place])
                yield Found(kind, f"chan {name}", end, (name,))


def _carried(channel: Term) -> Iterator[str]:
    for one in trace(channel, lambda at: bool(at.decl and at.decl.type)):
        kind = one.decl.type if one.decl else getattr(one.expr, "annotation", None)
        if isinstance(kind, facts.Apply) and one.at(kind).name == "channel":
            yield one.at(kind.arguments[0]).name


def _function_at(place: Term) -> Term:
    decls = enumerate(place.file.facts.decls)
    around = (n for n, decl in decls if decl.first_line <= place.line <= decl.last_line)
    functions = [one for n in around if (one := place.at(facts.Declared(n))).is_function]
    return max(functions, key=lambda one: one.position, default=place)


def _every(call: Term) -> list[Term]:
    return [call.literal(f"every {one.name}") for one in as_written(call)]


_LAST = argument(-1)
STANDARD = Framework(
    "Go",
    GO,
    ("time",),
    (
        *(Finder(kind, partial(_channels, kind)) for kind in _CARRIED),
        *scheduled(Calls("Tick NewTicker"), qualified(picks.block), _every, picks.block),
    ),
    signs=("chan", "Tick", "NewTicker"),
)
CRON = Framework(
    "cron library",
    GO,
    ("github.com/robfig/cron", "github.com/go-co-op/gocron"),
    (
        *scheduled(
            Calls("AddFunc AddJob"),
            told_apart(qualified(run_by(_LAST, "Run")), _LAST),
            argument(0),
            _LAST,
        ),
        *scheduled(
            Calls("Do NewTask"),
            told_apart(qualified(run_by(argument(0))), argument(0)),
            picks.nothing,
            argument(0),
        ),
    ),
    handler_method="Run",
)
ASYNQ = Framework(
    "Asynq",
    GO,
    ("github.com/hibiken/asynq",),
    (
        Wired(Calls("NewTask"), "job", "sends", argument(0)),
        *scheduled(Calls("Register"), picks.then(argument(1), trace, argument(0)), argument(0)),
        Wired(Calls("Handle HandleFunc"), "job", "handles", argument(0), place=argument(1)),
    ),
    handler_method="ProcessTask",
)
