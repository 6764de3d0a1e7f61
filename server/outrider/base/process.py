"""The end of this process, and of others."""

import contextlib
import os
import select
import sys
import time
from typing import NoReturn


def exit_now(status: int) -> NoReturn:
    """Exit now. A normal exit would wait for threads, such as one reading stdin or a slow disk."""
    for stream in (sys.stdout, sys.stderr):
        with contextlib.suppress(OSError):
            stream.flush()
    os._exit(status)


def wait_for_end(pid: int) -> None:
    """Sleep until a process has ended. Raises `ProcessLookupError` if there is none to be seen."""
    if sys.platform == "linux":
        with contextlib.suppress(OSError, AttributeError):  # some builds of Python lack it
            select.select([os.pidfd_open(pid)], [], [])
            return
    import psutil

    try:
        process = psutil.Process(pid)
        with contextlib.suppress(psutil.NoSuchProcess):
            # `wait` would not return for a process that its parent has yet to reap.
            while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.5)
    except psutil.Error as error:
        raise ProcessLookupError from error
