"""The tools as a model sees them.

Their docstrings are part of the prompt. Give no example path in one: small models use it as it is.
"""

from __future__ import annotations

import asyncio
import re
from typing import Literal

from pydantic_ai import FunctionToolset, RunContext
from pydantic_ai.toolsets import AbstractToolset

from outrider.agent.acting import acting_tools
from outrider.agent.catalogue import DEFAULT_CHILD, ToolName
from outrider.agent.deps import Deps
from outrider.agent.results import WithinBudget
from outrider.answers import intent
from outrider.answers.answer import plain
from outrider.answers.dispatch import answer
from outrider.answers.target import UnknownSymbol
from outrider.answers.unseen import not_read
from outrider.base.errors import OutriderError
from outrider.reports import browsing, review
from outrider.reports.briefing import SEARCH_HITS, reply

Operation = Literal[
    "search", "outline", "definition", "references", "callers", "callees", "implementations",
    "path", "wiring", "overview", "history", "introduced",
]  # fmt: skip


def toolset() -> AbstractToolset[Deps]:
    """A tool that the dependencies do not name is neither offered nor callable."""
    tools = FunctionToolset[Deps]([read, glob, grep, lsp, diff, agent, *acting_tools()])
    return WithinBudget(tools).filtered(lambda context, tool: tool.name in context.deps.tools)


async def read(
    context: RunContext[Deps], path: str, start: int | None = None, end: int | None = None
) -> str:
    """Read numbered lines of a file.

    Args:
        path: The file, relative to the workspace.
        start: The first line, counting from 1. Leave out to read from the top.
        end: The last line. Leave out to read on as far as fits.
    """
    deps = context.deps
    await deps.index.workspace.caught_up()
    return await browsing.read(
        deps.index.workspace, deps.shown, path, start, end, deps.reads, deps.room
    )


async def glob(context: RunContext[Deps], pattern: str, skip: int = 0) -> str:
    """List files by name.

    Args:
        pattern: A folder, or a glob in which `**` crosses folders. With no slash, it matches names
            at any depth.
        skip: Results to pass over, to see more of a long list.
    """
    deps = context.deps
    await deps.index.workspace.caught_up()
    return await asyncio.to_thread(browsing.glob, deps.index.workspace, pattern, skip, deps.room)


async def grep(
    context: RunContext[Deps],
    pattern: str,
    path: str = "",
    ignore_case: bool = False,
    around: int = 0,
    skip: int = 0,
) -> str:
    """Find lines that match a regular expression (RE2).

    Args:
        pattern: The regular expression. Use a word that the code would hold, not a description.
        path: Leave out to search everywhere. Else a file, folder or glob that you know exists.
        ignore_case: Match either case.
        around: Lines to show before and after each match.
        skip: Results to pass over, to see more of a long list.
    """
    deps, asked = context.deps, browsing.Grep(pattern, path, ignore_case, around, skip)
    await deps.index.workspace.caught_up()
    found = await browsing.grep(deps.index, deps.shown, asked, deps.room)
    if not path and deps.shown.searches.get(asked.cited) == 0:
        return f"{found} {plain(await deps.index.query(not_read))}".strip()
    return found


async def lsp(
    context: RunContext[Deps], operation: Operation, target: str = "", skip: int = 0
) -> str:
    """Ask the code index. Results come with their source lines.

    Args:
        operation: `search` ranks code by any words; `outline` lists what a file declares; `path`
            finds the calls that lead from one symbol to another; `wiring` follows a URL, an event,
            a job, a table, a setting or a button to all the code that handles or uses it;
            `overview` gives the project's parts and entry points; `introduced` finds the commit
            that added some text; the others are about one symbol.
        target: A symbol is `name`, `Class.method`, `path:line` or `path:line:name`. Give words for
            `search`, a path for `outline`, `A -> B` for `path`, exact text for `introduced`, and
            nothing for `overview`. `history` also takes `path:first-last`. `wiring` takes a
            method and URL, a name or a label, or to list them, `routes`, `events`, `jobs`,
            `tables` or `settings`.
        skip: Results to pass over, to see more of a long list.
    """
    try:
        found = await answer(context.deps.index, _intent(operation, target))
    except UnknownSymbol as error:
        return f"No match. {error}"
    return reply(found, context.deps.shown, skip, context.deps.room)


async def diff(context: RunContext[Deps], base: str = "", skip: int = 0) -> str:
    """Show what has changed, unsaved and untracked files included, and the symbols that it touches.

    Args:
        base: A branch or commit to compare with. Leave out for the uncommitted changes.
        skip: Rows to pass over, to see more of a long diff.
    """
    return await review.diff(context.deps.index, context.deps.shown, base, skip, context.deps.room)


async def agent(
    context: RunContext[Deps],
    prompts: list[str],
    subagent_type: str = DEFAULT_CHILD,
    tools: list[ToolName] | None = None,
) -> str:
    """Send out children that work at the same time, one for each prompt, and get their reports.

    Args:
        prompts: One whole question or task for each child, in sentences. It sees nothing else.
        subagent_type: The kind of child.
        tools: Leave out, unless the children should have fewer tools than usual, or `edit`.
    """
    assert context.deps.delegate
    return await context.deps.delegate(context.deps, prompts, subagent_type, tools)


def _intent(operation: Operation, target: str) -> intent.Intent:
    """What a call of the `lsp` tool asks for."""
    match operation:
        case "search":
            return intent.Search(target, SEARCH_HITS)
        case "overview":
            return intent.Overview()
        case "wiring":
            return intent.Wiring(target)
        case "history":
            return intent.History(target)
        case "introduced":
            return intent.Introduction(target)
        case "definition":
            return intent.Explore(target, ("source",))
        case "references" | "callers":
            return intent.Uses(target)
        case "outline" | "callees" | "implementations":
            return intent.Explore(target, (operation,))
    if len(ends := re.split(r"->|→|\sto\s", target)) != 2:
        raise OutriderError("Give the two ends of the path, as in `main -> Store.save`.")
    return intent.CallPath(ends[0].strip(), ends[1].strip())
