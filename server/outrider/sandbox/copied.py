"""A shell that works on a copy of the permitted files, brought up to date before each command."""

from __future__ import annotations

import asyncio
import contextlib
import io
import os
import shlex
import tarfile
import time
from abc import ABC, abstractmethod
from collections.abc import Mapping
from pathlib import Path

from outrider.sandbox.running import check_command
from outrider.sandbox.shell import NoSandbox, OnOutput, Ran
from outrider.sandbox.system import in_best_shell
from outrider.sandbox.view import View, Viewer
from outrider.workspace.files import Workspace
from outrider.workspace.walk import Stamp

MAX_COPY_BYTES = 300_000_000
_COPY_SECONDS = 300

_Version = Stamp | bytes | str | None
"""Of a file on disk, of replaced text, of a link (its target), or of an empty folder."""


class CopiedShell(ABC):
    """The copy is unpacked by the far side, so a link that a command left there leads nowhere here.

    `places` says where each workspace folder goes, relative to where `execute` starts.
    """

    def __init__(self, viewer: Viewer, places: Mapping[Path, str]) -> None:
        self._viewer, self._places = viewer, places
        self._sent: dict[Path, _Version] = {}
        self._turn = asyncio.Lock()

    @property
    @abstractmethod
    def where(self) -> str: ...

    @abstractmethod
    async def execute(self, line: str, seconds: float, given: bytes, view: View) -> Ran:
        """Run a line of shell on the far side. `given` is its input."""

    @abstractmethod
    async def remove_copy(self) -> None: ...

    async def run(self, command: str, seconds: float, on_output: OnOutput = None) -> Ran:
        check_command(command)
        async with self._turn:
            view = await asyncio.to_thread(self._viewer.look)
            await self._update(view)
            root = shlex.quote(next(iter(self._places.values())))
            line = f"cd ./{root} && exec {shlex.join(in_best_shell(command))}"
            return await self.execute(line, seconds, b"", view)

    async def close(self) -> None:
        async with self._turn:
            self._sent = {}
            await self.remove_copy()

    async def _update(self, view: View) -> None:
        now: dict[Path, _Version] = dict.fromkeys([*self._places, *view.dependencies])
        now |= {**view.files, **view.replaced}
        for link in view.links:
            with contextlib.suppress(OSError):
                now[link] = os.readlink(link)  # noqa: PTH115 (it must not be normalised)
        changed = {at: v for at, v in now.items() if at not in self._sent or self._sent[at] != v}
        if gone := self._sent.keys() - now.keys():
            names = b"".join(os.fsencode(self._name(file)) + b"\0" for file in gone)
            await self._send("xargs -0 rm -rf --", names)
        if changed:
            await self._send("tar -xof -", await asyncio.to_thread(self._pack, changed))
        self._sent = now

    async def _send(self, line: str, given: bytes) -> None:
        ran = await self.execute(line, _COPY_SECONDS, given, View())
        if ran.status != 0:
            cause = "it took too long" if ran.status is None else ran.output.strip()
            raise NoSandbox(f"Cannot copy the workspace into the sandbox: {cause}")

    def _pack(self, changed: Mapping[Path, _Version]) -> bytes:
        if sum(v[2] for v in changed.values() if isinstance(v, tuple)) > MAX_COPY_BYTES:
            raise NoSandbox(
                f"The workspace is over {MAX_COPY_BYTES // 1_000_000} MB, too much to copy. "
                "Name its large files in .outriderignore, or use the bubblewrap back end."
            )
        packed = io.BytesIO()
        with tarfile.open(fileobj=packed, mode="w") as archive:
            for file, version in changed.items():
                entry, data = tarfile.TarInfo(self._name(file)), b""
                entry.mode = 0o755 if os.access(file, os.X_OK) else 0o644
                if version is None:
                    entry.type = tarfile.DIRTYPE
                elif isinstance(version, str):
                    entry.type, entry.linkname = tarfile.SYMTYPE, version
                elif isinstance(version, bytes):
                    data, entry.mtime = version, int(time.time())
                elif file.resolve() == file and file.is_file():
                    data, entry.mtime = file.read_bytes(), version[0] // 10**9
                else:
                    continue
                entry.size = len(data)
                archive.addfile(entry, io.BytesIO(data))
        return packed.getvalue()

    def _name(self, file: Path) -> str:
        root = next(root for root in self._places if file.is_relative_to(root))
        return Path(self._places[root], file.relative_to(root)).as_posix()


def places_elsewhere(workspace: Workspace) -> dict[Path, str]:
    """For another machine, on which the user's own paths mean nothing."""
    return {folder: f"work/{prefix}" for prefix, folder in workspace.folders.items()}
