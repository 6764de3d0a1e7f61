"""The tools that change things or reach the user. Their docstrings are part of the prompt."""

from __future__ import annotations

import asyncio
from typing import Literal

from pydantic_ai import RunContext, Tool

from outrider.agent.actions import Actions
from outrider.agent.deps import Deps
from outrider.agent.edits import make_edit
from outrider.base.errors import OutriderError
from outrider.base.printable import one_line, printable
from outrider.base.user import Finding, Prompt, Todo
from outrider.citations.fingerprint import fingerprint
from outrider.citations.shown import Shown
from outrider.workspace import editing
from outrider.workspace.editing import Edit
from outrider.workspace.text import Text

MAX_COMMAND_CHARACTERS, MAX_COMMAND_SECONDS = 4_000, 1_800
MAX_ITEMS = 50


def acting_tools() -> list[Tool[Deps]]:
    """These tools run one at a time, so that each sees what the last one did."""
    return [Tool(tool, sequential=True) for tool in (edit, shell, todo, ask, finding)]


async def edit(context: RunContext[Deps], path: str, old: str, new: str) -> str:
    """Replace text in a file that you have read, or create a file, and save it.

    The user may have to approve.

    Args:
        path: The file, relative to the workspace.
        old: Exact text that occurs once, without line numbers. Empty to create the file.
        new: What takes its place.
    """
    shown, workspace = context.deps.shown, context.deps.index.workspace

    def plan() -> tuple[Text | None, Edit]:
        found = workspace.find(path)
        if not old and found not in workspace:
            return None, editing.creating(workspace, found, new)
        if workspace.is_installed(found):
            raise OutriderError(f"{found} belongs to a dependency, and cannot be edited.")
        text = workspace.read(found)
        if text.content and not old:
            raise OutriderError(f"{found} exists. Give the text to replace as `old`.")
        change = editing.replacing(text, old, new)
        if text.content and shown.text_of(found, change.start + 1, change.end) != text:
            raise OutriderError(
                f"You have not read those lines of {found} as it is now. Read them."
            )
        return text, change

    before, change = await asyncio.to_thread(plan)
    if not await make_edit(_actions(context).approvals, change):
        return f"Done, but the editor reformatted {change.path} as it saved. Read it again."
    content = before.content if before else ""
    after = Text.of(change.path, editing.spliced(content, change.start, change.end, change.text))
    last = change.start + len(Text(change.path, change.text).lines) * bool(change.text)
    _carry_over(shown, before, after, change, last)
    place = f"{change.path}:{change.start + 1}-{last}"
    return f"Done. The new text is at {place}." if change.text else "Done."


async def shell(
    context: RunContext[Deps],
    command: str,
    seconds: int = 120,
    outside_sandbox: bool = False,
    reveal: list[str] | None = None,
) -> str:
    """Run a shell command from the workspace's root, in a sandbox with no network.

    Nothing stays running afterwards, and variables and the current folder do not carry over.

    Args:
        command: The command line.
        seconds: How long it may take.
        outside_sandbox: Only if it cannot work in the sandbox. The user must approve it.
        reveal: Ignored paths that were hidden from an earlier command, and that this one needs.
            The user must approve them.
    """
    if not 0 < len(command.strip()) <= MAX_COMMAND_CHARACTERS or printable(command) != command:
        raise OutriderError(f"Give 1 to {MAX_COMMAND_CHARACTERS:,} printable characters.")
    actions, seconds = _actions(context), min(max(seconds, 1), MAX_COMMAND_SECONDS)
    verdict = await actions.approvals.rules.command(context, command)
    if reveal and verdict != "deny":
        await actions.reveal([one_line(path, 1_000) for path in reveal[:MAX_ITEMS]])
    call = context.tool_call_id or ""
    ran = await actions.command(verdict, call, command, seconds, outside=outside_sandbox)
    status = ran.exit_status
    ending = f"Stopped after {seconds} s." if status is None else f"Exit status {status}."
    heading = "\n".join([ending, *ran.notes])
    return f"{heading}\n{_ends(ran.output, context.deps.room - len(heading))}".rstrip()


async def todo(context: RunContext[Deps], items: list[Todo]) -> str:
    """Show the user your to-do list. Give the whole list each time.

    Args:
        items: The steps, in order.
    """
    run = context.deps.node.run
    run.state.todos = [
        Todo(text=one_line(at.text, 200), status=at.status) for at in items[:MAX_ITEMS]
    ]
    run.changed()
    return "Shown."


async def ask(context: RunContext[Deps], question: str, options: list[str]) -> str:
    """Ask the user to decide something that the code cannot tell you.

    Args:
        question: One short question.
        options: Two to four short answers to choose from.
    """
    choices = list(dict.fromkeys(one_line(option) for option in options if option.strip()))[:4]
    if len(choices) < 2:
        raise OutriderError("Give two to four options: some editors cannot take free text.")
    context.deps.node.doing("waiting for your answer")
    prompt = Prompt(kind="question", title=one_line(question, 500), options=choices)
    answer = await context.deps.node.run.prompter.ask(prompt)
    return f"The user says: {answer}" if answer else "No answer. End your turn with the question."


async def finding(
    context: RunContext[Deps],
    path: str,
    line: int,
    message: str,
    severity: Literal["error", "warning", "information"] = "warning",
    end_line: int | None = None,
) -> str:
    """Mark a problem on its lines in the user's editor.

    Args:
        path: The file, relative to the workspace.
        line: The first line, which you must have been shown.
        message: What is wrong and why it matters, in a sentence or two.
        severity: `error` for a bug, `warning` for a risk, `information` for a suggestion.
        end_line: The last line.
    """
    run, workspace = context.deps.node.run, context.deps.index.workspace
    text = await asyncio.to_thread(lambda: workspace.read(workspace.find(path)))
    if context.deps.shown.text_of(text.path, line, last := end_line or line) != text:
        raise OutriderError(
            f"You have not read those lines of {text.path} as it is now. Read them."
        )
    by_sweeps = sum(item.answer == "yes" for item in run.state.items)
    if len(run.state.findings or []) >= MAX_ITEMS + by_sweeps:
        raise OutriderError(f"You can mark {MAX_ITEMS} findings at most.")
    found = Finding(
        path=text.path,
        uri=workspace.uri(text.path),
        line=line,
        end_line=last,
        severity=severity,
        message=one_line(message, 1_000),
        fingerprint=fingerprint(text, line, last),
    )
    run.state.findings = [*(run.state.findings or []), found]
    run.changed()
    return "Marked."


def _actions(context: RunContext[Deps]) -> Actions:
    assert context.deps.actions
    return context.deps.actions


def _ends(output: str, room: int) -> str:
    """As much of the output as fits, mostly from its end, where test runners sum up."""
    if len(output) <= (room := max(room - 50, 200)):
        return output
    first = room // 4
    return (
        f"{output[:first]}\n[{len(output) - room:,} characters left out]\n{output[first - room :]}"
    )


def _carry_over(shown: Shown, before: Text | None, after: Text, change: Edit, last: int) -> None:
    """What the agent wrote, and had read around it, needs no reading before its next edit."""
    shift = last - change.end
    for text, first, final in list(shown.spans()):
        if text == before:
            shown.lines(after, first, min(final, change.start))
            shown.lines(after, max(first, change.end + 1) + shift, final + shift)
    shown.lines(after, change.start + 1, last)
