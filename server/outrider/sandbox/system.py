"""What a confined command gets of this machine: system folders, toolchains and an environment."""

import os
import shlex
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from outrider.sandbox.shell import NoSandbox
from outrider.workspace import installed
from outrider.workspace.processes import find_program

HOME = Path("/run/home")
APPARMOR_SWITCH = Path("/proc/sys/kernel/apparmor_restrict_unprivileged_userns")
_SYSTEM = [Path("/", name) for name in ("usr", "bin", "sbin", "lib", "lib32", "lib64", "libx32")]
_ETC = ["alternatives", "ld.so.cache", "ssl/certs", "passwd", "group", "localtime", "mime.types"]
_ETC += ["os-release", "protocols", "services", "java*", "python3*"]
# A program, what marks its installation (else it stands alone), and the parts that it needs.
_PROGRAMS = {
    "node": ("include/node", "bin lib"),
    "go": ("pkg/tool", "bin lib pkg src go.env VERSION"),
    "uv": ("", ""),
}
# A project's manifest, a folder in the home folder, the variable that moves it, and its safe parts.
_CACHES = [
    ("Cargo.toml", ".rustup", "RUSTUP_HOME", "toolchains settings.toml"),
    ("Cargo.toml", ".cargo", "CARGO_HOME", "bin registry git"),
    ("go.mod", "go", "GOPATH", "pkg/mod"),
    ("go.mod", "go/pkg/mod", "GOMODCACHE", "."),
    ("package.json", ".cache/node/corepack", "COREPACK_HOME", "."),
]
VARIABLES = [f"HOME={HOME}", "LANG=C.UTF-8", "TERM=dumb", "NO_COLOR=1", "UV_NO_SYNC=1"]
VARIABLES += ["CARGO_NET_OFFLINE=true", "GOPROXY=off"]
# A cached module is trusted if its source has the same size and second of change.
VARIABLES += ["PYTHONDONTWRITEBYTECODE=1"]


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
    return [Mount(at, at) for at in (*_SYSTEM, *etc) if at.exists()]


def toolchains(roots: Sequence[Path], paths: Collection[str]) -> tuple[list[Mount], list[Path]]:
    """The user's compilers, interpreters and package caches, and the folders to put on PATH."""
    environments = [at for root in roots for at in installed.environments(root)]
    pythons = installed.activated()
    for python in (at / "bin" / "python" for at in (*environments, *pythons)):
        for _ in range(8):  # a repository can aim a link anywhere, so only a real Python counts
            if python.is_symlink():
                python = Path(os.path.normpath(python.parent / python.readlink()))
                if any(python.parent.parent.glob("lib/python3*/os.py")):
                    pythons += [python.parent.parent, python.parent.parent.resolve()]
    parts = [at / name for at in pythons for name in ("bin", "lib", "lib64", "pyvenv.cfg")]
    search = [at / "bin" for at in (*environments, *installed.activated())]
    search += [*(root / "node_modules" / ".bin" for root in roots), HOME / ".cargo" / "bin"]
    for name, (mark, needed) in _PROGRAMS.items():
        program = Path(found).resolve() if (found := find_program(name)) else None
        if program and (program.parent.parent / mark).exists():
            parts += [program.parent.parent / part for part in needed.split()] or [program]
            search.append(program.parent)
    covered = {*roots, *_SYSTEM}
    parts = [at for at in parts if covered.isdisjoint([*at.parents, *at.resolve().parents])]
    mounts = {part: Mount(part, part) for part in parts}
    names = {path.rpartition("/")[2] for path in paths}
    for manifest, usual, variable, safe in _CACHES:
        folder = Path.home() / (os.environ.get(variable, "").partition(":")[0] or usual)
        for part in safe.split() if manifest in names else ():
            if (source := folder / part).exists():
                place = HOME / usual / part
                mounts[place] = Mount(source, place, "layer" if source.is_dir() else "read")
    return [mount for mount in mounts.values() if mount.source.exists()], search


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
