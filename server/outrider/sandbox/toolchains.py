"""The user's compilers, interpreters and package caches, as a confined command gets them.

Only named parts of each are shown, since credentials lie beside them.
"""

import glob
import os
import re
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

from outrider.sandbox.system import HOME, SYSTEM, Mount
from outrider.workspace import installed
from outrider.workspace.processes import find_program

_PYTHON = "lib/python3*/os.py"
# What marks a folder as an installation, and its safe parts.
_INSTALLATIONS = {
    _PYTHON: "bin lib*",
    "pyvenv.cfg": "bin lib* pyvenv.cfg",
    "include/node": "bin lib",
    "pkg/tool": "bin lib pkg src go.env VERSION",
    "lib/ruby": "bin lib",
    "lib/jvm.cfg": "bin lib release conf/security conf/*.properties",
    "bin/m2.conf": "bin boot lib conf/logging",
    "lib/gradle-*.jar": "bin lib",
    "shims": "bin lib* shims version *env.d plugins/*/[bl]i* plugins/*/etc installs/*/*/bin",
}
_MANAGED_VERSIONS = "versions/* versions/*/envs/* installs/*/* installs/*/*/go"
_OFTEN_LINKED, _STANDALONE = ("node", "go", "java", "mvn", "gradle"), ("uv", "asdf", "mise")
# A project's manifest, a folder in the home folder, the variable that moves it, and its safe parts.
_CACHES = [
    ("Cargo.toml", ".rustup", "RUSTUP_HOME", "toolchains settings.toml"),
    ("Cargo.toml", ".cargo", "CARGO_HOME", "bin registry git"),
    ("go.mod", "go", "GOPATH", "pkg/mod"),
    ("go.mod", "go/pkg/mod", "GOMODCACHE", "."),
    ("package.json", ".cache/node/corepack", "COREPACK_HOME", "."),
    ("pom.xml", ".m2", "MAVEN_USER_HOME", "repository wrapper"),
    ("build.gradle", ".gradle", "GRADLE_USER_HOME", "caches/modules-2 wrapper jdks"),
    ("", "", "HOME", ".tool-versions"),  # for any project
]
_CHOICES = re.compile(r"JAVA_HOME|(PYENV|RBENV|ASDF|MISE)_(\w*VERSION|DATA_DIR)")
_VARIABLES = {
    "UV_NO_SYNC": "1",
    "CARGO_NET_OFFLINE": "true",
    "GOPROXY": "off",
    "MISE_OFFLINE": "1",
    "MISE_TRUSTED_CONFIG_PATHS": "/",
    "GRADLE_USER_HOME": f"{HOME}/.gradle",
    # Java ignores HOME. Maven distrusts what came from a mirror that its hidden settings name.
    "MAVEN_OPTS": f"-Duser.home={HOME} -Daether.enhancedLocalRepository.trackingFilename=none",
}


def toolchains(roots: Sequence[Path], extra: Sequence[Path]) -> tuple[list[Mount], dict[str, str]]:
    """The installations to show, and the variables that find them. `extra` goes first on PATH."""
    environments = [at for root in roots for at in installed.environments(root)]
    on_path = [at for at in map(Path, os.get_exec_path()) if at.is_absolute()]
    linked = [Path(at).resolve().parent for at in map(find_program, _OFTEN_LINKED) if at]
    search = [at / "bin" for at in (*environments, *installed.activated())]
    search += [*(root / "node_modules/.bin" for root in roots), HOME / ".cargo/bin"]
    search += [*(at for at in linked if at not in on_path), *on_path]
    managers = [at.parent for at in on_path if at.name == "shims"]
    variables = _choices(managers)
    folders = [at.parent for at in search] + [Path("/", variables.get("JAVA_HOME", ""))]
    # Scripts name their interpreter by its real path. A repository's own links are not trusted.
    folders += [at.resolve() for at in folders if {*roots}.isdisjoint(at.parents)]
    folders += [version for at in managers for version in _matching(at, _MANAGED_VERSIONS)]
    folders += [python for at in folders for python in _pythons_behind(at)]
    parts = [Path(at) for at in map(find_program, _STANDALONE) if at]
    for folder in dict.fromkeys(folders):
        for mark, safe in _INSTALLATIONS.items():
            parts += _matching(folder, safe) if _matching(folder, mark) else []
    shown = {*roots, *SYSTEM}
    parts = [at for at in parts if shown.isdisjoint([at, *at.parents, *at.resolve().parents])]
    search[:0] = [at / "bin" if (at / "bin").is_dir() else at for at in extra]
    variables["PATH"] = ":".join(
        [*map(str, search), "/usr/local/bin:/usr/bin:/bin:/usr/sbin:/sbin"]
    )
    return [Mount(at, at) for at in dict.fromkeys(parts)], _VARIABLES | variables


def package_caches(paths: Collection[str]) -> list[Mount]:
    """The caches that a project with these files needs, each at its usual place in `HOME`."""
    names, mounts = {"", *(at.rpartition("/")[2].removesuffix(".kts") for at in paths)}, {}
    for manifest, usual, variable, safe in _CACHES:
        folder = Path.home() / (os.environ.get(variable, "").partition(":")[0] or usual)
        for part in safe.split() if manifest in names else ():
            if (source := folder / part).exists():
                place = HOME / usual / part
                mounts[place] = Mount(source, place, "layer" if source.is_dir() else "read")
    return list(mounts.values())


def _choices(managers: list[Path]) -> dict[str, str]:
    """The variables that say which versions to run, and where version managers keep them."""
    places = {f"{at.name.lstrip('.').upper()}_DATA_DIR": str(at) for at in managers}
    return {name: at for name, at in (places | os.environ).items() if _CHOICES.fullmatch(name)}


def _pythons_behind(environment: Path) -> Iterator[Path]:
    """The installations that an environment's `python` leads through, link by link."""
    python = environment / "bin" / "python"
    for _ in range(8):  # a repository can aim a link anywhere, so only a real Python counts
        if os.path.islink(python):  # noqa: PTH114 (a folder on PATH may be locked)
            python = Path(os.path.normpath(python.parent / python.readlink()))
            if _matching(python.parent.parent, _PYTHON):
                yield from (python.parent.parent, python.parent.parent.resolve())


def _matching(folder: Path, patterns: str) -> list[Path]:
    """Unlike `Path.glob`, this passes over a folder that cannot be entered."""
    names = (at for pattern in patterns.split() for at in glob.glob(pattern, root_dir=folder))  # noqa: PTH207
    return [folder / name for name in names if os.path.exists(folder / name)]  # noqa: PTH110
