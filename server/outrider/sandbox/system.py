"""What a confined command gets of this machine: system folders, and those that the user names."""

import os
import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from outrider.sandbox.shell import NoSandbox

HOME = Path("/run/home")
APPARMOR_SWITCH = Path("/proc/sys/kernel/apparmor_restrict_unprivileged_userns")
SYSTEM = [Path("/", name) for name in ("usr", "bin", "sbin", "lib", "lib32", "lib64", "libx32")]
_ETC = ["alternatives", "ld.so.cache", "ssl/certs", "passwd", "group", "localtime", "mime.types"]
_ETC += ["os-release", "protocols", "services", "java*", "python3*", "maven/m2.conf", "maven/log*"]
VARIABLES = {"HOME": str(HOME), "LANG": "C.UTF-8", "TERM": "dumb", "NO_COLOR": "1"}
VARIABLES["PYTHONDONTWRITEBYTECODE"] = "1"  # the cache misses a change of the same size and second


class Mount(NamedTuple):
    source: Path
    place: Path
    access: Literal["read", "write", "layer"] = "read"
    """Under a layer, writes succeed but miss the source. Where there is none, it is read-only."""


def user_mounts(names: Sequence[str]) -> list[Path]:
    mounts = [Path(os.path.normpath(os.path.expanduser(name))) for name in names]  # noqa: PTH111
    for mount in mounts:
        if not (mount.is_absolute() and mount.exists()):
            raise NoSandbox(f"sandbox_mounts names {mount}. Give an absolute path that exists.")
        if Path.home().resolve().is_relative_to(mount.resolve()):
            advice = "Name only the folders that your tools need."
            raise NoSandbox(f"sandbox_mounts names {mount}, which holds your home folder. {advice}")
    return mounts


def system_mounts() -> list[Mount]:
    etc = [file for pattern in _ETC for file in Path("/etc").glob(pattern)]
    return [Mount(at, at) for at in (*SYSTEM, *etc) if at.exists()]


def in_best_shell(command: str) -> list[str]:
    """Models write for bash, which not every image has."""
    return ["/bin/sh", "-c", 'exec "$(command -v bash || echo sh)" -c -- "$1"', "sh", command]


def namespace_advice(program: Path, helper: str = "") -> str:
    """The step that lets a program, or its helper, make user namespaces."""
    if not (APPARMOR_SWITCH.exists() and APPARMOR_SWITCH.read_text().strip() == "1"):
        return "It needs Linux with unprivileged user namespaces allowed."
    name, real = f"outrider-{program.name}", os.path.normpath(program.resolve() / helper)
    rule = f'abi <abi/4.0>, profile {name} "{real}" flags=(unconfined) {{ userns, }}'
    return (
        f"AppArmor forbids it user namespaces. To allow them, run `echo {shlex.quote(rule)} | "
        f"sudo tee /etc/apparmor.d/{name} && sudo apparmor_parser -r /etc/apparmor.d/{name}`."
    )
