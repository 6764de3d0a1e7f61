"""A copy on another machine, which unpacks it, so a link that a command left leads nowhere here."""

import io
import os
import shlex
import tarfile
from abc import abstractmethod
from collections.abc import Mapping

from outrider.sandbox.copied import CopiedShell
from outrider.sandbox.shell import NoSandbox, OnOutput, Ran
from outrider.sandbox.system import in_best_shell
from outrider.sandbox.view import Version, View

_COPY_SECONDS = 300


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
                archive.add(self.scratch / "copy" / path, path, recursive=False)
        return packed.getvalue()
