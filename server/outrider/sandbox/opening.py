"""Choosing what an agent's commands run in."""

from __future__ import annotations

from outrider.base.settings import Settings
from outrider.sandbox.bubblewrap import open_bubblewrap
from outrider.sandbox.local import LocalShell
from outrider.sandbox.shell import NoSandbox, Shell
from outrider.sandbox.system import user_mounts
from outrider.workspace.files import Workspace


async def open_shell(workspace: Workspace, settings: Settings, *, writable: bool) -> Shell:
    """A shell that changes the real workspace, or a worker's, which cannot. Or `NoSandbox`.

    Nothing is copied or written until the first command.
    """
    if settings.sandbox == "local":
        return unconfined(workspace)
    mounts = user_mounts(settings.sandbox_mounts)
    if writable or settings.sandbox == "bubblewrap":
        return await open_bubblewrap(workspace, mounts, writable=writable)
    raise NoSandbox(f"The {settings.sandbox} back end is not available. Choose another `sandbox`.")


def unconfined(workspace: Workspace) -> Shell:
    return LocalShell(workspace)
