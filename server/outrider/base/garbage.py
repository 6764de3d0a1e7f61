"""When the collector of garbage runs."""

from __future__ import annotations

import gc
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from asyncio import AbstractEventLoop

_YOUNG_OBJECTS = 50_000
"""With Python's default, loading facts makes hundreds of collections that find nothing."""
_UNCOLLECTED_SECONDS = 0.5
"""A first question imports and loads much, and leaves little garbage."""


def collect_soon(loop: AbstractEventLoop) -> None:
    """Turns the collector on, shortly after the loop starts. It is off during the imports."""
    gc.freeze()  # a collection would stall the loop to scan all that was imported
    gc.set_threshold(_YOUNG_OBJECTS)
    loop.call_later(_UNCOLLECTED_SECONDS, gc.enable)
