"""A shell that works on a copy of the permitted files, brought up to date before each command.

What is not permitted is never copied. So it does not exist for a command, whenever it was made.
"""

import asyncio
import contextlib
import re
import shutil
import sys
import tempfile
from abc import abstractmethod
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from subprocess import DEVNULL, PIPE, Popen, TimeoutExpired
from typing import TypeVar

from outrider.base.errors import OutriderError
from outrider.sandbox.allowed import HISTORY, is_allowable
from outrider.sandbox.shell import MAX_NAMED, NoSandbox, OnOutput, Ran, Shell
from outrider.sandbox.view import Version, View, look, masked_file
from outrider.workspace.files import Workspace
from outrider.workspace.processes import NO_CONSOLE

_NEVER_NEEDED = HISTORY | {"__pycache__", ".mypy_cache", ".pytest_cache", ".ruff_cache"}
_MODULE_ENDING = re.compile(r"\.(py|rb|rs|[cm]?[jt]sx?|json|.*so)$")  # an import leaves it out
# Deletes a folder when its stdin closes, so that happens even if Outrider is killed or has left.
_JANITOR = ["/bin/sh", "-c", 'read _; command -p chmod -R u+rwx "$0"; command -p rm -rf "$0"']
if sys.platform == "win32":
    _SCRIPT = "import shutil, sys; sys.stdin.read(); shutil.rmtree(sys.argv[1], True)"
    _JANITOR = [sys.executable, "-I", "-c", _SCRIPT]
_Result = TypeVar("_Result")


class CopiedShell(Shell):
    copies_node_modules, max_bytes = False, sys.maxsize

    def __init__(self, workspace: Workspace, where: str, mounts: Sequence[Path] = ()) -> None:
        self.workspace, self.where, self.mounts = workspace, where, mounts
        self.copied: dict[str, Version] = {}
        self._masked: set[str] = set()
        self._real_folders: set[str] = set()
        self._is_trusted = False
        """Whether the last command ended with a result. If not, all that it left is discarded."""
        self._turn, self._thread = asyncio.Lock(), ThreadPoolExecutor(1)
        self.scratch = Path(tempfile.mkdtemp(prefix="outrider-sandbox-"))
        self.copy = self.scratch / "copy"
        """Holds the workspace's files by their paths. The rest of `scratch` is the back end's."""
        self._janitor = Popen(
            [*_JANITOR, self.scratch],
            stdin=PIPE,
            stdout=DEVNULL,
            stderr=DEVNULL,
            start_new_session=True,
            creationflags=NO_CONSOLE,
        )

    @abstractmethod
    async def execute(self, command: str, seconds: float, on_output: OnOutput, view: View) -> Ran:
        """Run a command on the copy, which is up to date."""

    async def run(self, command: str, seconds: float, on_output: OnOutput = None) -> Ran:
        async with self._turn:
            is_first, self._is_trusted = not self._is_trusted, False
            try:
                view = await self.in_order(lambda: self._update(afresh=is_first))
                ran = await self.execute(command, seconds, on_output, view)
            except OSError as error:
                raise OutriderError(f"Cannot copy files for the sandbox: {error}.") from None
            self._is_trusted = True
            return await self.in_order(lambda: self._with_hidden(ran, command, view, is_first))

    def with_missed(self, ran: Ran, view: View) -> Ran:
        """Tell which files have changed in the workspace since they were copied. Blocks."""
        self.workspace.refresh()
        missed = view.listed.items() ^ dict(self.workspace.disk.stamps).items()
        note = "The command did not see these changes, made in the workspace while it ran"
        return ran.noting(note, sorted({path for path, _ in missed}))

    async def close(self) -> None:
        async with self._turn:
            with contextlib.suppress(TimeoutExpired):  # a large copy goes in the background
                await self.in_order(lambda: self._janitor.communicate(timeout=0.5))

    async def in_order(self, work: Callable[[], _Result]) -> _Result:
        """Do blocking work on one thread, so that it is finished before the copy is discarded."""
        return await asyncio.shield(asyncio.wrap_future(self._thread.submit(work)))

    def place(self, name: str, *, is_folder: bool) -> Path:
        """Make a real folder, or else free room, in the scratch folder.

        A command may have left a link anywhere on the way, which must not be followed.
        """
        if (parent := name.rpartition("/")[0]) and parent not in self._real_folders:
            self._real_folders.add(parent)
            self.place(parent, is_folder=True)
        if (file := self.scratch / name).is_symlink() or not file.is_dir():
            file.unlink(missing_ok=True)
        elif not is_folder:
            file.chmod(0o755)
            shutil.move(file, tempfile.mkdtemp(dir=self.scratch))
        if is_folder:
            file.mkdir(exist_ok=True)
            file.chmod(0o755)
        return file

    def _update(self, *, afresh: bool) -> View:
        self._real_folders.clear()
        if afresh:
            self.copied = {}
            for left in list(self.scratch.iterdir()):
                self.place(left.name, is_folder=False)
        view = look(self.workspace, self.mounts, copy_node_modules=self.copies_node_modules)
        changed, gone = view.changes_since(self.copied)
        size = sum(stamp[2] for stamp in map(view.shown.get, changed) if isinstance(stamp, tuple))
        if size > (room := min(self.max_bytes, shutil.disk_usage(self.scratch).free / 2)):
            sizes = f"{size / 1e6:,.0f} MB to copy, and room for {room / 1e6:,.0f} MB"
            raise NoSandbox(f"The sandbox has {sizes}. Name large files in .outriderignore.")
        self._masked -= {*gone, *changed}
        for path in (*gone, *changed):
            version, source = view.shown.get(path, ""), self.workspace.file(path)
            target = self.place(f"copy/{path}", is_folder=version is None)
            if isinstance(version, tuple) and source.is_file():
                shutil.copyfile(source, target)
                if (safe := masked_file(target)) is not None:
                    target.write_bytes(safe)
                    self._masked.add(path)
                # A file that changed must look newer than whatever was built from it.
                (shutil.copymode if path in self.copied else shutil.copystat)(source, target)
            elif version and isinstance(version, str):
                target.symlink_to(version)
        self.copied = dict(view.shown)
        return view

    def _with_hidden(self, ran: Ran, command: str, view: View, is_first: bool) -> Ran:
        """Tell what was hidden: all of it at first and on failure, else what the command named."""
        said, failed = f"{command}\n{ran.output}", ran.status != 0
        words = {*re.findall(r"[\w.-]+", said), *re.findall(r"[\w-]+", said if failed else "")}
        hidden = {at: name for at in view.hidden if (name := Path(at).name) not in _NEVER_NEEDED}
        named = {at for at, name in hidden.items() if name in words}
        named |= {at for at in hidden if failed and _MODULE_ENDING.sub("", hidden[at]) in words}
        others = hidden.keys() - named if is_first or failed else set()
        names, needed = [*sorted(named), *sorted(others)], []
        for at, path in enumerate(names[:MAX_NAMED]):
            names[at] += "/" * (file := self.workspace.file(path)).is_dir()
            if not is_allowable(self.workspace, file):
                names[at] += " (private)"
            elif failed and path in named:
                needed.append(names[at])
        ran = ran.noting("Hidden from the command, as ignored or secret", names)
        masked = sorted(self._masked) if is_first or failed else []
        return replace(ran, needed=tuple(needed)).noting("Shown with keys starred out", masked)
