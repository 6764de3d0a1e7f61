"""Commands on another machine. That machine is the only confinement."""

import shlex
import uuid

from outrider.sandbox.local import without_keys
from outrider.sandbox.remote import RemoteShell
from outrider.sandbox.running import KEEPER, Program, run_program
from outrider.sandbox.shell import NoSandbox, OnOutput, Ran, Shell
from outrider.workspace.files import Workspace
from outrider.workspace.processes import find_program

_OPTIONS = ["BatchMode=yes", "ForwardAgent=no", "ForwardX11=no", "ClearAllForwardings=yes"]
_OPTIONS += ["GSSAPIDelegateCredentials=no", "ConnectTimeout=10", "LogLevel=ERROR"]
_OPTIONS += ["ControlPath=none"]  # a shared connection keeps the forwardings that it began with
_CHORE_SECONDS = 30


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
        self._ssh = [program, "-T", *(f"-o{option}" for option in _OPTIONS), "--", target]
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
        source = KEEPER.read_text(encoding="utf-8")
        keeper = shlex.join(["exec", "python3", "-I", "-c", source, "/bin/sh", "-c", line])
        # SSH keeps no order between the two streams, so they are joined on the host.
        return Program([*self._ssh, f"{keeper} 2>&1"], without_keys(), given)
