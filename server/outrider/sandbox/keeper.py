"""A program that runs its arguments as a command, and ends every process that it started.

When its stdin closes, because Outrider cancelled the command or died, the command ends. This file
is also sent to SSH hosts, so it needs only the standard library of an old Python 3.
"""

import contextlib
import ctypes
import os
import signal
import struct
import subprocess
import sys
import threading
from pathlib import Path

_PR_SET_CHILD_SUBREAPER = 36
_JOB_EXTENDED_LIMITS, _KILL_ON_JOB_CLOSE = 9, 0x2000


def main() -> int:
    _hold_descendants()
    command = subprocess.Popen(sys.argv[1:], stdin=subprocess.DEVNULL, start_new_session=True)
    threading.Thread(target=_end_when_abandoned, args=(command,), daemon=True).start()
    status = command.wait()
    if sys.platform != "win32":
        with contextlib.suppress(OSError):
            os.killpg(command.pid, signal.SIGKILL)
    if sys.platform == "linux":
        with contextlib.suppress(ChildProcessError):
            while True:  # each orphan that dies hands its own children to us, until none is left
                os.waitpid(-1, os.WNOHANG)
                _end_children()
                os.wait()
    return status if status >= 0 else 128 - status


def _hold_descendants() -> None:
    """Even detached, they become our children on Linux, and die with us on Windows."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    elif sys.platform == "win32":
        kernel = ctypes.WinDLL("kernel32", use_last_error=True)
        kernel.CreateJobObjectW.restype = ctypes.c_void_p
        job, ourselves = ctypes.c_void_p(kernel.CreateJobObjectW(None, None)), ctypes.c_void_p(-1)
        # JOBOBJECT_EXTENDED_LIMIT_INFORMATION, in which only LimitFlags is set.
        limits = struct.pack("2qI2NIN2I6Q4N", 0, 0, _KILL_ON_JOB_CLOSE, *[0] * 16)
        if not (
            kernel.SetInformationJobObject(job, _JOB_EXTENDED_LIMITS, limits, len(limits))
            and kernel.AssignProcessToJobObject(job, ourselves)
        ):
            raise ctypes.WinError(ctypes.get_last_error())


def _end_when_abandoned(command: "subprocess.Popen[bytes]") -> None:
    with contextlib.suppress(OSError):
        os.read(0, 1)
    command.kill()


def _end_children() -> None:
    for name in filter(str.isdigit, os.listdir("/proc")):  # noqa: PTH208
        with contextlib.suppress(OSError, IndexError):
            parent = Path("/proc", name, "stat").read_bytes().rpartition(b")")[2].split()[1]
            if int(parent) == os.getpid():
                os.kill(int(name), signal.SIGKILL)


if __name__ == "__main__":
    os._exit(main())
