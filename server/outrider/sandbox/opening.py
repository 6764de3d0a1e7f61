"""Choosing what an agent's commands run in."""

from __future__ import annotations

from outrider.base.settings import Settings
from outrider.sandbox.apptainer import open_apptainer
from outrider.sandbox.bubblewrap import open_bubblewrap
from outrider.sandbox.local import LocalShell
from outrider.sandbox.shell import Shell
from outrider.sandbox.ssh import open_ssh
from outrider.sandbox.system import user_mounts
from outrider.workspace.files import Workspace


async def open_shell(workspace: Workspace, settings: Settings, *, writable: bool) -> Shell:
    """A shell that changes the real workspace, or a worker's, which cannot. Or `NoSandbox`.

    Nothing is copied or kept until the first command.
    """
    if settings.sandbox == "local":
        return unconfined(workspace)
    mounts = user_mounts(settings.sandbox_mounts)
    if writable or settings.sandbox == "bubblewrap":
        return await open_bubblewrap(workspace, mounts, writable=writable)
    if settings.sandbox == "apptainer":
        return await open_apptainer(workspace, settings.sandbox_target, mounts)
    if settings.sandbox == "ssh":
        return await open_ssh(workspace, settings.sandbox_target)
    raise ValueError(f"{settings.sandbox} is opened by agent/remote_sandbox.py")


def unconfined(workspace: Workspace) -> Shell:
    return LocalShell(workspace)
