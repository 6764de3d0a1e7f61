"""The tools as a model sees them.

Their docstrings are part of the prompt. Give no example path in one: small models use it as it is.
"""

from __future__ import annotations

import asyncio
import re
from dataclasses import replace
from typing import Any, Literal

from pydantic_ai import FunctionToolset, RunContext, ToolDefinition
from pydantic_ai.toolsets import AbstractToolset

from outrider.agent.acting import acting_tools
from outrider.agent.catalogue import ACTING, DEFAULT_CHILD, ToolName
from outrider.agent.deps import Deps
from outrider.agent.results import WithinBudget
from outrider.answers import intent
from outrider.answers.answer import plain
from outrider.answers.dispatch import answer
from outrider.answers.target import UnknownSymbol
from outrider.answers.unseen import not_read
from outrider.base.errors import OutriderError
from outrider.reports import browsing, matches, review
from outrider.reports.briefing import reply
from outrider.reports.ranked import RANKED_HITS, search_page

Operation = Literal[
    "search", "outline", "definition", "references", "callers", "callees", "implementations",
    "path", "wiring", "overview", "history", "introduced",
]  # fmt: skip


def toolset() -> AbstractToolset[Deps]:
    """A tool that the dependencies do not name is neither offered nor callable."""
    tools = FunctionToolset[Deps]([read, glob, grep, lsp, diff, agent, sweep, *acting_tools()])
    named = WithinBudget(tools).filtered(lambda context, tool: tool.name in context.deps.tools)
    return named.prepared(lambda context, tools: [_offered(context.deps, at) for at in tools])


async def read(
    context: RunContext[Deps],
    path: str = "",
    start: int | None = None,
    end: int | None = None,
    symbol: str = "",
) -> str:
    """Read a file, some of its lines, or a whole function or class.

    Args:
        symbol: `name` or `Class.method`, in place of lines. It needs no path.
    """
    deps = context.deps
    await deps.index.workspace.caught_up()
    if symbol and not (path and (start or end)):
        name = f"{path}:{symbol}" if path else symbol
        return await browsing.read_symbol(deps.index, deps.shown, name, deps.reads, deps.room)
    if not path:
        raise OutriderError("Give a `path` or a `symbol`.")
    lines = await browsing.read(
        deps.index.workspace, deps.shown, path, start, end, deps.reads, deps.room
    )
    return f"{lines}\n[`symbol` was not used, since lines were given.]" if symbol else lines


async def glob(context: RunContext[Deps], pattern: str, skip: int = 0) -> str:
    """List files by name.

    Args:
        pattern: A folder or a glob. Leading folders may be left out.
    """
    deps = context.deps
    await deps.index.workspace.caught_up()
    found = await asyncio.to_thread(browsing.glob, deps.index.workspace, pattern, skip, deps.room)
    is_none = found.startswith(browsing.NO_FILE)
    return await _with_unread(deps, found, f"**/{pattern}") if is_none else found


async def grep(
    context: RunContext[Deps],
    pattern: str,
    path: str = "",
    ignore_case: bool = False,
    around: int = 0,
    whole: bool = False,
    skip: int = 0,
) -> str:
    """Find lines that match a regular expression (RE2), each under the symbol that it is in.

    Args:
        pattern: Words that the code would hold, not a description.
        path: A file, folder or glob that you know exists. Leave out to search everywhere.
        around: Lines to show on each side.
        whole: Show each match's whole function, which saves reading it next.
    """
    deps, asked = context.deps, matches.Grep(pattern, path, ignore_case, around, skip, whole)
    await deps.index.workspace.caught_up()
    found = await matches.grep(deps.index, deps.shown, asked, deps.room)
    is_none = not deps.shown.searches.get(asked.cited)
    return await _with_unread(deps, found, path) if is_none else found


async def _with_unread(deps: Deps, none: str, within: str) -> str:
    """Adds to "no match" the paths within a glob that were not read."""
    return f"{none} {plain(await deps.index.query(lambda at: not_read(at, within)))}".strip()


async def lsp(
    context: RunContext[Deps], operation: Operation, target: str = "", skip: int = 0
) -> str:
    """Ask the code index. Results come with their source lines.

    Args:
        target: For `search`, any words. For `outline`, a file. For `path`, `A -> B`: the calls
            between. For `wiring`, a method and URL, an event, job, table, setting or button's
            label: all that handles or uses it; or `routes`, `events`, `jobs`, `tables`, `settings`.
            For `introduced`, exact text: its first commit. For `overview`, nothing. Else a symbol:
            `name`, `Class.method` or `path:line[:name]`; `history` also takes `path:first-last`.
    """
    try:
        found = await answer(context.deps.index, _intent(operation, target))
    except UnknownSymbol as error:
        return f"No match. {error}"
    if operation == "search":
        return search_page(found[0], context.deps.shown, skip, context.deps.room)
    return reply(found, context.deps.shown, skip, context.deps.room)


async def diff(context: RunContext[Deps], base: str = "", skip: int = 0) -> str:
    """Show what has changed, new and unsaved files included, and the symbols touched.

    Args:
        base: A branch or commit to compare with. Leave out for the uncommitted changes.
    """
    deps = context.deps
    if deps.review:
        return await deps.review(deps, base, skip)
    return await review.diff(deps.index, deps.shown, base, skip, deps.room)


async def agent(
    context: RunContext[Deps],
    prompts: list[str],
    subagent_type: str = DEFAULT_CHILD,
    tools: list[ToolName] | None = None,
) -> str:
    """Send out children, one for each prompt and all at once, and get their reports.

    Args:
        prompts: One whole question or task for each child, in sentences. It sees nothing else.
        tools: Leave out, unless the children should have fewer tools than usual, or `edit`.
    """
    assert context.deps.delegate
    return await context.deps.delegate(context.deps, prompts, subagent_type, tools)


async def sweep(
    context: RunContext[Deps], question: str, over: str, report: Literal["yes", "no"] | None = None
) -> str:
    """Have children judge every item of a set that is too large to read, and get the counts.

    Args:
        question: A yes-or-no question about one item.
        over: `callers:SYMBOL`, `implementations:SYMBOL`, `routes`, `changes:BASE`, `files:GLOB`
            or `matches:REGEX`.
        report: The answer whose items you want listed.
    """
    assert context.deps.sweep
    return await context.deps.sweep(context.deps, question, over, report)


def _offered(deps: Deps, tool: ToolDefinition) -> ToolDefinition:
    """A tool with only the choices that this agent has, in a short schema: each request pays."""
    schema = tool.parameters_json_schema
    fields = {name: _plain(field) for name, field in schema["properties"].items()}
    if tool.name == "agent":
        givable = sorted(frozenset[ToolName]().union(*deps.kinds.values()))
        fields["subagent_type"]["enum"] = list(deps.kinds)
        fields["tools"]["items"] = {"type": "string", "enum": givable}
        if list(deps.kinds) == [DEFAULT_CHILD]:
            del fields["subagent_type"]
        if ACTING.isdisjoint(givable):
            del fields["tools"]
    return replace(tool, parameters_json_schema=schema | {"properties": fields})


def _plain(field: dict[str, Any]) -> dict[str, Any]:
    """A parameter's schema, without saying that it may be null or is empty by default."""
    match field:
        case {"anyOf": [kind, {"type": "null"}], **rest}:
            field = kind | rest
    return {key: value for key, value in field.items() if value or key != "default"}


def _intent(operation: Operation, target: str) -> intent.Intent:
    """What a call of the `lsp` tool asks for."""
    match operation:
        case "search":
            return intent.Search(target, RANKED_HITS)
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
