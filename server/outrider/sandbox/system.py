"""What a confined command gets of this machine: an allow-list of folders, and an environment."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path

from outrider.sandbox.shell import NoSandbox
from outrider.workspace import installed

HOME = "/run/home"
_SYSTEM = ["usr", "bin", "sbin", "lib", "lib32", "lib64", "libx32"]
_ETC = ["alternatives", "ld.so.cache", "ssl/certs", "passwd", "group", "localtime", "mime.types"]
_ETC += ["os-release", "protocols", "services", "java*", "python3*"]


def system_mounts() -> list[Path]:
    etc = [file for pattern in _ETC for file in Path("/etc").glob(pattern)]
    return [at for at in (*(Path("/", name) for name in _SYSTEM), *etc) if at.exists()]


def user_mounts(names: Sequence[str]) -> list[Path]:
    mounts = [Path(os.path.normpath(os.path.expanduser(name))) for name in names]  # noqa: PTH111
    for mount in mounts:
        if not (mount.is_absolute() and mount.exists()):
            raise NoSandbox(f"sandbox_mounts names {mount}. Give an absolute path that exists.")
        if Path.home().resolve().is_relative_to(mount.resolve()):
            raise NoSandbox(
                f"sandbox_mounts names {mount}, which holds your home folder and its keys. "
                "Name only the folders that your tools need."
            )
    return mounts


def outside(mounts: Sequence[Path], roots: Sequence[Path]) -> list[Path]:
    """A mount inside the workspace is shown as a dependency is, without its secret files."""
    return [at for at in mounts if not any(at.is_relative_to(root) for root in roots)]


def environments(roots: Sequence[Path]) -> list[Path]:
    """Python environments: the workspace's own, then the one that the user has activated."""
    return [*(at for root in roots for at in installed.environments(root)), *installed.activated()]


def python_mounts(roots: Sequence[Path]) -> list[Path]:
    """The parts of those environments, and of their interpreters, that are outside the workspace.

    A repository can aim its links anywhere, so only a real Python installation is followed.
    """
    prefixes = installed.activated()
    for environment in environments(roots):
        python = environment / "bin" / "python"
        for _ in range(8):
            if not python.is_symlink():
                break
            python = Path(os.path.normpath(python.parent / python.readlink()))
            if any(python.parent.parent.glob("lib/python3*/os.py")):
                prefixes += [python.parent.parent, python.parent.parent.resolve()]
    parts = [at / name for at in prefixes for name in ("bin", "lib", "lib64", "pyvenv.cfg")]
    covered = [*roots, *(Path("/", name) for name in _SYSTEM)]
    return [
        part
        for part in dict.fromkeys(parts)
        if part.exists()
        and not any(at.is_relative_to(c) for at in (part, part.parent.resolve()) for c in covered)
    ]


def variables(roots: Sequence[Path], mounts: Sequence[Path]) -> dict[str, str]:
    path = [at / "bin" for at in environments(roots)]
    path += [root / "node_modules" / ".bin" for root in roots]
    path += [at / "bin" if (at / "bin").is_dir() else at for at in mounts]
    return {
        "PATH": ":".join([*map(str, path), "/usr/local/bin:/usr/bin:/bin:/usr/sbin:/sbin"]),
        "HOME": HOME,
        "LANG": "C.UTF-8",
        "TERM": "dumb",
        "NO_COLOR": "1",
        # A cached module is trusted if its source has the same size and second of change.
        "PYTHONDONTWRITEBYTECODE": "1",
    }


def in_best_shell(command: str) -> list[str]:
    """Models write for bash, which not every image has."""
    return ["/bin/sh", "-c", 'exec "$(command -v bash || echo sh)" -c -- "$1"', "sh", command]
