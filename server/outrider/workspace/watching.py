"""Noticing changes made outside the editor."""

from __future__ import annotations

import asyncio
import contextlib
import json
import sys
import tempfile
import threading
from io import BufferedReader
from pathlib import Path
from typing import cast

from outrider.base.errors import OutriderError
from outrider.workspace import notifier
from outrider.workspace.files import Workspace
from outrider.workspace.notifier import Notice
from outrider.workspace.processes import start_module

POLL_SECONDS = 5
UNIT = "folder" if sys.platform == "linux" else "tree"
"""Linux needs a watch on each folder. Elsewhere one covers a tree, and more do harm: macOS limits
their number, and Windows cannot rename a folder that has a watched one in it."""
_BURST = 20
"""Among more changes than this, some may have gone unreported: the system's queue is bounded."""


async def watch(workspace: Workspace) -> None:
    """Keep the workspace's listing fresh until cancelled. Ignored folders do not count."""
    await asyncio.to_thread(workspace.paths)
    try:
        while workspace.folders:
            try:
                await _until_folders_change(workspace)
            except (OSError, OutriderError):  # out of watches, a folder went, or a walk failed
                await asyncio.sleep(POLL_SECONDS)
                with contextlib.suppress(OutriderError):  # the next query reports it
                    await asyncio.to_thread(workspace.refresh)
    finally:
        workspace.catch_up = None


async def _until_folders_change(workspace: Workspace) -> None:
    with tempfile.TemporaryDirectory(prefix="outrider-", ignore_cleanup_errors=True) as markers:
        watcher = _Watcher(workspace, markers)
        workspace.catch_up = watcher.catch_up
        try:
            await asyncio.to_thread(watcher.follow)
        finally:
            watcher.stop()


class _Watcher:
    """One notifier process, for one set of folders."""

    def __init__(self, workspace: Workspace, markers: str) -> None:
        self._workspace, self._folders = workspace, workspace.subfolders
        self._process = start_module(notifier.__name__, UNIT, markers)
        self._progress = threading.Condition()
        self._watching = False
        self._asked = self._answered = 0

    def catch_up(self) -> None:
        """Block until the workspace has taken in all that has happened on disk so far."""
        with self._progress, contextlib.suppress(OSError, ValueError):
            if self._watching:
                request = self._asked = self._asked + 1
                self._send(request)
                self._progress.wait_for(lambda: self._answered >= request or not self._watching)
                if self._answered >= request and self._workspace.subfolders == self._folders:
                    return
        self._workspace.refresh_stamps()

    def follow(self) -> None:
        """Pass changes on to the workspace, until other folders need watching."""
        try:
            self._send(list(map(str, self._folders or self._workspace.folders.values())))
            while self._workspace.subfolders == self._folders:
                notices = self._receive()
                names = {Path(name) for notice in notices for name in notice.names}
                self._workspace.refresh_files(names)
                if UNIT == "folder" and not self._folders.isdisjoint(names):
                    return  # a folder that was removed and made again has lost its watch
                if len(names) > _BURST or not all(notice.complete for notice in notices):
                    self._workspace.refresh_stamps()
                with self._progress:
                    self._watching, self._answered = True, notices[-1].answered
                    self._progress.notify_all()
        finally:
            with self._progress:
                self._watching = False
                self._progress.notify_all()

    def stop(self) -> None:
        with contextlib.suppress(OSError), self._process:
            self._process.kill()

    def _send(self, message: object) -> None:
        assert self._process.stdin
        self._process.stdin.write(json.dumps(message).encode() + b"\n")
        self._process.stdin.flush()

    def _receive(self) -> list[Notice]:
        """All the notices so far, since one walk answers them all."""
        stream = cast("BufferedReader", self._process.stdout)
        data = stream.read1(1 << 20)
        if not data.endswith(b"\n") and not (data := data + stream.readline()).endswith(b"\n"):
            raise BrokenPipeError
        return [Notice(*json.loads(line)) for line in data.splitlines()]
