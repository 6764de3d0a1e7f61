"""The copy, shown at the workspace's own path on this machine. Back ends only start the command."""

from __future__ import annotations

import contextlib
import re
import socket
from abc import abstractmethod
from dataclasses import replace
from pathlib import Path

from outrider.sandbox import system
from outrider.sandbox.copied import CopiedShell, to_the_end
from outrider.sandbox.history import write_stand_in
from outrider.sandbox.saving import Saving
from outrider.sandbox.shell import OnOutput, Ran
from outrider.sandbox.system import Mount
from outrider.sandbox.view import View, secrets_in
from outrider.workspace.git import NoHistory

_PROBE_SECONDS = 60
_SYSTEM_PATH = "/usr/local/bin:/usr/bin:/bin:/usr/sbin:/sbin"


class Container(CopiedShell):
    program: str
    image: Path | None = None
    saves = False
    """Whether a command's changes are saved to the workspace."""

    @abstractmethod
    async def start(
        self, words: list[str], mounts: list[Mount], seconds: float, on_output: OnOutput
    ) -> Ran:
        """Run a program that sees nothing but these mounts, which are made in order."""

    async def probe(self) -> Ran:
        """Start an empty command, to learn whether this machine allows that."""
        mounts = [] if self.image else system.system_mounts()
        mounts.append(Mount(Path(__file__).parent, system.HOME, "layer"))
        try:
            return await self.start(["/bin/sh", "-c", ":"], mounts, _PROBE_SECONDS, None)
        finally:
            await self.close()

    async def execute(self, command: str, seconds: float, on_output: OnOutput, view: View) -> Ran:
        words, mounts = await to_the_end(lambda: self._prepare(command, view))
        if not self.saves:
            return await self.start(words, mounts, seconds, on_output)
        saving = await to_the_end(lambda: Saving(self.workspace, view, self.scratch / "copy"))
        ran = Ran(None, "")
        try:
            ran = await self.start(words, mounts, seconds, on_output)
        finally:
            notes = await to_the_end(lambda: saving.save(self.copied, stopped=ran.status is None))
        return replace(ran, notes=notes)

    def _prepare(self, command: str, view: View) -> tuple[list[str], list[Mount]]:
        roots, variables = list(self.workspace.folders.values()), system.VARIABLES
        mounts = [Mount(at, at) for at in self.mounts if not {*roots} & {at, *at.parents}]
        if not self.image:  # an image knows best where its programs are
            tools, search = system.toolchains(roots, view.listed)
            search[:0] = [at / "bin" if (at / "bin").is_dir() else at for at in self.mounts]
            variables = [*variables, f"PATH={':'.join(map(str, search))}:{_SYSTEM_PATH}"]
            mounts[:0] = [*system.system_mounts(), *tools]
        hosts = self.scratch / "hosts"
        hosts.write_text(f"127.0.0.1 localhost {socket.gethostname()}\n::1 localhost\n")
        mounts += [Mount(hosts, Path("/etc/hosts")), *self._workspace_mounts(command, view)]
        own = [Path("/tmp"), system.HOME]
        for source, place, _ in mounts:  # these two last, so a link may wait at a mount point
            if {*own} & {*place.parents}:
                self.place(f"own{place}", is_folder=source.is_dir()).touch(exist_ok=True)
        mounts[:0] = [Mount(self.place(f"own{at}", is_folder=True), at, "write") for at in own]
        enter = ["/bin/sh", "-c", 'cd "$0" && exec "$@"', str(roots[0])]
        return ["/usr/bin/env", *variables, *enter, *system.in_best_shell(command)], mounts

    def _workspace_mounts(self, command: str, view: View) -> list[Mount]:
        mounts = []
        for prefix, root in self.workspace.folders.items():
            copy = f"copy/{prefix}"
            mounts.append(Mount(self.place(copy.rstrip("/"), is_folder=True), root, "write"))
            with contextlib.suppress(NoHistory):
                if re.search(r"\bgit\b", command):
                    git = self.place(f"git{len(mounts)}", is_folder=False)
                    write_stand_in(self.workspace, prefix, git)
                    self.place(f"{copy}.git", is_folder=True)
                    mounts.append(Mount(git, root / ".git"))
        # A cover that cannot be opened keeps a secret in a dependency from passing for empty.
        covers = [self.place(f"cover{kind}", is_folder=kind) for kind in (False, True)]
        covers[0].write_text("hidden")
        for cover in covers:
            cover.chmod(0)
        for path in view.dependencies:
            if path not in view.shown:
                self.place(f"copy/{path}", is_folder=True)
                mounts.append(Mount(folder := self.workspace.file(path), folder, "layer"))
                mounts += [Mount(covers[at.is_dir()], at) for at in map(Path, secrets_in(folder))]
        return mounts
