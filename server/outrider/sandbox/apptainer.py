"""Commands in an Apptainer container, as on clusters where bubblewrap is not to be had."""

from __future__ import annotations

import asyncio
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from outrider.sandbox import system
from outrider.sandbox.copied import CopiedShell
from outrider.sandbox.running import run_here
from outrider.sandbox.scratch import discard, new_scratch
from outrider.sandbox.shell import NoSandbox, Ran, Shell
from outrider.sandbox.view import View, Viewer
from outrider.workspace.files import Workspace
from outrider.workspace.processes import find_program

_ISOLATED = ["--userns", "--containall", "--no-home", "--no-eval", "--no-privs", "--writable-tmpfs"]
_ISOLATED += ["--no-mount", "bind-paths,hostfs,cwd,sys,tmp", "--net", "--network", "none"]
_PROBE_SECONDS = 60


async def open_apptainer(workspace: Workspace, image: str | None, mounts: Sequence[Path]) -> Shell:
    """With no image, the container is made of this machine's system folders."""
    if (program := find_program("apptainer")) is None or sys.platform != "linux":
        raise NoSandbox("apptainer is not on PATH. Install it (Linux only), or change `sandbox`.")
    file = Path(os.path.expanduser(image)) if image else None  # noqa: PTH111, ASYNC240
    if file and not (file.is_absolute() and file.exists()):
        raise NoSandbox(
            f"There is no image at {image}. Set `sandbox_target` to the absolute path of one that "
            "`apptainer pull` made, or unset it to use this machine's own programs."
        )
    shell = _Apptainer(workspace, program, file, mounts)
    try:
        ran = await shell.execute(":", _PROBE_SECONDS, b"", View())
    finally:
        await shell.close()
    if ran.status != 0:
        raise NoSandbox(
            f"Apptainer cannot start a container here ({ran.output.strip()}). It needs "
            "unprivileged user namespaces. Allow them, or change `sandbox`."
        )
    return shell


class _Apptainer(CopiedShell):
    def __init__(
        self, workspace: Workspace, program: str, image: Path | None, mounts: Sequence[Path]
    ) -> None:
        self._roots = list(workspace.folders.values())
        super().__init__(Viewer(workspace, mounts), {at: str(at)[1:] for at in self._roots})
        self._program, self._image, self._mounts = program, image, mounts
        self._helpers = Path(program).resolve().parent
        self._scratch: Path | None = None

    @property
    def where(self) -> str:
        return (
            "in an Apptainer container, with no network, home folder or secret files; "
            "what it writes is discarded"
        )

    async def execute(self, line: str, seconds: float, given: bytes, view: View) -> Ran:
        scratch = self._scratch = self._scratch or new_scratch()
        words = await asyncio.to_thread(self._words, scratch, view)
        path = f"{Path(self._program).parent}:{self._helpers}:/usr/bin:/bin:/usr/sbin:/sbin"
        outside = {"PATH": path, "APPTAINER_CONFIGDIR": str(scratch / "config")}
        return await run_here([*words, "/bin/sh", "-c", line], seconds, outside, Path("/"), given)

    async def remove_copy(self) -> None:
        if scratch := self._scratch:
            self._scratch = None
            await asyncio.to_thread(discard, scratch)

    def _words(self, scratch: Path, view: View) -> list[str]:
        kept = {Path("/tmp"): scratch / "tmp", Path(system.HOME): scratch / "home"}
        copies = {root: scratch / f"copy{number}" for number, root in enumerate(self._roots)}
        for folder in (*kept.values(), *copies.values(), scratch / "image", scratch / "folder"):
            folder.mkdir(exist_ok=True)
        (scratch / "file").touch()
        for name in ("dev", "proc"):
            (scratch / "image" / name).mkdir(exist_ok=True)
        shown = [] if self._image else [*system.system_mounts(), *system.python_mounts(self._roots)]
        shown += system.outside(self._mounts, self._roots)
        mounts = [_mount(source, at) for at, source in kept.items()]
        mounts += [_mount(at, at, "ro") for at in shown]
        mounts += [_mount(source, at) for at, source in copies.items()]
        mounts += [_mount(at, at, "ro") for at in view.dependencies]
        mounts += [
            _mount(scratch / ("folder" if at.is_dir() else "file"), at, "ro")
            for at in view.hidden
            if any(at.is_relative_to(dependency) for dependency in view.dependencies)
        ]
        variables = system.variables(self._roots, self._mounts)
        if self._image:  # it knows best where its programs are
            del variables["PATH"]
        return [
            *(self._program, "--silent", "exec", *_ISOLATED, "--pwd", "/", *mounts),
            str(self._image or scratch / "image"),
            *("/usr/bin/env", *(f"{name}={value}" for name, value in variables.items())),
        ]


def _mount(source: Path, destination: Path, *flags: str) -> str:
    """Apptainer reads the option as a row of CSV."""
    fields = ("type=bind", f"source={source}", f"destination={destination}", *flags)
    return "--mount=" + ",".join('"{}"'.format(field.replace('"', '""')) for field in fields)
