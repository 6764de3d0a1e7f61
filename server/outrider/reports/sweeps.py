"""A sweep as a table for people, and as counts and exceptions for a model."""

from __future__ import annotations

from collections.abc import Callable

from outrider.base.citation import Citation
from outrider.base.printable import counted, printable
from outrider.base.runs import RunState
from outrider.base.sweeps import (
    NOT_EXAMINED,
    Answer,
    Item,
    Sweep,
    item_citations,
    rarer_answer,
    tally,
)
from outrider.reports.markdown import cite, code, prose

MOST_EXCEPTIONS, _MOST_LISTED = 30, 200
_NO_MODEL = "No model is set, so the items are only listed."


def tables(run: RunState) -> str:
    """Every sweep of a run, as its counts and a table."""
    return _sections(run, _table)


def lists(run: RunState) -> str:
    """The same with a list for each table, since a terminal's columns would cut paths short."""
    return _sections(run, lambda _, items: verdict_lines(items))


def citations(run: RunState) -> list[Citation]:
    """What the tables cite."""
    return list({at.label: at for at in item_citations(run.items)}.values())


def rows(run: RunState, sweep: Sweep) -> list[Item]:
    """The items that the user asked to see, with those that need a look first."""
    items, only = run.items_of(sweep), run.request.only
    order = [rarer_answer(items), "unclear", NOT_EXAMINED, "yes", "no"]
    wanted = [item for item in items if only in (None, item.outcome)]
    return sorted(wanted, key=lambda item: order.index(item.outcome))


def exceptions(items: list[Item], wanted: Answer | None) -> list[Item]:
    """Those with the wanted answer, or else the rarer one, and then all that are in doubt."""
    wanted = wanted or rarer_answer(items)
    found = [at for at in items if at.answer in (wanted, "unclear", None) or at.unread_lines]
    return sorted(found, key=lambda at: (at.answer != wanted, at.answer is None))


def digest(
    run: RunState, sweep: Sweep, wanted: Answer | None = None, most: int = MOST_EXCEPTIONS
) -> str:
    """The counts and the first `most` exceptions. It is no longer for more items."""
    items = run.items_of(sweep)
    found, most = exceptions(items, wanted), most if run.model else _MOST_LISTED
    more = len(found) - most
    parts = [
        summary(run, sweep),
        verdict_lines(found[:most]),
        f"[{more:,} more such items are only in the table.]" * (more > 0),
        "An item that is unclear or not examined is not known to be fine: say so."
        * any(item.answer in ("unclear", None) for item in items),
    ]
    return "\n".join(filter(None, parts))


def verdict_lines(items: list[Item]) -> str:
    return "\n".join(f"- {_name(item)} at {_place(item)}: {_verdict(item)}" for item in items)


def _sections(run: RunState, layout: Callable[[RunState, list[Item]], str]) -> str:
    """A sweep that a main agent started has a heading."""
    blocks = []
    for sweep in run.sweeps:
        if run.request.kind != "sweep":
            blocks.append(f"## Sweep over {code(sweep.over)}: {prose(sweep.question)}")
        blocks.append(prose(summary(run, sweep)))
        if items := rows(run, sweep):
            blocks.append(layout(run, items))
    return "\n\n".join(blocks)


def _table(run: RunState, items: list[Item]) -> str:
    columns = ["Item", "Place", "Verdict"][: 3 if run.model else 2]
    body = [[_name(item), _place(item), _verdict(item)] for item in items]
    return "\n".join(_row(row[: len(columns)]) for row in (columns, ["---"] * 3, *body))


def _name(item: Item) -> str:
    return code(item.name) + (item.note and f" ({item.note})")


def _row(cells: list[str]) -> str:
    return "| {} |".format(" | ".join(cell.replace("|", "\\|") for cell in cells))


def summary(run: RunState, sweep: Sweep) -> str:
    """The counts, and all that limits them, as plain text."""
    items = run.items_of(sweep)
    reused = sum(item.reused for item in items)
    in_part = sum(item.unread_lines > 0 for item in items)
    remarks = [
        f"{tally(items)}." if run.model else f"{counted(len(items), 'item')}. {_NO_MODEL}",
        f"{counted(reused, 'verdict')} kept from an earlier run." * bool(reused),
        f"{counted(in_part, 'item')} read only in part." * bool(in_part),
    ]
    return " ".join([*filter(None, remarks), *sweep.notes])


def _place(item: Item) -> str:
    path = printable(item.path)
    return cite(path, item.line) if item.place else f"{code(path)} (deleted)"


def _verdict(item: Item) -> str:
    unread = f" ({counted(item.unread_lines, 'line')} of it not read)" * bool(item.unread_lines)
    return (item.verdict or NOT_EXAMINED) + unread
