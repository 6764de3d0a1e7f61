"""Noticing changes made outside the editor. They are taken in only when something is asked."""

from __future__ import annotations

import asyncio
import contextlib
import json
import subprocess
import sys
import threading
from collections.abc import Collection
from pathlib import Path

from outrider.base.errors import OutriderError
from outrider.workspace import notifier
from outrider.workspace.files import Workspace
from outrider.workspace.notifier import Notice
from outrider.workspace.processes import start_module

UNIT = "folder" if sys.platform == "linux" else "tree"
"""Linux needs a watch on each folder. Elsewhere one covers a tree, and more do harm: macOS limits
their number, and Windows cannot rename a folder that has a watched one in it."""
_BURST = 1_000 if sys.platform == "linux" else 20
"""Among more changes than this, some may have gone unreported: the system's queue is bounded."""
_ROUNDS = 5
_ATTEMPTS = 3
"""Setting watches fails if a folder goes meanwhile, and always if the system has no more."""


class Watcher:
    """Keeps a workspace's listing true. While no notifier runs, it compares every stamp."""

    def __init__(self, workspace: Workspace) -> None:
        self._is_local = False
        self._workspace, self._disk = workspace, workspace.disk
        self._process: subprocess.Popen[bytes] | None = None
        self._lock = threading.Lock()
        self._unwatched: set[Path] = set()
        self._stopped = False
        workspace.watcher = self

    @property
    def hears_all(self) -> bool:
        """Whether `catch_up` is as sure as a walk."""
        return self._is_local and self._process is not None

    async def run(self) -> None:
        """Keep a notifier running until cancelled."""
        try:
            await asyncio.to_thread(self.start)
            await asyncio.Event().wait()
        finally:
            self.stop()

    def start(self) -> None:
        """Start a notifier. Meanwhile `catch_up` does not wait for it."""
        for _ in range(_ATTEMPTS):
            if self._process or self._stopped or not self._workspace.folders:
                return
            with contextlib.suppress(OSError, OutriderError):  # the next query reports a bad walk
                self._start()

    def stop(self) -> None:
        self._stopped = True
        if self._workspace.watcher is self:
            self._workspace.watcher = None
        self._drop()

    def catch_up(self) -> None:
        """Block until the workspace has taken in all that has happened on disk so far."""
        with self._lock:
            if process := self._process:
                try:
                    self._take_in(process, _ask(process, []))
                    return
                except (OSError, ValueError):  # it has ended, or `stop` has closed its pipes
                    self._drop()
                    threading.Thread(target=self.start, daemon=True).start()
            self._disk.restamp()

    def _start(self) -> None:
        process = start_module(notifier.__name__, UNIT)
        try:
            notice = _ask(process, self._disk.folders())
            with self._lock:  # something may have changed before the watches were set
                self._take_in(process, notice._replace(complete=False))
                self._process = process
        finally:
            if self._stopped or self._process is not process:
                _end(process)

    def _take_in(self, process: subprocess.Popen[bytes], notice: Notice) -> None:
        """New folders get watches, and may prove to hold more. After a few rounds those wait."""
        watched: set[Path] = set()
        for rounds_left in reversed(range(_ROUNDS)):
            self._is_local, names = notice.local, set(map(Path, notice.names))
            # A folder that was removed and made again has lost its watch.
            renewed = names if UNIT == "folder" else set()
            self._disk.update(names)
            if len(names) > _BURST or not notice.complete:
                self._disk.restamp()
            self._unwatched |= self._disk.take_new_folders(renewed) - (watched - renewed)
            if not (self._unwatched and rounds_left):
                return
            folders, self._unwatched = self._unwatched, set()
            notice = _ask(process, folders)
            watched |= folders
            self._disk.look_into(folders)  # for what changed before their watches were set

    def _drop(self) -> None:
        process, self._process = self._process, None
        if process:
            _end(process)


def _ask(process: subprocess.Popen[bytes], folders: Collection[Path]) -> Notice:
    assert process.stdin and process.stdout
    process.stdin.write(json.dumps(list(map(str, folders))).encode() + b"\n")
    process.stdin.flush()
    if not (line := process.stdout.readline()).endswith(b"\n"):
        raise BrokenPipeError
    return Notice(*json.loads(line))


def _end(process: subprocess.Popen[bytes]) -> None:
    """It removes its markers and ends once its input is closed."""

    def wait() -> None:
        with contextlib.suppress(OSError), process:
            pass

    threading.Thread(target=wait, daemon=True).start()
