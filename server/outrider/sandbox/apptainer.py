"""Commands in an Apptainer container, as on clusters where bubblewrap is not to be had."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path

from outrider.sandbox.container import Container
from outrider.sandbox.running import UNDER_KEEPER, Program
from outrider.sandbox.shell import NoSandbox, Shell
from outrider.sandbox.system import Mount, namespace_advice, user_mounts
from outrider.workspace.files import Workspace
from outrider.workspace.processes import find_program

_ISOLATED = ["--userns", "--containall", "--no-home", "--no-eval", "--no-privs", "--writable-tmpfs"]
_ISOLATED += ["--no-mount", "bind-paths,hostfs,cwd,sys,tmp", "--net", "--network", "none"]
_WHERE = "in an Apptainer container, with no network, personal or secret files"


async def open_apptainer(workspace: Workspace, image: str | None, mounts: Sequence[str]) -> Shell:
    """With no image, the container is made of this machine's system folders."""
    if (program := find_program("apptainer")) is None or sys.platform != "linux":
        raise NoSandbox("apptainer is not on PATH. Install it (Linux only), or change `sandbox`.")
    file = Path(os.path.expanduser(image)) if image else None  # noqa: PTH111, ASYNC240
    if file and not (file.is_absolute() and file.exists()):
        advice = "Give the absolute path of one from `apptainer pull`, or unset `sandbox_target`."
        raise NoSandbox(f"There is no image at {image}. {advice}")
    shell = _Apptainer(workspace, f"{_WHERE}; what it writes is discarded", user_mounts(mounts))
    shell.program, shell.image = program, file
    if (ran := await shell.probe()).status != 0:
        await shell.close()
        advice = namespace_advice(Path(program), "../../libexec/apptainer/bin/starter")
        raise NoSandbox(f"Apptainer cannot start here ({ran.output.strip()}). {advice}")
    return shell


class _Apptainer(Container):
    copies_node_modules = True

    def confine(self, words: list[str], mounts: list[Mount]) -> Program:
        for name in ("dev", "proc"):
            (self.scratch / "image" / name).mkdir(parents=True, exist_ok=True)
        line = [self.program, "--silent", "exec", *_ISOLATED, "--pwd", "/", *map(_option, mounts)]
        line += [str(self.image or self.scratch / "image"), *words]
        path = f"{Path(self.program).resolve().parent}:/usr/bin:/bin:/usr/sbin:/sbin"
        outside = {"PATH": path, "APPTAINER_CONFIGDIR": str(self.scratch / "config")}
        return Program([*UNDER_KEEPER, *line], outside)


def _option(mount: Mount) -> str:
    """Apptainer reads the option as a row of CSV."""
    fields = ["type=bind", f"source={mount.source}", f"destination={mount.place}"]
    fields += [] if mount.access == "write" else ["ro"]
    return "--mount=" + ",".join('"{}"'.format(field.replace('"', '""')) for field in fields)
