"""A program in a terminal of its own, driven by keys and read from its screen."""

import re
import subprocess
import tempfile
import time
from contextlib import contextmanager

from tests.editors.programs import installed

PATIENCE = 40


class Terminal:
    def __init__(self, socket):
        self._socket = socket

    def tmux(self, *arguments):
        command = [installed("bin/tmux"), "-u", "-f", "/dev/null", "-S", self._socket, *arguments]
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout

    def type(self, keys):
        """Text, with tmux's names for other keys in angle brackets."""
        for at, part in enumerate(re.split(r"<([CM]-.|[\w-]+)>", keys)):
            if part:
                self.tmux("send-keys", *([] if at % 2 else ["-l"]), "--", part)

    def see(self, pattern, pressing=""):
        """Wait for the screen to match. `pressing` is typed again until it does."""
        deadline, pressed = time.monotonic() + PATIENCE, 0
        while not (found := re.search(pattern, screen := self.tmux("capture-pane", "-p"))):
            assert time.monotonic() < deadline, f"Never saw {pattern!r}:\n{screen}"
            if pressing and time.monotonic() > pressed + 1.5:
                self.type(pressing)
                pressed = time.monotonic()
            time.sleep(0.05)  # a screen has no events to wait for
        return found


@contextmanager
def terminal(folder, *command):
    with tempfile.TemporaryDirectory() as short:  # a socket's path has a small limit
        opened = Terminal(f"{short}/socket")
        opened.tmux("new-session", "-d", "-x", "110", "-y", "40", "-c", folder, *command)
        try:
            yield opened
        finally:
            opened.tmux("kill-server")
