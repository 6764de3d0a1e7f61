"""What a branch affects: its changed symbols, what reaches them, and what they left behind."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import partial
from itertools import islice

from outrider.answers import branch_reach, unseen, wires
from outrider.answers.answer import (
    Block,
    Code,
    Diff,
    Listing,
    Pending,
    Phrase,
    Row,
    joined,
    names,
    quote,
    sentence,
)
from outrider.answers.branch_reach import NAMES, ROWS, Followed, name_of
from outrider.answers.impact import LIMITS, stops
from outrider.answers.intent import DiffPlace
from outrider.base.printable import counted
from outrider.index.changes.comparison import Comparison, compare
from outrider.index.changes.stranded import Stranded
from outrider.index.changes.symbols import ChangedSymbol
from outrider.index.index import Index
from outrider.index.queries.symbols import role, role_of
from outrider.index.snapshot import Snapshot
from outrider.index.wiring import links

_DIFF_ROWS = 150
_HOW = {"re-signed": "with other parameters"}
_FAULTS = {
    "gone": " is no longer there",
    "inherited": " is no longer there, unless a base outside the workspace has it",
    "arguments": " no longer takes these arguments",
    "loose": " now has more or fewer parameters than this passes",
    "shifted": " has parameters of another type or order, and this call is as it was",
    "overload": " no longer takes these arguments, so they go to another overload",
    "unknown": " may be what this means, and if so it no longer fits",
    "text": " is no longer there, and this text names it",
}


async def sections(
    index: Index, base: str | Mapping[str, str], within: Sequence[str] = (), diff: DiffPlace = None
) -> list[Pending]:
    """The sections of the answer, the most pressing first. `base` is as `compare` takes it."""
    found = await compare(index, base, within)
    if not found.files:
        advice = " Name a branch or commit to compare with." * (not base)
        return [
            Pending.of("changes", "Changes", ("Nothing differs from ", _since(found), ".", advice))
        ]
    followed, lines = Followed(found), [Pending("diff", "Changed lines", partial(_diff, found))]
    return [
        Pending("changes", "Changes", partial(_changes, found)),
        *[Pending("left behind", "Left behind", partial(_left_behind, found))]
        * any(at.former for at in found.symbols),
        *lines * (diff == "early"),
        Pending("entries", "Routes, jobs and screens", partial(branch_reach.entries, followed)),
        Pending("callers", "Callers", partial(branch_reach.callers, followed)),
        Pending("tests", "Tests to run", partial(branch_reach.tests, followed)),
        Pending("untested", "Reached by no test", partial(branch_reach.untested, followed)),
        *lines * (diff == "late"),
        Pending("limits", "Not followed", partial(_limits, followed)),
    ]


def _since(found: Comparison) -> Phrase:
    if found.bases in ([], ["HEAD"]):
        return "the last commit"
    return "the merge base with ", joined(map(Code, found.bases), " and ")


def _changes(found: Comparison, snapshot: Snapshot) -> list[Block]:
    own = [at for at in found.symbols if not any(role_of(at.symbol))]
    hows = Counter(_HOW.get(at.how, at.how) for at in own)
    counts = ", ".join(f"{number:,} {how}" for how, number in hows.items())
    lead = f"{counted(len(found.files), 'file')} changed since ", _since(found), ". "
    tally = f"{counted(len(own), 'symbol')} outside the tests: {counts}." if own else ""
    return [(lead, tally), Listing("", [_change_row(snapshot, at) for at in own], 2 * ROWS)]


def _change_row(snapshot: Snapshot, change: ChangedSymbol) -> Row:
    symbol, former = change.symbol, change.former
    name = Code(name_of(symbol))
    if change.how == "removed":
        return Row(None, symbol, name, ("removed from ", Code(symbol.path)))
    note: Phrase = _HOW.get(change.how, change.how)
    if former and change.how == "renamed":
        note = "renamed from ", Code(former.name)
    elif former and former.path != symbol.path:
        note = "" if change.how == "moved" else (note, ", "), "moved from ", Code(former.path)
    return Row(quote(snapshot, symbol.span), symbol, name, note)


def _diff(found: Comparison, _: Snapshot) -> list[Block]:
    """The first lines that differ, those of source before those of tests and copies."""
    changes = [found.files[path].change for path in sorted(found.files, key=role)]
    rows = [*islice(((at, row) for at in changes for row in at.rows()), _DIFF_ROWS + 1)]
    return [Diff(rows[:_DIFF_ROWS], len(changes), is_cut=len(rows) > _DIFF_ROWS)]


def _left_behind(found: Comparison, snapshot: Snapshot) -> list[Block]:
    def row(at: Stranded) -> Row:
        note: Phrase = Code(name_of(at.change.former or at.change.symbol)), _FAULTS[at.fault]
        if at.change.how == "renamed" and at.fault in ("gone", "inherited", "text", "unknown"):
            note = note, ". Its new name is ", Code(at.change.symbol.name)
        within = None if at.within.kind == "module" else at.within
        return Row(quote(snapshot, at.span), within, note=note)

    doubts = _doubts(found)
    if not found.stranded:
        return ["No use is known to need an old name, place or list of parameters.", doubts]
    groups: dict[str, list[Row]] = {"Broken": [], "To check": [], "Of unknown type": []}
    for at in sorted(
        found.stranded, key=lambda at: (role_of(at.within), at.within.kind == "module")
    ):
        doubt = "Of unknown type" if at.fault == "unknown" else "To check"
        groups["Broken" if at.confirmed else doubt].append(row(at))
    return [*(Listing(title, rows, ROWS) for title, rows in groups.items()), doubts]


def _doubts(found: Comparison) -> Phrase:
    if not found.doubtful:
        return ""
    named = names((name_of(at.change.former or at.change.symbol) for at in found.doubtful), NAMES)
    places = names((at.span.path for at in found.doubtful), NAMES)
    return "Uses on receivers of unknown type share a name with ", named, ", in ", places, "."


def _limits(followed: Followed, snapshot: Snapshot) -> list[Block]:
    found = followed.comparison
    changes = [at.change for at in found.files.values()]
    told = {at.path for change in found.symbols for at in (change.symbol, change.former) if at}
    rest = [at.path for at in changes if at.path not in told and not at.unseen]
    beyond = [name for at in followed.subjects for name in stops(at.reach(snapshot))]
    tops = [at.symbol.path for at in followed.subjects if at.symbol.kind == "module"]
    unchecked = list(map(name_of, found.unchecked))
    lists = {
        "Changed, but in no symbol, so what reads them is not known: ": rest,
        "Changed at the top level, which runs for whatever imports the file: ": tops,
        "Too many changes to follow, so compare with a nearer commit for: ": followed.left_out,
        "Not checked for uses left behind, as they or their uses are too many: ": unchecked,
        f"The search stops {LIMITS}. More may lie beyond ": beyond,
    }
    reached = (one for at, _ in followed.affected for one in at.reach(snapshot).everything())
    kinds = links.running_in(snapshot, {*found.files, *(at.use.span.path for at in reached)})
    failed = [at for at in changes if at.unseen]
    return [
        *((Code(at.path or "."), f" was not compared: {at.unseen}.") for at in failed),
        *(sentence(lead, items, NAMES) for lead, items in lists.items()),
        *(why for kind in kinds for why in wires.missing(snapshot, kind, is_asked=False)),
        unseen.not_read(snapshot, only_code=True),
        "Ignored, secret, binary and very large files are not compared. Nor are return types, "
        "or the senders of a route that is gone.",
    ]
