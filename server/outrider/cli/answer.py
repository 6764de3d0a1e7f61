"""A run's answer on stdout, section by section as each is ready."""

from __future__ import annotations

import sys
from contextlib import suppress

from outrider.base.runs import ChildState, RunState
from outrider.cli.printing import write
from outrider.reports import report, sweeps


class Answer:
    def __init__(self) -> None:
        self._printed: set[int] = set()
        """The children whose reports are out."""

    def ready(self, run: RunState) -> list[ChildState]:
        """The children whose reports can be printed now, if those reports are the answer.

        They keep their order, except that in a terminal none waits for a model.
        """
        if run.model and run.request.kind == "ask":
            return []
        found = []
        for child in self._left(run):
            if child.status == "completed":
                found.append(child)
            elif not (child.model and sys.stdout.isatty()):
                break
        return found

    def print_ready(self, run: RunState) -> None:
        if children := self.ready(run):
            origin = report.NO_MODEL * (not run.model and not self._printed)
            with suppress(OSError):  # the pipe has closed, which `print_rest` will find too
                self._print(origin, report.sections(children))
                self._printed.update(child.id for child in children)

    def print_rest(self, run: RunState) -> None:
        """What an ended run has not printed yet, and how it ended."""
        left = [child for child in self._left(run) if child.report or run.answer]
        if self._printed:
            answer = report.sections(left)
        else:
            answer = run.answer or report.sections([at for at in run.reporters if at.report])
        tables = sweeps.lists(run) if sys.stdout.isatty() else sweeps.tables(run)
        answer = "" if run.request.kind == "sweep" else answer
        if (
            self._print(tables, answer, report.actions(run)) or self._printed
        ) and sys.stderr.isatty():
            for number, step in enumerate(run.steps, 1):  # the first ones have scrolled away
                write(sys.stderr, ("\n" * (number == 1) + f"{number:>2}. {step.title}", "dim"))
            totals = report.summary(run) + f" · --resume {run.conversation}" * bool(run.model)
            write(sys.stderr, (f"\n{totals}\n{run.report_uri or ''}".rstrip(), "dim"))
        if run.cause:
            write(
                sys.stderr, (run.cause, "red" if run.status in ("failed", "stalled") else "yellow")
            )

    def _left(self, run: RunState) -> list[ChildState]:
        return [at for at in run.reporters if at.parent is None and at.id not in self._printed]

    def _print(self, *blocks: str) -> bool:
        """Returns whether there was anything to print."""
        if not (text := "\n\n".join(filter(None, blocks))):
            return False
        if self._printed:
            print()
        if sys.stdout.isatty():
            from outrider.cli import styling

            styling.show(text)
        else:
            print(text, flush=True)
        return True
