"""A whole run in one line, most telling part first, for editors that show no more than that."""

from __future__ import annotations

from outrider.base.printable import one_line
from outrider.base.runs import ChildState, RunState
from outrider.base.sweeps import progress

_PROMPT_WIDTH, _STEP_WIDTH = 30, 40


def headline(run: RunState, active: ChildState | None) -> str:
    """`active` is the child that changed last."""
    children = run.children
    running = [child for child in children if child.status == "running"]
    ended = [child for child in run.reporters if not child.live]
    short = sum(child.status != "completed" for child in ended)
    shown = active if active in running else next(iter(running), None)
    doing = shown or run
    subject = one_line(shown.prompt if shown else run.title, _PROMPT_WIDTH)
    step = one_line(doing.step or "starting", _STEP_WIDTH)
    parts = [
        "" if run.live else run.status.capitalize(),
        *(f"waiting for you: {one_line(prompt.title, _STEP_WIDTH)}" for prompt in run.asking),
        _command(run),
        _todo(run),
        progress(run.items) if run.items and run.model else "",
        run.sweeps[-1].plan if run.live and run.sweeps and not run.usage.requests else "",
        f"{len(ended) - short}/{len(run.reporters)} done" if run.reporters else "",
        f"{short} unfinished" if short else "",
        "" if run.asking else f"{subject.rstrip('?.')}: {step}" if run.live else subject,
        str(run.usage),
    ]
    return " · ".join(filter(None, parts))


def _command(run: RunState) -> str:
    """The last line from a command that is running, or else how the latest one ended."""
    if not run.commands:
        return ""
    command = next((at for at in run.commands if at.ended is None), run.commands[-1])
    last_line = command.output.rstrip().rpartition("\n")[2]
    news = command.ending if command.ended else last_line or "running"
    return f"$ {one_line(command.command, _PROMPT_WIDTH)}: {one_line(news, _STEP_WIDTH)}"


def _todo(run: RunState) -> str:
    left = [at for at in run.todos if at.status != "done"]
    now = next((at for at in left if at.status == "doing"), next(iter(left), None))
    count = f"to-do {len(run.todos) - len(left)}/{len(run.todos)}" if run.todos else ""
    return f"{count}: {one_line(now.text, _PROMPT_WIDTH)}" if now else count
