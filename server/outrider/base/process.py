"""The end of this process, and of others."""

import contextlib
import os
import select
import sys
from typing import NoReturn


def exit_now(status: int) -> NoReturn:
    """Exit now. A normal exit would wait for threads, such as one reading stdin or a slow disk."""
    for stream in (sys.stdout, sys.stderr):
        with contextlib.suppress(OSError):
            stream.flush()
    os._exit(status)


def wait_for_end(pid: int) -> None:
    """Sleep until a process has ended. Raises `ProcessLookupError` if there is none to be seen."""
    if sys.platform == "linux":  # psutil would go on polling one that its parent has not reaped
        with contextlib.suppress(OSError, AttributeError):
            select.select([os.pidfd_open(pid)], [], [])
            return
    import psutil

    try:
        psutil.Process(pid).wait()
    except psutil.Error as error:
        raise ProcessLookupError from error
