"""Following the index's progress, for whoever waits on it."""

from __future__ import annotations

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NoReturn

from outrider.index.indexer import Indexer
from outrider.index.model import Progress

QUIET_SECONDS = 0.6
"""Work that ends sooner shows nothing."""
_SAMPLE_SECONDS = 0.25
LISTING = Progress("Listing files", 0, 0)
WORKING = Progress("Asking the index", 0, 0)

Show = Callable[[Progress | None], None]
"""It is given None when the work has ended."""


@contextmanager
def following(index: Indexer, show: Show) -> Iterator[None]:
    task = asyncio.create_task(follow(index, show))
    try:
        yield
    finally:
        task.cancel()


async def follow(index: Indexer, show: Show) -> NoReturn:
    """Sample the index's progress while it is busy. While it is not, nothing runs."""
    while True:
        await index.busy.wait()
        await asyncio.sleep(QUIET_SECONDS)
        while index.busy.is_set():
            show((index.progress() or WORKING) if index.state().files else LISTING)
            await asyncio.sleep(_SAMPLE_SECONDS)
        show(None)


def in_words(progress: Progress) -> str:
    return progress.doing + f", {progress.done:,} of {progress.total:,}" * (progress.total > 1)
