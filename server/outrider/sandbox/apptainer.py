"""Commands in an Apptainer container, as on clusters where bubblewrap is not to be had."""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence
from pathlib import Path

from outrider.sandbox.container import Container
from outrider.sandbox.running import run_here
from outrider.sandbox.shell import NoSandbox, OnOutput, Ran, Shell
from outrider.sandbox.system import Mount, namespace_advice
from outrider.workspace.files import Workspace
from outrider.workspace.processes import find_program

_ISOLATED = ["--userns", "--containall", "--no-home", "--no-eval", "--no-privs", "--writable-tmpfs"]
_ISOLATED += ["--no-mount", "bind-paths,hostfs,cwd,sys,tmp", "--net", "--network", "none"]
_WHERE = "in an Apptainer container, with no network, personal or secret files"


async def open_apptainer(workspace: Workspace, image: str | None, mounts: Sequence[Path]) -> Shell:
    """With no image, the container is made of this machine's system folders."""
    if (program := find_program("apptainer")) is None or sys.platform != "linux":
        raise NoSandbox("apptainer is not on PATH. Install it (Linux only), or change `sandbox`.")
    file = Path(os.path.expanduser(image)) if image else None  # noqa: PTH111, ASYNC240
    if file and not (file.is_absolute() and file.exists()):
        raise NoSandbox(
            f"There is no image at {image}. Set `sandbox_target` to the absolute path of one that "
            "`apptainer pull` made, or unset it to use this machine's own programs."
        )
    shell = _Apptainer(workspace, f"{_WHERE}; what it writes is discarded", mounts)
    shell.program, shell.image = program, file
    if (ran := await shell.probe()).status != 0:
        starter = Path(program).resolve().parents[1] / "libexec/apptainer/bin/starter"  # noqa: ASYNC240
        raise NoSandbox(
            f"Apptainer cannot start ({ran.output.strip()}). {namespace_advice(starter)}"
        )
    return shell


class _Apptainer(Container):
    copies_node_modules = True

    async def start(
        self, words: list[str], mounts: list[Mount], seconds: float, on_output: OnOutput
    ) -> Ran:
        for name in ("dev", "proc"):
            (self.scratch / "image" / name).mkdir(parents=True, exist_ok=True)
        line = [self.program, "--silent", "exec", *_ISOLATED, "--pwd", "/", *map(_option, mounts)]
        line += [str(self.image or self.scratch / "image"), *words]
        helpers = f"{Path(self.program).parent}:{Path(self.program).resolve().parent}"  # noqa: ASYNC240
        outside = {"PATH": f"{helpers}:/usr/bin:/bin:/usr/sbin:/sbin"}
        outside["APPTAINER_CONFIGDIR"] = str(self.scratch / "config")
        return await run_here(line, seconds, outside, Path("/"), b"", on_output)


def _option(mount: Mount) -> str:
    """Apptainer reads the option as a row of CSV."""
    fields = ["type=bind", f"source={mount.source}", f"destination={mount.place}"]
    fields += [] if mount.access == "write" else ["ro"]
    return "--mount=" + ",".join('"{}"'.format(field.replace('"', '""')) for field in fields)
