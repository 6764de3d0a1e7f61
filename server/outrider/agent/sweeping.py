"""The explore children that judge a sweep's items, and the main agent's way to start a sweep."""

from __future__ import annotations

import asyncio
from importlib import resources
from typing import TYPE_CHECKING

from msgspec.structs import replace

from outrider.agent.catalogue import ACTING, DEFAULT_CHILD, MAIN_ONLY, ToolName
from outrider.agent.core import converse
from outrider.agent.deps import Deps
from outrider.agent.instructions import instructions
from outrider.base.citation import Citation
from outrider.base.errors import OutriderError
from outrider.base.sweeps import Answer, ItemSet, Sweep, item_citations
from outrider.citations import drift
from outrider.citations.shown import Shown
from outrider.fanout.limits import check_prompt
from outrider.fanout.run import Child, Outcome
from outrider.fanout.sweep.engine import Examiner, sweep
from outrider.reports.sweeps import MOST_EXCEPTIONS, digest, exceptions
from outrider.workspace.files import Workspace

if TYPE_CHECKING:
    from outrider.agent.team import Team

_INSTRUCTIONS = (resources.files("outrider.agent") / "sweeping.md").read_text("utf-8").strip()


def examiner(team: Team, allowed: frozenset[ToolName] | None = None) -> Examiner:
    """Its children have the explorer's tools, or those of them that are `allowed`."""
    explorer, model = team.catalogue.child(DEFAULT_CHILD), team.child_model
    persona = replace(explorer, instructions=_INSTRUCTIONS)
    told = instructions(persona, {}, 0, team.notes)
    tools = frozenset(persona.tools if allowed is None else allowed)
    tools -= ACTING | MAIN_ONLY | team.rules.denied_tools | {"agent"}

    async def examine(child: Child, prompt: str, shown: Shown) -> tuple[Outcome, str]:
        run = child.run
        deps = Deps(team.index, shown, child, tools, None, run.budget.open(model.price), None)
        turn = await converse(model, told, prompt, deps, "", run.settings.max_child_requests)
        remedy = turn.outcome.remedy
        is_whole = turn.is_answered and not (remedy and remedy.name == "max_output_tokens")
        written = deps.written if is_whole else deps.written.rpartition("\n")[0]
        # A server that dropped part of the prompt has not shown the model what we think.
        return turn.outcome, "" if remedy and remedy.name == "context_window" else written

    return Examiner(model.name, model.price, model.room, len(team.notes), examine)


async def delegate_sweep(
    team: Team, parent: Deps, question: str, over: str, wanted: Answer | None
) -> str:
    """The `sweep` tool."""
    check_prompt(question, "The question")
    if ItemSet.parse(over).kind == "changes" and "diff" not in parent.tools:
        raise OutriderError("Sweeping changes needs the `diff` tool, which you do not have.")
    return (await swept(team, parent, question, over, wanted))[2]


async def swept(
    team: Team, parent: Deps, question: str, over: str, wanted: Answer | None
) -> tuple[Sweep, Outcome, str]:
    """Runs a sweep for the main agent. The text is as much of its digest as there is room for."""
    run, account = parent.node.run, parent.account
    room = min(run.settings.max_report_bytes, parent.room)
    with account.fanning_out(min(room, account.spare() // 4)):
        judge = examiner(team, parent.kinds[DEFAULT_CHILD])
        about, outcome = await sweep(run, team.index, question, over, judge)
    for most in range(MOST_EXCEPTIONS, -1, -1):
        result = f"{digest(run.state, about, wanted, most)}\n{outcome.cause or ''}".strip()
        if (size := len(result.encode())) <= room and account.take(size):
            break
    told = item_citations(exceptions(run.state.items_of(about), wanted)[:most])
    await asyncio.to_thread(_pass_on, team.index.workspace, told, parent.shown)
    return about, outcome, result


def _pass_on(workspace: Workspace, citations: list[Citation], parent: Shown) -> None:
    """Lets the main agent cite what the verdicts that it was told cite, if that is still there."""
    drift.update(workspace, citations := [replace(at) for at in citations if at.verified])
    for at in citations:
        if not (at.stale or at.moved):
            parent.lines(workspace.read(at.path), at.line, at.end_line)
