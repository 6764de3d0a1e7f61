"""The copy, shown at the workspace's own path on this machine. Back ends only start the command."""

import contextlib
import re
import socket
from abc import abstractmethod
from dataclasses import replace
from pathlib import Path
from subprocess import TimeoutExpired

from outrider.base.errors import OutriderError
from outrider.sandbox import machine
from outrider.sandbox.copied import CopiedShell
from outrider.sandbox.history import write_stand_in
from outrider.sandbox.machine import Mount
from outrider.sandbox.running import Program, run_program
from outrider.sandbox.saving import Saving
from outrider.sandbox.shell import OnOutput, Ran, in_best_shell
from outrider.sandbox.view import View, secrets_in
from outrider.workspace.git import NoHistory

_STAND_IN = (
    "Git here is a read-only stand-in, with one commit and nothing staged. "
    "For history, or to stage, move, restore or commit, run outside the sandbox."
)


class Container(CopiedShell):
    program: str
    image: Path | None = None
    _shows_git = False
    saves = False
    """Whether a command's changes are saved to the workspace."""

    @abstractmethod
    def confine(self, words: list[str], mounts: list[Mount]) -> Program:
        """A program that runs `words` with nothing in sight but these mounts, made in order."""

    async def execute(self, command: str, seconds: float, on_output: OnOutput, view: View) -> Ran:
        mounted = [self.workspace.file(at) for at in view.dependencies if at not in view.shown]
        secrets = await self.in_order(lambda: secrets_in(mounted))
        program = await self.in_order(lambda: self._prepare(command, view, secrets))
        if self.saves:
            saving = await self.in_order(lambda: Saving(self.workspace, view, self.copy))
        ran = await run_program(program, seconds, on_output)
        # Dependencies are too large to copy, so a secret that appears in one is in the open.
        if exposed := await self.in_order(lambda: secrets_in(mounted) - secrets):
            raise OutriderError(
                f"The secret file {self.workspace.path(min(exposed))} appeared while the command "
                "ran, so its output and all that the sandbox held are discarded. Run it again."
            )
        ran = replace(ran, notes=(_STAND_IN,)) if self._shows_git else ran
        ran = await self.in_order(lambda: self.with_missed(ran, view))
        return await self.in_order(lambda: saving.save(ran, self.copied)) if self.saves else ran

    def _prepare(self, command: str, view: View, secrets: set[Path]) -> Program:
        roots, variables = list(self.workspace.folders.values()), machine.VARIABLES
        mounts = [Mount(at, at) for at in self.mounts if not {*roots} & {at, *at.parents}]
        if not self.image:  # an image knows best where its programs are
            tools, variables = machine.toolchains(roots, self.mounts)
            mounts[:0] = [*tools, *machine.package_caches(view.listed)]
        hosts = self.scratch / "hosts"
        hosts.write_text(f"127.0.0.1 localhost {socket.gethostname()}\n::1 localhost\n")
        mounts += [Mount(hosts, Path("/etc/hosts")), *self._workspace_mounts(command, view)]
        mounts += self._covers(secrets)
        own = [Path("/tmp"), machine.HOME]
        for source, place, _ in mounts:  # these two last, so a link may wait at a mount point
            if {*own} & {*place.parents}:
                self.place(f"own{place}", is_folder=source.is_dir()).touch(exist_ok=True)
        mounts[:0] = [Mount(self.place(f"own{at}", is_folder=True), at, "write") for at in own]
        enter = ["/bin/sh", "-c", 'cd "$0" && exec "$@"', str(roots[0])]
        settings = map("=".join, variables.items())
        return self.confine(["/usr/bin/env", *settings, *enter, *in_best_shell(command)], mounts)

    def _workspace_mounts(self, command: str, view: View) -> list[Mount]:
        mounts, self._shows_git = [], False
        for prefix, root in self.workspace.folders.items():
            copy = f"copy/{prefix}"
            mounts.append(Mount(self.place(copy.rstrip("/"), is_folder=True), root, "write"))
            with contextlib.suppress(OSError):  # left empty, it would pass for a broken repository
                (self.scratch / copy / ".git").rmdir()
            with contextlib.suppress(NoHistory, TimeoutExpired):
                if re.search(r"\bgit\b", command):
                    git = self.place(f"git{len(mounts)}", is_folder=False)
                    write_stand_in(self.workspace, prefix, git)
                    self.place(f"{copy}.git", is_folder=True)
                    mounts.append(Mount(git, root / ".git"))
                    self._shows_git = True
        for path in view.dependencies:
            if path not in view.shown:
                self.place(f"copy/{path}", is_folder=True)
                mounts.append(Mount(folder := self.workspace.file(path), folder, "layer"))
        return mounts

    def _covers(self, secrets: set[Path]) -> list[Mount]:
        """Covers that cannot be opened, so that a secret does not pass for an empty file."""
        file, folder = (self.place(name, is_folder=False) for name in ("file-cover", "dir-cover"))
        file.write_text("hidden")
        file.chmod(0)
        folder.mkdir(0)
        return [Mount(folder if at.is_dir() else file, at) for at in secrets]
