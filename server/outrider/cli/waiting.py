"""What a command shows on stderr while it takes long."""

from __future__ import annotations

import asyncio
import sys
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

from outrider.base.printable import one_line
from outrider.index.model import Progress
from outrider.service.progress import LISTING, QUIET_SECONDS, WORKING, Show, in_words

_LOG_SECONDS = 10


@asynccontextmanager
async def waiting() -> AsyncIterator[Show]:
    """A terminal gets one line that goes away at the end, and a log a new line now and then."""
    latest = LISTING

    def show(progress: Progress | None) -> None:
        nonlocal latest
        latest = progress or WORKING

    task = asyncio.create_task((_draw if sys.stderr.isatty() else _log)(lambda: in_words(latest)))
    try:
        yield show
    finally:
        task.cancel()
        await asyncio.wait([task])


async def _draw(line: Callable[[], str]) -> None:
    await asyncio.sleep(QUIET_SECONDS)
    from rich.console import Console
    from rich.text import Text

    console = Console(stderr=True)
    with console.status("", spinner="line" if console.options.ascii_only else "dots") as status:
        while True:
            status.update(Text(one_line(line())))
            await asyncio.sleep(0.1)


async def _log(line: Callable[[], str]) -> None:
    while True:
        await asyncio.sleep(_LOG_SECONDS)
        print(one_line(line()), file=sys.stderr, flush=True)
