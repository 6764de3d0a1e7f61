"""Commands on another machine. That machine is the only confinement."""

from __future__ import annotations

import shlex
import uuid
from pathlib import Path

from outrider.sandbox.copied import CopiedShell, places_elsewhere
from outrider.sandbox.local import without_keys
from outrider.sandbox.running import KEEPER, run_keeper
from outrider.sandbox.shell import NoSandbox, Ran, Shell
from outrider.sandbox.view import View, Viewer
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
    if (ran := await shell.on_host("command -v tar", _CHORE_SECONDS)).status != 0:
        raise NoSandbox(
            f"Cannot run commands on {target} ({ran.output.strip() or 'no answer'}). "
            f"`ssh {target}` must log in without a prompt, to a host with python3 and tar."
        )
    return shell


class _Ssh(CopiedShell):
    def __init__(self, workspace: Workspace, program: str, target: str) -> None:
        super().__init__(Viewer(workspace, []), places_elsewhere(workspace))
        self._program, self._target = program, target
        self._folder: str | None = None

    @property
    def where(self) -> str:
        return (
            f"on {self._target} over SSH, in a copy of the workspace without its secret files. "
            "It is NOT confined there: it has that account's files and that host's network"
        )

    async def execute(self, line: str, seconds: float, given: bytes, view: View) -> Ran:
        self._folder = folder = self._folder or f'"${{TMPDIR:-/tmp}}"/outrider-{uuid.uuid4().hex}'
        enter = f"(umask 077; mkdir -p {folder}/home) && test -O {folder} && cd {folder}"
        clean = f'env -i PATH="$PATH" HOME={folder}/home LANG=C.UTF-8 PYTHONDONTWRITEBYTECODE=1'
        line = f"{enter} && exec {clean} /bin/sh -c {shlex.quote(line)}"
        return await self.on_host(line, seconds, given)

    async def remove_copy(self) -> None:
        if folder := self._folder:
            self._folder = None
            await self.on_host(f"chmod -R u+rwx {folder}; rm -rf {folder}", _CHORE_SECONDS)

    async def on_host(self, line: str, seconds: float, given: bytes = b"") -> Ran:
        source = KEEPER.read_text(encoding="utf-8")
        keeper = shlex.join(["exec", "python3", "-I", "-c", source, "/bin/sh", "-c", line])
        keeper += " 2>&1"  # SSH keeps no order between the two streams
        options = [f"-o{option}" for option in _OPTIONS]
        ssh = [self._program, "-T", *options, "--", self._target, keeper]
        return await run_keeper(ssh, seconds, without_keys(), Path(KEEPER.anchor), given, None)
