"""Commands on another machine, which is the only confinement, and SSH as one way to reach it.

That machine unpacks the copy, so a link that a command left leads nowhere here.
"""

import io
import os
import shlex
import tarfile
import uuid
from abc import abstractmethod
from collections.abc import Mapping

from outrider.sandbox.copied import CopiedShell
from outrider.sandbox.local import without_keys
from outrider.sandbox.running import KEEPER, Program, run_program
from outrider.sandbox.shell import NoSandbox, OnOutput, Ran, Shell, in_best_shell
from outrider.sandbox.view import Version, View
from outrider.workspace.files import Workspace
from outrider.workspace.processes import find_program

_SSH = ["BatchMode=yes", "ForwardAgent=no", "ForwardX11=no", "ClearAllForwardings=yes"]
_SSH += ["GSSAPIDelegateCredentials=no", "ConnectTimeout=10", "LogLevel=ERROR"]
_SSH += ["ControlPath=none"]  # a shared connection keeps the forwardings that it began with
_COPY_SECONDS, _CHORE_SECONDS = 300, 30


class RemoteShell(CopiedShell):
    max_bytes = 300_000_000
    _sent: Mapping[str, Version] = {}

    @abstractmethod
    async def run_line(self, line: str, seconds: float, given: bytes, on_output: OnOutput) -> Ran:
        """Run a line of shell on the far side. `given` is its input."""

    async def execute(self, command: str, seconds: float, on_output: OnOutput, view: View) -> Ran:
        view.hidden += view.dependencies
        changed, gone = view.changes_since(self._sent)
        if gone:
            await self._send("xargs -0 rm -rf --", b"\0".join(map(os.fsencode, gone)))
        if changed:
            await self._send("tar -xof -", await self.in_order(lambda: self._pack(changed)))
        self._sent = view.shown
        root = shlex.quote(f"work/{next(iter(self.workspace.folders))}")
        line = f"mkdir -p {root} && cd {root} && exec {shlex.join(in_best_shell(command))}"
        ran = await self.run_line(line, seconds, b"", on_output)
        return await self.in_order(lambda: self.with_missed(ran, view))

    async def _send(self, line: str, given: bytes) -> None:
        ran = await self.run_line(f"mkdir -p work && cd work && {line}", _COPY_SECONDS, given, None)
        if ran.status != 0:
            raise NoSandbox(f"Cannot send the workspace: {ran.output.strip() or 'no answer'}.")

    def _pack(self, paths: list[str]) -> bytes:
        with tarfile.open(fileobj=(packed := io.BytesIO()), mode="w") as archive:
            for path in paths:
                archive.add(self.copy / path, path, recursive=False)
        return packed.getvalue()


async def open_ssh(workspace: Workspace, target: str | None) -> Shell:
    if not target or target.startswith("-") or not target.isprintable():
        raise NoSandbox("The ssh back end needs a host. Set `sandbox_target`, as to `user@host`.")
    if (program := find_program("ssh")) is None:
        raise NoSandbox("ssh is not on PATH. Install OpenSSH's client.")
    shell = _Ssh(workspace, program, target)
    if (ran := await run_program(shell.on_host("command -v tar"), _CHORE_SECONDS)).status != 0:
        await shell.close()
        need = f"`ssh {target}` must log in without a prompt, to a host with python3 and tar."
        raise NoSandbox(f"Cannot run commands there ({ran.output.strip() or 'no answer'}). {need}")
    return shell


class _Ssh(RemoteShell):
    def __init__(self, workspace: Workspace, program: str, target: str) -> None:
        where = f"on {target} over SSH, in a copy of the workspace without its secret files. "
        where += "It is NOT confined there: it has that account's files and that host's network"
        super().__init__(workspace, where)
        self._ssh = [program, "-T", *(f"-o{option}" for option in _SSH), "--", target]
        self._folder = f'"${{TMPDIR:-/tmp}}"/outrider-{uuid.uuid4().hex}'

    async def run_line(self, line: str, seconds: float, given: bytes, on_output: OnOutput) -> Ran:
        enter = f"(umask 077; mkdir -p {(at := self._folder)}/home) && test -O {at} && cd {at}"
        clean = f'env -i PATH="$PATH" HOME={at}/home LANG=C.UTF-8 PYTHONDONTWRITEBYTECODE=1'
        line = f"{enter} && exec {clean} /bin/sh -c {shlex.quote(line)}"
        return await run_program(self.on_host(line, given), seconds, on_output)

    async def close(self) -> None:
        await super().close()
        if self.copied and (at := self._folder):
            await run_program(self.on_host(f"chmod -R u+rwx {at}; rm -rf {at}"), _CHORE_SECONDS)

    def on_host(self, line: str, given: bytes = b"") -> Program:
        keeper = [] if given else ["python3", "-I", "-c", KEEPER.read_text(encoding="utf-8")]
        # SSH keeps no order between the two streams, so they are joined on the host.
        line = f"exec {shlex.join([*keeper, '/bin/sh', '-c', line])} 2>&1"
        return Program([*self._ssh, line], without_keys(), given)
