"""What a confined command gets of this machine: system folders, toolchains and package caches.

Only the parts that machine.toml names are shown, since credentials lie beside them.
"""

import glob
import os
import re
import tomllib
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from outrider.sandbox.shell import NoSandbox
from outrider.workspace import installed
from outrider.workspace.processes import find_program

_FACTS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
VARIABLES: dict[str, str] = _FACTS["variables"]
HOME = Path(VARIABLES["HOME"])


class Mount(NamedTuple):
    source: Path
    place: Path
    access: Literal["read", "write", "layer"] = "read"
    """Under a layer, writes succeed but miss the source. Where there is none, it is read-only."""


def named_path(setting: str, name: str) -> Path:
    file = Path(os.path.normpath(os.path.expanduser(name)))  # noqa: PTH111
    if not (file.is_absolute() and file.exists()):
        raise NoSandbox(f"{setting} names {file}. Give an absolute path that exists.")
    return file


def user_mounts(names: Sequence[str]) -> list[Path]:
    mounts = [named_path("sandbox_mounts", name) for name in names]
    for mount in mounts:
        if Path.home().resolve().is_relative_to(mount.resolve()):
            advice = "Name only the folders that your tools need."
            raise NoSandbox(f"sandbox_mounts names {mount}, which holds your home folder. {advice}")
    return mounts


def system_mounts() -> list[Mount]:
    return [Mount(at, at) for at in _matching(Path("/"), _FACTS["system"])]


def toolchains(roots: Sequence[Path], extra: Sequence[Path]) -> tuple[list[Mount], dict[str, str]]:
    """The system folders and installations to show, and their variables. `extra` leads PATH."""
    system = system_mounts()
    environments = [at for root in roots for at in installed.environments(root)]
    on_path = [at for at in map(Path, os.get_exec_path()) if at.is_absolute()]
    linked = [Path(at).resolve().parent for at in map(find_program, _FACTS["often_linked"]) if at]
    search = [at / "bin" for at in (*environments, *installed.activated())]
    search += [*(root / "node_modules/.bin" for root in roots), HOME / ".cargo/bin"]
    search += [*(at for at in linked if at not in on_path), *on_path]
    managers = [at.parent for at in on_path if at.name == "shims"]
    places = {f"{at.name.lstrip('.').upper()}_DATA_DIR": str(at) for at in managers} | os.environ
    variables = {name: at for name, at in places.items() if re.fullmatch(_FACTS["choices"], name)}
    folders = [at.parent for at in search] + [Path("/", variables.get("JAVA_HOME", ""))]
    # Scripts name their interpreter by its real path. A repository's own links are not trusted.
    folders += [at.resolve() for at in folders if {*roots}.isdisjoint(at.parents)]
    folders += [version for at in managers for version in _matching(at, _FACTS["managed_versions"])]
    folders += [python for at in folders for python in _pythons_behind(at)]
    parts = [Path(at) for at in map(find_program, _FACTS["standalone"]) if at]
    for folder in dict.fromkeys(folders):
        for mark, safe in _FACTS["installations"].items():
            parts += _matching(folder, safe) if _matching(folder, mark) else []
    shown = {*roots, *(at.place for at in system)}
    parts = [at for at in parts if shown.isdisjoint([at, *at.parents, *at.resolve().parents])]
    search[:0] = [at / "bin" if (at / "bin").is_dir() else at for at in extra]
    variables["PATH"] = ":".join([*map(str, search), _FACTS["path"]])
    mounts = system + [Mount(at, at) for at in dict.fromkeys(parts)]
    return mounts, VARIABLES | _FACTS["tool_variables"] | variables


def package_caches(paths: Collection[str]) -> list[Mount]:
    """The caches that a project with these files needs, each at its usual place in `HOME`."""
    names, mounts = {"", *(at.rpartition("/")[2].removesuffix(".kts") for at in paths)}, {}
    for manifest, usual, variable, safe in _FACTS["caches"]:
        folder = Path.home() / (os.environ.get(variable, "").partition(":")[0] or usual)
        for part in safe.split() if manifest in names else ():
            if (source := folder / part).exists():
                place = HOME / usual / part
                mounts[place] = Mount(source, place, "layer" if source.is_dir() else "read")
    return list(mounts.values())


def _pythons_behind(environment: Path) -> Iterator[Path]:
    """The installations that an environment's `python` leads through, link by link."""
    python = environment / "bin" / "python"
    for _ in range(8):  # a repository can aim a link anywhere, so only a real Python counts
        if os.path.islink(python):  # noqa: PTH114 (a folder on PATH may be locked)
            python = Path(os.path.normpath(python.parent / python.readlink()))
            if _matching(python.parent.parent, "lib/python3*/os.py"):
                yield from (python.parent.parent, python.parent.parent.resolve())


def _matching(folder: Path, patterns: str) -> list[Path]:
    """Unlike `Path.glob`, this passes over a folder that cannot be entered."""
    names = (at for pattern in patterns.split() for at in glob.glob(pattern, root_dir=folder))  # noqa: PTH207
    return [folder / name for name in names if os.path.exists(folder / name)]  # noqa: PTH110
