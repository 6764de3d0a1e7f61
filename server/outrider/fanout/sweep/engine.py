"""Runs a sweep: lists the items, reuses what still stands, and sends the rest out in batches."""

from __future__ import annotations

import asyncio
from collections import deque
from copy import deepcopy
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Protocol

from msgspec import structs

from outrider.answers.sets.evidence import Evidence
from outrider.answers.sets.listing import list_items
from outrider.answers.sets.reach import reach_digests
from outrider.base.citation import Citation
from outrider.base.printable import counted, one_line, printable
from outrider.base.runs import ChildState, ItemsEvent
from outrider.base.sweeps import Item, ItemSet, Sweep, progress
from outrider.citations.check import check
from outrider.citations.shown import MAX_LINE_CHARACTERS, Shown
from outrider.fanout.budget import CAPS
from outrider.fanout.prices import Price
from outrider.fanout.run import Child, Job, Outcome, Run
from outrider.fanout.sweep import estimate, reuse
from outrider.fanout.sweep.batches import Batch, pack
from outrider.fanout.sweep.verdicts import Verdict, verdicts
from outrider.index.index import Index
from outrider.reports.markdown import cite
from outrider.reports.sweeps import verdict_lines
from outrider.workspace.files import Workspace

_PATIENCE = 8
"""After this many children in a row have failed, no more are sent out."""


class Examine(Protocol):
    async def __call__(self, child: Child, prompt: str, shown: Shown) -> tuple[Outcome, str]:
        """Runs a child. Returns how it ended, and the whole lines that it wrote, unchecked."""


@dataclass(frozen=True)
class Examiner:
    """The model that gives the verdicts."""

    model: str
    price: Price
    room: int
    """The most characters of code that a child may start with."""
    notes: int
    """Characters of the project's notes."""
    examine: Examine


async def sweep(
    run: Run, index: Index, question: str, over: str, examiner: Examiner | None
) -> tuple[Sweep, Outcome]:
    """Adds a sweep and its items to the run. With no examiner, they are only listed."""
    found = await list_items(index, ItemSet.parse(over))
    state, notes = run.state, list(map(printable, found.notes))
    about = Sweep(
        id=len(state.sweeps) + 1, question=printable(question), over=printable(over), notes=notes
    )
    state.sweeps = [*state.sweeps, about]
    reaches = [""] * len(found.items)
    if examiner:
        reaches = await index.query(partial(reach_digests, found.items))
    items = await asyncio.to_thread(_items, index.workspace, about, found.items, reaches)
    by_key = {item.key: at for item, at in zip(items, found.items, strict=True)}
    earlier = await run.earlier_items(list(by_key)) if examiner else []
    standing = await reuse.standing(index, earlier, by_key)
    left = {}
    for item, evidence in zip(items, found.items, strict=True):
        item.id = len(state.items) + 1
        if old := standing.get(item.key):
            item = structs.replace(
                deepcopy(old),
                id=item.id,
                sweep=about.id,
                line=item.line,
                place=item.place,
                child=None,
                reused=True,
            )
        else:
            left[item.id] = evidence
        state.items.append(item)
    run.changed()
    run.tell(ItemsEvent(run=state.run, items=state.items_of(about)))
    if examiner is None:
        return about, Outcome()
    return about, await _Sending(run, index.workspace, about, examiner).send(left)


def _items(
    workspace: Workspace, about: Sweep, found: list[Evidence], reaches: list[str]
) -> list[Item]:
    def place(item: Evidence) -> Citation | None:
        shown = Shown()
        for text in {at.text for at in item.passages if at.text.path == item.path}:
            shown.line(text, item.line)
        cited = check(cite(item.path, item.line), shown, workspace).citations
        return next((at for at in cited if at.verified), None)

    return [
        Item(
            id=0,
            sweep=about.id,
            path=at.path,
            line=at.line,
            name=one_line(at.name, 200),
            note=at.note,
            place=place(at),
            key=key,
        )
        for at, key in zip(found, reuse.keys(about.question, found, reaches), strict=True)
    ]


@dataclass
class _Sending:
    """The batches of one sweep on their way to children."""

    run: Run
    workspace: Workspace
    about: Sweep
    examiner: Examiner
    _queue: deque[Batch] = field(default_factory=deque)
    _failures: int = 0
    """In a row."""
    _halted_by: ChildState | None = None
    """The child whose failure all later ones would share."""

    async def send(self, left: dict[int, Evidence]) -> Outcome:
        run, examiner, slots = self.run, self.examiner, self.run.settings.max_parallel
        batches = await asyncio.to_thread(pack, left, examiner.room, slots)
        likely = estimate.estimate(batches, examiner.price, examiner.notes)
        shortfall, total = estimate.shortfall(run, likely), len(run.state.items_of(self.about))
        reused = f", {total - len(left):,} unchanged since their verdicts" * (total > len(left))
        batched = f"{len(left):,} to examine in {counted(len(batches), 'batch', 'batches')}"
        cost = f"{batched}: {estimate.in_words(likely)}." if left else "Nothing to examine."
        self.about.plan = f"{counted(total, 'item')}{reused}. {cost} {shortfall}".strip()
        run.changed()
        if shortfall and not await estimate.is_wanted(run, self.about.plan):
            return Outcome(status="cancelled", cause=f"Not started. {self.about.plan}")
        self._queue += batches
        self._show_progress()
        # Twice as many as can run, so that a slot never waits for a child to be stored.
        await asyncio.gather(*(self._lane() for _ in range(min(2 * slots, len(batches)))))
        return self._outcome()

    async def _lane(self) -> None:
        while self._queue and not self._halted_by:
            batch = self._queue.popleft()
            work = partial(self._examine, batch)
            job = Job(batch.title, work, self.examiner.model, sweep=self.about.id)
            [child] = await self.run.fan_out([job])
            missed = [at for at in batch.items if self.run.state.items[at - 1].answer is None]
            has_failed = child.status in ("failed", "stalled")
            self._failures = self._failures + 1 if has_failed else 0
            is_lasting = child.remedy and (child.remedy.kind == "key" or child.remedy.name in CAPS)
            if has_failed and (is_lasting or self._failures >= _PATIENCE):
                self._halted_by = self._halted_by or child
            if child.status != "cancelled":
                self._queue += batch.second_tries(missed)

    async def _examine(self, batch: Batch, child: Child) -> Outcome:
        """Verdicts enter the run before the child ends, so that they are stored with it."""
        if self._halted_by:
            return Outcome(status="cancelled", cause="The sweep had stopped.")
        items, evidence = self.run.state.items, list(batch.items.values())
        self._update([structs.replace(items[at - 1], child=child.child_id) for at in batch.items])
        prompt = batch.prompt(self.about.question, shown := Shown(), self.examiner.room)
        given = shown.copy()
        outcome, written = await self.examiner.examine(child, prompt, shown)
        if not child.state.live:  # it was left behind
            return outcome
        shared, judged = reuse.looked_up(shown, given, self.examiner.model), []
        for place, verdict in verdicts(written, evidence, shown, self.workspace).items():
            if verdict.is_backed or batch.is_second_try:
                item = _judged(items[list(batch.items)[place] - 1], verdict)
                item.unread_lines = _unread(evidence[place], shown)
                if verdict.is_backed:
                    item.basis = reuse.basis(evidence[place], verdict.citations, shared)
                judged.append(item)
        self._update(judged)
        self._show_progress()
        if missed := len(evidence) - len(judged):
            cause = outcome.cause or f"It gave no cited verdict for {counted(missed, 'item')}."
            status = "partial" if outcome.status == "completed" else outcome.status
            outcome = replace(outcome, status=status, cause=cause)
        else:  # even if it had to sum up
            outcome = Outcome()
        if not judged:
            return outcome
        citations = {at.label: at for item in judged for at in item.citations}
        return replace(outcome, text=verdict_lines(judged), citations=list(citations.values()))

    def _update(self, changed: list[Item]) -> None:
        for item in changed:
            self.run.state.items[item.id - 1] = item
        self.run.tell(ItemsEvent(run=self.run.state.run, items=changed))

    def _show_progress(self) -> None:
        self.run.doing(progress(self.run.state.items_of(self.about)))

    def _outcome(self) -> Outcome:
        items = self.run.state.items_of(self.about)
        if not (missed := [item for item in items if item.answer is None]):
            return Outcome()
        children = [at for at in self.run.state.children if at.sweep == self.about.id and at.cause]
        last_asked = {item.child for item in missed}
        why = self._halted_by or next((at for at in children if at.id in last_asked), None)
        lead = f"{len(missed):,} of {counted(len(items), 'item')} got no verdict. "
        remedy = why.remedy if why else None
        return Outcome(
            status="partial" if len(missed) < len(items) or not self._failures else "failed",
            cause=f"{lead}{why.cause if why else ''}".strip(),
            remedy=remedy and structs.replace(remedy, problem=lead + remedy.problem),
        )


def _judged(item: Item, verdict: Verdict) -> Item:
    """An answer that nothing backs counts as unclear."""
    answer, reason = verdict.answer, verdict.reason
    if not verdict.is_backed and answer != "unclear":
        answer, reason = "unclear", f"It said {answer}, but cited no line of this item. {reason}"
    text = f"{answer}: {reason}".strip().removesuffix(":")
    return structs.replace(item, answer=answer, verdict=text, citations=verdict.citations)


def _unread(item: Evidence, shown: Shown) -> int:
    """How many lines of an item's own file were meant for the child, and never reached it whole."""
    own = (at for at in item.passages if at.text.path == item.path)
    return sum(
        len(text.line(line)) > MAX_LINE_CHARACTERS or not shown.text_of(text.path, line, line)
        for text, first, last in own
        for line in range(first, last + 1)
    )
