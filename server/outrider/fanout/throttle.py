"""Slowing a whole run down when its model's server says that it has too much."""

from __future__ import annotations

import asyncio
import contextlib
import math
import time
from collections.abc import Callable

LONGEST_WAIT_SECONDS = 300
FIRST_WAIT_SECONDS = 1.0
_PATIENCE = 6


class Throttle:
    """After a refusal, only as many requests go out as were being served. Successes add more."""

    def __init__(self) -> None:
        self._limit, self._out = math.inf, 0
        self._not_before = 0.0
        self._refusals = 0
        """In a row, of requests that were out alone."""
        self._changed = asyncio.Event()

    async def enter(self, waiting: Callable[[], None]) -> None:
        while (wait := self._not_before - time.monotonic()) > 0 or self._out + 1 > self._limit:
            waiting()
            self._changed.clear()
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(wait if wait > 0 else None):
                    await self._changed.wait()
        self._out += 1

    def leave(self) -> None:
        self._out -= 1
        self._changed.set()

    def served(self) -> None:
        self._refusals = 0
        self._limit += 1 / self._limit

    def refused(self, retry_after: float | None) -> bool:
        """Call before leaving. False when there is no use in trying again."""
        others = self._out - 1
        self._limit = max(1, min(self._limit, others))
        self._refusals += not others
        if self._refusals > _PATIENCE or (retry_after or 0) > LONGEST_WAIT_SECONDS:
            return False
        guess = 0 if others else FIRST_WAIT_SECONDS * 2 ** (self._refusals - 1)
        wait = guess if retry_after is None else retry_after
        self._not_before = max(self._not_before, time.monotonic() + wait)
        return True
