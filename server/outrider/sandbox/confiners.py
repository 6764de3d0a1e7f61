"""The programs that confine a command: bubblewrap, and Apptainer for clusters that lack it."""

import os
import shlex
import sys
from pathlib import Path

from outrider.base.settings import Settings
from outrider.sandbox.container import Container
from outrider.sandbox.machine import HOME, Mount, named_path, system_mounts, user_mounts
from outrider.sandbox.running import UNDER_KEEPER, Program, run_program
from outrider.sandbox.shell import NoSandbox, Shell
from outrider.workspace.files import Workspace
from outrider.workspace.processes import find_program

APPARMOR_SWITCH = Path("/proc/sys/kernel/apparmor_restrict_unprivileged_userns")
_OTHERWISE = 'Or set `sandbox` to another back end; "local" runs commands with no sandbox.'
_PROBE_SECONDS = 60


async def open_container(workspace: Workspace, settings: Settings, *, writable: bool) -> Shell:
    """Open a container, once an empty command has shown that this machine allows one."""
    kind = _Apptainer if settings.sandbox == "apptainer" and not writable else _Bubblewrap
    if sys.platform != "linux":
        raise NoSandbox(f"{kind.name} needs Linux. Use WSL or a container. {_OTHERWISE}")
    if (program := find_program(kind.command)) is None:
        raise NoSandbox(f"{kind.command} is not on PATH. Install {kind.name}. {_OTHERWISE}")
    target = settings.sandbox_target
    image = named_path("sandbox_target", target) if target and kind is _Apptainer else None
    writes = "it can change the workspace's files" if writable else "what it writes is discarded"
    where = f"in a sandbox ({kind.name}), with no network, personal or secret files; {writes}"
    shell = kind(workspace, where, user_mounts(settings.sandbox_mounts))
    shell.program, shell.image, shell.saves = program, image, writable
    mounts = [] if image else [*system_mounts(), Mount(Path(__file__).parent, HOME, "layer")]
    # Layers need bubblewrap 0.11 and a disk that suits them. Without, node_modules is copied.
    for shell.copies_node_modules in (False, True) if kind is _Bubblewrap else (True,):
        ran = await run_program(shell.confine(["/bin/sh", "-c", ":"], mounts), _PROBE_SECONDS)
        if ran.status == 0:
            return shell
    await shell.close()
    advice = f"{_namespace_advice(Path(program), kind.helper)} {_OTHERWISE}"
    raise NoSandbox(f"{kind.name} cannot start here ({ran.output.strip()}). {advice}")


class _Bubblewrap(Container):
    name, command, helper = "bubblewrap", "bwrap", ""

    def confine(self, words: list[str], mounts: list[Mount]) -> Program:
        options: list[str | Path] = ["--unshare-all", "--unshare-user", "--cap-drop", "ALL"]
        options += ["--die-with-parent", "--new-session", "--clearenv"]
        options += ["--proc", "/proc", "--dev", "/dev"]
        for source, place, access in mounts:
            if access == "layer" and not self.copies_node_modules:
                layer = [self.place(f"{kind}{place}", is_folder=True) for kind in ("upper", "work")]
                options += ["--overlay-src", source, "--overlay", *layer, place]
            else:
                options += ["--bind" if access == "write" else "--ro-bind", source, place]
        # The options come from a file, as a command line has too little room for them.
        given = b"".join(os.fsencode(word) + b"\0" for word in (*options, "--remount-ro", "/"))
        (file := self.scratch / "options").write_bytes(given)
        bwrap = ["/bin/sh", "-c", 'exec "$@" 3<"$0"', str(file), self.program, "--args", "3"]
        return Program([*UNDER_KEEPER, *bwrap, *words], {})


class _Apptainer(Container):
    name, command, helper = "Apptainer", "apptainer", "../../libexec/apptainer/bin/starter"

    def confine(self, words: list[str], mounts: list[Mount]) -> Program:
        for name in ("dev", "proc"):  # with no image, it starts from an empty folder
            self.place(f"image/{name}", is_folder=True)
        line = [self.program, "--silent", "exec", "--userns", "--containall", "--no-home"]
        line += ["--no-eval", "--no-privs", "--writable-tmpfs", "--net", "--network", "none"]
        line += ["--no-mount", "bind-paths,hostfs,cwd,sys,tmp", "--pwd", "/"]
        line += [*map(_mount_option, mounts), str(self.image or self.scratch / "image"), *words]
        path = f"{Path(self.program).resolve().parent}:/usr/bin:/bin:/usr/sbin:/sbin"
        outside = {"PATH": path, "APPTAINER_CONFIGDIR": str(self.scratch / "config")}
        return Program([*UNDER_KEEPER, *line], outside)


def _mount_option(mount: Mount) -> str:
    """Apptainer reads the option as a row of CSV."""
    fields = ["type=bind", f"source={mount.source}", f"destination={mount.place}"]
    fields += [] if mount.access == "write" else ["ro"]
    return "--mount=" + ",".join('"{}"'.format(field.replace('"', '""')) for field in fields)


def _namespace_advice(program: Path, helper: str) -> str:
    """The step that lets a program, or its helper, make user namespaces."""
    if not (APPARMOR_SWITCH.exists() and APPARMOR_SWITCH.read_text().strip() == "1"):
        return "It needs Linux with unprivileged user namespaces allowed."
    name, real = f"outrider-{program.name}", os.path.normpath(program.resolve() / helper)
    rule = f'abi <abi/4.0>, profile {name} "{real}" flags=(unconfined) {{ userns, }}'
    return (
        f"AppArmor forbids it user namespaces. To allow them, run `echo {shlex.quote(rule)} | "
        f"sudo tee /etc/apparmor.d/{name} && sudo apparmor_parser -r /etc/apparmor.d/{name}`."
    )
