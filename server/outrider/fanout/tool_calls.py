"""The tool calls that one agent has under way. Each is announced when it begins and ends."""

from __future__ import annotations

import time
from collections.abc import Iterator

from outrider.base.printable import one_line
from outrider.base.runs import Listener, ToolEndEvent, ToolEvent


class ToolCalls:
    """A `key` is the model's name for a call. Clients get a number, which is unique in the run."""

    def __init__(
        self, run: str, child: int | None, numbers: Iterator[int], listener: Listener
    ) -> None:
        self._run, self._child, self._numbers, self._listener = run, child, numbers, listener
        self._open: dict[str, tuple[int, float]] = {}

    def begin(self, key: str, call: str, place: tuple[str, int] | None = None) -> None:
        number, call = self.number(key), one_line(call, 200)
        self._listener(
            ToolEvent(run=self._run, child=self._child, id=number, call=call, place=place)
        )

    def number(self, key: str) -> int:
        if key not in self._open:
            self._open[key] = next(self._numbers), time.monotonic()
        return self._open[key][0]

    def end(self, key: str, error: str | None) -> None:
        if key in self._open:
            number, began = self._open.pop(key)
            self._listener(
                ToolEndEvent(
                    run=self._run,
                    child=self._child,
                    id=number,
                    seconds=time.monotonic() - began,
                    error=error and one_line(error, 300),
                )
            )

    def end_all(self, error: str) -> None:
        for key in list(self._open):
            self.end(key, error)
