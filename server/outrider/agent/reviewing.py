"""Makes sure that a review covers a diff which is too large for the reviewer to read."""

from __future__ import annotations

import asyncio
import re
from contextlib import suppress
from dataclasses import dataclass, field, replace
from difflib import unified_diff
from functools import partial
from itertools import accumulate
from typing import TYPE_CHECKING

from outrider.agent.deps import Deps
from outrider.agent.sweeping import delegate_sweep, swept
from outrider.answers.review_scope import asked_about
from outrider.answers.sets.changes import spelled
from outrider.base.errors import OutriderError
from outrider.base.printable import one_line
from outrider.base.requests import Request
from outrider.base.sweeps import Answer, Item, ItemSet
from outrider.base.user import Finding
from outrider.citations.inert import parse
from outrider.fanout.run import Outcome
from outrider.reports import review
from outrider.workspace.branches import bases_for_review
from outrider.workspace.changes import Change, TooManyChanges, changes

if TYPE_CHECKING:
    from outrider.agent.team import Team

TOOLS = frozenset({"diff", "finding", "sweep"})
"""An agent that has all of these is a reviewer that can sweep."""
_MOST_CHARACTERS = 30_000
_QUESTION = (
    "Does this change have a fault: wrong behaviour, a broken caller, an unhandled error or a "
    "security hole? Style is no fault."
)
_SWEPT = """\
The diff against {base} is too large to read, so children were asked of each change whether it has \
a fault. Each yes is already marked as a finding. Check those that you can, and give the counts in \
your verdict. Another call of `diff` shows the pages.

{digest}"""


@dataclass
class Review:
    """Which diffs one turn of a reviewer has swept, and what that left out."""

    team: Team
    bases: list[str]
    """What the user most likely wants to compare with, in each repository."""
    within: list[str]
    """The files and folders that the user asked about. Empty for all."""
    may_sweep: bool
    has_chosen_a_base: bool = False
    _swept: set[tuple[Change, ...]] = field(default_factory=set)
    _shortfall: Outcome | None = None

    @classmethod
    async def of(cls, team: Team, request: Request, is_a_follow_up: bool) -> Review:
        """A follow-up that asks for no further review sweeps only if its model chooses to."""
        asked, bases = " ".join(request.prompts), []
        with suppress(OutriderError):  # `diff` says why
            found = await asyncio.to_thread(bases_for_review, team.index.workspace, asked)
            bases = list(dict.fromkeys(found.values()))
        within = await team.index.query(partial(asked_about, request, bases))
        is_asked = not is_a_follow_up or re.search(r"(?i)\breview\b", asked)
        return cls(team, bases, within, bool(is_asked))

    async def diff(self, deps: Deps, base: str, skip: int) -> str:
        """The `diff` tool: a page of what the user asked about, or what a sweep found there."""
        return await self._sweep_if_large(deps, base) or await review.diff(
            deps.index, deps.shown, base, skip, deps.room, self.within
        )

    async def sweep(self, deps: Deps, question: str, over: str, wanted: Answer | None) -> str:
        """The `sweep` tool, whose changes are those that the user asked about."""
        kind, argument = ItemSet.parse(over)
        if kind == "changes" and "--" not in argument.split():
            over = spelled(argument, self.within)
        return await delegate_sweep(self.team, deps, question, over, wanted)

    async def _sweep_if_large(self, deps: Deps, base: str) -> str:
        """What a sweep of the diff found. Empty if the diff can be read, or was swept before."""
        if not self.may_sweep:
            return ""
        try:
            found = tuple(await changes(deps.index.workspace, base, self.within))
        except TooManyChanges as error:
            self._shortfall = Outcome(cause=str(error))
            raise
        self.has_chosen_a_base |= bool(base and found)
        most = min(self.team.main_model.room, _MOST_CHARACTERS)
        if not await asyncio.to_thread(_is_longer, found, most) or found in self._swept:
            return ""
        self._swept.add(found)
        base, run = base or "HEAD", deps.node.run
        try:
            about, outcome, digest = await swept(
                self.team, deps, _QUESTION, spelled(base, self.within), "yes"
            )
        except OutriderError as error:
            self._shortfall = Outcome(cause=str(error))
            raise
        if outcome.status != "completed":
            self._shortfall = outcome
        marked = run.state.findings or []
        faults = [_finding(at) for at in run.state.items_of(about) if at.answer == "yes"]
        run.state.findings = [*marked, *(at for at in faults if at and at not in marked)]
        run.changed()
        return _SWEPT.format(base=base, digest=digest)

    async def sweep_what_was_asked(self, deps: Deps) -> str:
        """The same for the diff that the user meant, unless the reviewer chose one itself."""
        if self.has_chosen_a_base:
            return ""
        try:
            found = [await self._sweep_if_large(deps, at) for at in self.bases]
        except OutriderError:  # there is no history, or the cause is kept as the shortfall
            return ""
        return "\n\n".join(filter(None, found))

    def ending(self, outcome: Outcome) -> Outcome:
        """A review that left changes unexamined is partial, whatever the reviewer says."""
        if not self._shortfall or outcome.status != "completed":
            return outcome
        cause = f"Not every change was reviewed. {self._shortfall.cause}"
        return replace(outcome, status="partial", cause=cause, remedy=self._shortfall.remedy)


def _is_longer(found: tuple[Change, ...], characters: int) -> bool:
    rows = (
        row
        for at in found
        for row in unified_diff(
            at.before.lines if at.before else [], at.after.lines if at.after else []
        )
    )
    return any(total > characters for total in accumulate(len(row) + 6 for row in rows))


def _finding(item: Item) -> Finding | None:
    """On the lines that a verdict cites, those of its own file first. None for a deleted file."""
    cited = sorted(item.citations, key=lambda at: at.path != item.path)
    if not (place := next((at for at in (*cited, item.place) if at and at.uri), None)):
        return None
    pieces = [at.content for block in parse(item.verdict or "") for at in block.children or ()]
    reason = "".join(pieces).partition(": ")[2].removesuffix(place.label)
    return Finding(
        path=place.path,
        uri=place.uri or "",
        line=place.line,
        end_line=place.end_line,
        severity="warning",
        message=one_line(f"{item.name}: {reason}", 1_000),
        fingerprint=place.fingerprint,
    )
