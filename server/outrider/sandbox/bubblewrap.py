"""The default back end: Linux namespaces, set up by bubblewrap."""

from __future__ import annotations

import asyncio
import os
import re
import sys
from collections.abc import Sequence
from pathlib import Path

from outrider.sandbox import system
from outrider.sandbox.history import write_stand_in
from outrider.sandbox.layers import Mounts, add_overlay, add_writable
from outrider.sandbox.running import check_command, run_here
from outrider.sandbox.scratch import discard, new_scratch
from outrider.sandbox.shell import NoSandbox, OnOutput, Ran, Shell
from outrider.sandbox.view import Viewer
from outrider.workspace.files import Workspace
from outrider.workspace.processes import find_program

_ISOLATED = ["--unshare-all", "--unshare-user", "--cap-drop", "ALL", "--die-with-parent"]
_ISOLATED += ["--new-session", "--clearenv", "--proc", "/proc", "--dev", "/dev"]
_OTHERWISE = 'Or set `sandbox` to another back end; "local" runs commands with no sandbox.'
_PROBE_SECONDS = 20


async def open_bubblewrap(workspace: Workspace, mounts: Sequence[Path], *, writable: bool) -> Shell:
    if sys.platform != "linux":
        raise NoSandbox(f"The bubblewrap sandbox needs Linux. Use WSL or a container. {_OTHERWISE}")
    if (program := find_program("bwrap")) is None:
        raise NoSandbox(f"bwrap is not on PATH. Install bubblewrap 0.11 or newer. {_OTHERWISE}")
    trial = [program, *_ISOLATED, *_read_only(system.system_mounts())]
    if not writable:
        trial += ["--overlay-src", str(Path(__file__).parent), "--tmp-overlay", "/tmp"]
    ran = await run_here([*trial, "/bin/sh", "-c", ":"], _PROBE_SECONDS, {}, Path("/"))
    if "Unknown option" in ran.output:
        raise NoSandbox(
            f"{program} is too old. Install bubblewrap 0.11 or newer, which conda-forge has. "
            f"{_OTHERWISE}"
        )
    if ran.status != 0:
        raise NoSandbox(
            f"bubblewrap cannot make a sandbox here ({ran.output.strip()}). It needs Linux 5.11 "
            f"or newer, with unprivileged user namespaces allowed. {_OTHERWISE}"
        )
    return _Bubblewrap(program, workspace, mounts, writable)


class _Bubblewrap:
    def __init__(
        self, program: str, workspace: Workspace, mounts: Sequence[Path], writable: bool
    ) -> None:
        self._program, self._mounts, self._writable = program, mounts, writable
        self._roots = list(workspace.folders.values())
        self._viewer = Viewer(workspace, mounts)
        self._scratch: Path | None = None
        self._system: list[str | Path] = []
        self._turn = asyncio.Lock()  # a scratch layer can be mounted only once at a time

    @property
    def where(self) -> str:
        writes = "what it writes is discarded"
        if self._writable:
            writes = "it can change the workspace, and what it puts anywhere else is discarded"
        return f"in a bubblewrap sandbox, with no network, home folder or secret files; {writes}"

    async def run(self, command: str, seconds: float, on_output: OnOutput = None) -> Ran:
        check_command(command)
        async with self._turn:
            preparing = asyncio.create_task(asyncio.to_thread(self._prepare, command))
            try:
                mounts = await asyncio.shield(preparing)
            except asyncio.CancelledError:  # the thread must not go on writing after `close`
                await asyncio.gather(preparing, return_exceptions=True)
                raise
            except OSError as error:
                raise NoSandbox(f"Cannot prepare the sandbox: {error}. Try again.") from None
            # The options come through stdin, as a command line has too little room for them.
            options = b"".join(os.fsencode(word) + b"\0" for word in mounts.arguments)
            words = ["/bin/sh", "-c", 'exec "$@" 3<&0 </dev/null', "sh", self._program]
            words += ["--args", "3", *system.in_best_shell(command)]
            try:
                ran = await run_here(words, seconds, {}, Path("/"), options, on_output)
            finally:
                notes = mounts.tidy()
            return Ran(ran.status, ran.output + notes)

    async def close(self) -> None:
        async with self._turn:
            if scratch := self._scratch:
                self._scratch = None
                await asyncio.to_thread(discard, scratch)

    def _prepare(self, command: str) -> Mounts:
        if self._scratch is None:
            self._scratch = new_scratch()
            self._system = self._system_arguments(self._scratch)
        discard(fresh := self._scratch / "fresh")
        view, mounts = self._viewer.look(), Mounts([*self._system])
        for number, root in enumerate(self._roots):
            git, masks = fresh / f"git{number}", fresh / f"masks{number}"
            if re.search(r"\bgit\b", command) and write_stand_in(root, view, git):
                inside = git if self._writable and (root / ".git").is_dir() else f"/run/{git.name}"
                view.replaced[root / ".git"] = b"gitdir: " + os.fsencode(inside)
                mounts.arguments += ["--ro-bind", git, f"/run/{git.name}"]
            if self._writable:
                add_writable(mounts, root, view, masks)
            else:
                add_overlay(mounts, root, view, masks, self._scratch / f"layer{number}")
        mounts.arguments += ["--remount-ro", "/", "--chdir", self._roots[0]]
        return mounts

    def _system_arguments(self, scratch: Path) -> list[str | Path]:
        arguments: list[str | Path] = [*_ISOLATED]
        for name, inside in (("tmp", "/tmp"), ("home", system.HOME)):
            (scratch / name).mkdir()
            arguments += ["--bind", scratch / name, inside]
        shown = [*system.system_mounts(), *system.python_mounts(self._roots)]
        shown += system.outside(self._mounts, self._roots)
        # /tmp lasts, so a command could otherwise leave a link on the way to a mount point.
        for top in {at.parts[2] for at in (*shown, *self._roots) if Path("/tmp") in at.parents}:
            if Path("/tmp", top).is_dir():
                arguments += ["--tmpfs", f"/tmp/{top}"]
        for name, value in system.variables(self._roots, self._mounts).items():
            arguments += ["--setenv", name, value]
        return [*arguments, *_read_only(shown)]


def _read_only(files: Sequence[Path]) -> list[str]:
    return [word for file in files for word in ("--ro-bind", str(file), str(file))]
