"""How a command ends: its result as JSON, its error, and its exit status."""

from __future__ import annotations

import asyncio
import errno
import json
import sys
from collections.abc import Coroutine
from typing import Any, NoReturn

from outrider.base.errors import OutriderError
from outrider.base.garbage import collect_soon
from outrider.base.printable import printable
from outrider.base.process import exit_now

FAILED, REFUSED, INTERRUPTED, PIPE_CLOSED = 1, 2, 130, 141


def finish(command: Coroutine[Any, Any, int]) -> NoReturn:
    """Run a command, and exit with the status that it returns."""
    collect_soon(loop := asyncio.new_event_loop())
    try:
        exit_now(loop.run_until_complete(command))
    except OutriderError as error:
        print(printable(str(error)), file=sys.stderr)
        exit_now(REFUSED)
    except KeyboardInterrupt:
        exit_now(INTERRUPTED)
    except OSError as error:
        is_windows_pipe = sys.platform == "win32" and error.errno == errno.EINVAL
        if not (isinstance(error, BrokenPipeError) or is_windows_pipe):
            raise
        exit_now(PIPE_CLOSED)


def print_json(result: object) -> None:
    print(json.dumps(result, indent=2))
