"""A program that runs one command, and ends every process that the command started.

Its stdin holds a length, that many bytes of input for the command, and then stays open. When it
closes, because Outrider cancelled the command or died, the command ends. This file is also sent to
SSH hosts, so it needs only the standard library of an old Python 3.
"""

import contextlib
import ctypes
import os
import signal
import subprocess
import sys
import tempfile
import threading
from pathlib import Path

_PR_SET_CHILD_SUBREAPER = 36


def main() -> int:
    if sys.platform == "linux":  # orphans become our children, however they detach
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    with tempfile.TemporaryFile() as given:
        given.write(sys.stdin.buffer.read(int(sys.stdin.buffer.readline())))
        given.seek(0)
        line = sys.argv[1] if sys.platform == "win32" else ["/bin/sh", "-c", sys.argv[1]]
        command = subprocess.Popen(
            line, stdin=given, shell=sys.platform == "win32", start_new_session=True
        )
    threading.Thread(target=_end_when_abandoned, args=(command.pid,), daemon=True).start()
    status = command.wait()
    _end_group(command.pid)
    if sys.platform == "linux":
        _end_orphans()
    return status if status >= 0 else 128 - status


def _end_when_abandoned(leader: int) -> None:
    with contextlib.suppress(OSError):
        os.read(0, 1)
    _end_group(leader)


def _end_group(leader: int) -> None:
    if sys.platform == "win32":
        taskkill = Path(os.environ["SYSTEMROOT"], "System32", "taskkill.exe")
        subprocess.run([taskkill, "/F", "/T", "/PID", str(leader)], capture_output=True)
    else:
        with contextlib.suppress(OSError):
            os.killpg(leader, signal.SIGKILL)


def _end_orphans() -> None:
    """Each one that dies hands its own children to us, until none is left."""
    with contextlib.suppress(ChildProcessError):
        while True:
            os.waitpid(-1, os.WNOHANG)
            for name in filter(str.isdigit, os.listdir("/proc")):  # noqa: PTH208
                with contextlib.suppress(OSError, IndexError):
                    parent = Path("/proc", name, "stat").read_bytes().rpartition(b")")[2].split()[1]
                    if int(parent) == os.getpid():
                        os.kill(int(name), signal.SIGKILL)
            os.wait()


if __name__ == "__main__":
    os._exit(main())
