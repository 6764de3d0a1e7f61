"""The copy, shown at the workspace's own path on this machine. Back ends only start the command."""

import contextlib
import re
import socket
from abc import abstractmethod
from pathlib import Path
from subprocess import TimeoutExpired

from outrider.sandbox import system
from outrider.sandbox.copied import CopiedShell
from outrider.sandbox.history import write_stand_in
from outrider.sandbox.running import Program, run_program
from outrider.sandbox.saving import Saving
from outrider.sandbox.shell import OnOutput, Ran
from outrider.sandbox.system import Mount, in_best_shell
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
    def confine(self, words: list[str], mounts: list[Mount]) -> Program:
        """A program that runs `words` with nothing in sight but these mounts, made in order."""

    async def probe(self) -> Ran:
        """Start an empty command, to learn whether this machine allows that."""
        layer = Mount(Path(__file__).parent, system.HOME, "layer")
        mounts = [] if self.image else [*system.system_mounts(), layer]
        return await run_program(self.confine(["/bin/sh", "-c", ":"], mounts), _PROBE_SECONDS)

    async def execute(self, command: str, seconds: float, on_output: OnOutput, view: View) -> Ran:
        program = await self.in_order(lambda: self._prepare(command, view))
        if not self.saves:
            return await run_program(program, seconds, on_output)
        saving = await self.in_order(lambda: Saving(self.workspace, view, self.scratch / "copy"))
        ran = Ran(None, "")
        try:
            ran = await run_program(program, seconds, on_output)
        finally:
            ran = await self.in_order(lambda: saving.save(ran, self.copied))
        return ran

    def _prepare(self, command: str, view: View) -> Program:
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
        return self.confine(["/usr/bin/env", *variables, *enter, *in_best_shell(command)], mounts)

    def _workspace_mounts(self, command: str, view: View) -> list[Mount]:
        mounts = []
        for prefix, root in self.workspace.folders.items():
            copy = f"copy/{prefix}"
            mounts.append(Mount(self.place(copy.rstrip("/"), is_folder=True), root, "write"))
            with contextlib.suppress(NoHistory, TimeoutExpired):
                if re.search(r"\bgit\b", command):
                    git = self.place(f"git{len(mounts)}", is_folder=False)
                    write_stand_in(self.workspace, prefix, git)
                    self.place(f"{copy}.git", is_folder=True)
                    mounts.append(Mount(git, root / ".git"))
        # A cover that cannot be opened keeps a secret in a dependency from passing for empty.
        covers = [self.place(name, is_folder=False) for name in ("file-cover", "folder-cover")]
        covers[0].write_text("hidden")
        covers[0].chmod(0)
        covers[1].mkdir(0)
        for path in view.dependencies:
            if path not in view.shown:
                self.place(f"copy/{path}", is_folder=True)
                mounts.append(Mount(folder := self.workspace.file(path), folder, "layer"))
                mounts += [Mount(covers[at.is_dir()], at) for at in map(Path, secrets_in(folder))]
        return mounts
