"""Noticing changes made outside the editor."""

from __future__ import annotations

import asyncio
import contextlib
import json
import sys
from collections.abc import Iterable
from io import BufferedReader
from pathlib import Path
from subprocess import Popen
from typing import cast

from outrider.workspace import notifier
from outrider.workspace.files import Workspace
from outrider.workspace.processes import start_module

POLL_SECONDS = 5
UNIT = "folder" if sys.platform == "linux" else "tree"
"""Linux needs a watch on each folder. Elsewhere one covers a tree, and more do harm: macOS limits
their number, and Windows cannot rename a folder that has a watched one in it."""


async def watch(workspace: Workspace) -> None:
    """Keep the workspace's listing fresh until cancelled. Ignored folders do not count."""
    await asyncio.to_thread(workspace.paths)
    while workspace.folders:
        try:
            await _until_folders_change(workspace)
        except OSError:  # out of watches, or a folder went before it was watched
            await asyncio.sleep(POLL_SECONDS)
            await asyncio.to_thread(workspace.refresh)


async def _until_folders_change(workspace: Workspace) -> None:
    folders = workspace.subfolders
    process = start_module(notifier.__name__, UNIT)
    try:
        await asyncio.to_thread(_tell, process, folders or workspace.folders.values())
        while workspace.subfolders == folders:
            await asyncio.to_thread(_hear, process)
            await asyncio.to_thread(workspace.refresh)
    finally:
        with contextlib.suppress(OSError), process:
            process.kill()


def _tell(process: Popen[bytes], folders: Iterable[Path]) -> None:
    assert process.stdin
    process.stdin.write(json.dumps(list(map(str, folders))).encode() + b"\n")
    process.stdin.flush()


def _hear(process: Popen[bytes]) -> None:
    """Takes all the lines so far, since one walk answers them all."""
    if not cast("BufferedReader", process.stdout).read1():
        raise BrokenPipeError
