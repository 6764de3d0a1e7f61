"""Makes sure that a review covers a diff which is too large for the reviewer to read."""

from __future__ import annotations

import asyncio
from dataclasses import dataclass, field, replace
from difflib import unified_diff
from itertools import accumulate
from typing import TYPE_CHECKING

from outrider.agent.deps import Deps
from outrider.agent.sweeping import swept
from outrider.base.errors import OutriderError
from outrider.base.printable import one_line
from outrider.base.sweeps import Item
from outrider.base.user import Finding
from outrider.citations.inert import parse
from outrider.fanout.run import Outcome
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
    has_chosen_a_base: bool = False
    _swept: set[tuple[Change, ...]] = field(default_factory=set)
    _shortfall: Outcome | None = None

    async def sweep_if_large(self, deps: Deps, base: str) -> str:
        """What a sweep of the diff found. Empty if the diff can be read, or was swept before."""
        try:
            found = tuple(await changes(deps.index.workspace, base))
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
                self.team, deps, _QUESTION, f"changes:{base}", "yes"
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
        asked = " ".join(deps.node.run.state.request.prompts)
        try:
            bases = await asyncio.to_thread(bases_for_review, deps.index.workspace, asked)
            found = [await self.sweep_if_large(deps, at) for at in dict.fromkeys(bases.values())]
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
