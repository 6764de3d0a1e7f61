"""The live tree of children in a terminal."""

from __future__ import annotations

import asyncio
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from rich.console import Console, ConsoleOptions, RenderResult
from rich.live import Live
from rich.spinner import Spinner
from rich.text import Text
from rich.tree import Tree

from outrider.base.printable import one_line
from outrider.base.runs import (
    ChildEvent,
    Command,
    CommandEvent,
    Event,
    Listener,
    RunEvent,
    RunState,
    State,
    TextEvent,
    ToolEvent,
)
from outrider.base.user import Prompt
from outrider.cli import user
from outrider.cli.answer import Answer
from outrider.cli.plans import Plans
from outrider.fanout.runs import Runs
from outrider.reports.commands import last_lines

_MARKS = {
    "queued": ("○", "dim"),
    "completed": ("✓", "green"),
    "partial": ("◐", "yellow"),
    "failed": ("✗", "red"),
    "stalled": ("✗", "red"),
    "cancelled": ("■", "yellow"),
}
_TODO_MARKS = {"pending": ("[ ]", "dim"), "doing": ("[>]", "cyan"), "done": ("[x]", "green")}
_DRAFT_LINES, _LIVE_LINES, _ENDED_LINES = 8, 8, 20


@contextmanager
def watching(runs: Runs, answer: Answer | None, *, verbose: bool) -> Iterator[Listener]:
    """Draws on stderr. In a pipe there is no tree, only the tool calls if they are asked for."""
    console = Console(stderr=True, highlight=False)
    view, drawing = _View(Spinner("line" if console.options.ascii_only else "dots")), ExitStack()
    asked: dict[int, asyncio.Task[None]] = {}
    plans = Plans()

    def draw() -> None:
        if sys.stderr.isatty():
            drawing.enter_context(
                Live(view, console=console, refresh_per_second=10, transient=True)
            )

    async def ask(run: str, prompt: Prompt) -> None:
        drawing.close()
        choice = await user.ask(prompt)
        draw()
        runs.answer(run, prompt.id, choice)

    def listener(event: Event) -> None:
        if isinstance(event, RunEvent):
            view.run = event.state
            for plan in plans.unsaid(event.state):
                console.print(Text(plan, "dim"), soft_wrap=True)
            for prompt in event.state.asking:
                if prompt.id not in asked:
                    asked[prompt.id] = asyncio.create_task(ask(event.run, prompt))
        elif isinstance(event, ChildEvent):
            if answer and view.run and answer.ready(view.run):
                drawing.close()
                answer.print_ready(view.run)
                draw()
        elif isinstance(event, CommandEvent):
            if event.state.ended and (verbose or sys.stderr.isatty()):
                console.print(
                    _ended(event.state, None if verbose else _ENDED_LINES), soft_wrap=True
                )
        elif isinstance(event, TextEvent):
            view.draft = ("" if event.restart else view.draft) + event.text
        elif isinstance(event, ToolEvent):
            view.draft = ""
            if verbose:
                console.print(Text(str(event), "dim"), soft_wrap=True)

    with drawing:
        draw()
        yield listener
    for task in asked.values():
        if task.cancel():
            console.print()
    if (
        sys.stderr.isatty()
        and view.run
        and view.run.model
        and (view.run.children or view.run.todos)
    ):
        console.print(view)


def _ended(command: Command, most_lines: int | None) -> Text:
    mark = _MARKS["completed" if command.exit_status == 0 else "failed"]
    heading = Text.assemble(
        mark, (f" $ {one_line(command.command)}", "bold"), f"  {command.ending}"
    )
    output = [Text(f"  {line}", "dim") for line in last_lines(command, most_lines)]
    return Text("\n").join([heading, *output, *(Text(f"  {at}", "yellow") for at in command.notes)])


class _View:
    def __init__(self, spinner: Spinner) -> None:
        self.run: RunState | None = None
        self.draft = ""
        self._spinner = spinner

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        if (run := self.run) is None:
            return
        width = options.max_width
        nodes: dict[int | None, Tree] = {
            None: Tree(self._label(run, run.title, width), guide_style="dim")
        }
        for todo in run.todos:
            text = one_line(todo.text, width - 8)
            nodes[None].add(Text.assemble(_TODO_MARKS[todo.status], f" {text}"))
        for child in [at for at in run.children if not at.sweep or at.status == "running"]:
            label = self._label(child, f"{child.id} {child.prompt}", width - 4)
            nodes[child.id] = nodes[child.parent].add(label)
        running = [command for command in run.commands if command.ended is None]
        for command in running:
            lines = command.output.rstrip().split("\n")[-max(1, _LIVE_LINES // len(running)) :]
            heading = f"$ {one_line(command.command, width // 2)}  {command.ending}"
            output = Text("".join(f"\n{line}" for line in lines if line), "dim")
            label = Text.assemble(heading, output, no_wrap=True, overflow="ellipsis")
            nodes.get(command.child, nodes[None]).add(label)
        yield nodes[None]
        if run.live:
            yield from Text(self.draft[-2_000:], "dim").wrap(console, width)[-_DRAFT_LINES:]

    def _label(self, state: State, title: str, width: int) -> Text:
        frames = self._spinner.frames
        mark = _MARKS.get(state.status) or (frames[int(state.seconds * 10) % len(frames)], "cyan")
        step = "" if state.status == "completed" else state.step or state.status
        seconds = f"{state.seconds:.1f} s" if state.started else ""
        detail = " · ".join(filter(None, [seconds, str(state.usage), step]))
        title = one_line(title, max(width // 2, width - len(detail) - 4))
        return Text.assemble(
            mark, f" {title}  ", (detail, "dim"), no_wrap=True, overflow="ellipsis"
        )
