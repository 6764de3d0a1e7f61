"""Installed dependencies, for a user who opts in. They are never listed, only read on demand."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable
from functools import cached_property, lru_cache
from importlib.metadata import Distribution
from pathlib import Path

from outrider.workspace.ignoring import excluded_by_us
from outrider.workspace.secrets import is_secret
from outrider.workspace.spelling import real
from outrider.workspace.text import Unreadable, load

_SITES = ("lib/python*/site-packages", "Lib/site-packages")
_NODE = "node_modules"


class Installed:
    def __init__(self, folders: Iterable[Path]) -> None:
        self._folders = list(folders)

    @cached_property
    def sites(self) -> list[Path]:
        """Of virtual environments in the workspace, then of the one that the user has activated.

        A repository could make one a link to anywhere, so those in it must stay inside it.
        """
        inside = [
            site
            for folder in self._folders
            for environment in environments(folder)
            for site in _sites(environment)
            if site.is_relative_to(folder) and site.name == "site-packages"
        ]
        return list(dict.fromkeys([*inside, *(site for at in activated() for site in _sites(at))]))

    def covers(self, file: Path) -> bool:
        """Whether a file or folder, whose links have been resolved, is in a dependency."""
        folder = next((folder for folder in self._folders if file.is_relative_to(folder)), None)
        in_node = folder is not None and _NODE in file.relative_to(folder).parts
        return in_node or any(file.is_relative_to(site) for site in self.sites)

    def allows(self, file: Path) -> bool:
        if not (self.covers(file) and os.path.isfile(file)):  # noqa: PTH113 (it never raises)
            return False
        hidden = ".git" in file.parts or any(excluded_by_us(at, file) for at in self._folders)
        return not (hidden or is_secret(file.as_posix())) and real(file) == file

    def package(self, file: Path) -> str | None:
        """The name and version of the dependency that a file belongs to."""
        for site in self.sites:
            if file.is_relative_to(site):
                return _owners(site, site.stat().st_mtime_ns).get(file.relative_to(site).as_posix())
        for folder in file.parents:
            above = folder.parent.parent if folder.parent.name.startswith("@") else folder.parent
            if above.name == _NODE:
                manifest = folder / "package.json"
                return _node_package(manifest) if self.allows(manifest) else None
        return None


def environments(folder: Path) -> list[Path]:
    """The virtual environments in a folder's top two levels."""
    patterns = ("*/pyvenv.cfg", "*/*/pyvenv.cfg")
    return [marker.parent for pattern in patterns for marker in sorted(folder.glob(pattern))]


def activated() -> list[Path]:
    """The environment that the user has activated, if any."""
    name = os.environ.get("VIRTUAL_ENV") or os.environ.get("CONDA_PREFIX")
    return [Path(name)] if name and Path(name).is_absolute() else []


def _sites(environment: Path) -> list[Path]:
    return [real(site) for pattern in _SITES for site in sorted(environment.glob(pattern))]


@lru_cache(maxsize=4)
def _owners(site: Path, _changed: int) -> dict[str, str]:
    """Only metadata files are read: nothing in the environment is imported."""
    owners: dict[str, str] = {}
    for folder in site.glob("*.dist-info"):
        try:
            files = folder / "RECORD", folder / "METADATA"
            if not all(file.is_file() and file.resolve() == file for file in files):
                continue  # a link could lead anywhere
            found = Distribution.at(folder)
            rows = (found.read_text("RECORD") or "").splitlines()
            owners |= dict.fromkeys(
                (row.rsplit(",", 2)[0] for row in rows), f"{found.name} {found.version}"
            )
        except (OSError, ValueError, KeyError, TypeError):
            continue
    return owners


def _node_package(manifest: Path) -> str | None:
    try:
        fields = json.loads(load(manifest.name, manifest).content)
        return f"{fields['name']} {fields['version']}"
    except (Unreadable, ValueError, KeyError, TypeError, RecursionError):
        return None
