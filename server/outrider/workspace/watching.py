"""Noticing changes made outside the editor."""

from __future__ import annotations

import asyncio
import contextlib

from outrider.workspace.files import Workspace

POLL_SECONDS = 5


async def watch(workspace: Workspace) -> None:
    """Keep the workspace's listing fresh until cancelled. Ignored folders are not watched."""
    await asyncio.to_thread(workspace.paths)
    while workspace.folders:
        try:
            await _until_folders_change(workspace)
        except (OSError, RuntimeError):  # out of watches, or a folder went before it was watched
            await asyncio.sleep(POLL_SECONDS)
            await asyncio.to_thread(workspace.refresh)


async def _until_folders_change(workspace: Workspace) -> None:
    import watchfiles

    folders, caught_up = workspace.subfolders, False
    batches = watchfiles.awatch(
        *(folders or workspace.folders.values()),
        recursive=False,
        watch_filter=None,
        rust_timeout=250,
        yield_on_timeout=True,
        ignore_permission_denied=True,
    )
    async with contextlib.aclosing(batches):
        async for changes in batches:
            # The first pass catches what changed between the last walk and the start of watching.
            if changes or not caught_up:
                await asyncio.to_thread(workspace.refresh)
            caught_up = True
            if workspace.subfolders != folders:
                return
